"""A knot drag until the viewport has drawn it, beside Geometry Nodes. Set BLENDER.

The viewport is drawn very small and with the curves out of view, so Blender prepares all that a
graphics card would get, and the virtual screen fills no pixels. An idle redraw is taken off.
"""

import math
import time
from contextlib import nullcontext

import bpy
import gpu
import numpy as np
from mathutils import Matrix, Vector

from wire_rail.benchmarks.drag import REACHES, peer_vertices, sound_vertices
from wire_rail.benchmarks.peer import sweep_rail
from wire_rail.benchmarks.rails import dressed_rail, pinched_rail, plain_rail
from wire_rail.benchmarks.routes import winding_curve
from wire_rail.benchmarks.tables import header, ms, row
from wire_rail.benchmarks.timing import ROUNDS, STEPS, handlers_off, make_rail, move_middle_knot
from wire_rail.benchmarks.window import in_window
from wire_rail.geometry.spec import REAL_PINBALL

TARGETS = {5: "", 20: "3×", 150: "3×"}  # Bends, and our speed over the peer's.
VARIANTS = {  # Bends, the rail, and the most that it should take over a bare one.
    "Dressed, 3 bends": (3, dressed_rail, 2.5),
    "Dressed, 20 bends": (20, dressed_rail, 2.5),
    "Two distant pinches, 150 bends": (150, pinched_rail, 1.4),
}
PIXELS = 8


def main():
    in_window(__file__)


def play(user):
    """Runs in the window's Blender."""
    title = f"Bends, in Blender {bpy.app.version_string}"
    header(title, "Wire Rail", "Geometry Nodes", "Speed", "Target", "By processor time", "Vertices")
    with user.in_viewport() as context:
        draw = small_viewport(context)
        for bends, target in TARGETS.items():
            bpy.data.batch_remove(bpy.data.objects)
            context.view_layer.update()
            rail = make_rail(winding_curve(bends, REAL_PINBALL))
            peer = sweep_rail(winding_curve(bends, REAL_PINBALL), REAL_PINBALL)
            ours, theirs = drawn_times([rail, peer], min(REACHES.values()), draw)
            speed, by_processor = (f"{each:.2f}×" for each in theirs / ours)
            vertices = f"{sound_vertices(rail):,} / {peer_vertices(peer):,}"
            row(bends, ms(ours[0]), ms(theirs[0]), speed, target, by_processor, vertices)

        header("Rail", "Bare", "Drawn", "Ratio", "Target")
        for name, (bends, build, target) in VARIANTS.items():
            bpy.data.batch_remove(bpy.data.objects)
            rails = [plain_rail(bends), build(bends)]
            context.view_layer.update()
            bare, varied = drawn_times(rails, min(REACHES.values()), draw)[:, 0]
            sound_vertices(rails[1])
            row(name, ms(bare), ms(varied), f"{varied / bare:.2f}", target)
    yield


def small_viewport(context):
    """A function that draws the scene in Solid view, from far below and looking away from it."""
    screen, space = gpu.types.GPUOffScreen(PIXELS, PIXELS), context.space_data
    space.overlay.show_overlays = False
    matrices = Matrix.Translation((0, 0, 1e3)), context.region_data.window_matrix.copy()
    return lambda: screen.draw_view3d(
        context.scene, context.view_layer, space, context.region, *matrices
    )


def drawn_times(curves, reach, draw):
    """For each curve, a step's seconds by the clock and by the processor, as in `drag_times`."""
    drags = [[] for _ in curves]
    for number in range(ROUNDS + 1):
        travel = Vector((math.cos(number), math.sin(number), 0.1)) * reach
        for curve, means in zip(curves, drags, strict=True):
            with handlers_off() if curve.modifiers else nullcontext():
                steps = [_step(curve, travel / STEPS, draw) for _ in range(STEPS)]
                _step(curve, -travel, draw)
            means.append(np.mean(steps, axis=0))
    return np.median(np.array(drags)[:, 1:], axis=1)  # The first round warms up.


def _step(curve, move, draw):
    start = _clocks()
    move_middle_knot(curve, move)
    draw()
    drawn = _clocks()
    draw()
    return (drawn - start) - (_clocks() - drawn)


def _clocks():
    return np.array([time.perf_counter(), time.process_time()])
