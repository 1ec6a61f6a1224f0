"""The normals that a rail hands to Blender are true, and are gone wherever they could go stale."""

import bpy
import numpy as np
import pytest

from wire_rail.scene.state import state_of
from wire_rail.tests.exchange.exporting import export
from wire_rail.tests.exchange.glb import Glb
from wire_rail.tests.scene.hardware import add
from wire_rail.tests.scene.looking import UNIT, load, new_file, save, tubes, update

pytestmark = pytest.mark.skipif(bpy.app.version < (4, 5), reason="older ones take no normals")


def shown(obj):
    update()
    return obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data


def corner_normals(mesh):
    return np.array([each.vector[:] for each in mesh.corner_normals])


def degrees_off(obj):
    """At each corner, from the normal that Blender finds by itself."""
    mesh = shown(obj)
    plain = bpy.data.meshes.new_from_object(obj.evaluated_get(bpy.context.view_layer.depsgraph))
    if own := plain.attributes.get("custom_normal"):
        plain.attributes.remove(own)
    cosines = (corner_normals(mesh) * corner_normals(plain)).sum(axis=1)
    return np.degrees(np.arccos(cosines.clip(-1, 1)))


def has_own(obj):
    return "custom_normal" in shown(obj).attributes


@pytest.fixture
def bent(rail):
    rail.data.splines[0].bezier_points[1].co.xz = 0.1, 0.05
    update()
    assert has_own(tubes(rail))
    return rail


def test_walls_are_round_and_caps_are_flat(rail):
    mesh = shown(tubes(rail))
    assert mesh.attributes["custom_normal"].domain == "POINT"
    normals, caps = corner_normals(mesh), 0
    for face in mesh.polygons:
        points = np.array([mesh.vertices[each].co for each in face.vertices]) / UNIT
        own = normals[face.loop_start : face.loop_start + face.loop_total]
        if abs(face.normal.y) > 0.999:
            assert own == pytest.approx(np.tile(face.normal, (3, 1)), abs=1e-5)
            caps += 1
        elif abs(face.normal.y) < 1e-3:
            axis = np.round(points.mean(axis=0) / 15) * 15
            assert own == pytest.approx((points - axis) * (1, 0, 1) / 3.25, abs=1e-4)
    assert caps == 8 * 10


def test_supports_solder_and_fittings_shade_as_blender_would_but_for_chamfers(bent):
    for kind in ("RING", "CRADLE", "STAND", "HAIRPIN"):
        add(kind)
    mesh, off = shown(tubes(bent)), degrees_off(tubes(bent))
    assert has_own(tubes(bent))
    assert np.linalg.norm(corner_normals(mesh), axis=1) == pytest.approx(1, abs=1e-4)
    sharp = np.array([edge.use_edge_sharp for edge in mesh.edges])
    for face in mesh.polygons:
        is_chamfer = sharp[[mesh.loops[n].edge_index for n in face.loop_indices]].sum() == 2
        assert off[list(face.loop_indices)].max() < (50 if is_chamfer else 15)
    assert np.median(off) < 1


@pytest.mark.parametrize("change", ["no bevel", "wide bevel", "TAB", "FLAP"])
def test_crisp_edges_are_left_to_blender(bent, change):
    if change.isupper():
        add(change)
    else:
        bent.wire_rail.cap_bevel = 2.0 * (change == "wide bevel")
    assert not has_own(tubes(bent))
    assert degrees_off(tubes(bent)).max() < 0.1


def test_a_modifier_gets_blenders_own(bent):
    twist = tubes(bent).modifiers.new("Twist", "SIMPLE_DEFORM")
    assert not has_own(tubes(bent))
    bent.wire_rail.wire_diameter = 7
    assert not has_own(tubes(bent))
    tubes(bent).modifiers.remove(twist)
    bent.wire_rail.wire_diameter = 8
    assert has_own(tubes(bent))
    assert not state_of(bent).hand_work


def test_editing_by_hand_gets_blenders_own(bent):
    tubes(bent).hide_select = False
    bpy.context.view_layer.objects.active = tubes(bent)
    bpy.ops.object.mode_set(mode="EDIT")
    update()
    bpy.ops.object.mode_set(mode="OBJECT")
    assert not has_own(tubes(bent))


def test_so_does_editing_by_script(bent):
    tubes(bent).data.vertices[3].co.z += 0.01
    assert not has_own(tubes(bent))
    bent.wire_rail.wire_diameter = 7
    assert has_own(tubes(bent))
    assert state_of(bent).hand_work


def test_frozen_and_copied_meshes_have_none(bent):
    copy = tubes(bent).copy()
    copy.data = copy.data.copy()
    bpy.context.scene.collection.objects.link(copy)
    frozen = tubes(bent)
    bpy.ops.wire_rail.freeze()
    assert (has_own(copy), has_own(frozen)) == (False, False)


def test_a_saved_file_has_none_and_opens_whole(bent, tmp_path):
    name, path = bent.name, save(tmp_path / "rail.blend")
    new_file()
    with bpy.data.libraries.load(path) as (stored, wanted):
        wanted.meshes = stored.meshes
    assert not any("custom_normal" in mesh.attributes for mesh in wanted.meshes)
    load(path)
    assert has_own(tubes(bpy.data.objects[name]))
    assert not state_of(bpy.data.objects[name]).hand_work


@pytest.mark.parametrize("exporter", ["ours", "blenders"])
def test_an_export_of_a_mirrored_rail_has_normals_that_face_outward(bent, tmp_path, exporter):
    bpy.ops.wire_rail.mirror(axis="X", centre=0)
    bent.wire_rail.wire_diameter, path = 7, tmp_path / "rail.glb"
    assert has_own(tubes(bent))
    if exporter == "ours":
        export(path, "GLTF", bent)
    else:
        bpy.ops.export_scene.gltf(filepath=str(path), use_visible=True, export_apply=True)
    glb = Glb(path)
    [part] = (p for m in glb.document["meshes"] for p in m["primitives"] if "material" in p)
    triangles = glb.array(part["indices"]).reshape(-1, 3).T
    a, b, c = glb.array(part["attributes"]["POSITION"])[triangles]
    faces = np.cross(b - a, c - a)
    cosines = (glb.array(part["attributes"]["NORMAL"])[triangles] * faces).sum(axis=2)
    assert (cosines / np.linalg.norm(faces, axis=1)).min() > (0.9 if exporter == "ours" else 0.6)
