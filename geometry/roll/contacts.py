"""Where the wires can touch the ball, and which gaps between them are openings."""

from collections.abc import Iterator
from math import radians, tau
from typing import NamedTuple

import numpy as np

from ..channel.runs import Run
from ..channel.section import Section
from ..numeric.tolerances import TINY, WELD
from ..numeric.vectors import Bools, Complexes, Floats
from .path import BallPath

SPIN_SHARE = 0.4  # A solid ball's moment of inertia, over its mass and its radius squared.
WIDEST_PAIR = radians(168)  # Between two contacts. Any wider, and the ball would only spin.
LONE_WIRE = radians(0.5)  # One wire counts as two, this far either side of it.
FLAT = radians(12)  # So does a flap, whose wings keep the ball from rolling off.
TINY_GAP = 1e-3  # Radians. A gap of no width at all would be taken for padding.


def spin_ratio(apart: Floats) -> Floats:
    """The speed of a rolling ball's surface over its own, on contacts so many radians apart.

    It turns about the chord between them, which lies radius · cos(apart / 2) from its centre.
    """
    return 1 / np.cos(np.minimum(apart, WIDEST_PAIR) / 2)


def inertia(apart: Floats) -> Floats:
    """A rolling ball's kinetic energy over that of a sliding one."""
    return 1 + SPIN_SHARE * np.square(spin_ratio(apart))


class _Gap(NamedTuple):
    """From one contact to the next, at each station of a run."""

    start: Floats  # The angle of the first.
    is_open: Bools | bool = False
    shelter: Floats | float = np.inf  # Of an opening: how far the ball can rise between guards.
    is_guarded: bool = False  # It starts or ends at a guard.


class Contacts:
    """The wires round the ball at each station, and the gaps between them, counter-clockwise.

    A ball pressed into a closed gap rolls on its two wires. The last gap is the floor, so the last
    angle is the first a full turn on. Where there are fewer wires, the first gaps have no width.
    A guard that the ball can lean on counts as a wire.
    """

    def __init__(self, path: BallPath) -> None:
        self.path, count = path, len(path.distances)
        radius = path.channel.bundle.spec.ball_diameter / 2
        inside = path.distances.clip(path.distances[0] + WELD / 4, path.distances[-1] - WELD / 4)
        wires = path.channel.bundle.offsets(inside) @ (1, 1j)
        angles = np.angle(1j * (wires - path.offsets))
        self.headroom = np.full(count, np.inf)  # Rail units to the nearest facet overhead.
        # On a flap the ball has nothing overhead, and its one contact is straight below it.
        flap = slice(inside.searchsorted(path.runs[0].distances[0]))
        down = np.angle(1j * path.gravity[flap])
        seats = [(flap, [_Gap(down + FLAT, is_open=True), _Gap(down + tau - FLAT)])]
        for run in path.runs:
            on = slice(*inside.searchsorted(run.distances[[0, -1]]))
            outline = run.at(inside[on])
            profile = outline[:-1] - outline[-1]
            seats.append((on, list(_gaps(run.section, profile, angles[:, on], radius))))
            self.headroom[on] = _height_overhead(run, profile) - radius

        gaps = max(len(found) for _, found in seats)
        self.angles = np.linspace(0, tau, gaps + 1)[:, None].repeat(count, axis=1)  # (gaps + 1, n)
        self.angles[-2] = tau - 1  # An ordinary floor, for stretches that have none.
        self.is_open = np.zeros((gaps, count), bool)
        self.is_seated, self.has_guard = np.zeros((2, count), bool)
        self.shelter = np.full(count, np.inf)  # Rail units that the ball can rise between guards.
        for on, found in seats:
            self._seat(on, found)
        self.shelter[~self.is_open.any(axis=0)] = 0
        self.is_pair = ~self.is_open & (np.diff(self.angles, axis=0) > 0)  # Gaps to roll on.
        self.has_wall = self.is_seated & self.is_pair[:-1].any(axis=0)
        self.floor_inertia = inertia(self.angles[-1] - self.angles[-2])

    def _seat(self, on: slice, gaps: list[_Gap]) -> None:
        """Fills in the stations of one run."""
        self.angles[:-1, on], self.angles[-1, on] = gaps[0].start, gaps[0].start + tau
        for row, gap in enumerate(gaps, start=len(self.is_open) - len(gaps)):
            self.angles[row, on], self.is_open[row, on] = gap.start, gap.is_open
            self.shelter[on] = np.minimum(self.shelter[on], gap.shelter)
        self.is_seated[on], self.has_guard[on] = True, any(gap.is_guarded for gap in gaps)


def _gaps(section: Section, profile: Complexes, angles: Floats, radius: float) -> Iterator[_Gap]:
    """One run's gaps, from its profile about the ball's centre and the angle of every wire."""
    wires, joins = zip(*section.joins, strict=True)
    first = angles[wires[0]]
    if len(wires) == 1:
        around, joins = first + np.array([[LONE_WIRE], [tau - LONE_WIRE]]), ("OPEN", "CORNER")
    else:
        around = first + (angles[list(wires)] - first) % tau
    rims = iter(section.rims)
    for start, end, join in zip(around, [*around[1:], around[0] + tau], joins, strict=True):
        if join != "OPEN":
            yield _Gap(start)
            continue
        before, after = next(rims)
        if before.top == before.foot and after.top == after.foot:
            yield _Gap(start, True, 0.0)
        else:
            yield from _guarded_gaps((start, end), profile[[*before]], profile[[*after]], radius)


def _guarded_gaps(
    angles: tuple[Floats, Floats], before: Complexes, after: Complexes, radius: float
) -> Iterator[_Gap]:
    """An opening between two angles, less what its guards take. A rim is its foot and its top."""
    (start, end), (feet, tops) = angles, np.stack([before, after], axis=1)
    # A guard closes an opening where it comes within a ball's width of the other side.
    apart_in_height = np.maximum(feet.imag.max(axis=0) - tops.imag.min(axis=0), 0)
    is_open = np.hypot((feet[0] - feet[1]).real, apart_in_height) > 2 * radius - WELD
    shelter = np.maximum(tops.imag - np.maximum(feet.imag, 0), 0).min(axis=0)
    most = (end - start) / 2
    if (turn := _turn_to_guard(start, tops[0] - feet[0], 1, radius)).any():
        yield _Gap(start, is_guarded=True)
        start = start + turn.clip(TINY_GAP, most)
    yield _Gap(start, is_open, np.where(is_open, shelter, np.inf))
    if (turn := _turn_to_guard(end, tops[1] - feet[1], -1, radius)).any():
        yield _Gap(end - turn.clip(TINY_GAP, most), is_guarded=True)


def _turn_to_guard(angle: Floats, wall: Complexes, side: int, radius: float) -> Floats:
    """The angle from a ball's contact with a facet to that with the `wall` which stands on it.

    It is 0 if the wall does not lean toward the ball. `side` is 1 on the right, and -1 on the left.
    """
    wall = wall * np.exp(-1j * angle)  # Along the facet, and off it.
    to_face = np.arctan2(wall.imag, side * wall.real)
    to_top = np.arccos((1 - wall.imag / radius).clip(-1, 1))  # A low wall meets it with its edge.
    return np.minimum(to_face, to_top).clip(min=0)


def _height_overhead(run: Run, profile: Complexes) -> Floats:
    """From the ball's centre to the nearest facet that faces down on it."""
    starts, ends = profile[run.edges.T]
    along = ends - starts
    shares = -(starts * along.conj()).real / (np.abs(along) ** 2 + TINY)
    nearest = starts + shares.clip(0, 1) * along
    return np.where(nearest.imag > WELD, np.abs(nearest), np.inf).min(axis=0)
