"""A ball rolls from the playfield up a ramp, on to a wire rail and down to its drop."""

from itertools import product

import bpy
import numpy as np
import pytest

from wire_rail.scene.create import create_rail
from wire_rail.tests.exchange.exporting import export
from wire_rail.tests.exchange.ramps import FALL, HANDOVER, shot
from wire_rail.tests.exchange.whole_tables import build_table, export_into
from wire_rail.tests.geometry.shapes import poly
from wire_rail.tests.outside.godot import ask, import_project, needs_godot
from wire_rail.tests.outside.programs import run_node
from wire_rail.tests.outside.rapier import roll
from wire_rail.tests.outside.roll_ramps import RampEngine
from wire_rail.tests.scene.looking import UNIT, select, update

pytestmark = pytest.mark.usefixtures("scene")

SHOTS = [(aside, speed) for aside in (-12, 0, 12) for speed in (2.4, 3.0)]
RUN_UP = 150
LOOP = (700, -1045)  # The middle of the drop, in plan.
WITH_PLAYFIELD = """[gd_scene format=3]
[ext_resource type="PackedScene" path="shot.tscn" id="1"]
[sub_resource type="WorldBoundaryShape3D" id="plane"]
[node name="Table" type="StaticBody3D"]
[node name="Playfield" type="CollisionShape3D" parent="."]
shape = SubResource("plane")
[node name="Shot" parent="." instance=ExtResource("1")]
"""


def assert_delivered(paths):
    """`paths` are the ball's centre, in rail units and Blender's axes."""
    axes = np.array([(0, -1, -FALL), (0, -FALL, 1)]) / np.hypot(1, FALL)
    for path in paths:
        assert path[0, 2] == pytest.approx(25, abs=0.2)
        along, height = axes @ (path - HANDOVER).T
        is_back = path[:, 0] > 600
        near = is_back & (np.abs(along) < 100) & (path[:, 2] > 60)
        assert near.sum() > 10
        assert np.abs(height[near] - 25).max() < 0.5
        fallen = path[is_back & (path[:, 2] < 45)][0]
        assert np.hypot(*(fallen[:2] - LOOP)) < 25


@needs_godot
def test_in_godot(tmp_path):
    rails, project = shot(), tmp_path / "project"
    export(project / "shot.glb", "GODOT", *rails, playable=True)
    (project / "table.tscn").write_text(WITH_PLAYFIELD)
    import_project(project)
    balls = [
        {
            "place": np.array([aside, -RUN_UP, 0]) * UNIT,
            "velocity": (0, speed, 0),
            "spin": (-speed / (25 * UNIT), 0, 0),
        }
        for aside, speed in SHOTS
    ]
    job = {"scene": "table.tscn", "entry": "Ramp", "exit": "Drop", "balls": balls, "seconds": 1.4}
    rides = ask(project, "ride", {"shot": job}, "--fixed-fps", "60")["shot"]
    assert_delivered([np.array(each["places"]) / UNIT for each in rides])


def test_in_vpx_js(tmp_path):
    shot()
    table = export_into(build_table(tmp_path / "table.vpx", SLOP=0.0, SLPX=0.0))
    rides = [
        {"entry": (300 + aside, 1400 + RUN_UP, 25), "velocity": (0, -speed, 0), "seconds": 1.4}
        for aside, speed in SHOTS
    ]
    answer = run_node("vpx_roll.cjs", {"table": str(table), "playfield": True, "rides": rides})
    paths = [np.array(samples)[:, :3] * (1, -1, 1) for samples in answer["rides"]]
    assert_delivered(paths)


@pytest.mark.parametrize(
    ("width", "onward", "kept"),
    [(60, None, 0.9), (90, None, 0.8), (130, 130, 0.97), (130, 70, 0.85)],
)
def test_a_throat_neither_throws_nor_stops_a_ball_in_rapier(tmp_path, width, onward, kept):
    """On to four wires, or on to a ramp of the width `onward`, which is exported first."""
    ramp = create_rail(bpy.context, "B", [poly((0, 0, 0), (0, 1300, 0))], preset="RAMP")
    route = poly((0, 1301, 0), (0, 1700, 0))
    rail = create_rail(bpy.context, "A", [route], preset="RAMP" if onward else "WIRE")
    ramp.wire_rail.widths[0].width = width
    if onward:
        rail.wire_rail.widths[0].width = onward
    select(ramp, rail)
    update()
    bpy.ops.wire_rail.connect()
    engine = RampEngine([ramp, rail], tmp_path)
    for speed, aside in product((1, 2.7, 3.5), (0, 0.4, -0.95)):
        [path] = roll([engine.launch(speed, aside)])
        _, y, z = (path.positions / UNIT).T
        assert z.max() < 25 + 4
        assert path.speeds[y > 1600][0] > kept * speed
