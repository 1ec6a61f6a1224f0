"""Auto Bank: tilts that press the ball squarely into its seat."""

from dataclasses import replace

import numpy as np

from ..channel.channel import Channel
from ..layout.bundle import Bundle
from ..numeric.vectors import Floats, norm
from ..problems import RefusedError
from ..route.route import NoLengthError, Route
from ..route.spline import Spline
from ..spec import RailSpec
from .channel_lane import ChannelLane
from .legs import Leg
from .path import BallPath
from .ride import SAFE_LIFT
from .runway import Launch, Runway
from .spec import GRAVITY, Conditions

# A knot tilts the straight beside its bend too, so less or more than the ideal may hold better.
_SHARES = (1.0, 0.85, 1.15, 0.7, 1.3, 0.55, 0.4)
_LEAST_WEIGHT = 0.25 * GRAVITY  # Over a crest, the bank must not swing upside down.
_LEVEL = 1e-3  # Radians.


def banked(spline: Spline, spec: RailSpec, conditions: Conditions, max_bank: float) -> Floats:
    """A tilt for each knot. A spline with no length keeps its own."""
    try:
        level = _runway(replace(spline, tilts=np.zeros(len(spline.tilts))), spec, conditions)
    except NoLengthError:
        return spline.tilts
    # The ball would skid more on the level rail than on the banked one, so its speed comes from a
    # rough bank, made for a ball that loses nothing.
    lossless = conditions.entry_speed**2 + 2 * level.path.work / level.contacts.floor_inertia
    rough = _ideal_tilts(spline, level.path, lossless).clip(-max_bank, max_bank)
    launch = Launch(conditions.entry_speed)
    squares = _runway(replace(spline, tilts=rough), spec, conditions).ball(launch).squares
    ideal = _ideal_tilts(spline, level.path, squares)
    tried = []
    for share in _SHARES:
        tilts = (share * ideal).clip(-max_bank, max_bank)
        runway = _runway(replace(spline, tilts=tilts), spec, conditions)
        lift = runway.ball(launch).heights.max(initial=0)
        if lift < SAFE_LIFT / 2:
            return tilts
        tried.append((lift, tilts))
    return min(tried, key=lambda trial: trial[0])[1]


def _runway(spline: Spline, spec: RailSpec, conditions: Conditions) -> Runway:
    lane = ChannelLane(Channel(Bundle(Route(spline), spec)))
    if not lane.extent:
        raise RefusedError("No wires can hold the ball, so there is nothing to bank for.")
    return Runway(Leg(lane, conditions))


def _ideal_tilts(spline: Spline, path: BallPath, squares: Floats) -> Floats:
    """The mean of the ideal bank either side of each knot, counting most where the bend is hard."""
    route = path.lane.route
    force = path.gravity + np.maximum(squares, 0) * path.centrifugal  # The floor should face it.
    banks = np.arctan2(-force.real, np.maximum(-force.imag, _LEAST_WEIGHT))
    weights = np.abs(banks) + _LEVEL

    # Doubled knots share a place, and so a tilt.
    places, knots = np.unique(route.within(route.knot_distances).round(2), return_inverse=True)
    lap = route.length if route.closed else 0
    bounds = np.concatenate([places[-1:] - lap, places, places[:1] + lap]) if lap else places
    along = np.interp(path.distances, bounds, np.arange(len(bounds)) - bool(lap))
    # Each station pulls on the knots either side of it, and the harder on the nearer.
    before, share = np.divmod(along, 1)
    owners = np.concatenate([before, before + 1]).astype(int) % len(places)
    pulls = np.concatenate([weights * (1 - share), weights * share])
    totals = np.bincount(owners, pulls, len(places))
    means = np.bincount(owners, pulls * np.tile(banks, 2), len(places)) / np.maximum(totals, 1e-9)
    # Knots closer together than the stations may have none of their own.
    means = np.interp(places, places[totals > 0], means[totals > 0])
    tilts = np.where(np.abs(means) < _LEVEL, 0, means)[knots]
    _level_ends(spline, tilts, route)
    return tilts


def _level_ends(spline: Spline, tilts: Floats, level: Route) -> None:
    """Clears the tilt of every knot that bears on an end: on a smoothed spline, several do."""
    if spline.closed:
        return
    for end, inward in ((0.0, tilts), (level.length, tilts[::-1])):
        for knot in range(len(tilts)):
            inward[knot] = 0
            up = Route(replace(spline, tilts=tilts)).frames(end).up
            if norm(up - level.frames(end).up)[0] < _LEVEL:
                break
