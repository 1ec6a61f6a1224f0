"""Layouts as a .blend stores them, and their upkeep when the number of wires changes."""

from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
)
from bpy.types import Context, PropertyGroup

from ..geometry.spec import Layout, Offset, Wire, default_offsets
from .assigning import assign
from .updates import IN_UNITS, OVERRIDABLE, SETTING, list_index, tag_owner


class LayoutWire(PropertyGroup):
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

    def copy_from(self, other: "LayoutWire") -> None:
        for name in LayoutWire.__annotations__:
            setattr(self, name, getattr(other, name))


def _place_changed(layout: "RailLayout", _context: Context) -> None:
    if (layout.distance or layout.from_end) and layout.is_first:
        layout.property_unset("distance")
        layout.property_unset("from_end")
    if not layout.wires:  # It comes from a script's `layouts.add()`.
        layout.relay(layout.id_data.wire_rail.default_offsets)
    tag_owner(layout)


class RailLayout(PropertyGroup):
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
    # Wires that a lower Rails took away, last taken last, so that raising it again loses nothing.
    spare_wires: CollectionProperty(type=LayoutWire, options={"HIDDEN"})

    @property
    def is_first(self) -> bool:
        return bool(self == self.id_data.wire_rail.layouts[0])

    def assign_wires(self, layout: Layout) -> None:
        for stored, wire in zip(self.wires, layout.wires, strict=True):
            assign(stored, wire)

    def relay(self, defaults: tuple[Offset, ...]) -> None:
        """Gives the layout one wire for each default, and moves the untouched wires there."""
        while len(self.wires) > len(defaults):
            _move_last(self.wires, self.spare_wires)
        while len(self.wires) < len(defaults):
            _move_last(self.spare_wires, self.wires)
        for wire, offset in zip(self.wires, defaults, strict=True):
            if wire.is_untouched:
                wire.lay(offset)


def _move_last(source: CollectionProperty, target: CollectionProperty) -> None:
    wire = target.add()
    if source:
        wire.copy_from(source[-1])
        source.remove(len(source) - 1)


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
        for layout in self.layouts:
            layout.relay(self.default_offsets)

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
    if settings.layouts:
        settings.complete_layouts()
    tag_owner(settings)


classes = (LayoutWire, RailLayout)
