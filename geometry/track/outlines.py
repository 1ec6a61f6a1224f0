"""The artist's curve as an outline that can be lofted."""

from collections.abc import Callable, Sequence

import numpy as np

from ..numeric.vectors import Bools, Complexes, Floats, Ints
from ..route.cubics import bezier_points, to_cubics
from ..route.spline import Spline
from .lofts import Outline

MOST_POINTS = 1000
CRISP_TURN = np.radians(29)  # A dodecagon has corners, and a finer polygon is shaded round.
STRAIGHT = 1e-4  # Radians.
SAME_POINT = 1e-4  # Of the curve's size.
FLAT = 0.01  # Of the curve's size.

Triangulator = Callable[[Complexes, Ints], Ints]
"""Fills the hull of points with (n, 3) counter-clockwise triangles, which keep the (n, 2) edges."""


class ProfileError(ValueError):
    """The curve cannot be a cross-section. Its arguments are what it does wrong, and the cure."""


def check_point_count(count: int) -> None:
    """Refuses a profile that is too detailed."""
    if count > MOST_POINTS:
        cause = f"has {count:,} points, and the limit is {MOST_POINTS:,}"
        raise ProfileError(cause, "Lower its Resolution, or simplify it.")


def outline_of(
    splines: Sequence[Spline], resolutions: Sequence[int], flipped: bool, fill: Triangulator
) -> Outline:
    """A curve's outline. Closed splines bound a solid or its holes; open ones face up as sheets."""
    sampled = [_sampled(*each) for each in zip(splines, resolutions, strict=True)]
    everything = np.vstack([np.empty((0, 3)), *sampled])
    sizes = np.ptp(everything, axis=0) if len(everything) else np.zeros(3)
    if sizes.min() > FLAT * sizes.max():
        raise ProfileError("is not flat", "Make it a 2D curve.")
    across, up = np.delete(range(3), (sizes <= FLAT * sizes.max()).nonzero()[0][-1])
    loops: list[Complexes] = []
    sheets: list[Complexes] = []
    for points, spline in zip(sampled, splines, strict=True):
        places = points[:, [across, up]] @ np.array([-1 if flipped else 1, 1j])
        line = _corners(places, spline.closed, SAME_POINT * sizes.max())
        if len(line) > 1:
            (loops if spline.closed and len(line) > 2 else sheets).append(line)
    if not loops + sheets:
        raise ProfileError("has no length", "Draw a line in it, or give it a scale.")
    check_point_count(sum(len(line) for line in loops + sheets))
    sheets = [line[::-1] if line[-1].real > line[0].real else line for line in sheets]
    return _outline(_oriented(loops) if loops else [], sheets, fill)


def _sampled(spline: Spline, resolution: int) -> Floats:
    """(n, 3), as Blender draws it. The last point of a closed spline lies on its first."""
    control = to_cubics(spline).control[..., :3]
    steps = np.arange(resolution) / resolution
    return np.vstack([bezier_points(control[:, None], steps).reshape(-1, 3), control[-1:, 3]])


def _corners(line: Complexes, closed: bool, tolerance: float) -> Complexes:
    """Without the points that are doubled, or that lie on a straight."""
    if not len(line):
        return line
    line = line[np.abs(np.diff(line, prepend=line[-1] if closed else np.inf)) > tolerance]
    return line[_turns(line, closed) > STRAIGHT] if len(line) > 2 else line


def _turns(line: Complexes, closed: bool) -> Floats:
    """Radians at each point. An end counts as a half turn."""
    chords = np.roll(line, -1) - line
    turns: Floats = np.abs(np.angle(chords * np.roll(chords, 1).conj()))
    if not closed:
        turns[[0, -1]] = np.pi
    return turns


def _oriented(loops: list[Complexes]) -> list[Complexes]:
    """With the solid on their left, and starting at the bottom, where a texture's seam is hid."""
    starts, ends = np.concatenate(loops), np.concatenate([np.roll(loop, -1) for loop in loops])
    apart = _parts(starts, ends)
    if (apart & apart.T).any():
        raise ProfileError("crosses itself", "Untangle it, or move its loops apart.")
    owners, oriented = np.arange(len(loops)).repeat([len(loop) for loop in loops]), []
    for number, loop in enumerate(loops):
        # Each other loop winds once round a point that it holds. A hole lies in an odd number.
        windings = _windings(starts, ends, loop[0]) * (owners != number)
        depth = np.abs(np.bincount(owners, windings)).round().sum()
        is_clockwise = (loop.conj() * np.roll(loop, -1)).imag.sum() < 0
        turned = loop[::-1] if is_clockwise != bool(depth % 2) else loop
        oriented.append(np.roll(turned, -turned.imag.argmin()))
    return oriented


def _windings(starts: Complexes, ends: Complexes, points: Complexes) -> Floats:
    """How many turns each segment makes round a point."""
    return np.angle((ends - points) * (starts - points).conj()) / (2 * np.pi)


def _caps(points: Complexes, edges: Ints, fill: Triangulator) -> Ints:
    """The triangles round which the loops wind."""
    triangles, (starts, ends) = fill(points, edges), points[edges.T]
    middles = points[triangles].mean(axis=1, keepdims=True)
    caps: Ints = triangles[_windings(starts, ends, middles).sum(axis=1) > 0.5]
    return caps


def _parts(starts: Complexes, ends: Complexes) -> Bools:
    """(segments, segments): whether the line through one has the other's ends on either side."""
    ways = (ends - starts).conj()[:, None]
    one, other = ((ways * (points - starts[:, None])).imag for points in (starts, ends))
    parts: Bools = one * other < -1e-12 * np.abs(ways) ** 4
    return parts


def _outline(loops: list[Complexes], sheets: list[Complexes], fill: Triangulator) -> Outline:
    points, edges = np.concatenate(loops + sheets), []
    crisp: list[bool] = []
    for number, line in enumerate(loops + sheets):
        closed, numbers = number < len(loops), len(crisp) + np.arange(len(line))
        edges += np.column_stack([numbers, np.roll(numbers, -1)])[: None if closed else -1].tolist()
        crisp += (_turns(line, closed) > CRISP_TURN).tolist()
    solid = sum(map(len, loops))  # The loops' points come first, and so do their edges.
    caps = _caps(points[:solid], np.array(edges[:solid]), fill) if loops else np.empty((0, 3), int)
    return Outline(
        tuple(points.tolist()),
        tuple(map(tuple, edges)),
        tuple(map(tuple, caps.tolist())),
        tuple(crisp),
    )
