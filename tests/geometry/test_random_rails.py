"""Any routes, layouts and fixtures give sound meshes or a named problem.

Set RANDOM_CASES to run more than the quick set.
"""

import os

import numpy as np
import pytest

from wire_rail.geometry.fixtures.trim import Trim
from wire_rail.geometry.problems import Level
from wire_rail.tests.geometry import soundness
from wire_rail.tests.geometry.random_rails import random_rail

BATCH = 25
CASES = int(os.environ.get("RANDOM_CASES", "200"))


def assert_sound(seed):
    model = random_rail(seed)
    assert_sound_tubes(model)
    assert_sound_colliders(model)
    assert_no_fixture_vanishes(model)


def assert_sound_tubes(model):
    tubes = model.render.mesh
    if len(tubes.positions):
        topology = tubes.topology
        assert np.isfinite(tubes.positions).all()
        assert np.isfinite(tubes.uvs).all()
        assert (np.bincount(topology.corner_edges) == 2).all()
        assert soundness.volume(tubes) > 0
    else:
        assert model.render.problems or model.collider.problems


def assert_sound_colliders(model):
    for mesh in (model.collider.mesh, model.impact.mesh):
        if len(mesh.positions):
            assert np.isfinite(mesh.positions).all()
            assert np.linalg.norm(soundness.area_vectors(mesh), axis=1).min() > 0
    if model.routes and not len(model.collider.mesh.positions):
        assert Level.ERROR in {problem.level for problem in model.collider.problems}


def assert_no_fixture_vanishes(model):
    named = {problem.fixture for problem in model.render.problems}
    for index, fixture in enumerate(model.spec.fixtures):
        if model.routes and fixture.enabled and not isinstance(fixture.shape, Trim):
            assert index in named or model.fixture_lines(index)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("first", range(0, CASES, BATCH))
def test_random_rails(first):
    for seed in range(first, first + BATCH):
        try:
            assert_sound(seed)
        except Exception as error:
            error.add_note(f"Seed {seed}")
            raise


@pytest.mark.parametrize("seed", [2438, 10526, 10941])
def test_a_loop_too_tight_all_the_way_round_is_an_error(seed):
    assert_sound(seed)
