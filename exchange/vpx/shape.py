"""A ramp's route as a Bézier spline, and its wires as layouts, in Blender's axes."""

import numpy as np

from ...geometry.numeric.vectors import Floats, cross, norm, unit
from ...geometry.route.cubics import FIRST_HALF, POWERS
from ...geometry.route.spline import Spline
from ...geometry.spec import Layout, Offset, Wire
from .table import Ramp, RampKind

HEIGHT_TOLERANCE = 0.1
"""How far the route's height, and an upper wire's, may stray from the table's."""

GUARD_HEIGHTS = {
    RampKind.TWO_WIRE: 31.0,
    RampKind.THREE_WIRE_LEFT: 62.0,
    RampKind.THREE_WIRE_RIGHT: 62.0,
    RampKind.FOUR_WIRE: 62.0,
}
"""Of the invisible walls between which the table holds the ball; the higher, where they differ."""

_FLOOR_HEIGHT = 3.0  # Of the bottom wires, above the route that the table stores.
_SHORTEST_INTERVAL = 1e-4
_MOST_HALVINGS = 4
_MOST_CHORD_HALVINGS = 16
_TABLE_ACCURACY = 4.0  # The square of twice a triangle's area, at the highest level of detail.
_MOST_BULGE = 0.5

_BASIS = np.linspace(0, 1, 65)[:, None] ** np.arange(4) @ POWERS  # From controls to samples.
_HALVES = np.stack([FIRST_HALF, FIRST_HALF[::-1, ::-1]])


def ramp_shape(ramp: Ramp) -> tuple[Spline, tuple[Layout, ...]] | None:
    """The ramp's route and layouts, or None if it has no length."""
    cubics = ramp_cubics(ramp)
    if not len(cubics):
        return None
    if ramp.kind != RampKind.ONE_WIRE:
        # With the route between the bottom wires, they are in place on any slope.
        cubics[..., 2] += _FLOOR_HEIGHT
    return _spline(cubics), _layouts(ramp, cubics)


def ramp_route(ramp: Ramp) -> Spline | None:
    """The route as the table stores it, or None if it has no length."""
    cubics = ramp_cubics(ramp)
    return _spline(cubics) if len(cubics) else None


def ramp_cubics(ramp: Ramp) -> Floats:
    """(segments, 4, 3): the route as the table stores it."""
    cubics = _catmull_rom(ramp)
    if not len(cubics):
        return cubics
    if ramp.kind == RampKind.FLAT:
        cubics = _aimed_as_drawn(_aimed_as_drawn(cubics)[::-1, ::-1])[::-1, ::-1]
    return _add_climb(cubics, ramp.start_height, ramp.end_height) * (1, -1, 1)


def _catmull_rom(ramp: Ramp) -> Floats:
    """The centripetal spline through the control points, as (segments, 4, 3) Bézier cubics."""
    points = np.array([point.position for point in ramp.points]).reshape(-1, 3)
    smooth = np.array([point.smooth for point in ramp.points], dtype=np.intp)
    start = np.flatnonzero(np.diff(points, axis=0).any(axis=1))
    end = start + 1
    before = np.maximum(start - smooth[start], 0)
    after = np.minimum(end + smooth[end], len(points) - 1)
    return np.stack(
        [
            points[start],
            points[start] + _tangents(points[before], points[start], points[end]) / 3,
            points[end] + _tangents(points[after], points[end], points[start]) / 3,
            points[end],
        ],
        axis=1,
    )


def _tangents(behind: Floats, here: Floats, ahead: Floats) -> Floats:
    """The derivative at `here` of the segment that runs from it to `ahead`."""
    back, on = here - behind, ahead - here
    outer, inner = (np.sqrt(np.linalg.norm(step, axis=1, keepdims=True)) for step in (back, on))
    outer = np.where(outer < _SHORTEST_INTERVAL, inner, outer)
    return (back / outer - (back + on) / (outer + inner)) * inner + on


def _aimed_as_drawn(cubics: Floats) -> Floats:
    """The route, setting off along the table's first chord, to which a floor's end is square.

    The table halves a segment until its ends and its middle make a small enough triangle.
    """
    piece = cubics[0]
    for _ in range(_MOST_CHORD_HALVINGS):
        half = FIRST_HALF @ piece
        if norm(cross(half[3] - piece[0], piece[3] - piece[0])) ** 2 < _TABLE_ACCURACY:
            break
        piece = half
    heading = unit(piece[3] - piece[0])
    while True:
        start, handle = cubics[0, :2]
        aimed = start + heading * norm(handle - start)
        if norm(aimed - handle) * 4 / 9 < _MOST_BULGE:  # A handle's weight peaks at 4 / 9.
            return np.vstack([[[start, aimed, *cubics[0, 2:]]], cubics[1:]])
        cubics = np.vstack([_HALVES @ cubics[0], cubics[1:]])


def _add_climb(cubics: Floats, start_height: float, end_height: float) -> Floats:
    """Raises the route evenly by its length in plan.

    That is no cubic, so a segment that cannot follow it closely is halved.
    """
    for _ in range(_MOST_HALVINGS + 1):
        steps = np.linalg.norm(np.diff(_BASIS @ cubics[..., :2], axis=1), axis=2)
        grade = (end_height - start_height) / max(steps.sum(), _SHORTEST_INTERVAL)
        heights = start_height + grade * steps.cumsum().reshape(steps.shape)
        first, last = heights[:, 0] - grade * steps[:, 0], heights[:, -1]
        handles = grade * np.linalg.norm(cubics[:, [1, 3], :2] - cubics[:, [0, 2], :2], axis=2)
        climb = np.stack([first, first + handles[:, 0], last - handles[:, 1], last], axis=1)
        raised = cubics + climb[..., None] * (0, 0, 1)
        strays = np.abs(climb @ _BASIS[1:].T - heights).max(axis=1) > HEIGHT_TOLERANCE
        if not strays.any():
            break
        pieces = np.where(strays[:, None, None, None], _HALVES @ cubics[:, None], cubics[:, None])
        cubics = pieces[np.stack([np.ones_like(strays), strays], axis=1)]
    return raised


def _spline(cubics: Floats) -> Spline:
    first, last = cubics[0], cubics[-1]
    return Spline(
        "BEZIER",
        points=np.vstack([cubics[:, 0], last[3]]),
        tilts=np.zeros(len(cubics) + 1),
        handles_left=np.vstack([2 * first[0] - first[1], cubics[:, 2]]),
        handles_right=np.vstack([cubics[:, 1], 2 * last[3] - last[2]]),
    )


def _layouts(ramp: Ramp, cubics: Floats) -> tuple[Layout, ...]:
    """The table stacks wires along world Z, so on a slope they lie nearer, square to the route."""
    if ramp.kind == RampKind.ONE_WIRE:
        return (Layout((Wire((1.0, 0.0)),)),)
    steps = np.diff(_BASIS @ cubics, axis=1).reshape(-1, 3)
    lengths = np.linalg.norm(steps, axis=1)
    level = np.linalg.norm(steps[:, :2], axis=1) / np.maximum(lengths, np.finfo(float).tiny)
    heights = (ramp.distance_up / 2 - _FLOOR_HEIGHT) * level
    distances = lengths.cumsum() - lengths
    places = [0] if ramp.kind == RampKind.TWO_WIRE else turning_points(distances, heights)
    return tuple(
        Layout(tuple(map(Wire, _offsets(ramp, float(heights[i])))), float(distances[i]))
        for i in places
    )


def _offsets(ramp: Ramp, height: float) -> tuple[Offset, ...]:
    half = ramp.distance_across / 2
    left, right = (-half, height), (half, height)
    upper = {
        RampKind.THREE_WIRE_LEFT: (left,),
        RampKind.THREE_WIRE_RIGHT: (right,),
        RampKind.FOUR_WIRE: (left, right),
    }
    return ((-half, 0.0), (half, 0.0), *upper.get(ramp.kind, ()))


def turning_points(distances: Floats, values: Floats) -> list[int]:
    """The few samples between which straight lines stay near all the others."""
    kept = [0]
    while True:
        errors = np.abs(np.interp(distances, distances[kept], values[kept]) - values)
        errors[kept] = 0
        if errors.max() <= HEIGHT_TOLERANCE:
            return kept
        kept = sorted([*kept, int(errors.argmax())])
