"""A rail knows what is in its ball's way, and what its metal runs through."""

import os
import re

import bpy
import numpy as np
import pytest
from mathutils import Euler, Matrix

from wire_rail.geometry.edit.starting_points import STARTING_POINTS
from wire_rail.scene import clearance
from wire_rail.scene.create import create_rail
from wire_rail.scene.state import state_of
from wire_rail.tests.geometry import shapes
from wire_rail.tests.scene.looking import UNIT, select, set_length, update, world_points

ops = bpy.ops.wire_rail
SEAT = np.sqrt(28.25**2 - 15**2)  # The ball's centre, above the default floor wires.
TOP = SEAT + 25


def said(rail):
    return [each for each in rail.wire_rail.problems() if each.level != "NOTE"]


def cuts(rail):
    """Each finding about the ball: its object, depth, start and end."""
    found = (
        (re.match(r'"(.+)" cuts (\S+) into the ball', each.message), each) for each in said(rail)
    )
    return [(match[1], float(match[2]), each.start, each.end) for match, each in found if match]


def box(name, low, high):
    bpy.ops.mesh.primitive_cube_add(size=1, location=np.add(low, high) / 2 * UNIT)
    obj = bpy.context.active_object
    obj.name, obj.scale = name, np.subtract(high, low) * UNIT
    return obj


def playfield():
    bpy.ops.mesh.primitive_plane_add(size=4)
    bpy.context.active_object.name = "Playfield"
    return bpy.context.active_object


def along(*points, name="Other"):
    rail = create_rail(bpy.context, name, [shapes.poly(*points)])
    update()
    select(rail)
    return rail


@pytest.fixture
def toy(rail):
    """It hangs 3 into the top of the ball, from 200 to 300 along the rail."""
    return box("Toy", (-10, 200, TOP - 3), (10, 300, 90))


def test_a_finding_names_the_object_the_stretch_and_the_depth(rail, toy):
    [(name, depth, start, end)] = cuts(rail)
    lead = np.sqrt(24.75**2 - 22**2)
    assert (name, depth) == ("Toy", 3.0)
    assert (start, end) == pytest.approx((200 - lead, 300 + lead), abs=4.5)
    assert said(rail)[0].level == "WARNING"


def test_the_tightest_gap(rail, toy):
    toy.location.z += 10 * UNIT
    assert not said(rail)
    gap = state_of(rail).clearance.tightest
    assert (gap.name, gap.size) == ('"Toy"', pytest.approx(7, abs=0.05))
    assert 200 <= gap.distance <= 300


def edit_toy(toy):
    select(toy)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.transform.translate(value=(0, 0, 9 * UNIT))


def raise_vertices(toy):
    toy.data.transform(Matrix.Translation((0, 0, 0.3)))
    toy.data.update()


def delete(toy):
    bpy.data.objects.remove(toy)


def narrow(toy):
    bpy.context.scene.wire_rail.obstacles = bpy.data.collections.new("Nothing")


@pytest.mark.parametrize(
    "change",
    [
        lambda toy: setattr(toy.location, "x", 1),
        lambda toy: toy.hide_set(True),
        lambda toy: setattr(toy, "hide_viewport", True),
        lambda toy: setattr(toy.modifiers.new("Shrink", "DISPLACE"), "strength", -0.6),
        *(delete, edit_toy, raise_vertices, narrow),
    ],
)
def test_findings_follow_the_other_object_and_rebuild_nothing(rail, toy, change):
    assert cuts(rail)
    state = state_of(rail)
    model, written = state.model, dict(state.written)
    change(toy)
    assert not cuts(rail)
    assert state.model is model
    assert all(state.written[role] is written[role] for role in written)


def test_findings_follow_the_frame(scene, rail, toy):
    for frame, x in ((1, 0), (2, 1)):
        toy.location.x = x
        toy.keyframe_insert("location", frame=frame)
    for frame in (1, 2, 1):
        scene.frame_set(frame)
        assert bool(cuts(rail)) == (frame == 1)


def test_obstacles_narrow_the_meshes_but_never_the_rails(scene, rail, toy):
    box("Glass", (-90, 0, TOP - 1), (90, 90, 99))
    along((-200, 420, 40), (200, 420, 40))
    scene.wire_rail.obstacles = bpy.data.collections.new("Toys")
    scene.wire_rail.obstacles.objects.link(toy)
    assert {name for name, *_ in cuts(rail)} == {"Toy", "Other"}


@pytest.mark.parametrize("kind", ["collection", "vertices", "bevelled curve"])
def test_instances_and_other_kinds_of_object(scene, rail, toy, kind):
    toy.location.x = 1
    if kind == "collection":
        group = bpy.data.collections.new("Group")
        group.objects.link(toy)
        bpy.ops.object.collection_instance_add(collection="Group", location=(-1, 0, 0))
    elif kind == "vertices":
        toy.parent = bpy.data.objects.new("Group", bpy.data.meshes.new("Places"))
        toy.parent.data.from_pydata([(-1, 0, 0), (3, 0, 0)], [], [])
        toy.parent.instance_type = "VERTS"
        scene.collection.objects.link(toy.parent)
    else:
        bpy.ops.curve.primitive_bezier_circle_add(
            radius=0.1, location=(0.1, 0.13, (TOP + 7) * UNIT)
        )
        bpy.context.active_object.data.bevel_depth = 10 * UNIT
    [(name, depth, *_)] = cuts(rail)
    assert depth == pytest.approx(3, abs=0.3)
    assert name == ("BézierCircle" if kind == "bevelled curve" else 'Toy" in "Group')


def test_another_rails_fixtures_count(rail):
    bridge = along((-200, 250, 150), (200, 250, 150))
    assert not said(rail)
    ops.fixture_add(kind="STAND")
    bridge.wire_rail.fixtures[0].distance = 200
    assert [name for name, *_ in cuts(rail)] == ["Other"]


def test_wires_that_cross_another_rails(rail):
    rail.wire_rail.use_collider = False
    other = along((-200, 250, 2), (200, 250, 2))
    for one, name in ((rail, "Other"), (other, "Rail")):
        assert any(each.message.startswith(f'A wire runs through "{name}"') for each in said(one))
    assert not cuts(rail)


def test_a_leg_through_a_plastic_but_not_a_foot_on_its_ground(rail):
    rail.location.z = 200 * UNIT
    ops.fixture_add(kind="STAND")
    floor = playfield()
    assert not said(rail)
    rail.wire_rail.fixtures[0].stand.ground_object = floor
    floor.rotation_euler.x = 0.2
    assert not said(rail)
    box("Plastic", (-100, 150, 100), (100, 350, 102))
    [problem] = said(rail)
    assert re.match(r'Stand.* runs through "Plastic"', problem.message)
    assert (problem.start, problem.end) == pytest.approx((250, 250))


@pytest.mark.parametrize(("drop", "is_under"), [(50, False), (110, True)])
def test_an_elbow_that_ends_under_the_playfield(rail, drop, is_under):
    rail.location.z = 100 * UNIT
    ops.fixture_add(kind="ELBOW")
    rail.wire_rail.fixtures[0].elbow.drop_length = drop
    playfield()
    assert ["Elbow" in each.message for each in said(rail)] == [True] * is_under


@pytest.mark.parametrize("end", [3, 0, -8])
@pytest.mark.parametrize("backwards", [False, True])
def test_a_ball_may_roll_off_on_to_the_playfield(scene, end, backwards):
    playfield()
    rail = along(*[(0, 0, 90), (0, 700, end)][:: -1 if backwards else 1])
    assert not said(rail)
    assert state_of(rail).clearance.tightest is None
    box("Post", (-5, 680, -1), (5, 690, 40))
    assert [name for name, *_ in cuts(rail)] == ["Post"]


@pytest.mark.parametrize(
    "heights", [(0, 0, 0), (90, -5, 90), (90, 0, -90), (90, -20), (90, -4, -4)]
)
def test_but_not_lie_in_it_dip_into_it_or_dive_through_it(scene, heights):
    playfield()
    rail = along(*((0, 900 * step, z) for step, z in enumerate(heights)))
    assert [name for name, *_ in cuts(rail)] == ["Playfield"]


def test_a_joint_is_no_finding(rail):
    ops.add()
    other = bpy.context.active_object
    other.location = (30 * UNIT, 600 * UNIT, -10 * UNIT)
    select(rail, other)
    ops.connect()
    for each in (rail, other):
        assert not said(each)
        assert state_of(each).clearance.tightest is None


@pytest.mark.parametrize("kind", STARTING_POINTS)
def test_no_starting_point_has_a_finding_on_a_plain_playfield(scene, kind):
    playfield()
    ops.add_starting_point(kind=kind)
    assert said(bpy.context.active_object) == []


def test_a_new_rail_has_no_finding_in_the_default_scene(scene):
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    ops.add()
    assert "Cube" in bpy.data.objects
    assert bpy.context.active_object.wire_rail.problems() == []


def test_nothing_is_checked_until_someone_asks(rail, toy, monkeypatch):
    monkeypatch.setattr(clearance, "Scenery", None)
    set_length(rail, 800)
    toy.location.x = 0.001
    update()
    assert state_of(rail).checked is None


@pytest.mark.parametrize(
    ("height", "is_found"), [(0, False), (0.02, False), (0.3, True), (-0.3, True), (6, False)]
)
@pytest.mark.parametrize("one_curve", [False, True])
def test_track_through_track(scene, height, is_found, one_curve):
    lines = [shapes.poly((-30, 0, 0), (30, 0, 0)), shapes.poly((0, -30, height), (0, 30, height))]
    for splines in [lines] if one_curve else [lines[:1], lines[1:]]:
        track = create_rail(bpy.context, "Track", splines, preset="RAILWAY")
    found = said(track)
    assert len(found) == is_found
    if is_found:
        assert f"0.30 {'above' if height > 0 else 'below'}" in found[0].message
        assert found[0].start < 30 < found[0].end


@pytest.mark.parametrize(("climb", "is_found"), [(0, False), (0.4, True), (9, False)])
def test_track_through_itself(scene, climb, is_found):
    t = np.linspace(-1.6, 1.6, 80)
    loop = shapes.poly(*np.c_[40 * t * (t * t - 1), 40 * t * t, climb * t / 2])
    found = said(create_rail(bpy.context, "Track", [loop], preset="RAILWAY"))
    assert ["through itself" in each.message for each in found] == [True] * is_found


def test_joined_pieces_of_track_are_no_finding(scene):
    for shape in ("STRAIGHT", "SWITCH_LEFT", "RIGHT", "STRAIGHT"):
        ops.add_piece(preset="RAILWAY", shape=shape)
    assert not [each for obj in scene.objects for each in said(obj)]


def distances_to_triangles(points, triangles):
    """(points,): to the nearest face, edge or corner, with no search."""
    offsets = points[:, None, None] - triangles
    edges = np.roll(triangles, -1, axis=1) - triangles
    normals = np.cross(edges[:, 0], edges[:, 1])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    shares = ((offsets * edges).sum(-1) / (edges * edges).sum(-1)).clip(0, 1)
    to_edges = np.linalg.norm(offsets - shares[..., None] * edges, axis=-1).min(axis=-1)
    over = ((offsets * np.cross(normals[:, None], edges)).sum(-1) >= 0).all(axis=-1)
    return np.where(over, np.abs((offsets[:, :, 0] * normals).sum(-1)), to_edges).min(axis=1)


@pytest.mark.parametrize("first", range(0, int(os.environ.get("RANDOM_SCENES", "40")), 20))
def test_against_brute_force(scene, first):
    cut = clear = 0
    for seed in range(first, first + 20):
        bpy.data.batch_remove(bpy.data.objects)
        for depth, reported in random_scene(np.random.default_rng(seed)):
            assert reported[depth > 0.5].all(), seed
            assert not reported.any() or depth[reported].max() > -0.5, seed
            cut, clear = cut + (depth.max() > 0.5), clear + (-8 < depth.max() < -0.5)
    assert cut > 5
    assert clear > 3


def random_scene(random):
    """For each obstacle: how deep it cuts at each distance, and whether a finding covers that."""
    radius, slope = random.uniform(150, 600), random.uniform(-0.2, 0.2)
    angles = np.linspace(0, 600 / radius, 120)
    points = radius * np.c_[np.cos(angles) - 1, np.sin(angles), slope * angles]
    rail = along(*points)
    rail.location, rail.rotation_euler = random.normal(size=3), random.normal(0, 0.5, 3)
    update()
    to_world = np.array(rail.matrix_world)

    distances = np.arange(0, 600 * np.hypot(1, slope), 1.0)
    at = distances / np.hypot(1, slope) / radius
    up = np.c_[slope * np.sin(at), -slope * np.cos(at), np.ones(len(at))] / np.hypot(1, slope)
    centres = radius * np.c_[np.cos(at) - 1, np.sin(at), slope * at] + SEAT * up
    centres = (centres * UNIT @ to_world[:3, :3].T + to_world[:3, 3]) / UNIT

    obstacles = []
    for _ in range(5):
        add = random.choice([bpy.ops.mesh.primitive_cube_add, bpy.ops.mesh.primitive_plane_add])
        add(size=1)
        obj, away = bpy.context.active_object, random.normal(size=3)
        obj.scale, obj.rotation_euler = (
            random.uniform(-60, 60, 3) * UNIT,
            Euler(random.normal(size=3)),
        )
        place = centres[random.integers(100, 500)] + away / np.linalg.norm(away) * random.uniform(
            25, 55
        )
        obj.location = place * UNIT
        obstacles.append(obj)
    found = cuts(rail)
    for obj in obstacles:
        corners = np.array([triangle.vertices for triangle in obj.data.loop_triangles])
        depth = 25 - distances_to_triangles(centres, world_points(obj)[corners] / UNIT)
        reported = np.zeros(len(distances), bool)
        for name, told, start, end in found:
            if name == obj.name:
                inside = (distances > start - 4.6) & (distances < end + 4.6)
                assert told == pytest.approx(depth[inside].max(), abs=0.3 if told < 20 else 1)
                reported |= inside
        yield depth, reported


@pytest.mark.parametrize(("depth", "stops"), [(0.3, False), (0.8, True), (10, True)])
def test_a_test_roll_stops_at_what_cuts_into_the_ball(rail, depth, stops):
    roll = rail.wire_rail.roll
    ops.test_roll(entry_speed=1)
    assert roll.arrives
    toy = box("Toy", (-10, 200, TOP - depth), (10, 300, 90))
    assert roll.arrives != stops
    if stops:
        first_touch = 200 - np.sqrt(24.5**2 - (25 - depth) ** 2)
        assert roll.stop_distance == pytest.approx(first_touch, abs=4.5)
        assert any(each.message.startswith('The ball stops. "Toy"') for each in said(rail))
    toy.hide_set(True)
    assert roll.arrives


def test_a_spiral_that_cuts_into_its_ball_neither_arrives_nor_exports(scene, tmp_path):
    angles = np.linspace(0, 4 * np.pi, 300)
    rail = along(*np.c_[200 * np.cos(angles), 200 * np.sin(angles), -30 * angles / (2 * np.pi)])
    with pytest.raises(RuntimeError, match=r"another stretch cuts 1\d\.\d into the ball"):
        ops.export(filepath=str(tmp_path / "spiral.glb"))
    ops.test_roll(entry_speed=0.5)
    assert not rail.wire_rail.roll.arrives


def test_no_finding_is_stale_at_export(rail, toy, tmp_path, capfd):
    select(rail)
    for x, is_told in ((0, True), (1, False), (0, True)):
        toy.location.x = x
        ops.export(filepath=str(tmp_path / "rail.glb"))
        assert ('"Toy" cuts' in capfd.readouterr().out) == is_told


def test_a_rail_sees_an_instance_of_itself(rail):
    group = bpy.data.collections.new("Group")
    group.objects.link(rail)
    place = np.multiply((250, 250, 10), UNIT)
    bpy.ops.object.collection_instance_add(
        collection="Group", location=place, rotation=(0, 0, 1.57)
    )
    assert [name for name, *_ in cuts(rail)] == ['Rail" in "Group']


def test_a_wide_flare_hides_nothing_further_on(scene):
    angles = np.linspace(0, 4 * np.pi, 200)
    turns = np.c_[60 * np.cos(angles), 60 * np.sin(angles), -35 * angles / (2 * np.pi)]
    rail = along((60, -300, 25), *turns)
    ops.flare_mouth(end="START", widening=80)
    assert any("another stretch" in each.message and each.level == "ERROR" for each in said(rail))


def test_a_roll_stops_at_a_wall_with_the_collider_off_too(rail, toy):
    rail.wire_rail.use_collider = False
    select(rail)
    ops.test_roll(entry_speed=1)
    assert not rail.wire_rail.roll.arrives


@pytest.mark.parametrize(("front", "arrives"), [(-10, True), (15, True), (80, False)])
def test_a_ball_rolls_out_of_what_overlaps_its_entry(rail, front, arrives):
    box("Ramp", (-40, -100, 10), (40, front, 12))
    select(rail)
    ops.test_roll(entry_speed=1)
    assert ([name for name, *_ in cuts(rail)], rail.wire_rail.roll.arrives) == (["Ramp"], arrives)


def test_a_roll_in_another_scene_has_that_scenes_pitch(scene, rail):
    scene.wire_rail.playfield_pitch = 0.2
    ops.test_roll(entry_speed=0.3)
    bpy.ops.scene.new(type="NEW")
    assert not rail.wire_rail.roll.arrives
    assert "stalls" in said(rail)[0].message


@pytest.mark.parametrize(("height", "depth"), [(50, 62 - (50 + SEAT - 25)), (64, 0), (200, 0)])
@pytest.mark.usefixtures("scene")
def test_a_ramps_invisible_guards_cut_a_ball_that_passes_over_them(height, depth):
    ramp = create_rail(bpy.context, "Ramp", [shapes.poly((0, 0, 0), (0, 900, 0))], preset="RAMP")
    rail = along((-400, 450, height), (400, 450, height))
    expected = [f'The collider of "Ramp" cuts {depth:.1f} into the ball'] * bool(depth)
    assert [each.message.split(". ")[0] for each in said(rail)] == expected
    ops.test_roll(entry_speed=1)
    assert rail.wire_rail.roll.arrives == (not depth)
    ramp.wire_rail.use_collider = False
    update()
    assert not said(rail)


def test_guards_far_above_a_rails_wires_are_found_and_so_is_their_removal(rail):
    rail.wire_rail.guard_height = 200
    above = along((-400, 250, 200), (400, 250, 200))
    [finding] = said(above)
    assert finding.message.startswith(f'The collider of "{rail.name}"')
    assert (finding.start + finding.end) / 2 == pytest.approx(400, abs=3)
    rail.wire_rail.guard_height = 100
    update()
    assert not said(above)
