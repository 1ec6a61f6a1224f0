"""Wrote the files of format 1, with release 1.0 on the bpy 4.2 wheel.

They stand for artists' own, so they are never saved again. A new format gets a new file.
"""

import gzip
import tempfile
from pathlib import Path

import bpy

import wire_rail
from wire_rail.tests.saved.format_1 import FILE, FIXTURE_KINDS, MIRRORED, SETTINGS
from wire_rail.tests.scene.looking import UNIT, new_file, save, update


def add_rail(name, location):
    bpy.ops.wire_rail.add()
    rail = bpy.context.active_object
    rail.name, rail.location = name, [UNIT * units for units in location]
    return rail


def add_objects():
    bpy.ops.mesh.primitive_plane_add(size=2, location=(0, 0, 20 * UNIT))
    bpy.context.active_object.name = "Playfield"
    add_rail("Plain", (-300, 0, 0))

    # Blender stores no value that is at its default, so a changed default changes these rails.
    for number, kind in enumerate(dict.fromkeys(FIXTURE_KINDS)):
        add_rail(kind.title(), (200 * number, 1000, 150))
        bpy.ops.wire_rail.fixture_add(kind=kind)

    add_rail("Dressed", (0, 0, 150))
    for distance in (150, 100):
        bpy.ops.wire_rail.layout_add(distance=distance)
    for kind in FIXTURE_KINDS:
        bpy.ops.wire_rail.fixture_add(kind=kind)
    for slot in ("physics_material", "terminal_impact_material"):
        bpy.ops.wire_rail.physics_material_new(slot=slot)

    end = add_rail("Bend", (400, 0, 100)).data.splines[0].bezier_points[-1]
    end.handle_left_type = end.handle_right_type = "FREE"
    end.co, end.handle_left = ([UNIT * units for units in (x, 300, -60)] for x in (300, 130))
    end.tilt = 0.3

    bpy.context.scene.cursor.location.x = 1
    bpy.ops.wire_rail.add_piece(preset="RAILWAY", shape="SWITCH_LEFT")
    bpy.context.active_object.name = "Switch"


def apply_settings():
    for (collection, name), values in SETTINGS.items():
        for path, value in values.items():
            owner, _, attribute = f"wire_rail.{path}".rpartition(".")
            target = value
            if isinstance(value, dict):
                [(kind, called)] = value.items()
                target = getattr(bpy.data, kind)[called]
            setattr(getattr(bpy.data, collection)[name].path_resolve(owner), attribute, target)


def add_mirrored():
    """A banked three-wire rail at a scale of -1, with its meshes, for `MIRRORED`."""
    rail = add_rail("Mirrored", (0, 0, 100))
    end = rail.data.splines[0].bezier_points[-1]
    end.co.x, end.tilt = 200 * UNIT, 0.5
    rail.wire_rail.rails, rail.wire_rail.keep_meshes, rail.scale.x = 3, True, -1
    bpy.ops.wire_rail.layout_add(distance=150)
    bpy.ops.wire_rail.fixture_add(kind="STAND")


def main():
    new_file()
    add_objects()
    apply_settings()
    write(FILE)
    new_file()
    add_mirrored()
    write(MIRRORED)


def write(file):
    assert bpy.app.version[:2] == (4, 2)
    update()
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(save(Path(folder, file.name)))
        contents = saved.read_bytes()
    # A .blend holds the path that it was saved to, and its file browser the home folder.
    for path in (bytes(saved), bytes(Path.home()) + b"\0"):
        contents = contents.replace(path, bytes(len(path)))
    file.write_bytes(gzip.compress(contents, mtime=0))


if __name__ == "__main__":
    wire_rail.register()
    main()
    wire_rail.unregister()
