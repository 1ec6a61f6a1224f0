"""A track's strips, with the curves that they take as profiles."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from bpy.types import Depsgraph, Object, PropertyGroup
from mathutils.geometry import delaunay_2d_cdt

from ...geometry.cache import shared_while_in_use
from ...geometry.numeric.vectors import Complexes, Ints, as_pairs
from ...geometry.problems import Level, Problem, RefusedError
from ...geometry.route.spline import Spline
from ...geometry.track.lofts import Outline
from ...geometry.track.outlines import ProfileError, check_point_count, outline_of
from ...geometry.track.spec import FARTHEST, THINNEST, Strip, TrackSpec
from ..space import own_scale
from .evaluation import is_plain
from .ground import is_deleted
from .specs import read
from .splines import knots_of, read_deformed


def read_track_spec(rail: Object, depsgraph: Depsgraph) -> TrackSpec:
    """The track's settings, with each Profile read as an outline."""
    spec = read(TrackSpec, rail.wire_rail)
    strips = tuple(
        strip if settings.profile is None else _with_profile(strip, settings, rail, depsgraph)
        for strip, settings in zip(spec.strips, rail.wire_rail.strips, strict=True)
    )
    return replace(spec, strips=strips)


def profile_objects(settings: PropertyGroup) -> Iterator[Object]:
    """The curves that the strips read."""
    for strip in settings.strips:
        if strip.profile and strip.profile.type == "CURVE" and strip.profile != settings.id_data:
            yield strip.profile


def _with_profile(
    strip: Strip, settings: PropertyGroup, rail: Object, depsgraph: Depsgraph
) -> Strip:
    """A strip whose profile cannot be used stays a rectangle, and says why."""
    curve = settings.profile.original
    try:
        outline = _read_outline(curve, rail, depsgraph, settings.flip_profile)
        return replace(
            strip if settings.fit_profile else _at_true_size(strip, outline), outline=outline
        )
    except ProfileError as error:
        cause, fix = error.args
        cause = f'{strip.name} has a Profile, "{curve.name}", that {cause}.'
        return replace(strip, fault=Problem(Level.WARNING, cause, fix))


def _at_true_size(strip: Strip, outline: Outline) -> Strip:
    """The strip as the box round the outline, whose origin lies at its Offset and Bottom."""
    points = as_pairs(np.array(outline.points))
    if np.abs(points).max() > FARTHEST:
        cause = f"reaches over {FARTHEST:,.0f} rail units from its origin"
        raise ProfileError(cause, "Scale it down, or tick Fit Profile.")
    (left, bottom), (right, top) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    return replace(
        strip,
        offset=strip.offset + (left + right) / 2,
        width=max(right - left, THINNEST),
        bottom=strip.bottom + min(bottom, top - THINNEST),
        top=strip.bottom + top,
    )


def _read_outline(curve: Object, rail: Object, depsgraph: Depsgraph, flipped: bool) -> Outline:
    if curve.type != "CURVE":
        raise ProfileError("is not a curve", "Convert it to one.")
    if curve == rail.original:
        raise ProfileError("is this track's own route", "Choose another.")
    if is_deleted(curve):
        raise ProfileError("has been deleted", "Undo that, or choose another.")
    stored = curve.data.splines
    check_point_count(sum(len(knots_of(spline)) for spline in stored))
    placed = curve if is_plain(curve) else curve.evaluated_get(depsgraph)
    scale = np.array(own_scale(placed)[:]) / rail.wire_rail.unit_length
    splines = read_deformed(curve, depsgraph, scale)
    try:
        return _outline(splines, tuple(spline.resolution_u for spline in stored), flipped)
    except RefusedError as error:
        raise ProfileError("cannot be read", str(error)) from error


@shared_while_in_use
def _outline(splines: tuple[Spline, ...], resolutions: tuple[int, ...], flipped: bool) -> Outline:
    return outline_of(splines, resolutions, flipped, triangulated)


def triangulated(points: Complexes, edges: Ints) -> Ints:
    """A `Triangulator`. Unlike a plain fill, it puts no triangle on three points in line."""
    # Blender merges points that are near in absolute terms, so they are given a set size.
    scaled = as_pairs((points - points[0]) / np.abs(points - points[0]).max())
    _, _, faces, sources, _, _ = delaunay_2d_cdt(scaled.tolist(), edges.tolist(), [], 0, 1e-7)
    kept = [[sources[n][0] for n in face] for face in faces if all(sources[n] for n in face)]
    return np.array(kept, int).reshape(-1, 3)
