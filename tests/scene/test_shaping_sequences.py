"""Long runs of the tools that shape, join and dress rails leave what reopening the file builds."""

import os

import bpy
import numpy as np
import pytest

from wire_rail.scene.inputs.splines import knots_of
from wire_rail.scene.rails import all_rails, children_of, is_carrier, is_wire_rail, role_of
from wire_rail.tests.exchange.exporting import export
from wire_rail.tests.scene.looking import UNIT, load, save, select, update, world_points
from wire_rail.tests.scene.test_pins import pick
from wire_rail.tests.scene.test_sequences import Artist

KINDS = ("RING", "STAND", "TAB", "FLAP", "OBJECT", "HAIRPIN", "ELBOW")


class TableArtist(Artist):
    STEPS = (
        *(
            "add",
            "start",
            "ramp",
            "drag",
            "extrude",
            "extrude",
            "corner",
            "turn",
            "mirror",
            "apply",
        ),
        *("reverse", "branch", "branch", "connect", "divert", "dress", "dress", "layout", "bake"),
        *("duplicate", "delete", "undo", "undo", "redo", "save", "load"),
    )

    def work(self):
        try:
            super().work()
        except RuntimeError as error:  # A tool may refuse, but never with a traceback.
            if "Traceback" in str(error):
                raise
            update()

    def start(self, _rail):
        bpy.context.scene.cursor.location.x = self.random.uniform(-0.5, 0.5)
        bpy.ops.wire_rail.add_starting_point(kind=self.random.choice(["HABITRAIL", "RETURN"]))

    def ramp(self, _rail):
        bpy.ops.wire_rail.add()
        bpy.ops.wire_rail.convert(preset="RAMP")

    def extrude(self, rail):
        bpy.ops.object.mode_set(mode="EDIT")
        at_end = self.random.random() < 0.5
        pick(rail, at_end * (len(knots_of(rail.data.splines[0])) - 1))
        shift = np.array([self.random.uniform(-300, 300), 400 if at_end else -400, 0]) * UNIT
        bpy.ops.curve.extrude_move(TRANSFORM_OT_translate={"value": shift})
        bpy.ops.object.mode_set(mode="OBJECT")

    def corner(self, rail):
        knot = self.random.choice(rail.data.splines[0].bezier_points)
        knot.handle_left_type = knot.handle_right_type = "VECTOR"
        rail.wire_rail.bend_radius = self.random.choice([0, 80, 200])

    def turn(self, rail):
        rail.rotation_euler.z += self.random.uniform(-0.3, 0.3)

    def mirror(self, _rail):
        if self.random.random() < 0.5:
            select(*all_rails())
        bpy.ops.wire_rail.mirror(axis=self.random.choice("XY"))

    def apply(self, _rail):
        bpy.ops.object.transform_apply()

    def reverse(self, _rail):
        bpy.ops.wire_rail.reverse()

    def branch(self, _rail):
        side, merge = self.random.choice(["LEFT", "RIGHT"]), self.random.random() < 0.5
        bpy.ops.wire_rail.branch(side=side, merge=merge)

    def connect(self, rail):
        select(self.random.choice([each for each in all_rails() if is_carrier(each)]), rail)
        bpy.ops.wire_rail.connect()

    def divert(self, rail):
        rail.wire_rail.diverted ^= True

    def dress(self, rail):
        bpy.ops.wire_rail.fixture_add(kind=self.random.choice(KINDS))
        fixture = rail.wire_rail.active_fixture
        fixture.wire_diameter, fixture.count = self.random.choice([0, 4]), self.random.randint(1, 3)
        fixture.object.source = bpy.data.objects.get("Clip")

    def layout(self, rail):
        bpy.ops.wire_rail.layout_add()
        rail.wire_rail.active_layout.wires[-1].offset[0] *= 1.2

    def bake(self, rail):
        if is_wire_rail(rail):
            bpy.ops.wire_rail.bake_roll()


def meshes():
    update()
    children = [child for rail in all_rails() for child in children_of(rail).values()]
    assert set(children) == {obj for obj in bpy.context.scene.objects if role_of(obj)}
    return {child.name: world_points(child) / UNIT for child in children}


def messages():
    return {rail.name: len(rail.wire_rail.problems()) for rail in all_rails()}


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_SEQUENCES", "6"))))
def test_what_is_shown_is_what_reopening_builds(scene, tmp_path, seed):
    bpy.ops.mesh.primitive_cube_add(size=8 * UNIT, location=(0, 0, -1))
    bpy.context.object.name = "Clip"
    artist = TableArtist(seed, tmp_path / "table.blend")
    for _ in range(40):
        artist.work()
    shown, said = meshes(), messages()
    load(save(tmp_path / "last.blend"))
    reopened = meshes()
    assert reopened.keys() == shown.keys()
    for name, points in shown.items():
        np.testing.assert_allclose(reopened[name], points, atol=0.05, err_msg=name)
    assert messages() == said
    if built := [rail for rail in all_rails() if len(shown[rail.wire_rail.render_object.name])]:
        assert export(tmp_path / "table.glb", "GODOT", *built, export_anyway=True).stat().st_size
