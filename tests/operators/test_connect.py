import bpy
import numpy as np
import pytest
from mathutils import Matrix

from wire_rail.scene.inputs.knots import read_knots
from wire_rail.scene.space import rail_to_world
from wire_rail.scene.state import state_of
from wire_rail.tests.geometry.shapes import AWKWARD
from wire_rail.tests.operators.rails import ROUTES, rail_along
from wire_rail.tests.scene import looking

ops = bpy.ops.wire_rail
REACH = 25 + 3.25


def ball_at(rail, end, half_gap, lift=0.0):
    """The centre, direction and up in the world, for floor wires at (±half_gap, lift)."""
    looking.update()
    route = state_of(rail).model.routes[0]
    frame = route.frames(0.0 if end == "START" else route.length)
    centre = frame.place((0, lift + np.sqrt(REACH**2 - half_gap**2)))
    points = np.concatenate([centre, centre + 100 * frame.forward, centre + 100 * frame.up])
    centre, ahead, above = looking.transformed(points, rail_to_world(rail)) / looking.UNIT
    return centre, *((tip - centre) / np.linalg.norm(tip - centre) for tip in (ahead, above))


@pytest.fixture
def target(scene):
    """Banked, turned and moved, with its floor wires wider and higher than the default."""
    rail = rail_along(ROUTES["bezier"], matrix=Matrix.Translation((0.5, 0.4, -0.1)))
    rail.rotation_euler = (0.1, -0.2, 0.4)
    rail.wire_rail.rails = 2
    for wire, x in zip(rail.wire_rail.layouts[0].wires, (-21, 21), strict=True):
        wire.offset = (x, 6)
    return rail


def assert_joined(rail, end, target, to):
    centre, forward, up = ball_at(rail, end, 15)
    other_centre, other_forward, other_up = ball_at(target, to, 21, 6)
    assert np.linalg.norm(centre - other_centre) < 0.1
    np.testing.assert_allclose(forward, other_forward * (-1 if end == to else 1), atol=2e-3)
    np.testing.assert_allclose(up, other_up, atol=2e-3)


MOVED = ROUTES | {name: AWKWARD[name] for name in ("no handles", "vertical start")}


@pytest.mark.parametrize("name", MOVED)
@pytest.mark.parametrize(("end", "to"), [("END", "START"), ("START", "END"), ("END", "END")])
def test_the_ball_centres_directions_and_banks_match(target, name, end, to):
    rail = rail_along(MOVED[name])
    rail.scale = (1.2, -0.9, 1)
    looking.select(target, rail)
    ops.connect(end=end, to=to)
    assert_joined(rail, end, target, to)


@pytest.mark.parametrize("handles", ["AUTO", "VECTOR"])
def test_the_nearest_ends_join_and_stay_joined_through_edit_mode(target, handles):
    rail = rail_along(ROUTES["bezier"], handles=handles)
    before = read_knots(rail)[0].points
    looking.select(target, rail)
    ops.connect()
    for mode in ("EDIT", "OBJECT"):
        bpy.ops.object.mode_set(mode=mode)
    assert_joined(rail, "END", target, "START")
    np.testing.assert_allclose(read_knots(rail)[0].points[:-1], before[:-1], atol=1e-3)


def test_rails_of_different_unit_sizes(target):
    rail = rail_along(ROUTES["bezier"], unit_size=0.0006)
    looking.select(target, rail)
    ops.connect(end="END", to="START")
    assert_joined(rail, "END", target, "START")


def test_an_end_with_no_seat_is_named_and_nothing_moves(target):
    rail = rail_along(ROUTES["bezier"])
    before = read_knots(rail)
    target.name, target.wire_rail.layouts[0].wires[0].offset = "Ramp", (-90, 0)
    looking.select(target, rail)
    with pytest.raises(RuntimeError, match=r"Ramp.*no seat at its start"):
        ops.connect()
    assert read_knots(rail) == before


def test_one_rail_alone_says_what_to_select(rail):
    with pytest.raises(RuntimeError, match="Select the rail to connect to"):
        ops.connect()


@pytest.mark.parametrize("name", MOVED)
@pytest.mark.parametrize("scale", [(1, 1, 1), (1.2, -0.9, 1)])
def test_carry_moves_the_rail_upright_and_bends_only_its_end(target, name, scale):
    rail = rail_along(MOVED[name], matrix=Matrix.Translation((-2, 1, 0.3)))
    rail.scale = scale
    before = read_knots(rail)[0].points
    looking.select(target, rail)
    ops.connect(end="END", carry=True)
    assert_joined(rail, "END", target, "START")
    np.testing.assert_allclose(rail.scale, scale, rtol=1e-5)
    np.testing.assert_allclose(rail.rotation_euler[:2], 0, atol=1e-6)
    if read_knots(rail)[0].kind == "BEZIER":  # The end swings round the seated ball.
        assert np.linalg.norm(read_knots(rail)[0].points - before, axis=1).max() < 2 * REACH


@pytest.mark.parametrize("merge", [False, True])
def test_carry_takes_a_finished_rail_to_a_branchs_free_end(rail, merge):
    looking.set_length(rail, 900)
    ops.branch(merge=merge)
    branch = bpy.context.object
    ops.add_starting_point(kind="UP_KICKER" if merge else "SPIRAL")
    carried = bpy.context.object
    length = state_of(carried).model.routes[0].length
    looking.select(branch, carried)
    ops.connect(carry=True)
    (link,) = carried.wire_rail.links
    assert (link.target, link.is_start, link.to) == (branch, not merge, "START" if merge else "END")
    assert state_of(carried).model.routes[0].length == pytest.approx(length, abs=4)
    assert not state_of(carried).errors


def test_a_keyed_rail_is_not_carried(target):
    rail = rail_along(ROUTES["bezier"])
    rail.keyframe_insert("location")
    before = read_knots(rail)
    looking.select(target, rail)
    with pytest.raises(RuntimeError, match="Keyframes or constraints hold"):
        ops.connect(carry=True)
    assert read_knots(rail) == before
