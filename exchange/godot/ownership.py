"""Tells the files that an export wrote, and nobody has changed since, from the artist's own."""

import zlib
from pathlib import Path


def stamped(text: str) -> str:
    """Puts a checksum in a comment, which an edit outdates and a save in Godot drops."""
    checksum = zlib.crc32(text.encode(errors="replace"))
    return f"; Written by Wire Rail, and rewritten until it is edited. {checksum:08x}\n{text}"


def is_ours(path: Path) -> bool:
    """True for a file that is as it was written, whatever its line endings, or is not there."""
    if not path.exists():
        return True
    text = path.read_text(encoding="utf-8", errors="replace")
    return text == stamped(text.partition("\n")[2])
