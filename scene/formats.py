"""Brings a rail that an earlier release saved up to the present format."""

from bpy.types import Object

from ..properties.rail import FORMAT_VERSION
from .space import own_scale


def upgrade(rail: Object) -> None:
    """The rail keeps its shape, and behaves as it did. A linked one is upgraded at each load."""
    settings = rail.wire_rail
    if settings.format_version < 2:
        # Format 1 pinned nothing, and a negative scale mirrored the route but not the section.
        for item in (*settings.layouts, *settings.fixtures):
            item.pinned_while = "NEVER"
        settings.flipped = [factor < 0 for factor in own_scale(rail)]
    settings.format_version = FORMAT_VERSION
