"""Branch, and Disconnect."""

from math import isfinite

from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty
from bpy.types import Context, Object

from ..geometry.edit.branch import Branch, check_junction, middle_toe, new_branch
from ..geometry.edit.connect import RouteEnd
from ..geometry.problems import RefusedError
from ..scene.build import make_all_current
from ..scene.create import create_rail
from ..scene.inputs.splines import write_splines
from ..scene.links import add_link, links_of, remove_links
from ..scene.rails import is_local, select_only
from ..scene.space import check_not_flattened, mesh_to_world
from .base import RailOperator
from .editing import ObjectModeOperator, wire_model

_INHERITED = (
    *("unit_length", "rails", "third_rail", "material", "wire_diameter", "tube_sides", "cap_bevel"),
    *("min_samples", "use_collider", "guard_height", "ball_diameter", "curvature_detail"),
    *("overwrite_physics", "physics_material", "elasticity", "elasticity_falloff", "friction"),
    "scatter",
)


def add_branch(context: Context, trunk: Object, branch: Branch) -> Object:
    """A new rail, linked to the trunk's side. It is not built yet."""
    rail = create_rail(context, f"{trunk.name} Branch", [])
    for name in ("parent", "parent_type", "parent_bone", "matrix_parent_inverse"):
        setattr(rail, name, getattr(trunk, name))
    rail.matrix_world = mesh_to_world(trunk)
    for name in _INHERITED:
        setattr(rail.wire_rail, name, getattr(trunk.wire_rail, name))
    rail.wire_rail.layouts.clear()
    rail.wire_rail.add_layout(branch.model.spec.layouts[0])
    write_splines(rail.data, branch.model.splines, trunk.wire_rail.unit_length)
    add_link(rail, RouteEnd(0, not branch.merge), trunk, "SIDE", branch.route).distance = branch.toe
    return rail


class WIRE_RAIL_OT_branch(ObjectModeOperator):
    """Add a rail that splits from this one, or merges into it, and stays joined to it"""

    bl_idname = "wire_rail.branch"
    bl_label = "Branch"
    rail_kind = "WIRE"

    distance: FloatProperty(
        name="Distance",
        description="Where along this rail the two ball paths are one, in rail units",
        min=0.0,
        step=100,
        precision=1,
        options={"SKIP_SAVE"},
    )
    side: EnumProperty(
        name="Side",
        description="The side of travel on which the branch lies",
        items=(("LEFT", "Left", "To the left"), ("RIGHT", "Right", "To the right")),
        default="RIGHT",
    )
    merge: BoolProperty(
        name="Merge",
        description="Run into this rail, instead of leaving it",
        options={"SKIP_SAVE"},
    )

    def run_on(self, context: Context, rail: Object) -> None:
        check_not_flattened(rail)
        model = wire_model(rail)
        if not self.properties.is_property_set("distance"):
            self.distance = middle_toe(model, 0, merge=self.merge)
        if not isfinite(self.distance):
            raise RefusedError("Distance is not a finite number.")
        is_right = (self.side == "RIGHT") != mesh_to_world(rail).is_negative  # As it is seen.
        branch = new_branch(model, 0, self.distance, 1 if is_right else -1, merge=self.merge)
        check_junction(model, branch)
        added = add_branch(context, rail, branch)
        select_only(context, [added])
        make_all_current([added])
        self.warn_of_problems([added])


class WIRE_RAIL_OT_disconnect(RailOperator):
    """Stop the two rails from following each other. Both stay where they are"""

    bl_idname = "wire_rail.disconnect"
    bl_label = "Disconnect"

    other: StringProperty(
        name="Other",
        description="The name of the rail to part from. If empty, from all",
        options={"SKIP_SAVE", "HIDDEN"},
    )

    def run_on(self, _context: Context, rail: Object) -> None:
        pairs = links_of(rail)
        chosen = [
            (holder, link)
            for holder, link in pairs
            if self.other in ("", (link.target if holder == rail else holder).name)
        ]
        if not chosen:
            raise RefusedError(
                "The rail is not linked with that one." if pairs else "The rail has no link."
            )
        rails = list({each for holder, link in chosen for each in (holder, link.target)})
        for holder in filter(is_local, {holder for holder, _ in chosen}):
            remove_links(holder, [link for each, link in chosen if each == holder])
        make_all_current(rails)


classes = (WIRE_RAIL_OT_branch, WIRE_RAIL_OT_disconnect)
