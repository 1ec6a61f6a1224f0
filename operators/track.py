"""The buttons of the strip list."""

from dataclasses import replace

from bpy.types import Context, Object, PropertyGroup

from ..geometry.track.spec import Strip, check_strip_count
from ..properties.animation import finish_copy, remove_item
from ..properties.updates import tag_owner
from ..scene.inputs.specs import read
from .base import RailOperator


def _append(settings: PropertyGroup, strip: Strip) -> None:
    """It gets the chosen strip's material, and becomes the chosen strip."""
    check_strip_count(len(settings.strips) + 1)
    chosen = settings.active_strip
    settings.add_strip(strip, chosen and chosen.material)
    settings.active_strip_index = len(settings.strips) - 1


class WIRE_RAIL_OT_strip_add(RailOperator):
    """Add a strip to the right of the others"""

    bl_idname = "wire_rail.strip_add"
    bl_label = "Add Strip"
    rail_kind = "TRACK"

    def run_on(self, _context: Context, rail: Object) -> None:
        edges = [strip.offset + strip.width / 2 for strip in rail.wire_rail.strips]
        _append(rail.wire_rail, Strip(offset=max(edges) + Strip.width / 2 if edges else 0.0))


class StripOperator(RailOperator):
    """Acts on the chosen strip."""

    rail_kind = "TRACK"

    @classmethod
    def objection(cls, rail: Object | None) -> str:
        is_empty = rail is not None and not rail.wire_rail.strips
        return super().objection(rail) or ("The track has no strips" if is_empty else "")


class WIRE_RAIL_OT_strip_remove(StripOperator):
    """Remove this strip"""

    bl_idname = "wire_rail.strip_remove"
    bl_label = "Remove Strip"

    def run_on(self, _context: Context, rail: Object) -> None:
        settings = rail.wire_rail
        index = settings.chosen_strip_index
        remove_item(settings.strips, index)
        settings.active_strip_index = index - 1
        tag_owner(settings)


class WIRE_RAIL_OT_strip_mirror(StripOperator):
    """Copy this strip to the other side of the route"""

    bl_idname = "wire_rail.strip_mirror"
    bl_label = "Mirror Strip"

    def run_on(self, _context: Context, rail: Object) -> None:
        strips, index = rail.wire_rail.strips, rail.wire_rail.chosen_strip_index
        strip = read(Strip, strips[index])
        swapped = {"Left": "Right", "Right": "Left"}
        name = " ".join(swapped.get(word, word) for word in strip.name.split(" "))
        _append(rail.wire_rail, replace(strip, name=name))
        for setting in ("profile", "fit_profile", "flip_profile"):
            setattr(strips[-1], setting, getattr(strips[index], setting))
        finish_copy(strips[index], strips[-1], strips[index].mirroring())


classes = (WIRE_RAIL_OT_strip_add, WIRE_RAIL_OT_strip_remove, WIRE_RAIL_OT_strip_mirror)
