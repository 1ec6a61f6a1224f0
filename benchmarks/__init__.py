"""Timings of the add-on. `make bench` runs every module here that has a `main`."""
