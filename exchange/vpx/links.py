"""What a rail remembers of a table: the ramp that it came from, and the name that it has there."""

from pathlib import Path

import bpy
from bpy.types import Object, PropertyGroup

from ..sources import all_sources, given_name

# A custom property of an imported collection: the file that it shows.
TABLE_PATH = "wire_rail_table"


def link_of(rail: Object) -> PropertyGroup | None:
    """None for a rail that has been in no table. A copy of a rail is such a one."""
    link = rail.wire_rail.last_export.table
    if not link.rail_name:
        return None
    is_renamed = link.rail_name != given_name(rail)
    is_copy = is_renamed and link.rail_name in map(given_name, all_sources())
    return None if is_copy else link


def renew_link(rail: Object) -> PropertyGroup:
    """The rail's link under its present name, rid of what a copy had from its original."""
    link = rail.wire_rail.last_export.table
    if link_of(rail) is None:
        link.ramp_name = link.imported_from = ""
    link.rail_name = given_name(rail)
    return link


def imported_table(rail: Object) -> Path | None:
    """The table that the rail came from or, failing that, the one that its scene shows."""
    link, obstacles = link_of(rail), bpy.context.scene.wire_rail.obstacles
    stored = (link and link.imported_from) or (obstacles and obstacles.get(TABLE_PATH))
    return Path(stored) if stored else None
