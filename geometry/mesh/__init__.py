"""Meshes as arrays, and the sweep that makes them from centre lines and profiles."""
