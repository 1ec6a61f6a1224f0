"""Keyframes and drivers stay with their layout, fixture or strip."""

import bpy
import numpy as np
import pytest
from mathutils import Vector
from mathutils.kdtree import KDTree

from wire_rail.properties.animation import curves_of
from wire_rail.tests.scene.looking import UNIT, select, tubes, update, world_points

ops = bpy.ops.wire_rail


def key(item, name, first, last, index=-1):
    """Keys frames 1 and 10."""
    for frame, value in ((10, last), (1, first)):
        setattr(item, name, value)
        item.keyframe_insert(name, index=index, frame=frame)


def drive(item, name, expression, index=-1):
    driver = item.driver_add(name, index).driver
    driver.expression = expression
    return driver


def read_from(driver, rail, path):
    variable = driver.variables.new()
    variable.targets[0].id, variable.targets[0].data_path = rail, path


def at(frame, items, name):
    bpy.context.scene.frame_set(frame)
    return pytest.approx([getattr(item, name) for item in items], abs=1e-3)


@pytest.fixture
def rings(rail):
    for distance in (100, 200, 300):
        ops.fixture_add(kind="RING")
        rail.wire_rail.fixtures[-1].distance = distance
    return rail.wire_rail.fixtures


def remove_fixture(rail, index):
    rail.wire_rail.active_fixture_index = index
    ops.fixture_remove()


@pytest.mark.parametrize("how", ["keys", "driver", "nla"])
@pytest.mark.parametrize(("removed", "left"), [(0, [250, 300]), (1, [100, 300]), (2, [100, 250])])
def test_removing_a_fixture(rail, rings, how, removed, left):
    if how == "driver":
        drive(rings[1], "distance", "frame * 25")
    else:
        key(rings[1], "distance", 200, 250)
    if how == "nla":
        data = rail.animation_data
        data.nla_tracks.new().strips.new("Slide", 1, data.action)
        data.action = None
    remove_fixture(rail, removed)
    assert left == at(10, rings, "distance")


def test_a_rail_that_shares_the_action_keeps_its_own_animation(rail, rings):
    key(rings[1], "distance", 200, 250)
    twin = rail.copy()
    bpy.context.scene.collection.objects.link(twin)
    remove_fixture(rail, 0)
    assert at(10, rings, "distance") == [250, 300]
    assert at(10, twin.wire_rail.fixtures, "distance") == [100, 250, 300]


def test_other_drivers_go_on_reading_the_same_fixture(scene, rail, rings):
    lamps = [bpy.data.objects.new("Lamp", None) for _ in range(2)]
    for index, lamp in enumerate(lamps):
        scene.collection.objects.link(lamp)
        read_from(drive(lamp, "location", "var", 0), rail, f"wire_rail.fixtures[{index}].distance")
    update()
    remove_fixture(rail, 0)
    rings[0].distance = 222
    scene.frame_set(2)
    assert lamps[1].location.x == 222
    assert lamps[0].location.x != 222


@pytest.mark.parametrize("how", ["keys", "driver"])
def test_a_duplicate_moves_beside_its_original(rail, rings, how):
    if how == "keys":
        key(rings[0], "distance", 100, 145)
    else:
        drive(rings[0], "distance", "95 + 5 * frame")
    bpy.context.scene.frame_set(1)
    rail.wire_rail.active_fixture_index, rings[0].spacing = 0, 30
    ops.fixture_duplicate()
    assert at(1, rings, "distance") == [100, 200, 300, 130]
    assert at(10, rings, "distance") == [145, 200, 300, 175]


def test_measuring_from_the_other_end_keeps_the_motion(rail, rings):
    key(rings[0], "distance", 100, 150)
    ops.measure_from(item=rings[0].path_from_id(), from_end=True)
    assert at(10, rings[:1], "distance") == [350]


@pytest.mark.parametrize(("removed", "left"), [(0, [0, 350]), (1, [0, 150]), (2, [0, 350])])
def test_removing_a_layout(rail, removed, left):
    layouts = rail.wire_rail.layouts
    for first in (300, 100):
        ops.layout_add(distance=first)
        key(layouts[-1], "distance", first, first + 50)
    rail.wire_rail.active_layout_index = removed
    ops.layout_remove()
    assert left == at(10, layouts, "distance")


def test_a_duplicate_layout_is_animated_too(rail):
    layouts = rail.wire_rail.layouts
    key(layouts[0].wires[3], "offset", (30, 30), (40, 35))
    ops.layout_duplicate()
    bpy.context.scene.frame_set(10)
    assert [layout.wires[3].offset[:] for layout in layouts] == [(40, 35)] * 2


def test_a_wire_keeps_its_keys_when_its_number_changes(rail):
    settings = rail.wire_rail
    key(settings.layouts[0].wires[2], "offset", (-30, 30), (-45, 30))
    key(settings.layouts[0].wires[3], "offset", (30, 30), (40, 35))
    for rails, guides in ((3, [(40, 35)]), (4, [(-45, 30), (40, 35)])):
        bpy.context.scene.frame_set(1)
        settings.rails = rails
        bpy.context.scene.frame_set(10)
        assert [wire.offset[:] for wire in settings.layouts[0].wires[2:]] == guides


@pytest.mark.parametrize("by_name", [False, True])
def test_removing_and_mirroring_a_strip(scene, by_name):
    ops.add_piece(preset="STREET", shape="STRAIGHT")
    track = bpy.context.active_object
    strips = track.wire_rail.strips
    name = strips[1].name
    for frame, offset in ((10, 3), (1, 2)):
        strips[1].offset = offset
        address = f'"{name}"' if by_name else 1
        track.keyframe_insert(f"wire_rail.strips[{address}].offset", frame=frame)
    others = [strip.offset for strip in strips[2:]]
    ops.strip_remove()
    ops.strip_mirror()
    assert at(10, strips, "offset") == [3, *others, -3]


def assert_reverse_keeps_every_frame(rail):
    def shapes():
        for frame in (1, 4, 10):
            bpy.context.scene.frame_set(frame)
            mesh = tubes(rail).data
            yield world_points(tubes(rail)) / UNIT, sum(face.area for face in mesh.polygons)

    before = list(shapes())
    assert np.abs(before[0][0].sum(axis=0) - before[-1][0].sum(axis=0)).max() > 10
    bpy.context.scene.frame_set(1)
    select(rail)
    ops.reverse()
    for (old, old_area), (new, new_area) in zip(before, shapes(), strict=True):
        assert new_area == pytest.approx(old_area, rel=2e-3)
        search = KDTree(len(old))
        for index, point in enumerate(old):
            search.insert(point, index)
        search.balance()
        # Rows may fall elsewhere along a wire, which runs along Y.
        across = [np.abs(search.find(point)[0] - point)[[0, 2]].max() for point in map(Vector, new)]
        assert max(across) < 2


def test_reverse_keeps_animated_layouts(rail):
    layouts = rail.wire_rail.layouts
    for distance in (150, 350):
        ops.layout_add(distance=distance)
    key(layouts[0].wires[3], "offset", (30, 30), (50, 40))
    key(layouts[1], "distance", 150, 250)
    key(layouts[0].wires[3], "move_end", 1, 0.6)
    layouts[0].wires[3].easing = "EASE_IN"
    drive(layouts[2].wires[2], "offset", "-28 - 2 * frame", 0)
    assert_reverse_keeps_every_frame(rail)


def test_reverse_keeps_animated_fixtures(rail):
    rail.location.z = 100 * UNIT
    for kind in ("RING", "CRADLE", "STAND", "TRIM"):
        ops.fixture_add(kind=kind)
    ring, cradle, stand, trim = rail.wire_rail.fixtures
    ring.ring.cutout.enabled, cradle.distance, stand.distance = True, 350, 420
    key(ring, "distance", 100, 180)
    key(ring.ring.cutout, "start", 1, 0.2)
    key(cradle.cradle, "left_length", 20, 70)
    key(cradle, "offset", (0, 0), (9, -5))
    key(stand.stand, "foot_position", (0, 0, -50), (40, 30, -50))
    key(stand.stand, "side", "LEFT", "RIGHT")
    key(trim.trim, "lengths", (0,) * 6, (0, 0, 40, 0, 0, 0))
    assert_reverse_keeps_every_frame(rail)


@pytest.mark.parametrize("kind", ["SCRIPTED", "AVERAGE"])
def test_reverse_keeps_a_strip_that_is_driven_by_another(scene, kind):
    ops.add_piece(preset="STREET", shape="STRAIGHT")
    track = bpy.context.active_object
    strips = track.wire_rail.strips
    key(strips[0], "offset", 1, 2)
    driver = drive(strips[1], "offset", "var")
    driver.type = kind
    read_from(driver, track, "wire_rail.strips[0].offset")
    assert at(10, strips[:2], "offset") == [2, 2]
    ops.reverse()
    assert at(1, strips[:2], "offset") == [-1, -1]


@pytest.mark.parametrize("extra", ["LIMITS", "NOISE", "FNGENERATOR", "CYCLES", "samples"])
def test_a_curve_that_is_more_than_its_keys_is_reversed_and_copied(scene, rail, rings, extra):
    key(rings[0], "offset", (10, 0), (40, 0), index=0)
    [curve] = curves_of(rail.animation_data)
    if extra == "samples":
        curve.convert_to_samples(1, 10)
    elif extra == "LIMITS":
        limits = curve.modifiers.new(extra)
        limits.use_min_y, limits.min_y = True, 20
    else:
        curve.modifiers.new(extra)

    def offsets(index):
        return [(scene.frame_set(frame), rings[index].offset[0])[1] for frame in (1, 4, 8, 13)]

    before = np.array(offsets(0))
    for sign in (-1, 1, -1):
        ops.reverse()
        assert offsets(0) == pytest.approx(sign * before, abs=1e-3)
    rail.wire_rail.active_fixture_index = 0
    ops.fixture_duplicate()
    assert offsets(3) == pytest.approx(-before, abs=1e-3)
