"""Layouts as a .blend stores them, and their upkeep when the number of wires changes."""

from collections.abc import Iterable, Mapping
from typing import Any

from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
)
from bpy.types import Context, Object, PropertyGroup

from ..geometry.edit.wire_count import joining_offset
from ..geometry.spec import MAX_WIRES, Layout, Offset, Wire, default_offsets
from .animation import move_animation
from .assigning import assign
from .moves import Move
from .pins import Pinned
from .updates import IN_UNITS, OVERRIDABLE, SETTING, list_index, tag_owner


class LayoutWire(PropertyGroup):
    """One wire of a layout, and how it moves on to the next layout."""

    offset: FloatVectorProperty(
        name="Offset",
        description="The wire's place in the section: X to the right of travel, Z up",
        size=2,
        default=Wire.offset,
        **IN_UNITS,
    )
    active: BoolProperty(
        name="Active",
        description="Run this wire from this layout to the next",
        default=Wire.active,
        **SETTING,
    )
    continuous: BoolProperty(
        name="Continuous",
        description=(
            "Glide to the next layout as one tube. "
            "When off, the wire holds its offset, ends at the next layout and starts afresh"
        ),
        default=Wire.continuous,
        **SETTING,
    )
    easing: EnumProperty(
        name="Easing",
        description="How the wire moves to its offset in the next layout",
        items=(
            ("LINEAR", "Linear", "Move at a steady rate", "IPO_LINEAR", 0),
            ("EASE_IN", "Ease In", "Start gently", "IPO_EASE_IN", 1),
            ("EASE_OUT", "Ease Out", "Arrive gently", "IPO_EASE_OUT", 2),
            ("EASE_IN_OUT", "Ease In-Out", "Start and arrive gently", "IPO_EASE_IN_OUT", 3),
        ),
        default=Wire.easing,
        **SETTING,
    )
    move_start: FloatProperty(
        name="Move Start",
        description="How far along the span the wire starts to move",
        subtype="FACTOR",
        min=0.0,
        max=1.0,
        default=Wire.move_start,
        **SETTING,
    )
    move_end: FloatProperty(
        name="Move End",
        description="How far along the span the wire arrives",
        subtype="FACTOR",
        min=0.0,
        max=1.0,
        default=Wire.move_end,
        **SETTING,
    )
    # A wire that is still where it was laid is untouched, and follows the default layout.
    laid_offset: FloatVectorProperty(size=2, options={"HIDDEN"})
    # On a spare wire: the others had been moved without it, so it comes back just as it is.
    stays: BoolProperty(options={"HIDDEN"})
    select: BoolProperty(
        name="Select",
        description="Move this wire together with the other selected wires",
        options=set(),
        **OVERRIDABLE,
    )

    @property
    def is_untouched(self) -> bool:
        return bool(self.offset[:] == self.laid_offset[:])

    def lay(self, offset: Offset) -> None:
        self.offset = self.laid_offset = offset

    @property
    def settings(self) -> dict[str, Any]:
        """Every value, in a form that outlives the wire."""
        values = {name: getattr(self, name) for name in LayoutWire.__annotations__}
        return values | {"offset": self.offset[:], "laid_offset": self.laid_offset[:]}

    def take(self, settings: Mapping[str, Any]) -> None:
        for name, value in settings.items():
            setattr(self, name, value)


def _place_changed(layout: "RailLayout", _context: Context) -> None:
    if (layout.distance or layout.from_end) and layout.is_first:
        layout.property_unset("distance")
        layout.property_unset("from_end")
    if not layout.wires:  # It comes from a script's `layouts.add()`.
        layout.relay(layout.id_data.wire_rail.default_offsets)
    tag_owner(layout)


class RailLayout(Pinned, PropertyGroup):
    """The cross-section at one distance along the route."""

    distance: FloatProperty(
        name="Distance",
        description="How far along the route this layout lies, in rail units",
        min=0.0,
        default=Layout.distance,
        step=100,
        precision=1,
        update=_place_changed,
        **OVERRIDABLE,
    )
    from_end: BoolProperty(
        name="From End",
        description="Measure back from the end, so the layout stays there when the route grows",
        default=Layout.from_end,
        update=_place_changed,
        **OVERRIDABLE,
    )
    wires: CollectionProperty(
        type=LayoutWire, name="Wires", description="One for each of the rail's wires", **OVERRIDABLE
    )
    # Wires that a lower Rails took away, so that raising it again loses nothing.
    spare_wires: CollectionProperty(type=LayoutWire, options={"HIDDEN"})

    @property
    def is_first(self) -> bool:
        return bool(self == self.id_data.wire_rail.layouts[0])

    def assign_wires(self, layout: Layout) -> None:
        for stored, wire in zip(self.wires, layout.wires, strict=True):
            assign(stored, wire)

    def relay(self, defaults: tuple[Offset, ...]) -> list[Move]:
        """Gives the layout a wire for each default, and says where its earlier wires went.

        A wire keeps its job, such as left guide, whatever number that job now has. A job is known
        by its default offset.
        """
        present = dict(zip(self._jobs, self.wires, strict=False))
        earlier = {wire.laid_offset[:]: wire for wire in self.spare_wires} | present
        paths = {job: wire.path_from_id() for job, wire in earlier.items()}
        values = {job: wire.settings for job, wire in earlier.items()}
        offsets = {job: job if w.is_untouched else w.offset[:] for job, w in earlier.items()}
        settled = {j for j, w in earlier.items() if j in present or w.stays or not w.is_untouched}
        # A new wire runs, and eases, as the outermost of the others does.
        newcomer = next((values[job] for job in reversed(present) if values[job]["active"]), None)
        newcomer = newcomer or next(iter(values.values()), {})

        placed = {job: offsets[job] for job in present}
        moves = []
        spare = [job for job in earlier if job not in defaults]
        for wires, jobs in ((self.wires, defaults), (self.spare_wires, spare)):
            wires.clear()
            for job in jobs:
                wire = wires.add()
                wire.take(values.get(job, newcomer))
                wire.lay(job)
                if job in settled:
                    wire.offset = offsets[job]
                elif job in defaults:
                    wire.offset = joining_offset(job, placed)
                if job in present:
                    others = {each: placed[each] for each in present if each != job}
                    wire.stays = joining_offset(job, others) != job
                if job in paths and paths[job] != wire.path_from_id():
                    moves.append(Move(paths[job], wire.path_from_id()))
        return moves

    @property
    def _jobs(self) -> tuple[Offset, ...]:
        """The default offset of each wire that the layout has now."""
        count = min(len(self.wires), MAX_WIRES)
        side = "LEFT" if count == 3 and self.wires[2].laid_offset[0] < 0 else "RIGHT"
        return default_offsets(count, side) if count else ()


class LayoutSettings:
    """The layouts of a rail, whose other settings include `rails` and `third_rail`."""

    layouts: CollectionProperty(
        type=RailLayout,
        name="Layouts",
        description="The cross-sections along the route",
        **OVERRIDABLE,
    )
    active_layout_index: list_index("Layout")

    rails: int
    third_rail: str
    id_data: Object

    @property
    def chosen_layout_index(self) -> int:
        """Always in range, which a script or Copy to Selected may not leave the stored one."""
        return min(self.active_layout_index, len(self.layouts) - 1)

    @property
    def active_layout(self) -> RailLayout:
        return self.layouts[self.chosen_layout_index]

    @property
    def default_offsets(self) -> tuple[Offset, ...]:
        return default_offsets(self.rails, self.third_rail)

    def complete_layouts(self) -> None:
        """Leaves at least one layout, each with the right wires, whatever a script has removed."""
        if not self.layouts:
            self.layouts.add()
        self.relay([layout for layout in self.layouts if len(layout.wires) != self.rails])

    def relay(self, layouts: Iterable[RailLayout]) -> None:
        """Gives these layouts the wires that Rails and Third Rail ask for."""
        moves = [move for layout in layouts for move in layout.relay(self.default_offsets)]
        move_animation(self.id_data, moves)

    def add_layout(self, layout: Layout | None = None) -> RailLayout:
        """Appends `layout`, or the default one."""
        added: RailLayout = self.layouts.add()
        added.relay(self.default_offsets)
        if layout is not None:
            added.distance, added.from_end = layout.distance, layout.from_end
            added.assign_wires(layout)
        return added


def relay_layouts(settings: LayoutSettings, _context: Context) -> None:
    """The update callback of Rails and Third Rail."""
    settings.relay(settings.layouts)
    tag_owner(settings)


classes = (LayoutWire, RailLayout)
