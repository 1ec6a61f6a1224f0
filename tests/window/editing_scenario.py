"""An artist's first rail, by mouse and keyboard. Each edit is one undo step."""

import bpy
import numpy as np
from mathutils import Vector

from wire_rail.scene.bundles import shown_bundle
from wire_rail.scene.rails import all_rails
from wire_rail.scene.space import rail_to_world
from wire_rail.scene.state import state_of
from wire_rail.tests.scene import looking

ABOVE, BELOW = (0, 75), (0, -25)  # Where the handles of layouts and supports run.


def play(user):
    bpy.data.orphans_purge()
    parts = (
        adding,
        dragging_a_knot,
        sliding_a_layout,
        dragging_wires,
        dressing,
        turning_round,
        keeping,
    )
    for part in parts:
        yield from part(user)
        print("Passed:", part.__name__)


def rail():
    return bpy.data.objects["Rail"]  # Undo makes any reference stale.


def settings():
    return rail().wire_rail


def offsets():
    return np.array([wire.offset for wire in settings().active_layout.wires])


def at(user, distance, offset=(0, 0)):
    point = shown_bundle(rail()).route.frames(distance).place(offset)[0]
    return user.pixel(rail_to_world(rail()) @ Vector(point))


def assert_near(actual, expected, tolerance):
    np.testing.assert_allclose(actual, expected, atol=tolerance)


def meshes():
    assert not state_of(rail()).collider_pending
    looking.assert_fresh(rail())
    looking.assert_tidy()
    children = (looking.tubes(rail()), looking.collider(rail()))
    return np.concatenate([looking.world_points(child) for child in children])


def is_same(one, other):
    return one.shape == other.shape and np.allclose(one, other, atol=1e-6)


def in_one_step(user, edit):
    before = meshes()
    yield from edit
    yield 0.2
    after = meshes()
    assert not is_same(after, before)
    yield from user.press("Z", ctrl=True)
    assert is_same(meshes(), before), "Undo"
    yield from user.press("Z", ctrl=True, shift=True)
    assert is_same(meshes(), after), "Redo"


def adjust_last(user, **values):
    """As in Adjust Last Operation."""
    for name, value in values.items():
        setattr(bpy.context.window_manager.operators[-1].properties, name, value)
    with user.in_viewport():
        bpy.ops.ed.undo_redo()
    yield from user.wait()


def adding(user):
    yield from user.press("A", shift=True)
    yield from user.type("straight rail")
    yield from user.press("RET")
    looking.assert_box(looking.tubes(rail()), looking.DEFAULT_BOX)
    yield from user.look((0, 300 * looking.UNIT, 0), 0.6, pitch=50, turn=70)


def dragging_a_knot(user):
    def grab():
        yield from user.press("G")
        yield from user.move_to(user.pixel(np.multiply((150, 600, 0), looking.UNIT)))
        yield from user.press("LEFTMOUSE")

    yield from user.press("TAB")
    yield from user.click(at(user, 500))
    yield from in_one_step(user, grab())
    yield from user.press("TAB")
    assert shown_bundle(rail()).route.length > 550


def sliding_a_layout(user):
    user.run("wire_rail.layout_add", distance=200)
    user.run("wire_rail.move_wires", wire=3, shift=(15, 0))
    yield from user.click(at(user, 0, ABOVE))
    assert settings().active_layout_index == 0

    yield from in_one_step(user, user.drag(at(user, 200, ABOVE), at(user, 333, ABOVE)))
    assert settings().active_layout_index == 1
    assert_near(settings().active_layout.distance, 333, 1)
    yield from user.drag(at(user, 333, ABOVE), at(user, 277, ABOVE), ctrl=True)
    assert settings().active_layout.distance == 280
    yield from adjust_last(user, value=250)
    assert settings().active_layout.distance == 250
    yield from user.drag(at(user, 250, ABOVE), at(user, 300, ABOVE), shift=True)
    assert_near(settings().active_layout.distance, 255, 0.5)

    before = meshes()
    yield from user.pull(at(user, 255, ABOVE), at(user, 100, ABOVE))
    assert_near(settings().active_layout.distance, 100, 1.5)
    assert state_of(rail()).collider_pending
    yield from user.press("ESC")
    yield from user.send("LEFTMOUSE", "RELEASE")
    yield 0.2
    assert is_same(meshes(), before)


def dragging_wires(user):
    def here(x, z):
        return at(user, settings().active_layout.distance, (x, z))

    user.run("wire_rail.view_section")
    yield from user.wait()
    yield from in_one_step(user, user.drag(here(45, 30), here(36, 42)))
    assert_near(offsets()[2:], [(-30, 30), (36, 42)], 0.3)

    bpy.context.window_manager.wire_rail.mirror = True
    yield from user.drag(here(36, 42), here(41, 34), ctrl=True)
    assert_near(offsets()[2:], [(-40, 35), (40, 35)], 1e-4)
    yield from user.drag(here(15, 0), here(19, 1), ctrl=True)
    assert_near(offsets()[:2], [(-20, 0), (20, 0)], 1e-4)
    bpy.context.window_manager.wire_rail.mirror = False

    yield from user.click(here(-40, 35))
    yield from user.click(here(40, 35), shift=True)
    yield from user.drag(here(-40, 35), here(-40, 55), shift=True)
    assert_near(offsets(), [(-20, 0), (20, 0), (-40, 37), (40, 37)], 0.1)
    yield from adjust_last(user, shift=(0, 7))
    assert_near(offsets()[2:], [(-40, 42), (40, 42)], 1e-4)

    before = offsets()
    yield from user.pull(here(20, 0), here(30, -10))
    yield from user.press("Z")
    assert_near(offsets()[1], (20, -10), 0.3)
    yield from user.press("ESC")
    yield from user.send("LEFTMOUSE", "RELEASE")
    assert_near(offsets(), before, 0)
    bpy.context.window_manager.wire_rail.edit_section = False


def dressing(user):
    yield from user.look((0, 300 * looking.UNIT, 0), 0.6, pitch=50, turn=70)
    length = shown_bundle(rail()).route.length
    user.run("wire_rail.fixture_add", kind="RING")
    yield from user.wait()
    yield from in_one_step(user, user.drag(at(user, length / 2, BELOW), at(user, 120, BELOW)))
    assert_near(settings().fixtures[0].distance, 120, 1)

    user.run("wire_rail.fixture_add", kind="TRIM")
    yield from user.wait()
    trimmed = length - settings().fixtures[1].trim.lengths[3]
    wire = (40, 42)
    yield from in_one_step(user, user.drag(at(user, trimmed, wire), at(user, length - 90, wire)))
    assert_near(settings().fixtures[1].trim.lengths[3], 90, 1.5)

    user.run("wire_rail.fixture_add", kind="ELBOW")
    yield from user.wait()
    yield from in_one_step(user, user.drag(at(user, length - 40), at(user, length - 70), ctrl=True))
    assert settings().fixtures[2].elbow.offset == 70


def turning_round(user):
    def reverse():
        user.run("wire_rail.reverse")
        yield from user.wait()

    yield from in_one_step(user, reverse())


def keeping(user):
    yield from user.look((0, 300 * looking.UNIT, 0), 0.8)
    yield from user.move_to((300, 300))
    yield from user.press("D", shift=True)
    yield from user.move_to((400, 350))
    yield from user.press("LEFTMOUSE")
    yield 0.2
    before = [looking.world_points(looking.tubes(each)) for each in all_rails()]
    assert len(before) == 2
    assert not is_same(*before)

    path = str(user.folder / "rails.blend")
    user.run("wm.save_as_mainfile", filepath=path)
    bpy.ops.wm.open_mainfile(filepath=path)
    yield 0.5
    looking.assert_tidy()
    for each, points in zip(all_rails(), before, strict=True):
        looking.assert_fresh(each)
        assert is_same(looking.world_points(looking.tubes(each)), points)
