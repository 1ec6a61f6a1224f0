"""Makes an ordinary curve from the lines of a text, hair curves or a Grease Pencil drawing."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

import bpy
import numpy as np
from bpy.types import Curve, Depsgraph, Object
from mathutils import Matrix

from ..geometry.edit.knots import knot_vectors, with_knot_vectors
from ..geometry.numeric.vectors import Floats, transformed
from ..geometry.problems import RefusedError
from ..geometry.route.spline import Spline
from .inputs.splines import read_splines, write_splines
from .meshes.following import hide, link_into
from .rails import is_local

_CATMULL_ROM, _POLY, _BEZIER, _NURBS = range(4)  # The values of the "curve_type" attribute.
_ENDPOINT, _BEZIER_KNOTS = 1, 2  # The bits of "knots_mode".


def lines_of(obj: Object, depsgraph: Depsgraph) -> list[Spline]:
    """The object's lines as they show on this frame, in its own coordinates."""
    splines = list(TRACERS[obj.type](obj.evaluated_get(depsgraph), depsgraph))
    if not splines:
        raise RefusedError(f'"{obj.name}" has no lines on this frame to build along.')
    return splines


def traced(original: Object, splines: Iterable[Spline]) -> Object:
    """A new curve object of these splines, in the place of `original`, which is kept."""
    curve: Curve = bpy.data.curves.new(f"{original.name} Rail", "CURVE")
    curve.dimensions = "3D"
    write_splines(curve, splines, 1.0)
    copy = bpy.data.objects.new(curve.name, curve)
    link_into(copy, original.users_collection)
    copy.parent = original.parent
    copy.matrix_world = original.matrix_world
    if original.type == "FONT" and is_local(original):  # Its faces would be in the ball's way.
        hide(original)
    return copy


def _of_text(text: Object, depsgraph: Depsgraph) -> tuple[Spline, ...]:
    try:
        return read_splines(text.to_curve(depsgraph), np.ones(3))
    finally:
        text.to_curve_clear()


def _of_hair(hair: Object, _depsgraph: Depsgraph) -> Iterator[Spline]:
    return _of_attributes(hair.data.attributes, hair.data.curve_offset_data)


def _of_drawing(pencil: Object, _depsgraph: Depsgraph) -> Iterator[Spline]:
    for layer in pencil.data.layers:
        if not layer.hide and (frame := layer.current_frame()):
            matrix = _layer_matrix(pencil, layer)
            for spline in _of_attributes(frame.drawing.attributes, frame.drawing.curve_offsets):
                vectors = transformed(knot_vectors(spline), matrix)
                yield with_knot_vectors(spline, vectors)


def _layer_matrix(pencil: Object, layer: Any) -> Floats:
    """From a layer's coordinates to its object's."""
    matrix = Matrix.LocRotScale(layer.translation, layer.rotation, layer.scale)
    if layer.parent:
        to_world = layer.parent.matrix_world @ layer.matrix_parent_inverse @ matrix
        matrix = pencil.matrix_world.inverted_safe() @ to_world
    return np.array(matrix)


def _of_legacy_drawing(pencil: Object, _depsgraph: Depsgraph) -> Iterator[Spline]:
    """Grease Pencil as Blender 4.2 has it."""
    for layer in pencil.original.data.layers:
        for stroke in layer.active_frame.strokes if layer.active_frame and not layer.hide else ():
            points = np.array([layer.matrix_layer @ point.co for point in stroke.points])
            if len(points):
                yield Spline("POLY", points, np.zeros(len(points)), stroke.use_cyclic)


def _of_attributes(attributes: Any, offsets: Any) -> Iterator[Spline]:
    """The splines of hair curves or a drawing, which keep all their points in one array."""
    starts = [offset.value for offset in offsets]
    if len(starts) < 2:
        return

    def read(name: str, count: int, default: float, width: int = 1) -> Floats:
        values = np.full(count * width, default)
        if name in attributes:
            attributes[name].data.foreach_get("vector" if width > 1 else "value", values)
        return values.reshape(count, width) if width > 1 else values

    knots, count = starts[-1], len(starts) - 1
    points, left, right = (
        read(n, knots, 0.0, 3) for n in ("position", "handle_left", "handle_right")
    )
    tilts, weights = read("tilt", knots, 0.0), read("nurbs_weight", knots, 1.0)
    kinds, cyclic = read("curve_type", count, _CATMULL_ROM), read("cyclic", count, False)
    orders, modes = read("nurbs_order", count, 4), read("knots_mode", count, 0)
    for index, (start, stop) in enumerate(pairwise(starts)):
        own = slice(start, stop)
        spline = Spline("POLY", points[own], tilts[own], bool(cyclic[index]))
        if kinds[index] == _CATMULL_ROM:
            spline = _through_points(spline)
        elif kinds[index] == _BEZIER:
            spline = replace(
                spline, kind="BEZIER", handles_left=left[own], handles_right=right[own]
            )
        elif kinds[index] == _NURBS:
            mode = int(modes[index])
            spline = replace(
                spline,
                kind="NURBS",
                weights=weights[own],
                order=int(orders[index]),
                use_endpoint=bool(mode & _ENDPOINT),
                use_bezier=bool(mode & _BEZIER_KNOTS),
            )
        yield spline


def _through_points(spline: Spline) -> Spline:
    """The Catmull-Rom curve through the points: each handle is a sixth of the chord across it."""
    padded = np.pad(spline.points, ((1, 1), (0, 0)), "wrap" if spline.closed else "edge")
    handles = (padded[2:] - padded[:-2]) / 6
    return replace(
        spline,
        kind="BEZIER",
        handles_left=spline.points - handles,
        handles_right=spline.points + handles,
    )


TRACERS: dict[str, Callable[[Object, Depsgraph], Iterable[Spline]]] = {
    "FONT": _of_text,
    "CURVES": _of_hair,
    "GREASEPENCIL": _of_drawing,
    "GPENCIL": _of_legacy_drawing,
}
"""By the type of object that each can read."""
