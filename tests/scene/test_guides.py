"""What a rail that carries no ball means for Test Roll, clearance and export."""

import bpy
import pytest

from wire_rail.exchange.targets import TARGETS
from wire_rail.tests.exchange.exporting import export, reimported
from wire_rail.tests.exchange.shapes import assert_same_surface, dressed, world_triangles
from wire_rail.tests.scene.looking import UNIT, update
from wire_rail.tests.scene.test_clearance import along, box, playfield, said

ops = bpy.ops.wire_rail


@pytest.fixture
def guide(scene):
    return dressed("GUIDE")


@pytest.mark.parametrize("name", ["test_roll", "add_guards", "auto_bank"])
def test_no_ball_is_rolled_on_it(guide, name):
    with pytest.raises(RuntimeError, match="No ball rides a guide"):
        getattr(ops, name)()
    guide.wire_rail.roll.enabled = True
    assert not guide.wire_rail.roll.arrives
    assert not guide.wire_rail.problems()


def test_its_legs_may_go_into_the_playfield_but_those_of_a_channel_may_not(guide):
    box("Playfield", (-500, -500, -12), (500, 500, 0))
    for fixture in guide.wire_rail.fixtures:
        fixture.elbow.drop_length = 60
    assert not said(guide)
    guide.wire_rail.collider_shape = "CHANNEL"
    assert ["Elbow" in each.message for each in said(guide)] == [True, True]


@pytest.mark.parametrize(("middle", "findings"), [(30, 0), (0, 1)])
def test_its_wire_may_dive_into_the_playfield_only_at_its_ends(scene, middle, findings):
    playfield()
    rail = along((0, 0, -15), (0, 20, 30), (0, 200, middle), (0, 380, 30), (0, 400, -15))
    rail.wire_rail.rails, rail.wire_rail.collider_shape = 1, "WIRES"
    assert len(said(rail)) == findings


def test_a_plastic_over_it_is_no_finding_but_a_post_through_it_is(guide):
    box("Plastic", (-100, 0, 50), (100, 200, 52))
    assert not said(guide)
    box("Post", (-10, 20, 0), (10, 30, 48))
    assert ['"Post"' in each.message for each in said(guide)] == [True]


def test_it_is_in_the_way_of_another_rails_ball(guide):
    rail = along((-200, 60, 5), (200, 60, 5))
    assert any(each.message.startswith('"Guide" cuts') for each in said(rail))


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("frozen", [False, True])
def test_it_exports_as_its_bare_tube_with_no_path(guide, tmp_path, target, frozen):
    update()
    built = world_triangles(guide.wire_rail.collider_object) / UNIT
    if frozen:
        ops.freeze()
    found = reimported(tmp_path, target)
    [triangles] = found.colliders.values()
    assert not found.paths
    assert_same_surface(triangles, built)


def test_a_playable_project_of_guides_alone_has_no_markers(guide, tmp_path):
    export(tmp_path / "guide.glb", "GODOT", playable=True)
    assert (tmp_path / "project.godot").exists()
    assert "Area3D" not in (tmp_path / "guide.tscn").read_text()
