"""Keeps pinned items and toes on their pieces of the route, and each knot's radius with it."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from math import isfinite

import numpy as np
from bpy.types import Object, PropertyGroup

from ..geometry.cache import Cache
from ..geometry.edit.pins import GONE, Snapshot, all_points, carried, match_knots, snapshot
from ..geometry.model import route_along
from ..geometry.numeric.tolerances import SAME_PLACE
from ..geometry.numeric.vectors import Bools, Floats, Ints, norm
from ..geometry.route.spline import Spline
from ..properties.animation import animated_paths
from .bulk import read_all
from .inputs.splines import with_bend_radii

_PINNED_LISTS = ("layouts", "fixtures", "widths")

_Move = Callable[[Floats, Bools], Floats]


def follow_edit(
    rail: Object, source: Object, splines: tuple[Spline, ...], cache: Cache
) -> tuple[tuple[Spline, ...], bool]:
    """Gives the splines with the right radii, and whether any item's distance has changed.

    `source` is the rail as it is read: its evaluated copy, if it is animated.
    """
    settings, toes = rail.wire_rail, _toes_on(rail)
    pinned = {name: which for name in _PINNED_LISTS if (which := _pinned(rail, name)) is not None}
    if not (pinned or toes or settings.knot_radii):
        settings.property_unset("snapshot")
        return splines, False
    before = [Snapshot.from_bytes(bytes.fromhex(each)) for each in settings.snapshot.split()]
    points = all_points(splines)
    matches = match_knots(before[0].points if before else points, points)
    if before and _renumber_radii(settings, before[0].points, points, matches):
        splines = with_bend_radii(source, splines)

    # Items lie on the first route. A toe may lie on any.
    routes = ((number, cache.get(route_along, spline)) for number, spline in enumerate(splines))
    count = 1 + max((link.target_route for link in toes), default=0)
    after = list(islice((snapshot(splines, n, route) for n, route in routes if route), count))
    if not after:  # The items wait, by the last route that there was.
        return splines, False
    saved = " ".join(bytes(each).hex() for each in after)
    moves: dict[int, _Move] = {}
    if saved != settings.snapshot:
        settings.snapshot = saved
        pairs = enumerate(zip(before, after, strict=False))
        moves = {route: partial(carried, *pair, matches) for route, pair in pairs}
    for route, move in moves.items():
        _carry_toes([link for link in toes if link.target_route == route], move)
    changed = [_carry(rail, source, name, which, moves.get(0)) for name, which in pinned.items()]
    return splines, any(changed)


def keep_distances(rail: Object) -> None:
    """For a tool that has changed the route, and knows the distances to be right on the new one."""
    for name in _PINNED_LISTS:
        for item in getattr(rail.wire_rail, name):
            item.property_unset("carried")


def is_toe_set(link: PropertyGroup) -> bool:
    """Whether the link's Distance has been set since its toe was last pinned or carried."""
    return bool(link.to == "SIDE" and link.distance != link.carried[0])


def toe_of(link: PropertyGroup) -> float:
    """The link's Distance, unrounded. It may lie off a trunk that has been shortened."""
    toe = link.distance if is_toe_set(link) else sum(link.carried)
    return float(toe) if isfinite(toe) else 0.0


def pin_toe(link: PropertyGroup, toe: float) -> None:
    """Gives the link this Distance, to be carried across the trunk's edits from now on."""
    links = link.id_data.wire_rail.links
    which = np.array([each == link for each in links])
    _set_distances(links, which, np.full(len(which), toe))


def _toes_on(rail: Object) -> list[PropertyGroup]:
    """The links that land on the rail's side, asleep or not."""
    branches = {each.rail for each in rail.wire_rail.followers if each.rail}
    links = (link for branch in branches for link in branch.wire_rail.links)
    return [link for link in links if link.target == rail and link.to == "SIDE"]


def _carry_toes(links: list[PropertyGroup], move: _Move) -> None:
    if links := [link for link in links if not is_toe_set(link)]:
        toes = move(np.array([toe_of(link) for link in links]), np.zeros(len(links), bool))
        for link, toe in zip(links, toes.tolist(), strict=True):
            pin_toe(link, toe)


def _carry(rail: Object, source: Object, name: str, pinned: Bools, move: _Move | None) -> bool:
    """Moves the `pinned` items of one list, and returns whether any distance has changed."""
    items = getattr(rail.wire_rail, name)
    distances, (last, shortfalls) = _distances(items), read_all(items, "carried", np.float32, 2).T
    follows = pinned & (distances == last)
    exact = distances + np.where(follows, shortfalls, 0).astype(float)
    if move:
        exact[follows] = move(exact[follows], read_all(items, "from_end", bool)[follows])
    if source != rail:
        _set_distances(getattr(source.wire_rail, name), pinned, exact)
    return _set_distances(items, pinned, exact)


def _set_distances(items: PropertyGroup, which: Bools, exact: Floats) -> bool:
    """Returns whether any has changed. It writes in bulk, which asks Blender for no update."""
    distances, stored = _distances(items), exact.clip(min=0).astype(np.float32)
    carried = np.where(which, (stored, exact - stored), read_all(items, "carried", np.float32, 2).T)
    items.foreach_set("carried", carried.T.ravel())
    items.foreach_set("distance", np.where(which, stored, distances))
    return bool((which & (stored != distances)).any())


def _pinned(rail: Object, name: str) -> Bools | None:
    """Which items of the list are pinned; None if none is. A keyed distance is not."""
    items = getattr(rail.wire_rail, name)
    which = np.array([item.pinned for item in items], bool)
    if name == "layouts":
        which[:1] = False  # The first one is always at the start.
    if rail.animation_data:
        paths = animated_paths(rail)
        which &= np.array([item.path_from_id("distance") not in paths for item in items], bool)
    return which if which.any() else None


def _distances(items: PropertyGroup) -> Floats:
    return read_all(items, "distance", np.float32)


def _renumber_radii(settings: PropertyGroup, before: Floats, after: Floats, matches: Ints) -> bool:
    """Returns whether any knot with a radius has another number now."""
    changed = False
    for own in settings.knot_radii:
        number = own.knot
        if 0 <= number < len(before):
            own.knot, own.point = int(matches[number]), before[number]
        elif len(after) > len(before):
            (there,) = (norm(after - own.point) < SAME_PLACE).nonzero()
            own.knot = int(there[0]) if len(there) else GONE
        changed |= own.knot != number
    return changed
