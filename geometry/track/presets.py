"""The strips of each preset. Rails and roads lie at one height in all of them, so pieces join."""

from dataclasses import replace

from .spec import Strip

BED_EDGE = 2.3  # Half the ballast's width: where a street meets a crossing.
_BED_TOP = 0.3
_RAIL_FOOT = 0.42


def _pair(strip: Strip) -> tuple[Strip, Strip]:
    return (
        replace(strip, name=f"{strip.name} Left", offset=-strip.offset),
        replace(strip, name=f"{strip.name} Right"),
    )


def _planks(offset: float, width: float) -> Strip:
    return Strip("Plank", offset, width, _RAIL_FOOT, 0.56, spaced=True, spacing=0.5, length=0.42)


_RAILS = _pair(Strip("Rail", 1.0, 0.2, _RAIL_FOOT, 0.62))
_RAILWAY = (
    *_RAILS,
    Strip("Sleeper", 0.0, 3.2, _BED_TOP, _RAIL_FOOT, collides=False, spaced=True),
    Strip("Ballast", 0.0, 2 * BED_EDGE, 0.0, _BED_TOP),
)

PRESET_STRIPS: dict[str, tuple[Strip, ...]] = {
    "RAILWAY": _RAILWAY,
    "STREET": (
        Strip("Asphalt", 0.0, 7.0, 0.0, 0.5),
        *_pair(Strip("Kerb", 3.65, 0.3, 0.0, 0.75)),
        *_pair(Strip("Footway", 4.4, 1.2, 0.0, 0.7)),
    ),
    "BRIDGE": (
        *_RAILS,
        Strip("Deck", 0.0, 4.0, 0.0, _RAIL_FOOT),
        *_pair(Strip("Girder", 2.15, 0.3, 0.0, 1.6)),
    ),
    "CROSSING": (*_RAILWAY, _planks(0.0, 1.5), *_pair(_planks(1.775, 1.05))),
}
