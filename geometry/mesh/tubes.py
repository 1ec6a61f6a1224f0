"""Centre lines as round tubes with chamfered caps."""

from dataclasses import replace

import numpy as np

from ..numeric.frames import Frames
from ..numeric.polylines import Polylines
from ..numeric.upright import make_plain, rotate_about_forward, twist_between, twists
from ..numeric.vectors import angle_between, columns, running_total
from .arrays import EMPTY, Mesh, check_vertex_budget
from .sweep import circle, skin, sweep
from .sweepable import sweepable

POINTED = 0.98  # A bevel of this share of the radius leaves no flat worth a face.
SMALLEST_BEVEL = 0.005
MAX_TURN = np.radians(20)  # A sharper corner would pinch the tube.


def build_tubes(lines: Polylines, diameter: float, sides: int, bevel: float = 0.0) -> Mesh:
    """One watertight tube for each line, made `sweepable` first. Bevels lie within its length."""
    if not lines.counts:
        return EMPTY
    check_vertex_budget(len(lines.points) * sides, "Tube Sides")
    radius = diameter / 2
    pointed = bevel >= POINTED * radius
    bevel = radius if pointed else bevel * (bevel >= SMALLEST_BEVEL * radius)
    chamfered = bool(bevel) and not pointed
    lines = _square_ended(sweepable(lines, radius, MAX_TURN, bevel), radius, bevel)
    frames, chord_lengths = _untwisted_frames(lines), lines.chords[0]

    # A chamfered end has two rows: the shoulder, of full size, and the rim of the cap.
    tips, tip_chords, inward = lines.links.caps
    counts = np.array(lines.counts) + 2 * chamfered * lines.links.open
    topology = skin(tuple(counts.tolist()), lines.closed, sides, 1 + chamfered)
    repeats = np.ones(len(lines.points), int)
    repeats[tips] += chamfered
    sources = np.append(np.arange(len(repeats)).repeat(repeats), tips)  # Rows, then caps' centres.
    rows, lengths = columns(frames.rings, sources), chord_lengths[sources]
    rims = topology.cap_rings
    shoulders = rims + inward * chamfered

    # Both bevels of a line with just one chord have to fit in it.
    alone = np.bincount(tip_chords)[tip_chords] > 1
    cuts = np.minimum(bevel, np.where(alone, 0.48 * chord_lengths[tip_chords], bevel))
    rows[:3, shoulders] += frames.forward[tips].T * (cuts * inward)
    # A band's length is stored at the first of its two rows.
    np.subtract.at(lengths, np.minimum(shoulders, shoulders + inward), cuts)
    if chamfered:
        rows[3:, rims] *= 1 - cuts / radius
        lengths[np.minimum(rims, shoulders)] = cuts * 2**0.5
    return sweep(topology, circle(radius, sides), rows, lengths)


def _square_ended(lines: Polylines, radius: float, bevel: float) -> Polylines:
    """An end with no room to face its true direction is cut square to its chord instead."""
    if lines.end_directions is None:
        return lines
    links, (lengths, _, leaving) = lines.links, lines.chords
    chords = links.end_chords
    leans = lines.leans[chords] + lines.leans[links.following[chords]]
    room = (lengths[chords] - radius * leans) / 2 - bevel  # The other end may want half.
    tilts = angle_between(lines.end_directions, leaving[chords])
    fits = tilts <= np.minimum(np.arctan(room / (radius + bevel)), MAX_TURN / 2)
    if fits.all():
        return lines
    return replace(lines, end_directions=np.where(fits[..., None], lines.ends, leaving[chords]))


def _untwisted_frames(lines: Polylines) -> Frames:
    """Rows that hardly twist keep a tube's full girth. Each line starts level."""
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
