"""Data flows one way, so each folder imports only from those before it."""

import ast
import sys
from collections import Counter
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = ("geometry", "properties", "scene", "exchange", "viewport", "operators", "panels")
# A table of plain data, from which the saved Target enum is made.
EXCEPTIONS = {("properties", "wire_rail.exchange.targets")}


def imports(layer):
    """Each import in the layer: its file, its module, and whether it is relative."""
    for path in (ROOT / layer).rglob("*.py"):
        package = ".".join(("wire_rail", *path.relative_to(ROOT).parent.parts))
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name, False) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                for name in [node.module] if node.module else [each.name for each in node.names]:
                    yield path, resolve_name("." * node.level + name, package), node.level > 0


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_earlier_ones(layer):
    allowed = LAYERS[: LAYERS.index(layer) + 1]
    for path, module, is_relative in imports(layer):
        top, *inner = module.split(".")
        if top == "wire_rail":
            assert is_relative, f"{path}: Blender installs the package under another name"
            assert inner[0] in allowed or (layer, module) in EXCEPTIONS, f"{path} imports {module}"


def test_geometry_needs_only_numpy():
    needed = {module.partition(".")[0] for _, module, _ in imports("geometry")}
    assert needed - sys.stdlib_module_names == {"numpy", "wire_rail"}


def test_no_two_public_classes_share_a_name():
    """So that a word means one thing wherever it is met."""
    sources = (path for layer in LAYERS for path in (ROOT / layer).rglob("*.py"))
    names = Counter(
        node.name
        for path in sources
        for node in ast.parse(path.read_text(encoding="utf-8")).body
        if isinstance(node, ast.ClassDef) and not node.name.startswith("_")
    )
    assert [name for name, count in names.items() if count > 1] == []
