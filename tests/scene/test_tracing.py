"""Convert builds along a copy of a text, of hair curves or of a Grease Pencil drawing."""

import bpy
import numpy as np
import pytest

from wire_rail.scene.rails import all_rails
from wire_rail.tests.geometry.soundness import distance_to
from wire_rail.tests.scene.looking import select, tubes, update, world_points

POINTS = np.array([(0, 0, 0), (0, 0.3, 0), (0.2, 0.5, 0.05), (0.5, 0.5, 0.1)])


def placed(data):
    obj = bpy.data.objects.new("Sketch", data)
    bpy.context.scene.collection.objects.link(obj)
    obj.location, obj.rotation_euler.z = (1, 2, 3), 0.5
    update()
    select(obj)
    return obj


def wire_of(original):
    """The vertices of one thin wire along the converted object."""
    before = set(bpy.data.objects)
    bpy.ops.wire_rail.convert()
    [rail] = all_rails()
    assert before <= set(bpy.data.objects) - {rail}
    assert bpy.context.selected_objects == [rail] == [bpy.context.active_object]
    assert original.type != "CURVE"
    rail.wire_rail.rails, rail.wire_rail.wire_diameter = 1, 0.1
    return world_points(tubes(rail))


def edges_as_blender_has_them(obj):
    select(obj)
    bpy.ops.object.convert(target="MESH", keep_original=True)
    mesh = bpy.context.active_object
    return world_points(mesh)


def test_text(scene):
    text = placed(bpy.data.curves.new("Sketch", "FONT"))
    text.data.body, text.data.resolution_u = "C", 48
    wire = wire_of(text)
    assert not any('"Sketch"' in each.message for each in all_rails()[0].wire_rail.problems())
    text.hide_set(False)
    outline = edges_as_blender_has_them(text)
    np.testing.assert_allclose(wire.min(axis=0), outline.min(axis=0), atol=1e-3)
    np.testing.assert_allclose(wire.max(axis=0), outline.max(axis=0), atol=1e-3)
    assert text.data.body == "C"


@pytest.mark.parametrize("cyclic", [False, True])
@pytest.mark.parametrize("kind", ["CATMULL_ROM", "POLY", "BEZIER", "NURBS"])
def test_hair_curves(scene, kind, cyclic):
    hair = placed(bpy.data.hair_curves.new("Sketch"))
    hair.data.add_curves([len(POINTS)])
    hair.data.attributes["position"].data.foreach_set("vector", POINTS.ravel())
    hair.data.attributes.new("cyclic", "BOOLEAN", "CURVE").data[0].value = cyclic
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.curves.select_all(action="SELECT")
    bpy.ops.curves.curve_type_set(type=kind, use_handles=True)
    bpy.ops.object.mode_set(mode="OBJECT")
    wire = wire_of(hair)
    line = edges_as_blender_has_them(hair)
    assert distance_to(np.vstack([line, line[:cyclic]]), wire).max() < 3e-3
    assert np.ptp(wire, axis=0) == pytest.approx(np.ptp(line, axis=0), abs=3e-3)


def new_drawing():
    """Blender 4.3 and 4.4 keep the new kind under another name."""
    is_new = hasattr(bpy.data, "grease_pencils_v3")
    return placed((bpy.data.grease_pencils_v3 if is_new else bpy.data.grease_pencils).new("Sketch"))


def test_grease_pencil(scene):
    pencil = new_drawing()
    for hidden in (False, True):
        layer = pencil.data.layers.new("Lines")
        frame, points = layer.frames.new(1), (POINTS + hidden).ravel()
        if bpy.app.version < (4, 3):
            stroke = frame.strokes.new()
            stroke.points.add(len(POINTS))
            stroke.points.foreach_set("co", points)
            layer.location = (0, 0, 0.25)
        else:
            frame.drawing.add_strokes([len(POINTS)])
            frame.drawing.attributes["position"].data.foreach_set("vector", points)
            layer.translation = (0, 0, 0.25)
        layer.hide = hidden
    pencil.data.update_tag()
    matrix = np.array(pencil.matrix_world)
    line = np.add(POINTS, (0, 0, 0.25)) @ matrix[:3, :3].T + matrix[:3, 3]
    wire = wire_of(pencil)
    assert distance_to(line, wire).max() < 1e-3
    assert np.ptp(wire, axis=0) == pytest.approx(np.ptp(line, axis=0), abs=1e-3)


def test_an_empty_drawing_is_refused_and_leaves_nothing(scene):
    new_drawing()
    with pytest.raises(RuntimeError, match='"Sketch" has no lines'):
        bpy.ops.wire_rail.convert()
    assert bpy.data.objects.keys() == ["Sketch"]


def test_anything_else_is_told_what_would_do(scene):
    bpy.ops.mesh.primitive_cube_add()
    with pytest.raises(RuntimeError, match="Select a curve, a text, hair curves or a Grease"):
        bpy.ops.wire_rail.convert()
