"""Any routes, layouts and fixtures give sound meshes or a named problem.

Set RANDOM_CASES to run more than the quick set.
"""

import os
from functools import partial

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
    assert_sound_render(model)
    assert_sound_colliders(model)
    assert_no_fixture_vanishes(model)


def assert_sound_render(model):
    tubes = model.render.mesh
    if len(tubes.positions):
        soundness.assert_sound_tubes(tubes, least_area=0, may_cross_at=partial(may_cross_at, model))
    else:
        assert model.render.problems or model.collider.problems


def may_cross_at(model, points):
    """Beside a route that meets itself, or a stretch where a tube is said to run into itself."""
    diameter, places = model.spec.wire_diameter, []
    for number, bundle in enumerate(model.visible_bundles):
        route, reach = bundle.route, bundle.reach + diameter / 2
        errors = [p for p in model.render.problems if (p.route, p.level) == (number, Level.ERROR)]
        stretches = [error.stretch for error in errors]
        if soundness.meets_itself(route, reach):
            stretches = [(0, route.length)]
        for start, end in stretches:
            along = np.union1d(route.stations(start, end), np.linspace(start - 1, end + 1, 500))
            places.append((route.frames(along).origin, reach + diameter + 1))
        # A fixture reaches further from the route than its wires do.
        for error in errors:
            start, end = error.stretch
            places += [
                (line.points, 2 * diameter)
                for line in model.lines_by_route[number]
                if line.fixture == error.fixture and start - 0.01 <= line.distance <= end + 0.01
            ]
    found = np.zeros(len(points), bool)
    for line, reach in places:
        moved = np.append(True, np.diff(line, axis=0).any(axis=1))
        if moved.sum() > 1 and not found.all():
            found[~found] = soundness.distance_to(line[moved], points[~found]) < reach
    return found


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


@pytest.mark.parametrize("seed", [2438, 2445, 6196, 10526, 10941])
def test_a_loop_too_tight_all_the_way_round_is_an_error(seed):
    assert_sound(seed)
