"""Gives a ramp its first width and its material."""

from bpy.types import Material, PropertyGroup

from ..geometry.ramp.spec import RampSpec, Width
from .meshes.materials import chrome_material, plain_material


def plastic_material() -> Material:
    """A new ramp's material."""
    return plain_material("Wire Rail Plastic", (0.05, 0.3, 0.75), roughness=0.2)


def set_up_ramp(settings: PropertyGroup) -> None:
    """Keeps the widths and the material of a ramp that is converted again."""
    if not settings.widths:
        settings.add_width(Width())
    is_new = settings.track_preset != "RAMP"
    if settings.material is None or (is_new and settings.material == chrome_material()):
        settings.material = plastic_material()
    if is_new:  # A track's units, and so its tiles, are far larger.
        settings.track_preset, settings.texture_size = "RAMP", RampSpec.texture_size
