"""What can be dragged on the active rail, and where each handle is."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from bpy.types import Context, Object, PropertyGroup

from ..geometry.edit.foot import eyes_of
from ..geometry.edit.places import copy_distances
from ..geometry.layout.bundle import Bundle
from ..geometry.layout.spans import span_at
from ..geometry.numeric.tolerances import SAME_PLACE
from ..geometry.numeric.vectors import Floats
from ..geometry.rail import RailModel
from ..geometry.spec import Offset
from ..scene.bundles import shown_bundle
from ..scene.state import state_of
from .colours import CHOSEN, INACTIVE, PLAIN, Colour, wire_colour
from .overlay import overlaid_rail

_WIRE_LENGTHS = {"TRIM": "lengths", "ELBOW": "cutoffs"}
_COPY, _ACTIVE = 1, 2  # Ranks. Of the two lists' active items, the one chosen last ranks higher.
_MOST_COPIES = 100  # A longer row's further copies have no handles.


@dataclass(frozen=True)
class Handle:
    """A place that can be dragged, and the operator that the drag starts."""

    distance: float
    offset: Offset
    colour: Colour
    operator: str
    properties: dict[str, Any]
    shape: Literal["ROUND", "DIAMOND", "TRIANGLE", "SQUARE", "DOT"] = "ROUND"
    selected: bool = False
    rank: int = 0  # Of two handles on one spot, the higher is seen and dragged.
    point: Floats | None = None  # For one that is off the route, in place of distance and offset.


def guided_rail(context: Context) -> Object | None:
    """The rail whose guides and handles this viewport shows."""
    return overlaid_rail(context) if context.window_manager.wire_rail.show_guides else None


def edits_section(context: Context, rail: Object) -> bool:
    """Whether the cross-section editor is open."""
    return context.window_manager.wire_rail.edit_section and rail.mode == "OBJECT"


def handles_of(context: Context, rail: Object) -> list[Handle]:
    """All that can be dragged on the rail just now."""
    bundle = shown_bundle(rail)
    if bundle is None:
        return []
    settings = rail.wire_rail
    if edits_section(context, rail):
        # Seen along the route, every other handle would lie on top of these.
        return list(_wire_handles(settings, bundle))
    model = state_of(rail).model
    assert isinstance(model, RailModel)
    lists = {
        "Layout": layout_handles(settings, bundle),
        "Fixture": (
            *_fixture_handles(settings, bundle),
            *_copy_handles(settings, model),
            *_foot_handles(settings, model),
        ),
    }
    last_chosen = context.window_manager.wire_rail.last_chosen
    return [
        replace(handle, rank=handle.rank + _ACTIVE)
        if handle.rank and name == last_chosen
        else handle
        for name, handles in lists.items()
        for handle in handles
    ]


def handle_points(bundle: Bundle, handles: list[Handle]) -> Floats:
    """(handles, 3): where they are, in rail units."""
    frames = bundle.route.frames([handle.distance for handle in handles])
    points = frames.place(np.array([handle.offset for handle in handles]))
    for row, handle in enumerate(handles):
        if handle.point is not None:
            points[row] = handle.point
    return points


def chosen_distance(settings: PropertyGroup, bundle: Bundle) -> float:
    """The place on the route of the layout that the panel shows."""
    return _on_route(bundle, bundle.layout_distances[settings.chosen_layout_index])


def _on_route(bundle: Bundle, distance: float) -> float:
    return min(max(distance, 0.0), bundle.route.length)


def _lanes(bundle: Bundle) -> tuple[Offset, Offset]:
    """Clear of the wires in every layout: one above them, one below."""
    spec = bundle.spec
    heights = [wire.offset[1] for layout in spec.layouts for wire in layout.wires]
    gap = spec.ball_diameter / 2
    return (0.0, max(*heights, 2 * gap) + gap), (0.0, min(heights) - gap)


def _slider(
    bundle: Bundle,
    item: tuple[str, int],
    value: float,
    from_end: bool,
    lane: Offset | list[int],
    setting: str = "distance",
    wire: int = -1,
) -> Handle:
    """A handle for a length along the route. It runs at an offset, or between the listed wires."""
    distance = _on_route(bundle, bundle.route.length - value if from_end else value)
    if isinstance(lane, list):
        x, z = bundle.offsets(distance)[lane, 0].mean(axis=0).tolist()
        lane = (x, z)
    target: dict[str, Any] = {"items": item[0], "index": item[1], "setting": setting, "wire": wire}
    target |= {"from_end": from_end, "lane": lane}
    return Handle(distance, lane, PLAIN, "wire_rail.slide", target)


def layout_handles(settings: PropertyGroup, bundle: Bundle) -> Iterator[Handle]:
    """A disc above each layout."""
    lane = _lanes(bundle)[0]
    for index, layout in enumerate(bundle.spec.layouts):
        handle = _slider(bundle, ("layouts", index), layout.distance, layout.from_end, lane)
        chosen = index == settings.chosen_layout_index
        yield replace(handle, colour=CHOSEN if chosen else PLAIN, rank=_ACTIVE * chosen)


def _fixture_handles(settings: PropertyGroup, bundle: Bundle) -> Iterator[Handle]:
    lane = _lanes(bundle)[1]
    for index, fixture in enumerate(settings.fixtures):
        item, chosen = ("fixtures", index), index == settings.active_fixture_index
        colour = CHOSEN if chosen else PLAIN if fixture.enabled else INACTIVE
        if fixture.is_support:
            handle = _slider(bundle, item, fixture.distance, fixture.from_end, lane)
            yield replace(handle, colour=colour, shape="DIAMOND", rank=_ACTIVE * chosen)
        elif not bundle.route.closed:
            handles = _fitting_handles(fixture, item, bundle, colour, chosen)
            yield from (replace(handle, rank=_ACTIVE * chosen) for handle in handles)


def _copy_handles(settings: PropertyGroup, model: RailModel) -> Iterator[Handle]:
    """On the chosen row, one for each copy after the first, which takes it out of the row."""
    if settings.active_fixture is None:
        return
    index, lane = settings.active_fixture_index, _lanes(model.bundles[0])[1]
    chosen = model.spec.fixtures[index : index + 1]
    distances = copy_distances(model.routes[0], chosen)[1:_MOST_COPIES].tolist()
    for copy, distance in enumerate(distances, start=2):
        target = {
            "index": index,
            "copy": copy,
            "from_end": settings.active_fixture.from_end,
            "lane": lane,
        }
        yield Handle(distance, lane, CHOSEN, "wire_rail.slide_copy", target, "DOT", rank=_COPY)


def _foot_handles(settings: PropertyGroup, model: RailModel) -> Iterator[Handle]:
    for index, eye in model.cache.get(eyes_of, model).items():
        chosen = index == settings.active_fixture_index
        handle = Handle(0.0, (0.0, 0.0), PLAIN, "wire_rail.move_foot", {"index": index}, "SQUARE")
        yield replace(handle, colour=CHOSEN if chosen else PLAIN, rank=_ACTIVE * chosen, point=eye)


def _fitting_handles(
    fixture: PropertyGroup, item: tuple[str, int], bundle: Bundle, colour: Colour, chosen: bool
) -> Iterator[Handle]:
    """One for the offset of a pair of wires; on the chosen fitting, one for each wire it cuts."""
    shape, group, from_end = fixture.shape_settings, fixture.kind.lower(), fixture.end == "END"
    wires = range(bundle.wire_count)
    pair = [shape.rail_a - 1, shape.rail_b - 1] if hasattr(shape, "rail_a") else []
    if fixture.kind == "ELBOW" and bundle.wire_count == 1:
        pair = [0]
    if pair and max(pair) in wires:
        handle = _slider(bundle, item, shape.offset, from_end, pair, f"{group}.offset")
        yield replace(handle, colour=colour, shape="TRIANGLE")
    if chosen and (name := _WIRE_LENGTHS.get(fixture.kind)):
        mouth = span_at(bundle, max(bundle.route.length - SAME_PLACE, 0) * from_end).layout
        there = bundle.spec.layouts[mouth].wires
        for wire in (wire for wire in wires if wire not in pair and there[wire].active):
            length = getattr(shape, name)[wire]
            handle = _slider(bundle, item, length, from_end, [wire], f"{group}.{name}", wire)
            yield replace(handle, colour=wire_colour(wire), shape="TRIANGLE")


def _wire_handles(settings: PropertyGroup, bundle: Bundle) -> Iterator[Handle]:
    distance = chosen_distance(settings, bundle)
    for index, wire in enumerate(settings.active_layout.wires):
        colour, target = wire_colour(index, wire.active), {"wire": index}
        yield Handle(
            distance, wire.offset[:], colour, "wire_rail.move_wires", target, selected=wire.select
        )
