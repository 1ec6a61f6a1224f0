"""Branch: a new rail that leaves another, or runs into it."""

from dataclasses import replace
from math import radians, tan
from typing import NamedTuple

import numpy as np

from ..channel.channel import Channel
from ..junction.junction import LEAD, LEAST_LEAD, LEAST_NOSE, Junction
from ..junction.meeting import on_route
from ..numeric.vectors import Floats, unit
from ..problems import RefusedError
from ..rail import RailModel
from ..route.route import Route
from ..route.spline import Spline
from ..spec import Layout, Wire
from .knots import banked_to

ANGLE, STEEPEST = radians(14), radians(25)  # The second is for a trunk that is short of room.
# In ball diameters.
BEND = 2.0  # Over which the branch turns away.
TAIL = 3.0  # Straight on, past the junction.
SHORT_LEAD = 0.8  # A trunk with no more room than this past the nose gets a steeper branch.
_PROBE = 0.01
_IN_PLACE = np.eye(4)


class Branch(NamedTuple):
    """A branch that is yet to be added, in its trunk's space."""

    route: int  # The trunk's.
    toe: float
    merge: bool
    model: RailModel


def new_branch(trunk: RailModel, route: int, toe: float, side: int, *, merge: bool) -> Branch:
    """With the wires that the trunk has at the toe, and no fixtures."""
    channel = trunk.channels[route]
    offsets, active = channel.bundle.offsets(toe)[:, 0], channel.bundle.active(toe)[:, 0]
    layout = Layout(tuple(map(Wire, map(tuple, offsets.tolist()), active.tolist())))
    spec = replace(trunk.spec, layouts=(layout,), fixtures=(), meetings=())
    spline = branch_spline(channel, toe, side, merge=merge)
    return Branch(route, toe, merge, RailModel((spline,), spec))


def check_junction(trunk: RailModel, branch: Branch, to_trunk: Floats = _IN_PLACE) -> None:
    """Refuses a junction that could not be built. `to_trunk` is for a branch in another space."""
    route, toe, merge, model = branch
    junction = Junction(trunk.channels[route], toe, model.channels[0], to_trunk, is_split=not merge)
    behind, ahead = junction.reaches[0]
    for other in on_route(trunk.meetings, route):
        if toe - behind < other.stretch[1] and other.stretch[0] < toe + ahead:
            raise RefusedError(
                f'It would overlap the junction with "{other.other}". Change Distance.'
            )


def branch_spline(trunk: Channel, toe: float, side: int, *, merge: bool) -> Spline:
    """It bends away to the `side`, 1 for the right, and then keeps its angle to the trunk.

    It is laid out in the trunk's frames, so it follows its bends, its slope and its bank.
    """
    route, ball = trunk.bundle.route, trunk.bundle.spec.ball_diameter
    direction, behind = (-1, route.length - toe) if merge else (1, toe)
    apart, bend, room = _apart(trunk), BEND * ball, route.length - behind
    # Half of the bend is lost on the way to the full slope.
    idle = bend / 2 + SHORT_LEAD * ball
    margins = np.array([LEAST_LEAD * ball, idle + apart / tan(STEEPEST)])[::direction]
    if not margins[0] <= toe <= route.length - margins[1]:
        first, last = np.ceil(margins[0]), np.floor(route.length - margins[1])
        fix = (
            f"Set Distance between {first:.0f} and {last:.0f}." if first < last else "Lengthen it."
        )
        raise RefusedError(f"The rail has no room for a junction there. {fix}")
    slope = max(tan(ANGLE), apart / (room - idle))
    end = min(bend / 2 + apart / slope + LEAD * ball, room - 2 * _PROBE)
    # The knots are closest where the two rails must keep most nearly level.
    along = np.append((0, bend / 2), np.linspace(bend, end, 4))

    def path(at: Floats) -> Floats:
        aside = side * slope * np.where(at < bend, at * at / (2 * bend), at - bend / 2)
        return route.frames(toe + direction * at).place(np.column_stack([aside, 0 * at]))

    points, rates = path(along), (path(along + _PROBE) - path(along)) / _PROBE
    points = np.vstack([points, points[-1] + unit(rates[-1]) * TAIL * ball])
    rates = np.vstack([rates[:-1], rates[[-1, -1]]])
    steps = np.append(np.diff(along), TAIL * ball)[:, None] / 3
    behind = points - rates * np.vstack([steps[:1], steps])
    ahead = points + rates * np.vstack([steps, steps[-1:]])
    ups = route.frames(toe + direction * np.append(along, end)).up
    if merge:
        points, behind, ahead, ups = points[::-1], ahead[::-1], behind[::-1], ups[::-1]
    spline = Spline("BEZIER", points, np.zeros(len(points)), False, behind, ahead)
    return banked_to(spline, Route(spline), ups)


def middle_toe(model: RailModel, route: int, *, merge: bool) -> float:
    """Puts a junction in the middle of the route's longest stretch that has none."""
    trunk, ball = model.channels[route], model.spec.ball_diameter
    taken = [each.stretch for each in on_route(model.meetings, route)]
    free = np.concatenate([(0,), *taken, (trunk.bundle.route.length,)]).reshape(-1, 2)
    start, end = free[np.diff(free).argmax()]
    span = BEND * ball / 2 + _apart(trunk) / tan(ANGLE)
    before = max((end - start - span) / 2, LEAST_LEAD * ball + 1)
    return float(round(end - before if merge else start + before))


def _apart(trunk: Channel) -> float:
    """How far the two ball paths are from each other at the nose."""
    widths = (np.abs((run.outline - run.outline[-1]).real).max() for run in trunk.profiles.runs)
    return 2 * float(max([LEAST_NOSE * trunk.bundle.spec.ball_diameter, *widths]))
