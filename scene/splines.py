"""Between a Blender curve and the geometry's splines."""

from collections.abc import Iterable

import bpy
import numpy as np
from bpy.types import Curve, Depsgraph, Object

from ..geometry.spline import Spline
from ..geometry.vectors import Floats
from .space import curve_to_rail

BEZIER_VECTORS = ("co", "handle_left", "handle_right")


def read_route(rail: Object, depsgraph: Depsgraph) -> tuple[Spline, ...]:
    """The rail's splines in rail units, after hooks, shape keys and animation."""
    curve = rail.data
    scale = np.array(curve_to_rail(rail)[:])
    if curve.is_editmode or not (rail.modifiers or curve.shape_keys or curve.animation_data):
        return read_splines(curve.original, scale)
    evaluated = rail.evaluated_get(depsgraph)
    try:
        return read_splines(evaluated.to_curve(depsgraph, apply_modifiers=True), scale)
    finally:
        evaluated.to_curve_clear()


def read_splines(curve: Curve, scale: Floats) -> tuple[Spline, ...]:
    """One for each of the curve's splines, with coordinates multiplied by `scale`, (3,)."""
    return tuple(
        (_read_bezier if spline.type == "BEZIER" else _read_points)(spline, scale)
        for spline in curve.splines
    )


def _read_bezier(spline: bpy.types.Spline, scale: Floats) -> Spline:
    knots = spline.bezier_points
    count = len(knots)
    values = np.empty(10 * count, np.float32)
    for index, name in enumerate(BEZIER_VECTORS):
        knots.foreach_get(name, values[3 * count * index : 3 * count * (index + 1)])
    knots.foreach_get("tilt", values[9 * count :])
    points, left, right = values[: 9 * count].reshape(3, count, 3) * scale
    tilts = values[9 * count :].astype(np.float64)
    return Spline(
        "BEZIER", points, tilts, spline.use_cyclic_u, left, right, spline.tilt_interpolation
    )


def _read_points(spline: bpy.types.Spline, scale: Floats) -> Spline:
    knots = spline.points
    count = len(knots)
    values = np.empty(5 * count, np.float32)
    knots.foreach_get("co", values[: 4 * count])
    knots.foreach_get("tilt", values[4 * count :])
    weighted = values[: 4 * count].reshape(count, 4)
    points, tilts = weighted[:, :3] * scale, values[4 * count :].astype(np.float64)
    if spline.type == "POLY":
        return Spline("POLY", points, tilts, spline.use_cyclic_u)
    return Spline(
        "NURBS",
        points,
        tilts,
        spline.use_cyclic_u,
        weights=weighted[:, 3].astype(np.float64),
        order=spline.order_u,
        use_endpoint=spline.use_endpoint_u,
        use_bezier=spline.use_bezier_u,
    )


def write_splines(curve: Curve, splines: Iterable[Spline], unit_length: float) -> None:
    """Appends `splines`, which are in rail units."""
    for spline in splines:
        stored = curve.splines.new(spline.kind)
        knots = stored.bezier_points if spline.kind == "BEZIER" else stored.points
        knots.add(len(spline.points) - 1)
        knots.foreach_set("tilt", np.asarray(spline.tilts, np.float32))
        stored.use_cyclic_u = spline.closed
        if spline.handles_left is not None and spline.handles_right is not None:
            vectors = np.array([spline.points, spline.handles_left, spline.handles_right])
            _write_bezier(stored, vectors * unit_length)
            stored.tilt_interpolation = spline.tilt_interpolation
            continue
        weights = np.ones(len(knots)) if spline.weights is None else spline.weights
        knots.foreach_set("co", np.column_stack([spline.points * unit_length, weights]).ravel())
        stored.order_u = spline.order
        stored.use_endpoint_u, stored.use_bezier_u = spline.use_endpoint, spline.use_bezier


def _write_bezier(stored: bpy.types.Spline, vectors: Floats) -> None:
    """`vectors` is (3, knots, 3). Handles in line are aligned, so that edits keep them smooth."""
    for name, values in zip(BEZIER_VECTORS, vectors, strict=True):
        stored.bezier_points.foreach_set(name, values.ravel())
    before, after = vectors[0] - vectors[1], vectors[2] - vectors[0]
    lengths = np.linalg.norm(before, axis=1) * np.linalg.norm(after, axis=1)
    in_line = np.einsum("ij,ij->i", before, after) > (1 - 1e-9) * lengths
    aligned = bpy.types.BezierSplinePoint.bl_rna.properties["handle_left_type"].enum_items[
        "ALIGNED"
    ]
    for name in ("handle_left_type", "handle_right_type"):
        stored.bezier_points.foreach_set(name, (in_line * aligned.value).tolist())
