"""Measures meshes from their vertices and faces alone. Blender's BVH does the searching."""

import bpy  # noqa: F401 - brings mathutils
import numpy as np
from mathutils.bvhtree import BVHTree

CROSSING_DEPTH = 1e-3  # Less is rounding in single precision.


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


def crossings(mesh, among=slice(None)):
    """(n, 2) triangles that share no vertex and cut through each other."""
    numbers = np.arange(len(mesh.topology.triangles))[among]
    if not len(numbers):
        return np.empty((0, 2), int)
    used, triangles = np.unique(mesh.topology.triangles[numbers].ravel(), return_inverse=True)
    search = BVHTree.FromPolygons(mesh.positions[used].tolist(), triangles.reshape(-1, 3).tolist())
    pairs = numbers[np.array(search.overlap(search), int).reshape(-1, 2)]
    one, other = mesh.topology.triangles[pairs.T]
    pairs = pairs[~(one[:, :, None] == other[:, None]).any(axis=(1, 2))]
    # The search is in single precision, and also reports triangles that only lie in one plane.
    for order in ([0, 1], [1, 0]):
        vertices = mesh.topology.triangles[pairs[:, order]].transpose(1, 2, 0)
        cutter, (a, b, c) = mesh.positions[vertices].astype(float)
        normals = np.cross(b - a, c - a)
        heights = ((cutter - a) * normals).sum(-1) / np.linalg.norm(normals, axis=1)
        pairs = pairs[
            (heights.min(axis=0) < -CROSSING_DEPTH) & (heights.max(axis=0) > CROSSING_DEPTH)
        ]
    return pairs


def self_crossings(tubes, labels):
    """The `crossings` within each tube. A tube's `labels` are those of `islands`."""
    pairs = crossings(tubes, _may_cross(tubes, labels))
    one, other = labels[tubes.topology.triangles[pairs.T, 0]]
    return pairs[one == other]


def _may_cross(tubes, labels):
    """The triangles that are worth searching, which is slow.

    A section is a band of quads or a cap's fan. It is clear of another if their boxes are apart,
    or if the plane of one of its rows lies between them.
    """
    topology, points = tubes.topology, tubes.positions.astype(float)
    sizes = np.diff(topology.face_starts, append=len(topology.corner_verts))
    a, b, c, d = topology.corner_verts[topology.face_starts + np.minimum(np.c_[:4], sizes - 1)]
    # The faces of a band run from its first vertex round to it again; a fan's share their last.
    is_last = np.where(sizes == 4, d < a, np.diff(c, append=-1) != 0)
    (lasts,) = is_last.nonzero()
    firsts = np.append(0, lasts[:-1] + 1)
    faces = np.minimum(firsts + np.c_[: (lasts - firsts).max() + 1], lasts)
    rows = points.T[:, np.array([a, np.where(sizes == 4, b, c)])[:, faces]]  # (3, 2, sides, n)
    spokes = rows - rows[:, :, :1]
    normals = np.cross(spokes[:, :, :-1], spokes[:, :, 1:], axis=0).sum(axis=2)
    normals = np.where(sizes[firsts] == 4, normals, normals[:, :1])
    normals /= np.linalg.norm(normals, axis=0)
    hulls = rows.reshape(3, -1, len(firsts))

    lows, highs = hulls.min(axis=1), hulls.max(axis=1)
    axis = np.ptp(points, axis=0).argmax()
    shifts = labels[a[firsts]] * 2 * np.ptp(points)  # Sets the tubes apart.
    order = (lows[axis] + shifts).argsort()
    stops = (lows[axis] + shifts)[order].searchsorted((highs[axis] + shifts)[order], "right")
    counts = stops - np.arange(1, len(order) + 1)
    later = np.arange(counts.sum()) + (stops - counts.cumsum()).repeat(counts)
    pairs = np.sort([order.repeat(counts), order[later]], axis=0)
    pairs = pairs[:, (lows[:, pairs] <= highs[:, pairs[::-1]]).all(axis=(0, 1))]
    for row in (1, 0):
        normal = normals[:, row, pairs[0]]
        one, other = (np.einsum("ivn,in->vn", hulls.take(each, 2), normal) for each in pairs)
        overlaps = np.minimum(one.max(0) - other.min(0), other.max(0) - one.min(0))
        pairs = pairs[:, ~(overlaps < CROSSING_DEPTH)]

    twisted = ((points[d] - points[a]) * (points[c] - points[b])).sum(axis=1) <= 0
    suspect = np.logical_or.reduceat(twisted & (sizes == 4), firsts)
    suspect[pairs] = True
    return suspect.repeat(lasts + 1 - firsts).repeat(sizes - 2)


def bow_ties(mesh):
    """Quads whose sides run opposite ways, as where one row of a tube leans through the next."""
    topology = mesh.topology
    sizes = np.diff(topology.face_starts, append=len(topology.corner_verts))
    quads = topology.corner_verts[topology.face_starts[sizes == 4] + np.arange(4)[:, None]]
    a, b, c, d = mesh.positions.astype(float)[quads]
    return quads.T[((b - a) * (c - d)).sum(axis=1) < -1e-6]


def assert_sound_tubes(mesh, *, count=None, least_area=1e-4, may_cross_at=None):
    """Each tube is closed, faces outward, and never crosses itself.

    `may_cross_at` says, for points (n, 3), whether the artist has been told of a crossing there.
    That never excuses a fold: faces that cross within half a girth of each other along the tube.
    """
    assert np.isfinite(mesh.positions).all()
    assert np.isfinite(mesh.uvs).all()
    assert not len(open_edges(mesh))
    areas = area_vectors(mesh)
    assert np.linalg.norm(areas, axis=1).min() > least_area
    assert not len(bow_ties(mesh))
    labels = islands(mesh)
    assert count is None or labels.max() + 1 == count
    owners = labels[mesh.topology.triangles[:, 0]]
    centred = mesh.positions[mesh.topology.triangles[:, 0]] - mesh.positions.mean(0, float)
    assert (np.bincount(owners, (centred * areas).sum(axis=1)) > 0).all()
    vertices = mesh.topology.triangles[self_crossings(mesh, labels), 0]
    if len(vertices):
        assert may_cross_at
        assert girths_apart(mesh, labels, vertices).min() > 0.5
        assert may_cross_at(mesh.positions[np.unique(vertices)].astype(float)).all()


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
