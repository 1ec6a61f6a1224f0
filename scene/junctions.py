"""Gives a wire rail's spec its junctions, from the links on its side and on its ends."""

from collections.abc import Hashable
from dataclasses import replace

from bpy.types import Depsgraph, Object, PropertyGroup

from ..geometry.channel.channel import Channel
from ..geometry.junction.keeping import junction_at
from ..geometry.junction.meeting import Meeting
from ..geometry.problems import RefusedError
from ..geometry.rail import RailModel
from ..geometry.spec import RailSpec
from .inputs.evaluation import as_animated
from .links import links_of, matrix_between, own_end
from .pins import toe_of
from .reading import bare_model


def with_junctions(spec: Hashable, rail: Object, depsgraph: Depsgraph) -> Hashable:
    """The rail's spec with a meeting for each of its splits and merges."""
    sides = [(branch, link) for branch, link in links_of(rail) if link.to == "SIDE"]
    if not (sides and isinstance(spec, RailSpec)):
        return spec
    meetings = [_meeting(*each, depsgraph, is_trunk=each[0] != rail) for each in sides]
    if as_animated(rail, depsgraph).wire_rail.diverted:
        meetings = [replace(each, is_diverted=not each.is_trunk) for each in meetings]
    return replace(spec, meetings=tuple(meetings))


def place_on_trunk(link: PropertyGroup, depsgraph: Depsgraph) -> tuple[Channel, float]:
    """The channel on whose side the link lands, and the toe's distance along it."""
    model = bare_model(link.target, depsgraph)
    if not isinstance(model, RailModel) or link.target_route >= len(model.routes):
        raise RefusedError("The trunk has no such wires any more. Press Disconnect.")
    channel = model.channels[link.target_route]
    if not channel.profiles.runs:
        raise RefusedError("The trunk's wires do not hold the ball. Move them closer together.")
    return channel, float(channel.bundle.route.within(toe_of(link))[0])


def _meeting(
    branch: Object, link: PropertyGroup, depsgraph: Depsgraph, *, is_trunk: bool
) -> Meeting:
    other, route = (branch, link.target_route) if is_trunk else (link.target, link.route)
    toe, own_toe, junction, refusal = link.distance, 0.0, None, ""
    try:
        model = bare_model(branch, depsgraph)
        if not isinstance(model, RailModel):
            raise RefusedError("Only a wire rail can branch. Press Disconnect.")
        own = model.channels[own_end(link, model).route]
        own_toe = 0.0 if link.is_start else own.bundle.route.length
        trunk, toe = place_on_trunk(link, depsgraph)
        matrix = matrix_between(branch, link.target, depsgraph)
        junction = junction_at(trunk, toe, own, matrix, is_split=link.is_start)
    except RefusedError as error:
        refusal = str(error)
    whose = other.name, (branch.session_uid, link.is_start), route
    return Meeting(*whose, toe if is_trunk else own_toe, is_trunk, junction, refusal)
