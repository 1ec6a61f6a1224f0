"""Gives a wire rail's spec its junctions, from the links on its side and on its ends."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np
from bpy.types import Depsgraph, Object, PropertyGroup

from ..geometry.channel.channel import Channel
from ..geometry.edit.landing import distance_of
from ..geometry.junction.junction import Junction
from ..geometry.junction.meeting import Meeting
from ..geometry.junction.way import centres_on
from ..geometry.numeric.vectors import Floats, transformed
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


def _meeting(
    branch: Object, link: PropertyGroup, depsgraph: Depsgraph, *, is_trunk: bool
) -> Meeting:
    other, route = (branch, link.target_route) if is_trunk else (link.target, link.route)
    toe, junction, refusal = link.distance * is_trunk, None, ""
    try:
        model = bare_model(branch, depsgraph)
        end = own_end(link, model)
        if not isinstance(model, RailModel):
            raise RefusedError("Only a wire rail can branch. Press Disconnect.")
        if not is_trunk:
            toe = 0.0 if end.is_start else model.routes[route].length
        matrix = matrix_between(branch, link.target, depsgraph)
        inputs = trunk_channel(link, depsgraph), model.channels[end.route], matrix.tobytes()
        # Both rails get the same junction, and get it again until either changes.
        known = state_of(branch).linked.junctions
        if end.is_start not in known or known[end.is_start][0] != inputs:
            known[end.is_start] = inputs, _junction(*inputs[:2], matrix, is_split=end.is_start)
        junction = known[end.is_start][1]
        toe = float(junction.trunk.distances[0]) if is_trunk else toe
    except RefusedError as error:
        refusal = str(error)
    return Meeting(
        other.name, (branch.session_uid, link.is_start), route, toe, is_trunk, junction, refusal
    )


def _junction(trunk: Channel, branch: Channel, matrix: Floats, *, is_split: bool) -> Junction:
    end = np.array([0.0 if is_split else branch.bundle.route.length])
    if not branch.profiles.runs:
        raise RefusedError("The branch's wires do not hold the ball. Move them closer together.")
    toe = distance_of(trunk, transformed(centres_on(branch, end)[0][0], matrix))
    return Junction(trunk, toe, branch, matrix, is_split=is_split)
