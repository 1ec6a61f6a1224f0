"""A table's flat ramp, as the route and the settings of a ramp of ours."""

from typing import NamedTuple

import numpy as np

from ...geometry.numeric.vectors import norm, running_total
from ...geometry.problems import Level, RefusedError
from ...geometry.ramp.model import RampModel
from ...geometry.ramp.spec import LARGEST, SMALLEST, RampSpec, Wall, Width
from ...geometry.route.route import Route
from ...geometry.route.spline import Spline
from .shape import ramp_route, turning_points
from .table import Ramp

THICKNESS = 0.2  # The table's have none.


class FlatRamp(NamedTuple):
    """All that is needed to make one."""

    ramp: Ramp
    spline: Spline
    spec: RampSpec


def flat_ramp(ramp: Ramp) -> FlatRamp | None:
    """None if ours cannot take its shape, as where the table lets a floor fold over itself."""
    spline = ramp_route(ramp)
    sizes = (*ramp.widths, *ramp.drawn_walls, *ramp.hit_walls)
    if spline is None or min(ramp.widths) < 0 or max(sizes) > LARGEST:
        return None
    left, right = (
        Wall(max(drawn, 0), max(hit, 0) - max(drawn, 0))
        for drawn, hit in zip(ramp.drawn_walls, ramp.hit_walls, strict=True)
    )
    routes = RampModel((spline,), RampSpec()).routes
    if not routes:
        return None
    spec = RampSpec(
        _widths(ramp, routes[0]), left, right, THICKNESS, plumb_walls=True, mitre_corners=True
    )
    model = RampModel((spline,), spec)
    try:
        is_whole = not model.render.problems
        is_whole &= all(each.level < Level.ERROR for each in model.collider.problems)
    except RefusedError:
        return None
    return FlatRamp(ramp, spline, spec) if is_whole else None


def _widths(ramp: Ramp, route: Route) -> tuple[Width, ...]:
    """The table changes the width evenly in plan, and ours do along the route."""
    first, last = (max(width, SMALLEST) for width in ramp.widths)
    if first == last:
        return (Width(first),)
    distances = route.node_distances
    in_plan = running_total(norm(np.diff(route.frames(distances).origin[:, :2], axis=0)))
    widths = np.interp(in_plan, (0, in_plan[-1]), (first, last))
    inner = (n for n in turning_points(distances, widths) if 0 < n < len(distances) - 1)
    between = (Width(float(widths[n]), float(distances[n])) for n in inner)
    return Width(first), *between, Width(last, from_end=True)
