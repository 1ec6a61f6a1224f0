"""Guards: invisible walls that rise from the rims of an opening, along the section's Z.

Points are relative to the ball's centre.
"""

from math import inf

from .seat import ROUNDING

PLAY = 0.08  # Ball radii of room beside the ball. With much less, a twist or a bend wedges it.
LOWEST_WALL = 0.5  # Above its foot, however low the guard is.


def right_guard(
    rim: complex, outward: complex, opposite: complex, ball_radius: float, height: float
) -> tuple[complex, ...]:
    """The foot and the top of a guard on the ball's right, or the bare `rim` if none fits.

    The rim ends the facet that lies `outward` of the ball. `opposite` is the opening's other rim.
    """
    if not height or rim.real < ROUNDING:
        return (rim,)
    # A rim under the ball runs on until a wall there clears the ball.
    along = 1j * outward
    to_wall = ((1 + PLAY) * ball_radius - rim.real) / max(along.real, ROUNDING)
    to_level = -rim.imag / max(along.imag, ROUNDING)
    foot = rim + along * max(min(to_wall, to_level), 0)
    # Seen from the ball, no guard passes the other rim, so the profile cannot cross itself.
    ceiling = foot.real * opposite.imag / opposite.real if opposite.real > ROUNDING else inf
    lowest = foot.imag + LOWEST_WALL
    top = min(max(rim.imag + height, lowest), ceiling - LOWEST_WALL)
    # Above a side wire it leans out, to have that room a radius up. A ball that hops would stick.
    lacking = min(max((1 + PLAY) * ball_radius - foot.real, 0), PLAY * ball_radius)
    lean = lacking * (top - foot.imag) / ball_radius
    return (foot, complex(foot.real + lean, top)) if top >= lowest else (rim,)


def left_guard(
    rim: complex, outward: complex, opposite: complex, ball_radius: float, height: float
) -> tuple[complex, ...]:
    """The mirror image of `right_guard`, with its top first, so that it runs counter-clockwise."""
    rim, outward, opposite = map(_mirrored, (rim, outward, opposite))
    return tuple(map(_mirrored, reversed(right_guard(rim, outward, opposite, ball_radius, height))))


def _mirrored(point: complex) -> complex:
    return -point.conjugate()
