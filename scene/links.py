"""Which rails are linked with which, and where each lies in the other's space."""

from collections.abc import Iterable, Iterator

import bpy
from bpy.types import Depsgraph, Object, PropertyGroup

from ..geometry.edit.connect import Carrier, RouteEnd, open_ends
from ..geometry.numeric.vectors import Floats
from ..geometry.problems import Problem, RefusedError
from .inputs.evaluation import as_animated
from .rails import all_rails, is_carrier, is_local
from .space import rail_to_rail, rail_to_world
from .state import state_of


def has_links(rail: Object) -> bool:
    """Whether it stores any, from it or to it, live or not."""
    return bool(rail.wire_rail.links or rail.wire_rail.followers)


def live_links(rail: Object) -> list[PropertyGroup]:
    """A link sleeps while either rail is frozen, or mirrored without the other."""
    rail = rail.original
    return [
        link
        for link in rail.wire_rail.links
        if _is_answered(rail, link)
        and is_carrier(rail)
        and is_carrier(link.target)
        and link.is_reflected == _is_reflected(rail, link.target)
    ]


def links_to(rail: Object) -> Iterator[tuple[Object, PropertyGroup]]:
    """Each other rail that follows this one, with its link."""
    rail = rail.original
    for other in dict.fromkeys(each.rail for each in rail.wire_rail.followers if each.rail):
        yield from ((other, link) for link in live_links(other) if link.target == rail)


def links_of(rail: Object) -> list[tuple[Object, PropertyGroup]]:
    """The links from the rail and to it, each with the rail that it belongs to."""
    return [*((rail.original, link) for link in live_links(rail)), *links_to(rail)]


def junction_partners(rail: Object) -> set[Object]:
    """Its branches, and its trunks."""
    sides = [(holder, link.target) for holder, link in links_of(rail) if link.to == "SIDE"]
    return {each for pair in sides for each in pair} - {rail}


def with_junction_partners(rails: Iterable[Object]) -> list[Object]:
    """The rails, and all that splits and merges tie them to."""
    found = list(dict.fromkeys(rails))
    for rail in found:
        found += junction_partners(rail).difference(found)
    return found


def partners(rail: Object) -> set[Object]:
    """The rails that this one follows, and those that follow it."""
    return {link.target for link in live_links(rail)} | {other for other, _ in links_to(rail)}


def leaders(rail: Object) -> set[Object]:
    """The rails whose changes may change this one: those that it follows, and its branches."""
    branches = {other for other, link in links_to(rail) if link.to == "SIDE"}
    return branches | {link.target for link in live_links(rail)}


def dependents(rail: Object) -> set[Object]:
    """The rails that this one's changes may change: those that follow it, and its trunks."""
    trunks = {link.target for link in live_links(rail) if link.to == "SIDE"}
    return trunks | {other for other, _ in links_to(rail)}


def link_problems(rail: Object) -> tuple[Problem, ...]:
    """Why any of its ends could not follow."""
    return state_of(rail).linked.problems if live_links(rail) else ()


def add_link(rail: Object, end: RouteEnd, target: Object, to: str, route: int) -> PropertyGroup:
    """Replaces whatever held that end. `route` is the target's."""
    own_end = "START" if end.is_start else "END"
    remove_links(rail, [each for each in rail.wire_rail.links if each.is_start == end.is_start])
    for other, held in list(links_to(rail)):  # Two ends that follow each other would never rest.
        if other == target and (held.to, held.target_route) == (own_end, end.route):
            remove_links(other, [held])
    link = rail.wire_rail.links.add()
    link.target, link.to, link.target_route = target, to, route
    link.route, link.is_start = end
    link.is_reflected = _is_reflected(rail, target)
    if not _is_answered(rail, link):
        target.wire_rail.followers.add().rail = rail
    target.update_tag()
    return link


def remove_links(rail: Object, links: Iterable[PropertyGroup]) -> None:
    """The rail's ends stay where they are."""
    links, stored = list(links), rail.wire_rail.links
    targets = {link.target for link in links if link.target}
    for number in reversed([n for n, link in enumerate(stored) if link in links]):
        stored.remove(number)
    state_of(rail).linked.settled.clear()
    for each in (rail, *targets):
        _drop_followers(each)
        each.update_tag()


def drop_dead_links() -> set[Object]:
    """After objects have come or gone. Returns the rails that have lost a link or a follower."""
    rails = list(filter(has_links, all_rails()))
    changed, deleted = set(), [rail for rail in rails if is_local(rail) and _is_absent(rail)]
    for rail in filter(is_local, rails):
        if dead := [link for link in rail.wire_rail.links if not _is_answered(rail, link)]:
            changed |= {rail, *(link.target for link in dead)}
            remove_links(rail, dead)
        if _drop_followers(rail):
            changed.add(rail)
    changed -= {None, *deleted}
    for rail in deleted:
        # Only its links kept Blender from removing it. One that was never built is being appended.
        if not rail.users and state_of(rail).written:
            bpy.data.objects.remove(rail)
    return changed


def own_end(link: PropertyGroup, model: Carrier) -> RouteEnd:
    """Which end of its own rail the link holds."""
    return checked_end(model, RouteEnd(link.route, link.is_start))


def checked_end(model: Carrier, end: RouteEnd) -> RouteEnd:
    """The end, which is refused if the model no longer has it."""
    if end not in open_ends(model):
        raise RefusedError("A route is closed or gone. Press Disconnect.")
    return end


def matrix_between(rail: Object, target: Object, depsgraph: Depsgraph) -> Floats:
    """(4, 4): from one rail's space to the other's."""
    return rail_to_rail(as_animated(rail, depsgraph), as_animated(target, depsgraph))


def _is_reflected(rail: Object, target: Object) -> bool:
    return bool(rail_to_world(rail).is_negative != rail_to_world(target).is_negative)


def _is_answered(rail: Object, link: PropertyGroup) -> bool:
    target = link.target
    is_named = target and any(each.rail == rail for each in target.wire_rail.followers)
    return bool(is_named) and not (_is_absent(target) or _is_absent(rail))


def _is_absent(rail: Object) -> bool:
    """A link keeps a deleted rail in the file, and brings one along from a library."""
    return not (rail.visible_get() or rail.users_collection)


def _drop_followers(rail: Object) -> bool:
    """Forgets those that no longer follow it, and returns whether there were any."""
    followers = rail.wire_rail.followers
    gone = [
        number
        for number, each in enumerate(followers if is_local(rail) else ())
        if each.rail is None
        or not any(
            link.target == rail and _is_answered(each.rail, link)
            for link in each.rail.wire_rail.links
        )
    ]
    for number in reversed(gone):
        followers.remove(number)
    return bool(gone)
