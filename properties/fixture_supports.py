"""The settings of each kind of support."""

from collections.abc import Container, Sequence
from math import pi, radians, tau

from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    PointerProperty,
)
from bpy.types import Object

from ..geometry.fixtures.cradle import Cradle
from ..geometry.fixtures.ring import Arc, Ring
from ..geometry.fixtures.rung import Rung
from ..geometry.fixtures.stand import Stand
from .fixture_base import Settings, angle, density, length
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

    def reverse(self, _wire_map: Sequence[int]) -> None:
        for arc in (self.cutout, self.straight):
            arc.start, arc.end = (pi - arc.end) % tau, (pi - arc.start) % tau


class RungSettings(Settings):
    angle: angle("Angle", "Turn the rung about the centre of the wires", Rung.angle)
    length_adjustment: FloatProperty(
        name="Length Adjustment",
        description="Lengthen or shorten the rung, half at each end",
        default=Rung.length_adjustment,
        **IN_UNITS,
    )

    def reverse(self, _wire_map: Sequence[int]) -> None:
        self.angle *= -1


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

    def reverse(self, _wire_map: Sequence[int]) -> None:
        self.left_length, self.right_length = self.right_length, self.left_length
        self.rotation *= -1


def _is_mesh(_settings: Settings, obj: Object) -> bool:
    return obj.type == "MESH"


class StandSettings(Settings):
    side: EnumProperty(
        name="Side",
        description="The end of the rung that the leg leaves from",
        items=(
            ("LEFT", "Left", "To the left of travel", 0),
            ("RIGHT", "Right", "To the right of travel", 1),
        ),
        default=Stand.side,
        **SETTING,
    )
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
    ground_object: PointerProperty(
        type=Object,
        name="Ground",
        description="The mesh to stand on. Without one, the ground is the plane Z = 0",
        poll=_is_mesh,
        **SETTING,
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

    def mirror(self) -> None:
        """Reflects the stand from one side of the route to the other."""
        self._change_sides()
        self.foot_rotation.y *= -1
        self.foot_rotation.z *= -1
        self.clockwise = not self.clockwise

    def reverse(self, _wire_map: Sequence[int]) -> None:
        self._change_sides()
        self.start_vector.y *= -1
        self.foot_position.y *= -1
        self.foot_rotation.z = self.foot_rotation.z % tau - pi

    def _change_sides(self) -> None:
        self.side = "LEFT" if self.side == "RIGHT" else "RIGHT"
        self.start_vector.x *= -1
        self.foot_position.x *= -1


classes = (RingCutout, RingStraightLine, RingSettings, RungSettings, CradleSettings, StandSettings)
