"""Add Piece."""

import bpy
import numpy as np
import pytest
from mathutils import Euler

from wire_rail.demo.track_layout import add_sample_layout
from wire_rail.scene.pieces import free_ends
from wire_rail.scene.rails import all_rails
from wire_rail.scene.state import state_of
from wire_rail.tests.exchange.exporting import export
from wire_rail.tests.exchange.glb import Glb
from wire_rail.tests.scene.looking import assert_tidy, box, collider, select, tubes, update

UNIT = 0.01


def add(shape="STRAIGHT", preset="RAILWAY", **options):
    assert bpy.ops.wire_rail.add_piece(preset=preset, shape=shape, **options) == {"FINISHED"}
    return bpy.context.active_object


def knot(piece, index, spline=0):
    return np.array(piece.matrix_world @ piece.data.splines[spline].bezier_points[index].co) / UNIT


def test_the_first_piece_starts_at_the_cursor_heading_along_y(scene):
    scene.cursor.location = (1, 2, 3)
    piece = add(preset="STREET")
    assert bpy.context.selected_objects == [piece]
    assert piece.wire_rail.unit_size == pytest.approx(UNIT)
    expected = np.array([(95, 200, 300), (105, 210, 300.75)])
    assert box(tubes(piece), UNIT) == pytest.approx(expected, abs=1e-3)
    assert box(collider(piece), UNIT) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    "shapes",
    [["LEFT"] * 4, ["RIGHT"] * 4, ["STRAIGHT", "RIGHT", "RIGHT"] * 2],
    ids=["left circle", "right circle", "oval"],
)
def test_pieces_close_exactly(scene, shapes):
    pieces = [add(shape) for shape in shapes]
    for piece, following in zip(pieces, [*pieces[1:], pieces[0]], strict=True):
        assert np.linalg.norm(knot(piece, -1) - knot(following, 0)) < 1e-4
    with pytest.raises(RuntimeError, match="no free end"):
        add()
    assert_tidy()


@pytest.mark.parametrize(
    ("preset", "shape", "end", "far_end"),
    [
        ("RAILWAY", "SWITCH_LEFT", "AUTO", (0, 20, 0)),
        ("RAILWAY", "SWITCH_LEFT", "LEFT", (-15, 5, 0)),
        ("RAILWAY", "SWITCH_RIGHT", "RIGHT", (15, 5, 0)),
        ("RAILWAY", "LEFT", "BEHIND", (0, -10, 0)),
        ("CROSSING", "STRAIGHT", "RIGHT", (15, 5, 0)),
    ],
)
def test_the_artist_picks_the_end(scene, preset, shape, end, far_end):
    add(shape, preset)
    assert knot(add(end=end), -1) == pytest.approx(far_end, abs=1e-4)


def test_a_crossing_hands_streets_to_its_street_and_railway_to_its_rails(scene):
    crossing = add(preset="CROSSING")
    far_ends = []
    for preset in ("STREET", "RAILWAY", "STREET", "BRIDGE"):
        select(crossing)
        far_ends.append(knot(add(preset=preset), -1)[:2].round(3).tolist())
    assert far_ends == [[-15, 5], [0, 20], [15, 5], [0, -10]]


def test_a_piece_that_cannot_be_added_changes_nothing(scene):
    first = add()
    with pytest.raises(RuntimeError, match="railway only"):
        add("SWITCH_LEFT", "STREET")
    with pytest.raises(RuntimeError, match="no free end at Left"):
        add(end="LEFT")
    assert all_rails() == [first]


def test_with_nothing_selected_a_new_line_starts_at_the_cursor(scene):
    add().select_set(False)
    scene.cursor.location.x = 1
    assert knot(add(), 0) == pytest.approx((100, 0, 0))


def test_a_piece_carries_on_from_a_track_that_was_edited_turned_and_resized(scene):
    first = add("LEFT")
    first.wire_rail.style, first.wire_rail.unit_size = "BLOCKS", 0.5
    first.rotation_euler, first.scale.x = Euler((0.1, 0.2, 0.3)), 2
    last = first.data.splines[0].bezier_points[1]
    last.co.z, last.handle_left.z, last.tilt = 1, 0.8, 0.2
    second = add()
    assert (second.wire_rail.style, second.wire_rail.unit_size) == ("BLOCKS", pytest.approx(0.5))

    ends = [
        np.array([piece.matrix_world @ vertex.co for vertex in piece.data.vertices])
        for piece in (collider(first), collider(second))
    ]
    # Two rails and the ballast: four corners each.
    assert (np.linalg.norm(ends[0][:, None] - ends[1], axis=2) < 1e-4).sum() == 12


@pytest.mark.parametrize("style", ["SMOOTH", "BLOCKS"])
def test_the_sample_layout_joins_up_and_exports(scene, tmp_path, style):
    add_sample_layout(bpy.context, style)
    pieces = all_rails()
    assert sum(len(free_ends(scene, piece)) for piece in pieces) == 3  # A siding and a street.
    assert not any(state_of(piece).errors for piece in pieces)

    update()
    glb = Glb(export(tmp_path / "layout.glb", "GLTF", *pieces))
    assert {material["name"] for material in glb.document["materials"]} == {
        *("Rail", "Sleeper", "Ballast", "Asphalt", "Kerb", "Footway", "Deck", "Girder", "Plank")
    }
    colliders = glb.colliders()
    assert len(colliders) == len(pieces)
    points = np.concatenate([each.vertices for each in colliders]) / UNIT
    assert points.min(axis=0) == pytest.approx((-15, -10, 0), abs=1e-3)
    assert points.max(axis=0) == pytest.approx((22.3, 30, 1.6), abs=1e-3)


@pytest.mark.parametrize(
    ("shape", "far_ends"),
    [
        ("TEE", [(-15, 5, 0), (15, 5, 0), (0, -10, 0)]),
        ("TEE_RIGHT", [(0, 20, 0), (15, 5, 0), (0, -10, 0)]),
        ("CROSSROADS", [(0, 20, 0), (-15, 5, 0), (15, 5, 0), (0, -10, 0)]),
    ],
)
def test_a_street_junction_hands_out_each_of_its_ends_once(scene, shape, far_ends):
    junction = add(shape, "STREET")
    for far_end in far_ends:
        select(junction)
        assert knot(add(preset="STREET"), -1) == pytest.approx(far_end, abs=1e-4)
    assert not free_ends(scene, junction)
    assert not [each for each in junction.wire_rail.problems() if each.level != "NOTE"]
