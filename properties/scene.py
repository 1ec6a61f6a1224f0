"""What a scene remembers for all its rails: `scene.wire_rail`."""

import bpy
from bpy.props import FloatProperty, PointerProperty
from bpy.types import PropertyGroup

from .roll import PitchSettings
from .units import MAX_UNIT_SIZE, MIN_UNIT_SIZE, REAL_PINBALL


class SceneSettings(PitchSettings, PropertyGroup):
    unit_size: FloatProperty(
        name="Unit Size",
        description="Metres per rail unit for the next wire rail, from the last Ball Size given",
        default=REAL_PINBALL,
        min=MIN_UNIT_SIZE,
        max=MAX_UNIT_SIZE,
        precision=6,
        options=set(),
    )


classes = (SceneSettings,)


def register() -> None:
    bpy.types.Scene.wire_rail = PointerProperty(type=SceneSettings)


def unregister() -> None:
    del bpy.types.Scene.wire_rail
