"""The colours that the viewport and the panel share."""

from ..geometry.problems import Level

Colour = tuple[float, float, float, float]

# Red, amber and green are left for errors, warnings and the collider.
_WIRES: tuple[Colour, ...] = (
    (0.25, 0.55, 1.0, 1.0),
    (1.0, 0.4, 0.8, 1.0),
    (0.2, 0.9, 0.9, 1.0),
    (0.95, 0.95, 0.4, 1.0),
    (0.65, 0.45, 1.0, 1.0),
    (1.0, 0.75, 0.65, 1.0),
)
INACTIVE: Colour = (0.5, 0.5, 0.5, 1.0)
PLAIN: Colour = (0.95, 0.95, 0.95, 1.0)
OUTLINE: Colour = (0.0, 0.0, 0.0, 0.8)
FAINT: Colour = (0.95, 0.95, 0.95, 0.2)
CHOSEN: Colour = (1.0, 0.63, 0.16, 1.0)
BACKDROP: Colour = (0.02, 0.02, 0.02, 0.85)
BALL: Colour = (0.95, 0.95, 0.95, 0.05)
CHANNEL: Colour = (0.3, 1.0, 0.4, 0.8)
CHANNEL_FACES: Colour = (0.1, 0.9, 0.25, 0.15)
PROBLEMS: dict[Level, Colour] = {
    Level.WARNING: (1.0, 0.7, 0.0, 0.75),
    Level.ERROR: (1.0, 0.1, 0.1, 0.75),
}


def wire_colour(index: int, active: bool = True) -> Colour:
    """The colour of the wire of that number, counted from 0."""
    return _WIRES[index] if active else INACTIVE
