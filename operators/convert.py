"""Convert: makes rails of the selected curves."""

from bpy.props import EnumProperty
from bpy.types import Context, Object

from ..scene.build import make_current
from ..scene.create import make_rail
from ..scene.inputs.splines import fit_knot_sizes, is_deformed
from ..scene.kinds import PRESETS
from ..scene.rails import is_local, select_only
from ..scene.tracing import TRACERS, lines_of, traced
from .base import leave_edit_mode
from .creating import BallSizeOperator


def _sources(context: Context) -> list[Object]:
    """The selected objects that have lines to build along, or failing those the active one."""
    for candidates in (context.selected_objects, [context.active_object]):
        found = [obj for obj in candidates if obj and obj.type in ("CURVE", *TRACERS)]
        if found:
            return found
    return []


def _curves(context: Context) -> list[Object]:
    """The chosen curves, and a new curve, selected in its place, for each other source."""
    sources, depsgraph = _sources(context), context.evaluated_depsgraph_get()
    # Read first, so that a refusal leaves no copy behind.
    lines = {obj: lines_of(obj, depsgraph) for obj in sources if obj.type != "CURVE"}
    curves = [traced(obj, lines[obj]) if obj in lines else obj for obj in sources]
    if lines:
        context.view_layer.update()
        select_only(context, curves)
    return [curve for curve in curves if is_local(curve)]


def _has_surface(curve: Object) -> bool:
    data = curve.data
    filled = data.dimensions == "2D" and data.fill_mode != "NONE"
    closed = any(spline.use_cyclic_u for spline in data.splines)
    return bool(data.bevel_depth or data.extrude or data.bevel_object or (filled and closed))


def _may_read_radii(curve: Object) -> bool:
    """Whether a modifier, another object or a library has a say in the curve's knots."""
    return is_deformed(curve) or curve.data.users > 1 or curve.data.library is not None


def _remove_surface(curve: Object) -> None:
    """The curve's own bevel or fill would run through the ball's way."""
    if curve.data.users > 1 or curve.data.library:
        curve.data = curve.data.copy()
    data = curve.data
    data.bevel_depth = data.extrude = 0.0
    data.bevel_object = None
    if data.dimensions == "2D":
        data.fill_mode = "NONE"


class WIRE_RAIL_OT_convert(BallSizeOperator):
    """Build along the selected curves, or along a copy of a text, hair curves or a drawing"""

    bl_idname = "wire_rail.convert"
    bl_label = "Convert to Rail"

    preset: EnumProperty(
        name="Preset",
        description="What to build",
        items=[(key, preset.label, preset.description) for key, preset in PRESETS.items()],
        options={"SKIP_SAVE"},
    )

    @classmethod
    def poll(cls, context: Context) -> bool:
        sources = _sources(context)
        cls.poll_message_set(
            "The curve comes from a library. Make it local first"
            if sources
            else "Select a curve, a text, hair curves or a Grease Pencil drawing"
        )
        return any(obj.type != "CURVE" or is_local(obj) for obj in sources)

    def draw(self, _context: Context) -> None:
        self.layout.use_property_split = True
        self.layout.prop(self, "preset")
        if PRESETS[self.preset].unit_size is None:
            self.layout.prop(self, "ball_size")

    def run(self, context: Context) -> None:
        leave_edit_mode(context)
        preset, curves = PRESETS[self.preset], _curves(context)
        resize = self.properties.is_property_set("ball_size")
        unit_size = preset.unit_size or self.take_unit_size(context)
        for curve in curves:
            is_bare = not (_has_surface(curve) or _may_read_radii(curve))
            if _has_surface(curve):
                _remove_surface(curve)
                self.report({"INFO"}, f'Turned off the bevel and fill of "{curve.name}"')
            # A rail of this kind, live or frozen, keeps its size unless another was asked for.
            settings = curve.wire_rail
            sized = settings.is_property_set("unit_length") and settings.kind == preset.kind
            size = settings.unit_size if sized and not resize else unit_size
            make_rail(context, curve, preset=self.preset, unit_size=size)
            if is_bare:
                fit_knot_sizes(curve.data, settings.unit_length)
        for curve in curves:
            for problem in make_current(curve).errors:
                self.report({"WARNING"}, f"{curve.name}: {problem}")


classes = (WIRE_RAIL_OT_convert,)
