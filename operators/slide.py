"""Sliding a layout, a support, a trim or a fitting along the route."""

import numpy as np
from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    StringProperty,
)
from bpy.types import Context, Event, Object, OperatorProperties, PropertyGroup

from ..geometry.numeric.vectors import Floats, norm
from ..geometry.problems import RefusedError
from ..viewport.picking import nearest_on_chords, sample_distances
from ..viewport.projection import to_pixels
from .drag import ALONG_STEP, DragOperator, snapped
from .editing import first_bundle

_HIDDEN = {"options": {"HIDDEN"}}
_ACTIVE_INDEX = {"layouts": "active_layout_index", "fixtures": "active_fixture_index"}


def nearest_along(distances: Floats, pixels: Floats, pointer: Floats, previous: float) -> float:
    """The distance nearest the pointer that is reached from `previous` without moving away.

    So a handle stays on its own turn of a helix, and on its own branch at a crossing.
    """
    shares, gaps = nearest_on_chords(pixels, pointer)
    here = int(np.clip(distances.searchsorted(previous) - 1, 0, len(gaps) - 1))
    # Equal gaps do not stop the walk: a corner holds many nodes on one pixel.
    rises_ahead = np.append(gaps[here + 1 :] > gaps[here:-1] + 0.01, True)
    rises_behind = np.append(gaps[:here][::-1] > gaps[1 : here + 1][::-1] + 0.01, True)
    low, high = here - rises_behind.argmax(), here + rises_ahead.argmax()
    best = low + gaps[low : high + 1].argmin()
    if not gaps[best] < norm(_pixel_at(distances, pixels, previous) - pointer) - 0.01:
        return previous  # Also where the route is seen end on.
    return float(distances[best] + shares[best] * (distances[best + 1] - distances[best]))


def _pixel_at(distances: Floats, pixels: Floats, distance: float) -> Floats:
    return np.array([np.interp(distance, distances, axis) for axis in pixels.T])


class SlideOperator(DragOperator):
    """Drags `value`, a length along the route, for one of a rail's layouts or fixtures."""

    bl_options = DragOperator.bl_options | {"INTERNAL"}
    snap_step = ALONG_STEP

    value: FloatProperty(
        name="Distance", description="Rail units along the route", step=100, options={"SKIP_SAVE"}
    )
    index: IntProperty(min=0, **_HIDDEN)
    from_end: BoolProperty(**_HIDDEN)
    lane: FloatVectorProperty(size=2, **_HIDDEN)  # The handle's offset in the section.

    def grip(self, context: Context, rail: Object, value: float) -> None:
        """Takes hold of the handle, which is at this value."""
        route = first_bundle(rail).route
        self.value = value
        self._length, self._distances = route.length, sample_distances(route)
        self._pixels = to_pixels(context, rail, route.frames(self._distances).place(self.lane[:]))
        self._distance = self._flipped(self.value)
        self._grip = _pixel_at(self._distances, self._pixels, self._distance)

    def follow(self, _context: Context, _rail: Object, travel: Floats, step: float) -> str:
        pointer = self._grip + travel
        self._distance = nearest_along(self._distances, self._pixels, pointer, self._distance)
        value = snapped(np.array(self._flipped(self._distance)), step)
        self.value = float(value.clip(0, self._length))
        return f"{self.value:.1f} from the {'end' if self.from_end else 'start'}"

    def _flipped(self, length: float) -> float:
        """From the setting's value to a distance along the route, and back."""
        return self._length - length if self.from_end else length


class WIRE_RAIL_OT_slide(SlideOperator):
    """Slide along the route"""

    bl_idname = "wire_rail.slide"
    bl_label = "Slide Along Rail"

    items: EnumProperty(items=[(name, name.title(), "") for name in _ACTIVE_INDEX], **_HIDDEN)
    setting: StringProperty(default="distance", **_HIDDEN)  # A path from the item.
    wire: IntProperty(default=-1, **_HIDDEN)  # Which element, if the setting has one per wire.

    @classmethod
    def description(cls, _context: Context, properties: OperatorProperties) -> str:
        number = properties.index + 1
        if properties.items == "layouts":
            return f"Slide layout {number}" if number > 1 else "Choose layout 1, which stays here"
        if properties.wire >= 0:
            return f"Set how much is trimmed from wire {properties.wire + 1}"
        return "Slide this support" if properties.setting == "distance" else "Set the offset"

    def begin(self, context: Context, rail: Object, _event: Event) -> None:
        value = getattr(*self._owner(rail))
        self._original = value if self.wire < 0 else value[self.wire]
        self.grip(context, rail, self._original)
        self.run_on(context, rail)

    def restore(self, rail: Object) -> None:
        self._store(rail, self._original)

    def run_on(self, _context: Context, rail: Object) -> None:
        setattr(rail.wire_rail, _ACTIVE_INDEX[self.items], self.index)
        self._store(rail, self.value)

    def _owner(self, rail: Object) -> tuple[PropertyGroup, str]:
        items = getattr(rail.wire_rail, self.items)
        if self.index >= len(items):
            raise RefusedError(f"The rail has no {self.items.removesuffix('s')} {self.index + 1}.")
        item = items[self.index]
        path, _, name = self.setting.rpartition(".")
        return item.path_resolve(path) if path else item, name

    def _store(self, rail: Object, value: float) -> None:
        owner, name = self._owner(rail)
        if self.wire < 0:
            setattr(owner, name, value)
        else:
            getattr(owner, name)[self.wire] = value


classes = (WIRE_RAIL_OT_slide,)
