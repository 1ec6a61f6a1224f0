"""Exports rails as an artist would, and reads the result back."""

import bpy

from wire_rail.tests.exchange.glb import Glb


def export(path, target, *rails, **options):
    """Exports `rails`, or the selection if there are none."""
    if rails:
        for obj in bpy.context.view_layer.objects:
            obj.select_set(obj in rails)
    assert bpy.ops.wire_rail.export(filepath=str(path), target=target, **options) == {"FINISHED"}
    return path


def exported_colliders(folder, *rails, **options):
    """The colliders of `rails` as a glTF engine gets them, in metres and Blender's axes."""
    return Glb(export(folder / "colliders.glb", "GLTF", *rails, **options)).colliders()
