"""What dragging with the mouse has in common: fine steps, snapping, cancelling and one undo."""

import numpy as np
from bpy.types import Context, Event, Object

from ..geometry.numeric.vectors import Floats
from ..geometry.problems import RefusedError
from ..scene.rails import active_rail
from .base import RailOperator

FINE = 0.1  # How much of the mouse's motion counts while Shift is held.
ALONG_STEP = 10.0  # Rail units that a distance along the route snaps to.

_MODIFIER_KEYS = {"LEFT_CTRL", "RIGHT_CTRL", "LEFT_SHIFT", "RIGHT_SHIFT"}


class DragOperator(RailOperator):
    """`follow` turns the pointer into the operator's properties, and `run_on` applies them.

    So a drag can be adjusted afterwards, and scripted.
    """

    bl_options = {"REGISTER", "UNDO", "BLOCKING"}
    rail_kind = "WIRE"
    snap_step: float  # Rail units, with Ctrl. Shift makes it 1.
    key_hints = "Ctrl: snap    Shift: fine    Esc: cancel"

    def begin(self, context: Context, rail: Object, event: Event) -> None:
        raise NotImplementedError

    def follow(self, context: Context, rail: Object, travel: Floats, step: float) -> str:
        """`travel` is in pixels since the press, and `step` is 0 for no snapping.

        Returns the text for the header.
        """
        raise NotImplementedError

    def restore(self, rail: Object) -> None:
        raise NotImplementedError

    def apply(self, context: Context, rail: Object) -> None:
        """Brings the rail from the last step of the drag to this one."""
        self.restore(rail)
        self.run_on(context, rail)

    def clicked(self, _rail: Object) -> None:
        """The button was released and the mouse never moved."""

    def take_key(self, _event: Event) -> bool:
        return False

    def invoke(self, context: Context, event: Event) -> set[str]:
        self._mouse = np.array([event.mouse_x, event.mouse_y])
        self._travel = np.zeros(2)
        try:
            self.begin(context, active_rail(context), event)
        except RefusedError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        context.workspace.status_text_set(self.key_hints)
        context.window_manager.modal_handler_add(self)
        context.area.tag_redraw()
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> set[str]:
        rail = active_rail(context)
        if event.type in {"ESC", "RIGHTMOUSE"} and event.value == "PRESS":
            self.restore(rail)
            self.cancel(context)
            return {"CANCELLED"}
        if event.type in {"LEFTMOUSE", "RET"} and event.value == "RELEASE":
            if not self._travel.any():
                self.clicked(rail)
            self.cancel(context)
            return {"FINISHED"}
        if event.type == "MOUSEMOVE" or event.type in _MODIFIER_KEYS or self.take_key(event):
            mouse = np.array([event.mouse_x, event.mouse_y])
            self._travel += (mouse - self._mouse) * (FINE if event.shift else 1.0)
            self._mouse = mouse
            if self._travel.any():
                step = (1.0 if event.shift else self.snap_step) if event.ctrl else 0.0
                context.area.header_text_set(self.follow(context, rail, self._travel, step))
                self.apply(context, rail)
        return {"RUNNING_MODAL"}

    def cancel(self, context: Context) -> None:
        """Blender also calls this when the window closes during a drag."""
        context.workspace.status_text_set(None)
        if context.area is not None:
            context.area.header_text_set(None)
            context.area.tag_redraw()


def snapped(value: Floats, step: float) -> Floats:
    """The nearest multiple of `step`, or the value itself if that is 0."""
    return np.round(value / step) * step if step else value
