"""Curves as artists really get them."""

from math import radians

import bpy
import numpy as np
import pytest
from mathutils.bvhtree import BVHTree

from wire_rail.geometry.route.spline import Spline
from wire_rail.scene.create import create_rail
from wire_rail.scene.inputs.splines import read_route
from wire_rail.scene.state import state_of
from wire_rail.tests.scene.looking import (
    UNIT,
    assert_tidy,
    collider,
    local_points,
    select,
    transformed,
    tubes,
    update,
    world_points,
)

SVG = """<svg xmlns="http://www.w3.org/2000/svg" width="400mm" height="400mm" viewBox="0 0 400 400">
<path d="M 50,50 C 150,20 250,20 350,50 L 350,300 Q 200,380 50,300 Z" fill="#c00"/></svg>"""


def from_svg(tmp_path):
    path = tmp_path / "ramp.svg"
    path.write_text(SVG)
    from io_curve_svg import import_svg

    import_svg.load_svg(bpy.context, str(path), False)
    select(bpy.data.objects[0])


def from_mesh(_):
    bpy.ops.mesh.primitive_circle_add(radius=0.3)
    bpy.ops.object.convert(target="CURVE")


def from_text(_):
    bpy.ops.object.text_add()
    bpy.context.object.data.body, bpy.context.object.data.size = "Oi", 3
    bpy.ops.object.convert(target="CURVE")


def bevelled(_):
    bpy.ops.curve.primitive_bezier_curve_add(radius=0.3)
    bpy.context.object.data.bevel_depth = 0.01


def filled(_):
    bpy.ops.curve.primitive_nurbs_circle_add(radius=0.3)
    bpy.context.object.data.dimensions = "2D"
    bpy.context.object.data.fill_mode = "BOTH"


def unapplied(_):
    bpy.ops.curve.primitive_nurbs_path_add(location=(3, 2, 1), rotation=(0.2, 0, radians(40)))
    bpy.context.object.data.splines[0].points[2].co.y = 1
    bpy.context.object.scale = (0.2, -0.3, 0.1)


def drawn_line(curve):
    """Blender's own points along the curve, in the world."""
    plain = curve.copy()
    plain.data = curve.data.copy()
    plain.data.bevel_depth, plain.data.dimensions = 0, "3D"
    points = transformed(local_points(plain.to_mesh()), curve.matrix_world)
    bpy.data.objects.remove(plain)
    return points


@pytest.mark.parametrize("make", [from_svg, from_mesh, from_text, bevelled, filled, unapplied])
def test_a_single_wire_runs_along_the_drawn_line(scene, tmp_path, make):
    make(tmp_path)
    update()
    curve = bpy.context.active_object
    line = drawn_line(curve)
    bpy.ops.wire_rail.convert()
    assert not state_of(curve).errors
    assert len(collider(curve).data.polygons) > 0
    assert tubes(curve).active_material.name == "Wire Rail Chrome"
    curve.wire_rail.rails = 1
    update()
    faces = [face.vertices[:] for face in tubes(curve).data.polygons]
    surface = BVHTree.FromPolygons(world_points(tubes(curve)).tolist(), faces)
    assert max(surface.find_nearest(point)[3] for point in line) / UNIT < 3.3
    own_mesh = curve.evaluated_get(bpy.context.evaluated_depsgraph_get()).to_mesh()
    assert len(own_mesh.polygons) == 0


def test_convert_takes_every_selected_curve_and_spares_shared_data(scene):
    curves = []
    for _ in range(2):
        bevelled(None)
        curves.append(bpy.context.object)
    pipe = curves[0].copy()
    scene.collection.objects.link(pipe)
    bpy.ops.mesh.primitive_cube_add()
    select(*curves, bpy.context.object)
    bpy.ops.wire_rail.convert()
    assert_tidy(others=2)
    assert pipe.data.bevel_depth == pytest.approx(0.01)


def test_convert_says_what_it_needs(scene):
    bpy.ops.mesh.primitive_cube_add()
    with pytest.raises(RuntimeError, match="Select a curve"):
        bpy.ops.wire_rail.convert()


def test_a_curve_with_no_splines_has_empty_meshes(rail):
    rail.data.splines.clear()
    update()
    assert len(tubes(rail).data.vertices) == len(collider(rail).data.vertices) == 0
    with pytest.raises(RuntimeError, match="no mesh to freeze"):
        bpy.ops.wire_rail.freeze()


def test_splines_come_back_as_they_were_written(scene):
    points = np.array([(0, 0, 0), (64, 128, 0), (0, 256, 32), (-64, 512, 32)], float)
    tilts = np.array([0, 0.25, -0.5, 0])
    splines = (
        Spline("BEZIER", points, tilts, True, points - 16, points + np.array([8, 32, 0]), "EASE"),
        Spline("POLY", points, tilts, True),
        Spline(
            "NURBS", points, tilts, weights=np.array([1, 2, 0.5, 1]), order=3, use_endpoint=True
        ),
    )
    rail = create_rail(bpy.context, "Mixed", splines, unit_size=0.25)
    assert read_route(rail, bpy.context.evaluated_depsgraph_get()) == splines
