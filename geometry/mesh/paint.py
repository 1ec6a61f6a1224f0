"""Materials on faces.

A wire rail's parts are painted with ids, which the scene gives its materials, and 0 for the rail's
own. Only the joined mesh has slots, one for each id that it uses.
"""

from dataclasses import dataclass, fields, replace

import numpy as np

from ..cache import shared_while_in_use
from .arrays import Mesh, Topology


def painted(mesh: Mesh, material: int) -> Mesh:
    """The mesh with one material on every face. 0 leaves it as it is."""
    return replace(mesh, topology=_painted(mesh.topology, material)) if material else mesh


@shared_while_in_use
def _painted(topology: Topology, material: int) -> Topology:
    return replace(topology, materials=np.full(len(topology.face_starts), material, np.int32))


@dataclass(frozen=True, eq=False, kw_only=True)
class _Slotted(Topology):
    ids: tuple[int, ...]


def in_slots(mesh: Mesh) -> Mesh:
    """The mesh with slots in place of ids: 0 first, and the rest in order of appearance."""
    if mesh.topology.materials is None:
        return mesh
    return replace(mesh, topology=_slotted(mesh.topology))


def slot_ids(mesh: Mesh) -> tuple[int, ...]:
    """The id of the material in each slot after the first, of a mesh that is `in_slots`."""
    return mesh.topology.ids if isinstance(mesh.topology, _Slotted) else ()


@shared_while_in_use
def _slotted(topology: Topology) -> _Slotted:
    assert topology.materials is not None
    materials = np.pad(topology.materials, (1, 0))
    ids, firsts, faces = np.unique(materials, return_index=True, return_inverse=True)
    order = firsts.argsort()
    arrays = {field.name: getattr(topology, field.name) for field in fields(Topology)}
    arrays["materials"] = order.argsort().astype(np.int32)[faces[1:]]
    return _Slotted(**arrays, ids=tuple(ids[order[1:]].tolist()))
