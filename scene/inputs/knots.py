"""Reads a rail's own knots for a tool, and writes the tool's result back into them."""

import bpy
import numpy as np
from bpy.types import Object

from ...geometry.edit.knots import in_line, knot_vectors
from ...geometry.numeric.vectors import Floats, Ints, norm
from ...geometry.problems import RefusedError
from ...geometry.route.spline import Spline
from ..bulk import read_all
from ..space import check_scale, curve_to_rail
from .splines import BEZIER_VECTORS, knots_of, place_knots, read_splines, with_bend_radii


def read_knots(rail: Object) -> tuple[Spline, ...]:
    """The splines in rail units as they are stored: before hooks, shape keys and animation."""
    if rail.data.library:
        raise RefusedError("The curve comes from a library. Make it local first.")
    check_scale(rail)
    return with_bend_radii(rail, read_splines(rail.data, np.array(curve_to_rail(rail)[:])))


def write_knots(rail: Object, index: int, spline: Spline) -> None:
    """Changes the knots of spline `index` that differ from `spline`, which has as many."""
    stored, before = rail.data.splines[index], read_knots(rail)[index]
    wanted, scale = knot_vectors(spline), np.array(curve_to_rail(rail)[:])
    if rail.data.dimensions == "2D" and (wanted[..., 2].any() or spline.tilts.any()):
        rail.data.dimensions = "3D"
    knots, vectors = knots_of(stored), wanted / scale
    knots.foreach_set("tilt", spline.tilts)
    if spline.kind == "BEZIER":
        for number in (wanted != knot_vectors(before)).any(axis=(0, 2)).nonzero()[0]:
            _loosen_handles(knots[number], vectors, number)
    place_knots(stored, vectors, spline.weights)
    knots[0].co = knots[0].co  # Has Blender place the neighbours' automatic handles.
    rail.data.update_tag()


def _loosen_handles(knot: bpy.types.BezierSplinePoint, vectors: Floats, number: int) -> None:
    """Gives the handles types under which Blender leaves them at `vectors`."""
    point, left, right = vectors[:, number]
    smooth = in_line(vectors[:, [number]])[0]
    for name, handle, side in (("handle_left_type", left, -1), ("handle_right_type", right, 1)):
        chord = vectors[0].take(number + side, axis=0, mode="wrap") - point
        kind = getattr(knot, name)
        if kind == "VECTOR" and norm(3 * (handle - point) - chord) < 1e-4 * norm(chord):
            continue
        setattr(knot, name, "ALIGNED" if smooth and kind != "FREE" else "FREE")


def reverse_knots(curve_users: list[Object], index: int, order: Ints, tilts: Floats) -> None:
    """Puts a spline's knots in `order`, with all that they carry, shape keys and hooks included."""
    curve = curve_users[0].data
    stored, earlier = curve.splines[index], curve.splines[:index]
    knots = knots_of(stored)
    first = sum(len(knots_of(spline)) for spline in earlier)
    for key in curve.shape_keys.key_blocks if curve.shape_keys else ():
        _reverse_shape_key([key.data[first + n] for n in range(len(knots))], knots, order, tilts)
    _reorder(knots, order)
    knots.foreach_set("tilt", tilts)

    per_knot = 3 if stored.type == "BEZIER" else 1  # Hooks count the handles too.
    start = sum(3 * len(spline.bezier_points) + len(spline.points) for spline in earlier)
    was = start + (order[:, None] * per_knot + np.arange(per_knot)[::-1]).ravel()
    renumbered = dict(zip(was.tolist(), range(start, start + len(was)), strict=True))
    for hook in (each for obj in curve_users for each in obj.modifiers if each.type == "HOOK"):
        hook.vertex_indices_set(sorted(renumbered.get(n, n) for n in hook.vertex_indices))
    curve.update_tag()


def _other_side(name: str) -> str:
    return name.replace("left", "right") if "left" in name else name.replace("right", "left")


def _reorder(knots: bpy.types.bpy_prop_collection, order: Ints) -> None:
    """In bulk, since Blender recalculates the handles after each single write."""
    values = {}
    for prop in knots[0].bl_rna.properties:
        if not prop.is_readonly:
            dtype = {"FLOAT": np.float32, "BOOLEAN": bool, "ENUM": np.int32}[prop.type]
            size = max(getattr(prop, "array_length", 0), 1)
            values[prop.identifier] = read_all(knots, prop.identifier, dtype, size)
    for name, array in values.items():
        knots.foreach_set(_other_side(name), array[order].ravel().tolist())


def _reverse_shape_key(
    points: list[bpy.types.bpy_struct],
    knots: bpy.types.bpy_prop_collection,
    order: Ints,
    tilts: Floats,
) -> None:
    names = [name for name in (*BEZIER_VECTORS, "radius") if hasattr(points[0], name)]
    values = [{name: np.array(getattr(point, name)).tolist() for name in names} for point in points]
    extra_tilts = [point.tilt - knot.tilt for point, knot in zip(points, knots, strict=True)]
    for point, old, tilt in zip(points, order, tilts, strict=True):
        for name, value in values[old].items():
            setattr(point, _other_side(name), value)
        point.tilt = tilt - extra_tilts[old]
