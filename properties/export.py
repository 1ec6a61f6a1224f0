"""The options of an export, each rail's memory of its last one, and the mark on frozen meshes."""

import bpy
from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatVectorProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import PropertyGroup

from ..exchange.targets import TARGETS


class MeshOptions:
    """What every export asks about the meshes."""

    two_sided: BoolProperty(
        name="Two-Sided Collider",
        description="Give the channel an outer skin, so that a ball from outside bounces off",
        default=True,
    )
    bake_uvs: BoolProperty(
        name="Bake UVs",
        description="Add a UV set with no overlaps, for baked lighting. VPX gets no other",
    )


class ExportOptions(MeshOptions):
    """Shared by the export operator and the memory of it."""

    target: EnumProperty(
        name="Target",
        description="The engine that will read the file",
        items=[(key, row.label, row.description, row.number) for key, row in TARGETS.items()],
    )
    playable: BoolProperty(
        name="Playable",
        description="For Godot, also write a ball and, outside a project, a project that rolls it",
    )


class TableLink(PropertyGroup):
    """What ties a rail to a Visual Pinball table."""

    rail_name: StringProperty()  # At its import or its last export to a table.
    imported_from: StringProperty()
    ramp_name: StringProperty()
    ramp_start: FloatVectorProperty(size=2)  # In the table's own axes.
    ramp_end: FloatVectorProperty(size=2)
    source: StringProperty()  # The table that the export started from, relative to the written one.
    digest: StringProperty()  # Of the written table, if it was a copy.


class LastExport(ExportOptions, PropertyGroup):
    """What Re-export repeats."""

    filepath: StringProperty(
        name="File", description="Where this rail was last exported to. // is the .blend's folder"
    )
    rail_name: StringProperty(
        name="Rail",
        description="The rail's name at the time, which tells it from later copies",
        options={"HIDDEN"},
    )
    lead_file: StringProperty(
        name="Lead File",
        description="The first of the files that are only ever written together. Empty in format 1",
        options={"HIDDEN"},
    )
    table: PointerProperty(type=TableLink, options={"HIDDEN"})

    def take_over(self, other: "LastExport") -> None:
        """Moves another object's memory here, unless that object is a copy and so has none."""
        for name in TableLink.__annotations__:
            setattr(self.table, name, getattr(other.table, name))
        original = bpy.data.objects.get(other.rail_name)
        if original in (None, other.id_data):
            options = (*MeshOptions.__annotations__, *ExportOptions.__annotations__)
            for name in (*options, "filepath", "lead_file"):
                setattr(self, name, getattr(other, name))
            self.rail_name, other.filepath = self.id_data.name, ""


class ExportSettings:
    """A rail's memory of its last export."""

    last_export: PointerProperty(
        name="Last Export", description="What Re-export repeats", type=LastExport
    )


class FrozenMark(PropertyGroup):
    """What an ordinary mesh was before Freeze to Mesh."""

    role: StringProperty()
    paths: StringProperty()  # The rail's travel paths, as JSON.
    hinge: StringProperty()  # A diverter's, as JSON.


classes = (TableLink, LastExport, FrozenMark)


def register() -> None:
    bpy.types.Object.wire_rail_frozen = PointerProperty(type=FrozenMark, options={"HIDDEN"})


def unregister() -> None:
    del bpy.types.Object.wire_rail_frozen
