"""Writes a dataclass into the properties that have its fields' names."""

from dataclasses import fields, is_dataclass
from typing import Any

from bpy.types import bpy_struct


def assign(group: bpy_struct, spec: Any) -> None:
    """A field that is a dataclass goes to a nested group. One with no property is passed over."""
    for name in (field.name for field in fields(spec) if field.name in group.bl_rna.properties):
        if is_dataclass(value := getattr(spec, name)):
            assign(getattr(group, name), value)
        else:
            setattr(group, name, value)
