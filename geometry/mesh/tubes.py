"""Centre lines as round tubes with chamfered caps."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..numeric.frames import FORWARD, Frames
from ..numeric.polylines import Polylines, links_of
from ..numeric.upright import make_plain, rotate_about_forward, twist_between, twists
from ..numeric.vectors import Floats, Ints, columns, running_total
from .arrays import EMPTY, Mesh, check_vertex_budget
from .sweep import circle, skin, sweep

POINTED = 0.98  # A bevel of this share of the radius leaves no flat worth a face.
SMALLEST_BEVEL = 0.005


def build_tubes(lines: Polylines, diameter: float, sides: int, bevel: float = 0.0) -> Mesh:
    if not lines.counts:
        return EMPTY
    check_vertex_budget(len(lines.points) * sides, "Tube Sides")
    radius = diameter / 2
    pointed = bevel >= POINTED * radius
    bevel = radius if pointed else bevel * (bevel >= SMALLEST_BEVEL * radius)
    lines = _clear_of_ends(lines, 1.05 * bevel)
    chamfered = bool(bevel) and not pointed
    plan = _plan(lines.counts, lines.closed, chamfered)
    frames = _untwisted_frames(lines)
    rings, chord_lengths = columns(frames.rings, plan.points), lines.chords[0]
    lengths = chord_lengths[plan.points]

    # The end rings draw back by the bevel, which is cut inside the wire's length.
    caps = lines.links.caps
    cuts = np.minimum(bevel, chord_lengths[caps.chords] * plan.room)
    rings[:3, plan.shoulders] += columns(frames.table[FORWARD], caps.points) * (cuts * caps.inward)
    np.subtract.at(lengths, plan.cut_bands, cuts)
    topology = skin(plan.counts, lines.closed, sides, 1 + chamfered)
    if chamfered:
        rings[3:, topology.cap_rings] *= 1 - cuts / radius
        lengths[plan.chamfers] = cuts * 2**0.5
    return sweep(topology, circle(radius, sides), rings, lengths)


class _Plan(NamedTuple):
    """How rings follow from points. Each array but `points` has a row for each cap."""

    counts: tuple[int, ...]  # Of rings.
    points: Ints  # For each ring, then each cap.
    shoulders: Ints  # The last ring of full size.
    cut_bands: Ints  # The band that the bevel shortens.
    chamfers: Ints  # The band between the shoulder and the cap, if there is one.
    room: Floats  # The share of its chord that a bevel may take.


@lru_cache(maxsize=16)
def _plan(counts: tuple[int, ...], closed: tuple[bool, ...], chamfered: bool) -> _Plan:
    tips, chords, inward = links_of(counts, closed).caps
    repeats = np.ones(sum(counts), int)
    repeats[tips] += chamfered
    is_end = inward < 0
    shoulders = repeats.cumsum()[tips] - 1 - chamfered * is_end
    return _Plan(
        tuple(n + 2 * (chamfered and not each) for n, each in zip(counts, closed, strict=True)),
        np.concatenate([np.arange(len(repeats)).repeat(repeats), tips]),
        shoulders,
        shoulders - is_end,
        shoulders - ~is_end,
        0.96 / np.bincount(chords)[chords],  # Both ends of a line may cut into one chord.
    )


def _clear_of_ends(lines: Polylines, margin: float) -> Polylines:
    links, lengths = lines.links, lines.chords[0]
    if not np.count_nonzero(lengths[links.caps.chords] < margin):
        return lines
    along = running_total(lengths)[:-1]
    to_ends = np.minimum(
        along - along[links.firsts][links.line], along[links.lasts][links.line] - along
    )
    return lines.without((to_ends < margin) & links.open[links.line])


def _untwisted_frames(lines: Polylines) -> Frames:
    """Rings that hardly twist keep a tube's full girth. Each line starts level."""
    frames = Frames.facing(lines.points, lines.tangents(), np.float32)
    if make_plain(frames) is None:
        return frames
    links, across = lines.links, frames.across
    turned = running_total(twists(across))
    turned -= turned[links.firsts].repeat(lines.counts)
    if any(lines.closed):  # Spread what is left over, so that a closed line meets itself.
        lasts, firsts = links.lasts, links.firsts
        left = turned[lasts] + twist_between(across[..., lasts], across[..., firsts])
        left = ((left + np.pi) % (2 * np.pi) - np.pi) * ~links.open / lines.counts
        turned -= left[links.line] * (np.arange(len(turned)) - firsts[links.line])
    rotate_about_forward(frames, -turned)
    return frames
