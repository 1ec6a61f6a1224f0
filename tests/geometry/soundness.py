"""Measures meshes from their vertices and faces alone. Blender's BVH does the searching."""

from collections import Counter

import bpy  # noqa: F401 - brings mathutils
import numpy as np
from mathutils.bvhtree import BVHTree


def corners(mesh):
    return mesh.positions.astype(float)[mesh.topology.triangles.T]


def area_vectors(mesh):
    a, b, c = corners(mesh)
    return np.cross(b - a, c - a) / 2


def volume(mesh):
    return (corners(mesh)[0] - mesh.positions.mean(axis=0)).ravel() @ area_vectors(mesh).ravel() / 3


def open_edges(mesh):
    """Edges that no other face runs back along. Fails where two faces run the same way."""
    triangles = mesh.topology.triangles
    edges = Counter(
        zip(triangles.ravel().tolist(), np.roll(triangles, -1, 1).ravel().tolist(), strict=True)
    )
    assert max(edges.values()) == 1
    return np.array([edge for edge in edges if edge[::-1] not in edges], int).reshape(-1, 2)


def islands(mesh):
    """A label for each vertex's connected part."""
    roots = list(range(len(mesh.positions)))

    def root(vertex):
        while roots[vertex] != vertex:
            roots[vertex] = vertex = roots[roots[vertex]]
        return vertex

    for one, other in mesh.topology.edge_verts.tolist():
        roots[root(other)] = root(one)
    return np.unique([root(vertex) for vertex in range(len(roots))], return_inverse=True)[1]


def tree(mesh):
    return BVHTree.FromPolygons(mesh.positions.tolist(), mesh.topology.triangles.tolist())


def crossings(mesh):
    """(n, 2) triangles that share no vertex and cut through each other."""
    search = tree(mesh)
    pairs = np.array(search.overlap(search), int).reshape(-1, 2)
    one, other = mesh.topology.triangles[pairs.T]
    pairs = pairs[~(one[:, :, None] == other[:, None]).any(axis=(1, 2))]
    # The search is in single precision, and also reports triangles that only lie in one plane.
    points, normals = corners(mesh), area_vectors(mesh)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    for cutter, plane in ((0, 1), (1, 0)):
        heights = (
            (points[:, pairs[:, cutter]] - points[0, pairs[:, plane]]) * normals[pairs[:, plane]]
        ).sum(-1)
        pairs = pairs[(heights.min(axis=0) < -1e-3) & (heights.max(axis=0) > 1e-3)]
    return pairs


def assert_sound_tubes(mesh, *, count=None):
    assert np.isfinite(mesh.positions).all()
    assert np.isfinite(mesh.uvs).all()
    assert not len(open_edges(mesh))
    assert np.linalg.norm(area_vectors(mesh), axis=1).min() > 1e-4
    labels = islands(mesh)
    assert count is None or labels.max() + 1 == count
    owners = labels[mesh.topology.triangles[:, 0]]
    centred = corners(mesh)[0] - mesh.positions.mean(axis=0)
    assert (np.bincount(owners, (centred * area_vectors(mesh)).sum(axis=1)) > 0).all()
    pairs = crossings(mesh)
    assert not (owners[pairs[:, 0]] == owners[pairs[:, 1]]).any()


def rings(mesh, sides=10):
    """For each tube, its rings (n, sides, 3), leaving out those of the caps and chamfers."""
    labels, tubes = islands(mesh), []
    for label in range(labels.max() + 1):
        points = mesh.positions[labels == label].astype(float)
        tube = points[: len(points) // sides * sides].reshape(-1, sides, 3)
        radii = np.linalg.norm(tube - tube.mean(axis=1, keepdims=True), axis=2).mean(axis=1)
        tubes.append(tube[radii > 0.99 * radii.max()])
    return tubes


def centre_lines(mesh, sides=10):
    return [tube.mean(axis=1) for tube in rings(mesh, sides)]


def turns(line):
    """Degrees between each chord of a polyline and the next."""
    chords = np.diff(line, axis=0)
    chords /= np.linalg.norm(chords, axis=1, keepdims=True)
    return np.degrees(2 * np.arcsin(np.linalg.norm(np.diff(chords, axis=0), axis=1).clip(0, 2) / 2))


def nearest_on(line, points):
    """The point of a polyline nearest to each of `points`."""
    chords, offsets = np.diff(line, axis=0), points[:, None] - line[:-1]
    along = ((offsets * chords).sum(-1) / (chords * chords).sum(-1)).clip(0, 1)
    feet = line[:-1] + along[..., None] * chords
    return feet[
        np.arange(len(points)), np.linalg.norm(points[:, None] - feet, axis=2).argmin(axis=1)
    ]


def distance_to(line, points):
    return np.linalg.norm(points - nearest_on(line, points), axis=1)
