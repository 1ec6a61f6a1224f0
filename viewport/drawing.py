"""Lines, surfaces and text in the viewport.

Shapes are in rail units and take the rail's matrix as they are drawn, so moving the view or the
rail builds nothing.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import blf
import gpu
import numpy as np
from bpy.types import Context, Object
from gpu_extras.batch import batch_for_shader

from ..geometry.numeric.vectors import Floats, Ints
from ..scene.space import rail_to_world
from .colours import Colour
from .projection import nearer_projection, to_pixels


@dataclass(frozen=True)
class Drawable:
    """Lines or triangles that are on the graphics card."""

    shader: gpu.types.GPUShader
    batch: gpu.types.GPUBatch
    colour: Colour | None  # None where the batch has one for each vertex.
    width: float = 0.0  # Pixels at an interface scale of 1; 0 for a surface.
    in_front: bool = False


@dataclass(frozen=True)
class Label:
    """A text at a point of the rail's space."""

    text: str
    point: Floats
    colour: Colour
    shift: tuple[float, float] = (0.0, 0.0)  # Of the text's centre, in pixels at a scale of 1.


def _floats(values: Floats) -> Floats:
    return np.ascontiguousarray(values, np.float32)  # The GPU silently draws nothing from float64.


def surface(positions: Floats, triangles: Ints, colour: Colour) -> Drawable:
    """Triangles of one colour, which the scene may hide."""
    shader = gpu.shader.from_builtin("UNIFORM_COLOR")
    indices = np.ascontiguousarray(triangles, np.int32)
    batch = batch_for_shader(shader, "TRIS", {"pos": _floats(positions)}, indices=indices)
    return Drawable(shader, batch, colour)


def filled(outline: Floats, colour: Colour) -> Drawable:
    """A convex polygon, in front of the scene."""
    fan = np.arange(1, len(outline) - 1)
    return replace(
        surface(outline, np.stack([0 * fan, fan, fan + 1], axis=1), colour), in_front=True
    )


def circle(sides: int) -> Floats:
    """(sides + 1, 2) points at radius 1, from the top and back to it."""
    angles = np.linspace(0, 2 * np.pi, sides + 1)
    return np.stack([np.sin(angles), np.cos(angles)], axis=1)


def lines(
    segments: Floats, colour: Colour | Floats, width: float, in_front: bool = True
) -> Drawable:
    """`segments` is (n, 2, 3), and `colour` is one colour or an (n, 2, 4) array."""
    content = {"pos": _floats(segments).reshape(-1, 3)}
    if isinstance(colour, tuple):
        shader, uniform = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR"), colour
    else:
        shader, uniform = gpu.shader.from_builtin("POLYLINE_SMOOTH_COLOR"), None
        content["color"] = _floats(colour).reshape(-1, 4)
    return Drawable(shader, batch_for_shader(shader, "LINES", content), uniform, width, in_front)


def segments_of(polyline: Floats) -> Floats:
    """(…, n, k) points as (segments, 2, k) pairs of neighbours."""
    pairs = np.stack([polyline[..., :-1, :], polyline[..., 1:, :]], axis=-2)
    return pairs.reshape(-1, 2, polyline.shape[-1])


def draw_shape(context: Context, shape: Drawable, colour: Colour | None) -> None:
    """Draws one shape under the present matrix."""
    gpu.state.blend_set("ALPHA")
    gpu.state.depth_test_set("NONE" if shape.in_front else "LESS_EQUAL")
    shape.shader.bind()
    if colour is not None:
        shape.shader.uniform_float("color", colour)
    if shape.width:
        shape.shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
        shape.shader.uniform_float("lineWidth", shape.width * context.preferences.system.ui_scale)
    shape.batch.draw(shape.shader)
    gpu.state.depth_test_set("NONE")
    gpu.state.blend_set("NONE")


def draw_shapes(context: Context, rail: Object, shapes: Iterable[Drawable]) -> None:
    """Draws shapes where the rail stands. For a POST_VIEW handler."""
    with gpu.matrix.push_pop(), gpu.matrix.push_pop_projection():
        gpu.matrix.load_projection_matrix(nearer_projection(context))
        gpu.matrix.multiply_matrix(rail_to_world(rail))
        for shape in shapes:
            draw_shape(context, shape, shape.colour)


def draw_labels(context: Context, rail: Object, labels: list[Label]) -> None:
    """For a POST_PIXEL handler."""
    if not labels:
        return
    scale = context.preferences.system.ui_scale
    blf.size(0, (context.preferences.ui_styles[0].widget.points + 1) * scale)
    blf.enable(0, blf.SHADOW)
    blf.shadow(0, 6, 0.0, 0.0, 0.0, 1.0)  # 6 is an outline.
    blf.shadow_offset(0, 0, 0)
    pixels = to_pixels(context, rail, np.array([label.point for label in labels]))
    for label, pixel in zip(labels, pixels, strict=True):
        if np.isfinite(pixel).all():
            corner = pixel + np.multiply(label.shift, scale)
            corner -= np.divide(blf.dimensions(0, label.text), 2)
            blf.position(0, *corner.round(), 0)
            blf.color(0, *label.colour)
            blf.draw(0, label.text)
    blf.disable(0, blf.SHADOW)
