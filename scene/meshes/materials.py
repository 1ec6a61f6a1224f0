"""Default materials, and the material slots of the generated meshes."""

from collections.abc import Sequence

import bpy
from bpy.types import Material, Node, Object, PropertyGroup

# Solid view has no surroundings for a metal to mirror, so a true one is nearly black there.
SOLID_METALLIC, SOLID_ROUGHNESS = 0.2, 0.35


def plain_material(
    name: str, colour: tuple[float, float, float], *, metallic: float = 0.0, roughness: float = 0.8
) -> Material:
    """The file's material of that name, made if there is none."""
    material = bpy.data.materials.get((name, None))
    if material is not None:
        return material
    material = bpy.data.materials.new(name)
    material.diffuse_color = (*colour, 1.0)
    material.metallic = min(metallic, SOLID_METALLIC)
    material.roughness = max(roughness, SOLID_ROUGHNESS)
    if material.node_tree is None:  # Before Blender 5.
        material.use_nodes = True
    shader = principled_shader(material)
    shader.inputs["Base Color"].default_value = material.diffuse_color
    shader.inputs["Metallic"].default_value = metallic
    shader.inputs["Roughness"].default_value = roughness
    return material


def principled_shader(material: Material) -> Node:
    """Its Principled BSDF, which a new material has; or else None."""
    nodes = material.node_tree.nodes if material.node_tree else ()
    return next((node for node in nodes if node.type == "BSDF_PRINCIPLED"), None)


def chrome_material() -> Material:
    """A new wire rail's material."""
    return plain_material("Wire Rail Chrome", (0.8, 0.81, 0.83), metallic=1.0, roughness=0.15)


def adopt_curve_material(rail: Object) -> None:
    """Clicking the tubes selects the curve, so that is where the Material tab puts a material."""
    settings, material = rail.wire_rail, rail.active_material
    if material != settings.curve_material:
        settings.curve_material = material
        if material is not None:
            settings.material = material


def adopt_materials(child: Object, holders: Sequence[PropertyGroup]) -> None:
    """A material that the artist has put in a slot becomes the setting behind that slot."""
    given = child.wire_rail_child.given_materials
    for holder, slot, last in zip(holders, child.material_slots, given, strict=False):
        if slot.material != last.material and holder.material == last.material:
            holder.material = slot.material


def give_materials(child: Object, materials: Sequence[Material | None]) -> None:
    """Fills the first slots, and keeps any that the artist has added after them."""
    given, slots = child.wire_rail_child.given_materials, child.material_slots
    while len(given) > len(materials):
        given.remove(len(given) - 1)
        if len(given) < len(slots):
            child.data.materials.pop(index=len(given))
    for index, material in enumerate(materials):
        if index == len(slots):
            child.data.materials.append(material)
        elif slots[index].material != material:
            if index >= len(given) and slots[index].material is not None:
                child.data.materials.append(slots[index].material)
            slots[index].material = material
        last = given[index] if index < len(given) else given.add()
        if last.material != material:
            last.material = material
