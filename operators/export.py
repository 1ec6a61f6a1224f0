"""Export and Re-export."""

from collections.abc import Sequence
from pathlib import Path

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context, Event, Object
from bpy_extras.io_utils import ExportHelper

from ..exchange.export import export_rails, rail_names
from ..exchange.memory import last_options, last_path, rails_in
from ..exchange.targets import TARGETS, Options
from ..geometry.problems import RefusedError
from ..properties.assigning import assign
from ..properties.export import ExportOptions
from ..scene.inputs.specs import read
from ..scene.rails import active_rail, selected_rails
from .base import ReportingOperator

_SUFFIXES = {target.suffix for target in TARGETS.values()}


def chosen_rails(context: Context) -> list[Object]:
    """The selected rails, or failing those the one that the panel shows."""
    active = active_rail(context)
    return selected_rails(context) or ([active] if active else [])


class ExportingOperator(ReportingOperator):
    bl_options = {"UNDO"}  # No redo panel, whose every change would write the files again.

    export_anyway: BoolProperty(
        name="Export Anyway",
        description="Export a rail whose collider has an error, with whatever could be built",
        options={"SKIP_SAVE"},
    )

    def export(
        self,
        context: Context,
        rails: Sequence[Object],
        path: Path,
        options: Options,
        per_rail: bool,
    ) -> None:
        files = export_rails(
            context, rails, path, options, per_rail=per_rail, anyway=self.export_anyway
        )
        written = files[0] if len(files) == 1 else f"{len(files)} files in {files[0].parent}"
        self.report({"INFO"}, f"Exported {written}")
        self.warn_of_problems(rails)


class WIRE_RAIL_OT_export(ExportOptions, ExportingOperator, ExportHelper):
    """Export the selected rails and their colliders for a game engine"""

    bl_idname = "wire_rail.export"
    bl_label = "Export Rails"

    filepath: StringProperty(name="File Path", description="The file to write", subtype="FILE_PATH")
    filter_glob: StringProperty(
        default=";".join(f"*{suffix}" for suffix in sorted(_SUFFIXES)), options={"HIDDEN"}
    )
    per_rail: BoolProperty(
        name="File per Rail", description="Write each rail to a file named after it, in this folder"
    )

    @property
    def filename_ext(self) -> str:
        return TARGETS[self.target].suffix

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Select a rail to export")
        return bool(chosen_rails(context))

    def invoke(self, context: Context, event: Event) -> set[str]:
        rail = chosen_rails(context)[0]
        path = last_path(rail)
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
        column.prop(self, "two_sided")
        if target.has_nodes:
            column.prop(self, "bake_uvs")
        column.prop(self, "per_rail")
        column.prop(self, "export_anyway")

    def run(self, context: Context) -> None:
        if not self.filepath:
            raise RefusedError("Choose a file to export to.")
        path = Path(bpy.path.abspath(self.filepath)).resolve()
        is_folder = self._names_a_folder()
        if not is_folder:
            path = path.parent if self.per_rail else self._with_suffix(path)
        options = read(Options, self.properties)
        self.export(context, chosen_rails(context), path, options, is_folder or self.per_rail)

    def _names_a_folder(self) -> bool:
        return (
            not bpy.path.basename(self.filepath) or Path(bpy.path.abspath(self.filepath)).is_dir()
        )

    def _with_suffix(self, path: Path) -> Path:
        """Keeps a dot that is part of the name, as in Rail.001."""
        stem = path.stem if path.suffix.lower() in _SUFFIXES else path.name
        return path.with_name(stem + self.filename_ext)


class WIRE_RAIL_OT_reexport(ExportingOperator):
    """Write the selected rails' last exports again, with the other rails in those files"""

    bl_idname = "wire_rail.reexport"
    bl_label = "Re-export"

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Export the rail once first")
        return any(map(last_path, chosen_rails(context)))

    def run(self, context: Context) -> None:
        files = {path: rail for rail in chosen_rails(context) if (path := last_path(rail))}
        for path, rail in files.items():
            self.export(context, rails_in(path, context.scene), path, last_options(rail), False)


classes = (WIRE_RAIL_OT_export, WIRE_RAIL_OT_reexport)
