"""Keeps the changes to animated values that the artist has not keyed yet."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import bpy
from bpy.types import ID, FCurve, bpy_prop_array

from ..properties.animation import channels_of


@contextmanager
def keeping_unkeyed_changes() -> Iterator[None]:
    """For a block in which Blender evaluates animation afresh, as it does on a change of scene."""
    values = []
    for owner, curve in _keyed_curves():
        with suppress(ValueError, IndexError):  # A curve may outlive what it animated.
            values.append((owner, curve, _read(owner, curve)))
    try:
        yield
    finally:
        for owner, curve, value in values:
            if _read(owner, curve) != value:
                _write(owner, curve, value)
                owner.update_tag()


def _keyed_curves() -> Iterator[tuple[ID, FCurve]]:
    if not bpy.data.actions:
        return
    users = set().union(*bpy.data.user_map(subset=list(bpy.data.actions)).values())
    owners = users | {getattr(user, "node_tree", None) for user in users}
    for owner in (each for each in owners if hasattr(each, "animation_data")):
        for curves in channels_of(owner):
            yield from ((owner, curve) for curve in curves if not curve.driver)


def _read(owner: ID, curve: FCurve) -> object:
    found = owner.path_resolve(curve.data_path, False)
    if isinstance(found, bpy_prop_array):
        return found[curve.array_index]
    return owner.path_resolve(curve.data_path)


def _write(owner: ID, curve: FCurve, value: object) -> None:
    path = curve.data_path
    found = owner.path_resolve(path, False)
    if isinstance(found, bpy_prop_array):
        found[curve.array_index] = value
    elif path.endswith('"]'):  # A custom property.
        found.data[bpy.utils.unescape_identifier(path[:-2].rpartition('["')[2])] = value
    else:
        setattr(found.data, path.rpartition(".")[2], value)
