"""The update callback that every setting of a rail shares."""

from bpy.types import Context, PropertyGroup


def tag_owner(settings: PropertyGroup, _context: Context | None = None) -> None:
    """Makes the next depsgraph update look at the rail; a write from Python alone does not.

    Adding to a collection or removing from one runs no callback, so call this afterwards.
    """
    settings.id_data.update_tag()


# Keywords for a property: one that a library override may change, and one that also rebuilds.
OVERRIDABLE = {"override": {"LIBRARY_OVERRIDABLE"}}
SETTING = {"update": tag_owner, **OVERRIDABLE}
