"""Reads all that an import of the whole table needs, before anything is made in the scene."""

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, field, replace

from ...geometry.mesh.arrays import MAX_VERTICES
from .flat import FlatRamp, flat_ramp
from .marks import mark_of
from .materials import Material
from .pictures import picture_file
from .records import Records, TableError
from .reference import BUILDERS, ItemMesh, bodies_of, glass, playfield
from .table import Cabinet, ItemType, Ramp, RampKind, Table

MOST_VERTICES = 4 * MAX_VERTICES  # In a whole table. Twice as many triangles are allowed.

_PLAYFIELD_MESH = "playfield_mesh"  # A primitive of this name stands in for the rectangle.
_OTHER_ITEMS = {
    1: "flippers",
    3: "plungers",
    5: "bumpers",
    6: "triggers",
    7: "lights",
    8: "kickers",
    9: "decals",
    10: "gates",
    11: "spinners",
    20: "flashers",
    22: "targets",
}


@dataclass
class Survey:
    """A table, but for its wire ramps."""

    cabinet: Cabinet
    materials: dict[str, Material]
    playfield: ItemMesh
    glass: ItemMesh
    picture_name: str
    picture: bytes = b""
    bodies: list[ItemMesh] = field(default_factory=list)
    flat_ramps: list[FlatRamp] = field(default_factory=list)
    kept_as_meshes: list[str] = field(default_factory=list)  # The other flat ramps.
    left_out: Counter[str] = field(default_factory=Counter)  # By kind of item, in the plural.


def survey(table: Table, shown_rails: Container[str]) -> Survey:
    """Leaves out the primitives of the rails with these keys, which would be in their own way."""
    picture = table.game_data.text(b"IMAG")
    found = Survey(table.cabinet, table.materials, playfield(table), glass(table), picture)
    if picture:
        found.picture = picture_file(table, picture)
    found.left_out.update(_OTHER_ITEMS[t] for t in table.item_types.values() if t in _OTHER_ITEMS)
    size = 0
    for item_type in BUILDERS:
        for _, item in table.items(item_type):
            if item_type == ItemType.RAMP and item.integer(b"TYPE", 0) != RampKind.FLAT:
                continue
            reason = _reason_to_leave(table, item_type, item, shown_rails)
            bodies = [] if reason else bodies_of(table, item_type, item)
            if not bodies:
                found.left_out[reason or "items that are neither seen nor hit"] += 1
            elif item_type == ItemType.RAMP:
                bodies = _beside_ramp(found, table.ramp(item), bodies)
            for body in bodies:
                size += max(len(body.positions), len(body.triangles) // 2)
                if size > MOST_VERTICES:
                    raise TableError(f"its meshes pass the limit of {MOST_VERTICES:,} vertices")
                if body.name.lower() == _PLAYFIELD_MESH:
                    found.playfield = body
                else:
                    found.bodies.append(body)
    return found


def _beside_ramp(found: Survey, ramp: Ramp, bodies: list[ItemMesh]) -> list[ItemMesh]:
    """Adds a flat ramp. Of its bodies, those stay that the ball hits and the rail will not show."""
    flat = flat_ramp(ramp)
    if flat is None:
        found.kept_as_meshes.append(ramp.name)
        return bodies
    found.flat_ramps.append(flat)
    return [replace(body, name=f"{ramp.name} Walls") for body in bodies if not body.visible]


def _reason_to_leave(
    table: Table, item_type: ItemType, item: Records, shown_rails: Container[str]
) -> str:
    if not table.is_on_playfield(item):
        return "items outside the playfield's space"
    mark = mark_of(item) if item_type == ItemType.PRIMITIVE else None
    return "primitives of this scene's rails" if mark and mark.rail in shown_rails else ""
