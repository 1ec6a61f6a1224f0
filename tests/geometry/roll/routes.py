"""Routes that test a rolling ball."""

import numpy as np

from wire_rail.tests.geometry.shapes import bezier, loop, poly, traced


def slope(degrees, length=800):
    """Along +Y, rising at this angle."""
    angle = np.radians(degrees)
    return poly((0, 0, 0), (0, length * np.cos(angle), length * np.sin(angle)))


def hump(height, length):
    """One wave of a cosine, level at both ends."""
    return traced(
        lambda t: (0 * t, length * t / (2 * np.pi), height * (1 - np.cos(t)) / 2), 0, 2 * np.pi, 12
    )


def full_loop(radius, drift=100):
    """A loop that drifts sideways, with a straight before and after."""
    ring = loop(radius, drift)
    handles = ring.handles_right - ring.points
    lead = 200 * handles[0] / np.linalg.norm(handles[0])
    points = [ring.points[0] - lead, *ring.points, ring.points[-1] + lead]
    return bezier(points, [handles[0], *handles, handles[-1]])
