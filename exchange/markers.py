"""Where the ball's centre enters and leaves a rail."""

from collections.abc import Iterator

import numpy as np

from ..geometry.numeric.vectors import Floats
from ..geometry.rail import RailModel

_SAMPLES = 129


def ball_markers(model: RailModel) -> Iterator[tuple[str, Floats]]:
    """Entry and Exit, then Entry2 and Exit2 for a second route. A closed route has neither."""
    for index, route in enumerate(model.routes):
        if route.closed:
            continue
        for label, ends in (("Entry", (0.0, route.length)), ("Exit", (route.length, 0.0))):
            place = _first_seat(model, index, *ends)
            if place is not None:
                yield f"{label}{index + 1 if index else ''}", place


def _first_seat(model: RailModel, index: int, start: float, stop: float) -> Floats | None:
    """Trims may leave the route's end bare, so this searches inward, coarsely and then finely."""
    for _ in range(2):
        distances = np.linspace(start, stop, _SAMPLES)
        centres = model.channels[index].seats(distances).centre
        seated = np.flatnonzero(np.isfinite(centres[:, 0]))
        if not len(seated):
            return None
        first = seated[0]
        start, stop = distances[max(first - 1, 0)], distances[first]
    return model.routes[index].frames(distances).place(np.nan_to_num(centres))[first]
