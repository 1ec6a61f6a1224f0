"""The hoop that shows where a click would put a layout or a support."""

from bpy.types import Context, Object

from ..geometry.layout.bundle import Bundle
from ..geometry.numeric.vectors import norm
from ..scene.rails import active_rail
from .colours import CHOSEN, OUTLINE
from .drawing import Label, circle, lines, segments_of
from .overlay import Overlay, Picture, Shown

_HOOP = circle(32)
_marked: dict[int, Picture] = {}  # By the rail's `session_uid`.


def mark(rail: Object, bundle: Bundle, distance: float, text: str) -> None:
    """Shows the hoop at `distance`, with a text."""
    wires = bundle.offsets(distance)[:, 0]
    middle = wires.mean(axis=0)
    radius = norm(wires - middle).max() + 2 * bundle.spec.wire_diameter
    hoop = bundle.route.frames(distance).place(middle + radius * _HOOP)
    shapes = [lines(segments_of(hoop), OUTLINE, 6.0), lines(segments_of(hoop), CHOSEN, 3.0)]
    _marked[rail.session_uid] = Picture(shapes, [Label(text, hoop[0], CHOSEN, (0, 16))])


def clear_mark() -> None:
    """Takes the hoop away."""
    _marked.clear()


def _shown(context: Context) -> Shown:
    if _marked and (rail := active_rail(context)) is not None and rail.session_uid in _marked:
        yield rail, _marked[rail.session_uid]


_overlay = Overlay(_shown)
register, unregister = _overlay.register, _overlay.unregister
