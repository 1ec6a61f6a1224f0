"""vpx-js loads the tables that Export to Table writes, and its ball arrives on their primitives."""

from math import radians

import bpy
import numpy as np
import pytest

from wire_rail.scene.rails import select_only
from wire_rail.scene.space import rail_to_world
from wire_rail.scene.state import state_of
from wire_rail.tests.exchange.samples import sample
from wire_rail.tests.exchange.shapes import connected_pair, dressed, helix, straight
from wire_rail.tests.exchange.tables import ramp
from wire_rail.tests.exchange.whole_tables import build_table, export_into, import_table, read_items
from wire_rail.tests.outside.programs import run_node
from wire_rail.tests.scene.looking import UNIT

pytestmark = pytest.mark.usefixtures("scene")

NEAR = 12  # Table units from the seat at the exit.


def on_table(rail, points):
    matrix = np.array(rail_to_world(rail))
    return (points @ matrix[:3, :3].T + matrix[:3, 3]) * (1, -1, 1) / UNIT


def seat(rail, distance):
    """The ball's centre, and the way ahead, in the table's axes. Negative is from the end."""
    model = state_of(rail).model
    distance %= model.routes[0].length
    frames = model.routes[0].frames(distance)
    centre = frames.place(model.channels[0].seats(distance).centre)[0]
    return on_table(rail, centre), on_table(rail, centre + frames.forward[0]) - on_table(
        rail, centre
    )


def rides(table, rail, speeds, seconds, exit_=None):
    entry, forward = seat(rail, 1.0)
    ride = {"entry": entry, "seconds": seconds, "exit": exit_}
    asked = [{**ride, "velocity": forward * speed} for speed in speeds]
    answer = run_node("vpx_roll.cjs", {"table": str(table), "rides": asked})
    assert answer["items"] == list(read_items(table))
    return [np.array(samples) for samples in answer["rides"]]


def worst_miss(table, first, last, speeds, seconds):
    """Of balls that enter the first rail, the farthest that one stays from the last one's exit."""
    exit_, _ = seat(last, -1.0)
    paths = rides(table, first, speeds, seconds, exit_)
    return max(np.linalg.norm(path[:, :3] - exit_, axis=1).min() for path in paths)


@pytest.fixture
def level(tmp_path):
    return build_table(tmp_path / "table.vpx", SLOP=0.0, SLPX=0.0)


@pytest.mark.parametrize("name", ["walls", "blank", "stripped"])  # Formats 1060, 1072 and 1080.
def test_a_sample_loads_with_the_new_items(tmp_path, name):
    straight()
    table = export_into(sample(f"{name}.vpx"), tmp_path / "table.vpx")
    items = run_node("vpx_roll.cjs", {"table": str(table), "rides": []})["items"]
    assert items == [*read_items(sample(f"{name}.vpx")), "WR_Ramp", "WR_Ramp_Collider"]


@pytest.mark.parametrize(
    ("make", "speeds", "seconds"),
    [
        (lambda: straight(600, radians(6)), (0, 1.5), 1.3),
        (lambda: helix(250, radians(6), 1), (0.3,), 2.2),
        (lambda: dressed("SPIRAL"), (2.5,), 2.0),
        (lambda: dressed("RETURN"), (0.5, 1.2), 1.6),
        (lambda: dressed("UP_KICKER"), (1.5, 3.0), 1.0),
    ],
    ids=["slope", "helix", "spiral", "return", "up-kicker"],
)
def test_the_ball_reaches_the_exit(level, make, speeds, seconds):
    rail = make()
    assert worst_miss(export_into(level), rail, rail, speeds, seconds) < NEAR


def test_the_ball_crosses_a_joint_between_two_primitives(level):
    first, second = connected_pair()
    assert worst_miss(export_into(level), first, second, (0.3, 1.0, 3.0), 1.5) < NEAR


@pytest.mark.parametrize("kind", ["INLANE_DROP", "HABITRAIL"])
def test_the_ball_drops_through_the_loop(level, kind):
    rail = dressed(kind)
    index = next(n for n, each in enumerate(rail.wire_rail.fixtures) if each.kind == "HAIRPIN")
    loop = on_table(rail, *state_of(rail).model.fixture_lines(index))
    for path in rides(export_into(level), rail, (1.5,), 1.1):
        below = path[path[:, 2] < loop[:, 2].min()][0, :2]
        assert ((loop[:, :2].min(axis=0) < below) & (below < loop[:, :2].max(axis=0))).all()


def test_an_imported_habitrail_goes_back_and_delivers_the_ball(tmp_path):
    points = ((0, 0), (0, 300), (0, 600), (60, 720), (200, 760), (400, 760))
    table = build_table(tmp_path / "table.vpx", ramp(points=points, TYPE=2, HTBT=200.0, HTTP=60.0))
    import_table(table)
    rail = bpy.data.objects["Ramp"]
    select_only(bpy.context, [rail])
    assert read_items(export_into(table))["Ramp"].flags("CLDR") == (0,)
    assert worst_miss(table, rail, rail, (0.5, 1.5), 1.8) < NEAR
