"""Turns a table's ramps into rails."""

from collections.abc import Sequence
from dataclasses import replace

import bpy
from bpy.types import Context, Material, Object
from mathutils import Matrix

from ...geometry.route.spline import Spline
from ...geometry.spec import Layout
from ...properties.assigning import assign
from ...properties.physics import Physics
from ...properties.units import metres_per_blender_unit
from ...scene.create import create_rail
from ...scene.inputs.specs import read
from ...scene.meshes.materials import chrome_material
from .flat import FlatRamp
from .shape import GUARD_HEIGHTS
from .table import Ramp, RampKind


def make_ramp(context: Context, flat: FlatRamp, unit_size: float) -> Object:
    """A ramp of ours in a flat one's place."""
    rail = _rail_for(context, flat.ramp, flat.spline, "RAMP", unit_size)
    settings, spec = rail.wire_rail, flat.spec
    settings.widths.clear()
    for width in spec.widths:
        settings.add_width(width)
    assign(settings.left_wall, spec.left_wall)
    assign(settings.right_wall, spec.right_wall)
    for name in ("thickness", "plumb_walls", "mitre_corners"):
        setattr(settings, name, getattr(spec, name))
    return rail


def hide_invisible(context: Context, rails: Sequence[Object], ramps: Sequence[Ramp]) -> None:
    """Builds the rails, and hides those whose ramps the table does not draw."""
    context.view_layer.update()
    for rail, ramp in zip(rails, ramps, strict=True):
        if not ramp.visible:
            rail.hide_render = True
            if rail.visible_get():
                rail.hide_set(True)


def make_wire_rail(
    context: Context, ramp: Ramp, spline: Spline, layouts: tuple[Layout, ...], unit_size: float
) -> Object:
    """A rail in a wire ramp's place."""
    rail = _rail_for(context, ramp, spline, "WIRE", unit_size)
    settings = rail.wire_rail
    settings.rails = len(layouts[0].wires)
    settings.third_rail = "LEFT" if ramp.kind == RampKind.THREE_WIRE_LEFT else "RIGHT"
    settings.layouts.clear()
    for layout in layouts:
        settings.add_layout(layout)
    settings.wire_diameter = ramp.wire_diameter
    if ramp.kind == RampKind.ONE_WIRE:
        settings.collider_shape = "WIRES"
    else:
        settings.guard_height = GUARD_HEIGHTS[ramp.kind]
    if ramp.material:
        settings.material = _visible_material(ramp.material)
    return rail


def _rail_for(
    context: Context, ramp: Ramp, spline: Spline, preset: str, unit_size: float
) -> Object:
    """A rail with the ramp's name, route and physics."""
    origin = spline.points[0]
    vectors = ("points", "handles_left", "handles_right")
    local = replace(spline, **{name: getattr(spline, name) - origin for name in vectors})
    matrix = Matrix.Translation(origin * unit_size / metres_per_blender_unit(context.scene))
    name = ramp.name or "Ramp"
    rail = create_rail(context, name, [local], preset=preset, unit_size=unit_size, matrix=matrix)

    settings = rail.wire_rail
    settings.use_collider = ramp.collidable
    assign(settings, Physics(*ramp.physics))
    if ramp.physics_material:
        settings.physics_material = _physics_material(ramp, read(Physics, settings))
        settings.overwrite_physics = False
    return rail


def _visible_material(name: str) -> Material:
    material = bpy.data.materials.get((name, None))
    if material is None:
        material = chrome_material().copy()
        material.name = name
    return material


def _physics_material(ramp: Ramp, physics: Physics) -> Material:
    """Shared by the ramps that use it. One of that name with other values is left alone."""
    for material in bpy.data.materials:
        if (
            ramp.physics_material in (material.name, material.name.rpartition(".")[0])
            and material.wire_rail.is_physics
            and read(Physics, material.wire_rail) == physics
        ):
            return material
    material = bpy.data.materials.new(ramp.physics_material)
    material.wire_rail.is_physics = True
    assign(material.wire_rail, physics)
    return material
