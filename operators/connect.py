"""Connect."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product

import numpy as np
from bpy.props import EnumProperty
from bpy.types import Context, Object
from mathutils import Vector

from ..geometry.edit.connect import Carrier, RouteEnd, connected, end_frame, open_ends, pose_of
from ..geometry.problems import RefusedError
from ..scene.inputs.knots import read_knots, write_knots
from ..scene.rails import selected_rails
from ..scene.space import check_not_flattened, rail_to_world
from .editing import ObjectModeOperator, routed_model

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


def _carries_ball(rail: Object) -> bool:
    return bool(rail.wire_rail.kind != "TRACK")


def _carrier(rail: Object) -> Carrier:
    model = routed_model(rail)
    assert isinstance(model, Carrier)
    return model


def _ends(rail: Object, choice: str) -> list[tuple[Object, RouteEnd, Vector]]:
    """The ends that `choice` allows, each with its place in the world."""
    model, matrix = _carrier(rail), rail_to_world(rail)
    check_not_flattened(rail)
    ends = [end for end in open_ends(model) if choice != ("END" if end.is_start else "START")]
    if not ends:
        raise RefusedError(f'"{rail.name}" is a closed route, so it has no end to connect.')
    return [(rail, end, matrix @ Vector(end_frame(model, end).origin[0])) for end in ends]


class WIRE_RAIL_OT_connect(ObjectModeOperator):
    """Lead an end of the active rail into the other selected rail, so that the ball meets no lip"""

    bl_idname = "wire_rail.connect"
    bl_label = "Connect"

    end: EnumProperty(
        name="Move", description="The end that moves", items=_ENDS, options={"SKIP_SAVE"}
    )
    to: EnumProperty(
        name="To", description="The other rail's end", items=_ENDS, options={"SKIP_SAVE"}
    )

    @classmethod
    def objection(cls, rail: Object | None) -> str:
        is_track = rail is not None and not _carries_ball(rail)
        return (
            "The active object is not a wire rail or a ramp"
            if is_track
            else super().objection(rail)
        )

    def run_on(self, context: Context, rail: Object) -> None:
        others = [obj for obj in selected_rails(context) if obj != rail and _carries_ball(obj)]
        if not others:
            raise RefusedError("Select the rail to connect to, then Shift+click the one to move.")
        if rail.data.users - rail.data.use_fake_user > 1:
            raise RefusedError("Other objects share this curve. Make it single-user first.")
        model = _carrier(rail)
        if rail.data.shape_keys or read_knots(rail) != model.splines:
            raise RefusedError("Hooks, shape keys or animation hold this route. Apply them first.")

        targets = [target for other in others for target in _ends(other, self.to)]
        (_, end, _), (other, other_end, _) = min(
            product(_ends(rail, self.end), targets),
            key=lambda pair: float((pair[0][2] - pair[1][2]).length),
        )
        into_rail = np.linalg.solve(
            *(np.array(rail_to_world(obj)).astype(float) for obj in (rail, other))
        )
        with _naming(other):
            mouth = pose_of(_carrier(other), other_end).transformed(into_rail)
        with _naming(rail):
            index, spline = connected(model, end, mouth)
        write_knots(rail, index, spline)


classes = (WIRE_RAIL_OT_connect,)
