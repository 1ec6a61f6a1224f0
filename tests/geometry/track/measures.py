"""Measures track meshes from their vertices and faces alone."""

import numpy as np

from wire_rail.geometry.mesh.arrays import Mesh, Topology
from wire_rail.geometry.track.catalogue import piece
from wire_rail.geometry.track.model import TrackModel
from wire_rail.geometry.track.presets import PRESET_STRIPS
from wire_rail.geometry.track.spec import TrackSpec
from wire_rail.tests.geometry.shapes import bezier
from wire_rail.tests.geometry.soundness import (
    area_vectors,
    corners,
    crossings,
    islands,
    open_edges,
    tree,
)

STYLES = ("SMOOTH", "BLOCKS")
ONE_PLANE = 0.005


def track(preset, *splines, **settings):
    return TrackModel(splines, TrackSpec(PRESET_STRIPS[preset], **settings))


def catalogue_piece(preset, shape, **settings):
    splines, strips = piece(preset, shape)
    return TrackModel(splines, TrackSpec(strips, **settings))


def arc(radius, degrees=90, closed=False):
    """Turns right about the origin, from (-radius, 0)."""
    segments = int(np.ceil(degrees / 45))
    angles = np.radians(np.linspace(0, degrees, segments + 1))[: -1 if closed else None]
    reach = 4 / 3 * np.tan(np.radians(degrees) / segments / 4) * radius
    points = radius * np.column_stack([-np.cos(angles), np.sin(angles), 0 * angles])
    handles = reach * np.column_stack([np.sin(angles), np.cos(angles), 0 * angles])
    return bezier(points, handles, closed=closed)


def triangle_slots(mesh):
    topology = mesh.topology
    sizes = np.diff(topology.face_starts, append=len(topology.corner_verts))
    return topology.materials.repeat(sizes - 2)


def part(model, *names):
    """The triangles of the strips whose names start with one of `names`."""
    mesh = model.render.mesh
    slots = [n for n, strip in enumerate(model.spec.strips) if strip.name.startswith(names)]
    used, triangles = np.unique(
        mesh.topology.triangles[np.isin(triangle_slots(mesh), slots)], return_inverse=True
    )
    return Mesh(mesh.positions[used], Topology.from_faces(len(used), triangles.reshape(-1, 3)))


def grid(low, high, step):
    """(n, 2) places, a little off the round numbers on which edges lie."""
    return np.mgrid[low:high:step, low:high:step].reshape(2, -1).T + 0.0037


def heights(mesh, plan):
    """How high the mesh reaches over each of the (n, 2) places; NaN where there is none of it."""
    search = tree(mesh)
    hits = (search.ray_cast((x, y, 50), (0, 0, -1))[0] for x, y in plan)
    return np.array([np.nan if hit is None else hit.z for hit in hits])


def assert_solid(mesh, hollow=False):
    """Watertight parts that face outward, with no degenerate face and a consistent edge list.

    A `hollow` mesh may have cavities, which face inward from within a larger part.
    """
    topology = mesh.topology
    assert np.isfinite(mesh.positions).all()
    assert mesh.uvs is None or np.isfinite(mesh.uvs).all()
    assert mesh.uvs is None or len(mesh.uvs) == len(topology.corner_verts)
    following = np.arange(len(topology.corner_verts)) + 1
    following[np.roll(topology.face_starts, -1) - 1] = topology.face_starts
    walked = np.column_stack([topology.corner_verts, topology.corner_verts[following]])
    assert (np.sort(walked) == np.sort(topology.edge_verts[topology.corner_edges])).all()
    assert (np.bincount(topology.corner_edges, minlength=len(topology.edge_verts)) == 2).all()
    assert not len(open_edges(mesh))

    areas = area_vectors(mesh)
    fans = topology.face_starts - 2 * np.arange(len(topology.face_starts))
    assert np.linalg.norm(np.add.reduceat(areas, fans), axis=1).min() > 1e-7
    owners = islands(mesh)[topology.triangles[:, 0]]
    anchors = corners(mesh)[0][np.unique(owners, return_index=True)[1]]
    volumes = np.bincount(owners, ((corners(mesh)[0] - anchors[owners]) * areas).sum(axis=1))
    assert hollow or (volumes > 0).all()
    for island in (volumes <= 0).nonzero()[0]:
        # A profile's loops are swept one after the other, so the cavity's shell is next to it.
        shells = {island - 1, island + 1}.intersection((volumes > -volumes[island]).nonzero()[0])
        wall = corners(mesh)[:, owners == island].reshape(-1, 3)
        assert any(_lies_within(wall, corners(mesh)[:, owners == each]) for each in shells)


def _lies_within(points, triangles):
    lows, highs = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
    return ((lows <= points) & (points <= highs)).all()


def assert_unfolded(mesh):
    """No part cuts through itself."""
    owners = islands(mesh)[mesh.topology.triangles[:, 0]]
    one, other = owners[crossings(mesh).T]
    assert not (one == other).any()


def coincident_faces(*meshes):
    """The centres of triangles that overlap another which looks the same way in the same plane."""
    points = np.concatenate([corners(mesh).swapaxes(0, 1) for mesh in meshes])
    normals = np.concatenate([area_vectors(mesh) for mesh in meshes])
    areas = np.linalg.norm(normals, axis=1)
    points, normals = points[areas > 1e-7], (normals / (areas[:, None] + 1e-30))[areas > 1e-7]
    one, other = _nearby_pairs(points)
    alike = (normals[one] * normals[other]).sum(axis=1) > 0.9
    one, other = one[alike], other[alike]
    one, other = np.append(one, other), np.append(other, one)
    off_plane = np.abs(((points[other] - points[one, :1]) * normals[one, None]).sum(axis=2))
    one, other = (side[off_plane.max(axis=1) <= ONE_PLANE] for side in (one, other))

    # Two triangles in a plane overlap unless a line along one of their edges parts them.
    edges = np.concatenate([np.roll(points[t], -1, 1) - points[t] for t in (one, other)], axis=1)
    across = np.cross(edges, normals[one, None])
    across /= np.linalg.norm(across, axis=2, keepdims=True) + 1e-30
    first, second = (across @ points[t].swapaxes(1, 2) for t in (one, other))
    depths = np.minimum(first.max(2) - second.min(2), second.max(2) - first.min(2))
    return points[one[depths.min(axis=1) > 2e-3]].mean(axis=1)


def _nearby_pairs(points):
    lows, highs = points.min(axis=1) - ONE_PLANE, points.max(axis=1)
    axis = np.ptp(lows, axis=0).argmax()
    order = lows[:, axis].argsort()
    counts = lows[order, axis].searchsorted(highs[order, axis], "right") - np.arange(len(order)) - 1
    one = np.arange(len(order)).repeat(counts)
    other = one + 1 + np.arange(len(one)) - (counts.cumsum() - counts).repeat(counts)
    one, other = order[one], order[other]
    for axis in (2, 1, 0):
        near = (lows[one, axis] <= highs[other, axis]) & (lows[other, axis] <= highs[one, axis])
        one, other = one[near], other[near]
    return one, other
