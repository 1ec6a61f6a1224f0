"""Routes that test a rolling ball, and rides along them."""

import numpy as np

from wire_rail.geometry.rail import RailModel
from wire_rail.geometry.roll.spec import Conditions, pitched_gravity
from wire_rail.geometry.roll.trial import trial_of
from wire_rail.geometry.spec import RailSpec, default_layout
from wire_rail.tests.geometry.shapes import bezier, loop, poly, traced

G = 9.81
UNIT = 0.00053975
SEAT = np.sqrt(28.25**2 - 15**2)
ALPHA = np.arcsin(15 / 28.25)
INERTIA = 1 + 0.4 / np.cos(ALPHA) ** 2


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


def conditions(speed, pitch=0.0, friction=0.15, unit_size=UNIT, elasticity=0.3):
    return Conditions(speed, pitched_gravity(np.radians(pitch)), unit_size, friction, elasticity)


def wires(count, **settings):
    return RailSpec((default_layout(count),), **settings)


def trial(spline, spec, speed, **options):
    return trial_of(RailModel((spline,), spec), conditions(speed, **options))


def ride(spline, spec, speed, **options):
    return trial(spline, spec, speed, **options).decisive
