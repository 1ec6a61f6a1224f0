"""The collider against a ball on the true wires."""

import numpy as np
import pytest

from wire_rail.geometry.channel.section import fit_section
from wire_rail.geometry.rail import RailModel
from wire_rail.geometry.spec import RailSpec, default_offsets
from wire_rail.tests.geometry import shapes
from wire_rail.tests.geometry.soundness import tree
from wire_rail.tests.geometry.true_ball import (
    BALL,
    flat_seats,
    helix_place,
    misfit,
    settle,
    straight_place,
)

SEEDS = range(20)
CASES_PER_SEED = 26


@pytest.mark.parametrize(
    ("radius", "turns", "drop", "detail"),
    [
        *((radius, turns, 90, 8) for radius in (80, 150, 300, 700) for turns in (1, 10)),
        (80, 3, 200, 8),
        (400, 2, 900, 8),
        (150, 1, 0, 8),
        (150, 1, 90, 2),
        (150, 1, 90, 32),
    ],
)
def test_ball_touches_its_floor_all_along_a_helix(radius, turns, drop, detail):
    model = RailModel((shapes.helix(radius, turns, drop),), RailSpec(curvature_detail=detail))
    search, place = tree(model.collider.mesh), helix_place(radius, drop)
    offsets = np.array(default_offsets(4))
    worst = 0
    for distance in np.random.default_rng(0).uniform(5, model.routes[0].length - 5, 250):
        ball = settle(place, lambda _: offsets[:, None], distance, (0, 1), np.array([0, 23.9]))
        worst = max(worst, misfit(search, *ball))
    assert worst < 0.8 / detail


def random_offsets(random, count):
    style = random.integers(3)
    if style == 0:
        return np.array(default_offsets(count)) + random.uniform(-9, 9, (count, 2))
    offsets = random.uniform((-60, -10), (60, 70), (count, 2))
    if style == 1:
        offsets[:2] = np.array(shapes.FLOOR) + random.uniform(-7, 7, (2, 2))
    return offsets


def transition_misfits(random):
    """Yields each sampled ball's misfit, as a share of what is allowed."""
    count = random.integers(2, 7)
    first = random_offsets(random, count)
    last = first if random.random() < 0.25 else random_offsets(random, count)
    spline, place = shapes.straight(900), straight_place
    if random.random() < 0.5:
        radius, drop = random.uniform(150, 500), random.uniform(0, 250)
        spline, place = (
            shapes.helix(radius, 900 / (2 * np.pi * radius), drop),
            helix_place(radius, drop),
        )
    length = random.uniform(300, 800)
    layouts = (
        shapes.layout(at, *map(tuple, offsets)) for at, offsets in ((0, first), (length, last))
    )
    model = RailModel((spline,), shapes.laid(*layouts))
    search = tree(model.collider.mesh)
    allowed = 0.1 if np.linalg.norm(last - first, axis=1).max() / length <= 0.1 else 0.5

    def offsets_at(distances):
        return first[:, None] + (last - first)[:, None] * (
            np.atleast_1d(distances)[:, None] / length
        )

    # A ball spans a stretch, so it is only asked to fit where it keeps one seat for that long.
    for distance in random.uniform(30, length - 30, 6):
        offsets = offsets_at(distance)[:, 0]
        seats = flat_seats(offsets)
        pairs = model.channels[0].seats(distance + np.linspace(-BALL, BALL, 51)).pair
        pair = frozenset(pairs[25].tolist())
        if pair == {-1}:  # Then the only seats are above the one that the ball fell out of.
            heights = model.channels[0].seats(np.linspace(0, distance, 4000)).centre[:, 1]
            assert all(seat[1] > heights[np.isfinite(heights)][-1] for seat in seats.values())
            continue
        assert pair in seats
        if last is first:
            assert pair == min(seats, key=lambda each: offsets[list(each), 1].sum())
        ball = settle(place, offsets_at, distance, pair, seats[pair])
        if ball and (pairs == pairs[25]).all():
            yield misfit(search, *ball) / allowed


@pytest.mark.parametrize("seed", SEEDS)
def test_random_sections_and_transitions_hold_the_true_ball(seed):
    cases = (np.random.default_rng((seed, case)) for case in range(CASES_PER_SEED))
    misfits = [share for random in cases for share in transition_misfits(random)]
    assert len(misfits) > 50
    assert max(misfits) < 1


def test_no_profile_crosses_itself_or_the_ball():
    random = np.random.default_rng(1)
    for _ in range(1500):
        offsets = random_offsets(random, random.integers(2, 7))
        section = fit_section(offsets, [True] * len(offsets), 6.5, 50)
        if section is None:
            continue
        a, b = np.concatenate([[line[:-1], line[1:]] for line in section.outlines], axis=1) @ (
            1,
            1j,
        )
        sides = [((end - a[:, None]) * (b - a).conj()[:, None]).imag for end in (a, b)]
        straddles = sides[0] * sides[1] < -1e-9
        assert not (straddles & straddles.T).any()
        points = a + (b - a) * np.linspace(0, 1, 50)[:, None]
        assert np.abs(points - complex(*section.centre)).min() > BALL - 1e-6
