"""Mirror."""

from math import isfinite

from bpy.props import EnumProperty, FloatProperty
from bpy.types import Context, Object, OperatorProperties
from mathutils import Matrix, Vector

from ..geometry.problems import RefusedError
from ..scene.build import make_all_current
from ..scene.rails import selected_rails
from ..scene.space import world_matrix
from .editing import ObjectModeOperator
from .moving import ancestors, check_free, place


def _table_centre(context: Context) -> Vector:
    """The middle of the mesh called Playfield, as an imported table has; or else the origin."""
    obstacles = context.scene.wire_rail.obstacles
    for obj in (*(obstacles.all_objects if obstacles else ()), *context.visible_objects):
        if obj.type == "MESH" and obj.name.lower().partition(".")[0] == "playfield":
            return world_matrix(obj) @ (sum(map(Vector, obj.bound_box), Vector()) / 8)
    return Vector()


def _keep_hooks(rail: Object, reflection: Matrix) -> None:
    """Hooks stay where they are, and their knots go to the image like the rest."""
    for hook in (each for each in rail.modifiers if each.type == "HOOK" and each.object):
        if rail not in ancestors(hook.object):
            held = world_matrix(hook.object)
            if hook.subtarget and hook.object.pose:
                held = held @ hook.object.pose.bones[hook.subtarget].matrix
            hook.matrix_inverse = held.inverted_safe() @ reflection @ held @ hook.matrix_inverse


def _forget_centre(properties: OperatorProperties, _context: Context) -> None:
    """In Adjust Last Operation, another axis has another centre line."""
    properties.property_unset("centre")


class WIRE_RAIL_OT_mirror(ObjectModeOperator):
    """Turn the selected rails into their mirror images, about the table's centre line"""

    bl_idname = "wire_rail.mirror"
    bl_label = "Mirror"

    axis: EnumProperty(
        name="Axis",
        description="The world axis that is turned round",
        items=(("X", "X", "Left becomes right"), ("Y", "Y", "Top becomes bottom")),
        update=_forget_centre,
    )
    centre: FloatProperty(
        name="Centre",
        description="Where the mirror stands on that axis, in rail units. By default in the middle "
        "of the object called Playfield, or else at 0",
        step=100,
        precision=1,
        options={"SKIP_SAVE"},
    )

    def run_on(self, context: Context, rail: Object) -> None:
        rails, axis = selected_rails(context) or [rail], "XY".index(self.axis)
        for each in rails:
            check_free(each)
        unit_length = rail.wire_rail.unit_length
        centre = self.centre * unit_length
        if not self.properties.is_property_set("centre"):
            centre = _table_centre(context)[axis]
            self.centre = centre / unit_length
        if not isfinite(centre):
            raise RefusedError("Centre is not a finite number.")
        reflection = Matrix()
        reflection[axis][axis], reflection[axis][3] = -1, 2 * centre
        for each in rails:
            _keep_hooks(each, reflection)
        for each in rails:
            if not any(ancestor in rails for ancestor in ancestors(each)):
                signs = each.scale.copy()
                signs[axis] *= -1
                place(each, reflection @ world_matrix(each), signs)
        make_all_current(rails)


classes = (WIRE_RAIL_OT_mirror,)
