"""For each side of a slab, the offsets at which a bend is too tight for it.

A narrow or raised strip is squared off whole, with the raised strips that it touches. A wide bed is
judged lane by lane, so its outer edge stays round under the strips that still are.
"""

from math import inf
from typing import NamedTuple

from .slabs import BULGE, LANE_WIDTH, Slab, bulge_reach
from .spec import TrackSpec

EDGE_ROOM = 0.15  # An edge this near a bend's centre counts as reaching it.
WIDEST_JOINT = 0.05  # Strips that are closer than this touch.


class BendLimits(NamedTuple):
    """Offsets from the route. A bend is too tight where its centre is nearer than any of them."""

    centres: frozenset[float]  # To the right, or if negative to the left.
    edges: frozenset[complex]  # Offset paths that would fold, as X + iZ.


def reach_of(spec: TrackSpec) -> float:
    """No bend with a larger radius is too tight for anything."""
    corners = (
        complex(abs(strip.offset) + strip.width / 2, max(-strip.bottom, strip.top))
        for strip in spec.strips
    )
    return max(map(abs, corners), default=0.0) + max(spec.min_sweep_radius, 2 * EDGE_ROOM)


def limits_of(
    spec: TrackSpec, slabs: tuple[Slab, ...], lane: Slab
) -> tuple[BendLimits, BendLimits]:
    """The limits of a lane's left side and its right, among the `slabs` as they were given."""
    whole = next(slab for slab in slabs if slab.slot == lane.slot)
    left, right = (_side(spec, slabs, whole, lane, side) for side in (-1, 1))
    return left, right


def _side(
    spec: TrackSpec, slabs: tuple[Slab, ...], whole: Slab, lane: Slab, side: int
) -> BendLimits:
    edge, radius = lane.right if side > 0 else lane.left, spec.min_sweep_radius
    own_edges = _edges([edge], lane.bottom, lane.top)
    neighbour, gap = _beside(whole, slabs, side)
    if whole.strip.spaced and gap < bulge_reach(spec) / 2:
        # Planks keep their gap to a rail by turning as it does.
        centres, edges = _side(spec, slabs, neighbour, neighbour, -side)
        return BendLimits(centres, edges | own_edges)
    if whole.width <= LANE_WIDTH + BULGE * radius or _is_raised(whole, slabs):
        return _together(_touching(whole, slabs), radius)
    if whole.strip.spaced:
        return BendLimits(_centres([(whole.middle.real, side)], radius), own_edges)

    # Squaring moves an edge outward, so on the inside of a bend it would part from a neighbour,
    # and on the outside it would poke through one that is still round.
    middle = edge - side * min(lane.width, LANE_WIDTH) / 2
    if abs(edge - whole.middle.real) < whole.width / 2 - EDGE_ROOM:
        return BendLimits(_centres([(middle, -side)], radius), own_edges)
    if gap < WIDEST_JOINT:
        shared = _together(_touching(neighbour, slabs), radius).centres
        return BendLimits(frozenset(centre for centre in shared if centre * side < 0), own_edges)
    return BendLimits(_centres([(middle, -side), (middle, side)], radius), own_edges)


def _beside(slab: Slab, slabs: tuple[Slab, ...], side: int) -> tuple[Slab, float]:
    """The nearest continuous strip on that side and level, and the gap; itself and inf if none."""
    found = [
        (other, slab.gap_beside(other))
        for other in slabs
        if not other.strip.spaced
        and other.is_level_with(slab)
        and slab.gap_beside(other) > -WIDEST_JOINT
        and side * (other.middle - slab.middle).real > 0
    ]
    return min(found, key=lambda pair: pair[1], default=(slab, inf))


def _is_raised(slab: Slab, slabs: tuple[Slab, ...]) -> bool:
    """Whether it stands higher than the bed, which is the lowest strip under the route."""
    beds = [other.top for other in slabs if other.left < 0 < other.right]
    return not slab.strip.spaced and slab.top > min(beds, default=slab.bottom) + WIDEST_JOINT / 10


def _touching(slab: Slab, slabs: tuple[Slab, ...]) -> list[Slab]:
    group = [slab]
    if _is_raised(slab, slabs):
        raised = [other for other in slabs if _is_raised(other, slabs)]
        for member in group:  # It grows as it goes.
            group.extend(
                other
                for other in raised
                if member.gap_beside(other) < WIDEST_JOINT
                and max(member.bottom, other.bottom) < min(member.top, other.top) + WIDEST_JOINT
                and other not in group
            )
    return group


def _together(group: list[Slab], radius: float) -> BendLimits:
    rightmost = max(slab.right - min(slab.width, LANE_WIDTH) / 2 for slab in group)
    leftmost = min(slab.left + min(slab.width, LANE_WIDTH) / 2 for slab in group)
    sides = [side for slab in group for side in (slab.left, slab.right)]
    return BendLimits(
        _centres([(rightmost, 1), (leftmost, -1)], radius),
        _edges(sides, min(slab.bottom for slab in group), max(slab.top for slab in group)),
    )


def _centres(lanes: list[tuple[float, int]], radius: float) -> frozenset[float]:
    """Each lane is its middle, and the side that it bends toward."""
    centres = ((middle + side * radius, side) for middle, side in lanes)
    return frozenset(round(centre, 4) for centre, side in centres if centre * side > 0)


def _edges(sides: list[float], bottom: float, top: float) -> frozenset[complex]:
    return frozenset(
        complex(round(x + room, 4), round(z, 4))
        for x in sides
        for room in (-EDGE_ROOM, EDGE_ROOM)
        if (x + room) * room > 0
        for z in (bottom - EDGE_ROOM, top + EDGE_ROOM)
    )
