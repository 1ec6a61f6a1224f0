"""The settings of each kind of fixture. A kind with no entry here lists its properties."""

from collections.abc import Callable, Iterable

from bpy.types import PropertyGroup, UILayout

from .widgets import labelled_row

# For names that the sidebar is too narrow to show.
_SHORT_LABELS = {
    "length_adjustment": "Extra Length",
    "bottom_length": "Bottom",
    "corner_radius": "Corners",
    "connected_length": "Joined Arm",
    "loop_diameter": "Diameter",
    "tangent_length": "Tangent",
}


def _draw_properties(layout: UILayout, settings: PropertyGroup, names: Iterable[str]) -> None:
    column = layout.column()
    for name in names:
        text = _SHORT_LABELS.get(name, settings.bl_rna.properties[name].name)
        column.prop(settings, name, text=text)


def _draw_all(layout: UILayout, settings: PropertyGroup, _wires: int) -> None:
    names = (about.identifier for about in settings.bl_rna.properties if about.is_runtime)
    _draw_properties(layout, settings, (name for name in names if name != "name"))


def _draw_per_wire(
    layout: UILayout, settings: PropertyGroup, name: str, wires: Iterable[int]
) -> None:
    column = layout.column(align=True)
    for wire in wires:
        column.prop(settings, name, index=wire, text=f"Wire {wire + 1}")


def _draw_ring(layout: UILayout, ring: PropertyGroup, _wires: int) -> None:
    _draw_properties(layout, ring, ("scale", "density"))
    for name in ("cutout", "straight"):
        arc, column = getattr(ring, name), layout.column(align=True)
        column.prop(arc, "enabled")
        if arc.enabled:
            column.prop(arc, "start")
            column.prop(arc, "end")
            labelled_row(column, "").operator("wire_rail.ring_level").arc = name.upper()


def _draw_stand(layout: UILayout, stand: PropertyGroup, _wires: int) -> None:
    column = layout.column()
    column.row().prop(stand, "side", expand=True)
    labelled_row(column, "").operator("wire_rail.stand_mirror", icon="MOD_MIRROR")
    _draw_properties(layout, stand, ("start_vector", "start_length", "reach_ground"))
    row = layout.row()
    row.active = stand.reach_ground
    row.prop(stand, "ground_object")
    layout.label(text="Foot")
    foot = ("foot_position", "foot_rotation", "foot_width", "connected_length", "free_length")
    _draw_properties(layout, stand, (*foot, "clockwise"))


def _draw_elbow(layout: UILayout, elbow: PropertyGroup, wires: int) -> None:
    choice = ("rail_a", "rail_b") if wires > 1 else ()
    _draw_properties(layout, elbow, (*choice, "offset", "drop_length", "z_angle"))
    others = [wire for wire in range(wires) if wire + 1 not in (elbow.rail_a, elbow.rail_b)]
    if choice and others:
        layout.label(text="Other Rail Cutoffs")
        _draw_per_wire(layout, elbow, "cutoffs", others)


def _draw_trim(layout: UILayout, trim: PropertyGroup, wires: int) -> None:
    _draw_per_wire(layout, trim, "lengths", range(wires))


def _draw_tab(layout: UILayout, tab: PropertyGroup, _wires: int) -> None:
    _draw_properties(layout, tab, ["post_object"])
    reach = layout.column()
    reach.active = tab.post_object is None  # A post decides both.
    _draw_properties(reach, tab, ["side", "length"])
    _draw_properties(layout, tab, ["width", "thickness", "hole_diameter", "screw"])


_DRAWERS: dict[str, Callable[[UILayout, PropertyGroup, int], None]] = {
    "RING": _draw_ring,
    "STAND": _draw_stand,
    "ELBOW": _draw_elbow,
    "TRIM": _draw_trim,
    "TAB": _draw_tab,
}


def draw_shape(layout: UILayout, fixture: PropertyGroup, wires: int) -> None:
    """The settings of the fixture's own kind, on a rail of so many wires."""
    _DRAWERS.get(fixture.kind, _draw_all)(layout, fixture.shape_settings, wires)
