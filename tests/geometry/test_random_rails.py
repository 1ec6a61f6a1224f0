"""Any route and any layouts give sound meshes or a named problem.

Set RANDOM_CASES to run more than the quick set.
"""

import os

import numpy as np
import pytest

from wire_rail.geometry.problems import Level
from wire_rail.geometry.rail import RailModel
from wire_rail.tests.geometry import soundness
from wire_rail.tests.geometry.random_rails import random_spec, random_spline

BATCH = 25
CASES = int(os.environ.get("RANDOM_CASES", "250"))


def assert_sound(seed):
    random = np.random.default_rng(seed)
    model = RailModel((random_spline(random),), random_spec(random))
    tubes, channel = model.render.mesh, model.collider.mesh
    if len(tubes.positions):
        topology = tubes.topology
        assert np.isfinite(tubes.positions).all()
        assert np.isfinite(tubes.uvs).all()
        assert (np.bincount(topology.corner_edges) == 2).all()
        assert soundness.volume(tubes) > 0
    else:
        assert model.render.problems or model.collider.problems
    if len(channel.positions):
        assert np.isfinite(channel.positions).all()
        assert np.linalg.norm(soundness.area_vectors(channel), axis=1).min() > 0
    elif model.routes:
        assert Level.ERROR in {problem.level for problem in model.collider.problems}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("first", range(0, CASES, BATCH))
def test_random_rails(first):
    for seed in range(first, first + BATCH):
        try:
            assert_sound(seed)
        except Exception as error:
            error.add_note(f"Seed {seed}")
            raise
