"""Dragging wires in the cross-section editor."""

import numpy as np
from bpy.props import BoolProperty, FloatVectorProperty, IntProperty
from bpy.types import Context, Event, Object

from ..geometry.numeric.vectors import Bools, Floats, norm
from ..geometry.problems import RefusedError
from ..viewport.handles import chosen_distance
from ..viewport.projection import to_pixels
from .drag import DragOperator, snapped
from .editing import first_bundle

_AXES = {"X": (1.0, 0.0), "Z": (0.0, 1.0)}
_FREE = (1.0, 1.0)
_EDGE_ON = 0.1  # A direction foreshortened to less than this share does not follow the mouse.
_MIRROR = np.array([-1.0, 1.0])


def mirrored_move(offsets: Floats, selected: Bools, grabbed: int, shift: Floats) -> Floats:
    """Moves the selected wires, (wires, 2), keeping the section symmetric.

    Partners are each nearest the other's mirror image; a wire near the centre is its own.
    """
    moved = offsets.copy()
    nearest = norm(offsets[:, None] * _MIRROR - offsets).argmin(axis=1)
    # The grabbed wire comes last, so that its partner follows it even if both are selected.
    for wire in sorted(selected.nonzero()[0], key=lambda wire: bool(wire == grabbed)):
        across = offsets[wire, 0] * offsets[grabbed, 0] < 0
        moved[wire] = offsets[wire] + (shift * _MIRROR if across else shift)
        partner = nearest[wire]
        if partner == wire:
            moved[wire, 0] = 0.0
        elif nearest[partner] == wire:
            moved[partner] = moved[wire] * _MIRROR
    return moved


def _offsets(rail: Object) -> Floats:
    return np.array([wire.offset for wire in rail.wire_rail.active_layout.wires])


def _store(rail: Object, offsets: Floats) -> None:
    for wire, offset in zip(rail.wire_rail.active_layout.wires, offsets, strict=True):
        wire.offset = offset


class WIRE_RAIL_OT_move_wires(DragOperator):
    """Drag this wire, and any others that are selected. Shift+click selects several"""

    bl_idname = "wire_rail.move_wires"
    bl_label = "Move Wires"
    bl_options = DragOperator.bl_options | {"INTERNAL"}
    snap_step = 5.0
    key_hints = f"{DragOperator.key_hints}    X, Z: one axis    M: mirror"

    wire: IntProperty(min=0, options={"HIDDEN"})
    shift: FloatVectorProperty(
        name="Move",
        description="How far the wires move: X to the right of travel, Z up",
        size=2,
        step=100,
        options={"SKIP_SAVE"},
    )
    mirror: BoolProperty(
        name="Mirror", description="Move each wire's partner too", options={"SKIP_SAVE"}
    )
    # Adjusting the drag afterwards starts from before the click that chose these.
    others: IntProperty(options={"HIDDEN", "SKIP_SAVE"})  # A bit for each selected wire.

    def begin(self, context: Context, rail: Object, event: Event) -> None:
        settings, bundle = rail.wire_rail, first_bundle(rail)
        wires = settings.active_layout.wires
        self._was_selected, self._extends = wires[self.wire].select, event.shift
        if self._was_selected or self._extends:
            self.others = sum(wire.select << index for index, wire in enumerate(wires))
        self.mirror = context.window_manager.wire_rail.mirror
        self._original, self._axes = _offsets(rail), _FREE

        frame = bundle.route.frames(chosen_distance(settings, bundle))
        probes = self._original[self.wire] + np.array([(0, 0), (1, 0), (0, 1)])
        pixels = to_pixels(context, rail, frame.place(probes))
        self._per_pixel = np.linalg.pinv(np.nan_to_num(pixels[1:] - pixels[0]), _EDGE_ON)
        self._select(rail)

    def clicked(self, rail: Object) -> None:
        for index, wire in enumerate(rail.wire_rail.active_layout.wires):
            if index == self.wire:
                wire.select = not (self._extends and self._was_selected)
            elif not self._extends:
                wire.select = False

    def take_key(self, event: Event) -> bool:
        if event.value != "PRESS" or event.type not in {"M", *_AXES}:
            return False
        if event.type == "M":
            self.mirror = not self.mirror
        else:
            self._axes = _FREE if self._axes == _AXES[event.type] else _AXES[event.type]
        return True

    def follow(self, _context: Context, _rail: Object, travel: Floats, step: float) -> str:
        start = self._original[self.wire]
        self.shift = (snapped(start + travel @ self._per_pixel, step) - start) * self._axes
        x, z = start + self.shift
        return f"Wire {self.wire + 1}:  X {x:.1f}  Z {z:.1f}{'  mirrored' * self.mirror}"

    def restore(self, rail: Object) -> None:
        _store(rail, self._original)

    def run_on(self, _context: Context, rail: Object) -> None:
        settings = rail.wire_rail
        if not settings.layouts or self.wire >= len(settings.active_layout.wires):
            raise RefusedError(f"The rail has no wire {self.wire + 1}.")
        offsets, shift = _offsets(rail), np.array(self.shift)
        selected = self._select(rail)
        if self.mirror:
            _store(rail, mirrored_move(offsets, selected, self.wire, shift))
        else:
            _store(rail, offsets + shift * selected[:, None])

    def _select(self, rail: Object) -> Bools:
        wires = rail.wire_rail.active_layout.wires
        for index, wire in enumerate(wires):
            wire.select = index == self.wire or bool(self.others >> index & 1)
        return np.array([wire.select for wire in wires])


classes = (WIRE_RAIL_OT_move_wires,)
