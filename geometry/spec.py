"""What a wire rail is built from. Specs are frozen, so equal specs give equal meshes."""

from dataclasses import dataclass
from typing import Any, Literal

from .fixtures.spec import Fixture

Offset = tuple[float, float]
"""A place in a cross-section: X to the right of travel, Z up."""

Easing = Literal["LINEAR", "EASE_IN", "EASE_OUT", "EASE_IN_OUT"]
ColliderShape = Literal["CHANNEL", "WIRES"]

MAX_WIRES = 6
REAL_PINBALL = 0.00053975  # Metres per rail unit that make a ball of 50 measure 1 1/16 in.


@dataclass(frozen=True)
class Wire:
    """One wire in one layout, and how it travels to the next layout."""

    offset: Offset = (0.0, 0.0)
    active: bool = True
    continuous: bool = True
    easing: Easing = "LINEAR"
    move_start: float = 0.0  # The part of the span in which the wire moves, from 0 to 1.
    move_end: float = 1.0


@dataclass(frozen=True)
class Layout:
    """The cross-section at a distance along the route."""

    wires: tuple[Wire, ...]
    distance: float = 0.0
    from_end: bool = False


def default_offsets(rails: int, third_rail: str = "RIGHT") -> tuple[Offset, ...]:
    if rails == 1:
        return ((0.0, 0.0),)
    floor = ((-15.0, 0.0), (15.0, 0.0))
    left, right = (-30.0, 30.0), (30.0, 30.0)
    above: dict[int, tuple[Offset, ...]] = {
        2: (),
        3: (left if third_rail == "LEFT" else right,),
        4: (left, right),
        5: (left, right, (0.0, 60.0)),
        6: (left, right, (-15.0, 60.0), (15.0, 60.0)),
    }
    return floor + above[rails]


def default_layout(rails: int = 4, third_rail: str = "RIGHT") -> Layout:
    return Layout(tuple(Wire(offset) for offset in default_offsets(rails, third_rail)))


@dataclass(frozen=True)
class RailSpec:
    """A wire rail's settings. The first layout is pinned at 0; all have the same wire count."""

    layouts: tuple[Layout, ...] = (default_layout(),)
    wire_diameter: float = 6.5
    tube_sides: int = 10
    cap_bevel: float = 0.5
    min_samples: int = 16
    ball_diameter: float = 50.0
    curvature_detail: int = 8
    fixtures: tuple[Fixture, ...] = ()
    collider_shape: ColliderShape = "CHANNEL"
    guard_height: float = 0.0
    meetings: tuple[Any, ...] = ()  # Each a `Meeting`, which is built from two such specs.

    @property
    def carries_ball(self) -> bool:
        """False for a guide, whose wires a ball only hits from outside."""
        return self.collider_shape == "CHANNEL"
