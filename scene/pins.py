"""Keeps pinned items on their pieces of the route, and each knot's own radius with that knot."""

from collections.abc import Callable
from functools import partial

import numpy as np
from bpy.types import Object, PropertyGroup

from ..geometry.cache import Cache
from ..geometry.edit.pins import GONE, Snapshot, all_points, carried, match_knots, snapshot
from ..geometry.model import route_along
from ..geometry.numeric.tolerances import SAME_PLACE
from ..geometry.numeric.vectors import Bools, Floats, Ints, norm
from ..geometry.route.spline import Spline
from ..properties.animation import animated_paths
from .inputs.splines import with_bend_radii

_PINNED_LISTS = ("layouts", "fixtures", "widths")

_Move = Callable[[Floats, Bools], Floats]


def follow_edit(
    rail: Object, source: Object, splines: tuple[Spline, ...], cache: Cache
) -> tuple[tuple[Spline, ...], bool]:
    """Gives the splines with the right radii, and whether any item's distance has changed.

    `source` is the rail as it is read: its evaluated copy, if it is animated.
    """
    settings = rail.wire_rail
    pinned = {name: which for name in _PINNED_LISTS if (which := _pinned(rail, name)) is not None}
    if not (pinned or settings.knot_radii):
        settings.property_unset("snapshot")
        return splines, False
    before = Snapshot.from_bytes(bytes.fromhex(settings.snapshot)) if settings.snapshot else None
    points = all_points(splines)
    matches = match_knots(points if before is None else before.points, points)
    if before is not None and _renumber_radii(settings, before.points, points, matches):
        splines = with_bend_radii(source, splines)

    routes = ((number, cache.get(route_along, spline)) for number, spline in enumerate(splines))
    first = next(((number, route) for number, route in routes if route), None)
    if first is None:  # The items wait, by the last route that there was.
        return splines, False
    after = snapshot(splines, *first)
    settings.snapshot = bytes(after).hex()
    move = partial(carried, before, after, matches) if before else None
    changed = [_carry(rail, source, name, which, move) for name, which in pinned.items()]
    return splines, any(changed)


def keep_distances(rail: Object) -> None:
    """For a tool that has changed the route, and knows the distances to be right on the new one."""
    for name in _PINNED_LISTS:
        for item in getattr(rail.wire_rail, name):
            item.property_unset("carried")


def _carry(rail: Object, source: Object, name: str, pinned: Bools, move: _Move | None) -> bool:
    """Moves the `pinned` items of one list, in bulk, which asks Blender for no further update."""
    items = getattr(rail.wire_rail, name)
    (distances,), (last, shortfalls) = _read(items, "distance"), _read(items, "carried", 2)
    follows = pinned & (distances == last)
    exact = distances + np.where(follows, shortfalls, 0).astype(float)
    if move:
        exact[follows] = move(exact[follows], _read(items, "from_end")[0, follows] > 0)
    stored = exact.clip(min=0).astype(np.float32)
    items.foreach_set("carried", np.column_stack([stored, exact - stored]).ravel())
    if (stored == distances).all():
        return False
    for holder in {rail, source}:
        items = getattr(holder.wire_rail, name)
        items.foreach_set("distance", np.where(pinned, stored, _read(items, "distance")[0]))
    return True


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


def _read(items: PropertyGroup, name: str, width: int = 1) -> Floats:
    values = np.empty(width * len(items), np.float32)
    items.foreach_get(name, values)
    return values.reshape(-1, width).T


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
