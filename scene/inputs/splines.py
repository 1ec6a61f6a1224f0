"""Between a Blender curve and the geometry's splines."""

from collections.abc import Iterable
from dataclasses import replace

import bpy
import numpy as np
from bpy.types import Curve, Depsgraph, Object

from ...geometry.edit.knots import in_line, knot_vectors, straight_ends
from ...geometry.numeric.vectors import Floats
from ...geometry.route.cubics import MAX_COORDINATE
from ...geometry.route.spline import Spline
from ...geometry.spec import RailSpec
from ..bulk import read_all
from ..space import curve_to_rail
from .specs import check_finite

BEZIER_VECTORS = ("co", "handle_left", "handle_right")
_EXACTLY_IN_LINE = 0.0025  # Degrees. Blender would straighten any more.


def knots_of(stored: bpy.types.Spline) -> bpy.types.bpy_prop_collection:
    """The spline's control points, whatever its type."""
    return stored.bezier_points or stored.points


def is_deformed(curve: Object) -> bool:
    """Whether modifiers, shape keys or animation may move the curve's knots."""
    return bool(curve.modifiers or curve.data.shape_keys or curve.data.animation_data)


def read_route(rail: Object, depsgraph: Depsgraph) -> tuple[Spline, ...]:
    """The rail's splines in rail units."""
    return with_bend_radii(rail, read_deformed(rail, depsgraph, np.array(curve_to_rail(rail)[:])))


def read_deformed(curve: Object, depsgraph: Depsgraph, scale: Floats) -> tuple[Spline, ...]:
    """The splines after hooks, shape keys and animation, of which Edit Mode has none."""
    if curve.data.is_editmode or not is_deformed(curve):
        return read_splines(curve.original.data, scale)
    evaluated = curve.evaluated_get(depsgraph)
    try:
        return read_splines(evaluated.to_curve(depsgraph, apply_modifiers=True), scale)
    finally:
        evaluated.to_curve_clear()


def with_bend_radii(rail: Object, splines: tuple[Spline, ...]) -> tuple[Spline, ...]:
    """The splines with each knot's Bend Radius: its own, or else the rail's."""
    radius, own_radii = rail.wire_rail.bend_radius, rail.original.wire_rail.knot_radii
    if not (radius or own_radii):
        return splines
    check_finite((radius, *(own.radius for own in own_radii)), "bend_radius")
    counts = [len(spline.points) for spline in splines]
    radii = np.full(sum(counts), radius)
    for own in own_radii:
        if 0 <= own.knot < len(radii):
            radii[own.knot] = own.radius
    parts = np.split(radii.clip(max=MAX_COORDINATE), np.cumsum(counts))
    return tuple(replace(each, bend_radii=n) for each, n in zip(splines, parts, strict=False))


def read_splines(curve: Curve, scale: Floats) -> tuple[Spline, ...]:
    """One for each of the curve's splines, with coordinates multiplied by `scale`, (3,)."""
    return tuple(
        (_read_bezier if spline.type == "BEZIER" else _read_points)(spline, scale)
        for spline in curve.splines
    )


def _read_bezier(spline: bpy.types.Spline, scale: Floats) -> Spline:
    knots = spline.bezier_points
    points, left, right = (read_all(knots, name, np.float32, 3) * scale for name in BEZIER_VECTORS)
    tilts = read_all(knots, "tilt", np.float32).astype(np.float64)
    return Spline(
        "BEZIER", points, tilts, spline.use_cyclic_u, left, right, spline.tilt_interpolation
    )


def _read_points(spline: bpy.types.Spline, scale: Floats) -> Spline:
    weighted = read_all(spline.points, "co", np.float32, 4)
    points = weighted[:, :3] * scale
    tilts = read_all(spline.points, "tilt", np.float32).astype(np.float64)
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
        vectors = knot_vectors(spline) * unit_length
        place_knots(stored, vectors, spline.weights)
        if spline.kind == "BEZIER":
            _set_handle_types(knots, vectors, spline.closed)
            stored.tilt_interpolation = spline.tilt_interpolation
        else:
            stored.order_u = spline.order
            stored.use_endpoint_u, stored.use_bezier_u = spline.use_endpoint, spline.use_bezier
    fit_knot_sizes(curve, unit_length)


def fit_knot_sizes(curve: Curve, unit_length: float) -> None:
    """Lowers Blender's own Radius of each knot from 1 to the ball's, unless any has been set.

    Frame Selected takes it for a length, and would show a life-size rail as a speck.
    """
    radius, lists = RailSpec.ball_diameter / 2 * unit_length, list(map(knots_of, curve.splines))
    if radius < 1 and all((read_all(each, "radius", np.float32) == 1).all() for each in lists):
        curve.use_radius = False  # Or it would scale whatever follows the path.
        for knots in lists:
            knots.foreach_set("radius", np.full(len(knots), radius, np.float32))


def place_knots(stored: bpy.types.Spline, vectors: Floats, weights: Floats | None) -> None:
    """`vectors` is as `knot_vectors` gives them, in the curve's coordinates."""
    if stored.type == "BEZIER":
        for name, values in zip(BEZIER_VECTORS, vectors, strict=True):
            stored.bezier_points.foreach_set(name, values.ravel())
    else:
        weights = np.ones(len(stored.points)) if weights is None else weights
        stored.points.foreach_set("co", np.column_stack([vectors[0], weights]).ravel())


def _set_handle_types(knots: bpy.types.bpy_prop_collection, vectors: Floats, closed: bool) -> None:
    """Aligned where the route is smooth, so that edits keep it so, and free elsewhere.

    The end of a straight is Auto. An extruded knot inherits that, and turns with the route.
    """
    types = bpy.types.BezierSplinePoint.bl_rna.properties["handle_left_type"].enum_items
    numbers = in_line(vectors, _EXACTLY_IN_LINE) * types["ALIGNED"].value
    if not closed and len(knots) > 1:
        numbers[[0, -1]] = np.where(straight_ends(vectors), types["AUTO"].value, numbers[[0, -1]])
    for name in ("handle_left_type", "handle_right_type"):
        knots.foreach_set(name, numbers.tolist())
