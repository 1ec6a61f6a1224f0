"""pyproject.toml, the manifest and the tree agree."""

import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
MANIFEST = tomllib.loads((ROOT / "blender_manifest.toml").read_text(encoding="utf-8"))


def packages_in(folder, name):
    yield name
    for marker in folder.glob("*/__init__.py"):
        yield from packages_in(marker.parent, f"{name}.{marker.parent.name}")


def test_pip_installs_every_package():
    in_tree = set(packages_in(ROOT, "wire_rail")) - {"wire_rail.benchmarks"}
    assert set(PYPROJECT["tool"]["setuptools"]["packages"]) == in_tree


def test_both_carry_one_version_and_the_changelog_has_it():
    assert MANIFEST["version"] == PYPROJECT["project"]["version"]
    assert f"## {MANIFEST['version']}" in (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")


def test_the_zip_ships_each_library_that_blender_lacks_as_it_is_tested():
    shipped = dict(Path(wheel).name.split("-")[:2] for wheel in MANIFEST["wheels"])
    needed = {each.partition(">")[0] for each in PYPROJECT["project"]["dependencies"]}
    assert set(shipped) == needed - {"bpy", "numpy"}
    for name, version in shipped.items():
        assert f"{name}=={version}" in PYPROJECT["project"]["optional-dependencies"]["test"]
