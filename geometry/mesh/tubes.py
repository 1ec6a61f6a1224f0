"""Centre lines as round tubes with chamfered caps."""

from dataclasses import dataclass, fields, replace

import numpy as np

from ..cache import read_only, shared_while_in_use
from ..numeric.frames import Frames
from ..numeric.polylines import Links, Polylines
from ..numeric.upright import make_plain, rotate_about_forward, twist_between, twists
from ..numeric.vectors import Floats, Ints, columns, dot, running_total
from .arrays import EMPTY, Mesh, check_vertex_budget
from .sweep import Skin, circle, skin, sweep
from .sweepable import sweepable

POINTED = 0.98  # A bevel of this share of the radius leaves no flat worth a face.
SMALLEST_BEVEL = 0.005
SOFT_BEVEL = 0.35  # Up to this share of the radius, a chamfer may be shaded as if it were round.
MAX_TURN = np.radians(20)  # A sharper corner would pinch the tube.


def build_tubes(lines: Polylines, diameter: float, sides: int, bevel: float = 0.0) -> Mesh:
    """One watertight tube for each line, `as_swept`. Bevels lie within its length."""
    if not lines.counts:
        return EMPTY
    check_vertex_budget(len(lines.points) * sides, "Tube Sides")
    radius = diameter / 2
    lines, bevel = as_swept(lines, diameter, bevel), _usable(bevel, radius)
    chamfered = 0 < bevel < radius
    frames, chord_lengths = _untwisted_frames(lines), lines.chords[0]
    tubes = _tube_skin(lines.links, sides, chamfered)
    rows, lengths = columns(frames.rows, tubes.sources), chord_lengths[tubes.sources]

    tips, tip_chords, inward = lines.links.caps
    cuts = np.minimum(bevel, chord_lengths[tip_chords] * tubes.bevel_room)
    rows[:3, tubes.shoulders] += frames.forward[tips].T * (cuts * inward)
    # A band's length is stored at the first of its two rows.
    np.subtract.at(lengths, np.minimum(tubes.shoulders, tubes.shoulders + inward), cuts)
    normals = None
    if chamfered and bevel <= SOFT_BEVEL * radius:
        normals = _normal_rows(tubes, rows, frames.forward[tips].T * -inward)
    if chamfered:
        rows[3:, tubes.cap_rows] *= 1 - cuts / radius
        lengths[np.minimum(tubes.cap_rows, tubes.shoulders)] = cuts * 2**0.5
    return sweep(tubes, circle(radius, sides), rows, lengths, normals)


def _normal_rows(tubes: Skin, rows: Floats, outward: Floats) -> Floats:
    """Radial along a tube, and `outward` over each cap. The chamfer blends the two."""
    normals = rows.copy()
    normals[:3] = normals[3:, tubes.cap_rows] = 0
    normals[:3, tubes.cap_rows] = normals[:3, tubes.row_count :] = outward
    return normals


def as_swept(lines: Polylines, diameter: float, bevel: float) -> Polylines:
    """The lines as their tubes follow them."""
    radius = diameter / 2
    bevel = _usable(bevel, radius)
    return _square_ended(sweepable(lines, radius, MAX_TURN, bevel), radius, bevel)


def _usable(bevel: float, radius: float) -> float:
    """The bevel, with one near either limit put at that limit."""
    return radius if bevel >= POINTED * radius else bevel * (bevel >= SMALLEST_BEVEL * radius)


@dataclass(frozen=True, eq=False, kw_only=True)
class _TubeSkin(Skin):
    """A skin that knows how its rows follow from the lines' points."""

    sources: Ints  # The point of each row, then of each cap's centre.
    shoulders: Ints  # For each cap, the nearest row of full size.
    bevel_room: Floats  # For each cap, the share of its chord that the bevel may take.


@shared_while_in_use
def _tube_skin(links: Links, sides: int, chamfered: bool) -> _TubeSkin:
    tips, tip_chords, inward = links.caps
    repeats = np.ones(len(links.line), int)
    repeats[tips] += chamfered  # Such an end has two rows: its shoulder, and the rim of its cap.
    counts = np.add.reduceat(repeats, links.firsts)
    plain = skin(tuple(counts.tolist()), tuple((~links.open).tolist()), sides, 1 + chamfered)
    tubes = _TubeSkin(
        **{field.name: getattr(plain, field.name) for field in fields(plain)},
        sources=np.append(np.arange(len(repeats)).repeat(repeats), tips),
        shoulders=plain.cap_rows + inward * chamfered,
        bevel_room=0.96 / np.bincount(tip_chords)[tip_chords],  # Two caps may share one chord.
    )
    return read_only(tubes)


def _square_ended(lines: Polylines, radius: float, bevel: float) -> Polylines:
    """An end with no room to face its true direction is cut square to its chord instead."""
    if lines.end_directions is None:
        return lines
    chords, (lengths, _, leaving) = lines.links.end_chords, lines.chords
    # Half of each chord is this end's, less the next row's lean. Tilting a row makes it lean too.
    room = lengths[chords] / 2 - (radius * lines.sharpest + bevel)
    most_tilt = np.minimum(np.arctan(room / (radius + bevel)), MAX_TURN / 2)
    fits = (room > 0) & (dot(lines.end_directions, leaving[chords]) >= np.cos(most_tilt))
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
