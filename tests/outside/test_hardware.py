"""Outside programs get the artist's parts with the rail, and roll a ball up a flap."""

from xml.etree import ElementTree

import bpy
import numpy as np
import pytest

from wire_rail.tests.exchange.exporting import export, exported_colliders
from wire_rail.tests.exchange.shapes import straight
from wire_rail.tests.exchange.whole_tables import build_table, export_into, read_items, wall
from wire_rail.tests.outside.flap_rides import (
    GROUND,
    LENGTH,
    Entry,
    foretold,
    in_godot,
    in_rapier,
)
from wire_rail.tests.outside.godot import needs_godot
from wire_rail.tests.outside.godot_rides import SEAT
from wire_rail.tests.outside.programs import run, run_node
from wire_rail.tests.outside.rapier import Run, roll, rolling_spin
from wire_rail.tests.outside.test_readers import SPACES
from wire_rail.tests.scene.hardware import add, block
from wire_rail.tests.scene.looking import UNIT, update
from wire_rail.tests.scene.whereabouts import PLACES

pytestmark = pytest.mark.usefixtures("scene")

ENTRIES = Entry(3.25), Entry(10, 8, 2)
SPEEDS = (1.0, 2.0, 3.0)


@pytest.mark.parametrize("entry", ENTRIES, ids=str)
def test_a_ball_rolls_from_the_ground_into_its_seat(tmp_path, entry):
    rail = entry.build()
    for speed, (places, speeds) in zip(SPEEDS, in_rapier(tmp_path, rail, SPEEDS), strict=True):
        assert entry.arrives(places)
        assert entry.hop(places) < 1
        at_exit = speeds[np.abs(entry.from_seat(places)[0] - LENGTH + 5).argmin()]
        assert foretold(rail, speed) == (True, pytest.approx(at_exit, rel=0.03))


@needs_godot
def test_and_so_it_does_in_godot(tmp_path):
    for entry, rides in zip(ENTRIES, in_godot(tmp_path, ENTRIES, SPEEDS[:2], 0.7), strict=True):
        assert [entry.arrives(places) and entry.hop(places) < 0.5 for places in rides] == [True] * 2


def test_the_wings_steer_a_ball_that_comes_off_centre(tmp_path):
    entry = ENTRIES[0]
    [(places, _)] = in_rapier(tmp_path, entry.build(), [1.0], aside=6)
    assert entry.arrives(places)


def test_test_roll_knows_a_ball_that_the_flap_stops_or_throws(tmp_path):
    entry = Entry(65, wires=2)
    rail = entry.build()
    for speed, (places, _) in zip((0.6, 5.0), in_rapier(tmp_path, rail, (0.6, 5.0)), strict=True):
        assert not entry.arrives(places)
        assert foretold(rail, speed)[0] is not True


def test_a_ball_rolls_down_a_flap_at_the_exit(tmp_path):
    rail = straight(300)
    rail.location.z = 4 * UNIT
    add("FLAP").end = "END"
    start, velocity = np.array([0, 200, 4 + SEAT]) * UNIT, np.array([0, 1.0, 0])
    colliders = [*exported_colliders(tmp_path, rail), GROUND]
    [path] = roll([Run(colliders, start, velocity, rolling_spin(velocity), seconds=0.2)])
    x, y, z = path.positions.T / UNIT
    assert y[-1] > 500
    assert np.abs(x).max() < 3
    assert np.diff(z).max() < 0.1
    assert z[y > 390] == pytest.approx(25, abs=0.3)


def dressed_with_blocks():
    source = block()
    source.data.materials.append(bpy.data.materials.new("Brass"))
    source.modifiers.new("Array", "ARRAY").relative_offset_displace = (0, 0, -1)
    PLACES["excluded"](source)
    rail = straight()
    add("OBJECT", source=source).count = 2
    add("TAB").distance = 50
    add("FLAP")
    rail.location = np.array([300, -900, 30]) * UNIT
    update()
    return rail


@pytest.mark.parametrize("target", SPACES)
def test_every_target_has_the_artists_part(tmp_path, target):
    rail = dressed_with_blocks()
    path = export(tmp_path / SPACES[target][0], target, rail)
    run("assimp", "dump", path, tmp_path / "read.xml")
    scene = ElementTree.parse(tmp_path / "read.xml")
    meshes = scene.findall("Scene/MeshList/Mesh")
    if target == "VPX":  # An .obj for it has no materials. The lowest part is the artist's.
        points = np.array(meshes[0].findtext("Positions").split(), float).reshape(-1, 3)
        assert len(np.unique(points[np.isclose(points[:, 2], -6, atol=0.01)], axis=0)) == 2 * 4
    else:
        key = ".//MatProperty[@key='?mat.name']"
        names = [each.findtext(key, "") for each in scene.iter("Material")]
        [part] = (each for each in meshes if "Brass" in names[int(each.get("material_index"))])
        assert len(part.findall("FaceList/Face")) == 2 * 2 * 12
        uvs = np.array(part.findtext("TextureCoords").split(), float).reshape(-1, 2)
        assert np.unique(uvs[:, 0]).tolist() == [0.125, 0.375, 0.625, 0.875]  # A cube's.
    if path.suffix == ".glb":
        [issues] = run_node("validate_gltf.mjs", [str(path)])
        assert (issues["numErrors"], issues["numWarnings"]) == (0, 0), issues["messages"]


def test_a_table_gets_it_as_a_toy_of_its_own(tmp_path):
    table = build_table(tmp_path / "table.vpx", wall())
    dressed_with_blocks()
    export_into(table)
    part = read_items(table)["WR_Ramp_Part2"]
    assert (part.text("MATR"), len(part.corners)) == ("Brass", 2 * 2 * 12)
