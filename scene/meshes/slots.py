"""The material slots of a wire rail: its own first, then one for each other material in use."""

import bpy
from bpy.types import Material, PropertyGroup

from ...geometry.mesh.paint import slot_ids
from ..state import state_of


class _Slot:
    """A material that fixtures, solder or sources have. Setting it changes the first two."""

    def __init__(self, settings: PropertyGroup, material: Material | None) -> None:
        self._settings, self._material = settings, material

    @property
    def material(self) -> Material | None:
        return self._material

    @material.setter
    def material(self, new: Material | None) -> None:
        settings, old = self._settings, self._material
        uses = [(settings, "solder_material"), *((each, "material") for each in settings.fixtures)]
        for group, name in uses:
            if old is not None and getattr(group, name) == old:
                setattr(group, name, new)
                self._material = new


def wire_material_holders(settings: PropertyGroup) -> list[PropertyGroup | _Slot]:
    """Something with a `material` for each slot of the rail's last render mesh."""
    if not (ids := slot_ids(state_of(settings.id_data).render.mesh)):
        return [settings]
    found = {material.session_uid: material for material in bpy.data.materials}
    return [settings, *(_Slot(settings, found.get(each)) for each in ids)]
