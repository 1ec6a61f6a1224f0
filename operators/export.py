"""Export, Export to Table and Re-export."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context, Event, Object
from bpy_extras.io_utils import ExportHelper

from ..exchange.export import as_last_time, export_rails, file_for_each, one_file, rail_names
from ..exchange.memory import HANDLERS, last_lead, last_options, last_path, last_table
from ..exchange.sources import sources_among
from ..exchange.targets import SUFFIXES, TABLE_SUFFIX, TARGETS, Options
from ..exchange.vpx.links import imported_table
from ..exchange.writing import Plan
from ..geometry.problems import Level, Problem, RefusedError
from ..properties.assigning import assign
from ..properties.export import ExportOptions, MeshOptions
from ..scene.inputs.specs import read
from .base import ReportingOperator

if TYPE_CHECKING:
    from ..exchange.vpx.export import Delivery


def chosen_rails(context: Context) -> list[Object]:
    """The selected rails, or failing those the one that the panel shows."""
    return sources_among(context.selected_objects) or sources_among([context.active_object])


def _leading_rail(context: Context) -> Object:
    """The one whose name and last export a dialog starts from: the active one, if chosen."""
    rails, active = chosen_rails(context), sources_among([context.active_object])
    return max(rails, key=lambda rail: rail in active)


class ExportingOperator(ReportingOperator):
    """Acts on the selected rails, live or frozen, and reports on what it has written."""

    bl_options = {"UNDO"}  # No redo panel, whose every change would write the files again.

    export_anyway: BoolProperty(
        name="Export Anyway",
        description="Export a rail whose collider has an error, with whatever could be built",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Select a rail to export")
        return bool(chosen_rails(context))

    def export(self, context: Context, plan: Plan, options: Options) -> None:
        """Writes the plan, and reports on it."""
        files = export_rails(context, plan, options, anyway=self.export_anyway)
        first = files[0].path
        written = first if len(files) == 1 else f"{len(files)} files in {first.parent}"
        self.report({"INFO"}, f"Exported {written}")
        self._report_remarks(remark for file in files for remark in file.remarks)

    def report_table(self, delivery: "Delivery") -> None:
        """Reports on a table that has been written."""
        self.report({"INFO"}, delivery.summary)
        found = delivery.remarks.items()
        self._report_remarks((rail.name, each) for rail, remarks in found for each in remarks)

    def _report_remarks(self, remarks: Iterable[tuple[str, Problem]]) -> None:
        """The gravest comes last, where the status bar shows it."""
        for name, problem in sorted(remarks, key=lambda remark: remark[1].level):
            # An error too is only a warning here, as the operator has done its job.
            if problem.level > Level.NOTE:
                self.report({"WARNING"}, f"{name}: {problem}")
            else:
                self.report({"INFO"}, f"Exported. {name}: {problem}")


class WIRE_RAIL_OT_export(ExportOptions, ExportingOperator, ExportHelper):
    """Export the selected rails and their colliders for a game engine"""

    bl_idname = "wire_rail.export"
    bl_label = "Export Rails"

    filepath: StringProperty(name="File Path", description="The file to write", subtype="FILE_PATH")
    filter_glob: StringProperty(
        default=";".join(f"*{suffix}" for suffix in SUFFIXES), options={"HIDDEN"}
    )
    per_rail: BoolProperty(
        name="File per Rail", description="Write each rail to a file named after it, in this folder"
    )

    @property
    def filename_ext(self) -> str:
        return TARGETS[self.target].suffix

    def invoke(self, context: Context, event: Event) -> set[str]:
        rail = _leading_rail(context)
        path = None if last_table(rail) else last_path(rail)
        if path is not None and not self.properties.is_property_set("target"):
            assign(self.properties, last_options(rail))
        if not self.properties.is_property_set("filepath"):
            # Never the name last typed, which is another rail's file.
            name = rail_names([rail], TARGETS[self.target])[rail]
            folder = Path(self.filepath or bpy.data.filepath or "~/rail").expanduser().parent
            self.filepath = str(self._with_suffix(path or folder / name))
        return ExportHelper.invoke(self, context, event)

    def check(self, _context: Context) -> bool:
        """Keeps the file browser's extension in step with the target."""
        before = self.filepath
        if not self._names_a_folder():
            self.filepath = str(self._with_suffix(Path(before)))
        return self.filepath != before

    def draw(self, context: Context) -> None:
        layout, target = self.layout, TARGETS[self.target]
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.prop(self, "target")
        column = layout.column()
        if target.godot_scene:
            column.prop(self, "playable")
        column.prop(self, "two_sided")
        column.prop(self, "bake_uvs")
        column.prop(self, "per_rail")
        column.prop(self, "export_anyway")

    def run(self, context: Context) -> None:
        if not self.filepath:
            raise RefusedError("Choose a file to export to.")
        path = Path(bpy.path.abspath(self.filepath)).resolve()
        rails, options = chosen_rails(context), read(Options, self.properties)
        if self._names_a_folder():
            plan = file_for_each(rails, path, options.row)
        elif self.per_rail:
            plan = file_for_each(rails, path.parent, options.row)
        else:
            plan = one_file(rails, self._with_suffix(path), options.row)
        self.export(context, plan, options)

    def _names_a_folder(self) -> bool:
        return (
            not bpy.path.basename(self.filepath) or Path(bpy.path.abspath(self.filepath)).is_dir()
        )

    def _with_suffix(self, path: Path) -> Path:
        """Keeps a dot that is part of the name, as in Rail.001."""
        stem = path.stem if path.suffix.lower() in SUFFIXES else path.name
        return path.with_name(stem + self.filename_ext)


class WIRE_RAIL_OT_export_to_table(MeshOptions, ExportingOperator, ExportHelper):
    """Put the selected rails into a Visual Pinball X table, and keep the old file as a backup"""

    bl_idname = "wire_rail.export_to_table"
    bl_label = "Export to Table"
    filename_ext = TABLE_SUFFIX

    filepath: StringProperty(
        name="File Path",
        description="The table to update, or a new name for a copy of the rails' table",
        subtype="FILE_PATH",
    )
    filter_glob: StringProperty(default=f"*{TABLE_SUFFIX}", options={"HIDDEN"})
    check_existing: BoolProperty(options={"HIDDEN"})  # A file that is there is what is wanted.
    source: StringProperty(
        name="Source",
        description="The table to start from. By default it is the one that is written",
        options={"SKIP_SAVE"},  # Left over from last time, it would replace another table.
    )

    def invoke(self, context: Context, event: Event) -> set[str]:
        rail = _leading_rail(context)
        if last_table(rail):
            assign(self.properties, last_options(rail))
        if not self.properties.is_property_set("filepath", ghost=False):
            self.filepath = str(self._known_table(context) or self.filepath)
        return ExportHelper.invoke(self, context, event)

    def draw(self, _context: Context) -> None:
        layout = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        column = layout.column()
        for name in ("two_sided", "bake_uvs", "export_anyway"):
            column.prop(self, name)

    def run(self, context: Context) -> None:
        from ..exchange.vpx.export import export_to_table  # Only tables need their libraries.

        path = _real_path(self.filepath or self.source)
        if path.suffix.lower() != TABLE_SUFFIX:
            raise RefusedError(f"Choose a {TABLE_SUFFIX} file to export to.")
        if self.source:
            source = _real_path(self.source)
        else:
            source = path if os.path.lexists(path) else self._known_table(context) or path
        rails, options = chosen_rails(context), Options("VPX", self.two_sided, self.bake_uvs)
        self.report_table(
            export_to_table(context, rails, source, path, options, anyway=self.export_anyway)
        )

    def _known_table(self, context: Context) -> Path | None:
        rails = chosen_rails(context)
        return next(filter(None, (*map(last_table, rails), *map(imported_table, rails))), None)


def _real_path(text: str) -> Path:
    return Path(os.path.realpath(bpy.path.abspath(text)))


class WIRE_RAIL_OT_reexport(ExportingOperator):
    """Write the selected rails' last exports again, with the other rails in those files"""

    bl_idname = "wire_rail.reexport"
    bl_label = "Re-export"

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Export the rail once first")
        return any(map(last_path, chosen_rails(context)))

    def run(self, context: Context) -> None:
        leads: dict[tuple[Options, Path], list[Path]] = {}
        rails = chosen_rails(context)
        for table in dict.fromkeys(filter(None, map(last_table, rails))):
            from ..exchange.vpx.export import export_again

            self.report_table(export_again(context, table, anyway=self.export_anyway))
        for rail in rails:
            if not last_table(rail) and (lead := last_lead(rail)):
                leads.setdefault((last_options(rail), lead.parent), []).append(lead)
        for (options, _folder), paths in leads.items():
            self.export(context, as_last_time(paths, context.scene, options.row), options)


classes = (WIRE_RAIL_OT_export, WIRE_RAIL_OT_export_to_table, WIRE_RAIL_OT_reexport)


def register() -> None:
    for handlers, handler in HANDLERS:
        handlers.append(handler)


def unregister() -> None:
    for handlers, handler in HANDLERS:
        handlers.remove(handler)
