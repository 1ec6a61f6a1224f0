"""The guards that keep a ball on its rail."""

from dataclasses import replace

from ..problems import RefusedError
from ..rail import RailModel
from .channel_lane import ChannelLane
from .legs import Leg
from .ride import ride_of
from .spec import Conditions

HEIGHTS = (0.6, 1.0, 1.5, 2.0, 3.0, 4.0)  # To try, in ball diameters.


def holding_height(model: RailModel, conditions: Conditions) -> float:
    """The lowest Guard Height, of a few above the rail's own, with which no ball may leave."""
    spec, stops = model.spec, _count_stops(model)
    for height in (share * spec.ball_diameter for share in HEIGHTS):
        if height <= spec.guard_height:
            continue
        guarded = RailModel(model.splines, replace(spec, guard_height=height))
        if _count_stops(guarded) > stops:
            raise RefusedError("A bend is too tight for guards that would hold the ball. Widen it.")
        legs = (Leg(ChannelLane(channel), conditions) for channel in guarded.channels)
        if not any(ride_of([leg]).may_leave for leg in legs):
            return height
    raise RefusedError(
        "No guards are sure to hold the ball. Change its speed, ease the route, or add a roof."
    )


def _count_stops(model: RailModel) -> int:
    return sum(len(channel.stops) for channel in model.channels)
