"""A primitive's mesh, as its records hold it."""

import zlib

import numpy as np

from ...geometry.mesh.arrays import MAX_VERTICES
from ...geometry.numeric.vectors import Floats, Ints
from .records import Records, TableError, Value

MESH_TAGS = (
    *(b"M3VN", b"M3CY", b"M3CX", b"M3DX", b"M3FN", b"M3CJ", b"M3CI", b"M3DI"),
    *(b"M3AY", b"M3AX", b"BMIN", b"BMAX"),  # Its animation frames and its bounds.
)

_VERTEX = np.dtype(("<f4", 8))  # The position, the normal and the UV.
_MOST_INDICES = 6 * MAX_VERTICES
_BEST_RATIO = 1032  # No zlib data unpacks to more than this many times its size.


def read_mesh(records: Records) -> tuple[Floats, Ints]:
    """The (n, 3) positions and (m, 3) triangles, before the primitive is placed."""
    vertex_count, index_count = records.integer(b"M3VN", 0), records.integer(b"M3FN", 0)
    if not (0 <= vertex_count <= MAX_VERTICES and 0 <= index_count <= _MOST_INDICES):
        raise TableError(f"its mesh claims a size past the limit of {MAX_VERTICES:,} vertices")
    index_type = _index_type(vertex_count)
    vertices = _unpacked(records, b"M3DX", b"M3CX", vertex_count * _VERTEX.itemsize)
    indices = _unpacked(records, b"M3DI", b"M3CI", index_count * np.dtype(index_type).itemsize)
    positions = np.frombuffer(vertices, _VERTEX).reshape(-1, 8)[:, :3]
    corners = np.frombuffer(indices, index_type)
    if index_count % 3 or (corners >= vertex_count).any():
        raise TableError("its mesh has a face without three of its vertices")
    if not np.isfinite(positions).all():
        raise TableError("its mesh has a vertex that is not a number")
    return positions.astype(float), corners.astype(np.int32).reshape(-1, 3)


def mesh_records(vertices: Floats, triangles: Ints) -> dict[bytes, Value]:
    """The records for (n, 8) vertices, in the order in which they must stand."""
    packed_vertices = zlib.compress(vertices.astype("<f4").tobytes())
    packed_indices = zlib.compress(triangles.astype(_index_type(len(vertices))).tobytes())
    return {
        b"M3VN": len(vertices),
        b"M3CY": len(packed_vertices),
        b"M3CX": packed_vertices,
        b"M3FN": triangles.size,
        b"M3CJ": len(packed_indices),
        b"M3CI": packed_indices,
    }


def _index_type(vertex_count: int) -> str:
    return "<u4" if vertex_count > 0xFFFF else "<u2"


def _unpacked(records: Records, plain_tag: bytes, packed_tag: bytes, size: int) -> bytes:
    """Exactly `size` bytes. Data that holds more is never unpacked further than that."""
    data, packed = records.payload(plain_tag), records.payload(packed_tag)
    if packed and size <= _BEST_RATIO * len(packed):
        try:
            data = zlib.decompressobj().decompress(packed, size + 1)
        except zlib.error as error:
            raise TableError("its mesh is damaged") from error
    if len(data) != size:
        raise TableError("its mesh is not of the size that it claims")
    return data
