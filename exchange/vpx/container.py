"""The compound file that holds a table's streams."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import olefile

from .records import TableError

_DAMAGED = "it is damaged or cut short"
_CHUNK = 16_384  # Bytes: a whole number of sectors of either size.


class Container:
    """An open compound file that has all its sectors. A stream's path is like GameStg/MAC."""

    def __init__(self, file: olefile.OleFileIO) -> None:
        self._file = file
        with _naming_damage():
            self._entries = dict(_streams_in(file.root))

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __contains__(self, path: str) -> bool:
        return path in self._entries

    def read(self, path: str) -> bytes:
        """All of one stream, which is empty if it is absent."""
        return b"".join(self.chunks(path)) if path in self else b""

    def head(self, path: str) -> bytes:
        """The start of a stream that is there, which is all of a short one."""
        return next(self.chunks(path), b"")

    def chunks(self, path: str) -> Iterator[bytes]:
        """A stream, a few sectors at a time. olefile's own streams hold all their data at once."""
        file, entry = self._file, self._entries[path]
        with _naming_damage():
            if entry.size < file.minisectorcutoff:
                yield file.openstream(path).read()
                return
            if entry.size > len(file.fat) * file.sector_size:
                raise TableError(_DAMAGED)
            sector = entry.isectStart
            for left in range(entry.size, 0, -_CHUNK):
                sectors = []
                for _ in range(0, min(left, _CHUNK), file.sector_size):
                    sectors.append(file.getsect(sector))
                    sector = file.fat[sector]
                yield b"".join(sectors)[:left]


def _streams_in(storage: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for entry in storage.kids:
        if entry.entry_type == olefile.STGTY_STREAM:
            yield prefix + entry.name, entry
        else:
            yield from _streams_in(entry, f"{prefix}{entry.name}/")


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
