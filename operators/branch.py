"""Branch, and Disconnect."""

from dataclasses import replace
from math import isfinite

import numpy as np
from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty
from bpy.types import Context, Object

from ..geometry.channel.channel import Channel
from ..geometry.edit.branch import branch_spline, middle_toe
from ..geometry.edit.connect import RouteEnd
from ..geometry.junction.junction import Junction
from ..geometry.junction.meeting import Meeting, on_route
from ..geometry.problems import RefusedError
from ..geometry.rail import RailModel
from ..geometry.spec import Layout, Wire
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


def _layout_at(trunk: Channel, distance: float) -> Layout:
    offsets, active = trunk.bundle.offsets(distance)[:, 0], trunk.bundle.active(distance)[:, 0]
    return Layout(tuple(map(Wire, map(tuple, offsets.tolist()), active.tolist())))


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
        model, matrix = wire_model(rail), mesh_to_world(rail)
        trunk = model.channels[0]
        if not self.properties.is_property_set("distance"):
            taken = (each.stretch for each in on_route(model.meetings, 0))
            self.distance = middle_toe(trunk, taken, merge=self.merge)
        if not isfinite(self.distance):
            raise RefusedError("Distance is not a finite number.")
        side = 1 if (self.side == "RIGHT") != matrix.is_negative else -1  # As the artist sees it.
        spline = branch_spline(trunk, self.distance, side, merge=self.merge)
        layout = _layout_at(trunk, self.distance)
        spec = replace(model.spec, layouts=(layout,), fixtures=(), meetings=())
        _check_junction(model, self.distance, RailModel((spline,), spec), merge=self.merge)

        branch = create_rail(context, f"{rail.name} Branch", [])
        for name in ("parent", "parent_type", "parent_bone", "matrix_parent_inverse"):
            setattr(branch, name, getattr(rail, name))
        branch.matrix_world = matrix
        for name in _INHERITED:
            setattr(branch.wire_rail, name, getattr(rail.wire_rail, name))
        branch.wire_rail.layouts.clear()
        branch.wire_rail.add_layout(layout)
        write_splines(branch.data, [spline], rail.wire_rail.unit_length)
        link = add_link(branch, RouteEnd(0, not self.merge), rail, "SIDE", 0)
        link.distance = self.distance
        select_only(context, [branch])
        make_all_current([branch])
        self.warn_of_problems([branch])


def _check_junction(model: RailModel, toe: float, branch: RailModel, *, merge: bool) -> None:
    """Refuses a junction that could not be built, before anything is added."""
    junction = Junction(model.channels[0], toe, branch.channels[0], np.eye(4), is_split=not merge)
    start, end = Meeting("", None, 0, toe, True, junction).stretch
    for other in on_route(model.meetings, 0):
        if start < other.stretch[1] and other.stretch[0] < end:
            raise RefusedError(
                f'It would overlap the junction with "{other.other}". Change Distance.'
            )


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
