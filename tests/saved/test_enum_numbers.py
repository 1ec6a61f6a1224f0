"""A .blend stores an enum item as its number. Add to this table; never change what is in it."""

import bpy

NUMBERS = {
    "kind": {"WIRE": 0, "TRACK": 1, "RAMP": 2},
    "third_rail": {"LEFT": 0, "RIGHT": 1},
    "collider_shape": {"CHANNEL": 0, "WIRES": 1},
    "unit_preset": {"PINBALL": 0, "CENTIMETER": 1, "METER": 2, "CUSTOM": 3},
    "layouts.wires.easing": {"LINEAR": 0, "EASE_IN": 1, "EASE_OUT": 2, "EASE_IN_OUT": 3},
    "fixtures.kind": {
        "RING": 0,
        "RUNG": 1,
        "CRADLE": 2,
        "STAND": 3,
        "HAIRPIN": 4,
        "ELBOW": 5,
        "TRIM": 6,
        "TAB": 7,
        "FLAP": 8,
        "OBJECT": 9,
    },
    "fixtures.end": {"START": 0, "END": 1},
    "fixtures.stand.side": {"LEFT": 0, "RIGHT": 1},
    "fixtures.tab.side": {"LEFT": 0, "RIGHT": 1},
    "links.to": {"START": 0, "END": 1, "SIDE": 2},
    "style": {"SMOOTH": 0, "BLOCKS": 1},
    "strips.splines": {"ALL": 0, "FIRST": 1, "OTHERS": 2},
    "next_end": {"AUTO": 0, "AHEAD": 1, "LEFT": 2, "RIGHT": 3, "BEHIND": 4},
    "last_export.target": {
        "GLTF": 0,
        "GODOT": 1,
        "UNITY": 2,
        "VPE": 3,
        "UNREAL": 4,
        "VPX": 5,
    },
}
for pinned in ("layouts", "fixtures", "widths"):
    NUMBERS[f"{pinned}.pinned_while"] = {"FROM_START": 0, "FROM_END": 1, "NEVER": 2}
NUMBERS["layouts.spare_wires.easing"] = NUMBERS["layouts.wires.easing"]


def enums(about, path):
    """Every enum at or under a property of ours, by its path."""
    if about.type == "ENUM":
        yield path, {item.identifier: item.value for item in about.enum_items}
    elif isinstance(getattr(about, "fixed_type", None), bpy.types.PropertyGroup):
        for inner in about.fixed_type.properties:
            if inner.is_runtime:
                yield from enums(inner, f"{path}.{inner.identifier}")


def test_every_saved_enum_item_keeps_its_number(addon):
    found = {}
    for collection in bpy.data.bl_rna.properties:
        if collection.type == "COLLECTION" and collection.fixed_type:
            for about in collection.fixed_type.properties:
                if about.identifier.startswith("wire_rail"):
                    found.update(enums(about, collection.identifier))
    assert found == {f"objects.{path}": numbers for path, numbers in NUMBERS.items()}
