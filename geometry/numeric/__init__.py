"""Arithmetic that knows nothing of rails: vectors, frames, polylines and sampling."""
