"""The pieces, against their closed forms."""

import numpy as np
import pytest

from wire_rail.geometry.mesh.arrays import Mesh, join
from wire_rail.geometry.problems import Level, RefusedError
from wire_rail.geometry.track import blocks, lofts, stations
from wire_rail.geometry.track.catalogue import piece
from wire_rail.geometry.track.presets import PRESET_STRIPS
from wire_rail.geometry.track.slabs import lanes_of, slabs_of
from wire_rail.geometry.track.spec import TrackSpec
from wire_rail.tests.geometry.shapes import poly
from wire_rail.tests.geometry.soundness import crossings, islands, volume
from wire_rail.tests.geometry.track.measures import (
    STYLES,
    assert_solid,
    catalogue_piece,
    coincident_faces,
    grid,
    heights,
    part,
    track,
)

PIECES = [(preset, shape) for preset in PRESET_STRIPS for shape in ("STRAIGHT", "LEFT", "RIGHT")]
PIECES += [("RAILWAY", "SWITCH_LEFT"), ("RAILWAY", "SWITCH_RIGHT")]
JUNCTIONS = {
    "TEE": {"BEHIND", "LEFT", "RIGHT"},
    "TEE_LEFT": {"BEHIND", "AHEAD", "LEFT"},
    "TEE_RIGHT": {"BEHIND", "AHEAD", "RIGHT"},
    "CROSSROADS": {"BEHIND", "AHEAD", "LEFT", "RIGHT"},
}
PIECES += [("STREET", shape) for shape in JUNCTIONS]

every_style = pytest.mark.parametrize("style", STYLES)
every_piece = pytest.mark.parametrize(("preset", "shape"), PIECES)
both_sides = pytest.mark.parametrize(("shape", "side"), [("LEFT", -1), ("RIGHT", 1)])


def moved(mesh, matrix):
    return Mesh(mesh.positions @ matrix[:3, :3].T + matrix[:3, 3], mesh.topology)


def radii(mesh, side):
    return np.hypot(mesh.positions[:, 0] - 5 * side, mesh.positions[:, 1])


@every_style
@every_piece
def test_a_piece_is_solid_and_stays_in_its_cell(preset, shape, style):
    model = catalogue_piece(preset, shape, style=style)
    for built in (model.render, model.collider):
        assert_solid(built.mesh)
        assert np.abs(built.mesh.positions[:, :2] - (0, 5)).max() < 5 + 1e-4
        assert all(problem.level == Level.NOTE for problem in built.problems)


@every_style
@every_piece
def test_no_faces_coincide_in_a_piece_or_with_its_neighbours(preset, shape, style):
    model = catalogue_piece(preset, shape, style=style)
    neighbours = [
        moved(catalogue_piece(kind, "RIGHT", style=style).render.mesh, end.matrix)
        for end in model.ends
        for kind in ["STREET" if "Asphalt" in end.strips else "RAILWAY"]
    ]
    assert not len(coincident_faces(model.render.mesh, *neighbours))


@pytest.mark.parametrize("overlap", [0.0, 0.3])
def test_the_search_finds_lanes_that_butt_or_overlap_at_one_height(monkeypatch, overlap):
    monkeypatch.setattr(blocks, "STEP", 0.0)
    ballast = part(catalogue_piece("RAILWAY", "LEFT", style="BLOCKS", lane_overlap=overlap), "Bal")
    found = coincident_faces(ballast)
    assert np.isclose(found[:, 2], 0.3).sum() > 40


def test_the_search_finds_the_ends_of_lanes_in_one_plane(monkeypatch):
    monkeypatch.setattr(stations, "UNDERCUT", 0.0)
    found = coincident_faces(catalogue_piece("RAILWAY", "LEFT", style="BLOCKS").render.mesh)
    assert np.isclose(found[:, 1], 0, atol=1e-4).any()


def test_the_search_passes_faces_that_are_back_to_back_or_side_by_side():
    (slab,) = slabs_of(TrackSpec(PRESET_STRIPS["STREET"][:1]), True)
    rings_at = [[(x, y, z) for x, z in slab.corners] for y in (0, 1, 1, 2, 0.9, 2)]
    first, butting, overlapping = np.reshape(rings_at, (3, 2, 4, 3))
    v = np.zeros((2, 2))
    assert not len(coincident_faces(lofts.boxes(slab.profile, np.array([first, butting]), v)))
    assert len(coincident_faces(lofts.boxes(slab.profile, np.array([first, overlapping]), v)))


@every_style
@both_sides
@pytest.mark.parametrize("preset", ["RAILWAY", "BRIDGE", "CROSSING"])
def test_rails_lie_at_radii_4_and_6(preset, shape, side, style):
    model = catalogue_piece(preset, shape, style=style)
    inner, outer = ("Rail Left", "Rail Right")[::-side]
    for name, radius in ((inner, 4), (outer, 6)):
        assert np.abs(radii(part(model, name), side) - radius) == pytest.approx(0.1, abs=0.003)


@every_style
@pytest.mark.parametrize("degrees", [*range(0, 360, 45), 1, 89.99, 200])
def test_rails_are_2_apart_at_every_heading(degrees, style):
    ahead = np.array([np.sin(np.radians(degrees)), np.cos(np.radians(degrees)), 0]).round(12)
    model = track("RAILWAY", poly((0, 0, 0), 10 * ahead), style=style)
    for name, offset in (("Rail Left", -1), ("Rail Right", 1)):
        across = part(model, name).positions @ np.cross(ahead, (0, 0, 1))
        assert np.sort(across) == pytest.approx(offset + np.repeat((-0.1, 0.1), 4), abs=1e-5)


@pytest.mark.parametrize(
    ("preset", "name", "radius"), [("RAILWAY", "Ballast", 3.3), ("STREET", "Asphalt", 2.1)]
)
def test_the_innermost_lanes(preset, name, radius):
    slabs = slabs_of(TrackSpec(PRESET_STRIPS[preset]), True)
    lanes = lanes_of(next(slab for slab in slabs if slab.strip.name == name), 0.3)
    assert 5 - lanes[-1].middle.real == pytest.approx(radius, abs=0.05)
    assert lanes[0].right - lanes[1].left == pytest.approx(0.3)


@every_style
@both_sides
def test_the_inner_footway_is_a_square_with_two_straight_kerbs(shape, side, style):
    model = catalogue_piece("STREET", shape, style=style)
    inner = shape.title()

    def from_corner(name):
        points = np.abs(part(model, name).positions[:, :2].astype(float) - (5 * side, 0))
        return sorted(map(tuple, points.round(3).tolist()))

    assert from_corner(f"Footway {inner}") == sorted(2 * [(0, 0), (0, 1.2), (1.2, 0), (1.2, 1.2)])
    assert from_corner(f"Kerb {inner}") == sorted(
        2 * [corner for r in (1.2, 1.5) for corner in ((0, r), (r, r), (r, 0))]
    )
    (note,) = model.render.problems
    assert note.cause == f"Too tight to sweep, so squared off: Kerb {inner}, Footway {inner}."


@every_style
def test_four_street_curves_make_one_clean_island(style):
    model = catalogue_piece("STREET", "RIGHT", style=style)
    steps = [np.linalg.matrix_power(model.ends[0].matrix, n) for n in range(5)]
    assert steps[4] == pytest.approx(np.eye(4), abs=1e-6)
    ring = join([moved(model.render.mesh, step) for step in steps[:4]])
    assert not len(coincident_faces(ring))

    places = grid(-5, 5, 0.11)
    found, out = heights(ring, places + np.array([5, 0])), np.abs(places).max(axis=1)
    assert found[out < 1.2] == pytest.approx(0.7, abs=1e-4)
    assert found[(out > 1.2) & (out < 1.5)] == pytest.approx(0.75, abs=1e-4)
    assert found[out > 1.5] == pytest.approx(0.5, abs=0.031)


@every_style
@pytest.mark.parametrize("shape", ["STRAIGHT", "LEFT", "RIGHT"])
def test_planks_keep_clear_of_both_faces_of_each_rail(shape, style):
    model = catalogue_piece("CROSSING", shape, style=style, lane_overlap=0.6)
    planks = part(model, "Plank")
    edges = planks.positions[planks.topology.edge_verts]
    points = np.concatenate([edges[:, 0], edges.mean(axis=1)])
    side = {"LEFT": -1, "RIGHT": 1}.get(shape)
    across = np.hypot(points[:, 0] - 5 * side, points[:, 1]) - 5 if side else points[:, 0]
    assert (np.abs(np.abs(across) - 1) - 0.1).min() > 0.14
    assert set(np.digitize(across, (-1, 1))) == {0, 1, 2}
    assert not len(crossings(planks))


@every_style
def test_a_switchs_branch_gives_way_to_its_straight(style):
    switch = catalogue_piece("RAILWAY", "SWITCH_RIGHT", style=style)
    sleepers = part(switch, "Sleeper")
    assert islands(sleepers).max() + 1 == 10 + 3
    assert not len(crossings(sleepers))
    # The straight is as it would be alone, and the branch lies under it.
    places = grid(0, 10, 0.13) - (5, 0)
    for name in ("Rail", "Ballast"):
        alone = heights(part(catalogue_piece("RAILWAY", "STRAIGHT", style=style), name), places)
        both, on_straight = heights(part(switch, name), places), np.isfinite(alone)
        assert both[on_straight] == pytest.approx(alone[on_straight])
        assert np.nanmin(alone) - 0.08 < np.nanmax(both[~on_straight]) < np.nanmin(alone) - 0.009


def test_the_crossings_street_meets_it_from_both_sides():
    model = catalogue_piece("CROSSING", "STRAIGHT")
    ends = {end.name: end.matrix[:2, [3, 1]].T.round(6).tolist() for end in model.ends}
    assert ends == {
        "AHEAD": [[0, 10], [0, 1]],
        "LEFT": [[-5, 5], [-1, 0]],
        "RIGHT": [[5, 5], [1, 0]],
        "BEHIND": [[0, 0], [0, -1]],
    }
    assert volume(part(model, "Asphalt")) == pytest.approx(2 * 2.7 * 7 * 0.5, rel=0.03)
    road = np.column_stack([np.linspace(-4.99, 4.99, 200), np.full(200, 5.25)])
    assert np.isfinite(heights(model.collider.mesh, road)).all()


@pytest.mark.parametrize("preset", ["STREET", "BRIDGE", "CROSSING"])
def test_a_switch_is_railway_only(preset):
    with pytest.raises(RefusedError, match="railway only"):
        piece(preset, "SWITCH_LEFT")


@every_style
@pytest.mark.parametrize(("shape", "ways"), JUNCTIONS.items())
def test_a_junction_fills_its_cell_and_has_the_curves_square_pads(shape, ways, style):
    model = catalogue_piece("STREET", shape, style=style)
    outward = {"AHEAD": (0, 1), "BEHIND": (0, -1), "LEFT": (-1, 0), "RIGHT": (1, 0)}
    assert sorted(end.name for end in model.ends) == sorted(ways)
    for end in model.ends:
        assert end.matrix[:2, 1] == pytest.approx(outward[end.name], abs=1e-6)
        assert end.matrix[:2, 3] == pytest.approx(5 * end.matrix[:2, 1] + (0, 5), abs=1e-6)

    places, out = grid(-5, 5, 0.11), np.inf
    for way in (np.array(outward[name]) for name in ways):
        aside = np.abs(places @ way[::-1])
        out = np.minimum(out, np.where(places @ way > 0, aside, np.inf))
    expected = np.select([out < 3.5, out < 3.8], [0.5, 0.75], 0.7)
    for built in (model.render, model.collider):
        assert heights(built.mesh, places + np.array([0, 5])) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("preset", ["RAILWAY", "BRIDGE", "CROSSING"])
def test_a_junction_is_street_only(preset):
    with pytest.raises(RefusedError, match="street only"):
        piece(preset, "CROSSROADS")
