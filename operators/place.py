"""Place: click the rail to add a layout or a support there."""

import numpy as np
from bpy.props import EnumProperty, FloatProperty
from bpy.types import Context, Event, Object, OperatorProperties

from ..geometry.edit.places import layout_place_near, support_place_near
from ..geometry.fixtures.spec import SupportShape
from ..geometry.problems import RefusedError
from ..geometry.rail import RailModel
from ..properties.fixtures import FIXTURE_KINDS, KIND_ITEMS
from ..scene.rails import active_rail
from ..viewport.marker import clear_mark, mark
from ..viewport.picking import distance_under
from .drag import ALONG_STEP, snapped
from .editing import ObjectModeOperator, wire_model
from .fixtures import add_fixture
from .layouts import insert_layout

SUPPORT_ITEMS = tuple(
    item for item in KIND_ITEMS if issubclass(FIXTURE_KINDS[item[0]].shape, SupportShape)
)
_LAYOUT_ITEM = ("LAYOUT", "Layout", "A copy of the section at that place", "MESH_CIRCLE", 1000)
_NAVIGATION = ("MIDDLEMOUSE", "WHEEL", "NUMPAD_", "TRACKPAD", "NDOF_", "MOUSEROTATE", "TIMER")


class WIRE_RAIL_OT_place(ObjectModeOperator):
    """Click the rail to add a layout or a support there"""

    bl_idname = "wire_rail.place"
    bl_label = "Place on Rail"
    rail_kind = "WIRE"

    kind: EnumProperty(name="Kind", description="What to add", items=(_LAYOUT_ITEM, *SUPPORT_ITEMS))
    distance: FloatProperty(
        name="Distance",
        description="How far along the route. If that place is taken, the nearest free one is used",
        min=0.0,
        step=100,
        precision=1,
        options={"SKIP_SAVE"},
    )

    @classmethod
    def description(cls, _context: Context, properties: OperatorProperties) -> str:
        return f"Click the rail to add a {properties.kind.lower()} there"

    def run_on(self, _context: Context, rail: Object) -> None:
        model = wire_model(rail)
        distance = self._free_place(model, self.distance)
        if self.kind == "LAYOUT":
            insert_layout(rail.wire_rail, model.bundles[0], distance)
        else:
            add_fixture(rail.wire_rail, self.kind, distance)

    def _free_place(self, model: RailModel, wanted: float) -> float:
        if not wanted <= (length := model.routes[0].length) + 1e-2:
            raise RefusedError(f"The route is only {length:.0f} long. Lower Distance.")
        if self.kind == "LAYOUT":
            return layout_place_near(model.bundles[0], wanted)
        return support_place_near(model, wanted)

    def invoke(self, context: Context, _event: Event) -> set[str]:
        if self.properties.is_property_set("distance"):
            return self.execute(context)
        try:
            self._model = wire_model(active_rail(context))
        except RefusedError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        hints = f"Click the rail: add a {self.kind.lower()}    Ctrl: snap    Esc: cancel"
        context.workspace.status_text_set(hints)
        context.window.cursor_modal_set("EYEDROPPER")
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> set[str]:
        if event.type in {"ESC", "RIGHTMOUSE"} and event.value == "PRESS":
            self.cancel(context)
            return {"CANCELLED"}
        if event.type.startswith(_NAVIGATION) or (event.alt and event.type == "LEFTMOUSE"):
            return {"PASS_THROUGH"}
        distance = self._pointed_at(context, event)
        self._redraw(context)
        if distance is not None:
            text = f"{self.kind.title()} at {distance:.0f}"
            mark(active_rail(context), self._model.bundles[0], distance, text)
            if event.type == "LEFTMOUSE" and event.value == "PRESS":
                self.distance = distance
                self.cancel(context)
                return self.execute(context)
        return {"RUNNING_MODAL"}

    def cancel(self, context: Context) -> None:
        context.workspace.status_text_set(None)
        context.window.cursor_modal_restore()
        self._redraw(context)

    @staticmethod
    def _redraw(context: Context) -> None:
        clear_mark()
        for area in context.screen.areas:
            if area.type == "VIEW_3D":
                area.tag_redraw()

    def _pointed_at(self, context: Context, event: Event) -> float | None:
        """The free place nearest the mouse, in whichever 3D view that is over."""
        for area in (area for area in context.screen.areas if area.type == "VIEW_3D"):
            for region in (region for region in area.regions if region.type == "WINDOW"):
                pointer = np.array([event.mouse_x - region.x, event.mouse_y - region.y])
                if ((pointer >= 0) & (pointer < (region.width, region.height))).all():
                    with context.temp_override(area=area, region=region):
                        rail, bundle = active_rail(context), self._model.bundles[0]
                        distance = distance_under(context, rail, bundle, pointer)
                    if distance is None:
                        return None
                    distance = float(snapped(np.array(distance), ALONG_STEP * event.ctrl))
                    return self._free_place(self._model, min(distance, bundle.route.length))
        return None


classes = (WIRE_RAIL_OT_place,)
