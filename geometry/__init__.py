"""Specs in, mesh arrays and problems out. Needs numpy only, and works in rail units."""
