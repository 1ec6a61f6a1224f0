"""The one sweep: a closed profile, carried along rows, as watertight quads with UVs."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, cast

import numpy as np

from ..cache import read_only, shared_while_in_use
from ..numeric.frames import FORWARD, ORIGIN, RIGHT, UP, Frames
from ..numeric.polylines import links_of
from ..numeric.tolerances import TINY
from ..numeric.vectors import Floats, Ints, columns, multiply_into, running_total
from .arrays import Mesh, Topology
from .deferred import Source


@dataclass(frozen=True, eq=False, kw_only=True)
class Skin(Topology):
    """The topology of a sweep.

    Vertices run row by row, then the caps' centres. Faces run band by band, then the caps' fans.
    """

    bands: Ints  # The row at which each band of quads starts.
    band_firsts: Ints  # The first band of each band's own line.
    cap_rows: Ints  # All the starts, then all the ends.
    row_count: int
    lines: Ints  # The line of each row, then of each cap.
    has_loops: bool  # Whether any line is closed.


@shared_while_in_use
def skin(
    counts: tuple[int, ...], closed: tuple[bool, ...], sides: int, crisp_rows: int | None
) -> Skin:
    """For lines of `counts` rows, smooth but for `crisp_rows` at each cap, or flat if None."""
    links = links_of(counts, closed)
    (bands,) = (links.following != np.arange(sum(counts))).nonzero()
    cap_rows, _, inward = links.caps

    # Edges run round each row, then along each band, then from each cap's rim to its centre.
    # One that runs round a row has the number of its first vertex. All are in tables of (n, sides).
    edges = np.arange((sum(counts) + len(bands) + len(cap_rows)) * sides, dtype=np.int32)
    rows, along, spokes = np.split(edges.reshape(-1, sides), np.cumsum([sum(counts), len(bands)]))
    near, far, rims = rows[bands], rows[links.following[bands]], rows[cap_rows]
    centres = (rows.size + np.arange(len(rims), dtype=np.int32))[:, None].repeat(sides, axis=1)
    start, end = inward > 0, inward < 0

    def onward(table: Ints) -> Ints:
        """The same for the next side."""
        return np.roll(table, -1, axis=1)

    def interleaved(*kinds: tuple[Ints, ...]) -> Ints:
        """Each kind of face or edge has a table for each of its corners."""
        return np.concatenate([np.stack(tables, axis=-1).ravel() for tables in kinds])

    sharp_edges = None
    if crisp_rows is not None:
        sharp_edges = np.zeros(len(edges), bool)
        sharp_edges[rows[cap_rows + inward * np.arange(crisp_rows)[:, None]]] = True
    quad_corners, fan_corners = 4 * along.size, 3 * spokes.size
    topology = Skin(
        vertex_count=rows.size + len(rims),
        face_starts=np.append(
            np.arange(0, quad_corners, 4, dtype=np.int32),
            np.arange(quad_corners, quad_corners + fan_corners, 3, dtype=np.int32),
        ),
        corner_verts=interleaved(
            (near, far, onward(far), onward(near)),
            (rims[start], onward(rims[start]), centres[start]),
            (onward(rims[end]), rims[end], centres[end]),
        ),
        corner_edges=interleaved(
            (along, far, onward(along), near),
            (rims[start], onward(spokes[start]), spokes[start]),
            (rims[end], spokes[end], onward(spokes[end])),
        ),
        edge_verts=interleaved((rows, onward(rows)), (near, far), (rims, centres)).reshape(-1, 2),
        sharp_edges=sharp_edges,
        bands=bands,
        band_firsts=bands.searchsorted(links.firsts)[links.line[bands]],
        cap_rows=cap_rows,
        row_count=len(rows),
        lines=np.concatenate([links.line, links.line[cap_rows]]),
        has_loops=any(closed),
    )
    return read_only(topology)


@dataclass(frozen=True, eq=False)
class Profile:
    """A closed outline as the matrices that sweep it."""

    sides: int
    perimeter: float
    placing: Floats  # (9, sides * 3): from a row's centre, X and Z axes to its vertices
    unwrapping: Floats  # (3, sides * 8): from a band's two V values, and 1, to its corners' UVs
    cap_uvs: Floats  # (2, sides * 6): of a start and of an end

    @classmethod
    def of(cls, outline: Floats) -> "Profile":
        """From (sides, 2) points that run counter-clockwise round the origin."""
        sides, following = len(outline), np.roll(outline, -1, axis=0)
        around = running_total(np.hypot(*(following - outline).T))
        perimeter = float(around[-1])
        unwrapping = np.zeros((3, sides, 4, 2), np.float32)
        # A quad's corners 0 and 3 lie on its near row, and 0 and 1 on its own side.
        unwrapping[0, :, (0, 3), 1] = unwrapping[1, :, 1:3, 1] = 1
        # U falls as the outline runs on, so that a texture reads unmirrored from outside.
        unwrapping[2, :, :2, 0] = 1 - around[:-1, None] / perimeter
        unwrapping[2, :, 2:, 0] = 1 - around[1:, None] / perimeter
        start = np.stack([outline, following, 0 * outline], axis=1)
        caps = np.array([start, start[:, (1, 0, 2)] * (-1, 1)]) / perimeter + 0.5
        # A vertex is centre + x × X axis + z × Z axis, for each of the three coordinates.
        placing = np.kron(np.vstack([np.ones(sides), outline.T]), np.eye(3))
        return cls(
            sides,
            perimeter,
            placing.astype(np.float32),
            unwrapping.reshape(3, -1),
            caps.reshape(2, -1).astype(np.float32),
        )


@cache
def _unit_circle(sides: int) -> Profile:
    angles = np.arange(sides) * (2 * np.pi / sides)
    return read_only(Profile.of(np.column_stack([np.cos(angles), np.sin(angles)])))


def circle(radius: float, sides: int) -> Profile:
    """A regular polygon, with its corners at `radius`."""
    unit = _unit_circle(sides)
    placing = np.concatenate([unit.placing[:3], unit.placing[3:] * radius], dtype=np.float32)
    return Profile(sides, unit.perimeter * radius, placing, unit.unwrapping, unit.cap_uvs)


class Swept(NamedTuple):
    """A sweep's positions."""

    rows: Floats  # (9, rows + caps) float32: centres, X axes, Z axes. A cap has just a centre.
    row_count: int
    placing: Floats

    def write(self, out: Floats, scale: float) -> None:
        rows, count = self.rows, self.row_count
        row_vertices = count * self.placing.shape[1] // 3
        multiply_into(out[:row_vertices], rows[:, :count].T, self.placing * scale)
        np.multiply(rows[:3, count:].T, scale, out=out[row_vertices:])


class Unwrapped(NamedTuple):
    """A sweep's UVs. U goes once round, and V follows true length at the same scale."""

    topology: Skin
    profile: Profile
    lengths: Floats  # From each row to the next.

    def write(self, out: Floats, _scale: float) -> None:
        topology, profile, lengths = self
        steps = lengths[topology.bands] / profile.perimeter
        if topology.has_loops:
            steps = _tiling(topology, steps)
        along = running_total(steps)
        bands = np.ones((3, len(steps)), np.float32)
        bands[0] = starts = along[:-1] - along[topology.band_firsts]
        bands[1] = starts + steps
        quad_corners = len(steps) * profile.sides * 4
        multiply_into(out[:quad_corners], bands.T, profile.unwrapping)
        out[quad_corners:].reshape(2, -1, profile.cap_uvs.shape[1])[:] = profile.cap_uvs[:, None]


def _tiling(topology: Skin, steps: Floats) -> Floats:
    """The steps of V, stretched so that each closed line takes a whole number, and has no seam."""
    lines = topology.lines[topology.bands]
    totals = np.bincount(lines, steps)
    stretches = np.maximum(totals.round(), 1) / (totals + TINY)
    stretches[topology.lines[topology.cap_rows]] = 1
    return steps * stretches[lines]


def sweep(
    topology: Skin, profile: Profile, rows: Floats, lengths: Floats, normals: Floats | None = None
) -> Mesh:
    """The profile at each of the `rows`, given as to `Swept`. `lengths` run on from each.

    A round sweep's normals are a sweep too: of the unit circle, along the rows of `normals`.
    """
    positions, shading = Swept(rows, topology.row_count, profile.placing), None
    if normals is not None:
        shading = Swept(normals, topology.row_count, _unit_circle(profile.sides).placing)
    return Mesh(positions, topology, Unwrapped(topology, profile, lengths), shading)


def carried(mesh: Mesh, frames: Frames, owners: Ints) -> Mesh:
    """A sweep with each line moved from the origin to a frame: the one that `owners` gives it."""
    frame = columns(frames.table.astype(np.float32), owners[cast(Skin, mesh.topology).lines])

    def turned(source: Source | None) -> Swept:
        swept = cast(Swept, source)
        x, y, z = swept.rows.reshape(3, 3, 1, -1).swapaxes(0, 1)
        rows = x * frame[RIGHT] + y * frame[FORWARD] + z * frame[UP]
        return Swept(rows.reshape(9, -1), swept.row_count, swept.placing)

    # A sweep's row is a centre and two axes. All three turn, and a position's centre moves too.
    positions = turned(mesh.position_source)
    positions.rows[:3] += frame[ORIGIN]
    normals = None if mesh.normal_source is None else turned(mesh.normal_source)
    return Mesh(positions, mesh.topology, mesh.uv_source, normals)
