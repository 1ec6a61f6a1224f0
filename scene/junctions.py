"""Gives a wire rail's spec its junctions, from the links on its side and on its ends."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np
from bpy.types import Depsgraph, Object, PropertyGroup

from ..geometry.channel.channel import Channel
from ..geometry.junction.junction import Junction
from ..geometry.junction.meeting import Meeting
from ..geometry.junction.way import centres_on, distance_of
from ..geometry.numeric.vectors import transformed
from ..geometry.problems import RefusedError
from ..geometry.rail import RailModel
from ..geometry.spec import RailSpec
from .links import bare_model, links_of, matrix_between, own_end
from .state import state_of


def with_junctions(spec: Hashable, source: Object, depsgraph: Depsgraph) -> Hashable:
    """`source` is the rail, evaluated if it is animated."""
    rail = source.original
    sides = [(branch, link) for branch, link in links_of(rail) if link.to == "SIDE"]
    if not (sides and isinstance(spec, RailSpec)):
        return spec
    meetings = [_meeting(*each, depsgraph, is_trunk=each[0] != rail) for each in sides]
    if source.wire_rail.diverted:
        meetings = [replace(each, is_diverted=not each.is_trunk) for each in meetings]
    return replace(spec, meetings=tuple(meetings))


def trunk_channel(link: PropertyGroup, depsgraph: Depsgraph) -> Channel:
    """That of the route on whose side the link lands."""
    model = bare_model(link.target, depsgraph)
    if not isinstance(model, RailModel) or link.target_route >= len(model.routes):
        raise RefusedError("The trunk has no such wires any more. Press Disconnect.")
    if not model.channels[link.target_route].profiles.runs:
        raise RefusedError("The trunk's wires do not hold the ball. Move them closer together.")
    return model.channels[link.target_route]


def standing_junction(branch: Object, link: PropertyGroup, depsgraph: Depsgraph) -> Junction | None:
    """The link's last junction, if no edit since has touched it. Both rails share it."""
    known = state_of(branch).linked.junctions
    if (last := known.pop(link.is_start, None)) is None:
        return None
    matrix = matrix_between(branch, link.target, depsgraph)
    if last.branch.channel is not _branch_channel(branch, link, depsgraph):
        return None
    if (matrix == last.matrix).all() and (standing := last.on(trunk_channel(link, depsgraph))):
        known[link.is_start] = standing
    return known.get(link.is_start)


def _branch_channel(branch: Object, link: PropertyGroup, depsgraph: Depsgraph) -> Channel:
    model = bare_model(branch, depsgraph)
    if not isinstance(model, RailModel):
        raise RefusedError("Only a wire rail can branch. Press Disconnect.")
    return model.channels[own_end(link, model).route]


def _meeting(
    branch: Object, link: PropertyGroup, depsgraph: Depsgraph, *, is_trunk: bool
) -> Meeting:
    other, route = (branch, link.target_route) if is_trunk else (link.target, link.route)
    whose = other.name, (branch.session_uid, link.is_start), route
    try:
        junction = standing_junction(branch, link, depsgraph) or _new_junction(
            branch, link, depsgraph
        )
    except RefusedError as error:
        toe = link.distance if is_trunk else _own_toe(branch, link)
        return Meeting(*whose, toe, is_trunk, None, str(error))
    if is_trunk:
        return Meeting(*whose, float(junction.trunk.distances[0]), is_trunk, junction)
    # An edit elsewhere on the trunk leaves the branch's spec as it was.
    return Meeting(*whose, float(junction.branch.distances[0]), is_trunk, junction.first)


def _own_toe(branch: Object, link: PropertyGroup) -> float:
    model = state_of(branch).linked.model
    routes = model.routes[link.route : link.route + 1] if model and not link.is_start else ()
    return routes[0].length if routes else 0.0


def _new_junction(branch: Object, link: PropertyGroup, depsgraph: Depsgraph) -> Junction:
    channel, trunk = _branch_channel(branch, link, depsgraph), trunk_channel(link, depsgraph)
    if not channel.profiles.runs:
        raise RefusedError("The branch's wires do not hold the ball. Move them closer together.")
    matrix = matrix_between(branch, link.target, depsgraph)
    end, _ = centres_on(channel, np.array([_own_toe(branch, link)]))
    toe = distance_of(trunk, transformed(end[0], matrix))
    junction = Junction(trunk, toe, channel, matrix, is_split=link.is_start)
    state_of(branch).linked.junctions[link.is_start] = junction
    return junction
