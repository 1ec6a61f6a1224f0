"""Ramps in the scene: their tools, and the joints that they make with wire rails."""

import bpy
import numpy as np
import pytest
from mathutils.bvhtree import BVHTree

from wire_rail.scene.create import create_rail
from wire_rail.tests.exchange.exporting import reimported
from wire_rail.tests.exchange.ramps import add_width, shot
from wire_rail.tests.exchange.shapes import assert_same_surface, rail_along, straight
from wire_rail.tests.exchange.test_joints import clearance_of_open_edges
from wire_rail.tests.geometry.shapes import poly
from wire_rail.tests.operators.rails import furthest_apart, surface
from wire_rail.tests.scene.looking import (
    UNIT,
    assert_box,
    collider,
    select,
    tubes,
    update,
    world_points,
)

pytestmark = pytest.mark.usefixtures("scene")


def climbing_ramp(name="Ramp"):
    points, handles = [(0, 0, 0), (200, 450, 80)], [(0, 200, 0), (120, 60, 20)]
    return rail_along(points, handles, name, preset="RAMP")


def messages(rail):
    return [problem.message for problem in rail.wire_rail.problems()]


def searched(triangles):
    faces = np.arange(triangles.size // 3).reshape(-1, 3)
    return BVHTree.FromPolygons(triangles.reshape(-1, 3).tolist(), faces.tolist())


def assert_seamless(folder, *rails):
    """One shape, which touches the ball all along both paths and has no open edge near it."""
    found = reimported(folder, "GLTF", *rails, two_sided=False)
    [triangles] = found.colliders.values()
    search = searched(triangles)
    for point in np.vstack([*found.paths.values()]):
        assert search.find_nearest(point)[3] == pytest.approx(25, abs=0.15)
    ours, theirs = (path[[0, -1]] for path in found.paths.values())
    apart = np.linalg.norm(ours[:, None] - theirs, axis=2)
    assert apart.min() < 0.02
    assert clearance_of_open_edges(triangles, ours[apart.min(axis=1).argmin()]) > 25.3


def test_convert_makes_a_ramp_for_a_pinball(rail):
    assert bpy.ops.wire_rail.convert(preset="RAMP") == {"FINISHED"}
    assert_box(tubes(rail), [(-33, 0, -3), (33, 500, 30)])
    assert len(collider(rail).data.polygons) == 6
    assert messages(rail) == []
    assert np.ptp([each.vector.y for each in tubes(rail).data.uv_layers[0].uv]) == pytest.approx(
        5, abs=0.05
    )


def test_bend_radius_rounds_a_ramp_and_a_negative_scale_mirrors_it():
    route = poly((0, -300, 0), (0, 0, 0), (300, 0, 0))
    ramp = create_rail(bpy.context, "Ramp", [route], preset="RAMP")
    ramp.wire_rail.bend_radius, ramp.wire_rail.left_wall.height, ramp.scale.x = 100, 55, -1
    update()
    x, y, z = (world_points(tubes(ramp)) / UNIT).T
    on_top = (z > 50) & (x > -100) & (y > -100)
    assert on_top.sum() > 20
    assert np.hypot(x + 100, y + 100)[on_top] == pytest.approx(131.5, abs=1.51)
    assert messages(ramp) == []


def test_adding_widths_keeps_the_shape():
    ramp = straight(preset="RAMP")
    widths = ramp.wire_rail.widths
    assert not bpy.ops.wire_rail.width_remove.poll()
    bpy.ops.wire_rail.width_add()
    widths[0].width = 100
    bpy.ops.wire_rail.width_add()
    found = [(each.width, round(each.distance), each.from_end) for each in widths]
    assert found == [(100, 0, False), (60, 0, True), (80, 250, False)]
    bpy.ops.wire_rail.width_remove()
    assert [each.width for each in widths] == [100, 60]


def test_reverse_leaves_a_ramp_as_it_is():
    ramp = climbing_ramp()
    ramp.wire_rail.left_wall.height = 55
    add_width(ramp, width=90, distance=100, from_end=True)
    before = surface(ramp)
    bpy.ops.wire_rail.reverse()
    update()
    assert ramp.wire_rail.right_wall.height == 55
    assert furthest_apart(before, surface(ramp)) < 0.2


@pytest.mark.parametrize(
    ("wires", "moved", "plumb", "scale"),
    [(2, 0, False, 1), (3, 1, True, 1), (4, 1, False, -1), (6, 0, True, -1)],
)
@pytest.mark.parametrize("at_start", [False, True])
def test_a_ramp_and_a_rail_weld(tmp_path, wires, moved, plumb, scale, at_start):
    ramp, rail = pair = climbing_ramp(), straight(name="Rail")
    ramp.wire_rail.plumb_walls, ramp.scale.x, rail.wire_rail.rails = plumb, scale, wires
    rail.wire_rail.guard_height = 30 * plumb
    rail.location = np.array((5, -520, 4) if at_start else (220 * scale, 470, 85)) * UNIT
    rail.rotation_euler.z = 0 if at_start else -scale
    select(pair[1 - moved], pair[moved])
    update()
    assert bpy.ops.wire_rail.connect() == {"FINISHED"}
    assert_seamless(tmp_path, ramp, rail)
    assert messages(ramp) + messages(rail) == []


@pytest.mark.parametrize("wires", [2, 4])
@pytest.mark.parametrize("tilt", [0.1, 0.35])
def test_a_throat_between_walls_that_lean_leaves_the_ball_its_room(tmp_path, wires, tilt):
    ramp = create_rail(bpy.context, "Ramp", [poly((0, -900, 0), (0, -5, 0))], preset="RAMP")
    ramp.wire_rail.plumb_walls, rail = True, straight(name="Rail")
    rail.wire_rail.rails = wires
    for knot in ramp.data.splines[0].points:
        knot.tilt = tilt
    select(ramp, rail)
    update()
    bpy.ops.wire_rail.connect()
    found = reimported(tmp_path, "GLTF", ramp, rail, two_sided=False)
    search, (start, *_, end) = searched(*found.colliders.values()), found.paths["Ramp_Path"]
    for point in np.linspace(end, end + 150 * (start - end) / np.linalg.norm(start - end)):
        assert search.find_nearest(point)[3] == pytest.approx(25, abs=0.05)


def test_a_rail_stays_joined_as_the_ramp_is_edited(tmp_path):
    ramp, rail = shot()
    ramp.location.z += 15 * UNIT
    update()
    found = reimported(tmp_path, "GLTF", ramp, rail)
    assert found.paths["Drop_Path"][0] == pytest.approx(found.paths["Ramp_Path"][-1], abs=0.02)
    assert "Ramp_Collider" not in found.colliders


def test_two_ramps_of_different_widths_weld(tmp_path):
    first, second = straight(name="A", preset="RAMP"), climbing_ramp("B")
    second.location.y, first.wire_rail.widths[0].width = 510 * UNIT, 90
    select(first, second)
    update()
    bpy.ops.wire_rail.connect()
    assert_seamless(tmp_path, first, second)


def test_a_frozen_ramp_exports_as_it_did(tmp_path):
    ramp = climbing_ramp()
    live = reimported(tmp_path, "GLTF", ramp)
    bpy.ops.wire_rail.freeze()
    frozen = reimported(tmp_path, "GLTF", bpy.context.active_object)
    assert_same_surface(*frozen.colliders.values(), *live.colliders.values())


@pytest.mark.parametrize("with_rail", [False, True])
def test_a_frozen_ramp_keeps_its_throat(tmp_path, with_rail):
    ramp, rail = shot()
    rail.wire_rail.fixtures.clear()
    rail.update_tag()
    exported = [tubes(ramp), tubes(rail) if with_rail else rail]
    select(*[rail] * with_rail, ramp)
    bpy.ops.wire_rail.freeze()
    assert_seamless(tmp_path, *exported)


def test_a_toy_in_the_ball_s_way_is_found_and_the_playfield_is_not():
    ramp, rail = shot()
    bpy.ops.mesh.primitive_plane_add(size=5000 * UNIT)
    assert messages(ramp) == []
    bpy.ops.mesh.primitive_cube_add(size=20 * UNIT, location=np.array((500, -200, 205)) * UNIT)
    [message] = messages(ramp)
    assert '"Cube" cuts 5.0 into the ball' in message
    assert "Ramp" not in "".join(messages(rail))
