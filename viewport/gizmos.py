"""Shows the active rail's handles as gizmos, each of which starts a drag operator."""

from math import dist

import gpu
import numpy as np
from bpy.types import Context, Gizmo, GizmoGroup

from ..geometry.numeric.vectors import Floats, norm
from ..scene.bundles import shown_bundle
from ..scene.rails import is_local
from .colours import OUTLINE, PLAIN
from .drawing import Drawable, circle, draw_shape, filled
from .handles import Handle, guided_rail, handle_points, handles_of
from .projection import to_pixels

# Pixels at an interface scale of 1.
RADIUS = 7.0
REACH = 11.0
_RIM = 1.5


def _polygon(corners: int, radius: float) -> Drawable:
    return filled(np.pad(radius * circle(corners), ((0, 0), (0, 1))), PLAIN)


def _aimed_at(pixels: Floats, ranks: list[int], pointer: tuple[int, int], overlap: float) -> int:
    """The nearest handle; or, of those that overlap it, the nearest with the highest rank."""
    gaps = norm(pixels - pointer)
    rivals = (norm(pixels - pixels[gaps.argmin()]) < overlap).nonzero()[0].tolist()
    return min(rivals, key=lambda rival: (-ranks[rival], gaps[rival]))


class WIRE_RAIL_GT_handle(Gizmo):
    """A small shape of constant size on the screen."""

    __slots__ = ("handle", "pixel", "shapes")

    def setup(self) -> None:
        self.shapes = {
            "ROUND": _polygon(24, 1.0),
            "DIAMOND": _polygon(4, 1.25),
            "TRIANGLE": _polygon(3, 1.35),
            "SQUARE": filled(
                0.8 * np.array([(1, 1, 0), (1, -1, 0), (-1, -1, 0), (-1, 1, 0)]), PLAIN
            ),
            "DOT": _polygon(4, 0.75),
        }

    def show(self, handle: Handle, pixel: tuple[float, float]) -> None:
        self.handle, self.pixel = handle, pixel
        if not self.is_modal:
            properties = self.target_set_operator(handle.operator)
            for name, value in handle.properties.items():
                setattr(properties, name, value)

    def draw(self, context: Context) -> None:
        scale = context.preferences.system.ui_scale
        radius = RADIUS + _RIM * self.is_highlight
        rim = (2 * _RIM, PLAIN) if self.handle.selected else (_RIM, OUTLINE)
        for extra, colour in (rim, (0.0, self.handle.colour)):
            with gpu.matrix.push_pop():
                gpu.matrix.translate(self.pixel)
                gpu.matrix.scale_uniform((radius + extra) * scale)
                draw_shape(context, self.shapes[self.handle.shape], colour)

    def test_select(self, context: Context, location: tuple[int, int]) -> int:
        scale = context.preferences.system.ui_scale
        if dist(location, self.pixel) > (REACH + RADIUS) * scale:
            return -1
        shown = [other for other in self.group.gizmos if not other.hide]
        pixels, ranks = (
            np.array([each.pixel for each in shown]),
            [each.handle.rank for each in shown],
        )
        is_near = norm(pixels - location).min() <= REACH * scale
        is_aimed_at = shown[_aimed_at(pixels, ranks, location, RADIUS * scale)] == self
        return 0 if is_near and is_aimed_at else -1


class WIRE_RAIL_GGT_handles(GizmoGroup):
    bl_label = "Wire Rail Handles"
    bl_space_type = "VIEW_3D"
    bl_region_type = "WINDOW"
    bl_options = {"PERSISTENT", "SCALE", "SHOW_MODAL_ALL"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        rail = guided_rail(context)
        # In Edit Mode they would take clicks from the knots, and undo would not cover them.
        if rail is None or rail.mode != "OBJECT" or not is_local(rail):
            return False
        return context.space_data.show_gizmo and shown_bundle(rail) is not None

    def setup(self, _context: Context) -> None:
        """The number of handles changes, so `draw_prepare` adds gizmos as it needs them."""

    def draw_prepare(self, context: Context) -> None:
        rail = guided_rail(context)
        bundle, handles = shown_bundle(rail), handles_of(context, rail)
        assert bundle is not None
        handles.sort(key=lambda handle: -handle.rank)  # Blender draws the first on top.
        pixels = to_pixels(context, rail, handle_points(bundle, handles))
        while len(self.gizmos) < len(handles):
            self.gizmos.new(WIRE_RAIL_GT_handle.__name__).use_draw_modal = True
        for index, gizmo in enumerate(self.gizmos):
            gizmo.hide = index >= len(handles) or not np.isfinite(pixels[index]).all()
            if not gizmo.hide:
                gizmo.show(handles[index], tuple(pixels[index]))


classes = (WIRE_RAIL_GT_handle, WIRE_RAIL_GGT_handles)
