"""Follows the ball from rail to rail, across joints and junctions, as the diverters point."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from math import inf
from typing import NamedTuple

from bpy.types import Object

from ..geometry.clearance.check import Clearance
from ..geometry.edit.connect import Carrier
from ..geometry.junction.meeting import Meeting
from ..geometry.rail import RailModel
from ..geometry.roll.legs import Leg, entry_play, legs_of
from ..geometry.roll.spec import Conditions
from .links import junction_partners, link_problems, links_of
from .space import rail_to_rail
from .state import state_of


class _Place(NamedTuple):
    """Where a leg starts."""

    rail: Object
    route: int
    start: float = -inf


def legs_from(
    rail: Object, route: int, conditions_of: Callable[[Object], Conditions]
) -> Iterator[Leg]:
    """The legs of a ball that enters this route. In a circuit of rails, it goes round once."""
    place: _Place | None = _Place(rail, route)
    seen, has_left = set(), False
    while place is not None and place not in seen:
        seen.add(place)
        stops = (state_of(place.rail).clearance or Clearance()).stops
        joined = _joined_to(place)
        play = entry_play(_built(joined.rail), joined.route) if joined else inf
        legs = legs_of(_built(place.rail), place.route, conditions_of(place.rail), stops, play)
        leg = next(each for each in legs if each.start == place.start)
        if leg.split and (other := _diverted_to(place.rail, leg.split)):
            place = other
            continue
        has_left |= place[:2] != (rail, route)
        if has_left:
            matrix = rail_to_rail(place.rail, rail)
            leg = replace(leg, rail=place.rail.name, placing=tuple(matrix.ravel().tolist()))
        yield leg
        place = _after(place, leg, joined)


def rails_ahead(rails: Iterable[Object]) -> list[Object]:
    """The rails, and all that a ball may come to from them, however the diverters point."""
    found = list(rails)
    for rail in found:
        onward = {other for _, other, _ in _joints(rail)} | junction_partners(rail)
        found += onward.difference(found)
    return found


def _after(place: _Place, leg: Leg, joined: _Place | None) -> _Place | None:
    if leg.end < inf:
        return place._replace(start=leg.end)
    if leg.merge:
        return _across(place.rail, leg.merge)
    return place._replace(start=-inf) if leg.lane.route.closed else joined


def _joined_to(place: _Place) -> _Place | None:
    """The start that the end of this route is held to, if a ball can be rolled on from it."""
    joints = (each for each in _joints(place.rail) if each[0] == place.route)
    for _, other, route in joints:
        if (model := _model_of(other)) and route < len(model.routes):
            return _Place(other, route)
    return None


def _diverted_to(rail: Object, split: Meeting) -> _Place | None:
    """The other rail at the toe, if the blade sends the ball there."""
    other = _across(rail, split)
    model = other and _model_of(other.rail if split.is_trunk else rail)
    is_diverted = isinstance(model, RailModel) and bool(model.split and model.split.is_diverted)
    return other if is_diverted == split.is_trunk else None


def _across(rail: Object, meeting: Meeting) -> _Place | None:
    """The toe, on the other rail of a junction."""
    for other in junction_partners(rail):
        model = _model_of(other)
        for each in model.meetings if isinstance(model, RailModel) else ():
            if each.link == meeting.link:
                return _Place(other, each.route, each.toe if each.is_trunk else -inf)
    return None


def _joints(rail: Object) -> Iterator[tuple[int, Object, int]]:
    """Each route of the rail whose end is held to a start, with that start's rail and route."""
    for holder, link in links_of(rail):
        if link_problems(holder):
            continue
        if holder == rail and not link.is_start and link.to == "START":
            yield link.route, link.target, link.target_route
        elif holder != rail and link.is_start and link.to == "END":
            yield link.target_route, holder, link.route


def _built(rail: Object) -> Carrier:
    model = _model_of(rail)
    assert model
    return model


def _model_of(rail: Object) -> Carrier | None:
    """None unless a ball can be rolled on it."""
    model = state_of(rail).model
    return model if isinstance(model, Carrier) and model.spec.carries_ball else None
