"""A ramp's width all along one route."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..numeric.tolerances import SAME_PLACE
from ..numeric.vectors import Floats, runs
from ..problems import Level, Problem, RefusedError
from ..route.route import Route
from .spec import MAX_WIDTHS, Width

SHORTEST_CHANGE = 1.0  # Two widths at one place are parted by this, so the step has a face.


class Widths:
    """It changes evenly from each width to the next, and holds before the first and past the last.

    Round a closed route it changes from the last back to the first.
    """

    def __init__(self, route: Route, widths: Sequence[Width]) -> None:
        if not 0 < len(widths) <= MAX_WIDTHS:
            raise RefusedError(f"A ramp needs from 1 to {MAX_WIDTHS:,} Widths.")
        self._route, self._given = route, widths
        self.places = np.array([_place(width, route) for width in widths])
        order = self.places.argsort(kind="stable")
        distances, values = self.places[order], np.array([each.width for each in widths])[order]
        if route.closed:
            on_lap = max(distances.searchsorted(route.length + SAME_PLACE), 1)
            laps = route.length * np.array([[-1], [0], [1]])
            distances, values = (distances[:on_lap] + laps).ravel(), np.tile(values[:on_lap], 3)
        steps = SHORTEST_CHANGE * np.arange(len(distances))
        self.distances: Floats = np.maximum.accumulate(distances - steps) + steps
        self.values: Floats = values

    def at(self, distances: Floats) -> Floats:
        """The width at each distance."""
        return np.interp(distances, self.distances, self.values)

    def problems(self) -> Iterator[Problem]:
        """A note for each width that is not on the route."""
        for number, width in enumerate(self._given, start=1):
            if width.distance > self._route.length + SAME_PLACE:
                yield Problem(
                    Level.NOTE, f"Width {number} lies off the route.", "Lower its Distance."
                )

    def narrower_than(self, width: float) -> list[tuple[float, float]]:
        """The stretches that are so narrow."""
        surplus, places = self.values - width, self.distances
        (steps,) = (surplus[:-1] * surplus[1:] < 0).nonzero()
        shares = surplus[steps] / (surplus[steps] - surplus[steps + 1])
        crossings = places[steps] + shares * np.diff(places)[steps]
        bounds = np.unique(np.hstack([0, places, crossings, np.inf]).clip(0, self._route.length))
        starts, stops = runs(self.at((bounds[1:] + bounds[:-1]) / 2) < width)
        return list(zip(bounds[starts].tolist(), bounds[stops].tolist(), strict=True))


def _place(width: Width, route: Route) -> float:
    return route.length - width.distance if width.from_end else width.distance
