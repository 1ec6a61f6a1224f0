"""A rail's problems: one line that counts them, and a popover that lists them.

The line never changes its height, so a problem that appears during a drag moves no control.
"""

from collections import Counter

from bpy.types import Context, Object, Panel, UILayout

from ..geometry.problems import Level, Problem
from ..scene.clearance import check_soon
from ..scene.problems import checked_problems
from ..scene.rails import active_rail
from .widgets import LEVEL_ICONS, draw_problems

_WIDTH = 16  # Of the popover, in Blender's interface units.


def summary(problems: list[Problem]) -> str:
    """As “1 error, 2 warnings”."""
    counts = sorted(Counter(problem.level for problem in problems).items(), reverse=True)
    words = (f"{count} {level.name.lower()}{'s' * (count > 1)}" for level, count in counts)
    return ", ".join(words) or "No problems"


def draw_summary(layout: UILayout, rail: Object) -> None:
    """The line that counts the rail's problems, and opens their list."""
    check_soon(rail)
    problems, row = checked_problems(rail), layout.row()
    icon = LEVEL_ICONS[problems[0].level] if problems else "CHECKMARK"
    row.alert = any(problem.level == Level.ERROR for problem in problems)
    row.popover(WIRE_RAIL_PT_problems.__name__, text=summary(problems), icon=icon)


class WIRE_RAIL_PT_problems(Panel):
    bl_label = "Problems"
    bl_description = "What is wrong with this rail, where, and what to do about it"
    bl_space_type = "VIEW_3D"
    bl_region_type = "HEADER"
    bl_ui_units_x = _WIDTH

    @classmethod
    def poll(cls, context: Context) -> bool:
        return active_rail(context) is not None

    def draw(self, context: Context) -> None:
        problems = checked_problems(active_rail(context))
        draw_problems(self.layout, context, problems, _WIDTH)
        if not problems:
            self.layout.label(text="The checks find nothing wrong with this rail.")


classes = (WIRE_RAIL_PT_problems,)
