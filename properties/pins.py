"""The settings of a list item that can stay on its piece of the route."""

from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatVectorProperty

from .moves import Move, flipped
from .updates import OVERRIDABLE, SETTING

PIN_SETTINGS = ("pinned", "pinned_while", "carried")
TURNED_ROUND = (flipped("from_end"), Move("pinned_while", "pinned_while", swaps={0: 1, 1: 0}))
"""What keeps an item in its place, pinned or not, while the route is reversed."""


def _measure(item: Any) -> str:
    return "FROM_END" if item.from_end else "FROM_START"


def _get_pinned(item: Any) -> bool:
    return bool(item.pinned_while == _measure(item))


def _set_pinned(item: Any, pinned: bool) -> None:
    item.pinned_while = _measure(item) if pinned else "NEVER"


class Pinned:
    """For an item with a `distance` and a `from_end`. `scene/pins.py` keeps it in place."""

    pinned: BoolProperty(
        name="Pinned",
        description="Stay on this piece of the route while the rest is edited. Distance follows",
        get=_get_pinned,
        set=_set_pinned,
        options=set(),
    )
    # So that ticking From End lets go of the route, and unticking it takes hold again.
    pinned_while: EnumProperty(
        items=(("FROM_START", "", "", 0), ("FROM_END", "", "", 1), ("NEVER", "", "", 2)),
        options={"HIDDEN"},
        **SETTING,
    )
    # The distance as the route last left it, and what that fell short by: its rounding, and
    # however far the place lies off the route. Any other distance has been set since.
    carried: FloatVectorProperty(size=2, default=(-1.0, 0.0), options={"HIDDEN"}, **OVERRIDABLE)
