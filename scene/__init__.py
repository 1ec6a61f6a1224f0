"""Blender data in and out: reads curves into specs, and keeps the generated meshes current."""
