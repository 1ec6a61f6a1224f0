"""What is in the exported files."""

import json

import bpy
import numpy as np
import pytest
from mathutils import Quaternion, Vector

from wire_rail.exchange.targets import TARGETS
from wire_rail.geometry.edit.starting_points import STARTING_POINTS
from wire_rail.tests.exchange.exporting import export, reimported
from wire_rail.tests.exchange.glb import PHYSICS, Glb, z_up
from wire_rail.tests.exchange.shapes import (
    area_vectors,
    assert_same_surface,
    dressed,
    helix,
    lopsided,
    straight,
    track,
    world_triangles,
)
from wire_rail.tests.exchange.vpx_obj import read_as_vpx
from wire_rail.tests.scene.looking import UNIT

pytestmark = pytest.mark.usefixtures("scene")

SEAT = 23.939
DEFAULT_PHYSICS = {"elasticity": 0.3, "elasticity_falloff": 0.5, "friction": 0.15, "scatter": 0}


def triangles_of(glb, name):
    vertices, triangles = glb.triangles(glb.nodes[name])
    return vertices[triangles]


def test_gltf_collider_is_a_physics_shape_that_is_not_drawn(tmp_path):
    rail = lopsided()
    rail.wire_rail.friction, rail.wire_rail.elasticity = 0.25, 0.5
    glb = Glb(export(tmp_path / "out.glb", "GLTF", two_sided=False))
    assert set(glb.nodes) == {"Ramp", "Ramp_Collider", "Ramp_Entry", "Ramp_Exit"}
    assert "mesh" not in glb.nodes["Ramp_Collider"]
    assert PHYSICS in glb.document["extensionsUsed"]
    assert PHYSICS not in glb.document.get("extensionsRequired", ())
    [collider] = glb.colliders()
    assert (collider.friction, collider.restitution) == (0.25, 0.5)
    expected = world_triangles(rail.wire_rail.collider_object)
    assert_same_surface(collider.vertices[collider.triangles], expected)
    assert len(collider.vertices) == len(rail.wire_rail.collider_object.data.vertices)  # Welded.


def test_physics_values_are_in_the_file_and_beside_it(tmp_path):
    straight()
    glb = Glb(export(tmp_path / "out.glb", "GODOT"))
    beside = json.loads((tmp_path / "out.physics.json").read_text())
    assert glb.nodes["Ramp_Collider-colonly"]["extras"] == DEFAULT_PHYSICS
    assert beside["colliders"] == {"Ramp_Collider-colonly": DEFAULT_PHYSICS}


def test_a_shared_physics_material_is_what_is_exported(tmp_path):
    settings = straight().wire_rail
    settings.physics_material = bpy.data.materials.new("Rubber")
    settings.physics_material.wire_rail.friction = 0.75
    settings.overwrite_physics = False
    assert Glb(export(tmp_path / "out.glb", "GLTF")).colliders()[0].friction == 0.75


@pytest.mark.parametrize("target", ["UNITY", "VPE", "UNREAL"])
def test_an_fbx_declares_its_own_axes_and_units_and_carries_physics(tmp_path, target):
    expected = world_triangles(lopsided(name="Rampe é").wire_rail.render_object)
    path = export(tmp_path / "out.fbx", target)
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.import_scene.fbx(filepath=str(path))
    root, collider = bpy.data.objects["Rampe é"], bpy.data.objects["Rampe é_Collider"]
    assert_same_surface(world_triangles(root), expected)
    assert {child.name for child in root.children} == {
        *("Rampe é_Collider", "Rampe é_Entry", "Rampe é_Exit")
    }
    assert {key: collider[key] for key in DEFAULT_PHYSICS} == pytest.approx(DEFAULT_PHYSICS)


def test_markers_are_at_the_seated_balls_centre(tmp_path):
    straight().location = (1, 2, 3)
    glb = Glb(export(tmp_path / "out.glb", "GLTF"))
    for name, along in (("Ramp_Entry", 0), ("Ramp_Exit", 500)):
        place = (glb.origin(glb.nodes[name]) - (1, 2, 3)) / UNIT
        assert place == pytest.approx((0, along, SEAT), abs=0.01)


def test_the_exit_marker_is_where_the_wires_end(tmp_path):
    rail = straight()
    bpy.ops.wire_rail.layout_add(distance=400)
    for wire in rail.wire_rail.layouts[1].wires:
        wire.active = False
    glb = Glb(export(tmp_path / "out.glb", "GLTF"))
    assert glb.origin(glb.nodes["Ramp_Exit"]) / UNIT == pytest.approx((0, 400, SEAT), abs=0.1)


@pytest.mark.parametrize("parent_scale", [(1, 1, 1), (-1, 1, 1), (2, 2, 2)])
def test_collider_faces_look_at_the_ball_and_tubes_face_out(tmp_path, scene, parent_scale):
    rail = straight()
    rail.parent = bpy.data.objects.new("Table", None)
    rail.parent.scale = parent_scale
    scene.collection.objects.link(rail.parent)
    glb = Glb(export(tmp_path / "out.glb", "GODOT", two_sided=False))
    collider = triangles_of(glb, "Ramp_Collider-colonly")
    to_ball = np.array([0, 0, SEAT * UNIT * parent_scale[2]]) - collider.mean(axis=1)
    assert ((area_vectors(collider) * to_ball).sum(axis=1) > 0).all()
    wires = 4 * 500 * 5 * 3.25**2 * np.sin(np.pi / 5) * UNIT**3 * abs(np.prod(parent_scale))
    assert np.linalg.det(triangles_of(glb, "Ramp")).sum() / 6 == pytest.approx(wires, rel=0.01)


@pytest.mark.parametrize("target", TARGETS)
def test_by_default_the_channel_has_an_outer_skin_a_little_apart(tmp_path, target):
    count = len(world_triangles(straight().wire_rail.collider_object))
    [triangles] = reimported(tmp_path, target).colliders.values()
    normals = area_vectors(triangles)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    is_rim = (triangles[..., 2] > SEAT).all(axis=1)  # It joins the two, on top of each side wall.
    assert is_rim.sum() == 4
    to_ball = ((np.array([0, 0, SEAT]) - triangles[:, 0]) * normals).sum(axis=1)[~is_rim]
    inner, outer = np.sort(to_ball[to_ball > 0]), np.sort(-to_ball[to_ball < 0])
    assert len(inner) == len(outer) == count
    assert outer - inner == pytest.approx(0.8, abs=0.3)


@pytest.mark.parametrize(
    ("target", "forward", "up"),
    [
        ("GLTF", (0, 0, -1), (0, 1, 0)),
        ("GODOT", (0, 0, -1), (0, 1, 0)),
        ("UNITY", (0, 0, 1), (0, 1, 0)),
        ("VPE", (0, 0, 1), (0, 1, 0)),
        ("UNREAL", (1, 0, 0), (0, 0, 1)),
    ],
)
def test_markers_point_the_engines_forward_along_the_rail(tmp_path, target, forward, up):
    straight(slope=0.3).rotation_euler.z = np.pi / 2
    path = export(tmp_path / f"out{TARGETS[target].suffix}", target)
    if path.suffix == ".glb":
        x, y, z, w = Glb(path).nodes["Ramp_Exit"]["rotation"]
        found = z_up([Quaternion((w, x, y, z)) @ Vector(axis) for axis in (forward, up)])
    else:
        bpy.ops.import_scene.fbx(filepath=str(path))
        turn = bpy.data.objects["Ramp_Exit"].matrix_world.to_quaternion()
        found = np.array([turn @ Vector(axis) for axis in (forward, up)])
    cos, sin = np.cos(0.3), np.sin(0.3)
    assert found == pytest.approx(np.array([(-cos, 0, -sin), (-sin, 0, cos)]), abs=1e-4)


@pytest.mark.parametrize("target", TARGETS)
def test_the_balls_path_is_beside_every_file(tmp_path, target):
    helix(200, 0.1, 1)
    [points] = reimported(tmp_path, target).paths.values()
    x, y, z = np.vstack([points, (points[1:] + points[:-1]) / 2]).T
    assert np.hypot(x, y) == pytest.approx(np.hypot(200, SEAT * np.sin(0.1)), abs=0.3)
    assert (z.max(), np.ptp(z)) == pytest.approx(
        (SEAT * np.cos(0.1), 400 * np.pi * np.tan(0.1)), abs=0.05
    )


def test_a_scene_in_millimetres_is_exported_in_metres(tmp_path, scene):
    scene.unit_settings.scale_length = 0.001
    straight().location.x = 250
    glb = Glb(export(tmp_path / "out.glb", "GLTF"))
    assert glb.origin(glb.nodes["Ramp_Exit"]) == pytest.approx(
        (0.25, 500 * UNIT, SEAT * UNIT), abs=1e-5
    )


def test_modifiers_on_the_tubes_are_applied(tmp_path):
    tubes = straight().wire_rail.render_object
    tubes.modifiers.new("Array", "ARRAY").count = 3
    glb = Glb(export(tmp_path / "out.glb", "GLTF"))
    assert len(triangles_of(glb, "Ramp")) == 3 * len(world_triangles(tubes))


def test_a_change_just_before_the_export_is_in_it(tmp_path):
    straight().data.splines[0].bezier_points[1].co.y *= 2
    [collider] = Glb(export(tmp_path / "out.glb", "GLTF")).colliders()
    assert collider.vertices[:, 1].max() == pytest.approx(1000 * UNIT)


def test_a_rail_without_a_collider_exports_its_tubes(tmp_path):
    straight().wire_rail.use_collider = False
    export(tmp_path / "out.obj", "VPX")
    assert {path.name for path in tmp_path.iterdir()} == {"out.obj", "out.physics.json"}


@pytest.mark.parametrize(("diameter", "sides"), [(6.5, 10), (6.5, 16), (2, 16), (1, 6)])
def test_vpx_keeps_every_face_of_thin_wires(tmp_path, diameter, sides):
    settings = lopsided().wire_rail
    settings.wire_diameter, settings.tube_sides = diameter, sides
    triangles = read_as_vpx(export(tmp_path / "out.obj", "VPX"))
    corners = np.unique(triangles.reshape(-1, 3), axis=0, return_inverse=True)[1].reshape(-1, 3)
    edges = {(a, b) for face in corners for a, b in zip(face, np.roll(face, 1), strict=True)}
    assert all((b, a) in edges for a, b in edges)  # No holes.
    assert len(read_as_vpx(tmp_path / "out_collider.obj"))


@pytest.mark.parametrize("kind", STARTING_POINTS)
def test_vpx_accepts_every_starting_point(tmp_path, kind):
    settings = dressed(kind).wire_rail
    assert len(read_as_vpx(export(tmp_path / "out.obj", "VPX").with_stem("out_collider")))
    export(tmp_path / "out.obj", "VPX", two_sided=False)
    for name, obj in (
        ("out.obj", settings.render_object),
        ("out_collider.obj", settings.collider_object),
    ):
        found, built = read_as_vpx(tmp_path / name), world_triangles(obj) / UNIT
        area, true_area = (np.linalg.norm(area_vectors(t), axis=1).sum() for t in (found, built))
        assert area == pytest.approx(true_area, rel=1e-3)


def test_a_hairpin_arc_is_a_collider_of_its_own_with_its_own_physics(tmp_path):
    settings = straight().wire_rail
    bpy.ops.wire_rail.fixture_add(kind="HAIRPIN")
    settings.terminal_impact_material = bpy.data.materials.new("Dead")
    settings.terminal_impact_material.wire_rail.elasticity = 0.05
    channel, arc = Glb(export(tmp_path / "out.glb", "GLTF")).colliders()
    assert (channel.restitution, arc.restitution) == (0.3, 0.05)
    assert_same_surface(arc.vertices[arc.triangles], world_triangles(settings.impact_object))

    export(tmp_path / "out.obj", "VPX")
    assert read_as_vpx(tmp_path / "out_impact.obj")[..., 1].max() < -500
    colliders = json.loads((tmp_path / "out.physics.json").read_text())["colliders"]
    assert {name: values["elasticity"] for name, values in colliders.items()} == {
        "out_collider.obj": 0.3,
        "out_impact.obj": 0.05,
    }


def test_a_track_keeps_its_materials_and_has_no_ball_markers(tmp_path):
    piece = track()
    glb = Glb(export(tmp_path / "out.glb", "GLTF"))
    assert set(glb.nodes) == {piece.name, f"{piece.name}_Collider"}
    assert {each["name"] for each in glb.document["materials"]} == {"Rail", "Sleeper", "Ballast"}
    [collider] = glb.colliders()
    expected = world_triangles(piece.wire_rail.collider_object)
    assert_same_surface(collider.vertices[collider.triangles], expected)


@pytest.mark.parametrize("first_in_format_1", [False, True])
def test_namesakes_in_two_formats_keep_each_others_physics(tmp_path, first_in_format_1):
    settings, sidecar = straight().wire_rail, tmp_path / "slope.physics.json"
    export(tmp_path / "slope.glb", "GLTF")
    if first_in_format_1:
        sidecar.write_text(json.dumps({"colliders": {"Ramp_Collider": DEFAULT_PHYSICS}}))
    for settings.friction, name, target in (
        (0.25, "slope.obj", "VPX"),
        (0.5, "slope.fbx", "UNITY"),
    ):
        export(tmp_path / name, target)

    def frictions(entry):
        return {name: values["friction"] for name, values in entry["colliders"].items()}

    beside = json.loads(sidecar.read_text())
    assert frictions(beside) == {"Ramp_Collider": 0.5}
    assert {name: frictions(entry) for name, entry in beside["files"].items()} == {
        "slope.glb": {"Ramp_Collider": 0.15},
        "slope.obj": {"slope_collider.obj": 0.25},
        "slope.fbx": {"Ramp_Collider": 0.5},
    }
