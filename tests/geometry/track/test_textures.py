"""Textures have one scale, and run on over seams."""

import numpy as np
import pytest

from wire_rail.geometry.rail import RailModel
from wire_rail.geometry.ramp.model import RampModel
from wire_rail.geometry.ramp.spec import RampSpec, Width
from wire_rail.geometry.spec import RailSpec
from wire_rail.geometry.track.presets import PRESET_STRIPS
from wire_rail.tests.geometry.shapes import corner, poly
from wire_rail.tests.geometry.track.measures import STYLES, arc, catalogue_piece, track

every_style = pytest.mark.parametrize("style", STYLES)


def faces(mesh):
    """Each face's area vector, and its signed area in the texture, by the shoelace formula."""
    topology = mesh.topology
    starts, following = topology.face_starts, np.arange(len(topology.corner_verts)) + 1
    following[np.roll(starts, -1) - 1] = starts
    points, uvs = mesh.positions[topology.corner_verts].astype(float), mesh.uvs.astype(float)
    in_texture = uvs[:, 0] * uvs[following, 1] - uvs[:, 1] * uvs[following, 0]
    in_space = np.cross(points, points[following])
    return np.add.reduceat(in_space, starts) / 2, np.add.reduceat(in_texture, starts) / 2


def tile_sizes(mesh):
    """Of the faces that look up."""
    areas, tiles = faces(mesh)
    assert (tiles > 0).all()
    is_top = areas[:, 2] > 0.9 * np.linalg.norm(areas, axis=1)
    return np.sqrt(areas[is_top, 2] / tiles[is_top])


def jumps(mesh):
    """How far from a whole number V changes, from face to face along the route, at each vertex."""
    verts, along = mesh.topology.corner_verts, mesh.uvs[:, 1]
    some = np.empty(mesh.vertex_count)
    some[verts] = along
    return np.abs((along - some[verts] + 0.5) % 1 - 0.5)


@every_style
@pytest.mark.parametrize("preset", PRESET_STRIPS)
@pytest.mark.parametrize("size", [0.5, 2.0])
def test_every_strip_has_the_artist_s_scale_on_straights_and_curves(style, preset, size):
    mesh = track(preset, corner(90, 20, leg=30), style=style, texture_size=size).render.mesh
    assert tile_sizes(mesh) == pytest.approx(size, rel=0.06)


@every_style
def test_a_street_curve_has_the_scale_of_a_straight(style):
    mesh = catalogue_piece("STREET", "LEFT", style=style).render.mesh
    areas, tiles = faces(mesh)
    for slot in range(5):
        tops = (mesh.topology.materials == slot) & (areas[:, 2] > 1e-4)
        assert np.sqrt(areas[tops, 2].sum() / tiles[tops].sum()) == pytest.approx(1, rel=0.12)


@pytest.mark.parametrize(
    "build",
    [
        lambda: RailModel((arc(203, 360, closed=True),), RailSpec()),
        lambda: RampModel((arc(203, 360, closed=True),), RampSpec((Width(60), Width(90, 300)))),
        lambda: track("STREET", arc(20.3, 360, closed=True), texture_size=3),
        lambda: track("BRIDGE", poly((0, 0, 0), (0, 31, 0), (27, 31, 0), closed=True)),
    ],
    ids=["wires", "ramp", "street", "corners"],
)
def test_a_closed_route_has_no_seam(build):
    mesh = build().render.mesh
    assert mesh.uvs[:, 1].max() > 10
    # In a squared corner an edge stands still while V runs on, but the seam lies on a straight.
    ends = np.isin(mesh.topology.corner_verts, mesh.topology.corner_verts[mesh.uvs[:, 1] == 0])
    assert ends.sum() > 16
    assert jumps(mesh)[ends].max() < 1e-3


@every_style
@pytest.mark.parametrize("shape", ["STRAIGHT", "LEFT", "RIGHT"])
@pytest.mark.parametrize("preset", ["STREET", "BRIDGE"])
def test_a_piece_ends_on_a_whole_tile(style, preset, shape):
    model = catalogue_piece(preset, shape, style=style, texture_size=1.3)
    mesh, route = model.render.mesh, model.routes[0]
    areas, _ = faces(mesh)
    sizes = np.diff(mesh.topology.face_starts, append=len(mesh.uvs))
    on_top = (areas[:, 2] > 0.9 * np.linalg.norm(areas, axis=1)).repeat(sizes)
    for distance in (0, route.length):
        across, ahead, _ = (
            route.frames(distance).within(mesh.positions)[mesh.topology.corner_verts].T
        )
        at_end = on_top & (np.abs(ahead) < 1e-3) & (np.abs(across) < 3.51)
        u, v = mesh.uvs[at_end].T
        assert len(v) >= 2
        assert v == pytest.approx(v.round(), abs=1e-3)
        assert u == pytest.approx(across[at_end] / 1.3, abs=1e-3)


def test_a_ramp_has_one_scale_on_floor_and_walls_as_it_widens():
    spec = RampSpec((Width(100), Width(60, from_end=True)), texture_size=40)
    areas, tiles = faces(RampModel((corner(90, 400),), spec).render.mesh)
    assert np.sqrt(np.linalg.norm(areas, axis=1) / tiles) == pytest.approx(40, rel=0.07)
