"""Welds the colliders of rails that meet or branch, and each channel to its fittings.

An engine smooths a ball's way over an edge that two faces share. Where a face merely starts, even
flush with the last, it throws the ball into the air.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, compress
from math import cos, radians
from typing import NamedTuple

import numpy as np
from mathutils.kdtree import KDTree

from ..geometry.channel.seat import MAX_LEDGE
from ..geometry.junction.junction import LONGEST
from ..geometry.numeric.neighbours import near_pairs
from ..geometry.numeric.tolerances import WELD
from ..geometry.numeric.vectors import Floats, Ints, in_use, lowest_twins, norm, onto_chords
from .assets import Asset, Collider

MEETING = 0.1  # Ball diameters. Two ends meet if their seats are this close, and face each other.
FACING = cos(radians(30))
MOUTH_REACH = 3  # Ball diameters from its seat, within which an end has its rims.


class End(NamedTuple):
    """Where a ball enters or leaves one of the assets."""

    asset: int
    marker: str  # Empty on a trunk, which a branch meets between its ends.
    seat: Floats
    outward: Floats


Joint = tuple[End, End]
Edge = tuple[int, int]  # Two vertices.


def find_joints(assets: Sequence[Asset]) -> list[Joint]:
    """Every pair of ends that meet, of two rails or of one, and every branch with its trunk."""
    ends = [
        end
        for number, asset in enumerate(assets)
        if asset.channel or asset.host
        for end in _ends(number, asset)
    ]
    tree = KDTree(len(ends))
    for index, end in enumerate(ends):
        tree.insert(end.seat, index)
    tree.balance()
    joints = [
        (end, ends[other])
        for index, end in enumerate(ends)
        for _, other, _ in tree.find_range(end.seat, MEETING * assets[end.asset].ball_diameter)
        if other > index and -end.outward @ ends[other].outward > FACING
    ]
    toes = (end for end in ends if end.marker in assets[end.asset].toes)
    return joints + [(toe, side) for toe in toes for side in _sides_at(toe, assets)]


def _sides_at(toe: End, assets: Sequence[Asset]) -> Iterator[End]:
    """The other rails whose paths pass through a branch's end."""
    for number, asset in enumerate(assets):
        for path in asset.paths if number != toe.asset and (asset.channel or asset.host) else ():
            _, apart = onto_chords(toe.seat - path.points[:-1], np.diff(path.points, axis=0))
            if apart.min() < MEETING * asset.ball_diameter:
                yield End(number, "", toe.seat, -toe.outward)


def can_weld(assets: Sequence[Asset], joint: Joint) -> bool:
    """One shape has one set of physics values."""
    return len({channel.physics for end in joint if (channel := assets[end.asset].channel)}) == 1


def weld_joints(assets: Sequence[Asset], joints: Sequence[Joint]) -> list[Asset]:
    """The assets, where the first of each chain has all its channels, and is the others' host."""
    joints = [joint for joint in joints if can_weld(assets, joint)]
    links = np.array([[end.asset for end in joint] for joint in joints], int).reshape(-1, 2)
    firsts = lowest_twins(len(assets), links.T).tolist()
    chains: dict[int, dict[int, Asset]] = defaultdict(dict)
    chain_joints: dict[int, list[Joint]] = defaultdict(list)
    for number, first in enumerate(firsts):
        chains[first][number] = assets[number]
    for joint in joints:
        chain_joints[firsts[joint[0].asset]].append(joint)

    welded = []
    for number, (asset, first) in enumerate(zip(assets, firsts, strict=True)):
        others = tuple(each for each in asset.colliders if each is not asset.channel)
        if asset.channel is None:
            welded.append(asset)
        elif first == number:
            shape = _one_shape(chains[first], chain_joints[first])
            _, *guests = chains[first].values()
            paths = tuple(path for guest in guests for path in guest.paths)
            welded.append(replace(asset, colliders=(shape, *others), guest_paths=paths))
        else:
            welded.append(replace(asset, colliders=others, host=assets[first]))
    return welded


def mouth_edges(asset: Asset, end: End) -> Floats:
    """(edges, 2, 3): the open row of the asset's channel at one of its ends."""
    if asset.channel is None:
        return np.empty((0, 2, 3))
    positions = asset.channel.positions
    edges, _ = _channel_and_bars(_Sheet(asset.channel.triangles).mouth(positions, end, asset))
    return positions[np.array(edges, int).reshape(-1, 2)]


def _ends(number: int, asset: Asset) -> list[End]:
    """Those of every path that is too long for its two ends to be taken for a joint."""
    return [
        End(number, name, path.points[index], path.forwards[index] * (1 if index else -1))
        for name, path, index in asset.markers()
        if norm(np.diff(path.points, axis=0)).sum() > 2 * MEETING * asset.ball_diameter
    ]


@dataclass
class _Sheet:
    """One channel's triangles, on the vertices of the whole chain."""

    triangles: Ints

    def mouth(self, positions: Floats, end: End, asset: Asset) -> list[Edge]:
        """The edges of the channel's first or last row, each as its triangle runs along it."""
        offsets = positions[self.triangles] - end.seat
        in_row = np.abs(offsets @ end.outward) < 2 * WELD * asset.unit
        in_row &= norm(offsets) < MOUTH_REACH * asset.ball_diameter + asset.guard_height
        is_edge = in_row & np.roll(in_row, -1, axis=1)
        starts, stops = self.triangles[is_edge], np.roll(self.triangles, -1, axis=1)[is_edge]
        edges = set(zip(starts.tolist(), stops.tolist(), strict=True))
        return sorted(edge for edge in edges if edge[::-1] not in edges)

    def split(self, edge: Edge, vertices: Sequence[int]) -> None:
        """Fans the edge's triangle out over `vertices`, which lie along the edge in order."""
        following = np.roll(self.triangles, -1, axis=1)
        row, corner = np.argwhere((self.triangles == edge[0]) & (following == edge[1]))[0]
        apex, chain = self.triangles[row, corner - 1], [edge[0], *vertices, edge[1]]
        fan = np.column_stack([chain[:-1], chain[1:], np.full(len(chain) - 1, apex)])
        self.triangles = np.vstack([np.delete(self.triangles, row, axis=0), fan])


def _one_shape(chain: Mapping[int, Asset], joints: Sequence[Joint]) -> Collider:
    """The channels of a chain of assets, sewn to each other and to their fittings' bars."""
    channels = [asset.channel for asset in chain.values() if asset.channel]
    positions = np.concatenate([channel.positions for channel in channels])
    starts = accumulate((len(channel.positions) for channel in channels), initial=0)
    sheets = {
        number: _Sheet(channel.triangles + start)
        for number, channel, start in zip(chain, channels, starts, strict=False)
    }

    def sew(ends: Joint, mouths: Sequence[list[Edge]]) -> list[Edge]:
        tolerance = MAX_LEDGE * chain[ends[0].asset].unit
        sides = [sheets[end.asset] for end in ends]
        return _sew(sides, mouths, positions, tolerance) if all(mouths) else []

    def mouth(end: End) -> list[Edge]:
        return sheets[end.asset].mouth(positions, end, chain[end.asset])

    twins = []
    for joint in joints:
        if joint[1].marker:
            twins += sew(joint, [mouth(end) for end in joint])
        else:
            sides = [sheets[end.asset] for end in joint]
            twins += _shared_row(sides, positions, joint[0].seat, chain[joint[0].asset])
    for end in (end for number, asset in chain.items() for end in _ends(number, asset)):
        twins += sew((end, end), _channel_and_bars(mouth(end)))

    triangles = np.concatenate([sheet.triangles for sheet in sheets.values()])
    if twins:
        triangles = lowest_twins(len(positions), np.array(twins).T)[triangles]
        # Blender hangs on a face that has a vertex twice.
        triangles = triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)]
    vertices, renumbered = in_use(triangles, len(positions))
    return replace(channels[0], positions=positions[vertices], triangles=renumbered[triangles])


def _shared_row(
    sheets: Sequence[_Sheet], positions: Floats, toe: Floats, asset: Asset
) -> list[Edge]:
    """The twins where a branch's collider starts. Its trunk's runs up to that very row."""
    branch, trunk = (
        vertices[norm(positions[vertices] - toe) < (LONGEST + MOUTH_REACH) * asset.ball_diameter]
        for vertices in (np.unique(sheet.triangles) for sheet in sheets)
    )
    near, far = near_pairs(positions[branch] - toe, positions[trunk] - toe, asset.unit)
    is_twin = norm(positions[branch[near]] - positions[trunk[far]]) < WELD * asset.unit
    return list(zip(branch[near[is_twin]].tolist(), trunk[far[is_twin]].tolist(), strict=True))


def _channel_and_bars(mouth: list[Edge]) -> tuple[list[Edge], list[Edge]]:
    """Parts the edges that hang together with the first, which is the channel's, from the rest."""
    if not mouth:
        return [], []
    vertices, edges = np.unique(mouth, return_inverse=True)
    edges = edges.reshape(-1, 2)
    is_apart = lowest_twins(len(vertices), edges.T)[edges[:, 0]] > 0
    return list(compress(mouth, ~is_apart)), list(compress(mouth, is_apart))


def _sew(
    sheets: Sequence[_Sheet],
    mouths: Sequence[list[Edge]],
    positions: Floats,
    tolerance: float,
) -> list[Edge]:
    """Returns the vertices that coincide, and splits each edge that the other mouth stops on."""
    ours, theirs = (np.unique(mouth) for mouth in mouths)
    apart = norm(positions[ours, None] - positions[theirs])
    # Only mutual nearest pairs merge, so no edge collapses.
    is_twin = (apart == apart.min(axis=0)) & (apart == apart.min(axis=1, keepdims=True))
    is_twin &= apart < tolerance
    strays = theirs[~is_twin.any(axis=0)], ours[~is_twin.any(axis=1)]
    for sheet, mouth, others in zip(sheets, mouths, strays, strict=True):
        for edge, vertices in _on_edges(mouth, others, positions, tolerance):
            sheet.split(edge, vertices)
    near, far = is_twin.nonzero()
    return list(zip(ours[near].tolist(), theirs[far].tolist(), strict=True))


def _on_edges(
    edges: list[Edge], vertices: Ints, positions: Floats, tolerance: float
) -> Iterator[tuple[Edge, list[int]]]:
    """Each edge that some of `vertices` lie on, with those in order. The nearest edge counts."""
    starts, stops = positions[np.array(edges).T, None]
    shares, apart = onto_chords(positions[vertices] - starts, stops - starts)
    is_on = (apart == apart.min(axis=0)) & (apart < tolerance) & (shares > 0) & (shares < 1)
    for edge, found, along in zip(edges, is_on, shares, strict=True):
        if found.any():
            yield edge, vertices[found][along[found].argsort()].tolist()
