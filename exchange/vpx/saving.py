"""Puts a changed table on disk, so that whatever goes wrong leaves the old one as it was."""

import logging
import os
import secrets
import shutil
import stat
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import Path

from aaf2.cfb import CompoundFileBinary
from aaf2.exceptions import CompoundFileBinaryError

from ...geometry.problems import RefusedError
from .container import Container, opened
from .records import TableError

if sys.platform != "win32":
    import fcntl

_ANY_WRITE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_DIRECTORY_COUNT = 40  # Its place in the header. It must be 0 where sectors have 512 bytes.
# pyaaf2 trusts the file's structure, so a flaw that olefile lets pass raises any of these.
_FLAWS = (
    *(CompoundFileBinaryError, NotImplementedError, AssertionError),
    *(AttributeError, LookupError, TypeError, ValueError),
)


def backup_for(path: Path) -> Path | None:
    """Where the file at `path` is to be kept, if there is one. The first backup stays for good."""
    if not os.path.isfile(path):  # noqa: PTH113  Path.is_file raises for some bad paths.
        return None
    first = path.with_name(f"{path.name}.first.bak")
    return path.with_name(f"{path.name}.last.bak") if os.path.lexists(first) else first


@contextmanager
def replacing(path: Path, backup: Path | None) -> Iterator[Path]:
    """Gives a file to write, which takes the place of `path` once that is safe in `backup`."""
    try:
        before = _writable_state(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        with _unfinished(path) as new, _unfinished(path) as old:
            yield new
            _flush(new)
            if backup:
                shutil.copy2(path, old)
                _flush(old)
                shutil.copymode(path, new)
            if _writable_state(path) != before or bool(before) != bool(backup):
                raise _refusal(path, "another program changed it meanwhile. Export again")
            if backup:
                old.replace(backup)
            new.replace(path)
    except OSError as error:
        raise _refusal(path, str(error.strerror or error).lower()) from error


def write_copy(source: Path, original: Container, streams: Mapping[str, bytes], copy: Path) -> None:
    """Copies the open file `source` with these streams put in, and reads all of the copy back."""
    shutil.copyfile(source, copy)
    with copy.open("rb+") as file, _quietly():
        try:
            compound = CompoundFileBinary(file, "rb+")
            for path, data in streams.items():
                _order_free_sectors(compound)
                stream = compound.open(f"/{path}", "w")  # This frees the sectors that it had.
                _order_free_sectors(compound)
                stream.write(data)
            compound.close()
        except _FLAWS as error:
            raise TableError("its structure has a flaw. Save it again in Visual Pinball") from error
        if compound.sector_size == 512:
            file.seek(_DIRECTORY_COUNT)
            file.write(bytes(4))
    if not _reads_back(copy, original, streams):
        raise RefusedError(
            f"The new copy of {source.name} did not read back as it should, so nothing was changed."
        )


def _order_free_sectors(compound: CompoundFileBinary) -> None:
    """Makes chains run forward, and never on to sector 0, which some readers take for damage."""
    compound.fat_freelist[:] = sorted(filter(None, compound.fat_freelist))
    compound.minifat_freelist.sort()


@contextmanager
def _quietly() -> Iterator[None]:
    """pyaaf2 logs to the root, which with no handler would set one up for all of Blender."""
    root, handler = logging.getLogger(), logging.NullHandler()
    root.addHandler(handler)
    try:
        yield
    finally:
        root.removeHandler(handler)


def _reads_back(copy: Path, original: Container, streams: Mapping[str, bytes]) -> bool:
    """Whether olefile finds the new streams in the copy, and every other one unchanged."""

    def is_unchanged(path: str) -> bool:
        return all(a == b for a, b in zip_longest(original.chunks(path), written.chunks(path)))

    try:
        with opened(copy) as written:
            return (
                set(written) == {*original, *streams}
                and all(written.read(path) == data for path, data in streams.items())
                and all(is_unchanged(path) for path in original if path not in streams)
            )
    except TableError:
        return False


def _writable_state(path: Path) -> tuple[int, ...]:
    """What tells one version of the file from the next, or nothing if there is no file.

    A rename replaces even a file that is read-only or locked, so those are refused here.
    """
    if not path.exists():
        return ()
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise _refusal(path, "it is not a file")
    if not (status.st_mode & _ANY_WRITE and os.access(path, os.W_OK)):
        raise _refusal(path, "it is read-only")
    if _is_locked(path):
        raise _refusal(path, "another program has it locked. Close it there")
    return status.st_ino, status.st_size, status.st_mtime_ns


def _is_locked(path: Path) -> bool:
    try:
        if sys.platform == "win32":
            path.open("rb+").close()
        else:
            for lock in (fcntl.flock, fcntl.lockf):  # Neither kind sees the other on Linux.
                with path.open("rb+") as file:
                    lock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return True
    return False


@contextmanager
def _unfinished(beside: Path) -> Iterator[Path]:
    """A name in the same folder, since only a rename within one disk is all or nothing."""
    path = beside.with_name(f".{secrets.token_hex(8)}.part")
    try:
        yield path
    finally:
        path.unlink(missing_ok=True)


def _flush(path: Path) -> None:
    """Some disks say only now that they are full."""
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def _refusal(path: Path, cause: str) -> RefusedError:
    return RefusedError(f"Cannot write {path.name}: {cause}. The table was not changed.")
