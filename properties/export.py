"""The options of an export, and each rail's memory of its last one."""

import bpy
from bpy.props import BoolProperty, EnumProperty, PointerProperty, StringProperty

from ..exchange.targets import TARGETS


def _follow_target(options: bpy.types.bpy_struct, _context: bpy.types.Context) -> None:
    options.two_sided = TARGETS[options.target].two_sided


class ExportOptions:
    """Shared by the export operator and the memory of it."""

    target: EnumProperty(
        name="Target",
        description="The engine that will read the file",
        items=[(key, row.label, row.description, row.number) for key, row in TARGETS.items()],
        update=_follow_target,
    )
    two_sided: BoolProperty(
        name="Two-Sided Collider",
        description="Add reversed faces, so that a ball also hits the rail from outside",
    )
    bake_uvs: BoolProperty(
        name="Bake UVs",
        description="Add a second UV set with no overlaps, for lightmaps and baked textures",
    )


class LastExport(ExportOptions, bpy.types.PropertyGroup):
    filepath: StringProperty(name="File", description="Where this rail was last exported to")
    rail_name: StringProperty(
        name="Rail",
        description="The rail's name at the time, which tells it from later copies",
        options={"HIDDEN"},
    )


class ExportSettings:
    last_export: PointerProperty(
        name="Last Export", description="What Re-export repeats", type=LastExport
    )


classes = (LastExport,)
