"""Centre lines as round tubes with chamfered caps."""

import numpy as np

from .lines import Lines
from .mesh import EMPTY, Mesh, check_vertex_budget
from .sweep import circle, skin, sweep
from .upright import plain_axes, rolled, twist_between, twists
from .vectors import Floats, running_total

POINTED = 0.98  # A bevel of this share of the radius leaves no flat worth a face.
SMALLEST_BEVEL = 0.005


def build_tubes(lines: Lines, diameter: float, sides: int, bevel: float = 0.0) -> Mesh:
    if not lines.counts:
        return EMPTY
    check_vertex_budget(len(lines.points) * sides, "Tube Sides")
    radius = diameter / 2
    pointed = bevel >= POINTED * radius
    bevel = radius if pointed else bevel * (bevel >= SMALLEST_BEVEL * radius)
    lines = _clear_of_ends(lines, 1.05 * bevel)
    links, lengths, tangents = lines.links, lines.chords[0].copy(), lines.tangents()
    rights, ups = _untwisted_axes(lines, tangents.astype(np.float32))
    rings = np.concatenate([lines.points.T, rights.T, ups.T], dtype=np.float32)

    # The end rings draw back by the bevel, which is cut inside the wire's length.
    caps, cap_chords, inward = links.caps
    sharing = np.bincount(cap_chords)[cap_chords]  # Both ends of a line may cut into one chord.
    cuts = np.minimum(bevel, 0.96 * lengths[cap_chords] / sharing)
    tips = rings.take(caps, axis=1)
    rings[:3, caps] = tips[:3] + tangents.T.take(caps, axis=1) * (cuts * inward)
    np.subtract.at(lengths, cap_chords, cuts)

    counts = lines.counts
    chamfered = bool(bevel) and not pointed
    if chamfered:
        counts = tuple(n + 2 * (not closed) for n, closed in zip(counts, lines.closed, strict=True))
        repeats = np.ones(len(lengths), int)
        repeats[caps] = 2
        sources = np.arange(len(lengths)).repeat(repeats)
        rings, lengths = rings.take(sources, axis=1), lengths.take(sources)
    topology = skin(counts, lines.closed, sides, 1 + chamfered)
    if chamfered:
        tips[3:] *= 1 - cuts / radius
        rings[:, topology.cap_rings] = tips
        lengths[topology.cap_rings - (inward < 0)] = cuts * 2**0.5
    return sweep(topology, circle(radius, sides), rings, lengths, tips[:3].T)


def _clear_of_ends(lines: Lines, margin: float) -> Lines:
    links, lengths = lines.links, lines.chords[0]
    if not np.count_nonzero(lengths[links.caps.chords] < margin):
        return lines
    along = running_total(lengths)[:-1]
    to_ends = np.minimum(
        along - along[links.firsts][links.line], along[links.lasts][links.line] - along
    )
    return lines.without((to_ends < margin) & links.open[links.line])


def _untwisted_axes(lines: Lines, tangents: Floats) -> tuple[Floats, Floats]:
    """Rings that hardly twist keep a tube's full girth. Each line starts level."""
    links = lines.links
    rights, ups, steep = plain_axes(tangents)
    if steep is None:
        return rights, ups
    turned = running_total(twists(rights, ups))
    turned -= turned[links.firsts][links.line]
    if any(lines.closed):  # Spread what is left over, so that a closed line meets itself.
        lasts, firsts = links.lasts, links.firsts
        left = turned[lasts] + twist_between(rights[lasts], ups[lasts], rights[firsts], ups[firsts])
        left = ((left + np.pi) % (2 * np.pi) - np.pi) * ~links.open / lines.counts
        turned -= left[links.line] * (np.arange(len(turned)) - firsts[links.line])
    return rolled(rights, ups, -turned)
