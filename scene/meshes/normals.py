"""Hands Blender a sweep's own normals, which would cost it more to find than the sweep does.

They are plain vectors, so they do not follow a vertex that something else moves. A mesh has them
only while nothing but the rail shapes it. Without them, Blender shades by the same sharp edges.
"""

import bpy
from bpy.types import Mesh, Object

NORMALS = "custom_normal"
_ARE_TAKEN = bpy.app.version >= (4, 5)


def takes_normals(child: Object) -> bool:
    """Whether the child is drawn just as it is written, and no other object has its mesh."""
    mesh = child.data
    is_shaped = child.modifiers or mesh.shape_keys or child.mode != "OBJECT"
    return _ARE_TAKEN and not (is_shaped or mesh.library) and mesh.users == 1


def has_written_normals(mesh: Mesh) -> bool:
    """Custom normals that the artist sets are on the corners."""
    found = mesh.attributes.get(NORMALS)
    return found is not None and found.domain == "POINT"


def drop_normals(mesh: Mesh) -> None:
    """Leaves the shading to Blender, until the next write."""
    if has_written_normals(mesh) and not mesh.library:
        mesh.attributes.remove(mesh.attributes[NORMALS])
        mesh.update()
