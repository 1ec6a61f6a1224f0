"""Tells quickly that objects which came or went have nothing to do with any rail.

Blender then lists every object as updated, and a look at each costs as much as the scene is large.
"""

from dataclasses import dataclass, field
from operator import attrgetter

import bpy
import numpy as np
from bpy.types import Depsgraph, Object, ViewLayer, bpy_prop_collection

from ...geometry.numeric.vectors import Ints
from ..rails import has_rail_settings, is_rail, role_of
from ..state import known_states, watchers_of

_LOOKS = attrgetter("name", "hide_viewport", "hide_render")


@dataclass
class _Census:
    """The file as it was when its rails were last put in order. Objects go by `session_uid`."""

    involved: frozenset[int] = frozenset()  # Rails, their meshes, and the objects that they read.
    everyone: Ints = field(default_factory=lambda: np.empty(0, np.int32))
    details: object = None


_last = _Census()


def take_census(depsgraph: Depsgraph) -> None:
    involved = [obj for obj in bpy.data.objects if _is_involved(obj)]
    _last.everyone = _uids(bpy.data.objects)
    _last.involved = frozenset(obj.session_uid for obj in involved)
    # An animated rail can change with no sign of it in an update.
    is_animated = any(is_rail(obj) and obj.animation_data for obj in involved)
    _last.details = None if is_animated else _details(involved, depsgraph.view_layer)


def is_about_others(depsgraph: Depsgraph) -> bool:
    """Whether a collection has changed, and yet all that concerns rails is as at the census."""
    if _last.details is None or not depsgraph.id_type_updated("COLLECTION"):
        return False
    for update in depsgraph.updates.values():
        if update.is_updated_transform or update.is_updated_geometry:
            changed = update.id.original
            if changed.session_uid in _last.involved or (
                type(changed) is Object and is_rail(changed)
            ):
                return False
    objects, uids = bpy.data.objects.values(), _uids(bpy.data.objects)
    newcomers = np.isin(uids, _last.everyone, invert=True).nonzero()[0].tolist()
    if any(_is_involved(objects[index]) for index in newcomers):
        return False
    involved = [objects[index] for index in np.isin(uids, [*_last.involved]).nonzero()[0].tolist()]
    return _details(involved, depsgraph.view_layer) == _last.details


def _is_involved(obj: Object) -> bool:
    return bool(has_rail_settings(obj) or role_of(obj) or watchers_of(obj))


def _uids(objects: bpy_prop_collection) -> Ints:
    uids = np.empty(len(objects), np.int32)
    objects.foreach_get("session_uid", uids)
    return uids


def _details(involved: list[Object], layer: ViewLayer) -> object:
    """What the upkeep acts on, and no update's flags would tell."""
    homes = (*bpy.data.collections, *bpy.data.scenes)
    members = (_uids(getattr(home, "collection", home).objects).tolist() for home in homes)
    shares = map(_last.involved.intersection, members)
    homes_now = [(home.name, share) for home, share in zip(homes, shares, strict=True) if share]
    looks = [(*_LOOKS(each), each.hide_get(view_layer=layer)) for each in involved]
    animated = [each.name for each in involved if each.animation_data]
    watched = {uid: state.watched for uid, state in known_states().items()}
    return layer.id_data.session_uid, layer.name, homes_now, looks, animated, watched
