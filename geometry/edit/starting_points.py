"""Finished rails to start from, in rail units. The playfield is the plane Z = 0."""

from dataclasses import dataclass
from math import floor, radians, sqrt, tau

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
from ..route.spline import Spline
from ..spec import Layout, Offset, RailSpec, Wire, default_offsets
from .plans import PlanArc, bend, bezier, descent, handle_length


@dataclass(frozen=True)
class StartingPoint:
    """A finished rail, and its entry in the Add menu."""

    label: str
    description: str
    icon: str
    route: Spline
    spec: RailSpec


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
    descent(170, 0.08, PlanArc(160), bend(200, 60), PlanArc(100), bend(200, -60), PlanArc(240)),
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
    descent(110, 0.05, PlanArc(220), bend(500, -25), PlanArc(240)),
    RailSpec(
        layouts=(_layout(0, (-17.0, 0.0), (17.0, 0.0)),),
        fixtures=(
            Support(Rung(), distance=15, fill=True, spacing=120),
            Support(Stand(), distance=75, count=2, spacing=480),
            Fitting(Elbow(offset=0, drop_length=76)),
        ),
    ),
)

_LEAD_IN, _LEAD_OUT = 160, 200
_SPIRAL_SLOPE = 0.115
_SPIRAL_TOP = 300  # Of the default one. Any other ends at the same height as that does.
_SPIRAL_HEADWAY = 95.0  # From one turn to the next: a ring's height, and a little.
_SPIRAL_CROSSES = 0.5  # Turns. Beyond this, the lead-out heads back toward the lead-in.


@dataclass(frozen=True)
class Spiral:
    """Turns about the vertical, between a straight lead-in and lead-out."""

    radius: float = 150.0
    turns: float = 2.0
    clockwise: bool = False  # Seen from above.

    @property
    def usual_drop(self) -> float:
        """The drop at which one turn lies as far below the next as in the default spiral."""
        return self._drop_for(_SPIRAL_SLOPE * tau * Spiral.radius)

    @property
    def least_drop(self) -> float:
        """With less, the rail runs into its own earlier turn, or into its lead-in."""
        if self.turns <= _SPIRAL_CROSSES:
            return 0.0
        # The turns lie pitch · cos(slope) apart, and tan(slope) = pitch / lap.
        return self._drop_for(_SPIRAL_HEADWAY / sqrt(1 - (_SPIRAL_HEADWAY / self._lap) ** 2))

    def starting_point(self, drop: float) -> StartingPoint:
        """It falls by `drop` from its start to its end."""
        lap = self._lap
        outside, stand = (-1, _LEFT_STAND) if self.clockwise else (1, Stand())
        # Only the last turn can have legs: any other has the rail below it.
        first, spacing = round(0.302 * lap), round(lap / 4)
        legs = min(floor((self.turns * lap - first) / spacing) + 1, 3)
        stands = Support(
            stand, distance=_LEAD_OUT + first, from_end=True, count=legs, spacing=spacing
        )
        arcs = PlanArc(_LEAD_IN), bend(self.radius, outside * 360 * self.turns), PlanArc(_LEAD_OUT)
        return StartingPoint(
            "Spiral",
            "Turns down, in rings, with a guard wire on the outside",
            "FORCE_VORTEX",
            descent(_SPIRAL_TOP + drop - Spiral().usual_drop, drop / self._plan_length, *arcs),
            RailSpec(
                layouts=(_layout(0, *_FOUR, (outside * 20.0, 52.0)),),
                fixtures=(
                    Support(Ring(), distance=20, fill=True, spacing=157),
                    Support(stand, distance=100, from_end=True),
                    *[stands] * (legs > 0),
                ),
            ),
        )

    @property
    def _lap(self) -> float:
        return tau * self.radius

    @property
    def _plan_length(self) -> float:
        return _LEAD_IN + self.turns * self._lap + _LEAD_OUT

    def _drop_for(self, pitch: float) -> float:
        """`pitch` is the drop in one turn."""
        return pitch * self._plan_length / self._lap


_INLANE_DROP = StartingPoint(
    "Inlane Drop",
    "A loop that drops the ball, with a backstop that catches it at speed",
    "EMPTY_SINGLE_ARROW",
    descent(125, 0.1, PlanArc(400)),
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
    handles = [rise / 3, handle_length(radius * turn, turn), run / 3]
    return bezier(np.array([start, knee, top, top + run * over]), tangents, handles)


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
    descent(_GUIDE_HEIGHT, 0, PlanArc(120), bend(160, 45), PlanArc(60)),
    RailSpec(
        layouts=(_layout(0, (0.0, 0.0)),),
        fixtures=(Fitting(_GUIDE_LEG, end="START"), Fitting(_GUIDE_LEG)),
        collider_shape="WIRES",
    ),
)

STARTING_POINTS = {
    "HABITRAIL": _HABITRAIL,
    "RETURN": _RETURN,
    "SPIRAL": Spiral().starting_point(Spiral().usual_drop),
    "INLANE_DROP": _INLANE_DROP,
    "UP_KICKER": _UP_KICKER,
    "GUIDE": _GUIDE,
}
