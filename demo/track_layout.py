"""A small layout that shows the catalogue."""

import bpy
from bpy.types import Context, Object

from ..geometry.track.spec import Style

# Each piece is a preset and a shape.
_OVAL = (
    ("RAILWAY", "SWITCH_LEFT"),
    ("CROSSING", "STRAIGHT"),
    ("RAILWAY", "RIGHT"),
    ("RAILWAY", "STRAIGHT"),
    ("RAILWAY", "RIGHT"),
    ("BRIDGE", "STRAIGHT"),
    ("BRIDGE", "STRAIGHT"),
    ("RAILWAY", "RIGHT"),
    ("CROSSING", "STRAIGHT"),
    ("RAILWAY", "RIGHT"),
)
# Each branch starts at an end of one of the oval's pieces.
_BRANCHES = (
    (0, "LEFT", (("RAILWAY", "LEFT"), ("RAILWAY", "STRAIGHT"))),
    (1, "LEFT", (("STREET", "RIGHT"), ("STREET", "STRAIGHT"))),
    (1, "RIGHT", (("STREET", "RIGHT"), ("STREET", "STRAIGHT"))),
)


def add_sample_layout(context: Context, style: Style = "SMOOTH") -> None:
    """An oval with a switch, two crossings, a bridge and a street, from the 3D cursor."""

    def add(preset: str, shape: str, end: str = "AUTO") -> Object:
        bpy.ops.wire_rail.add_piece(preset=preset, shape=shape, end=end)
        context.active_object.wire_rail.style = style
        return context.active_object

    context.view_layer.objects.active = None
    oval = [add(*piece) for piece in _OVAL]
    for start, end, pieces in _BRANCHES:
        context.view_layer.objects.active = oval[start]
        oval[start].select_set(True)
        for number, piece in enumerate(pieces):
            add(*piece, "AUTO" if number else end)
    context.view_layer.update()
