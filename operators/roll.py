"""Test Roll, and its two cures: Add Guards and Auto Bank."""

from dataclasses import replace
from math import degrees

from bpy.props import FloatProperty
from bpy.types import Context, Object

from ..geometry.problems import RefusedError
from ..geometry.roll.bank import banked
from ..geometry.roll.guards import holding_height
from ..geometry.roll.trial import NO_BALL, trial_of
from ..properties.roll import ENTRY_SPEED, MAX_BANK
from ..scene.clearance import check_clearance
from ..scene.inputs.knots import read_knots, write_knots
from ..scene.rails import is_carrier, is_guide
from ..scene.roll import current_trial, pitch_in_words, roll_conditions
from .base import RailOperator
from .editing import routed_model, wire_model


class RollOperator(RailOperator):
    """A button whose options default to the rail's Test Roll settings."""

    @classmethod
    def objection(cls, rail: Object | None) -> str:
        if (objection := super().objection(rail)) or rail is None:
            return objection
        if not is_carrier(rail):
            return "The active object is not a wire rail or a ramp"
        return NO_BALL if is_guide(rail) else ""

    def setting(self, rail: Object, name: str) -> float:
        """The value that the caller gave, or else the rail's own."""
        if not self.properties.is_property_set(name):
            setattr(self, name, getattr(rail.wire_rail.roll, name))
        return getattr(self, name)


class WIRE_RAIL_OT_test_roll(RollOperator):
    """Work out whether the ball gets through, and keep that current while you edit"""

    bl_idname = "wire_rail.test_roll"
    bl_label = "Test Roll"
    edits_rail = False

    entry_speed: FloatProperty(**ENTRY_SPEED, options={"SKIP_SAVE"})

    def run_on(self, context: Context, rail: Object) -> None:
        routed_model(rail)
        conditions = roll_conditions(rail, context.scene, self.setting(rail, "entry_speed"))
        roll = rail.wire_rail.roll
        roll.entry_speed, roll.enabled = conditions.entry_speed, True
        check_clearance([rail])
        trial = current_trial(rail, context.scene)
        pitch = pitch_in_words(context.scene)
        if (ride := trial.decisive).arrives:
            arrival = f"in {ride.seconds:.2f} s, at {ride.exit_speed:.2f} m/s"
            self.report({"INFO"}, f"The ball arrives {arrival} ({pitch})")
        self.report_problems(replace(each, fix=f"{each.fix} ({pitch})") for each in trial.problems)


class WIRE_RAIL_OT_add_guards(RollOperator):
    """Raise Guard Height until invisible walls keep the ball on the rail at this entry speed"""

    bl_idname = "wire_rail.add_guards"
    bl_label = "Add Guards"
    rail_kind = "WIRE"

    entry_speed: FloatProperty(**ENTRY_SPEED, options={"SKIP_SAVE"})

    def run_on(self, context: Context, rail: Object) -> None:
        model = wire_model(rail)
        conditions = roll_conditions(rail, context.scene, self.setting(rail, "entry_speed"))
        if not any(ride.may_leave for ride in trial_of(model, conditions).rides):
            self.report({"INFO"}, "The ball stays on the rail as it is")
            return
        height = rail.wire_rail.guard_height = holding_height(model, conditions)
        self.report({"INFO"}, f"Guards {height:g} high keep the ball on the rail")
        self.report_problems(trial_of(wire_model(rail), conditions).problems)


class WIRE_RAIL_OT_auto_bank(RollOperator):
    """Tilt the knots into the bends for this entry speed, leaving both ends level"""

    bl_idname = "wire_rail.auto_bank"
    bl_label = "Auto Bank"
    rail_kind = "WIRE"

    entry_speed: FloatProperty(**ENTRY_SPEED, options={"SKIP_SAVE"})
    max_bank: FloatProperty(**MAX_BANK, options={"SKIP_SAVE"})

    def run_on(self, context: Context, rail: Object) -> None:
        if rail.data.shape_keys and rail.mode != "EDIT":
            raise RefusedError("The curve has shape keys. Bank the active one in Edit Mode.")
        stored, model = read_knots(rail), wire_model(rail)
        conditions = roll_conditions(rail, context.scene, self.setting(rail, "entry_speed"))
        limit = self.setting(rail, "max_bank")
        # The model's splines are the ones that the ball meets: hooks have moved them.
        tilts = [banked(spline, model.spec, conditions, limit) for spline in model.splines]
        for index, (spline, wanted) in enumerate(zip(stored, tilts, strict=True)):
            write_knots(rail, index, replace(spline, tilts=wanted))

        steepest = max(abs(each).max(initial=0) for each in tilts)
        self.report({"INFO"}, f"Banked by up to {degrees(steepest):.0f}°")
        for ride in trial_of(wire_model(rail), conditions).rides:
            if ride.may_leave:
                leaves = "may still leave" if ride.doubt else "still leaves"
                self.report(
                    {"WARNING"},
                    f"The ball {leaves} the rail at {ride.stop_distance:.0f}. "
                    "Add knots either side of that place, raise Maximum Bank, or add guards.",
                )


classes = (WIRE_RAIL_OT_test_roll, WIRE_RAIL_OT_add_guards, WIRE_RAIL_OT_auto_bank)
