"""Buttons that move the view: onto a stretch of the route, or face on to a section."""

import numpy as np
from bpy.props import FloatProperty, IntProperty
from bpy.types import Context, Object
from mathutils import Matrix, Vector

from ..geometry.numeric.vectors import Floats, norm
from ..geometry.problems import RefusedError
from ..scene.space import rail_to_world
from .base import RailOperator
from .editing import first_bundle, routed_model

_SENSOR_WIDTH = 36.0  # With the lens, this gives a viewport's angle of view.
_SURROUNDINGS = {"WIRE": 150.0, "RAMP": 150.0, "TRACK": 10.0}  # Rail units to show round a stretch.


class ViewOperator(RailOperator):
    """Moves the viewport, and changes nothing."""

    bl_options = {"INTERNAL"}
    edits_rail = False

    def frame(self, context: Context, rail: Object, points: Floats, margin: float) -> None:
        """Fills the view with `points` and a `margin` round them, all in rail units."""
        if context.area is None or context.area.type != "VIEW_3D":
            raise RefusedError("There is no 3D viewport to move.")
        space, matrix = context.space_data, rail_to_world(rail)
        centre = (points.min(axis=0) + points.max(axis=0)) / 2
        radius = (norm(points - centre).max() + margin) * matrix.median_scale
        short_side, long_side = sorted((context.area.width, context.area.height))
        view = space.region_3d
        if view.view_perspective == "CAMERA":
            view.view_perspective = "PERSP"
        view.view_location = matrix @ Vector(centre)
        view.view_distance = radius * long_side / short_side * space.lens / _SENSOR_WIDTH


class WIRE_RAIL_OT_frame_stretch(ViewOperator):
    """Show this place in the viewport"""

    bl_idname = "wire_rail.frame_stretch"
    bl_label = "Frame Problem"

    route: IntProperty(name="Route", description="Which of the rail's routes", min=0)
    start: FloatProperty(name="Start", description="Where the stretch starts along the route")
    end: FloatProperty(name="End", description="Where the stretch ends along the route")

    def run_on(self, context: Context, rail: Object) -> None:
        routes = routed_model(rail).routes
        route = routes[min(self.route, len(routes) - 1)]
        points = route.frames(route.stations(self.start, self.end)).origin
        self.frame(context, rail, points, _SURROUNDINGS[rail.wire_rail.kind])


class WIRE_RAIL_OT_view_section(ViewOperator):
    """Look along the route at this layout, and edit its section"""

    bl_idname = "wire_rail.view_section"
    bl_label = "View Section"
    rail_kind = "WIRE"

    def run_on(self, context: Context, rail: Object) -> None:
        settings, bundle = rail.wire_rail, first_bundle(rail)
        frame = bundle.route.frames(bundle.layout_distances[settings.chosen_layout_index])
        offsets = np.array([wire.offset for wire in settings.active_layout.wires])
        self.frame(context, rail, frame.place(offsets), 0.7 * settings.ball_diameter)
        to_world, view = rail_to_world(rail).to_3x3(), context.space_data.region_3d
        forward, up = (to_world @ Vector(axis[0]) for axis in (frame.forward, frame.up))
        # Right is found afresh, since a mirrored rail's lies to the left.
        view.view_rotation = Matrix((forward.cross(up), up, -forward)).transposed().to_quaternion()
        view.view_perspective = "ORTHO"
        context.window_manager.wire_rail.edit_section = True


classes = (WIRE_RAIL_OT_frame_stretch, WIRE_RAIL_OT_view_section)
