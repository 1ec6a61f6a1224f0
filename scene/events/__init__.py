"""Handlers: what happens to rails when Blender updates, selects, saves or loads."""
