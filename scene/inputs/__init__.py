"""Reads a rail's curve, settings and ground into the geometry's splines and specs."""
