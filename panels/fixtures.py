"""The Fixtures section: the list, and the chosen fixture's settings."""

from bpy.types import Context, Menu, Object, PropertyGroup, UILayout, UIList

from ..geometry.problems import Level, Problem
from ..properties.fixtures import FIXTURE_KINDS
from ..scene.state import state_of
from .base import RailPanel
from .fixture_shapes import draw_shape
from .widgets import draw_list, draw_message, draw_place


def _problems_of(rail: Object, index: int) -> list[Problem]:
    return [problem for problem in state_of(rail).render.problems if problem.fixture == index]


def _place_text(fixture: PropertyGroup) -> str:
    if not fixture.is_support:
        return fixture.end.title()
    repeats = "…" if fixture.fill else f" ×{fixture.count}" * (fixture.count > 1)
    return f"{'−' * fixture.from_end}{fixture.distance:.0f}{repeats}"


class WIRE_RAIL_UL_fixtures(UIList):
    def draw_item(
        self,
        _context: Context,
        layout: UILayout,
        settings: PropertyGroup,
        fixture: PropertyGroup,
        _icon: int,
        _active_data: PropertyGroup,
        _active_property: str,
        index: int,
    ) -> None:
        is_faulty = any(each.level > Level.NOTE for each in _problems_of(settings.id_data, index))
        icon = "ERROR" if is_faulty else FIXTURE_KINDS[fixture.kind].icon
        row = layout.row(align=True)
        row.active = fixture.enabled
        row.label(text=f"{fixture.kind.title()} {index + 1}", icon=icon)
        place = row.row()
        place.alignment = "RIGHT"
        place.label(text=_place_text(fixture))
        eye = "HIDE_OFF" if fixture.enabled else "HIDE_ON"
        layout.prop(fixture, "enabled", text="", icon=eye, emboss=False)


class WIRE_RAIL_MT_fixture_specials(Menu):
    bl_label = "Fixture Specials"
    bl_description = "More ways to change the fixtures"

    def draw(self, _context: Context) -> None:
        self.layout.operator("wire_rail.fixture_duplicate", text="Duplicate", icon="DUPLICATE")
        self.layout.operator("wire_rail.fixture_take_out", icon="UNLINKED")
        self.layout.operator("wire_rail.fixture_apply_to_all", icon="PASTEDOWN")


def _draw_repeats(layout: UILayout, support: PropertyGroup) -> None:
    column = layout.column()
    draw_place(column, support)
    column.prop(support, "fill")
    row = column.row()
    row.active = not support.fill
    row.prop(support, "count")
    row = column.row()
    row.active = support.fill or support.count > 1
    row.prop(support, "spacing")
    column = layout.column(align=True)
    column.prop(support, "offset", index=0, text="Offset X")
    column.prop(support, "offset", index=1, text="Z")


def _draw_stock(layout: UILayout, settings: PropertyGroup, fixture: PropertyGroup) -> None:
    """Whichever of wire, material and solder the kind has."""
    shape, column = FIXTURE_KINDS[fixture.kind].shape, layout.column()
    if shape.has_wire:
        column.prop(fixture, "wire_diameter", text="Own Diameter")
    if shape.has_material:
        column.prop(fixture, "material")
    if shape.has_solder:
        column = layout.column()
        column.prop(fixture, "solder_size")
        column.prop(fixture, "solder_threshold", text="Threshold")
        column.prop(settings, "solder_material", text="All Solder")


class WIRE_RAIL_PT_fixtures(RailPanel):
    bl_label = "Fixtures"
    bl_order = 30
    rail_kind = "WIRE"

    def draw_rail(self, layout: UILayout, context: Context, rail: Object) -> None:
        settings = rail.wire_rail
        buttons = draw_list(
            layout, "WIRE_RAIL_UL_fixtures", settings, "fixtures", "active_fixture_index"
        )
        buttons.operator_menu_enum("wire_rail.fixture_add", "kind", text="", icon="ADD")
        buttons.operator("wire_rail.fixture_remove", text="", icon="REMOVE")
        buttons.separator()
        buttons.menu("WIRE_RAIL_MT_place_support", text="", icon="EYEDROPPER")
        buttons.menu("WIRE_RAIL_MT_fixture_specials", text="", icon="DOWNARROW_HLT")
        if (fixture := settings.active_fixture) is None:
            return
        if fixture.is_support:
            _draw_repeats(layout, fixture)
        else:
            layout.row().prop(fixture, "end", expand=True)
        draw_shape(layout, fixture, settings.rails)
        _draw_stock(layout, settings, fixture)
        if not (fixture.is_support or fixture.enabled):
            text = "Hidden from the render mesh only. The collider still has this fitting."
            draw_message(layout, context, text, "INFO")


classes = (WIRE_RAIL_UL_fixtures, WIRE_RAIL_MT_fixture_specials, WIRE_RAIL_PT_fixtures)
