"""The Test Roll section."""

from math import ceil, floor, inf

from bpy.types import Context, Object, UILayout

from ..geometry.problems import RefusedError
from ..geometry.roll.ride import Ride
from ..geometry.roll.trial import NO_BALL
from ..scene.rails import active_rail, is_guide, is_wire_rail
from ..scene.roll import current_trial, pitch_in_words
from ..scene.state import state_of
from .base import CarrierPanel
from .widgets import draw_message, draw_problems, labelled_row

_MOST_ROUTES = 4


def _figures(ride: Ride) -> dict[str, str]:
    figures = {"Time": f"{ride.seconds:.2f} s"}
    if ride.arrives:
        figures["Exit Speed"] = f"{ride.exit_speed:.2f} m/s"
    if ride.limits is None:
        return figures | {"Entry Speeds": "None will do" if ride.stop else "None is sure"}
    slowest, fastest = ride.limits  # Rounded inward below, so that typing one in gets through.
    return figures | {
        "Slowest Entry": f"{ceil(100 * slowest) / 100:.2f} m/s",
        "Fastest Entry": "No limit" if fastest == inf else f"{floor(100 * fastest) / 100:.2f} m/s",
    }


def _draw_ride(layout: UILayout, context: Context, ride: Ride, name: str) -> None:
    column = layout.box().column(align=True)
    verdict = f"{name}{ride.verdict} ({pitch_in_words(context.scene)})"
    icon = "CHECKMARK" if ride.arrives else "QUESTION" if ride.doubt else "CANCEL"
    draw_message(column, context, verdict, icon, alert=icon == "CANCEL")
    column.separator()
    for label, value in _figures(ride).items():
        labelled_row(column, label).label(text=value)


def _draw_trial(layout: UILayout, context: Context, rail: Object) -> None:
    try:
        trial = current_trial(rail, context.scene)
    except RefusedError as error:
        draw_message(layout, context, str(error), "CANCEL", alert=True)
        return
    if state_of(rail).clearance is None:
        draw_message(layout, context, "Obstacles are not checked yet", "TIME")
    rides = sorted(enumerate(trial.rides), key=lambda numbered: numbered[1].arrives)
    for index, ride in rides[:_MOST_ROUTES]:
        _draw_ride(layout, context, ride, f"Route {index + 1}: " if len(rides) > 1 else "")
    if unlisted := rides[_MOST_ROUTES:]:
        arriving = sum(ride.arrives for _, ride in unlisted)
        draw_message(layout, context, f"The ball arrives on {arriving} of {len(unlisted)} more.")
    draw_problems(layout, context, trial.problems[:_MOST_ROUTES])
    leaves_here = (ride.may_leave and not ride.stop_place[0].rail for ride in trial.rides)
    if is_wire_rail(rail) and any(leaves_here):
        text = "Raise Guards" if rail.wire_rail.guard_height else "Add Guards"
        layout.operator("wire_rail.add_guards", text=text, icon="MOD_SOLIDIFY")


class WIRE_RAIL_PT_roll(CarrierPanel):
    bl_label = "Test Roll"
    bl_order = 95  # Below every setting that its results depend on.
    bl_options = {"DEFAULT_CLOSED"}

    def draw_header(self, context: Context) -> None:
        if (rail := active_rail(context)) is not None:
            self.layout.prop(rail.wire_rail.roll, "enabled", text="")

    def draw_rail(self, layout: UILayout, context: Context, rail: Object) -> None:
        if is_guide(rail):
            draw_message(layout, context, f"{NO_BALL}.", "INFO")
            return
        roll = rail.wire_rail.roll
        column = layout.column()
        column.prop(roll, "entry_speed", text="Entry (m/s)")
        column.prop(context.scene.wire_rail, "playfield_pitch")
        row = labelled_row(column, "Playback")
        row.prop(roll, "playback_speed", text="")
        icon = "PAUSE" if context.screen.is_animation_playing else "PLAY"
        row.operator("screen.animation_play", text="", icon=icon)
        if is_wire_rail(rail):
            column.prop(roll, "max_bank", text="Max Bank")
        row = column.row(align=True)
        if is_wire_rail(rail):
            row.operator("wire_rail.auto_bank")
        row.operator("wire_rail.bake_roll")
        # Last, since the results change their height as a setting is dragged.
        if roll.enabled:
            _draw_trial(layout, context, rail)
        else:
            layout.operator("wire_rail.test_roll", icon="PHYSICS")


classes = (WIRE_RAIL_PT_roll,)
