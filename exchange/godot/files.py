"""Decides which of Godot's files an export writes, and leaves the artist's own alone."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from bpy.types import Scene

from ...geometry.problems import Level, Problem, RefusedError
from ..assets import Asset
from .ball import PINBALL, ball_scene
from .ownership import is_ours, stamped
from .playable import BALL_FILE, MAIN_FILE, PROJECT_FILE, main_scene, project_text
from .rail_scene import rail_scene

_KEPT = "was not written by Wire Rail, or has been saved since, so it is left as it is."


def check_playable_names(paths: list[Path]) -> None:
    """Refuses a .glb whose scene would be one of Playable's own."""
    for path in paths:
        if (name := path.with_suffix(".tscn").name.lower()) in (BALL_FILE, MAIN_FILE):
            raise RefusedError(f"Playable writes a {name} of its own. Rename {path.stem}.")


def write_scene(path: Path, assets: list[Asset], workshop: Path) -> list[Problem]:
    """Writes the scene of the .glb that is going to `path`."""
    text = rail_scene(path.stem, path.name, assets)
    return list(_write(path.with_suffix(".tscn"), text, workshop, "physics materials and paths"))


def write_playable(
    files: Mapping[Path, list[Asset]], scene: Scene, workshop: Path
) -> list[Problem]:
    """Writes the ball and, outside a project of the artist's, a project that rides these files."""
    folder = next(iter(files)).parent
    diameters = [asset.ball_diameter for assets in files.values() for asset in assets]
    diameter = min(filter(None, diameters), default=PINBALL)
    remarks = list(_write(folder / BALL_FILE, ball_scene(diameter), workshop, "ball's size"))

    project = next((p for p in (folder, *folder.parents) if (p / PROJECT_FILE).exists()), None)
    if project is None or (project == folder and (folder / MAIN_FILE).exists()):
        scenes = {path.with_suffix(".tscn").name: assets for path, assets in files.items()}
        text = main_scene(scenes, diameter, scene)
        remarks += _write(folder / MAIN_FILE, text, workshop, "rails and balls")
    if project is None or (project == folder and is_ours(folder / PROJECT_FILE)):
        remarks += _write(
            folder / PROJECT_FILE, project_text(folder.name, diameter, scene), workshop
        )
    else:
        advice = f"In Godot, {BALL_FILE} shows a warning for each setting to change."
        remarks.append(Problem(Level.NOTE, "The project's settings are left as they are.", advice))
    return remarks


def _write(path: Path, text: str, workshop: Path, contents: str = "") -> Iterator[Problem]:
    if is_ours(path):
        (workshop / path.name).write_text(stamped(text), encoding="utf-8", newline="\n")
    else:
        fix = f"For the current {contents}, delete it and export again."
        yield Problem(Level.WARNING, f"{path.name} {_KEPT}", fix)
