"""Godot's text format, which scenes and project.godot share."""

import json
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from ...geometry.numeric.vectors import Floats, cross

Values = Mapping[str, object]


class Expression(str):
    """Text that is written as it is, such as Vector3(0, 1, 0). Any other string is quoted."""


def construct(kind: str, numbers: ArrayLike) -> Expression:
    """("Vector3", (0, 1, 0)) gives Vector3(0, 1, 0)."""
    return Expression(f"{kind}({', '.join(f'{number:.7g}' for number in np.ravel(numbers))})")


def pose(place: Floats, forward: Floats, up: Floats) -> Expression:
    """A node's transform, from unit vectors at right angles. A node looks along its −Z."""
    basis = np.column_stack([cross(forward, up), up, -forward])
    return construct("Transform3D", np.append(basis, place))


def literal(value: object) -> str:
    """A value as Godot reads it. Its strings and flags are JSON's."""
    if isinstance(value, Expression):
        return value
    if isinstance(value, float):
        return repr(float(f"{value:.6g}"))  # Blender and Godot are both single precision.
    if isinstance(value, Mapping):
        entries = (f"{literal(key)}: {literal(each)}" for key, each in value.items())
        return f"{{{', '.join(entries)}}}"
    return json.dumps(value, ensure_ascii=False)


def section(tag: str, header: Values, values: Values) -> str:
    """[tag key=value], and then a line for each of `values`."""
    heading = " ".join([tag, *(f"{key}={literal(value)}" for key, value in header.items())])
    return f"[{heading}]\n" + "".join(f"{key} = {literal(each)}\n" for key, each in values.items())


class SceneText:
    """A .tscn in the making. Add each node after its parent."""

    def __init__(self) -> None:
        self._files: list[str] = []
        self._resources: list[str] = []
        self._nodes: list[str] = []

    def packed_scene(self, file_name: str) -> Expression:
        """A reference to a file in the same folder, so that the folder may be moved."""
        number = str(len(self._files) + 1)
        header = {"type": "PackedScene", "path": f"./{file_name}", "id": number}
        self._files.append(section("ext_resource", header, {}))
        return Expression(f"ExtResource({literal(number)})")

    def resource(self, kind: str, values: Values) -> Expression:
        """A reference to a new resource inside the scene."""
        name = f"{kind}_{len(self._resources) + 1}"
        self._resources.append(section("sub_resource", {"type": kind, "id": name}, values))
        return Expression(f"SubResource({literal(name)})")

    def node(self, path: str, kind: str | None = None, values: Values | None = None) -> None:
        """Adds the node at `path`, which starts with the root's name.

        `kind` is a class, or a packed scene. With none, this sets values on an instanced node.
        """
        *ancestors, name = path.split("/")
        header: dict[str, object] = {"name": name}
        if ancestors:
            header["parent"] = "/".join(ancestors[1:]) or "."
        if kind is not None:
            header["instance" if isinstance(kind, Expression) else "type"] = kind
        self._nodes.append(section("node", header, values or {}))

    def __str__(self) -> str:
        start = section("gd_scene", {"format": 3}, {})
        return "\n".join([start, *self._files, *self._resources, *self._nodes])
