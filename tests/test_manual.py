"""The manual agrees with the add-on, and its links lead somewhere."""

import re
from collections import defaultdict
from pathlib import Path

import bpy
import pytest

from wire_rail.scene.rails import all_rails
from wire_rail.scene.state import state_of

ROOT = Path(__file__).parents[1]
PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
}
NAMES = PAGES[ROOT / "docs/python.md"]
EXAMPLES = re.findall(r"```python\n(.*?)```", NAMES, re.DOTALL)
GIVEN_NAME = "Unique name used in the code and scripting"  # Blender 5 adds it to every group.
OWNERS = {
    "object": "Object",
    "scene": "Scene",
    "material": "Material",
    "window_manager": "WindowManager",
}


def links(page):
    """Each target's path and anchor."""
    for target in re.findall(r"\]\((?!https?:)(.+?)\)", PAGES[page]):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", PAGES[page])
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def rows(heading):
    section = NAMES.partition(f"## {heading}\n")[2].partition("\n## ")[0]
    return [line.split("|")[2:4] for line in section.splitlines() if line.startswith("|")][2:]


def shown(struct):
    return [
        each
        for each in struct.properties
        if each.is_runtime and not each.is_hidden and each.description != GIVEN_NAME
    ]


def groups(path, struct):
    """The properties that a script is meant to use, for this group and those inside it."""
    values = []
    for each in shown(struct):
        inner = getattr(each, "fixed_type", None)
        is_group = inner is not None and inner.base.identifier != "ID"
        if is_group:
            yield from groups(f"{path}.{each.identifier}", inner)
        if not (is_group and each.type == "POINTER"):
            values.append(each)
    yield path, values


def all_groups():
    for owner, kind in OWNERS.items():
        struct = getattr(bpy.types, kind).bl_rna.properties["wire_rail"].fixed_type
        yield from groups(f"{owner}.wire_rail", struct)


def public_operators():
    operators = {name: getattr(bpy.ops.wire_rail, name) for name in dir(bpy.ops.wire_rail)}
    return {
        name: operator.get_rna_type()
        for name, operator in operators.items()
        if "INTERNAL" not in operator.bl_options
    }


def assert_choices_exist(text, properties):
    enums = (each for each in properties if each.type == "ENUM")
    choices = {item.identifier for enum in enums for item in enum.enum_items}
    assert set(re.findall(r"`([A-Z_]+)`", text)) <= choices


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in links(page):
        assert path.exists()
        assert not anchor or anchor in anchors(path), f"{path.name}#{anchor}"


def test_the_readme_lists_every_page():
    assert set(ROOT.glob("docs/*.md")) <= {path for path, _ in links(ROOT / "README.md")}


def test_every_picture_is_shown():
    assert set(ROOT.glob("docs/images/*")) <= {path for page in PAGES for path, _ in links(page)}


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_examples_build_sound_rails(scene, tmp_path, monkeypatch, example):
    monkeypatch.chdir(tmp_path)
    exec(example, {})
    bpy.context.view_layer.update()
    assert all_rails()
    for rail in all_rails():
        assert rail.wire_rail.collider_object.data.polygons
        assert not state_of(rail).errors


def test_the_listed_operators_are_the_public_ones(addon):
    operators, listed = public_operators(), set()
    for calls, notes in rows("Operators"):
        in_row = []
        for name, arguments in re.findall(r"`(\w+)\((.*?)\)`", calls):
            given, struct = set(re.findall(r"\w+", arguments)), operators[name]
            assert {each.identifier for each in shown(struct)} <= given, name
            in_row += [struct.properties[argument] for argument in given]
            listed.add(name)
        assert_choices_exist(notes, in_row)
    assert listed == operators.keys()


def test_the_listed_properties_are_the_public_ones(addon):
    public, listed = dict(all_groups()), defaultdict(set)
    for owners, names in rows("Properties"):
        for owner in re.findall(r"`(.+?)`", owners):
            path = re.sub(r"\[\w\]", "", owner).replace("…", "object.wire_rail")
            listed[path].update(re.findall(r"`([a-z_]+)`", names))
            assert_choices_exist(names, public[path])
    assert listed == {path: {each.identifier for each in found} for path, found in public.items()}


def test_everything_public_has_a_tooltip(addon):
    operators = public_operators().values()
    described = [
        *operators,
        *(each for operator in operators for each in shown(operator)),
        *(each for _, found in all_groups() for each in found),
    ]
    described += [item for each in described for item in getattr(each, "enum_items", ())]
    assert [each.identifier for each in described if not each.description] == []
