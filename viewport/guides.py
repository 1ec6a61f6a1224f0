"""The active rail's guides: direction, wires, layouts, the chosen fixture and problems."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from bpy.types import Context, Object

from ..geometry.layout.bundle import Bundle
from ..geometry.layout.strands import offsets_of
from ..geometry.numeric.vectors import as_pairs, unit
from ..geometry.problems import Problem
from ..geometry.rail import RailModel
from ..geometry.route.route import Route
from ..scene.bundles import shown_bundle
from ..scene.clearance import check_soon
from ..scene.state import state_of
from .colours import CHOSEN, FAINT, PLAIN, PROBLEMS, wire_colour
from .drawing import Drawable, Label, lines, segments_of
from .handles import chosen_distance, edits_section, guided_rail, handle_points, layout_handles
from .overlay import Overlay, Picture, Shown

_CHEVRON = np.array([(-0.7, -1.0), (0.0, 0.0), (0.7, -1.0)])  # Across and along.
_CHEVRON_SIZES = {"WIRE": 12.0, "RAMP": 12.0, "TRACK": 0.6}  # Rail units.
_CHEVRON_GAP = 12  # In sizes.
_MOST_CHEVRONS = 200


def _direction(route: Route, size: float) -> Drawable:
    count = int(np.clip(route.length / (size * _CHEVRON_GAP), 1, _MOST_CHEVRONS))
    frames = route.frames((np.arange(count) + 0.5) * route.length / count)
    axes = np.stack([frames.right, frames.forward], axis=1)
    return lines(segments_of(frames.origin[:, None] + size * _CHEVRON @ axes), PLAIN, 2.0)


def _stretch(route: Route, problem: Problem, size: float) -> Drawable:
    assert problem.stretch is not None
    start, end = problem.stretch
    stations = route.stations(start - size / 2, end + size / 2)  # So that a single place shows.
    return lines(segments_of(route.frames(stations).origin), PROBLEMS[problem.level], 10.0)


def _wires(bundle: Bundle) -> Iterator[Drawable]:
    route, breakpoints = bundle.route, np.sort(bundle.breakpoints)
    if route.closed:  # A wire may run on into the next lap.
        breakpoints = np.append(breakpoints, breakpoints + route.length)
    for (start, end, _), strands in bundle.abreast:
        along = route.stations_with(breakpoints, start, end)
        paths = route.frames(along).place(as_pairs(offsets_of(strands, along)))
        for strand, points in zip(strands, paths, strict=True):
            yield lines(segments_of(points), wire_colour(strand.wire), 2.0)


def _layouts(rail: Object, bundle: Bundle) -> tuple[Drawable, list[Label]]:
    """A stalk up to each layout's handle, and its name."""
    handles = list(layout_handles(rail.wire_rail, bundle))
    tops = handle_points(bundle, handles)
    feet = bundle.route.frames([handle.distance for handle in handles]).origin
    labels = [
        Label(f"Layout {number}", top, handle.colour, (0, 20))
        for number, (handle, top) in enumerate(zip(handles, tops, strict=True), start=1)
    ]
    return lines(np.stack([feet, tops], axis=1), FAINT, 1.0), labels


def _chosen_fixture(model: RailModel, index: int) -> list[Drawable]:
    centre_lines = model.fixture_lines(index)
    if not centre_lines:
        return []
    joints = np.cumsum([len(line) for line in centre_lines[:-1]], dtype=int) - 1
    segments = np.delete(segments_of(np.concatenate(centre_lines)), joints, axis=0)
    return [lines(segments, CHOSEN, 3.0)]


def _wire_numbers(rail: Object, bundle: Bundle) -> Iterator[Label]:
    layout = bundle.spec.layouts[rail.wire_rail.chosen_layout_index]
    offsets = np.array([wire.offset for wire in layout.wires])
    outward = unit(offsets - (0.0, bundle.spec.ball_diameter / 2))
    frame = bundle.route.frames(chosen_distance(rail.wire_rail, bundle))
    points = frame.place(offsets + outward * bundle.spec.wire_diameter * 1.3)
    for index, (wire, point) in enumerate(zip(layout.wires, points, strict=True)):
        yield Label(str(index + 1), point, wire_colour(index, wire.active))


def _build(rail: Object, in_section: bool) -> Picture:
    state, bundle = state_of(rail), shown_bundle(rail)
    model, size = state.model, _CHEVRON_SIZES[rail.wire_rail.kind]
    if model is None:
        return Picture([], [])
    shapes = [
        _stretch(model.routes[problem.route], problem, size)
        for problem in reversed(state.problems)
        if problem.stretch is not None and problem.level in PROBLEMS
    ]
    labels = [] if bundle is None else list(_wire_numbers(rail, bundle))
    if in_section:  # Seen along the route, the rest would only clutter the section.
        return Picture(shapes, labels)
    shapes += [_direction(route, size) for route in model.routes]
    if bundle is not None and isinstance(model, RailModel):
        stalks, names = _layouts(rail, bundle)
        shapes += [stalks, *(shape for each in model.bundles for shape in _wires(each))]
        labels += names
        if rail.wire_rail.active_fixture is not None:
            shapes += _chosen_fixture(model, rail.wire_rail.active_fixture_index)
    return Picture(shapes, labels)


def _shown(context: Context) -> Shown:
    rail = guided_rail(context)
    if rail is None:
        return
    check_soon(rail)
    settings, in_section = rail.wire_rail, edits_section(context, rail)
    key = (
        state_of(rail).revision,
        settings.active_layout_index,
        settings.active_fixture_index,
        in_section,
    )
    yield rail, _overlay.cached(rail, key, partial(_build, rail, in_section))


_overlay = Overlay(_shown)
register, unregister = _overlay.register, _overlay.unregister
