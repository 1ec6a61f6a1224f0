"""Where new layouts and supports go, and taking a copy out of a row."""

import bpy
import numpy as np
import pytest
from mathutils import Vector

from wire_rail.geometry.edit.foot import FootPlacer, eyes_of
from wire_rail.scene.build import make_current
from wire_rail.tests.geometry.shapes import poly
from wire_rail.tests.operators.rails import ROUTES, rail_along
from wire_rail.tests.scene import looking

ops = bpy.ops.wire_rail
SQUARE = poly((0, 0, 0), (400, 0, 0), (400, 400, 0), (0, 400, 0), closed=True)


def lines(rail):
    return make_current(rail).model.lines_by_route[0]


def assert_apart(rail, count):
    """On the straight rail, no two supports' metal shares a Y."""
    along = np.sort([line.points[:, 1].mean() for line in lines(rail)])
    assert len(along) == count
    assert np.diff(along).min() > rail.wire_rail.wire_diameter


def test_the_first_support_goes_halfway_and_no_later_one_lands_on_another(rail):
    for kind in ["RING", "RUNG", "CRADLE"] * 7:
        ops.fixture_add(kind=kind)
    assert [each.distance for each in rail.wire_rail.fixtures[:3]] == pytest.approx([250, 125, 375])
    assert_apart(rail, 21)


@pytest.mark.parametrize("from_end", [False, True])
@pytest.mark.parametrize("count", [1, 3])
def test_duplicates_of_one_support_miss_each_other(rail, count, from_end):
    ops.fixture_add(kind="RING")
    ring = rail.wire_rail.fixtures[0]
    ring.distance, ring.count, ring.from_end = 60, count, from_end
    for _ in range(4):
        rail.wire_rail.active_fixture_index = 0
        ops.fixture_duplicate()
    assert_apart(rail, 5 * count)


def test_a_new_support_misses_a_row_and_goes_where_the_wires_are(rail):
    ops.fixture_add(kind="RING")
    ring = rail.wire_rail.fixtures[0]
    ring.distance, ring.count, ring.spacing = 10, 5, 60
    ops.fixture_add(kind="TRIM")
    rail.wire_rail.fixtures[1].trim.lengths = [200] * 6
    ops.fixture_add(kind="RUNG")
    assert_apart(rail, 6)


def test_a_placed_support_goes_to_its_place_or_just_beside_what_is_there(rail):
    for _ in range(3):
        ops.place(kind="RING", distance=111)
    assert sorted(each.distance for each in rail.wire_rail.fixtures) == [98, 111, 124]
    with pytest.raises(RuntimeError, match="only 500 long"):
        ops.place(kind="RING", distance=600)
    assert len(rail.wire_rail.fixtures) == 3


@pytest.mark.parametrize("wires", [2, 4])
@pytest.mark.parametrize("add", ["layout_add", "layout_duplicate"])
@pytest.mark.parametrize(("end", "length"), [("START", 80), ("END", 80), ("START", 300)])
def test_a_new_layout_is_never_inside_a_flare(rail, wires, add, end, length):
    settings = rail.wire_rail
    settings.rails = wires
    ops.flare_mouth(end=end, length=length)
    for index in range(len(settings.layouts)):
        settings.active_layout_index = index
        getattr(ops, add)()
        added = make_current(rail).model.bundles[0].layout_distances[-1]
        assert length < added < 500 if end == "START" else 0 < added < 500 - length


def test_a_placed_layout_goes_to_its_place_or_past_the_flare(rail):
    ops.flare_mouth(end="START", length=80)
    ops.place(kind="LAYOUT", distance=300)
    ops.place(kind="LAYOUT", distance=40)
    assert [each.distance for each in rail.wire_rail.layouts[2:]] == pytest.approx([300, 95], abs=2)


@pytest.mark.parametrize("route", [ROUTES["bezier"], SQUARE], ids=["open", "closed"])
@pytest.mark.parametrize("row", [{"count": 7}, {"fill": True}, {"fill": True, "from_end": True}])
@pytest.mark.parametrize("copy", [1, 3, 7])
def test_taking_a_copy_out_moves_nothing_and_leaves_it_free(scene, route, row, copy):
    rail = rail_along(route)
    ops.place(kind="RING", distance=430)
    for name, value in {"spacing": 100, **row}.items():
        setattr(rail.wire_rail.fixtures[0], name, value)
    before = [line.distance for line in lines(rail)]
    ops.fixture_take_out(copy=copy)
    assert sorted(line.distance for line in lines(rail)) == pytest.approx(sorted(before), abs=1e-3)

    rail.wire_rail.active_fixture.distance += 25
    before[copy - 1] += -25 if row.get("from_end") else 25
    assert sorted(line.distance for line in lines(rail)) == pytest.approx(sorted(before), abs=1e-3)


def test_only_a_copy_that_exists_can_be_taken_out(rail):
    ops.fixture_add(kind="RING")
    with pytest.raises(RuntimeError, match="not a row"):
        ops.fixture_take_out()
    rail.wire_rail.fixtures[0].count = 2
    with pytest.raises(RuntimeError, match="only 2 copies"):
        ops.fixture_take_out(copy=3)


@pytest.mark.parametrize("reach_ground", [True, False])
def test_a_foot_goes_round_the_point_that_it_is_put_on(scene, reach_ground):
    rail = rail_along(ROUTES["bezier"])
    rail.location.z, rail.rotation_euler.z = 0.05, 1.0
    ops.place(kind="STAND", distance=400)
    target = rail.matrix_world @ (Vector((260, 200, 0)) * looking.UNIT)
    target.z = 0
    point = np.array(rail.matrix_world.inverted() @ target) / looking.UNIT
    placer, up = FootPlacer(make_current(rail).model, 0), np.array([0, 0, 1.0])
    position = (*placer.on_ground(point, up), 0) if reach_ground else placer.in_frame(point, up)
    ops.move_foot(index=0, position=position, reach_ground=reach_ground)

    np.testing.assert_allclose(eyes_of(make_current(rail).model)[0], point + 3.25 * up, atol=1.5)
    # The U-turn is 30 wide, so the mesh comes no nearer than its inside, and there all round.
    gaps = np.linalg.norm(looking.world_points(looking.tubes(rail)) - target, axis=1) / looking.UNIT
    assert gaps.min() == pytest.approx(12.1, abs=1.5)


def add_fitting(rail, kind):
    """As the button does."""
    ops.fixture_add(kind=kind, find_end=True)
    return rail.wire_rail.active_fixture


def test_each_new_hairpin_takes_wires_that_are_free(rail):
    for _ in range(4):
        add_fitting(rail, "HAIRPIN")
    places = [(f.end, f.hairpin.rail_a, f.hairpin.rail_b) for f in rail.wire_rail.fixtures]
    assert places == [("END", 1, 2), ("END", 3, 4), ("START", 1, 2), ("START", 3, 4)]
    assert rail.wire_rail.problems() == []
    fifth = add_fitting(rail, "HAIRPIN")
    assert (fifth.end, fifth.hairpin.rail_a) == ("END", 1)
    assert "Hairpin 5 is left out" in rail.wire_rail.problems()[0].message


def test_a_script_gets_the_usual_end_and_wires(rail):
    for _ in range(2):
        ops.fixture_add(kind="HAIRPIN")
    assert [(f.end, f.hairpin.rail_a) for f in rail.wire_rail.fixtures] == [("END", 1)] * 2


def test_a_new_flap_goes_to_the_end_that_is_near_the_ground():
    ops.add_starting_point(kind="SPIRAL")
    spiral = bpy.context.object
    assert add_fitting(spiral, "FLAP").end == "END"
    assert spiral.wire_rail.problems() == []


def test_a_new_fitting_keeps_off_a_linked_end(rail):
    ops.branch(distance=400, merge=True)
    branch = bpy.context.object
    assert add_fitting(branch, "ELBOW").end == "START"
