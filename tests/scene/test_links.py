"""Joints and junctions stay joined through edits, and part cleanly."""

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Vector
from mathutils.bvhtree import BVHTree

from wire_rail.scene.inputs.splines import write_splines
from wire_rail.scene.rails import all_rails, children_of
from wire_rail.scene.roll import current_trial
from wire_rail.scene.space import rail_to_world
from wire_rail.scene.state import state_of
from wire_rail.tests.exchange.junctions import Case, branch_of, junction, trunk_of
from wire_rail.tests.exchange.shapes import connected_pair, rail_along, straight, world_triangles
from wire_rail.tests.geometry.shapes import poly
from wire_rail.tests.scene import looking
from wire_rail.tests.scene.looking import UNIT, select, update

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.wire_rail
SEAT = np.sqrt(28.25**2 - 15**2)
BENT = Case(radius=900)


def ball_path(rail):
    route = state_of(rail).model.routes[0]
    points = route.frames(np.linspace(0, route.length, 200)).place((0, SEAT))
    return looking.transformed(points, rail_to_world(rail)) / UNIT


def gaps(path, *objects):
    corners = np.concatenate([world_triangles(obj) for obj in objects]) / UNIT
    faces = np.arange(corners.size // 3).reshape(-1, 3)
    search = BVHTree.FromPolygons(corners.reshape(-1, 3).tolist(), faces.tolist())
    return np.array([search.find_nearest(point)[3] for point in path.tolist()]) - 25


def assert_open(*rails):
    """As the handlers have left them: each ball rests on the colliders, and in no metal."""
    update()
    assert not [problem for rail in rails for problem in state_of(rail).errors]
    for path in map(ball_path, rails):
        assert np.abs(gaps(path, *map(looking.collider, rails))).max() < 0.3
        assert gaps(path, *map(looking.tubes, rails)).min() > -0.3


def assert_plain(rail):
    update()
    assert not state_of(rail).model.meetings
    assert children_of(rail).keys() == {"render", "collider"}
    assert_open(rail)


def assert_joined(first, second):
    update()
    assert np.linalg.norm(ball_path(first)[-1] - ball_path(second)[0]) < 0.05


def messages(rail):
    return " ".join(each.message for each in rail.wire_rail.problems())


@pytest.mark.parametrize("merge", [False, True])
@pytest.mark.parametrize(("side", "sign"), [("LEFT", -1), ("RIGHT", 1)])
@pytest.mark.parametrize("mirrored", [False, True])
def test_branch_adds_an_active_bezier_rail_on_that_side(merge, side, sign, mirrored):
    case = Case(6, side=side, merge=merge)
    trunk = trunk_of(case)
    if mirrored:
        ops.mirror()
    branch = branch_of(trunk, case)
    assert bpy.context.selected_objects == [branch]
    assert (branch.data.splines[0].type, branch.wire_rail.rails) == ("BEZIER", 6)
    assert sign * ball_path(branch)[0 if merge else -1, 0] > 80
    assert (branch.wire_rail.diverter_object is None) == merge
    assert_open(trunk, branch)
    assert not messages(trunk) + messages(branch)


@pytest.mark.parametrize("merge", [False, True])
def test_the_default_rail_has_room_for_the_default_branch(rail, merge):
    ops.branch(merge=merge)
    assert_open(rail, bpy.context.active_object)


@pytest.mark.parametrize("wires", [2, 3])
def test_the_kerbs_of_a_merge_are_in_nobodys_way(wires):
    trunk, branch = junction(BENT._replace(wires=wires, merge=True))
    for rail in (trunk, branch):
        select(rail)
        ops.fixture_add(kind="RUNG")
    assert_open(trunk, branch)
    assert not messages(trunk) + messages(branch)


def test_each_branch_finds_a_free_stretch():
    rails = [straight(2000)]
    for merge in (False, True, False):
        select(rails[0])
        ops.branch(merge=merge, side="LEFT" if merge else "RIGHT")
        rails.append(bpy.context.active_object)
    assert_open(*rails)


@pytest.mark.parametrize(
    ("distance", "message"),
    [(5, "between 20 and 6"), (890, "no room"), (400, 'overlap the junction with "Branch"')],
)
def test_a_branch_with_no_room_adds_nothing(distance, message):
    trunk, _ = junction()
    with pytest.raises(RuntimeError, match=message):
        branch_of(trunk, Case(), distance)
    assert len(all_rails()) == 2


def test_a_branch_takes_its_trunks_parent_and_size():
    trunk, parent = trunk_of(BENT), bpy.data.objects.new("Table", None)
    bpy.context.scene.collection.objects.link(parent)
    trunk.parent, trunk.scale, parent.scale = parent, (1.2, 0.9, 1), (2, 2, 2)
    update()
    branch = branch_of(trunk, BENT)
    parent.scale, parent.location = (1, 1, 1), (1, 2, 3)
    assert_open(trunk, branch)


def move_object(rail):
    rail.matrix_world = Matrix.Translation((0.01, -0.02, 0.015)) @ Matrix.Rotation(0.06, 4, "Z")


def lift_knot(rail):
    knot = rail.data.splines[0].bezier_points[3]
    for name in ("handle_left", "handle_right", "co"):
        setattr(knot, name, getattr(knot, name) + Vector((4, 0, 8)) * UNIT)


def move_origin(rail):
    bpy.context.scene.cursor.location = (0.1, 0.2, 0.05)
    select(rail)
    bpy.ops.object.origin_set(type="ORIGIN_CURSOR")


def subdivide(rail):
    select(rail)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.curve.select_all(action="SELECT")
    bpy.ops.curve.subdivide()
    bpy.ops.object.mode_set(mode="OBJECT")


@pytest.mark.parametrize("edit", [move_object, lift_knot, move_origin, subdivide])
@pytest.mark.parametrize("which", [0, 1], ids=["trunk", "branch"])
@pytest.mark.parametrize("merge", [False, True])
def test_a_junction_stays_open_as_either_rail_is_edited(edit, which, merge):
    rails = junction(BENT._replace(merge=merge))
    edit(rails[which])
    assert_open(*rails)
    assert rails[1].wire_rail.links[0].distance == pytest.approx(600 if merge else 200, abs=3)


def test_a_drag_that_comes_back_leaves_the_branch_as_it_was():
    trunk, branch = junction(BENT)
    before = ball_path(branch)
    for x in (10, 30, 60, 0):
        trunk.location.x = x * UNIT
        update()
    np.testing.assert_allclose(ball_path(branch), before, atol=0.05)


def test_an_edit_elsewhere_on_the_trunk_leaves_the_branch_unbuilt():
    trunk, branch = junction(BENT._replace(merge=True))
    model = state_of(branch).model
    trunk.data.splines[0].bezier_points[0].co.y -= 40 * UNIT
    assert_open(trunk, branch)
    assert state_of(branch).model is model
    assert branch.wire_rail.links[0].distance == pytest.approx(640, abs=1)


@pytest.mark.parametrize("merge", [False, True])
@pytest.mark.parametrize("turned", ["object", "knots"])
def test_the_junction_comes_along_when_the_trunk_is_turned_round_at_once(turned, merge):
    def way(rail):
        [meeting] = state_of(rail).model.meetings
        return looking.transformed(meeting.way.centres, rail_to_world(rail)) / UNIT

    trunk, branch = junction(BENT._replace(merge=merge))
    before, turn = way(branch), Matrix.Rotation(2, 4, "Z")
    if turned == "object":
        trunk.matrix_world = turn
    else:
        trunk.data.transform(turn)
        trunk.data.update_tag()
    update()
    to_nose = slice(25)
    expected = looking.transformed(before, turn)
    np.testing.assert_allclose(way(branch)[to_nose], expected[to_nose], atol=0.5)


def test_a_toe_on_a_second_spline_is_pinned_too():
    trunk, other = y_of_rails(np.radians(18))
    trunk.data.splines.clear()
    write_splines(trunk.data, [poly((x, 0, 0), (x, 1200, 0)) for x in (-900, 0)], UNIT)
    ops.connect(to="SIDE")
    for knot in trunk.data.splines[1].points:
        knot.co += Vector((50, 100, 0, 0)) * UNIT
    assert_open(other, trunk)
    assert ball_path(other)[0] == pytest.approx((50, 400, SEAT), abs=0.05)


def test_distance_slides_the_junction_along_the_trunk():
    trunk, branch = junction(Case(slope=0))
    branch.wire_rail.links[0].distance = 120
    assert_open(trunk, branch)
    assert ball_path(branch)[0] == pytest.approx((0, 120, SEAT), abs=0.05)


def test_one_update_carries_the_trunks_pins_into_both_rails():
    trunk = trunk_of(Case(slope=0))
    ops.layout_add(distance=800)
    for wire in trunk.wire_rail.layouts[1].wires[2:]:
        wire.offset[0] *= 1.15
    branch = branch_of(trunk, Case())
    trunk.data.splines[0].points[0].co.y -= 150 * UNIT
    update()
    [own], [other] = (state_of(rail).model.meetings for rail in (trunk, branch))
    assert own.junction is other.junction
    models = [state_of(rail).model for rail in (trunk, branch)]
    assert not messages(trunk) + messages(branch)
    assert [state_of(rail).model for rail in (trunk, branch)] == models


def test_a_branch_of_a_branch_follows_in_the_same_update():
    trunk, branch = junction(Case(slope=0))
    tip = branch.data.splines[0].bezier_points[-1]
    for name in ("handle_left", "handle_right", "co"):
        setattr(tip, name, getattr(tip, name) + Vector((200, 800, 0)) * UNIT)
    twig = branch_of(branch, Case(), 560)
    trunk.location.z = 20 * UNIT
    assert_open(trunk, branch, twig)


def test_reversing_one_is_an_error_and_both_makes_a_merge():
    trunk, branch = junction(BENT)
    before = ball_path(branch)
    select(trunk)
    ops.reverse()
    assert "run against each other. Reverse one" in messages(branch)
    select(branch)
    ops.reverse()
    assert_open(trunk, branch)
    np.testing.assert_allclose(ball_path(branch)[::-1], before, atol=0.1)
    assert branch.wire_rail.diverter_object is None


def test_diverted_swings_the_visible_blade():
    trunk, branch = junction()
    for is_diverted, (free, closed) in enumerate(((trunk, branch), (branch, trunk))):
        branch.wire_rail.diverted = bool(is_diverted)
        update()
        blade = branch.wire_rail.diverter_object
        assert gaps(ball_path(free), blade).min() > 0 > gaps(ball_path(closed), blade).min() + 20
    assert blade.visible_get()
    branch.hide_set(True)
    update()
    assert not blade.visible_get()


@pytest.mark.parametrize("how", ["operator", "data"])
@pytest.mark.parametrize("gone", [0, 1], ids=["trunk", "branch"])
def test_deleting_either_leaves_a_plain_rail_and_undo_brings_it_back(how, gone):
    rails = junction()
    kept = rails[1 - gone]
    looking.push_undo()
    if how == "operator":
        select(rails[gone])
        bpy.ops.object.delete()
    else:
        bpy.data.objects.remove(rails[gone])
    assert_plain(kept)
    looking.assert_tidy()
    assert all_rails() == [kept]
    looking.push_undo()
    bpy.ops.ed.undo()
    assert_open(*all_rails())
    assert len(all_rails()) == 2
    bpy.ops.ed.redo()
    assert_plain(*all_rails())


def test_undo_takes_a_branch_back():
    trunk = trunk_of(Case())
    looking.push_undo()
    branch_of(trunk, Case())
    looking.push_undo()
    bpy.ops.ed.undo()
    assert_plain(*all_rails())
    bpy.ops.ed.redo()
    assert_open(*all_rails())


@pytest.mark.parametrize("linked", [False, True])
@pytest.mark.parametrize("copied", [[0], [1], [0, 1]], ids=["trunk", "branch", "both"])
def test_a_copy_of_one_is_plain_and_a_copy_of_both_is_a_junction(copied, linked):
    rails = junction()
    select(*(rails[n] for n in copied))
    bpy.ops.object.duplicate(linked=linked)
    copies = list(bpy.context.selected_objects)
    for copy in copies:
        copy.location.x += 1
    assert_open(*rails)
    assert_open(*copies) if len(copies) == 2 else assert_plain(*copies)
    if len(copies) == 1:
        rails[0].location.z += 10 * UNIT
        assert_open(*rails)


@pytest.mark.parametrize("mirrored", [[0], [1], [0, 1]], ids=["trunk", "branch", "both"])
def test_a_rail_that_is_mirrored_alone_lets_go_until_it_is_mirrored_back(mirrored):
    rails = junction(BENT)
    before = [ball_path(rail) for rail in rails]
    select(*(rails[n] for n in mirrored))
    ops.mirror(axis="X", centre=-300)
    update()
    for number, (rail, path) in enumerate(zip(rails, before, strict=True)):
        image = path * (-1, 1, 1) - (600, 0, 0) if number in mirrored else path
        np.testing.assert_allclose(ball_path(rail), image, atol=0.05)
        assert_open(*rails) if len(mirrored) == 2 else assert_plain(rail)
    ops.mirror(axis="X", centre=-300)
    assert_open(*rails)


@pytest.mark.parametrize("applied", [[0], [1], [0, 1]], ids=["trunk", "branch", "both"])
@pytest.mark.parametrize("mirrored", [[0], [1], [0, 1]], ids=["trunk", "branch", "both"])
def test_applying_a_mirror_neither_wakes_a_link_nor_parts_one(mirrored, applied):
    rails = junction(BENT)
    select(*(rails[n] for n in mirrored))
    ops.mirror(axis="X", centre=-300)
    update()
    before = [ball_path(rail) for rail in rails]
    select(*(rails[n] for n in applied))
    bpy.ops.object.transform_apply()
    update()
    for rail, path in zip(rails, before, strict=True):
        np.testing.assert_allclose(ball_path(rail), path, atol=0.05)
        assert_open(*rails) if len(mirrored) == 2 else assert_plain(rail)


def test_disconnect_leaves_both_in_place():
    trunk, branch = junction()
    before = ball_path(branch)
    select(trunk)
    ops.disconnect()
    trunk.location.x = 1
    assert_plain(trunk)
    assert_plain(branch)
    np.testing.assert_allclose(ball_path(branch), before, atol=1e-3)


@pytest.mark.parametrize("how", ["open", "link", "append", "excluded"])
def test_a_junction_comes_back_from_a_file(tmp_path, how):
    trunk, branch = junction(BENT)
    for name, rails in (("Both", (trunk, branch)), ("Own", (trunk,)))[: 1 + (how == "excluded")]:
        collection = bpy.data.collections.new(name)
        bpy.context.scene.collection.children.link(collection)
        for rail in rails:
            rail.users_collection[0].objects.unlink(rail)
            collection.objects.link(rail)
    if how == "excluded":
        bpy.context.view_layer.layer_collection.children["Own"].exclude = True
    update()
    path = looking.save(tmp_path / "junction.blend")
    if how in ("open", "excluded"):
        looking.load(path)
    else:
        looking.new_file()
        getattr(bpy.ops.wm, how)(
            directory=f"{path}/Collection", filename="Both", instance_collections=False
        )
    if how == "excluded":
        assert not messages(bpy.data.objects["Branch"])
        bpy.context.view_layer.layer_collection.children["Own"].exclude = False
    assert_open(*all_rails())
    assert bpy.data.objects["Branch"].wire_rail.diverter_object.data.polygons


def test_a_branch_that_is_linked_in_alone_is_sound(tmp_path):
    junction()
    path = looking.save(tmp_path / "junction.blend")
    looking.new_file()
    bpy.ops.wm.link(directory=f"{path}/Object", filename="Branch")
    update()
    assert_open(*(rail for rail in all_rails() if rail.visible_get()))


def y_of_rails(angle):
    """A trunk, and an active rail that starts near its side."""
    trunk, heading = straight(1200, name="Trunk"), np.array([np.sin(angle), np.cos(angle), 0])
    start = np.array([12, 300, 6])
    other = rail_along([start, start + 600 * heading], [100 * heading] * 2, name="Other")
    select(trunk, other)
    return trunk, other


@pytest.mark.parametrize("to", ["NEAREST", "SIDE"])
def test_connect_lands_an_end_on_a_side(to):
    trunk, other = y_of_rails(np.radians(18))
    ops.connect(to=to)
    assert_open(trunk, other)
    assert ball_path(other)[0] == pytest.approx((0, 300, SEAT), abs=0.05)
    assert other.wire_rail.diverter_object


def test_connect_takes_a_side_that_is_clearly_nearer_than_an_end():
    trunk, other = y_of_rails(np.radians(18))
    other.location = np.array([200, 300, 0]) * UNIT
    ops.connect(end="START")
    [split] = state_of(trunk).model.meetings
    assert split.other == other.wire_rail.links[0].target.name


def test_too_wide_a_junction_is_an_error_on_both_rails_and_stops_the_ball():
    trunk, other = y_of_rails(np.radians(18))
    ops.connect()
    tip = other.data.splines[0].bezier_points[-1]
    tip.handle_left_type = tip.handle_right_type = "FREE"
    tip.handle_left, tip.co = (Vector((x, 404, 0)) * UNIT for x in (500, 600))
    update()
    for rail in (trunk, other):
        [error] = (each for each in rail.wire_rail.problems() if each.level == "ERROR")
        assert "the limit is 35°. Lead the branch away more gently" in error.message
    trunk.wire_rail.roll.enabled = True
    assert not trunk.wire_rail.roll.arrives


@pytest.mark.parametrize("degrees", [0, 80, -130])
def test_connect_adds_a_split_for_a_rail_that_cannot_make_one(degrees):
    trunk, other = y_of_rails(np.radians(degrees))
    ops.connect(end="START", to="SIDE")
    [branch] = set(all_rails()) - {trunk, other}
    assert bpy.context.active_object == other
    assert_open(trunk, branch)
    assert_joined(branch, other)
    assert np.sign(ball_path(branch)[-1, 0]) == (-1 if degrees < 0 else 1)


@pytest.mark.parametrize("carry", [False, True])
@pytest.mark.parametrize(
    ("degrees", "mirrored"), [(15, False), (50, True), (90, False), (-70, False)]
)
def test_the_up_kicker_connects_straight_into_a_side(degrees, mirrored, carry):
    trunk, turn = straight(2000, name="Trunk"), Matrix.Rotation(np.radians(degrees), 4, "Z")
    trunk.location.z = 40 * UNIT
    ops.add_starting_point(kind="UP_KICKER")
    kicker = bpy.context.active_object
    back = Matrix.Translation((0, -450 * UNIT, 0)) @ Matrix.Scale(
        -1 if mirrored else 1, 4, (1, 0, 0)
    )
    kicker.matrix_world = Matrix.Translation((0, 700 * UNIT, 0)) @ turn @ back
    select(trunk, kicker)
    update()
    start = ball_path(kicker)[0]
    ops.connect(carry=carry, to="SIDE" if carry else "NEAREST")
    [branch] = set(all_rails()) - {trunk, kicker}
    assert_open(trunk, branch)
    assert_joined(kicker, branch)
    assert carry or ball_path(kicker)[0] == pytest.approx(start, abs=0.01)
    assert roll_of(kicker, 1.5).arrives
    assert 'On "Trunk", at 2000: The ball arrives' in messages(kicker)
    assert {each.level for each in kicker.wire_rail.problems()} == {"NOTE"}
    assert not messages(trunk) + messages(branch)


@pytest.mark.parametrize("which", [0, 1])
def test_a_joint_stays_joined_as_either_rail_is_moved(which):
    pair = connected_pair()
    move_object(pair[which])
    assert_joined(*pair)
    for rail in pair:
        select(rail)
        ops.reverse()
    pair[1].location.z += 0.01
    assert_joined(*pair[::-1])


def test_connecting_back_replaces_the_link():
    first, second = connected_pair()
    select(second, first)
    ops.connect(end="END", to="START")
    assert (len(first.wire_rail.links), len(second.wire_rail.links)) == (1, 0)


def test_an_end_that_hooks_hold_says_why_it_cannot_follow():
    target, follower = connected_pair()
    looking.hook_end(follower).location.z = 0.01
    target.location.x += 0.02
    assert f'cannot follow "{target.name}". Hooks' in messages(follower)


def roll_of(rail, speed=1.0):
    select(rail)
    ops.test_roll(entry_speed=speed)
    return rail.wire_rail.roll


def test_a_joint_changes_nothing_of_a_ride():
    first, second = connected_pair()
    length = sum(state_of(rail).model.routes[0].length for rail in (first, second))
    whole = straight(length, np.radians(3), name="Whole")
    whole.location.x = 1
    across, along = roll_of(first), roll_of(whole)
    assert across.stop_distance == pytest.approx(length)
    assert (across.exit_speed, across.seconds) == pytest.approx(
        (along.exit_speed, along.seconds), rel=0.01
    )


@pytest.mark.parametrize("entered", ["Trunk", "Branch"])
def test_the_ball_goes_the_way_that_the_diverter_points(entered):
    trunk, branch = junction(BENT)
    for rail in (trunk, branch):
        branch.wire_rail.diverted = rail == branch
        assert roll_of(bpy.data.objects[entered]).arrives
        ride = current_trial(bpy.data.objects[entered], bpy.context.scene).decisive
        end = looking.transformed(ride.points[-1:], rail_to_world(bpy.data.objects[entered]))
        assert end[0] / UNIT == pytest.approx(ball_path(rail)[-1], abs=0.05)
        assert np.linalg.norm(np.diff(ride.points, axis=0), axis=1).max() < 25


def test_an_obstacle_on_the_next_rail_stops_the_ball_and_is_named_there():
    trunk, branch = junction(Case(merge=True, slope=0))
    assert roll_of(branch).arrives
    bpy.ops.mesh.primitive_cube_add(size=20 * UNIT, location=np.array([0, 800, SEAT]) * UNIT)
    assert not branch.wire_rail.roll.arrives
    assert 'On "Trunk", at 76' in messages(branch)
    assert not trunk.wire_rail.roll.enabled


def test_a_circuit_of_rails_is_ridden_once():
    knots, handles = np.array([[(400, 0, 0), (-400, 0, 0)], [(0, 530, 0), (0, -530, 0)]])
    halves = [rail_along(sign * knots, sign * handles) for sign in (1, -1)]
    for pair in (halves, halves[::-1]):
        select(*pair)
        ops.connect(end="END", to="START")
    halves[0].location.z = 0.005
    assert_joined(*halves)
    assert_joined(*halves[::-1])
    assert roll_of(halves[0], 2).stop_distance == pytest.approx(2 * np.pi * 400, rel=0.03)


@pytest.mark.parametrize("which", [0, 1], ids=["trunk", "branch"])
@pytest.mark.parametrize(
    "spoil",
    [
        lambda rail: rail.data.splines.clear(),
        lambda rail: setattr(rail.data.splines[0], "use_cyclic_u", True),
        lambda rail: setattr(rail, "scale", (1, 0, 1)),
        lambda rail: setattr(rail.wire_rail, "rails", 1),
        lambda rail: setattr(rail.wire_rail, "ball_diameter", 10),
        lambda rail: setattr(rail.wire_rail, "wire_diameter", float("nan")),
        lambda rail: setattr(rail.wire_rail, "kind", "RAMP"),
        lambda rail: setattr(rail.wire_rail, "kind", "TRACK"),
    ],
    ids=["empty", "closed", "flat", "one wire", "small ball", "nan", "ramp", "track"],
)
def test_a_spoilt_partner_leaves_the_other_built(which, spoil):
    rails = junction(BENT)
    other = rails[1 - which]
    other.wire_rail.roll.enabled = True
    spoil(rails[which])
    update()
    assert "failed inside" not in messages(other) + messages(rails[which])
    assert looking.tubes(other).data.polygons
    assert looking.collider(other).data.polygons


def test_an_override_of_a_library_keeps_its_junction_and_its_switch(tmp_path):
    collection = bpy.data.collections.new("Both")
    bpy.context.scene.collection.children.link(collection)
    for rail in junction():
        rail.users_collection[0].objects.unlink(rail)
        collection.objects.link(rail)
    update()
    path = looking.save(tmp_path / "junction.blend")
    looking.new_file()
    bpy.ops.wm.link(directory=f"{path}/Collection", filename="Both")
    bpy.data.collections["Both"].override_hierarchy_create(
        bpy.context.scene, bpy.context.view_layer, do_fully_editable=True
    )
    rails = {rail.name: rail for rail in all_rails() if rail.override_library}
    rails["Branch"].wire_rail.diverted = True
    assert_open(*rails.values())
    assert gaps(ball_path(rails["Branch"]), rails["Branch"].wire_rail.diverter_object).min() > 0


def test_keyframes_swing_the_blade_and_carry_the_junction():
    trunk, branch = junction()
    for frame, height in ((1, 0), (10, 15 * UNIT)):
        branch.wire_rail.diverted, trunk.location.z = frame > 1, height
        branch.keyframe_insert("wire_rail.diverted", frame=frame)
        trunk.keyframe_insert("location", frame=frame)
    for frame, free in ((1, trunk), (10, branch), (1, trunk)):
        bpy.context.scene.frame_set(frame)
        assert_open(trunk, branch)
        assert gaps(ball_path(free), branch.wire_rail.diverter_object).min() > 0
