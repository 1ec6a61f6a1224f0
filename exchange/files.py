"""Puts finished files in place, so that a failed export leaves the last good ones whole."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ..geometry.problems import RefusedError


@contextmanager
def delivering_to(folder: Path, *, removing: Iterable[str] = ()) -> Iterator[Path]:
    """Gives an empty folder to write in. Its files move to `folder` once all are complete."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory() as workshop:
            yield Path(workshop)
            _deliver(Path(workshop), folder)
        for name in removing:
            (folder / name).unlink(missing_ok=True)
    except OSError as error:
        raise RefusedError(f"Cannot write to {folder}: {error.strerror}.") from error


def _deliver(workshop: Path, folder: Path) -> None:
    places = {
        each: folder / each.relative_to(workshop) for each in workshop.rglob("*") if each.is_file()
    }
    # Only a rename within one disk is all or nothing. Engines ignore names that start with a dot.
    copies = {file: place.with_name(f".{file.name}.part") for file, place in places.items()}
    try:
        for file, copy in copies.items():
            copy.parent.mkdir(exist_ok=True)
            shutil.copyfile(file, copy)
        for file, copy in copies.items():
            copy.replace(places[file])
    finally:
        for copy in copies.values():
            copy.unlink(missing_ok=True)
