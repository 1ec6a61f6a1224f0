"""A real Godot loads what the export wrote, and rolls the exported ball on it."""

import bpy
import numpy as np
import pytest

from wire_rail.scene.create import create_rail
from wire_rail.tests.exchange.exporting import export
from wire_rail.tests.exchange.glb import Glb
from wire_rail.tests.exchange.shapes import assert_same_surface, helix, lopsided, straight, track
from wire_rail.tests.geometry.shapes import loop, traced, trefoil
from wire_rail.tests.outside.godot import ask, needs_godot
from wire_rail.tests.outside.godot_rides import (
    BALLS,
    HAIRPINS,
    JOINTS,
    PINBALL,
    RAILS,
    SEAT,
    Project,
    new_file,
)
from wire_rail.tests.scene.looking import UNIT

pytestmark = needs_godot

NAMES = [
    *('say "hi"', "[node]", "100%", "a/b", "two\nlines", "back\\", "it's {x} = y; #z"),
    *("Ramp.001", "Ramp_001", "@home", "Rampe é", "Ramp-col", "names", "a::b"),
]


def export_samples(folder):
    """Scenes that are looked at and not ridden."""
    new_file()
    rails = [straight(name=name) for name in NAMES]
    export(folder / "names.glb", "GODOT", *rails)
    export(f"{folder}/each/", "GODOT", *rails[:7])
    new_file()
    settings = lopsided().wire_rail
    settings.friction, settings.elasticity = 0.25, 0.5
    export(folder / "plain.glb", "GLTF")
    export(folder / "own.glb", "GODOT")
    new_file()
    ring = traced(lambda t: (200 * np.cos(t), 200 * np.sin(t), 0 * t), 0, 2 * np.pi, 8, closed=True)
    rails = [
        helix(200, 0.3, 2, name="Helix"),
        create_rail(bpy.context, "Loop", [loop(150, 100)]),
        create_rail(bpy.context, "Ring", [ring]),
        create_rail(bpy.context, "Knot", [trefoil()]),
        track(),
    ]
    rails[-1].name = "Track"
    export(folder / "paths.glb", "GODOT", *rails)


@pytest.fixture(scope="module")
def projects(addon, tmp_path_factory):
    """By ball size. An import is slow, so each project holds all that is to be tried."""
    made = {ball: Project(tmp_path_factory.mktemp("project"), ball) for ball in BALLS}
    export_samples(made[PINBALL].folder)
    return {ball: project.run() for ball, project in made.items()}


@pytest.fixture(params=BALLS)
def project(request, projects):
    return projects[request.param]


@pytest.fixture(scope="module")
def scenes(projects):
    folder = projects[PINBALL].folder
    each = [f"each/{path.name}" for path in folder.glob("each/*.tscn")]
    return ask(folder, "describe", ["names.tscn", "plain.glb", "own.tscn", "paths.tscn", *each])


def of_class(nodes, name):
    return [node for node in nodes if node["class"] == name]


@pytest.mark.parametrize("name", RAILS)
def test_a_ride_that_test_roll_passes_arrives(project, name):
    passed = [ride for ride in project.rides[name] if ride.foretold_speed]
    assert len(passed) >= 2
    for ride in passed:
        assert ride.exit_speed == pytest.approx(ride.foretold_speed, rel=0.15)


@pytest.mark.parametrize("name", HAIRPINS)
def test_a_hairpin_drops_the_ball(project, name):
    for ride in project.rides[f"{name} drop"]:
        from_exit = ride.places - ride.exit
        through = from_exit[from_exit[:, 2] < -50][0]
        assert np.hypot(*through[:2]) < 80  # The loops reach about so far.


@pytest.mark.parametrize("wires", JOINTS, ids=str)
def test_the_ball_does_not_hop_at_a_joint(project, wires):
    assert max(project.hops(wires)) < 0.5


@pytest.mark.parametrize("two_sided", [True, False])
def test_a_ball_from_outside_bounces_off_the_skin(project, two_sided):
    x, _, z = np.concatenate([ride.places for ride in project.rides[f"shots {two_sided}"]]).T
    nearest_to_seat = np.hypot(x, z - SEAT).min()
    assert nearest_to_seat > 40 if two_sided else nearest_to_seat < 10


def test_the_skin_does_not_slow_the_ball(project):
    bare, skinned = project.rides["bare helix"][0], project.rides["helix"][1]
    assert skinned.exit_speed == pytest.approx(bare.exit_speed, rel=0.01)


def test_the_main_scene_rides_again_and_again_in_real_time(projects):
    played = ask(projects[PINBALL].folder, "play", 2.8, "--max-fps", "60")
    areas = [area for area, body in played["events"] if body == "Habitrail_Ball"]
    assert areas[:2] == ["Habitrail_Entry_Area", "Habitrail_Exit_Area"]
    assert "Habitrail_Entry_Area" in areas[2:]
    assert len(areas) == len(played["events"])
    assert played["in_view"]
    # A busy machine holds frames up, and real time is promised down to 20 a second.
    simulated, passed = np.array(played["frames"]).T
    assert simulated.sum() > 0.9 * np.minimum(passed, 1 / 20).sum()


def test_names_stay_text(scenes):
    assert sorted(node["rail"] for node in scenes["names.tscn"] if node["rail"]) == sorted(NAMES)
    apart = [node for path in scenes if path.startswith("each/") for node in scenes[path]]
    for nodes, count in ((scenes["names.tscn"], len(NAMES)), (apart, 7)):
        assert len(of_class(nodes, "Area3D")) == 2 * len(of_class(nodes, "Path3D")) == 2 * count
        frictions = [body["friction"] for body in of_class(nodes, "StaticBody3D")]
        assert frictions == pytest.approx([0.15] * count)


@pytest.mark.parametrize("path", ["plain.glb", "own.tscn"])
def test_either_target_gives_a_body_with_the_true_shape(projects, scenes, path):
    [expected] = Glb(projects[PINBALL].folder / "plain.glb").colliders()
    [body], [tubes] = (of_class(scenes[path], name) for name in ("StaticBody3D", "MeshInstance3D"))
    [corners] = [node["corners"] for node in scenes[path] if "corners" in node]
    clockwise = np.reshape(corners, (-1, 3, 3))
    assert_same_surface(clockwise[:, ::-1], expected.vertices[expected.triangles])
    assert tubes["name"] == "Ramp"
    if path == "own.tscn":
        assert (body["friction"], body["bounce"]) == (0.25, 0.5)


def test_a_follower_keeps_to_each_path_and_its_up(scenes):
    paths = {node["name"]: node for node in of_class(scenes["paths.tscn"], "Path3D")}
    assert paths.keys() == {"Helix_Path", "Loop_Path", "Ring_Path", "Knot_Path", "Track_Path"}
    assert paths["Ring_Path"]["length"] / UNIT == pytest.approx(2 * np.pi * 200, rel=1e-3)
    assert np.array(paths["Track_Path"]["ups"]) == pytest.approx(
        np.tile((0, 0, 1), (41, 1)), abs=0.01
    )

    places, ups = (np.array(paths["Knot_Path"][key]) for key in ("places", "ups"))
    level = np.cross(places[2:] - places[:-2], (0, 0, 1))
    assert (level * ups[1:-1]).sum(axis=1) / np.linalg.norm(level, axis=1) == pytest.approx(
        0, abs=0.05
    )

    places, ups = (np.array(paths["Helix_Path"][key]) for key in ("places", "ups"))
    on_route = places / UNIT - SEAT * ups
    assert np.hypot(*on_route.T[:2]) == pytest.approx(200, abs=1)
    assert ups[:, 2] == pytest.approx(np.cos(0.3), abs=0.01)

    places, ups = (np.array(paths["Loop_Path"][key]) for key in ("places", "ups"))
    to_axis = ((0, 0, 150) - places / UNIT)[:, 1:]
    assert to_axis / (150 - SEAT) == pytest.approx(ups[:, 1:], abs=0.05)


def test_the_ball_warns_in_an_existing_project_and_not_in_its_own(scene, tmp_path, projects):
    (tmp_path / "project.godot").write_text("config_version=5\n")
    straight()
    export(tmp_path / "rails/ramp.glb", "GODOT", playable=True)
    warnings = ask(tmp_path, "warnings", "rails/ball.tscn")
    assert "physics/common/physics_ticks_per_second to 1000" in " ".join(warnings["before"])
    assert (len(warnings["before"]), warnings["after"]) == (6, [])
    for project in projects.values():
        assert ask(project.folder, "warnings", "ball.tscn")["before"] == []
