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


def test_the_zip_ships_the_olefile_that_is_tested():
    [wheel] = MANIFEST["wheels"]
    name, version, *_ = Path(wheel).name.split("-")
    assert f"{name}=={version}" in PYPROJECT["project"]["optional-dependencies"]["test"]
