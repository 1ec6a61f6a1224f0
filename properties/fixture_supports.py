"""The settings of each kind of support."""

from collections.abc import Container, Sequence
from dataclasses import replace
from math import pi, radians, tau

from bpy.props import BoolProperty, FloatProperty, FloatVectorProperty, PointerProperty

from ..geometry.fixtures.cradle import Cradle
from ..geometry.fixtures.ring import Arc, Ring
from ..geometry.fixtures.rung import Rung
from ..geometry.fixtures.stand import Stand
from .fixture_base import Inputs, Settings, angle, density, length, mesh_object, side
from .moves import Move, flipped, negated, shifted
from .updates import IN_UNITS, OVERRIDABLE, SETTING


def _arc_settings(name: str, description: str, default: Arc) -> type[Settings]:
    limits = {"soft_min": 0.0, "soft_max": tau}
    where = "counter-clockwise from the right"
    annotations = {
        "enabled": BoolProperty(name=name, description=description, **SETTING),
        "start": angle("Start", f"Where the arc starts, {where}", default.start, **limits),
        "end": angle("End", f"Where the arc ends, {where}", default.end, **limits),
    }
    return type(f"Ring{name.replace(' ', '')}", (Settings,), {"__annotations__": annotations})


RingCutout = _arc_settings("Cutout", "Remove an arc, and cap the ends", Ring.cutout)
RingStraightLine = _arc_settings("Straight Line", "Replace an arc with its chord", Ring.straight)


class RingSettings(Settings):
    scale: FloatProperty(
        name="Scale",
        description="The ring's size, where 1 just touches the wires",
        default=Ring.scale,
        min=0.01,
        soft_max=4.0,
        step=1,
        **SETTING,
    )
    density: density(Ring.density)
    cutout: PointerProperty(type=RingCutout, **OVERRIDABLE)
    straight: PointerProperty(type=RingStraightLine, **OVERRIDABLE)

    def copy_from(self, other: Settings, but: Container[str] = ()) -> None:
        super().copy_from(other, but)
        self.cutout.copy_from(other.cutout)
        self.straight.copy_from(other.straight)

    def reversal(self, _wire_map: Sequence[int]) -> list[Move]:
        """An angle a becomes π − a, plus the whole turns that keep it from 0 to 360°."""
        pairs = (("start", "end"), ("end", "start"))
        moves = [
            Move(*ends, scale=-1.0).inside(arc) for arc in ("cutout", "straight") for ends in pairs
        ]
        return [
            replace(move, shift=pi - tau * ((pi - self.path_resolve(move.source)) // tau))
            for move in moves
        ]


class RungSettings(Settings):
    angle: angle("Angle", "Turn the rung about the centre of the wires", Rung.angle)
    length_adjustment: FloatProperty(
        name="Length Adjustment",
        description="Lengthen or shorten the rung, half at each end",
        default=Rung.length_adjustment,
        **IN_UNITS,
    )

    def reversal(self, _wire_map: Sequence[int]) -> list[Move]:
        return [negated("angle")]


class CradleSettings(Settings):
    bottom_length: length(
        "Bottom Length", "The flat that is left between the corners", Cradle.bottom_length
    )
    left_length: length("Left Arm", "The left arm's length; 0 leaves it out", Cradle.left_length)
    right_length: length(
        "Right Arm", "The right arm's length; 0 leaves it out", Cradle.right_length
    )
    arm_angle: angle(
        "Arm Angle", "The angle between the two arms", Cradle.arm_angle, min=0.0, max=radians(170)
    )
    rotation: angle("Rotation", "Turn the cradle round the wires", Cradle.rotation)
    corner_radius: length(
        "Corner Radius", "The radius of the corners, at least the wire's", Cradle.corner_radius
    )
    density: density(Cradle.density)

    def reversal(self, _wire_map: Sequence[int]) -> list[Move]:
        arms = [Move("left_length", "right_length"), Move("right_length", "left_length")]
        return [*arms, negated("rotation")]


_OTHER_SIDE = (flipped("side"), negated("start_vector[0]"), negated("foot_position[0]"))
STAND_MIRROR = (
    *_OTHER_SIDE,
    *(negated("foot_rotation[1]"), negated("foot_rotation[2]"), flipped("clockwise")),
)
"""What reflects a stand from one side of the route to the other."""


class StandSettings(Settings):
    side: side("The end of the rung that the leg leaves from", Stand.side)
    start_vector: FloatVectorProperty(
        name="Start Vector",
        description="The direction in which the leg sets off: X right, Y along the route, Z up",
        default=Stand.start_vector,
        subtype="XYZ",
        **SETTING,
    )
    start_length: length(
        "Start Length", "How far the leg goes before it turns to the foot", Stand.start_length
    )
    reach_ground: BoolProperty(
        name="Reach Ground",
        description="Put the foot flat on the ground, wherever that is below the rail",
        default=True,
        **SETTING,
    )
    ground_object: mesh_object(
        "Ground", "The mesh to stand on. Without one, the ground is the plane Z = 0"
    )
    foot_position: FloatVectorProperty(
        name="Position",
        description="The middle of the foot, from the top of the leg. The ground overrides Z",
        default=Stand.foot_position,
        subtype="XYZ",
        **IN_UNITS,
    )
    foot_rotation: FloatVectorProperty(
        name="Rotation",
        description="Turn the foot about its middle. The ground overrides X and Y",
        default=Stand.foot_rotation,
        subtype="EULER",
        **IN_UNITS,
    )
    foot_width: length("Width", "The distance between the foot's two arms", Stand.foot_width)
    connected_length: length(
        "Connected Arm", "The length of the arm that the leg joins", Stand.connected_length
    )
    free_length: length("Free Arm", "The length of the foot's other arm", Stand.free_length)
    clockwise: BoolProperty(
        name="Clockwise",
        description="Bend the foot clockwise, as seen from above",
        default=Stand.clockwise,
        **SETTING,
    )

    @property
    def inputs(self) -> Inputs:
        return {"ground": self.ground_object} if self.reach_ground else {}

    def reversal(self, _wire_map: Sequence[int]) -> list[Move]:
        half_turn = shifted("foot_rotation[2]", -pi - tau * (self.foot_rotation.z // tau))
        return [*_OTHER_SIDE, negated("start_vector[1]"), negated("foot_position[1]"), half_turn]


classes = (RingCutout, RingStraightLine, RingSettings, RungSettings, CradleSettings, StandSettings)
