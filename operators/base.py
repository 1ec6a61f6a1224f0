"""What the operators share: their poll, and reporting in plain words."""

from collections.abc import Iterable

import bpy
from bpy.types import Context, Object, Operator

from ..geometry.problems import Level, Problem, RefusedError
from ..scene.rails import active_rail, is_local
from ..scene.state import state_of


def leave_edit_mode(context: Context) -> None:
    """Returns to Object Mode, from whichever mode Blender is in."""
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")


class ReportingOperator(Operator):
    """Subclasses define `run`. Raising `RefusedError` there cancels with its message."""

    bl_options = {"REGISTER", "UNDO"}

    def run(self, context: Context) -> None:
        raise NotImplementedError

    def execute(self, context: Context) -> set[str]:
        try:
            self.run(context)
        except RefusedError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}

    def report_problems(self, problems: Iterable[Problem]) -> None:
        """Reports errors and warnings. Notes stay in the panel."""
        for problem in problems:
            if problem.level > Level.NOTE:
                self.report({problem.level.name}, str(problem))

    def warn_of_problems(self, rails: Iterable[Object]) -> None:
        """Errors too are only warnings here, as the operator has done its job."""
        for rail in rails:
            for problem in state_of(rail).problems:
                if problem.level > Level.NOTE:
                    self.report({"WARNING"}, f"{rail.name}: {problem}")


class RailOperator(ReportingOperator):
    """Acts on the active rail. Subclasses define `run_on`."""

    rail_kind: str | None = None  # Such as "WIRE", where only that kind will do.
    edits_rail = True  # False allows a rail that comes from a library.

    @classmethod
    def poll(cls, context: Context) -> bool:
        objection = cls.objection(active_rail(context))
        if objection:
            cls.poll_message_set(objection)
        return not objection

    @classmethod
    def objection(cls, rail: Object | None) -> str:
        """Why the operator cannot run; empty if it can."""
        if rail is None:
            return "The active object is not a rail"
        if cls.rail_kind not in (None, rail.wire_rail.kind):
            wanted = rail.wire_rail.bl_rna.properties["kind"].enum_items[cls.rail_kind]
            return f"The active object is not a {wanted.name.lower()}"
        if cls.edits_rail and not is_local(rail):
            return "The rail comes from a library. Make it local first"
        return ""

    def run_on(self, context: Context, rail: Object) -> None:
        raise NotImplementedError

    def run(self, context: Context) -> None:
        self.run_on(context, active_rail(context))
