"""Connect."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from math import inf
from typing import NamedTuple

import bpy
import numpy as np
from bpy.props import BoolProperty, EnumProperty
from bpy.types import Context, Object, OperatorProperties
from mathutils import Matrix

from ..geometry.edit.branch import Branch
from ..geometry.edit.connect import (
    Carrier,
    Pose,
    RouteEnd,
    connected,
    end_frame,
    open_ends,
    pose_of,
)
from ..geometry.edit.leading_in import Arrival, free_end
from ..geometry.junction.way import distance_of
from ..geometry.numeric.vectors import Floats, norm, scale_of, transformed
from ..geometry.problems import RefusedError
from ..geometry.rail import RailModel
from ..scene.build import make_all_current
from ..scene.inputs.knots import write_knots
from ..scene.joining import check_movable
from ..scene.links import add_link, matrix_between
from ..scene.rails import is_carrier, is_local, select_only, selected_rails
from ..scene.space import check_not_flattened, rail_to_world, world_matrix
from .branch import add_branch
from .editing import ObjectModeOperator, routed_model, unlinked_ends
from .moving import ancestors, check_free, place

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


def _fitness(rail: Object, choice: _Choice) -> tuple[bool, bool]:
    """Whether both ends are free, and whether the ball can ride across."""
    own = "START" if choice.end.is_start else "END"
    are_free = own in unlinked_ends(rail) and choice.to in unlinked_ends(choice.other)
    return are_free, own != choice.to


def _carry(rail: Object, other: Object, model: Carrier, end: RouteEnd, pose: Pose) -> Matrix:
    """Gives the end the slope and bank of `pose`, and returns the move that then takes it there."""
    check_free(rail)
    if rail in ancestors(other):
        raise RefusedError(f'"{other.name}" is its child, and would move with it.')
    to_world = np.array(rail_to_world(rail), float)
    now, wanted = (each.transformed(to_world) for each in (pose_of(model, end), pose.reversed))
    # In plan, as complex numbers, the turn that fits axes a to b best is the angle of Σ conj(a)·b.
    angle = np.angle(np.vdot(*(each.axes[:, :2] @ (1, 1j) for each in (now, wanted))))
    turn = Matrix.Rotation(angle, 4, "Z")
    move = Matrix.Translation(wanted.centre) @ turn @ Matrix.Translation(-now.centre)
    back = np.linalg.solve(np.array(move) @ to_world, to_world)
    write_knots(rail, *connected(model, end, pose.transformed(back)))
    return move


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
    carry: BoolProperty(
        name="Carry",
        description="Move and turn the whole active rail to a free end of the other selected "
        "rail, and connect them",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def description(cls, _context: Context, properties: OperatorProperties) -> str:
        return properties.bl_rna.properties["carry"].description if properties.carry else ""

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
        _, end, other, to, route, distance = choice = self._best(rail, model, others)

        # All that can be refused comes before anything is changed.
        to_other = matrix_between(rail, other, context.evaluated_depsgraph_get())
        pose, branch = self._goal(rail, model, choice, to_other)
        pose = pose.transformed(np.linalg.inv(to_other))
        with _naming(rail):
            if self.carry:
                move = _carry(rail, other, model, end, pose)
            else:
                write_knots(rail, *connected(model, end, pose))
        if branch:
            other = add_branch(context, other, branch)
            to, route = "START" if branch.merge else "END", 0
            select_only(context, [*others, rail])
            self.report({"INFO"}, f'Added "{other.name}", which leads it into the side.')
        if is_local(other):
            add_link(rail, end, other, to, route).distance = distance
        else:
            self.report({"WARNING"}, f'"{other.name}" comes from a library, so no link is kept.')
        if self.carry:  # Last, since a mirrored rail's matrix is then wrong until the next update.
            place(rail, move @ world_matrix(rail), rail.scale.copy())
        make_all_current([rail, other])
        if to == "SIDE" or branch:
            self.warn_of_problems([rail])
        elif end.is_start == (to == "START"):
            cause = f"Both rails {to.lower()} here, so Test Roll does not ride across."
            self.report({"WARNING"}, f"{cause} Reverse one, or set Move and To.")

    def _goal(
        self, rail: Object, model: Carrier, choice: _Choice, to_other: Floats
    ) -> tuple[Pose, Branch | None]:
        """What the end is to meet, in the other rail's space, and any branch to add for that."""
        target = _carrier(choice.other)
        if choice.to != "SIDE":
            with _naming(choice.other):
                return pose_of(target, RouteEnd(choice.route, choice.to == "START")), None
        assert isinstance(model, RailModel)
        assert isinstance(target, RailModel)
        arrival = Arrival(model, choice.end, target, choice.route, choice.distance, to_other)
        with _naming(rail):
            is_direct = not self.carry and arrival.makes_junction()
            branch = None if is_direct else arrival.branch(carry=self.carry)
        return free_end(branch) if branch else arrival.pose, branch

    def _best(self, rail: Object, model: Carrier, others: list[Object]) -> _Choice:
        """The nearest end, unless a side is less than half as far."""
        if not _ends(model, self.end):
            raise RefusedError(f'"{rail.name}" is a closed route, so it has no end to connect.')
        choices = [each for other in others for each in self._choices(rail, model, other)]
        choices.sort(key=lambda choice: choice.gap)
        if self.carry:  # The rail may stand anywhere, so gaps only break ties.
            choices.sort(key=partial(_fitness, rail), reverse=True)
        side = next((each for each in choices if each.to == "SIDE"), None)
        end = next((each for each in choices if each.to != "SIDE"), None)
        if self.to == "SIDE":
            if side is None:
                raise RefusedError("A side takes two wire rails of this file, that hold the ball.")
            return side
        farthest = inf if self.carry or not side else max(NEAR_END, 2 * side.gap)
        if side and self.to == "NEAREST" and (not end or end.gap > farthest):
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
