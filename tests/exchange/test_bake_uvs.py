import numpy as np
import pytest

from wire_rail.tests.exchange.exporting import export
from wire_rail.tests.exchange.glb import Glb
from wire_rail.tests.exchange.shapes import dressed, helix, straight, track

TEXELS = 1024

RAILS = {
    "straight": straight,
    "helix": lambda: helix(150, 0.1, 2),
    "dressed": dressed,
    "railway": track,
    "street in blocks": lambda: track("STREET", style="BLOCKS"),
}


def coverage(triangles):
    """How many triangles hold each texel's centre."""
    counts = np.zeros((TEXELS, TEXELS), int)
    for corners in triangles * TEXELS - 0.5:
        low, high = np.ceil(corners.min(axis=0)).astype(int), corners.max(axis=0).astype(int) + 1
        x, y = np.ogrid[low[0] : high[0], low[1] : high[1]]
        sides = np.array(
            [
                (b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0])
                for a, b in zip(corners, np.roll(corners, 1, axis=0), strict=True)
            ]
        )
        counts[x, y] += (sides > 1e-6).all(axis=0) | (sides < -1e-6).all(axis=0)
    return counts


@pytest.mark.parametrize("name", RAILS)
def test_bake_uvs_fill_the_square_evenly_without_overlap(scene, tmp_path, name):
    rail = RAILS[name]()
    glb = Glb(export(tmp_path / "out.glb", "GLTF", bake_uvs=True))
    parts = glb.document["meshes"][glb.nodes[rail.name]["mesh"]]["primitives"]
    uvs, places = (
        np.vstack(
            [glb.array(p["attributes"][key])[glb.array(p["indices"]).reshape(-1, 3)] for p in parts]
        ).astype(float)
        for key in ("TEXCOORD_1", "POSITION")
    )
    assert 1 / TEXELS < uvs.min() < uvs.max() < 1 - 1 / TEXELS
    counts = coverage(uvs)
    assert counts.max() == 1
    assert counts.mean() > 0.35
    edges = places[:, 1:] - places[:, :1]
    areas = np.linalg.norm(np.cross(edges[:, 0], edges[:, 1]), axis=1)
    density = np.abs(np.linalg.det(uvs[:, 1:] - uvs[:, :1])) / areas
    assert density.min() > 0.25 * np.median(density)
