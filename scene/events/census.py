"""Tells quickly that objects which came or went have nothing to do with any rail.

Blender then lists every object as updated, and a look at each costs as much as the scene is large.
"""

from dataclasses import dataclass, field

import bpy
import numpy as np
from bpy.types import Depsgraph, DepsgraphUpdate, Object, ViewLayer, bpy_prop_collection

from ...geometry.numeric.vectors import Ints
from ..bulk import read_all
from ..rails import has_rail_settings, role_of
from ..state import known_states, watchers_of


@dataclass
class _Census:
    """The file as it was when its rails were last put in order. Objects go by `session_uid`."""

    everyone: Ints = field(default_factory=lambda: np.empty(0, np.int32))
    involved: frozenset[int] = frozenset()  # Rails, their meshes, and the objects that they read.
    details: object = None


_last = _Census()


def take_census(layer: ViewLayer) -> None:
    """Call once the rails have been put in order."""
    _last.everyone = _uids(bpy.data.objects)
    _last.involved = frozenset(obj.session_uid for obj in bpy.data.objects if _is_involved(obj))
    _last.details = _details(_rails_among(bpy.data.objects.values(), _last.everyone), layer)


def rails_if_in_order(layer: ViewLayer) -> list[Object] | None:
    """The rails, if only other objects have come or gone since the census; or else None."""
    objects, uids = bpy.data.objects.values(), _uids(bpy.data.objects)
    newcomers = np.isin(uids, _last.everyone, invert=True).nonzero()[0].tolist()
    rails = _rails_among(objects, uids)
    if any(_is_involved(objects[n]) for n in newcomers) or _details(rails, layer) != _last.details:
        return None
    _last.everyone = uids
    return rails


def true_updates(depsgraph: Depsgraph) -> list[DepsgraphUpdate]:
    """Those of objects that have really changed, and may matter to a rail."""
    return [
        update
        for update in depsgraph.updates
        # A curve that has just become a rail counts as moved, as for any setting.
        if (update.is_updated_transform and isinstance(update.id, Object))
        or (update.is_updated_geometry and update.id.original.session_uid in _last.involved)
    ]


def _is_involved(obj: Object) -> bool:
    return bool(has_rail_settings(obj) or role_of(obj) or watchers_of(obj))


def _uids(objects: bpy_prop_collection) -> Ints:
    return read_all(objects, "session_uid", np.int32)


def _rails_among(objects: list[Object], uids: Ints) -> list[Object]:
    return [objects[n] for n in np.isin(uids, [*known_states()]).nonzero()[0].tolist()]


def _details(rails: list[Object], layer: ViewLayer) -> object:
    """What the upkeep acts on, and no update's flags would tell."""
    homes = (*bpy.data.collections, *bpy.data.scenes)
    members = (_uids(getattr(home, "collection", home).objects).tolist() for home in homes)
    shares = map(_last.involved.intersection, members)
    homes_now = [(home.name, share) for home, share in zip(homes, shares, strict=True) if share]
    looks = [(r.name, r.hide_viewport, r.hide_render, r.hide_get(view_layer=layer)) for r in rails]
    watched = {uid: state.watched for uid, state in known_states().items()}
    return layer.id_data.session_uid, layer.name, homes_now, looks, watched
