"""Keyframes and drivers follow the settings that they animate.

Blender addresses a list's items by number, so it would leave them on whichever item comes next.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import bpy
from bpy.types import (
    ID,
    Driver,
    FCurve,
    FModifier,
    Object,
    PropertyGroup,
    bpy_prop_collection,
    bpy_struct,
)

from .moves import Move, move_values

_ENVELOPE = "Wire Rail"
_COMBINATIONS = {
    "SUM": "{sum}",
    "AVERAGE": "({sum}) / {count}",
    "MIN": "min({all})",
    "MAX": "max({all})",
}


def animated_paths(rail: Object) -> set[str]:
    """The paths of all that is keyed or driven on the rail."""
    return {_by_number(rail, each.data_path) for curves in channels_of(rail) for each in curves}


def remove_item(items: bpy_prop_collection, index: int) -> None:
    """Removes a layout, a fixture or a strip, with its animation."""
    reorder_animation(items, [number for number in range(len(items)) if number != index])
    items.remove(index)


def reorder_animation(items: bpy_prop_collection, order: Sequence[int]) -> None:
    """Call before the items take this `order` of their present numbers. The rest are removed."""
    path, places = items.path_from_id(), {old: new for new, old in enumerate(order)}
    moves = [
        Move(f"{path}[{old}]", f"{path}[{places[old]}]" if old in places else None)
        for old in range(len(items))
        if places.get(old) != old
    ]
    move_animation(items.id_data, moves)


def move_settings(item: PropertyGroup, moves: Sequence[Move]) -> None:
    """Changes values and their animation together. The moves' paths start at `item`."""
    move_values(item, moves)
    move_animation(item.id_data, [move.inside(item.path_from_id()) for move in moves])


def finish_copy(original: PropertyGroup, copy: PropertyGroup, changes: Sequence[Move]) -> None:
    """Makes `changes` to a fresh `copy`, and animates it like `original` but for those."""
    move_values(copy, changes)
    rail, source, target = original.id_data, original.path_from_id(), copy.path_from_id()
    moves = [Move(source, target), *(change.between(source, target) for change in changes)]
    _move_curves(rail, moves, keep=True)


def move_animation(rail: Object, moves: Sequence[Move]) -> None:
    """Moves the rail's F-curves, and the variables of every driver that reads its settings.

    Each follows the moves with the longest source that holds it. Several with one source copy it.
    """
    if moves:
        _move_curves(rail, moves, keep=False)
        for driver in _drivers_reading(rail):
            _move_variables(driver, rail, moves)


def _follow(path: str, moves: Sequence[Move]) -> list[tuple[Move, str | None]]:
    """The moves that apply to `path`, each with the path that it gives."""
    holding = [m for m in moves if f"{path}.".startswith((f"{m.source}.", f"{m.source}["))]
    longest = max((len(move.source) for move in holding), default=0)
    closest = (move for move in holding if len(move.source) == longest)
    return [(move, move.target and move.target + path[longest:]) for move in closest]


def _by_number(rail: Object, path: str) -> str:
    """`strips["Kerb"].top` becomes `strips[2].top`, and `foot_position.y` `foot_position[1]`."""
    if named := re.match(r'(wire_rail\.\w+)\["(.*)"\](?=\.)', path):
        number = rail.path_resolve(named[1]).find(bpy.utils.unescape_identifier(named[2]))
        path = path if number < 0 else f"{named[1]}[{number}]{path[named.end() :]}"
    return re.sub(r"\.([xyz])$", lambda axis: f"[{'xyz'.index(axis[1])}]", path)


def _move_curves(rail: Object, moves: Sequence[Move], *, keep: bool) -> None:
    def destinations(curve: FCurve) -> list[tuple[Move, str | None]]:
        return _follow(f"{_by_number(rail, curve.data_path)}[{curve.array_index}]", moves)

    for user in _action_users(rail):
        if any(map(destinations, curves_of(user))) and _is_shared(user):
            user.action = user.action.copy()
    for curves in channels_of(rail):
        for curve, found in [(curve, destinations(curve)) for curve in curves]:
            for number, (move, path) in enumerate(found, start=1):
                is_needed = keep or number < len(found)
                if path is not None:
                    moved = _copy_of(curve, curves) if is_needed else curve
                    data_path, _, index = path.rstrip("]").rpartition("[")
                    moved.data_path, moved.array_index = data_path, int(index)
                    _convert(moved, move)
                elif not is_needed:
                    curves.remove(curve)


def _action_users(owner: ID) -> list[Any]:
    """Its animation data and its NLA strips: whatever plays an action."""
    data = owner.animation_data
    if data is None:
        return []
    users = [data, *(strip for track in data.nla_tracks for strip in track.strips)]
    for user in users:
        users += getattr(user, "strips", ())  # A meta strip's.
    return [user for user in users if user.action]


def _is_shared(user: Any) -> bool:
    action = user.action
    if slot := getattr(user, "action_slot", None):
        return bool(action.library) or len(slot.users()) > 1
    return bool(action.library) or action.users - action.use_fake_user > 1


def curves_of(user: Any) -> bpy_prop_collection:
    """The F-curves that an object's animation data, or an NLA strip, plays."""
    if bpy.app.version < (4, 4):
        return user.action.fcurves
    strips = (strip for layer in user.action.layers for strip in layer.strips)
    bags = (strip.channelbag(user.action_slot) for strip in strips if user.action_slot)
    return next((bag.fcurves for bag in bags if bag), ())


def channels_of(owner: ID) -> list[bpy_prop_collection]:
    """Each list of F-curves that animates it, once: its drivers, and its actions'."""
    if owner.animation_data is None:
        return []
    users = {(u.action, getattr(u, "action_slot_handle", 0)): u for u in _action_users(owner)}
    return [owner.animation_data.drivers, *map(curves_of, users.values())]


def _copy_of(curve: FCurve, curves: bpy_prop_collection) -> FCurve:
    if curve.driver:
        return curves.from_existing(src_driver=curve)
    copy = curves.new(f"{curve.data_path} copy", index=curve.array_index)
    copy.keyframe_points.add(len(curve.keyframe_points))
    for point, original in zip(copy.keyframe_points, curve.keyframe_points, strict=True):
        _copy_settings(original, point)
    for sample in curve.sampled_points:
        copy.keyframe_points.insert(*sample.co, options={"FAST"}).interpolation = "LINEAR"
    for modifier in curve.modifiers:
        twin = copy.modifiers.new(modifier.type)
        _copy_settings(modifier, twin)
        if modifier.type == "ENVELOPE":
            _set_envelope(
                twin, [(each.frame, each.min, each.max) for each in modifier.control_points]
            )
    copy.extrapolation, copy.mute = curve.extrapolation, curve.mute
    return copy


def _copy_settings(source: bpy_struct, target: bpy_struct) -> None:
    for about in source.bl_rna.properties:
        if not about.is_readonly:
            setattr(target, about.identifier, getattr(source, about.identifier))


def _convert(curve: FCurve, move: Move) -> None:
    """Makes the curve give the moved setting's value."""
    if (move.scale, move.shift, move.swaps) == (1, 0, {}):
        return
    if not curve.keyframe_points or any(each.type != "CYCLES" for each in curve.modifiers):
        _convert_output(curve, move)
        return
    for point in curve.keyframe_points:
        before = point.co.y
        left, right = (
            move.scale * (each.y - before) for each in (point.handle_left, point.handle_right)
        )
        point.co.y = after = move.convert(before)
        point.handle_left.y, point.handle_right.y = after + left, after + right
    curve.update()


def _convert_output(curve: FCurve, move: Move) -> None:
    """For a curve that is more than its keys: a last Envelope maps −1 and 1 to where they go."""
    envelope = curve.modifiers[-1] if curve.modifiers else None
    if envelope is None or envelope.name != _ENVELOPE:
        envelope = curve.modifiers.new("ENVELOPE")
        envelope.name = _ENVELOPE
        _set_envelope(envelope, [(0, envelope.default_min, envelope.default_max)])
    point = envelope.control_points[0]
    low, high = (move.scale * end + move.shift for end in (point.min, point.max))
    _set_envelope(envelope, [(0, low, high)])


def _set_envelope(envelope: FModifier, rows: Sequence[tuple[float, float, float]]) -> None:
    """Each row is a control point's frame, minimum and maximum."""
    points = envelope.control_points
    for frame, _, _ in rows[len(points) :]:
        points.add(frame)
    # In bulk, since setting one point's value can crash Blender 4.3.
    points.foreach_set("min", [row[1] for row in rows])
    points.foreach_set("max", [row[2] for row in rows])


def _drivers_reading(rail: Object) -> Iterator[Driver]:
    for user in {rail, *bpy.data.user_map(subset=[rail])[rail]}:
        for owner in (user, getattr(user, "node_tree", None)):
            if (data := getattr(owner, "animation_data", None)) and not user.library:
                yield from (curve.driver for curve in data.drivers)


def _move_variables(driver: Driver, rail: Object, moves: Sequence[Move]) -> None:
    for variable in driver.variables:
        target = variable.targets[0]
        if variable.type == "SINGLE_PROP" and target.id == rail:
            for move, path in _follow(_by_number(rail, target.data_path), moves)[:1]:
                target.data_path = path or ""
                if (move.scale, move.shift) != (1, 0):
                    _substitute(driver, variable.name, move)


def _substitute(driver: Driver, name: str, move: Move) -> None:
    """Has the driver undo the move's conversion of one variable, so that it gives what it gave."""
    if driver.type != "SCRIPTED":
        names = [variable.name for variable in driver.variables]
        words = {"sum": " + ".join(names), "count": len(names), "all": ", ".join(names)}
        driver.expression = _COMBINATIONS[driver.type].format(**words) if names[1:] else name
        driver.type = "SCRIPTED"
    earlier = f"(({name} - {move.shift:.7g}) / {move.scale:g})"
    driver.expression = re.sub(rf"(?<![\w.]){re.escape(name)}\b", earlier, driver.expression)
