"""Pieces of interface that several panels draw."""

from collections.abc import Callable, Iterable, Iterator

import blf
from bpy.types import Context, OperatorProperties, PropertyGroup, UILayout

from ..geometry.edit.widen import asks_for_wider_bend
from ..geometry.problems import Level, Problem

LEVEL_ICONS = {Level.NOTE: "INFO", Level.WARNING: "ERROR", Level.ERROR: "CANCEL"}

# Widths in pixels at an interface scale of 1.
_MARGINS = 72  # The tab strip, and the padding of a sub-panel and a box.
_ICON_WIDTH = 22
_UNIT = 20


def wrap(text: str, width: float, measure: Callable[[str], float]) -> Iterator[str]:
    """Lines no wider than `width`. Only a word that is wider than a line is cut."""
    line = ""
    for word in text.split():
        if line and measure(f"{line} {word}") > width:
            yield line
            line = ""
        line = f"{line} {word}".lstrip()
        while len(line) > 1 and measure(line) > width:
            cut = next((n for n in range(len(line) - 1, 1, -1) if measure(line[:n]) <= width), 1)
            yield line[:cut]
            line = line[cut:]
    if line:
        yield line


def _text_width(context: Context, popup_units: int) -> float:
    """Pixels, in the sidebar or else in a popup that is so many interface units wide."""
    scale = context.preferences.system.ui_scale
    if popup_units:
        return (popup_units - 1) * _UNIT * scale
    view = context.region.view2d  # The sidebar can be zoomed, which leaves less room.
    width = view.region_to_view(context.region.width, 0)[0] - view.region_to_view(0, 0)[0]
    return width - _MARGINS * scale


def draw_message(
    layout: UILayout,
    context: Context,
    text: str,
    icon: str = "NONE",
    alert: bool = False,
    popup_units: int = 0,
) -> None:
    """Text wrapped to the width of the sidebar or of a popup, in red if `alert`."""
    scale = context.preferences.system.ui_scale
    width = _text_width(context, popup_units) - (icon != "NONE") * _ICON_WIDTH * scale
    blf.size(0, context.preferences.ui_styles[0].widget.points * scale)

    column = layout.column(align=True)
    column.alert = alert
    column.scale_y = 0.8
    for line in wrap(text, width, lambda words: blf.dimensions(0, words)[0]):
        column.label(text=line, icon=icon, translate=False)
        icon = "NONE" if icon == "NONE" else "BLANK1"


def draw_problems(
    layout: UILayout, context: Context, problems: Iterable[Problem], popup_units: int = 0
) -> None:
    """A box for each problem, the gravest first. Its place is a button that frames it."""
    for problem in sorted(problems, key=lambda problem: -problem.level):
        column = layout.box().column()
        text, icon = f"{problem.cause} {problem.fix}", LEVEL_ICONS[problem.level]
        is_error = problem.level == Level.ERROR
        if problem.stretch is not None:
            row = column.row()
            row.alert = is_error
            draw_place_button(row, problem, icon)
            icon = "NONE"
        draw_message(column, context, text, icon, is_error, popup_units)
        if asks_for_wider_bend(problem):
            _aim(column.operator("wire_rail.widen_bend", icon="SPHERECURVE"), problem)


def draw_place_button(layout: UILayout, problem: Problem, icon: str = "VIEWZOOM") -> None:
    """A button that names a problem's stretch, and frames it."""
    _aim(layout.operator("wire_rail.frame_stretch", text=problem.place, icon=icon), problem)


def _aim(button: OperatorProperties, problem: Problem) -> None:
    assert problem.stretch is not None
    button.route, (button.start, button.end) = problem.route, problem.stretch


def draw_list(
    layout: UILayout, list_type: str, settings: PropertyGroup, collection: str, active_index: str
) -> UILayout:
    """Draws a list, and returns the column beside it for its buttons."""
    row = layout.row()
    row.template_list(list_type, "", settings, collection, settings, active_index, rows=4)
    return row.column(align=True)


def labelled_row(layout: UILayout, label: str) -> UILayout:
    """A row that lines up with split properties, for what is not a property."""
    split = layout.split(factor=0.4)
    left = split.row()
    left.alignment = "RIGHT"
    left.label(text=label)
    row = split.row(align=True)
    row.use_property_split = False
    return row


def draw_place(layout: UILayout, item: PropertyGroup) -> None:
    """Where a layout, support or width is, and what holds it. Changing end keeps its place."""
    layout.prop(item, "distance")
    row = labelled_row(layout, "From")
    for text, from_end in (("Start", False), ("End", True)):
        button = row.operator(
            "wire_rail.measure_from", text=text, depress=item.from_end == from_end
        )
        button.item, button.from_end = item.path_from_id(), from_end
    layout.prop(item, "pinned")
