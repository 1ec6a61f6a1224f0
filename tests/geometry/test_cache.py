"""What a rail keeps from build to build, and what it lets go."""

from dataclasses import replace

import numpy as np
import pytest

from wire_rail.geometry.cache import Cache
from wire_rail.geometry.channel import sweeping
from wire_rail.geometry.fixtures.elbow import Elbow
from wire_rail.geometry.fixtures.hairpin import Hairpin
from wire_rail.geometry.fixtures.ring import Ring
from wire_rail.geometry.fixtures.rung import Rung
from wire_rail.geometry.fixtures.spec import Fitting, Support
from wire_rail.geometry.rail import RailModel
from wire_rail.geometry.spec import RailSpec
from wire_rail.geometry.wires import repair
from wire_rail.tests.geometry.random_rails import random_fixture, random_rail
from wire_rail.tests.geometry.shapes import bezier, poly

ROLES = ("render", "collider", "impact")
RINGS = Support(Ring(), distance=100, count=3)
DRESSED = RailSpec(fixtures=(RINGS, Fitting(Hairpin(), end="START"), Fitting(Elbow())))


def boxed(value):
    return [value]


def bent(x=0, aside=50):
    return poly((x, 0, 0), (x, 300, 0), (x + aside, 600, 0), (x, 900, 0), (x, 1200, 0))


def test_a_result_lasts_until_a_whole_build_has_passed_without_it():
    cache = Cache()
    first = cache.get(boxed, 1)
    assert cache.get(boxed, 2) == [2]
    for _ in range(3):
        cache.start_build()
        assert cache.get(boxed, 1) is first
    cache.start_build()
    cache.start_build()
    assert cache.get(boxed, 1) is not first


def test_a_result_keeps_what_it_was_made_from():
    cache = Cache()

    def outer():
        return (cache.get(boxed, 1),)

    for _ in range(4):
        (inner,) = cache.get(outer)
        cache.start_build()
    assert cache.get(boxed, 1) is inner


def test_a_failure_is_not_kept():
    cache, answers = Cache(), []
    with pytest.raises(IndexError):
        cache.get(answers.pop)
    answers.append(7)
    assert cache.get(answers.pop) == 7


def test_shared_arrays_cannot_be_written():
    for array in Cache().get(np.divmod, (1, 2, 3), 2):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1


def test_edits_of_supports_keep_the_collider_even_while_it_is_not_asked_for():
    cache = Cache()
    first = RailModel((bent(), bent(500)), DRESSED, cache)
    collider, impact = first.collider, first.impact
    for distance in (110, 120, 130):
        fixtures = (replace(RINGS, distance=distance), *DRESSED.fixtures[1:], Support(Rung()))
        model = RailModel(first.splines, RailSpec(fixtures=fixtures), cache)
        assert model.render.mesh.vertex_count
    assert model.collider is collider
    assert model.impact is impact


def test_a_drag_rebuilds_only_its_own_spline():
    cache = Cache()
    models = [RailModel((bent(0, aside), bent(500)), DRESSED, cache).channels for aside in (50, 60)]
    assert [before is after for before, after in zip(*models, strict=True)] == [False, True]


@pytest.mark.parametrize("seed", range(8))
def test_a_rail_built_from_its_cache_is_the_rail_built_afresh(seed):
    random, cache, start = np.random.default_rng(seed), Cache(), random_rail(seed)
    splines, spec = (bent(), bent(500)), start.spec
    for step in range(6):
        if step % 2:
            splines = (bent(0, random.uniform(0, 90)), splines[1])
        else:
            added = random_fixture(random, len(spec.layouts[0].wires))
            spec = replace(spec, fixtures=(added, *spec.fixtures[:3]))
        kept, fresh = RailModel(splines, spec, cache), RailModel(splines, spec)
        for role in ROLES:
            one, other = getattr(kept, role), getattr(fresh, role)
            assert one.problems == other.problems
            np.testing.assert_array_equal(one.mesh.positions, other.mesh.positions)


def test_a_drag_bends_no_fixture_again_even_with_an_elbow_at_the_end(monkeypatch):
    cache = Cache()
    before = RailModel((bent(),), DRESSED, cache)
    counts = [getattr(before, role).mesh.vertex_count for role in ROLES]
    for shape, method in (
        (Ring, "bend"),
        (Hairpin, "extend"),
        (Hairpin, "bars"),
        (Elbow, "extend"),
    ):
        monkeypatch.delattr(shape, method)  # The base classes' raise, or give nothing.
    after = RailModel((bent(0, 50.1),), DRESSED, cache)
    assert after.routes[0].length != before.routes[0].length
    assert [getattr(after, role).mesh.vertex_count for role in ROLES] == counts


def two_corners(shift):
    """Each far from the other, and from the knot between them, which is moved by `shift`."""
    points = np.array([(-3, 0, 2), (0, 0, 1.8), (0, 3, 1.6), (1, 6, 1.4), (0, 9, 1.2), (0, 12, 1)])
    points = np.vstack([points, (3, 12, 0.8)]) * (1000, 1000, 100)
    points[3, 0] += shift
    leaving = np.diff(points, axis=0, append=points[-1:]) / 3
    arriving = np.roll(leaving, 1, axis=0)
    leaving[2:4], arriving[3:5] = arriving[2], leaving[4]
    return bezier(points, leaving, handles_in=arriving)


def test_a_pinch_is_not_mended_again_when_a_drag_moves_it_along_the_route(monkeypatch):
    cache, fresh = Cache(), RailModel((two_corners(3),), RailSpec())
    assert [round(each.stretch[0], -3) for each in fresh.collider.problems] == [3000, 15000]
    assert not fresh.render.problems
    first = RailModel((two_corners(0),), RailSpec(), cache)
    assert first.collider.problems != fresh.collider.problems
    assert not first.render.problems
    monkeypatch.setattr(sweeping, "run_grids", None)
    monkeypatch.setattr(repair, "find_folds", None)
    dragged = RailModel((two_corners(3),), RailSpec(), cache)
    for role in ("render", "collider"):
        kept, built = getattr(dragged, role), getattr(fresh, role)
        np.testing.assert_allclose(kept.mesh.positions, built.mesh.positions, atol=2e-3)
        assert list(map(str, kept.problems)) == list(map(str, built.problems))


def test_a_pinch_keeps_its_rows_however_many_the_rest_of_the_rail_needs(monkeypatch):
    cache, spec = Cache(), RailSpec(min_samples=64)
    first = RailModel((two_corners(0),), spec, cache)
    counts = {(first.render.mesh.vertex_count, first.collider.mesh.vertex_count)}
    monkeypatch.setattr(sweeping, "run_grids", None)
    monkeypatch.setattr(repair, "find_folds", None)
    for shift in range(100, 1000, 100):
        dragged = RailModel((two_corners(shift),), spec, cache)
        counts.add((dragged.render.mesh.vertex_count, dragged.collider.mesh.vertex_count))
    assert len(counts) > 2
