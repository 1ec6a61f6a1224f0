"""What a scene remembers for all its rails: `scene.wire_rail`."""

import bpy
from bpy.props import BoolProperty, FloatProperty, PointerProperty
from bpy.types import Collection, PropertyGroup

from .roll import PitchSettings
from .units import UNIT_SIZE


class SceneSettings(PitchSettings, PropertyGroup):
    """The table's pitch and obstacles, and the size of the next rail."""

    unit_size: FloatProperty(
        description="Metres per rail unit for the next wire rail, from the last Ball Size given",
        **UNIT_SIZE,
        options=set(),
    )
    obstacles: PointerProperty(
        type=Collection,
        name="Obstacles",
        description="Check rails against the meshes of this collection, and not all visible ones",
    )
    is_studio: BoolProperty(options={"HIDDEN"})  # On an export's own scene, which has no rails.


classes = (SceneSettings,)


def register() -> None:
    bpy.types.Scene.wire_rail = PointerProperty(type=SceneSettings)


def unregister() -> None:
    del bpy.types.Scene.wire_rail
