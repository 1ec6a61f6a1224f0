"""Adds fixtures, and the meshes that they read."""

import bpy  # isort: skip  # It brings `bmesh`.
import bmesh

from wire_rail.tests.scene.looking import UNIT, update


def add(kind, **settings):
    bpy.ops.wire_rail.fixture_add(kind=kind)
    fixture = bpy.context.active_object.wire_rail.fixtures[-1]
    for name, value in settings.items():
        setattr(fixture.shape_settings, name, value)
    update()
    return fixture


def block(low=(-20, -5, -14), high=(30, 5, -4), name="Block", at=(0, 0, 0)):
    """A box with UVs, in rail units. By default it fits under the wires."""
    mesh, box = bpy.data.meshes.new(name), bmesh.new()
    box.loops.layers.uv.new("Own")
    bmesh.ops.create_cube(box, size=2, calc_uvs=True)
    for vertex in box.verts:
        vertex.co = [UNIT * (high if side > 0 else low)[n] for n, side in enumerate(vertex.co)]
    box.to_mesh(mesh)
    box.free()
    obj = bpy.data.objects.new(name, mesh)
    obj.location = [UNIT * each for each in at]
    bpy.context.scene.collection.objects.link(obj)
    return obj
