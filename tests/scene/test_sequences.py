"""Long runs of edits end with the meshes that a fresh build gives, and leave nothing behind."""

import gc
import os
import random
import sys
from pathlib import Path

import bpy
import pytest
from mathutils.kdtree import KDTree

from wire_rail.scene.events import handlers
from wire_rail.scene.rails import all_rails, role_of
from wire_rail.scene.state import known_states
from wire_rail.tests.exchange.exporting import export
from wire_rail.tests.exchange.glb import Glb
from wire_rail.tests.scene.looking import (
    assert_fresh,
    assert_tidy,
    hook_end,
    load,
    push_undo,
    save,
    select,
    set_length,
    tubes,
    update,
    world_points,
)
from wire_rail.tests.scene.whereabouts import PLACES, bring_back, exported_from_file


class Artist:
    """Each step returns once Blender would have taken its undo step."""

    STEPS = (
        *("add", "drag", "drag", "set", "set", "place", "rename", "material", "edit_mode"),
        *("duplicate", "duplicate", "delete", "delete_tubes", "hide", "dress"),
        *("undo", "undo", "undo", "redo", "save", "load"),
    )

    def __init__(self, seed, path):
        self.random, self.path = random.Random(seed), path
        push_undo()

    def work(self):
        step = self.random.choice(self.STEPS)
        if step in ("undo", "redo"):
            operator = getattr(bpy.ops.ed, step)
            if operator.poll():
                operator()
        elif step in ("save", "load"):
            getattr(self, step)()
        elif step == "add" or not all_rails():
            bpy.ops.wire_rail.add()
            push_undo()
        else:
            rail = self.random.choice(all_rails())
            rail.hide_set(False)
            update()
            select(rail)
            getattr(self, step)(rail)
            push_undo()
        update()

    def drag(self, rail):
        knot = self.random.choice(rail.data.splines[0].bezier_points)
        knot.co.x += self.random.uniform(-0.03, 0.03)

    def edit_mode(self, rail):
        bpy.ops.object.mode_set(mode="EDIT")
        self.drag(rail)
        bpy.ops.object.mode_set(mode="OBJECT")

    def set(self, rail):
        name, values = self.random.choice(
            [("rails", range(1, 7)), ("tube_sides", range(6, 9)), ("keep_meshes", (False, True))]
        )
        setattr(rail.wire_rail, name, self.random.choice(values))

    def place(self, rail):
        rail.location.z, rail.scale.y = self.random.random(), self.random.uniform(1, 2)

    def rename(self, rail):
        rail.name = self.random.choice(["Left", "Right", "Rail"])

    def material(self, rail):
        rail.wire_rail.material = bpy.data.materials.new("Paint")

    def duplicate(self, rail):
        tubes(rail).select_set(self.random.random() < 0.5)
        bpy.ops.object.duplicate(linked=self.random.random() < 0.5)

    def delete(self, rail):
        tubes(rail).select_set(self.random.random() < 0.5)
        bpy.ops.object.delete()

    def delete_tubes(self, rail):
        select(tubes(rail))
        bpy.ops.object.delete()

    def dress(self, _rail):
        bpy.ops.wire_rail.fixture_add(kind=self.random.choice(["RING", "STAND", "TRIM"]))

    def hide(self, rail):
        rail.hide_set(True)

    def save(self):
        save(self.path)

    def load(self):
        if self.path.exists():
            load(self.path)
            push_undo()


@pytest.mark.parametrize("seed", range(8))
def test_random_work_leaves_fresh_meshes_and_no_orphans(scene, tmp_path, seed):
    artist = Artist(seed, tmp_path / "table.blend")
    for _ in range(40):
        artist.work()
        assert_tidy()
        assert len(known_states()) == len(all_rails())
        for rail in all_rails():
            assert_fresh(rail)
            assert tubes(rail).active_material == rail.wire_rail.material
            assert tubes(rail).visible_get() == rail.visible_get()


class Animator(Artist):
    """Hooks, keys and stands, on rails and grounds that are put out of view in every way."""

    STEPS = (
        *("add", "drag", "set", "place", "hook", "hook", "key", "key", "remove", "stand", "frame"),
        *("put_away", "put_away", "put_ground_away", "move_inputs", "move_inputs"),
        *("reopen", "undo"),
    )

    def work(self):
        step = self.random.choice(self.STEPS)
        if step == "add" or not all_rails():
            bpy.ops.wire_rail.add()
        elif step == "undo":
            if bpy.ops.ed.undo.poll():
                bpy.ops.ed.undo()
            update()
            return
        else:
            getattr(self, step)(self.random.choice(all_rails()))
        push_undo()
        update()

    def hook(self, rail):
        hook_end(rail).location.z = self.random.uniform(0, 0.05)

    def key(self, rail):
        ring = rail.wire_rail.fixtures.add()
        for frame in (1, 10):
            ring.distance, rail.location.z = self.random.uniform(50, 450), self.random.random() / 9
            ring.keyframe_insert("distance", frame=frame)
            rail.keyframe_insert("location", index=2, frame=frame)
        self.frame(rail)

    def remove(self, rail):
        if rail.wire_rail.fixtures:
            with bpy.context.temp_override(active_object=rail):
                rail.wire_rail.active_fixture_index = 0
                bpy.ops.wire_rail.fixture_remove()

    def stand(self, rail):
        bpy.ops.mesh.primitive_plane_add(location=(0, 0, -0.1))
        ground, stand = bpy.context.active_object, rail.wire_rail.fixtures.add()
        ground.modifiers.new("Sink", "DISPLACE").strength = -0.02
        stand.kind, stand.distance, stand.stand.ground_object = "STAND", 100, ground
        rail.update_tag()

    def frame(self, _rail):
        number = self.random.randint(1, 10)
        for scene in bpy.data.scenes:
            scene.frame_set(number)

    def put_away(self, obj):
        bring_back(obj)
        self.random.choice(list(PLACES.values()))(obj)

    def put_ground_away(self, _rail):
        for obj in list(bpy.data.objects):
            if obj.name.startswith("Plane"):
                self.put_away(obj)

    def move_inputs(self, _rail):
        for obj in bpy.data.objects:
            if obj.name.startswith(("Hook", "Plane")):
                obj.location.z -= self.random.uniform(0, 0.01)

    def reopen(self, _rail):
        load(save(self.path))

    def export_from_edit_mode(self, rail):
        select(rail)
        bpy.ops.object.mode_set(mode="EDIT")
        path = self.path.with_name("edited.glb")
        glb = Glb(export(path, "GLTF", export_anyway=True))
        bpy.ops.object.mode_set(mode="OBJECT")
        return glb.triangles(glb.nodes[rail.name])[0]


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_SEQUENCES", "6"))))
def test_every_export_is_that_of_the_same_rail_in_plain_view(scene, tmp_path, seed):
    animator = Animator(seed, tmp_path / "table.blend")
    for _ in range(30):
        animator.work()
    exported = exported_from_file(Path(save(animator.path)), tmp_path)

    for obj in list(bpy.data.objects):
        if not role_of(obj):
            bring_back(obj)
    assert exported.keys() == {rail.name for rail in all_rails()}
    for rail in all_rails():
        assert_fresh(rail)
        in_view = world_points(tubes(rail))
        assert_same_points(exported[rail.name], in_view)
        assert_same_points(animator.export_from_edit_mode(rail), in_view)


def assert_same_points(found, expected):
    """An export repeats the vertices at seams, and puts them in another order."""
    for one, other in ((found, expected), (expected, found)):
        search = KDTree(len(other))
        for index, point in enumerate(other.tolist()):
            search.insert(point, index)
        search.balance()
        assert max(search.find(point)[2] for point in one.tolist()) < 1e-5


def test_a_thousand_edits_leave_memory_flat(rail):
    knot = rail.data.splines[0].bezier_points[1]

    def memory_after(edits):
        for edit in edits:
            knot.co.x = 0.05 + 1e-5 * edit
            update()
        gc.collect()
        return sys.getallocatedblocks()

    warm, later = memory_after(range(200)), memory_after(range(200, 1000))
    assert later - warm < 400  # Anything kept from each edit would add at least 800.
    assert_tidy()


def test_a_drag_looks_at_no_other_object(scene, rail, monkeypatch):
    bpy.ops.wire_rail.add()
    bpy.ops.mesh.primitive_cube_add()
    cube, calls = bpy.context.active_object, []
    for name in ("refresh", "put_in_order", "follow_all_visibility", "all_rails"):
        monkeypatch.setattr(handlers, name, lambda *given, **_: calls.append(given[:1]))
    cube.location.x = 1
    update()
    set_length(rail, 800)
    update()
    assert calls == [(rail,)]
