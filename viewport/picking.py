"""What lies under the mouse: a place along a rail, or a surface of the scene."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from bpy.types import Context, Object
from bpy_extras.view3d_utils import region_2d_to_origin_3d, region_2d_to_vector_3d
from mathutils import Vector

from ..geometry.layout.bundle import Bundle
from ..geometry.numeric.vectors import Floats, between, norm, onto_chords
from ..geometry.route.route import Route
from ..scene.space import rail_to_world
from .projection import to_pixels

_SAMPLES = 256  # Besides the route's own nodes; perspective spaces even a straight unevenly.
_REACH = 12.0  # Pixels beside the rail, at an interface scale of 1.
_MOST_HITS = 32


def sample_distances(route: Route) -> Floats:
    """Close enough together that the route is straight and even on the screen between them."""
    return np.union1d(route.node_distances, np.linspace(0, route.length, _SAMPLES))


def nearest_on_chords(pixels: Floats, pointer: Floats) -> tuple[Floats, Floats]:
    """For each chord of a line on the screen: the share nearest the pointer, and the gap there."""
    shares, gaps = onto_chords(pointer - pixels[:-1], np.diff(pixels, axis=0))
    return shares, np.nan_to_num(gaps, nan=np.inf)


def distance_under(context: Context, rail: Object, bundle: Bundle, pointer: Floats) -> float | None:
    """The distance along the rail at a pixel. Of two stretches there, the one in front."""
    distances = sample_distances(bundle.route)
    wires = bundle.offsets(distances)
    middles = wires.mean(axis=0)
    points = bundle.route.frames(distances).place(middles)
    to_view = np.array((context.region_data.view_matrix @ rail_to_world(rail)).to_3x3())
    widths = norm(wires - middles).max(axis=0) + bundle.spec.wire_diameter
    pixels = to_pixels(context, rail, points)
    beside = to_pixels(context, rail, points + widths[:, None] * to_view[0] / norm(to_view[0]))
    reaches = norm(beside - pixels) + _REACH * context.preferences.system.ui_scale

    shares, gaps = nearest_on_chords(pixels, pointer)
    padded = np.pad(gaps, 1, constant_values=np.inf)
    passes = ((gaps <= padded[:-2]) & (gaps <= padded[2:]) & (gaps < reaches[:-1])).nonzero()[0]
    if not len(passes):
        return None
    front = passes[(points[passes] @ to_view[2]).argmax()]
    return float(between(distances, np.array([front + shares[front]]))[0])


class Hit(NamedTuple):
    """A place on a surface, in the world."""

    point: Vector
    normal: Vector
    source: Object | None  # None for the plane Z = 0.
    is_instance: bool = False


def surfaces_under(context: Context, pointer: Floats) -> Iterator[Hit]:
    """Those that the viewport shows at a pixel, from front to back, and then the plane Z = 0."""
    view = context.region, context.region_data, pointer
    start, way = region_2d_to_origin_3d(*view), region_2d_to_vector_3d(*view)
    if not context.region_data.is_perspective:  # It is so far off that it has lost its precision.
        start = region_2d_to_origin_3d(*view, clamp=10 * context.region_data.view_distance)
    depsgraph, origin = context.evaluated_depsgraph_get(), start
    for _ in range(_MOST_HITS):
        found, point, normal, _, source, matrix = context.scene.ray_cast(depsgraph, origin, way)
        if not found:
            break
        is_instance = matrix != source.matrix_world
        if is_instance or source.visible_get(viewport=context.space_data):
            yield Hit(point, normal, source, is_instance)
        origin = point + way * 1e-4 * context.region_data.view_distance
    if way.z and (depth := -start.z / way.z) > 0:
        yield Hit(start + way * depth, Vector((0, 0, 1)), None)
