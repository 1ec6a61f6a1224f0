"""What a track is built from."""

from dataclasses import dataclass
from typing import Literal

from ..problems import Problem, RefusedError
from .lofts import Outline

Style = Literal["SMOOTH", "BLOCKS"]
Splines = Literal["ALL", "FIRST", "OTHERS"]

UNIT_SIZE = 0.01
MAX_STRIPS = 100
THINNEST = 0.01
FARTHEST = 10_000.0


def check_strip_count(count: int) -> None:
    """Refuses a track with too many strips."""
    if count > MAX_STRIPS:
        raise RefusedError(f"A track can have {MAX_STRIPS} Strips at most. Remove some.")


@dataclass(frozen=True)
class Strip:
    """A rectangle in the cross-section, carried along the route whole or as spaced boxes."""

    name: str = "Strip"
    offset: float = 0.0
    width: float = 1.0
    bottom: float = 0.0
    top: float = 0.3
    collides: bool = True
    spaced: bool = False
    spacing: float = 1.0
    length: float = 0.4
    splines: Splines = "ALL"
    outline: Outline | None = None  # The artist's profile, stretched to fill the rectangle.
    fault: Problem | None = None  # Why a profile that was asked for is not used.

    @property
    def is_solid(self) -> bool:
        """Whether it has any thickness."""
        return min(self.width, self.top - self.bottom) > 0.99 * THINNEST

    def runs_along(self, first_spline: bool) -> bool:
        """Whether it is built on the first spline, or else on the later ones."""
        return self.splines in ("ALL", "FIRST" if first_spline else "OTHERS")


@dataclass(frozen=True)
class TrackSpec:
    """A track's settings."""

    strips: tuple[Strip, ...] = ()
    style: Style = "SMOOTH"
    lane_overlap: float = 0.3
    min_sweep_radius: float = 1.5
    texture_size: float = 1.0
