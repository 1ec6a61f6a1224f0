"""The settings of Test Roll: `curve_object.wire_rail.roll`, and the scene's Playfield Pitch.

The results are never stored, so they cannot go stale: scene/roll.py adds them to the group.
"""

from math import radians

from bpy.props import BoolProperty, FloatProperty, PointerProperty
from bpy.types import PropertyGroup

from .updates import OVERRIDABLE, SETTING

ENTRY_SPEED = {
    "name": "Entry Speed",
    "description": "How fast the ball is rolling as it enters, in metres a second",
    "default": 1.0,
    "min": 0.0,
    "max": 1000.0,
    "soft_max": 10.0,
    "step": 5,
}
MAX_BANK = {
    "name": "Maximum Bank",
    "description": "The most that Auto Bank tilts a knot",
    "subtype": "ANGLE",
    "default": radians(45),
    "min": 0.0,
    "max": radians(90),
    "step": 100,
    "precision": 1,
}
_SHOWN = {"options": set(), **SETTING}


class Roll(PropertyGroup):
    """One rail's Test Roll and Auto Bank."""

    enabled: BoolProperty(
        name="Test Roll",
        description="Show how the ball fares, and keep that current while you edit",
        **_SHOWN,
    )
    entry_speed: FloatProperty(**ENTRY_SPEED, **_SHOWN)
    max_bank: FloatProperty(**MAX_BANK, **_SHOWN)
    playback_speed: FloatProperty(
        name="Playback Speed",
        description="How fast the ball plays along the timeline. 1 is real time",
        default=1.0,
        min=0.01,
        soft_max=1.0,
        subtype="FACTOR",
        precision=2,
        **_SHOWN,
    )


class RollSettings:
    """Mixed into a rail's settings."""

    roll: PointerProperty(type=Roll, name="Test Roll", **OVERRIDABLE)


class PitchSettings:
    """Mixed into a scene's settings."""

    playfield_pitch: FloatProperty(
        name="Playfield Pitch",
        description="How steeply a scene that is modelled flat will rise toward +Y in the game. "
        "A pinball table rises 6.5°",
        subtype="ANGLE",
        min=radians(-90),
        max=radians(90),
        step=50,
        precision=1,
        **_SHOWN,
    )


classes = (Roll,)
