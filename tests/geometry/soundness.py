"""Measures meshes from their vertices and faces alone. Blender's BVH does the searching."""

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
    triangles, count = mesh.topology.triangles.astype(np.int64), len(mesh.positions)
    starts, ends = triangles.ravel(), np.roll(triangles, -1, 1).ravel()
    forwards, backwards = starts * count + ends, ends * count + starts
    assert np.diff(np.sort(forwards)).all()
    return np.column_stack([starts, ends])[~np.isin(forwards, backwards, assume_unique=True)]


def islands(mesh):
    """A label for each vertex's connected part."""
    roots, edges = np.arange(len(mesh.positions)), mesh.topology.edge_verts.T
    while (roots[edges[0]] != roots[edges[1]]).any():
        np.minimum.at(roots, roots[edges].max(axis=0), roots[edges].min(axis=0))
        while (roots[roots] != roots).any():
            roots = roots[roots]
    return np.unique(roots, return_inverse=True)[1]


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


def bow_ties(mesh):
    """Quads whose sides run opposite ways, as where one row of a tube leans through the next."""
    topology = mesh.topology
    sizes = np.diff(topology.face_starts, append=len(topology.corner_verts))
    quads = topology.corner_verts[topology.face_starts[sizes == 4] + np.arange(4)[:, None]]
    a, b, c, d = mesh.positions.astype(float)[quads]
    return quads.T[((b - a) * (c - d)).sum(axis=1) < -1e-6]


def assert_sound_tubes(mesh, *, count=None, least_area=1e-4, is_drawn_so=None):
    """Each tube is closed, faces outward, and never crosses itself.

    `is_drawn_so` says, for points (n, 3), whether the artist led a tube back through itself there.
    That never excuses a fold: faces that cross within half a girth of each other along the tube.
    """
    assert np.isfinite(mesh.positions).all()
    assert np.isfinite(mesh.uvs).all()
    assert not len(open_edges(mesh))
    assert np.linalg.norm(area_vectors(mesh), axis=1).min() > least_area
    assert not len(bow_ties(mesh))
    labels = islands(mesh)
    assert count is None or labels.max() + 1 == count
    owners = labels[mesh.topology.triangles[:, 0]]
    centred = corners(mesh)[0] - mesh.positions.mean(axis=0)
    assert (np.bincount(owners, (centred * area_vectors(mesh)).sum(axis=1)) > 0).all()
    pairs = crossings(mesh)
    vertices = mesh.topology.triangles[pairs[owners[pairs[:, 0]] == owners[pairs[:, 1]]], 0]
    if len(vertices):
        assert is_drawn_so
        assert girths_apart(mesh, labels, vertices).min() > 0.5
        assert is_drawn_so(mesh.positions[np.unique(vertices)].astype(float)).all()


def girths_apart(mesh, labels, vertices):
    """How far along their tube, the shorter way, the vertices of each pair (n, 2) lie apart."""
    topology = mesh.topology
    sizes = np.diff(topology.face_starts, append=len(topology.corner_verts))
    in_band = (sizes == 4).repeat(sizes)
    along = np.zeros(len(labels))
    along[topology.corner_verts[in_band]] = mesh.uvs[in_band, 1]
    laps = np.zeros(labels.max() + 1)
    np.maximum.at(laps, labels[topology.corner_verts], mesh.uvs[:, 1])
    laps[labels[topology.corner_verts[~in_band]]] = np.inf  # It has caps.
    apart = np.abs(along[vertices[:, 0]] - along[vertices[:, 1]])
    return np.minimum(apart, laps[labels[vertices[:, 0]]] - apart)


def meets_itself(route, reach):
    """Whether the route passes itself within twice `reach`, or is a loop no wider than that.

    It passes where the gap between two of its places is least among their neighbours. So no bend
    or corner counts, however sharp, since its legs only close in on the corner itself.
    """
    count = int(np.clip(4 * route.length / reach, 50, 1000))
    along = np.linspace(0, route.length, count, endpoint=not route.closed)
    points = route.frames(along).origin
    gaps = np.linalg.norm(points[:, None] - points, axis=2)
    beside = np.pad(gaps, 1, "wrap") if route.closed else np.pad(gaps, 1, constant_values=np.inf)
    neighbours = [beside[i : i + count, j : j + count] for i in range(3) for j in range(3)]
    passing = np.triu(gaps <= np.min(neighbours, axis=0) + 1e-6, 1)
    near = gaps < 2 * reach + along[1]  # The true place may lie between two samples.
    return (passing & near).any() or (route.closed and near.all())


def rows(mesh, sides=10):
    """For each tube, its rows (n, sides, 3), leaving out those of the caps and chamfers."""
    labels, tubes = islands(mesh), []
    for label in range(labels.max() + 1):
        points = mesh.positions[labels == label].astype(float)
        tube = points[: len(points) // sides * sides].reshape(-1, sides, 3)
        radii = np.linalg.norm(tube - tube.mean(axis=1, keepdims=True), axis=2).mean(axis=1)
        tubes.append(tube[radii > 0.99 * radii.max()])
    return tubes


def centre_lines(mesh, sides=10):
    return [tube.mean(axis=1) for tube in rows(mesh, sides)]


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
