"""Strips of any kind along routes of any kind."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from wire_rail.geometry.problems import RefusedError
from wire_rail.geometry.track.model import TrackModel
from wire_rail.geometry.track.presets import PRESET_STRIPS
from wire_rail.geometry.track.spec import Strip, TrackSpec
from wire_rail.tests.geometry.shapes import (
    corner,
    helix,
    loop,
    poly,
    straight,
    traced,
)
from wire_rail.tests.geometry.soundness import crossings, islands, tree, volume
from wire_rail.tests.geometry.track.measures import (
    STYLES,
    arc,
    assert_solid,
    assert_unfolded,
    coincident_faces,
    part,
    track,
)

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
every_style = pytest.mark.parametrize("style", STYLES)

ROUTES = {
    "sloped": helix(12, 1.2, drop=8),
    "banked": replace(arc(15), tilts=np.array([0, 0.4, 0.1])),
    "closed": arc(11, 360, closed=True),
    "closed and banked": replace(arc(11, 360, closed=True), tilts=np.full(8, 0.3)),
    "loop": loop(10, 16),
}


def built(spline, *strips, **settings):
    return TrackModel((spline,), TrackSpec(strips, **settings))


@every_style
@pytest.mark.parametrize("preset", PRESET_STRIPS)
@pytest.mark.parametrize("name", ROUTES)
def test_presets_follow_sloped_banked_and_closed_routes(name, preset, style):
    model = track(preset, ROUTES[name], style=style)
    assert not model.render.problems
    assert_solid(model.render.mesh)
    assert_unfolded(model.render.mesh)

    route = model.routes[0]
    frames = route.frames(np.linspace(0.1, route.length - 0.1, 60))
    for strip in model.spec.strips:
        if not strip.spaced:
            search = tree(part(model, strip.name))
            above = frames.place((strip.offset + 0.3 * strip.width, strip.top + 0.5))
            drops = [search.ray_cast(p, -up)[3] for p, up in zip(above, frames.up, strict=True)]
            assert drops == pytest.approx([0.51] * len(drops), abs=0.07)


def test_a_smooth_strip_is_one_prism_with_no_cap_on_a_closed_route():
    mesh = built(arc(20, 360, closed=True), Strip(offset=3, width=2, top=0.5)).render.mesh
    assert islands(mesh).max() == 0
    assert len(mesh.topology.face_starts) == len(mesh.positions)
    assert volume(mesh) == pytest.approx(2 * np.pi * 17 * 2 * 0.5, rel=2e-3)


def test_a_thin_strip_that_twists_never_cuts_through_itself():
    paint = Strip(width=6, top=0.01)
    assert_unfolded(built(poly((0, 0, 0), (0, 20, 0), tilts=(0, 1)), paint).render.mesh)


def test_a_straight_is_one_box_for_each_strip_in_both_styles():
    for style in STYLES:
        assert len(track("STREET", straight(300), style=style).render.mesh.positions) == 5 * 8


def test_only_the_rings_of_a_smooth_curve_are_shaded_smooth():
    mesh = built(arc(5), Strip()).render.mesh
    soft = mesh.positions[mesh.topology.edge_verts[~mesh.topology.sharp_edges]]
    angles = np.degrees(np.arctan2(soft[..., 1], -soft[..., 0]))
    assert angles[:, 0] == pytest.approx(angles[:, 1], abs=0.02)
    assert len(soft) == len(mesh.positions) - 8


@every_style
def test_uvs_keep_their_shape(style):
    mesh = track("RAILWAY", straight(10), style=style).render.mesh
    points = mesh.positions[mesh.topology.corner_verts].reshape(-1, 4, 3)
    uvs = mesh.uvs.reshape(-1, 4, 2)
    sides, uv_sides = (np.linalg.norm(np.diff(a, axis=1), axis=2) for a in (points, uvs))
    scales = sides / uv_sides
    assert scales == pytest.approx(scales[:, :1].repeat(3, axis=1), rel=1e-3)
    one, other = uvs[:, 1] - uvs[:, 0], uvs[:, 2] - uvs[:, 1]
    assert (one[:, 0] * other[:, 1] > one[:, 1] * other[:, 0]).all()


def test_spaced_boxes_keep_their_rhythm_from_piece_to_piece():
    boxes = built(straight(10), Strip(spaced=True, spacing=2, length=0.5)).render.mesh
    along = boxes.positions[:, 1].reshape(-1, 8)
    assert along.mean(axis=1) == pytest.approx([1, 3, 5, 7, 9], abs=1e-5)
    assert np.ptp(along, axis=1) == pytest.approx(0.5, abs=1e-5)


@pytest.mark.parametrize("radius", [6, 3, 2, 1.7])
def test_spaced_boxes_never_run_into_each_other(radius):
    strip = Strip(width=3.2, spaced=True, spacing=0.5, length=0.6)
    mesh = built(corner(120, radius, leg=4), strip).render.mesh
    assert not len(crossings(mesh))
    assert not len(coincident_faces(mesh))


def test_the_collider_is_the_smooth_shape_of_the_strips_that_collide():
    smooth, blocks = (track("RAILWAY", arc(9), style=style) for style in STYLES)
    assert (smooth.collider.mesh.positions == blocks.collider.mesh.positions).all()
    assert volume(blocks.collider.mesh) == pytest.approx(volume(part(smooth, "Rail", "Ballast")))
    assert blocks.collider.mesh.topology.materials is None


def test_a_drag_keeps_the_topology_so_that_only_positions_are_written():
    before, after = (track("RAILWAY", arc(radius)).render.mesh for radius in (9, 9.01))
    assert before.topology is after.topology


@every_style
@pytest.mark.parametrize("spline", [straight(10), arc(8)], ids=["straight", "curve"])
def test_an_artists_overlapping_strips_are_stepped_apart(spline, style):
    strips = (Strip(width=4), Strip(width=4), Strip(offset=1.5), Strip(offset=-1, top=0.304))
    posts = (Strip(offset=4, spaced=True),) * 2
    mesh = built(spline, *strips, *posts, style=style).render.mesh
    assert_solid(mesh)
    found = coincident_faces(mesh)
    if style == "BLOCKS" and spline.kind == "BEZIER":  # Joints buried in the bed may line up.
        in_bed = (np.abs(np.hypot(*found.T[:2]) - 8) < 1.97) & (np.abs(found[:, 2] - 0.15) < 0.1)
        found = found[~(in_bed & (np.abs(found[:, :2]).min(axis=1) > 0.1))]
    assert not len(found)


def test_splines_that_cross_are_stepped_apart_and_others_are_not():
    across, apart = poly((-9, 5, 0), (9, 5, 0)), poly((20, 0, 0), (20, 10, 0))
    model = track("RAILWAY", straight(10), across, apart)
    assert not len(coincident_faces(model.render.mesh))
    assert not len(crossings(part(model, "Sleeper")))
    rails = part(model, "Rail").positions
    assert rails[rails[:, 0] > 15, 2].max() == pytest.approx(0.62)


@every_style
@pytest.mark.parametrize("preset", PRESET_STRIPS)
@pytest.mark.parametrize(
    "spline",
    [
        traced(
            lambda t: (50 * np.sin(t), 25 * np.sin(2 * t), 0 * t), 0, 2 * np.pi, 12, closed=True
        ),
        poly((0, -20, 0), (0, 20, 0), (20, 20, 0), (20, 0, 0), (-20, 3, 0)),
    ],
    ids=["figure of eight", "square loop"],
)
def test_a_route_that_crosses_itself_passes_under_unless_it_is_a_street(spline, preset, style):
    model = track(preset, spline, style=style)
    mesh = model.render.mesh
    assert_solid(mesh)
    assert not len(coincident_faces(mesh))
    lowest = mesh.positions[:, 2].min()
    assert lowest == 0 if preset == "STREET" else -0.2 < lowest < -0.009
    assert preset != "RAILWAY" or not len(crossings(part(model, "Sleeper")))


def test_a_tall_helix_passes_over_itself_untouched():
    model = track("RAILWAY", helix(8, 60, drop=3, per_turn=8))
    route = model.routes[0]
    assert islands(part(model, "Sleeper")).max() + 1 == pytest.approx(route.length, rel=0.035)


def test_what_cannot_be_built_is_named():
    flat = Strip("Paint", bottom=0.3, top=0.3)
    model = built(straight(10), Strip(collides=False), replace(flat, collides=False))
    assert [problem.cause for problem in model.render.problems] == [
        "Paint has no thickness, so it is left out."
    ]
    assert len(model.render.mesh.positions) == 8
    assert model.collider.problems[0].cause == "No strip collides."
    assert built(straight(10)).render.problems[0].cause == "The track has no strips."
    assert "no length" in built(poly((0, 0, 0)), Strip()).render.problems[0].cause


@pytest.mark.parametrize(
    ("model", "named"),
    [
        (track("RAILWAY", straight(1e8)), "Spacing"),
        (track("STREET", arc(1e8, 300), style="BLOCKS"), "length"),
        (built(poly((0, 0, 0), (0, 50, 0), tilts=(0, 300)), Strip(width=1e4)), "length"),
        (built(straight(10), *[Strip()] * 101), "Strips"),
        (track("RAILWAY", poly((0, 0, 0), (0, np.nan, 0))), "not finite"),
    ],
)
def test_limits_are_refused_before_any_large_allocation(model, named):
    tracemalloc.start()
    try:
        with pytest.raises(RefusedError, match=named):
            _ = model.render
        assert tracemalloc.get_traced_memory()[1] < 5e6
    finally:
        tracemalloc.stop()


@every_style
def test_an_inset_end_passes_no_row_where_a_twist_crowds_them(style):
    twisted = poly((0, 0, 0), (0, 0.3, 0), tilts=(0, 0.8))
    mesh = built(twisted, *[Strip(width=4.6)] * 4, style=style).render.mesh
    assert_solid(mesh)
