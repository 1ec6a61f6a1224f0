"""Finished rails to start from, in rail units. The playfield is the plane Z = 0."""

from cmath import rect
from dataclasses import dataclass
from math import ceil, radians, sin, tan
from typing import NamedTuple

import numpy as np

from ..channel.section import fit_section
from ..fixtures.cradle import Cradle
from ..fixtures.elbow import Elbow
from ..fixtures.hairpin import Hairpin
from ..fixtures.ring import Arc, Ring
from ..fixtures.rung import Rung
from ..fixtures.spec import Fitting, Support
from ..fixtures.stand import Stand
from ..fixtures.trim import Trim
from ..numeric.vectors import Floats
from ..route.spline import Spline
from ..spec import Layout, Offset, RailSpec, Wire, default_offsets


@dataclass(frozen=True)
class StartingPoint:
    """A finished rail, and its entry in the Add menu."""

    label: str
    description: str
    icon: str
    route: Spline
    spec: RailSpec


class _PlanArc(NamedTuple):
    """A straight or a circular arc, in plan."""

    length: float
    degrees: float = 0.0  # To the left.


def _bend(radius: float, degrees: float) -> _PlanArc:
    return _PlanArc(radius * radians(abs(degrees)), degrees)


def _handle_length(length: float, turn: float) -> float:
    """For the cubic that follows an arc of `turn` radians: 4/3 · radius · tan(turn / 4)."""
    return 4 / 3 * length / turn * tan(turn / 4) if turn else length / 3


def _descent(height: float, slope: float, *arcs: _PlanArc) -> Spline:
    """Sets off along +Y from above the origin, and falls by `slope` for each unit in plan."""
    plan, headings, heights, handles = [0j], [1j], [height], []  # In plan, a vector is X + iY.
    for arc in arcs:
        segments = max(ceil(abs(arc.degrees) / 90), 1)
        length, turn = arc.length / segments, radians(arc.degrees) / segments
        chord = 2 * length / turn * sin(turn / 2) if turn else length
        for _ in range(segments):
            plan.append(plan[-1] + headings[-1] * rect(chord, turn / 2))
            headings.append(headings[-1] * rect(1, turn))
            heights.append(heights[-1] - slope * length)
            handles.append(_handle_length(length, turn))
    points = np.column_stack([np.real(plan), np.imag(plan), heights])
    tangents = np.column_stack([np.real(headings), np.imag(headings), np.full(len(plan), -slope)])
    return _bezier(points, tangents, handles)


def _bezier(points: Floats, tangents: Floats, handles: list[float]) -> Spline:
    """`handles` has one length for each segment."""
    left = points - tangents * np.array([handles[0], *handles])[:, None]
    right = points + tangents * np.array([*handles, handles[-1]])[:, None]
    return Spline("BEZIER", points, np.zeros(len(points)), False, left, right)


def _layout(distance: float, *offsets: Offset, from_end: bool = False) -> Layout:
    return Layout(tuple(Wire(at, easing="EASE_IN_OUT") for at in offsets), distance, from_end)


_OPEN_RING = Ring(cutout=Arc(True, radians(35), radians(145)))
_LEFT_STAND = Stand("LEFT", foot_position=(-15.0, -22.5, -80.0), clockwise=True)
_FOUR = default_offsets(4)
# Walls and roof clear the ball by 8 to 12, and lie near one circle, so that a ring holds them all.
# In a closer cage, Havok wedges a life-size ball at the bend; in a wider one the ball rattles.
_CAGE = (*default_offsets(2), (-36.0, 30.0), (36.0, 30.0), (-25.0, 56.0), (25.0, 56.0))

_HABITRAIL = StartingPoint(
    "Habitrail",
    "Four wires in an S, with rings and stands, that drop the ball through a loop",
    "CURVE_BEZCURVE",
    _descent(
        170, 0.08, _PlanArc(160), _bend(200, 60), _PlanArc(100), _bend(200, -60), _PlanArc(240)
    ),
    RailSpec(
        fixtures=(
            Support(_OPEN_RING, distance=20, fill=True, spacing=126),
            Support(Stand(), distance=80),
            Support(_LEFT_STAND, distance=460),
            Support(Stand(), distance=80, from_end=True),
            Fitting(Hairpin(loop_diameter=66)),
            Fitting(Hairpin(rail_a=3, rail_b=4, loop_diameter=66)),
        )
    ),
)

_RETURN = StartingPoint(
    "Two-Wire Return",
    "Two wires on rungs, in a gentle bend that ends in an elbow",
    "CURVE_PATH",
    _descent(110, 0.05, _PlanArc(220), _bend(500, -25), _PlanArc(240)),
    RailSpec(
        layouts=(_layout(0, (-17.0, 0.0), (17.0, 0.0)),),
        fixtures=(
            Support(Rung(), distance=15, fill=True, spacing=120),
            Support(Stand(), distance=75, count=2, spacing=480),
            Fitting(Elbow(offset=0, drop_length=76)),
        ),
    ),
)

_SPIRAL = StartingPoint(
    "Spiral",
    "Two turns down, in rings, with a guard wire on the outside",
    "FORCE_VORTEX",
    _descent(300, 0.115, _PlanArc(160), _bend(150, 720), _PlanArc(200)),
    RailSpec(
        layouts=(_layout(0, *_FOUR, (20.0, 52.0)),),
        fixtures=(
            Support(Ring(), distance=20, fill=True, spacing=157),
            Support(Stand(), distance=100, from_end=True),
            Support(Stand(), distance=485, from_end=True, count=3, spacing=236),
        ),
    ),
)

_INLANE_DROP = StartingPoint(
    "Inlane Drop",
    "A loop that drops the ball, with a backstop that catches it at speed",
    "EMPTY_SINGLE_ARROW",
    _descent(125, 0.1, _PlanArc(400)),
    RailSpec(
        fixtures=(
            Support(Cradle(left_length=72, right_length=72), distance=20, count=4),
            Support(Stand(), distance=80, count=2, spacing=240),
            Fitting(Hairpin(loop_diameter=66, lead_length=50, tangent_length=20)),
            Fitting(
                Hairpin(rail_a=3, rail_b=4, loop_diameter=66, lead_length=50, tangent_length=20)
            ),
        )
    ),
)


def _up_kick(rise: float, radius: float, run: float, dip: float) -> Spline:
    """Straight up, over, and gently down along +Y. The ball's centre starts at the origin."""
    seat = fit_section(
        np.array(_CAGE), np.ones(len(_CAGE), bool), RailSpec.wire_diameter, RailSpec.ball_diameter
    )
    assert seat is not None
    turn = np.pi / 2 + dip
    over = np.array([0, np.sin(turn), np.cos(turn)])
    start = np.array([0, seat.centre[1], 0])  # While it rises, the section's up is −Y.
    knee = start + np.array([0, 0, rise])
    top = knee + radius * np.array([0, 1 - np.cos(turn), np.sin(turn)])
    tangents = np.array([(0, 0, 1), (0, 0, 1), over, over])
    handles = [rise / 3, _handle_length(radius * turn, turn), run / 3]
    return _bezier(np.array([start, knee, top, top + run * over]), tangents, handles)


_UP_KICKER = StartingPoint(
    "Up-Kicker",
    "A cage that takes a ball kicked straight up from the 3D cursor over on to an open rail",
    "TRIA_UP_BAR",
    _up_kick(rise=4, radius=30, run=360, dip=radians(2)),
    RailSpec(
        layouts=(_layout(0, *_CAGE),),
        fixtures=(
            Support(Ring(), distance=6),
            Support(Ring(), distance=75, count=2, spacing=110),
            Support(_OPEN_RING, distance=20, from_end=True, count=2, spacing=110),
            Support(Stand(), distance=75, from_end=True),
            Fitting(Trim((0, 0, 0, 0, 165, 165))),  # The two roof wires stop early.
        ),
    ),
)

_GUIDE_HEIGHT = RailSpec.ball_diameter / 2  # The ball hits it squarely.
_GUIDE_LEG = Elbow(1, 1, offset=0, drop_length=_GUIDE_HEIGHT + 0.1)  # No light shows under it.
_GUIDE = StartingPoint(
    "Guide",
    "One wire that the ball runs along, with both ends bent down into the ground",
    "IPO_EASE_OUT",
    _descent(_GUIDE_HEIGHT, 0, _PlanArc(120), _bend(160, 45), _PlanArc(60)),
    RailSpec(
        layouts=(_layout(0, (0.0, 0.0)),),
        fixtures=(Fitting(_GUIDE_LEG, end="START"), Fitting(_GUIDE_LEG)),
        collider_shape="WIRES",
    ),
)

STARTING_POINTS = {
    "HABITRAIL": _HABITRAIL,
    "RETURN": _RETURN,
    "SPIRAL": _SPIRAL,
    "INLANE_DROP": _INLANE_DROP,
    "UP_KICKER": _UP_KICKER,
    "GUIDE": _GUIDE,
}
