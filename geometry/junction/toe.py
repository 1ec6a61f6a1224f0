"""One rail at a junction's toe: the channel that it has there, and its room to either side."""

from dataclasses import replace

import numpy as np

from ..channel.channel import Channel
from ..channel.runs import Run
from ..layout.bundle import Bundle
from ..numeric.tolerances import SAME_PLACE
from ..numeric.vectors import Floats, as_pairs
from ..problems import RefusedError
from .way import SeatedPath, Way

GUARD_HEIGHT = 0.6  # Ball diameters, for a rail with no side walls. It passes the ball's centre.


class Toe:
    """The trunk or the branch, at the distance where their ball paths are one.

    A merging ball crosses the plate at an angle, and no groove turns it. So in a merge, a rail
    with no side walls has guards.
    """

    def __init__(self, name: str, channel: Channel, distance: float, direction: int) -> None:
        """`direction` is 1 if the nose lies ahead, and -1 if it lies behind."""
        self.name, self.channel, self.distance, self.direction = name, channel, distance, direction
        bundle = channel.bundle
        if not channel.profiles.runs:
            raise RefusedError(
                f"The {name}'s wires do not hold the ball. Move them closer together."
            )
        self._own_run = self._run = self._run_of(channel)
        if direction < 0 and not _has_walls(self._run, distance):
            spec = replace(bundle.spec, guard_height=GUARD_HEIGHT * bundle.spec.ball_diameter)
            guarded = Bundle(bundle.route, spec, bundle.trims, bundle.cache)
            self._run = self._run_of(Channel(guarded))

    def way(self, path: SeatedPath, others: Floats) -> Way:
        """The rail's rows at the stations of its ball's `path`, beside the `others` ball."""
        bundle, (distances, frames, centres) = self.channel.bundle, path
        outline, offsets = self._run.at(distances), bundle.offsets(distances) @ (1, 1j)
        outline = np.broadcast_to(outline, (len(outline), len(distances)))
        walls = _has_walls(self._run, self.distance), self._run is not self._own_run
        rows = distances, frames, outline, offsets, centres, others
        return Way(bundle.spec, self._run, *rows, *walls)

    def mouth(self, way: Way, row: int) -> Floats:
        """(points, 3): the rail's own channel, at a row where the junction takes over from it."""
        rows = np.array([row])
        profile = self._own_run.at(way.distances[rows])[:-1]
        return way.frames.only(rows).place(as_pairs(profile))[:, 0]

    def room(self, distance: float, direction: int) -> float:
        """How far the channel keeps its facets, from a distance on."""
        start, end = self._run.distances[[0, -1]].clip(max=self.channel.bundle.route.length)
        return float(end - distance if direction > 0 else distance - start)

    def check_room(self, way: Way) -> None:
        """Refuses a way that the rail ends in, or changes its facets in."""
        (start, end), route = way.stretch, self.channel.bundle.route
        if start < -SAME_PLACE or end > route.length + SAME_PLACE:
            limit = "passes its start" if route.closed else "starts" if start < 0 else "ends"
            raise RefusedError(
                f"The {self.name} {limit} inside it. "
                "Move the junction, lengthen that rail, or bend the branch away sooner."
            )
        if min(self.room(start, -1), self.room(end, 1)) < -SAME_PLACE:
            raise RefusedError(
                f"The {self.name}'s wires start, end or change places inside it. "
                "Move that layout or trim, or the junction."
            )

    def _run_of(self, channel: Channel) -> Run:
        """The run that leads on from the toe toward the nose."""
        inside = self.distance + self.direction * SAME_PLACE
        for run in channel.profiles.runs if channel.bundle.spec.carries_ball else ():
            if run.distances[0] <= inside <= run.distances[-1] and len(set(run.section.pair)) == 2:
                return run
        raise RefusedError(
            "Both rails must carry the ball on two wires there. "
            "Remove the trim or fitting, add wires, or set Collider Shape to Channel."
        )


def toe_distances(toe: float, branch: Channel, *, is_split: bool) -> tuple[float, float]:
    """Along the trunk, which is given, and along the branch."""
    return toe, 0.0 if is_split else branch.bundle.route.length


def _has_walls(run: Run, distance: float) -> bool:
    """Whether the channel is closed, or open only between two walls above the ball's centre."""
    outline = run.at(np.array([distance]))[:, 0]
    tops = [outline[[right.top, left.top]] - outline[-1] for right, left in run.section.rims]
    return len(tops) < 2 and all(
        right.real > 0 > left.real and min(right.imag, left.imag) > 0 for right, left in tops
    )
