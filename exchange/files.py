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
            _deliver(list(Path(workshop).iterdir()), folder)
        for name in removing:
            (folder / name).unlink(missing_ok=True)
    except OSError as error:
        raise RefusedError(f"Cannot write to {folder}: {error.strerror}.") from error


def _deliver(files: list[Path], folder: Path) -> None:
    # Only a rename within one disk is all or nothing. Engines ignore names that start with a dot.
    copies = {file: folder / f".{file.name}.part" for file in files}
    try:
        for file, copy in copies.items():
            shutil.copyfile(file, copy)
        for file, copy in copies.items():
            copy.replace(folder / file.name)
    finally:
        for copy in copies.values():
            copy.unlink(missing_ok=True)
