"""Tells a generated mesh from one that the artist has worked on.

Each write leaves a fingerprint on the mesh. It is taken from the arrays, which is far quicker than
reading the mesh back, and it survives undo, duplication and saving together with the mesh.
"""

from typing import Any
from weakref import WeakKeyDictionary
from zlib import crc32

import bpy
import numpy as np
from numpy.typing import NDArray

from ...geometry.mesh.arrays import Topology
from ...geometry.numeric.vectors import Floats
from ..bulk import read_all
from .normals import NORMALS, has_written_normals

UV_MAP = "UVMap"
_SAMPLES = 128
_WRITTEN = {"position", "sharp_edge", "sharp_face", "material_index", UV_MAP}

_digests: WeakKeyDictionary[Topology, str] = WeakKeyDictionary()  # A drag keeps its topology.


def fingerprint(positions: Floats, uvs: Floats | None, topology: Topology) -> str:
    """A short text that changes with any of a mesh's float32 coordinates, or with its faces."""
    if not len(positions):
        return ""
    # A sum misses two opposite moves, and an exclusive or two equal ones.
    parity = np.bitwise_xor.reduce(_words(positions))
    return f"{_topology_digest(topology)} {parity} {_digest(positions)} {_digest(uvs)}"


def has_hand_work(mesh: bpy.types.Mesh) -> bool:
    """Whether the mesh differs from what was written. This reads all of it."""
    if not mesh.vertices:
        return False
    attributes = mesh.attributes
    own_normals = has_written_normals(mesh)
    written = _WRITTEN | {NORMALS} if own_normals else _WRITTEN
    added = any(name[0] != "." and name not in written for name in attributes.keys())  # noqa: SIM118
    added |= mesh.has_custom_normals and not own_normals
    if added or mesh.shape_keys or ".uv_seam" in attributes:
        return True
    flat = _read(attributes.get("sharp_face"), "value", np.bool_)
    if flat is not None and flat.any() and not flat.all():
        return True
    topology = Topology(
        len(mesh.vertices),
        np.empty(len(mesh.polygons), np.int32),
        _read(attributes.get(".corner_vert"), "value", np.int32),
        np.empty(0, np.int32),
        np.empty((len(mesh.edges), 2), np.int32),
        _read(attributes.get("sharp_edge"), "value", np.bool_),
        _read(attributes.get("material_index"), "value", np.int32),
    )
    positions = _read(attributes["position"], "vector", np.float32, 3)
    uvs = _read(attributes.get(UV_MAP), "vector", np.float32, 2)
    return fingerprint(positions, uvs, topology) != mesh.wire_rail_fingerprint


def _read(attribute: bpy.types.Attribute | None, name: str, dtype: type, *width: int) -> Any:
    return None if attribute is None else read_all(attribute.data, name, dtype, *width)


def _topology_digest(topology: Topology) -> str:
    if topology not in _digests:
        _digests[topology] = _describe(topology)
    return _digests[topology]


def _describe(topology: Topology) -> str:
    sharp = 0 if topology.sharp_edges is None else np.count_nonzero(topology.sharp_edges)
    counts = (topology.vertex_count, len(topology.edge_verts), len(topology.face_starts), sharp)
    materials = topology.materials
    in_slots = _digest(materials) if materials is not None and materials.any() else 0
    return " ".join(map(str, (*counts, _digest(topology.corner_verts), in_slots)))


def _digest(array: NDArray[Any] | None) -> int:
    """The sum notices a change anywhere, and the sample a change of order."""
    if array is None:
        return 0
    words = _words(array)
    sample = words[:: len(words) // _SAMPLES | 1].tobytes()
    return crc32(sample, int(np.add.reduce(words, dtype=np.uint32)))


def _words(array: NDArray[Any]) -> NDArray[np.uint32]:
    return array.ravel().view(np.uint32)
