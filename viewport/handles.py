"""What can be dragged on the active rail, and where each handle is."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from bpy.types import Context, Object, PropertyGroup

from ..geometry.bundle import Bundle
from ..geometry.spec import Offset
from ..geometry.vectors import Floats
from ..scene.bundles import shown_bundle
from .colours import CHOSEN, PLAIN, Colour, wire_colour
from .drawing import overlaid_rail


@dataclass(frozen=True)
class Handle:
    distance: float
    offset: Offset
    colour: Colour
    operator: str
    properties: dict[str, Any]
    shape: Literal["ROUND", "DIAMOND", "TRIANGLE"] = "ROUND"
    selected: bool = False


def guided_rail(context: Context) -> Object | None:
    return overlaid_rail(context) if context.window_manager.wire_rail.show_guides else None


def edits_section(context: Context, rail: Object) -> bool:
    return context.window_manager.wire_rail.edit_section and rail.mode == "OBJECT"


def handles_of(context: Context, rail: Object) -> list[Handle]:
    bundle = shown_bundle(rail)
    if bundle is None:
        return []
    settings = rail.wire_rail
    if edits_section(context, rail):
        # Seen along the route, every other handle would lie on top of these.
        return list(_wire_handles(settings, bundle))
    return [*layout_handles(settings, bundle)]


def handle_points(bundle: Bundle, handles: list[Handle]) -> Floats:
    frames = bundle.route.frames([handle.distance for handle in handles])
    return frames.place(np.array([handle.offset for handle in handles]))


def chosen_distance(settings: PropertyGroup, bundle: Bundle) -> float:
    return _on_route(bundle, bundle.layout_distances[settings.chosen_layout_index])


def _on_route(bundle: Bundle, distance: float) -> float:
    return min(max(distance, 0.0), bundle.route.length)


def _lanes(bundle: Bundle) -> tuple[Offset, Offset]:
    """Clear of the wires in every layout: one above them, one below."""
    spec = bundle.spec
    heights = [wire.offset[1] for layout in spec.layouts for wire in layout.wires]
    gap = spec.ball_diameter / 2
    return (0.0, max(*heights, 2 * gap) + gap), (0.0, min(heights) - gap)


def layout_handles(settings: PropertyGroup, bundle: Bundle) -> Iterator[Handle]:
    lane = _lanes(bundle)[0]
    for index, distance in enumerate(bundle.layout_distances):
        colour = CHOSEN if index == settings.chosen_layout_index else PLAIN
        target = {"items": "layouts", "index": index, "setting": "distance", "wire": -1}
        target |= {"from_end": bundle.spec.layouts[index].from_end, "lane": lane}
        yield Handle(_on_route(bundle, distance), lane, colour, "wire_rail.slide", target)


def _wire_handles(settings: PropertyGroup, bundle: Bundle) -> Iterator[Handle]:
    distance = chosen_distance(settings, bundle)
    for index, wire in enumerate(settings.active_layout.wires):
        colour, target = wire_colour(index, wire.active), {"wire": index}
        yield Handle(
            distance, wire.offset[:], colour, "wire_rail.move_wires", target, selected=wire.select
        )
