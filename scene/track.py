"""Gives a track the strips and materials of a preset."""

from collections.abc import Iterable

from bpy.types import Material, PropertyGroup

from ..geometry.track.presets import PRESET_STRIPS
from ..geometry.track.spec import Strip
from ..properties.animation import reorder_animation
from .meshes.materials import plain_material

TRACK_PRESETS = {
    "RAILWAY": ("Railway", "Two rails on sleepers and ballast"),
    "STREET": ("Street", "Asphalt between kerbs and footways"),
    "BRIDGE": ("Bridge", "Two rails on a deck between girders"),
    "CROSSING": ("Crossing", "A railway with planking between and beside the rails"),
}

_COLOURS = {
    "Rail": (0.7, 0.71, 0.75),
    "Sleeper": (0.11, 0.055, 0.025),
    "Ballast": (0.27, 0.24, 0.2),
    "Asphalt": (0.045, 0.047, 0.055),
    "Kerb": (0.62, 0.61, 0.58),
    "Footway": (0.33, 0.32, 0.31),
    "Deck": (0.16, 0.17, 0.19),
    "Girder": (0.36, 0.05, 0.03),
    "Plank": (0.42, 0.25, 0.1),
}


def _material_for(strip: Strip) -> Material:
    name = strip.name.split()[0]
    if name == "Rail":
        return plain_material(name, _COLOURS[name], metallic=0.4, roughness=0.35)
    return plain_material(name, _COLOURS[name])


def lay_strips(settings: PropertyGroup, strips: Iterable[Strip]) -> None:
    """Replaces the track's strips with some of the presets'."""
    reorder_animation(settings.strips, ())
    settings.strips.clear()
    settings.active_strip_index = 0
    for strip in strips:
        settings.add_strip(strip, _material_for(strip))


def set_up_track(preset: str, settings: PropertyGroup) -> None:
    """Gives the track the strips of a preset."""
    if settings.track_preset == "RAMP":
        settings.property_unset("texture_size")
    was_frozen = not settings.format_version and settings.track_preset == preset
    if not was_frozen:  # Converting a frozen track again brings back the artist's own strips.
        lay_strips(settings, PRESET_STRIPS[preset])
        settings.track_preset = preset
