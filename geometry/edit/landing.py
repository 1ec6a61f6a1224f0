"""Lands the end of a route on another's side, and keeps its first knots level with that one."""

from dataclasses import replace

import numpy as np

from ..channel.channel import Channel
from ..junction.way import seated_path
from ..numeric.vectors import Floats, Ints, norm, transformed, unit
from ..route.route import Route
from ..route.spline import Spline
from .connect import Carrier, Pose, RouteEnd, steered
from .knots import banked_to, knot_vectors, with_knot_vectors

# In ball diameters.
CARRIED = 9.0  # The knots within this length of the end move with it.
BESIDE = 2.0  # Those that lie this near the trunk keep level with it.
LEVEL = 0.005  # A knot that is level to within this is left alone.
_MOST_CARRIED = 0.8  # Of a short route.
_REFINEMENTS = 2
_PROBE = 0.01  # Of a handle.


def pose_beside(channel: Channel, distance: float) -> Pose:
    """The ball at a distance, as if the rail ended there."""
    _, frames, centres = seated_path(channel, np.array([distance]))
    return Pose(centres[0], frames.forward[0], frames.up[0])


def junction_knots(model: Carrier, end: RouteEnd, links: int = 1) -> Ints:
    """The knots that shape a junction at one end, from that end on. Two `links` share none."""
    route = model.routes[end.route]
    inward = route.knot_distances if end.is_start else route.length - route.knot_distances
    reach = min(CARRIED * model.spec.ball_diameter, _MOST_CARRIED * route.length / links)
    return np.flatnonzero(inward < reach)[:: 1 if end.is_start else -1]


def landed(
    draft: Carrier, is_start: bool, knots: Ints, wanted: Pose, trunk: Channel, to_trunk: Floats
) -> Spline:
    """The draft's one spline with its end led into `wanted`, and those `knots` levelled."""
    draft = draft.draft_along(steered(draft, is_start, wanted))
    spline = _levelled(draft, knots, trunk.bundle.route, to_trunk, trunk.bundle.spec.ball_diameter)
    if spline is draft.splines[0]:
        return spline
    return steered(draft.draft_along(spline), is_start, wanted)


def _levelled(
    draft: Carrier, knots: Ints, trunk: Route, to_trunk: Floats, ball_diameter: float
) -> Spline:
    """Gives the `knots` beside the trunk its bank, and the first one's height in its frames."""
    [spline] = draft.splines
    vectors, back = transformed(knot_vectors(spline), to_trunk), np.linalg.inv(to_trunk)
    frames = trunk.frames(trunk.nearest(vectors[0, knots]))
    across, ahead, heights = frames.within(vectors[0, knots]).T
    is_beside = np.hypot(across, ahead) < BESIDE * ball_diameter
    is_beside[0] = False
    if not is_beside.any():
        return spline

    def flattened(points: Floats) -> Floats:
        distances = trunk.nearest(points)
        for _ in range(_REFINEMENTS):
            distances = distances + trunk.frames(distances).within(points)[:, 1]
        own = trunk.frames(distances)
        return points - own.up * (own.within(points)[:, 2:] - heights[0])

    before = vectors[:, knots[is_beside]]
    near = before[0] + (before - before[0]) * _PROBE
    near = flattened(near.reshape(-1, 3)).reshape(near.shape)
    after = near[0] + (near - near[0]) / _PROBE
    if norm(after - before).max() > LEVEL * ball_diameter:
        moved = knot_vectors(spline)
        moved[:, knots[is_beside]] = transformed(after, back)
        spline = with_knot_vectors(spline, moved)

    ups = np.zeros((len(spline.points), 3))
    ups[knots] = unit(frames.up @ back[:3, :3].T)
    turns = np.zeros(len(ups))
    [route] = draft.draft_along(spline).routes
    turns[knots[is_beside]] = (banked_to(spline, route, ups).tilts - spline.tilts)[knots[is_beside]]
    turns = np.angle(np.exp(1j * turns))
    return replace(spline, tilts=spline.tilts + turns) if np.abs(turns).max() > LEVEL else spline
