"""When pictures of rails are drawn, and how long they are kept."""

from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

import bpy
from bpy.types import Context, Object, SpaceView3D

from ..scene.rails import active_rail
from ..scene.state import known_states
from .drawing import Drawable, Label, draw_labels, draw_shapes


class Picture(NamedTuple):
    """What one overlay draws for one rail."""

    shapes: list[Drawable]
    labels: list[Label]


Shown = Iterable[tuple[Object, Picture]]


def overlaid_rail(context: Context) -> Object | None:
    """The active rail, if it is selected and this viewport shows overlays for it."""
    rail = active_rail(context)
    if rail is None or not (rail.select_get() or rail.mode == "EDIT"):
        return None
    view = context.space_data
    return rail if view.overlay.show_overlays and rail.visible_get(viewport=view) else None


class Overlay:
    """Draws the pictures that `find(context)` gives, in every 3D viewport."""

    def __init__(self, find: Callable[[Context], Shown], *, has_labels: bool = True) -> None:
        self._find, self._has_labels = find, has_labels
        self._handles: list[object] = []
        self._pictures: dict[int, tuple[Hashable, Picture]] = {}

    def cached(self, rail: Object, key: Hashable, build: Callable[[], Picture]) -> Picture:
        """What was last built for the rail, for as long as its `key` stays equal."""
        entry = self._pictures.get(rail.session_uid)
        if entry is None or entry[0] != key:
            for deleted in self._pictures.keys() - known_states().keys():
                del self._pictures[deleted]
            entry = self._pictures[rail.session_uid] = (key, build())
        return entry[1]

    def register(self) -> None:
        self._listen(self._draw_shapes, "POST_VIEW")
        if self._has_labels:
            self._listen(self._draw_labels, "POST_PIXEL")

    def unregister(self) -> None:
        while self._handles:
            SpaceView3D.draw_handler_remove(self._handles.pop(), "WINDOW")
        self._pictures.clear()

    def _listen(self, draw: Callable[[], None], stage: str) -> None:
        self._handles.append(SpaceView3D.draw_handler_add(draw, (), "WINDOW", stage))

    def _draw_shapes(self) -> None:
        for rail, picture in self._find(bpy.context):
            draw_shapes(bpy.context, rail, picture.shapes)

    def _draw_labels(self) -> None:
        for rail, picture in self._find(bpy.context):
            draw_labels(bpy.context, rail, picture.labels)
