"""Splines whose true shape is known."""

import numpy as np

from wire_rail.geometry.route.spline import Spline
from wire_rail.geometry.spec import Layout, RailSpec, Wire


def _tilts(points, tilts):
    return np.zeros(len(points)) if tilts is None else np.array(tilts, float)


def poly(*points, closed=False, tilts=None):
    return Spline("POLY", np.array(points, float), _tilts(points, tilts), closed)


def bezier(points, handles, *, closed=False, tilts=None, handles_in=None):
    """Handles are relative to their knots, along the direction of travel."""
    points, handles = np.array(points, float), np.array(handles, float)
    left = points - (handles if handles_in is None else np.array(handles_in, float))
    return Spline("BEZIER", points, _tilts(points, tilts), closed, left, points + handles)


def traced(function, start, end, segments, *, closed=False):
    """Follows a smooth function of one parameter."""
    t = np.linspace(start, end, segments + 1)[: -1 if closed else None]
    rates = (np.array(function(t + 1e-6)) - np.array(function(t - 1e-6))).T / 2e-6
    return bezier(np.array(function(t)).T, rates * (end - start) / segments / 3, closed=closed)


def straight(length=500):
    return poly((0, 0, 0), (0, length, 0))


def helix(radius, turns=1.0, drop=90, per_turn=24):
    """Turns left and down about the Z axis."""
    return traced(
        lambda t: (radius * np.cos(t), radius * np.sin(t), -drop * t / (2 * np.pi)),
        0,
        2 * np.pi * turns,
        int(np.ceil(per_turn * turns)),
    )


def trefoil():
    return traced(
        lambda t: (
            150
            * np.array(
                [np.sin(t) + 2 * np.sin(2 * t), np.cos(t) - 2 * np.cos(2 * t), -0.6 * np.sin(3 * t)]
            )
        ),
        0,
        2 * np.pi,
        24,
        closed=True,
    )


def loop(radius=120, drift=120):
    return traced(
        lambda t: (drift * t / (2 * np.pi), radius * np.sin(t), radius * (1 - np.cos(t))),
        0,
        2 * np.pi,
        16,
    )


def corner(degrees, radius=0.0, leg=600, slope=0.0):
    """Along +Y to the origin, then turning right."""
    turn = np.radians(degrees)
    ahead, after = np.array([0, 1, -slope]), np.array([np.sin(turn), np.cos(turn), -slope])
    if not radius:
        points = [-leg * ahead, 0 * ahead, leg * after]
        out, into = np.array([ahead, after, after]), np.array([ahead, ahead, after])
        return bezier(points, out * leg / 3, handles_in=into * leg / 3)
    end = radius * np.array([1 - np.cos(turn), np.sin(turn), -slope * turn])
    reach = 4 / 3 * np.tan(turn / 4) * radius
    return bezier(
        [-leg * ahead, 0 * ahead, end, end + leg * after],
        [ahead, ahead * reach, after, after],
        handles_in=[ahead, ahead, after * reach, after],
    )


def wandering(random, knots=6, size=250, climb=0.2, tilt=0.0, closed=False):
    """A seeded smooth route, as automatic handles would give."""
    headings = np.cumsum(random.uniform(-1.1, 1.1, knots))
    steps = np.column_stack(
        [np.sin(headings), np.cos(headings), random.uniform(-climb, climb, knots)]
    )
    points = np.cumsum(steps * random.uniform(0.7, 1.3, (knots, 1)) * size, axis=0)
    tilts = random.uniform(-tilt, tilt, knots)
    return bezier(points, np.gradient(points, axis=0) / 3, tilts=tilts, closed=closed)


def layout(distance, *wires, from_end=False):
    """Each wire is an offset, a `Wire`, or None for one that is off."""
    made = (
        wire if isinstance(wire, Wire) else Wire(wire or (0, 0), active=wire is not None)
        for wire in wires
    )
    return Layout(tuple(made), distance, from_end)


def laid(*layouts, **settings):
    return RailSpec(layouts=layouts, **settings)


FLOOR = ((-15, 0), (15, 0))
WALLS = ((-30, 30), (30, 30))

AWKWARD = {
    "midpoint on its chord": bezier([(0, 0, 0), (300, 0, 0)], [(100, 100, 0), (100, 100, 0)]),
    "trefoil": trefoil(),
    "no handles": bezier([(0, 0, 0), (100, 400, -50)], np.zeros((2, 3))),
    "doubled knot": bezier(
        [(0, 0, 0), (0, 200, 0), (0, 200, 0), (150, 500, 0)], [(0, 70, 0)] * 3 + [(50, 70, 0)]
    ),
    "descending quarter": helix(200, 0.25, drop=400),
    "loop": loop(),
    "vertical start": bezier([(0, 0, 0), (0, 200, 300)], [(0, 0, 170), (0, 110, 0)]),
    "straight up": poly((0, 0, 0), (0, 0, 300)),
    "far away": bezier([(2e5, 1e5, 0), (2e5 + 200, 1e5 + 300, 0)], [(0, 150, 0), (110, 0, 0)]),
}

TIGHT = {
    "right angle": poly((0, -400, 0), (0, 0, 0), (400, 0, 0)),
    "radius 10": corner(90, 10),
    "170 degrees": corner(170),
    "170 degrees on short legs": corner(170, leg=400),
    "slight kink": corner(3),
    "sloping corner": corner(90, slope=0.15),
    "sloping radius 10": corner(120, 10, slope=0.1),
    "dip": poly((0, -300, 150), (0, 0, 0), (0, 300, 150)),
    "crest": poly((0, -300, -150), (0, 0, 0), (0, 300, -150)),
    "square": poly((0, 0, 0), (0, 400, 0), (400, 400, 0), (400, 0, 0), closed=True),
    "zigzag": poly((0, 0, 0), (0, 200, 0), (40, 200, 0), (40, 400, 0)),
    "double corner": poly((0, 0, 0), (0, 300, 0), (10, 310, 0), (300, 310, 0)),
    "short first leg": poly((0, -10, 0), (0, 0, 0), (400, 0, 0)),
}
