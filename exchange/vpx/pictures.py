"""The pictures that a table holds."""

from .records import first_text, walk
from .table import Table


def picture_file(table: Table, name: str) -> bytes:
    """The bytes of the image's file. Empty if the table lacks it, or holds it as a bare bitmap."""
    container = table.container
    for path in table.numbered("Image", b"SIMG"):
        if first_text(container.head(path), 0, b"NAME").lower() == name.lower():
            for record in walk(container.read(path)):
                if record.tag == b"DATA":
                    return record.payload
                if record.tag == b"LINK":
                    return container.read("TableInfo/Screenshot")
                if record.tag == b"BITS":  # What follows is no record.
                    break
            break
    return b""
