"""Dragging a stand's foot over the scene."""

import bpy
import numpy as np
from bpy.props import BoolProperty, FloatVectorProperty, IntProperty, StringProperty
from bpy.types import Context, Event, Object, PropertyGroup
from mathutils import Vector

from ..geometry.edit.foot import FootPlacer, eyes_of
from ..geometry.numeric.vectors import Floats, unit
from ..geometry.problems import RefusedError
from ..scene.inputs.ground import FLATTEST_WALL
from ..scene.rails import owner_of, role_of
from ..scene.space import check_not_flattened, rail_to_world
from ..viewport.picking import Hit, surfaces_under
from ..viewport.projection import to_pixels
from .drag import DragOperator, snapped
from .editing import wire_model


def _can_bear(hit: Hit, rail: Object, height: float) -> bool:
    """Whether a foot of this rail can stand there. The top of its leg is at `height`."""
    if abs(hit.normal.z) < FLATTEST_WALL or hit.point.z >= height:
        return False
    source = hit.source
    return source is None or (owner_of(source) != rail and role_of(source) in (None, "render"))


class WIRE_RAIL_OT_move_foot(DragOperator):
    """Drag this stand's foot. It stands on whatever is under the mouse"""

    bl_idname = "wire_rail.move_foot"
    bl_label = "Move Foot"
    bl_options = DragOperator.bl_options | {"INTERNAL"}
    snap_step = 5.0

    index: IntProperty(min=0, options={"HIDDEN"})
    position: FloatVectorProperty(
        name="Position",
        description="The middle of the foot, from the top of the leg. The ground overrides Z",
        subtype="XYZ",
        step=100,
        precision=1,
        options={"SKIP_SAVE"},
    )
    reach_ground: BoolProperty(default=True, options={"HIDDEN", "SKIP_SAVE"})
    # The ground's name, and the path of its library if it has one.
    ground: StringProperty(options={"HIDDEN", "SKIP_SAVE"})
    library: StringProperty(options={"HIDDEN", "SKIP_SAVE"})

    def begin(self, context: Context, rail: Object, _event: Event) -> None:
        check_not_flattened(rail)
        model, stand = wire_model(rail), self._stand(rail)
        self._placer = FootPlacer(model, self.index)
        self._grip = to_pixels(context, rail, eyes_of(model)[self.index][None])[0]
        self._original = stand.foot_position[:], stand.reach_ground, stand.ground_object
        self._take(*self._original)
        rail.wire_rail.active_fixture_index = self.index

    def follow(self, context: Context, rail: Object, travel: Floats, step: float) -> str:
        to_world = rail_to_world(rail)
        height = (to_world @ Vector(self._placer.top)).z
        hits = surfaces_under(context, self._grip + travel)
        hit = next((hit for hit in hits if _can_bear(hit, rail, height)), None)
        if hit is None:
            return "Nothing to stand on there. Look from above"
        from_world = to_world.inverted()
        point, up = np.array(from_world @ hit.point), unit(np.array(from_world)[:3, 2])
        if hit.is_instance or (hit.source is not None and hit.source.type != "MESH"):
            # Only a mesh object can be a Ground.
            self._take(snapped(self._placer.in_frame(point, up), step), False, None)
        else:
            x, y = snapped(self._placer.on_ground(point, up), step)
            self._take((x, y, self._original[0][2]), True, hit.source)
        on = "the plane Z = 0" if hit.source is None else f'"{hit.source.name}"'
        return f"X {self.position.x:.1f}  Y {self.position.y:.1f}  on {on}"

    def restore(self, rail: Object) -> None:
        stand = self._stand(rail)
        stand.foot_position, stand.reach_ground, stand.ground_object = self._original

    def run_on(self, _context: Context, rail: Object) -> None:
        stand = self._stand(rail)
        stand.foot_position, stand.reach_ground = self.position, self.reach_ground
        stand.ground_object = bpy.data.objects.get((self.ground, self.library or None))
        rail.wire_rail.active_fixture_index = self.index

    def _take(self, position: object, reach_ground: bool, ground: Object | None) -> None:
        self.position, self.reach_ground = position, reach_ground
        self.ground = ground.name if ground else ""
        self.library = ground.library.filepath if ground and ground.library else ""

    def _stand(self, rail: Object) -> PropertyGroup:
        fixtures = rail.wire_rail.fixtures
        if self.index >= len(fixtures) or fixtures[self.index].kind != "STAND":
            raise RefusedError(f"Fixture {self.index + 1} is not a stand.")
        return fixtures[self.index].stand


classes = (WIRE_RAIL_OT_move_foot,)
