"""Any ramp builds, with a watertight solid and a collider that an engine can take.

Set RANDOM_CASES to run more than the quick set.
"""

import os

import numpy as np
import pytest

from wire_rail.geometry.ramp.model import RampModel
from wire_rail.geometry.ramp.spec import RampSpec, Wall, Width
from wire_rail.geometry.ramp.throat import Handover
from wire_rail.tests.geometry.random_rails import random_spline

CASES = int(os.environ.get("RANDOM_CASES", "25"))
ALL_ONE_BEND = (8, 63, 370)  # Their two ends meet at its hub.
TANGLED_AT_AN_END = (142, 246, 357)  # A wall has closed up where the throat would be.
FLAT_AT_AN_END = (76, 257)  # A wall lies flat there.
HARD = (*ALL_ONE_BEND, *TANGLED_AT_AN_END, *FLAT_AT_AN_END)
VEE = np.array([[(-20, 8), (0, -4.5)], [(0, -4.5), (20, 8)]])


def random_ramp(seed):
    random = np.random.default_rng(seed)

    def pick(*values):
        return values[random.integers(len(values))]

    widths = tuple(
        Width(pick(1, 60, 60, 90, 300), pick(0, 50, 400), pick(False, True))
        for _ in range(pick(1, 2, 3))
    )
    walls = (Wall(pick(0, 30, 30), pick(-30, 0, 32, 200)) for _ in range(2))
    options = pick(0.2, 3), pick(False, False, True), pick(False, True)
    return RampModel((random_spline(random),), RampSpec(widths, *walls, *options))


def assert_usable(mesh):
    triangles = mesh.topology.triangles
    assert np.isfinite(mesh.positions).all()
    assert (triangles != np.roll(triangles, 1, axis=1)).all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", sorted({*range(CASES), *HARD}))
def test_a_random_ramp_is_sound(seed):
    model = random_ramp(seed)
    render, collider = model.render, model.collider
    for part in (render, collider):
        assert part.mesh.vertex_count or part.problems or not model.routes
        assert_usable(part.mesh)
    if render.mesh.vertex_count:
        assert np.isfinite(render.mesh.uvs).all()
        assert (np.bincount(render.mesh.topology.corner_edges) == 2).all()
        # Each edge is run along as often as back.
        starts = render.mesh.topology.triangles.astype(np.int64)
        ends, count = np.roll(starts, 1, axis=1), render.mesh.vertex_count
        assert np.array_equal(
            np.sort(starts * count + ends, None), np.sort(ends * count + starts, None)
        )
    for route in (route for route in model.routes if not route.closed):
        ends = route.frames([0, route.length]).place(VEE.reshape(-1, 1, 2)).swapaxes(0, 1)
        mouths = [Handover(0, not n, points.reshape(-1, 2, 3)) for n, points in enumerate(ends)]
        throated = model.collider_into(mouths)
        assert_usable(throated)
        if throated.vertex_count and collider.mesh.vertex_count:
            # No wall flies off.
            plain, room = collider.mesh.positions, 2 * (model.chutes[0].reach + 50)
            assert (throated.positions > plain.min(axis=0) - room).all()
            assert (throated.positions < plain.max(axis=0) + room).all()


def test_a_ramp_that_spins_on_the_spot_has_a_row_for_each_degree_at_most():
    model = random_ramp(28)
    _, _, bends, twists, _ = model.routes[0].steps(np.empty(0))
    degrees = np.degrees(np.hypot(abs(bends), twists).sum())
    assert model.collider.mesh.vertex_count / 4 < 1.5 * degrees
