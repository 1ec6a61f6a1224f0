"""The steel of a junction: its plate, and the flat stock that this and the blade are cut from."""

from dataclasses import replace

import numpy as np

from ..mesh.arrays import Mesh
from ..mesh.sweep import Profile, skin, sweep
from ..numeric.vectors import Floats, dot, norm, unit
from .junction import Junction

PLATE_THICKNESS = 0.04  # Ball diameters.
_SQUARE = Profile.of(np.array([(1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)]))


def plate(junction: Junction) -> Mesh:
    """From one outer floor wire to the other, just under the seated ball, in the trunk's space."""
    rows, radius = slice(junction.nose + 2), junction.trunk.ball_diameter / 2
    edges, bottoms = [], []
    for way in (junction.trunk, junction.branch):
        outer = way.wires[list(way.run.section.pair)].real.min(axis=0)
        places = np.array([outer, 0 * outer]) - 0.5j * way.ball_diameter
        edge, bottom = junction.place(way, places)[:, rows]
        edges.append(edge)
        bottoms.append(bottom)
    half_widths, up = (edges[1] - edges[0]) / 2, junction.trunk.frames.up[rows]
    up = unit(up - unit(half_widths) * dot(up, unit(half_widths))[:, None])
    middles = edges[0] + half_widths
    # Where one path is the lower, the plate keeps under that one.
    drops = np.minimum(dot(bottoms[0] - middles, up), dot(bottoms[1] - middles, up))
    half_thickness = PLATE_THICKNESS * radius
    centres = middles + up * (drops - half_thickness)[:, None]
    return strip(centres, half_widths, up * half_thickness, 4 * radius)


def strip(centres: Floats, across: Floats, up: Floats, girth: float) -> Mesh:
    """Flat stock along `centres`, with its half extents at each. `girth` scales its UVs."""
    if np.linalg.det([across[0], centres[1] - centres[0], up[0]]) < 0:
        across = -across
    topology = skin((len(centres),), (False,), 4, 1)
    assert topology.sharp_edges is not None
    sharp = topology.sharp_edges.copy()
    sharp[4 * len(centres) :] = True  # All but those round a row.
    rows = np.hstack([centres, across, up])[[*range(len(centres)), 0, -1]].T.astype(np.float32)
    lengths = norm(np.diff(centres, axis=0)) * _SQUARE.perimeter / girth
    return sweep(replace(topology, sharp_edges=sharp), _SQUARE, rows, lengths)
