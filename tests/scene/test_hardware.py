"""Fixtures that read the artist's meshes, and fixtures' own materials."""

import bpy  # isort: skip  # It brings `bmesh`.
import bmesh
import numpy as np
import pytest

from wire_rail.scene.state import state_of
from wire_rail.tests.scene.hardware import add, block
from wire_rail.tests.scene.looking import (
    UNIT,
    box,
    collider,
    load,
    local_points,
    push_undo,
    save,
    select,
    tubes,
    update,
    world_points,
)
from wire_rail.tests.scene.whereabouts import PLACES


def material(name):
    return bpy.data.materials.new(name)


def said(rail):
    update()
    return " ".join(each.message for each in rail.wire_rail.problems() if each.level != "NOTE")


def last_points(rail, count=8):
    update()
    return world_points(tubes(rail))[-count:] / UNIT


def painted(rail):
    """How many faces have each material."""
    update()
    mesh = tubes(rail).data
    names = [mesh.materials[face.material_index].name for face in mesh.polygons]
    return {name: names.count(name) for name in set(names) - {"Wire Rail Chrome"}}


def corners(mesh, count):
    """The last corners' UVs and normals."""
    uvs = [each.vector[:] for each in mesh.uv_layers[0].uv]
    return np.hstack([uvs, [each.vector[:] for each in mesh.corner_normals]])[-count:]


def away(**box):
    return block(**box, at=(300, 0, 0))


def test_copies_have_the_sources_shape_uvs_shading_and_materials(rail):
    source = away()
    for each in (material("Brass"), None, material("Rubber")):
        source.data.materials.append(each)
    for face in source.data.polygons:
        face.material_index, face.use_smooth = face.index % 3, face.index > 2
    fixture = add("OBJECT", source=source)
    fixture.distance, fixture.count, fixture.spacing, fixture.offset = 100, 3, 150, (7, -2)
    expected = [local_points(source.data) / UNIT + (7, y, -2) for y in (100, 250, 400)]
    assert last_points(rail, 24) == pytest.approx(np.vstack(expected), abs=1e-3)
    assert corners(tubes(rail).data, 24) == pytest.approx(corners(source.data, 24), abs=1e-3)
    assert painted(rail) == {"Brass": 6, "Rubber": 6}
    assert said(rail) == ""
    source.material_slots[2].material = material("Felt")
    assert painted(rail) == {"Brass": 6, "Felt": 6}
    fixture.material = material("Gold")
    assert painted(rail) == {"Gold": 18}


def test_a_source_counts_as_it_is_turned_and_scaled_but_not_placed(rail):
    source = away()
    source.rotation_euler.z, source.scale = 0.5, (-2, 1, 1)
    add("OBJECT", source=source)
    expected = world_points(source) / UNIT + (-300, 250, 0)
    assert last_points(rail) == pytest.approx(expected, abs=1e-3)
    mesh = tubes(rail).data
    assert not mesh.copy().validate()
    middle = last_points(rail).mean(axis=0) * UNIT
    assert all(
        np.dot(face.normal, np.subtract(face.center, middle)) > 0 for face in mesh.polygons[-6:]
    )


def test_moving_a_source_rebuilds_nothing(rail):
    source = add("OBJECT", source=away()).object.source
    before = state_of(rail).model
    source.location.x += 1
    update()
    assert state_of(rail).model is before


@pytest.mark.parametrize("has_modifier", [False, True])
@pytest.mark.parametrize("place", PLACES)
def test_it_follows_its_source_out_of_view(rail, tmp_path, place, has_modifier):
    source = away()
    if has_modifier:
        source.modifiers.new("Array", "ARRAY").relative_offset_displace = (0, 0, -1)
    PLACES[place](source)
    add("OBJECT", source=source)
    rows = 1 + has_modifier
    assert box(tubes(rail))[0, 2] == pytest.approx(-4 - 10 * rows, abs=1e-3)
    load(save(tmp_path / "rail.blend"))
    rail, source = bpy.data.objects[rail_name()], bpy.data.objects["Block"]
    for vertex in source.data.vertices:
        vertex.co.z *= 2
    update()
    assert box(tubes(rail))[0, 2] == pytest.approx(-8 - 20 * rows, abs=1e-3)
    source.scale.z = 0.5
    update()
    assert box(tubes(rail))[0, 2] == pytest.approx(-4 - 10 * rows, abs=1e-3)


def rail_name():
    return next(obj.name for obj in bpy.data.objects if obj.type == "CURVE")


def test_it_follows_its_source_in_edit_mode(rail):
    source = add("OBJECT", source=away()).object.source
    select(source)
    bpy.ops.object.mode_set(mode="EDIT")
    for vertex in bmesh.from_edit_mesh(source.data).verts:
        vertex.co.z *= 3
    bmesh.update_edit_mesh(source.data)
    assert last_points(rail)[:, 2].min() == pytest.approx(-42, abs=1e-3)


def test_a_material_that_nodes_set_is_kept(rail):
    tree = bpy.data.node_groups.new("Paint", "GeometryNodeTree")
    for way in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=way, socket_type="NodeSocketGeometry")
    kinds = "NodeGroupInput", "GeometryNodeSetMaterial", "NodeGroupOutput"
    first, paint, last = map(tree.nodes.new, kinds)
    paint.inputs["Material"].default_value = material("Enamel")
    tree.links.new(first.outputs[0], paint.inputs[0])
    tree.links.new(paint.outputs[0], last.inputs[0])
    source = away()
    source.modifiers.new("Nodes", "NODES").node_group = tree
    add("OBJECT", source=source)
    assert painted(rail) == {"Enamel": 6}


def deleted(rail, source):
    select(source)
    bpy.ops.object.delete()


def without_faces(rail, source):
    source.data.clear_geometry()
    source.data.vertices.add(3)
    source.data.update()


def dense(rail, source):
    source.modifiers.new("Array", "ARRAY").count = 13_000


def use(rail, source):
    rail.wire_rail.fixtures[0].object.source = source


def through_another_rail(rail, source):
    bpy.ops.wire_rail.add()
    other = bpy.context.active_object
    other.location.x = 1
    add("OBJECT", source=tubes(rail))
    use(rail, tubes(other))


FAULTS = {
    "deleted": (deleted, '"Block", that has been deleted'),
    "removed": (lambda _, source: bpy.data.objects.remove(source), "has no Source"),
    "no faces": (without_faces, '"Block", that has no faces'),
    "dense": (dense, "too large: it has 104,000 vertices"),
    "flat": (lambda _, source: setattr(source, "scale", (1, 0, 1)), "scale of 0"),
    "tubes": (lambda rail, _: use(rail, tubes(rail)), "this rail's own mesh"),
    "collider": (lambda rail, _: use(rail, collider(rail)), "this rail's own mesh"),
    "curve": (lambda rail, _: use(rail, rail), "is not a mesh"),
    "loop": (through_another_rail, "or is made from it"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_an_unusable_source_is_left_out_with_the_reason(rail, fault):
    bare, (spoil, words) = world_points(tubes(rail)), FAULTS[fault]
    spoil(rail, add("OBJECT", source=away()).object.source)
    update()
    [problem] = state_of(rail).render.problems
    assert problem.cause.startswith("Object 1 ")
    assert words in problem.cause
    assert np.array_equal(world_points(tubes(rail)), bare)


def test_a_source_at_the_wrong_scale_and_too_many_copies_are_named(rail):
    source = away()
    fixture = add("OBJECT", source=source, scale=100)
    assert "Object 1 is huge: 5,000 across, where the ball is 50" in said(rail)
    source.modifiers.new("Array", "ARRAY").count = 1000
    fixture.fill, fixture.spacing = True, 0.1
    assert "Count, or the detail of a Source" in said(rail)


def test_the_check_sees_an_object_to_its_surface(rail):
    add("OBJECT", source=away(low=(-60, -20, -30), high=(60, 20, -4)))
    floor = block((-200, 0, -50), (200, 500, -30), "Floor")
    assert said(rail) == ""
    floor.location.z = 2 * UNIT
    assert 'Object 1 runs through "Floor"' in said(rail)
    floor.location.z = 0
    block((45, 251, -80), (49, 255, -20), "Pin")  # Through the middle of one face.
    assert 'Object 1 runs through "Pin"' in said(rail)


def test_an_object_in_the_balls_way_stops_a_test_roll(rail):
    top = np.sqrt(28.25**2 - 15**2) + 25
    fixture = add("OBJECT", source=away(low=(-90, -40, top + 0.1), high=(90, 40, top + 9)))
    bpy.ops.wire_rail.test_roll(entry_speed=1)
    assert (said(rail), rail.wire_rail.roll.arrives) == ("", True)
    fixture.offset = (0, -3.1)
    assert "Object 1 is in the ball's way" in said(rail)
    assert "The ball stops. Object 1 cuts 3.0 into the ball" in said(rail)


def test_another_rails_ball_and_the_check_see_a_tab_and_a_thick_ring(rail):
    add("TAB").distance = 100
    ring = add("RING")
    ring.distance = 300
    block((48, 90, -30), (70, 110, -4), "Wall")
    block((35, 290, -40), (90, 310, 90), "Board").location.x = 8 * UNIT
    assert 'Tab 1 runs through "Wall". Move one of the two, or make it the tab\'s Post' in said(
        rail
    )
    assert "Board" not in said(rail)
    ring.wire_diameter = 12
    assert "Ring 2 runs" in said(rail)


def test_a_tab_stays_on_its_post(rail):
    post = block((-9, -9, -80), (9, 9, -30), "Post", at=(70, 260, 0))
    add("TAB", post_object=post)
    for _ in range(2):
        screw_tip = last_points(rail, 2 * 20 + 2)[0]
        assert screw_tip == pytest.approx(np.array(post.location) / UNIT - (0, 0, 30), abs=1e-3)
        assert said(rail) == ""
        post.location.x, post.location.z, rail.location.z = -90 * UNIT, 10 * UNIT, 15 * UNIT
    select(post)
    bpy.ops.object.delete()
    assert 'Tab 1 has a Post, "Post", that has been deleted' in said(rail)


@pytest.mark.parametrize(("from_end", "distance"), [(False, 420), (True, 80)])
def test_picking_a_post_slides_the_tab_to_it(rail, from_end, distance):
    add("TAB")
    tab = add("TAB")
    tab.from_end = from_end
    tab.tab.post_object = block((-9, 400, -80), (9, 440, -30), at=(70, 0, 0))
    assert tab.distance == pytest.approx(distance, abs=0.5)
    bpy.ops.wire_rail.fixture_apply_to_all()
    assert rail.wire_rail.fixtures[0].tab.post_object is None
    assert said(rail) == ""


@pytest.mark.parametrize("operator", ["reverse", "mirror"])
def test_reverse_keeps_the_hardware_and_mirror_reflects_it(rail, operator):
    rail.location.z = 16 * UNIT
    add("OBJECT", source=away(), rotation=(0.1, 0, 0.3)).distance = 100
    add("TAB").solder_size = 0
    add("FLAP")
    before = world_points(tubes(rail)) / UNIT
    if operator == "reverse":
        bpy.ops.wire_rail.reverse()
    else:
        bpy.ops.wire_rail.mirror(axis="X", centre=0)
        before[:, 0] *= -1
    update()
    after = world_points(tubes(rail)) / UNIT
    assert np.linalg.norm(before[:, None] - after, axis=2).min(axis=1).max() < 0.02


def test_a_flap_lies_on_a_playfield_and_the_check_covers_it(rail):
    rail.location.z = 8 * UNIT
    block((-300, -300, -20), (300, 600, 0), "Playfield")
    add("FLAP")
    bpy.ops.wire_rail.test_roll(entry_speed=1)
    assert (said(rail), rail.wire_rail.roll.arrives) == ("", True)
    peg = block((-2, -62, 0), (2, -58, 20), "Peg")
    assert '"Peg" cuts' in said(rail)
    assert 'Flap 1 runs through "Peg"' in said(rail)
    assert not rail.wire_rail.roll.arrives
    assert rail.wire_rail.roll.stop_distance < -60
    peg.hide_viewport = True
    assert rail.wire_rail.roll.arrives


def test_fixtures_and_solder_have_their_own_materials(rail, tmp_path):
    settings, brass = rail.wire_rail, material("Brass")
    bare = len(tubes(rail).data.polygons)
    add("RING").solder_size = 0
    update()
    ring = len(tubes(rail).data.polygons) - bare
    settings.fixtures[0].material = brass
    assert painted(rail) == {"Brass": ring}
    settings.fixtures[0].solder_size, settings.solder_material = 1, material("Tin")
    add("HAIRPIN").material = brass
    add("FLAP").material = material("Steel")
    found = painted(rail)
    assert found["Brass"] > ring
    assert found["Tin"] == len(tubes(rail).data.polygons) - bare - found["Brass"] - found["Steel"]
    assert len(tubes(rail).material_slots) == 4

    push_undo()
    tubes(rail).material_slots["Brass"].material = material("Copper")
    assert painted(rail)["Copper"] == found["Brass"]
    assert settings.fixtures[1].material.name == "Copper"
    push_undo()
    bpy.ops.ed.undo()
    assert painted(bpy.data.objects[rail_name()]) == found
    load(save(tmp_path / "rail.blend"))
    rail = bpy.data.objects[rail_name()]
    assert painted(rail) == found
    bpy.data.materials.remove(bpy.data.materials["Tin"])
    assert painted(rail).keys() == {"Brass", "Steel"}
    assert not state_of(rail).hand_work


def test_a_slot_of_the_artists_moves_along(rail):
    tubes(rail).data.materials.append(material("Tape"))
    add("RING").material = material("Brass")
    update()
    assert [slot.name for slot in tubes(rail).material_slots][1:] == ["Brass", "Tape"]


def test_a_baked_ball_starts_on_the_ground_at_the_flaps_lip(rail):
    rail.location.z = 4 * UNIT
    add("FLAP")
    before = set(bpy.data.objects)
    bpy.ops.wire_rail.bake_roll(entry_speed=1)
    [ball] = set(bpy.data.objects) - before
    bpy.context.scene.frame_set(bpy.context.scene.frame_start)
    assert np.array(ball.matrix_world.translation) / UNIT == pytest.approx((0, -80, 25), abs=0.1)
