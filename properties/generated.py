"""The marks on generated objects and meshes. They are stored so that undo restores them too."""

import bpy
from bpy.props import BoolProperty, CollectionProperty, PointerProperty, StringProperty
from bpy.types import Material, PropertyGroup


class GivenMaterial(PropertyGroup):
    """The material that one slot was last given."""

    material: PointerProperty(type=Material)


class GivenCollection(PropertyGroup):
    """By its `name`: a pointer would bring the collection along when the rail is appended."""


class ChildMark(PropertyGroup):
    """What the rail last gave a generated object, to tell that from the artist's changes."""

    role: StringProperty()  # Empty on ordinary objects.
    is_set_aside: BoolProperty()  # On the ordinary object that keeps a mesh's hand work.
    is_ball: BoolProperty()  # On a baked ball, which is no obstacle.
    rail_name: StringProperty()
    given_name: StringProperty()
    given_materials: CollectionProperty(type=GivenMaterial)
    given_collections: CollectionProperty(type=GivenCollection)
    hid_viewport: BoolProperty()
    hid_render: BoolProperty()
    hid_in_layer: BoolProperty()


classes = (GivenMaterial, GivenCollection, ChildMark)


def register() -> None:
    bpy.types.Object.wire_rail_child = PointerProperty(type=ChildMark, options={"HIDDEN"})
    bpy.types.Mesh.wire_rail_fingerprint = StringProperty(options={"HIDDEN"})


def unregister() -> None:
    del bpy.types.Mesh.wire_rail_fingerprint
    del bpy.types.Object.wire_rail_child
