"""The compound file that holds a table's streams."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import olefile

from .records import TableError

_DAMAGED = "it is damaged or cut short"


class Container:
    """An open compound file that has all its sectors."""

    def __init__(self, file: olefile.OleFileIO) -> None:
        self._file = file

    def names(self, storage: str) -> list[str]:
        """The streams in a storage."""
        with _naming_damage():
            return [entry[-1] for entry in self._file.listdir() if entry[:-1] == [storage]]

    def read(self, storage: str, name: str) -> bytes:
        """All of one stream."""
        with _naming_damage():
            return self._file.openstream([storage, name]).read()


@contextmanager
def opened(path: Path) -> Iterator[Container]:
    """Opens a compound file to read. Raises `TableError` if it is anything else, or not whole."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise TableError(str(error.strerror).lower()) from error
    with file:
        signature = file.read(len(olefile.MAGIC))
        if signature != olefile.MAGIC:
            raise TableError("it is some other kind of file" if signature else "it is empty")
        with _naming_damage():
            compound = olefile.OleFileIO(file, raise_defects=olefile.DEFECT_INCORRECT)
        if path.stat().st_size < _least_size(compound):
            raise TableError(_DAMAGED)
        yield Container(compound)


@contextmanager
def _naming_damage() -> Iterator[None]:
    """For calls of olefile alone. It trusts the file's sizes, so damage raises any of these."""
    try:
        yield
    except (OSError, ValueError, IndexError, OverflowError, RecursionError) as error:
        raise TableError(_DAMAGED) from error


def _least_size(file: olefile.OleFileIO) -> int:
    """The bytes up to the last sector in use. It shows a cut even in a stream that is not read."""
    allotted = (sector for sector, link in enumerate(file.fat) if link != olefile.FREESECT)
    starts = (
        entry.isectStart
        for entry in file.direntries
        if entry and entry.size and not entry.is_minifat
    )
    used = (sector for sector in (*allotted, *file.fat, *starts) if sector <= olefile.MAXREGSECT)
    return (max(used, default=0) + 2) * file.sector_size  # The header comes before sector 0.
