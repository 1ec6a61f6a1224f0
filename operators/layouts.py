"""The buttons of the layout list."""

from dataclasses import replace

from bpy.props import BoolProperty, FloatProperty, StringProperty
from bpy.types import Context, Object, PropertyGroup

from ..geometry.edit.places import layout_place_after
from ..geometry.layout.bundle import Bundle
from ..geometry.layout.spans import span_at, split
from ..geometry.problems import RefusedError
from ..geometry.spec import Wire
from ..properties.animation import finish_copy, move_settings, remove_item, reorder_animation
from ..properties.assigning import assign
from ..properties.fixtures import RailFixture
from ..properties.layouts import RailLayout
from ..properties.moves import Move, flipped, shifted
from ..properties.updates import tag_owner
from .base import RailOperator
from .editing import first_bundle, routed_model


class LayoutOperator(RailOperator):
    """Acts on the layouts of a wire rail."""

    rail_kind = "WIRE"


def insert_layout(settings: PropertyGroup, bundle: Bundle, distance: float) -> RailLayout:
    """Appends the section that is at `distance` now, and makes it the active layout."""
    on_route = min(distance, bundle.route.length)
    source = span_at(bundle, on_route).layout
    before, after = split(bundle, on_route)
    added: RailLayout = settings.add_layout(replace(after, distance=distance))
    settings.layouts[source].assign_wires(before)
    for wire, original in zip(added.wires, settings.layouts[source].wires, strict=True):
        wire.laid_offset = original.laid_offset
    settings.active_layout_index = len(settings.layouts) - 1
    return added


class WIRE_RAIL_OT_layout_add(LayoutOperator):
    """Add a layout that copies the section at its place"""

    bl_idname = "wire_rail.layout_add"
    bl_label = "Add Layout"

    distance: FloatProperty(
        name="Distance",
        description="How far along the route; by default halfway to the next layout, past a flare",
        min=0.0,
        step=100,
        precision=1,
        options={"SKIP_SAVE"},
    )

    def run_on(self, _context: Context, rail: Object) -> None:
        bundle = first_bundle(rail)
        if not self.properties.is_property_set("distance"):
            self.distance = layout_place_after(bundle, rail.wire_rail.chosen_layout_index)
        insert_layout(rail.wire_rail, bundle, self.distance)


class WIRE_RAIL_OT_layout_duplicate(LayoutOperator):
    """Copy this layout to halfway between it and the next"""

    bl_idname = "wire_rail.layout_duplicate"
    bl_label = "Duplicate Layout"

    def run_on(self, _context: Context, rail: Object) -> None:
        settings, bundle = rail.wire_rail, first_bundle(rail)
        distance = layout_place_after(bundle, settings.chosen_layout_index)
        copy = settings.add_layout()
        original = settings.active_layout  # Looked up after adding, which moves the items.
        for wire, source in zip(copy.wires, original.wires, strict=True):
            wire.take(source.settings)
        copy.distance, copy.from_end = original.distance, original.from_end
        wanted = bundle.route.length - distance if copy.from_end else distance
        finish_copy(original, copy, [shifted("distance", wanted - original.distance)])
        settings.active_layout_index = len(settings.layouts) - 1


class WIRE_RAIL_OT_layout_remove(LayoutOperator):
    """Remove this layout. If it is the first, the next one moves to the start"""

    bl_idname = "wire_rail.layout_remove"
    bl_label = "Remove Layout"

    @classmethod
    def objection(cls, rail: Object | None) -> str:
        alone = rail is not None and len(rail.wire_rail.layouts) < 2
        return super().objection(rail) or ("A rail needs one layout" if alone else "")

    def run_on(self, _context: Context, rail: Object) -> None:
        settings = rail.wire_rail
        index = settings.chosen_layout_index
        if index == 0:
            distances = first_bundle(rail).layout_distances
            heir = distances.index(min(distances[1:]), 1)
            order = [0, heir, *(n for n in range(1, len(distances)) if n != heir)]
            reorder_animation(settings.layouts, order)
            settings.layouts.move(heir, 1)
            move_settings(settings.layouts[1], [Move("distance", None), Move("from_end", None)])
            settings.layouts[1].distance, settings.layouts[1].from_end = 0.0, False
        remove_item(settings.layouts, index)
        settings.active_layout_index = max(index - 1, 0)
        tag_owner(settings)


class WIRE_RAIL_OT_layout_reset(LayoutOperator):
    """Give this layout the default wires. It keeps its place"""

    bl_idname = "wire_rail.layout_reset"
    bl_label = "Reset Layout"

    def run_on(self, _context: Context, rail: Object) -> None:
        settings = rail.wire_rail
        settings.complete_layouts()
        layout = settings.active_layout
        layout.spare_wires.clear()
        for wire, offset in zip(layout.wires, settings.default_offsets, strict=True):
            assign(wire, Wire())
            wire.lay(offset)


class WIRE_RAIL_OT_layout_apply_to_all(LayoutOperator):
    """Copy this layout's offsets to every layout of the rail"""

    bl_idname = "wire_rail.layout_apply_to_all"
    bl_label = "Apply Offsets to All"

    def run_on(self, _context: Context, rail: Object) -> None:
        settings = rail.wire_rail
        settings.complete_layouts()
        for layout in settings.layouts:
            for wire, source in zip(layout.wires, settings.active_layout.wires, strict=True):
                wire.offset, wire.laid_offset = source.offset, source.laid_offset


def _placed_item(rail: Object, path: str) -> PropertyGroup:
    settings = rail.wire_rail
    for item in (*settings.layouts, *settings.fixtures, *settings.widths):
        if item.path_from_id() == path:
            return item
    raise RefusedError(f'The rail has no layout, support or width at "{path}".')


class WIRE_RAIL_OT_measure_from(RailOperator):
    """Measure from this end of the route. The place stays the same until the route changes"""

    bl_idname = "wire_rail.measure_from"
    bl_label = "Measure From"
    bl_options = {"UNDO", "INTERNAL"}

    item: StringProperty(name="Item", description="Its path from the rail")
    from_end: BoolProperty(name="From End", description="Measure back from the route's end")

    def run_on(self, _context: Context, rail: Object) -> None:
        item, length = _placed_item(rail, self.item), routed_model(rail).routes[0].length
        if item.from_end == self.from_end:
            return
        if item.distance > length + 1e-3:
            raise RefusedError("It lies off the route. Lower its Distance first.")
        # A support's copies repeat away from its end, so the last one becomes the first.
        furthest = item.last_distance(length) if isinstance(item, RailFixture) else item.distance
        across = Move("distance", "distance", -1.0, length - furthest + item.distance)
        move_settings(item, [across, flipped("from_end")])


classes = (
    WIRE_RAIL_OT_layout_add,
    WIRE_RAIL_OT_layout_duplicate,
    WIRE_RAIL_OT_layout_remove,
    WIRE_RAIL_OT_layout_reset,
    WIRE_RAIL_OT_layout_apply_to_all,
    WIRE_RAIL_OT_measure_from,
)
