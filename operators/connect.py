"""Connect."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import bpy
from bpy.props import EnumProperty
from bpy.types import Context, Object

from ..geometry.edit.connect import Carrier, RouteEnd, connected, end_frame, open_ends, pose_of
from ..geometry.edit.landing import pose_beside
from ..geometry.junction.way import distance_of
from ..geometry.numeric.vectors import norm, scale_of, transformed
from ..geometry.problems import RefusedError
from ..geometry.rail import RailModel
from ..scene.build import make_all_current
from ..scene.inputs.knots import write_knots
from ..scene.joining import check_movable
from ..scene.links import add_link, matrix_between
from ..scene.rails import is_carrier, is_local, selected_rails
from ..scene.space import check_not_flattened
from .editing import ObjectModeOperator, routed_model

NEAR_END = 4.0  # Ball diameters. So near an end, Nearest never takes the side.

_ENDS = (
    ("NEAREST", "Nearest", "Whichever end is nearer the other rail"),
    ("START", "Start", "Where the ball enters"),
    ("END", "End", "Where the ball leaves"),
)


@contextmanager
def _naming(rail: Object) -> Iterator[None]:
    try:
        yield
    except RefusedError as error:
        raise RefusedError(f'"{rail.name}": {error}') from error


class _Choice(NamedTuple):
    """One way to connect: an end of the active rail, and a place on another."""

    gap: float  # In the active rail's ball diameters.
    end: RouteEnd
    other: Object
    to: str
    route: int
    distance: float


def _carrier(rail: Object) -> Carrier:
    model = routed_model(rail)
    check_not_flattened(rail)
    assert isinstance(model, Carrier)
    return model


def _ends(model: Carrier, choice: str) -> list[RouteEnd]:
    return [end for end in open_ends(model) if choice != ("END" if end.is_start else "START")]


class WIRE_RAIL_OT_connect(ObjectModeOperator):
    """Lead an end of the active rail into the other selected rail, and keep it there"""

    bl_idname = "wire_rail.connect"
    bl_label = "Connect"

    end: EnumProperty(
        name="Move", description="The end that moves", items=_ENDS, options={"SKIP_SAVE"}
    )
    to: EnumProperty(
        name="To",
        description="The place on the other rail",
        items=(*_ENDS, ("SIDE", "Side", "A split for a start, and a merge for an end")),
        options={"SKIP_SAVE"},
    )

    @classmethod
    def objection(cls, rail: Object | None) -> str:
        if rail is not None and not is_carrier(rail):
            return "The active object is not a wire rail or a ramp"
        return super().objection(rail)

    def run_on(self, context: Context, rail: Object) -> None:
        others = [obj for obj in selected_rails(context) if obj != rail and is_carrier(obj)]
        if not others:
            raise RefusedError("Select the rail to connect to, then Shift+click the one to move.")
        if rail.data.users - rail.data.use_fake_user > 1:
            raise RefusedError("Other objects share this curve. Make it single-user first.")
        model = _carrier(rail)
        check_movable(rail, model)
        _, end, other, to, route, distance = self._best(rail, model, others)

        # All that can be refused comes before anything is changed.
        target = _carrier(other)
        with _naming(other):
            if to == "SIDE":
                assert isinstance(target, RailModel)
                pose = pose_beside(target.channels[route], distance)
                pose = pose if end.is_start else pose.reversed
            else:
                pose = pose_of(target, RouteEnd(route, to == "START"))
        into_rail = matrix_between(other, rail, context.evaluated_depsgraph_get())
        with _naming(rail):
            write_knots(rail, *connected(model, end, pose.transformed(into_rail)))
        if is_local(other):
            add_link(rail, end, other, to, route).distance = distance
        else:
            self.report({"WARNING"}, f'"{other.name}" comes from a library, so no link is kept.')
        make_all_current([rail])
        if to == "SIDE":
            self.warn_of_problems([rail])
        elif end.is_start == (to == "START"):
            cause = f"Both rails {to.lower()} here, so Test Roll does not ride across."
            self.report({"WARNING"}, f"{cause} Reverse one, or set Move and To.")

    def _best(self, rail: Object, model: Carrier, others: list[Object]) -> _Choice:
        """The nearest end, unless a side is less than half as far."""
        if not _ends(model, self.end):
            raise RefusedError(f'"{rail.name}" is a closed route, so it has no end to connect.')
        choices = [each for other in others for each in self._choices(rail, model, other)]
        choices.sort(key=lambda choice: choice.gap)
        side = next((each for each in choices if each.to == "SIDE"), None)
        end = next((each for each in choices if each.to != "SIDE"), None)
        if self.to == "SIDE":
            if side is None:
                raise RefusedError("A side takes two wire rails of this file, that hold the ball.")
            return side
        if side and self.to == "NEAREST" and (not end or end.gap > max(NEAR_END, 2 * side.gap)):
            return side
        if end is None:
            raise RefusedError(
                f'"{others[0].name}" is a closed route, so it has no end to connect.'
            )
        return end

    def _choices(self, rail: Object, model: Carrier, other: Object) -> Iterator[_Choice]:
        target, ball = _carrier(other), model.spec.ball_diameter
        into_other = matrix_between(rail, other, bpy.context.evaluated_depsgraph_get())
        ball *= scale_of(into_other)
        has_sides = isinstance(model, RailModel) and is_local(other)
        channels = target.channels if has_sides and isinstance(target, RailModel) else ()
        for end in _ends(model, self.end):
            point = transformed(end_frame(model, end).origin, into_other)
            for each in _ends(target, self.to):
                gap = float(norm(end_frame(target, each).origin - point)[0] / ball)
                yield _Choice(gap, end, other, "START" if each.is_start else "END", each.route, 0)
            for number, channel in enumerate(channels):
                if channel.profiles.runs:
                    distance = distance_of(channel, point[0])
                    gap = float(
                        norm(channel.bundle.route.frames(distance).origin - point)[0] / ball
                    )
                    yield _Choice(gap, end, other, "SIDE", number, distance)


classes = (WIRE_RAIL_OT_connect,)
