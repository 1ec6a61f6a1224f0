"""A scene that holds one file's objects at a time.

Blender's exporters go over the whole scene for each file, so in the artist's own, File per Rail
would take as long as the square of the number of rails.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

import bpy
from bpy.types import Collection, Context

from ..scene.unkeyed import keeping_unkeyed_changes

Showing = Callable[[Collection], AbstractContextManager[None]]


@contextmanager
def studio(context: Context) -> Iterator[Showing]:
    """Gives a context manager, within which one collection is all that the scene holds."""
    home, layer, window = context.scene, context.view_layer, context.window
    scene = bpy.data.scenes.new("Rails")  # An .fbx records its name.
    scene.wire_rail.is_studio = True
    scene.frame_current = home.frame_current  # Materials may be animated.

    @contextmanager
    def showing(collection: Collection) -> Iterator[None]:
        scene.collection.children.link(collection)
        try:
            with context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
                yield
        finally:
            scene.collection.children.unlink(collection)

    with keeping_unkeyed_changes():
        try:
            yield showing
        finally:
            if window is not None and window.scene == scene:  # The glTF exporter switches to it.
                window.scene, window.view_layer = home, layer
            bpy.data.scenes.remove(scene)
