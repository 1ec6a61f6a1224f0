"""Names that are safe both as files and as nodes, and that no two rails share."""

import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterable

from .targets import Target

_UNSAFE = r'[\x00-\x1f\x7f-\x9f\u2028\u2029<>:"/\\|?*$]'
_WINDOWS_DEVICES = r"^(con|prn|aux|nul|com\d|lpt\d)(\.|$)"
_OWN_ENDINGS = r"_(collider|impact|diverter|entry\d*|exit\d*)$"  # Those of another rail's parts.
_MAX_BYTES = 120


def export_names(names: Iterable[str], target: Target) -> dict[str, str]:
    """Each name as it is exported.

    Names that would meet, on a disk that ignores case too, get a mark that depends on the name
    alone. So a rail's file is never taken by another rail, whatever order they are exported in.
    """
    safe = {name: _safe(name, target) for name in names}
    keys = {
        name: (godot_node_name(text) if target.godot_scene else text).casefold()
        for name, text in safe.items()
    }
    uses = Counter(keys.values())
    return {
        name: text if uses[keys[name]] == 1 else f"{text}_{zlib.crc32(name.encode()):08x}"
        for name, text in safe.items()
    }


def godot_node_name(name: str) -> str:
    """The name as Godot gives it to a node."""
    return re.sub(r'[.:@/"%]', "_", name)


def _safe(name: str, target: Target) -> str:
    text = re.sub(_UNSAFE, "_", unicodedata.normalize("NFC", name))
    text = text.encode()[:_MAX_BYTES].decode(errors="ignore").strip(". ") or "Rail"
    reserved = "|".join(filter(None, (_WINDOWS_DEVICES, _OWN_ENDINGS, target.reserved_names)))
    # An engine looks only at how a name starts or ends, so a word on that side disarms it.
    while found := re.search(reserved, text, re.IGNORECASE):
        text = f"Rail {text}" if found.start() == 0 and text[0] not in "-_" else f"{text} Rail"
    return text
