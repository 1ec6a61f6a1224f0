"""New rails. Their meshes are built by the next depsgraph update, or by `make_current`."""

from collections.abc import Iterable

import bpy
from bpy.types import Context, Object
from mathutils import Matrix

from ..geometry.route.spline import Spline
from ..properties.rail import FORMAT_VERSION
from ..properties.units import metres_per_blender_unit
from .inputs.splines import write_splines
from .kinds import PRESETS
from .rails import is_local


def create_rail(
    context: Context,
    name: str,
    splines: Iterable[Spline],
    *,
    preset: str = "WIRE",
    unit_size: float | None = None,
    matrix: Matrix | None = None,
) -> Object:
    """A rail in the active collection, along `splines` in rail units, at the 3D cursor."""
    curve = bpy.data.curves.new(name, "CURVE")
    curve.dimensions = "3D"
    rail = bpy.data.objects.new(name, curve)
    collection = context.collection
    (collection if is_local(collection) else context.scene.collection).objects.link(rail)
    rail.matrix_world = matrix or Matrix.Translation(context.scene.cursor.location)
    make_rail(context, rail, preset=preset, unit_size=unit_size)
    write_splines(curve, splines, rail.wire_rail.unit_length)
    return rail


def make_rail(
    context: Context, curve: Object, *, preset: str = "WIRE", unit_size: float | None = None
) -> None:
    """Turns a curve object into a rail. Unit Size defaults to the preset's, then the scene's."""
    settings, chosen = curve.wire_rail, PRESETS[preset]
    unit_size = unit_size or chosen.unit_size or context.scene.wire_rail.unit_size
    settings.unit_length = unit_size / metres_per_blender_unit(context.scene)
    settings.kind = chosen.kind
    settings.curve_material = curve.active_material
    chosen.set_up(settings)
    settings.format_version = FORMAT_VERSION
