"""The hash by which Visual Pinball tells that a table is whole.

It covers the table's texts, settings, script and collections, and no item, image or sound.
"""

from functools import cached_property

from .md2 import Md2
from .records import decode, walk
from .table import GAME_DATA, Table

MAC = "GameStg/MAC"
VERSION = "GameStg/Version"

_CUSTOM_TAGS = "GameStg/CustomInfoTags"
_INFO = (
    *("TableName", "AuthorName", "TableVersion", "ReleaseDate", "AuthorEmail", "AuthorWebSite"),
    *("TableBlurb", "TableDescription", "TableRules", "Screenshot"),
)


class Hasher:
    """Works out a table's hash, as it is or with other settings."""

    def __init__(self, table: Table) -> None:
        self._table, self._read = table, table.container.read

    def mac(self, game_data: bytes | None = None) -> bytes:
        """The hash, with `game_data` in place of the table's own stream if it is given."""
        collections = map(self._read, self._table.numbered("Collection", b"SCOL"))
        streams = (game_data or self._read(GAME_DATA), *collections)
        return self._before_settings.fed(b"".join(map(_hashed_part, streams))).digest()

    @cached_property
    def _before_settings(self) -> Md2:
        """Kept, as a screenshot takes seconds."""
        tags = self._read(_CUSTOM_TAGS)
        custom = [decode(r.payload[4:]) for r in (walk(tags) if tags else ()) if r.tag == b"CUST"]
        parts = (
            b"Visual Pinball",
            self._read(VERSION)[:4],
            *(self._read(f"TableInfo/{name}") for name in _INFO),
            _hashed_part(tags),
            *(self._read(f"TableInfo/{name}") for name in custom),
        )
        return Md2().fed(b"".join(parts))


def _hashed_part(stream: bytes) -> bytes:
    """The records without their sizes."""
    return b"".join(record.tag + record.payload for record in walk(stream)) if stream else b""
