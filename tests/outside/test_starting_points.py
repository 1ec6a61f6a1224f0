"""The finished rails deliver a ball at playing speeds, on their exported colliders."""

import bpy
import numpy as np
import pytest

from wire_rail.geometry.spec import REAL_PINBALL
from wire_rail.scene.state import state_of
from wire_rail.tests.exchange.exporting import exported_colliders
from wire_rail.tests.outside.rapier import Run, roll, rolling_spin

PLAYING_SPEEDS = (1.0, 1.5, 2.0, 2.5, 3.0)


class Added:
    """A starting point at the origin. Places are in rail units."""

    def __init__(self, kind):
        bpy.ops.wire_rail.add_starting_point(kind=kind)
        self.rail = bpy.context.active_object
        self.model = state_of(self.rail).model
        self.length = self.model.routes[0].length

    def ball_at(self, distance):
        frames = self.model.routes[0].frames(distance)
        return frames.place(self.model.channels[0].seats(distance).centre)[0], frames.forward[0]

    def paths(self, folder, speeds, seconds, *, rolling=True, engine="rapier"):
        colliders = exported_colliders(folder, self.rail)
        place, forward = self.ball_at(0.0 if not rolling else 5.0)
        runs = [
            Run(
                colliders,
                (place * REAL_PINBALL).tolist(),
                (forward * speed).tolist(),
                (rolling_spin(forward * speed) * rolling).tolist(),
                seconds=seconds,
            )
            for speed in speeds
        ]
        return [path.positions / REAL_PINBALL for path in roll(runs, engine)]

    def reaches_exit(self, path):
        """Whether the ball passes the end of the route between the wires."""
        place, _ = self.ball_at(self.length)
        return np.linalg.norm(path - place, axis=1).min() < 12

    def drops_through_loop(self, path):
        """Whether the ball first sinks below the floor's hairpin inside its loop."""
        index = next(n for n, f in enumerate(self.rail.wire_rail.fixtures) if f.kind == "HAIRPIN")
        [loop] = self.model.fixture_lines(index)
        below = path[path[:, 2] < loop[:, 2].min()]
        low, high = loop[:, :2].min(axis=0), loop[:, :2].max(axis=0)
        return len(below) > 0 and bool(((low < below[0, :2]) & (below[0, :2] < high)).all())


def failing(speeds, paths, delivers):
    return [speed for speed, path in zip(speeds, paths, strict=True) if not delivers(path)]


@pytest.mark.parametrize("engine", ["rapier", "havok"])
def test_up_kicker_delivers_a_ball_kicked_from_the_cursor(scene, tmp_path, engine):
    added = Added("UP_KICKER")
    paths = added.paths(tmp_path, PLAYING_SPEEDS, 1.2, rolling=False, engine=engine)
    assert paths[0][0] == pytest.approx((0, 0, 0), abs=0.01)
    assert failing(PLAYING_SPEEDS, paths, added.reaches_exit) == []


def test_up_kicker_throws_the_ball_out_without_its_roof(scene, tmp_path):
    added = Added("UP_KICKER")
    added.rail.wire_rail.rails = 4
    [path] = added.paths(tmp_path, [2.0], 0.6, rolling=False)
    assert not added.reaches_exit(path)


@pytest.mark.parametrize(("kind", "seconds"), [("INLANE_DROP", 1.0), ("HABITRAIL", 1.3)])
def test_the_ball_drops_through_the_loop(scene, tmp_path, kind, seconds):
    added = Added(kind)
    paths = added.paths(tmp_path, PLAYING_SPEEDS, seconds)
    assert failing(PLAYING_SPEEDS, paths, added.drops_through_loop) == []


def test_a_fast_ball_jumps_the_inlane_drop_without_its_backstop(scene, tmp_path):
    added = Added("INLANE_DROP")
    fixtures = added.rail.wire_rail.fixtures
    fixtures.remove(len(fixtures) - 1)
    [path] = added.paths(tmp_path, [2.0], 0.6)
    assert not added.drops_through_loop(path)


@pytest.mark.parametrize(("kind", "speeds"), [("SPIRAL", (0.2, 1.5, 3.0)), ("RETURN", (0.2, 1.2))])
def test_the_ball_reaches_the_exit(scene, tmp_path, kind, speeds):
    added = Added(kind)
    assert failing(speeds, added.paths(tmp_path, speeds, 2.0), added.reaches_exit) == []
