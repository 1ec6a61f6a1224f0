"""The ways in which an artist puts an object out of view, and what an export makes of it then."""

import bpy

from wire_rail.exchange.batch import export_file
from wire_rail.exchange.targets import Options
from wire_rail.tests.exchange.glb import Glb
from wire_rail.tests.scene.looking import update


def _move(obj, collection):
    for home in obj.users_collection:
        home.objects.unlink(obj)
    collection.objects.link(obj)
    update()


def _in_a_collection(obj):
    outer, inner = bpy.data.collections.new("Outer"), bpy.data.collections.new("Inner")
    bpy.context.scene.collection.children.link(outer)
    outer.children.link(inner)
    _move(obj, inner)
    return bpy.context.view_layer.layer_collection.children[outer.name]


def _excluded(obj):
    _in_a_collection(obj).exclude = True
    update()


def _in_a_disabled_collection(obj):
    _in_a_collection(obj).collection.hide_viewport = True
    update()


def _disabled(obj):
    obj.hide_viewport = True
    update()


def _hidden(obj):
    obj.hide_set(True)
    update()


def _in_another_scene(obj):
    elsewhere = bpy.data.scenes.new("Elsewhere")
    elsewhere.frame_current = bpy.context.scene.frame_current
    _move(obj, elsewhere.collection)


PLACES = {
    "excluded": _excluded,
    "disabled collection": _in_a_disabled_collection,
    "disabled": _disabled,
    "hidden": _hidden,
    "another scene": _in_another_scene,
}


def bring_back(obj):
    obj.hide_viewport = False
    _move(obj, bpy.context.scene.collection)
    obj.hide_set(False)
    update()


def exported_from_file(path, folder):
    """Each rail's visible vertices in the world, as the command line writes them. Opens `path`."""
    out = folder / "exported"
    for stale in out.glob("*"):
        stale.unlink()
    export_file(path, out, Options("GLTF", False), lambda _line: None, anyway=True)
    files = {file.stem: Glb(file) for file in out.glob("*.glb")}
    return {name: glb.triangles(glb.nodes[name])[0] for name, glb in files.items()}
