"""What a ramp is built from."""

from dataclasses import dataclass

from ..channel.channel import COARSEST_FIT
from ..spec import RailSpec

MAX_WIDTHS = 1000
SMALLEST, LARGEST = 0.1, 10_000.0  # Of any of its sizes.
LOWEST_WALL = 0.1  # One that is lower is left out.
TEXTURE_SIZE = 100.0


@dataclass(frozen=True)
class Width:
    """The floor's size between the walls, at a distance along the route."""

    width: float = 60.0
    distance: float = 0.0
    from_end: bool = False


@dataclass(frozen=True)
class Wall:
    """One side of a ramp."""

    height: float = 30.0
    guard_height: float = 32.0

    @property
    def ball_height(self) -> float:
        """How high it is in the collider."""
        return self.height + self.guard_height


@dataclass(frozen=True)
class RampSpec:
    """A ramp's settings. The route runs along the middle of the floor's upper face."""

    widths: tuple[Width, ...] = (Width(),)
    left_wall: Wall = Wall()
    right_wall: Wall = Wall()
    thickness: float = 3.0
    plumb_walls: bool = False
    mitre_corners: bool = False
    ball_diameter: float = RailSpec.ball_diameter
    curvature_detail: int = RailSpec.curvature_detail
    texture_size: float = TEXTURE_SIZE

    @property
    def seat(self) -> tuple[float, float]:
        """The offset of the centre of a ball in the middle of the floor."""
        return 0.0, self.ball_diameter / 2

    @property
    def carries_ball(self) -> bool:
        """Always, unlike a wire rail, which may be a guide."""
        return True

    @property
    def has_both_walls(self) -> bool:
        """Whether the ball is held on both sides."""
        return min(self.left_wall.ball_height, self.right_wall.ball_height) >= LOWEST_WALL

    @property
    def tolerance(self) -> float:
        """How far a face may stray from the true ramp."""
        return COARSEST_FIT / self.curvature_detail
