"""The steel of a junction: its plate and kerbs, and the flat stock that they are cut from."""

from dataclasses import replace

import numpy as np

from ..mesh.arrays import Mesh, join
from ..mesh.sweep import Profile, skin, sweep
from ..numeric.vectors import Floats, dot, norm, unit
from .junction import Junction

# In ball diameters.
PLATE_THICKNESS = 0.04
KERB_TOP = 0.08  # Above the ball's centre.
_SQUARE = Profile.of(np.array([(1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)]))


def plate(junction: Junction) -> Mesh:
    """From one outer floor wire to the other, just under the seated ball, in the trunk's space."""
    rows, radius = slice(junction.nose + 2), junction.trunk.ball_diameter / 2
    edges, bottoms = [], []
    for way in (junction.trunk, junction.branch):
        outer = way.outer_wire.real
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


def kerbs(junction: Junction) -> Mesh:
    """What stands for the junction's own guards: an angle along each outer wire that has one."""
    lead, meshes = junction.toe_lead, []
    for way, side in ((junction.trunk, lead.side), (junction.branch, -lead.side)):
        if way.kerb is None:
            continue
        thickness, wire = PLATE_THICKNESS * way.ball_diameter, way.outer_wire
        corner = way.kerb - thickness + 1j * (wire.imag - thickness)
        top = way.kerb + 1j * KERB_TOP * way.ball_diameter
        scale = lead.ball_diameter / way.ball_diameter
        # The foot and the wall are each a rectangle, between two opposite corners.
        for low, high in ((corner + thickness, wire), (corner, top)):
            middle, half = (low + high) / 2, (high - low) / 2
            offsets = np.array([middle, middle + half.real, middle + 1j * half.imag])
            in_lead = replace(lead, side=side).place(offsets[:, :1] * scale)[:, :-1]
            centres, sides, tops = np.hstack([in_lead, junction.place(way, offsets)])
            meshes.append(strip(centres, sides - centres, tops - centres, 2 * lead.ball_diameter))
    return join(meshes)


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
