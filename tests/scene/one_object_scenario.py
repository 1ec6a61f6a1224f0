"""In a real window: clicks, drags and keys treat the rail as one object."""

import bpy
from mathutils import Vector

from wire_rail.scene.rails import all_rails
from wire_rail.scene.state import state_of
from wire_rail.tests.scene.looking import (
    UNIT,
    assert_fresh,
    assert_tidy,
    box,
    collider,
    select,
    tubes,
)

ON_A_WIRE = Vector((30, 250, 30)) * UNIT


def the_rail():
    return bpy.data.objects["Rail"]


def selection(user):
    return sorted(user.window.view_layer.objects.selected.keys())


def play(user):
    bpy.data.orphans_purge()
    user.run("wire_rail.add")
    yield from user.wait()
    assert user.space.region_3d.view_distance < 1, "Add frames the rail"
    yield from user.look((0, 250 * UNIT, 0), 0.6, pitch=30, turn=70)
    for part in (
        clicking,
        dragging_a_knot,
        duplicating,
        hiding,
        pasting,
        picking_elsewhere,
        marking_as_asset,
    ):
        yield from part(user)
        print("Passed:", part.__name__)


def clicking(user):
    yield from user.click((200, 200))
    assert selection(user) == []
    yield from user.click(user.pixel(ON_A_WIRE))
    yield from user.wait()
    assert selection(user) == ["Rail"]
    assert user.window.view_layer.objects.active == the_rail()
    yield 0.5  # Or it is a double click.
    yield from user.click(user.pixel(ON_A_WIRE), shift=True)
    yield from user.wait()
    assert selection(user) == [], "Shift+click on the active rail deselects it"
    yield from user.drag((150, 150), (1200, 900))
    yield from user.wait()
    assert selection(user) == ["Rail"]


def dragging_a_knot(user):
    yield from user.press("TAB")
    yield from user.click(user.pixel((0, 500 * UNIT, 0)))
    yield from user.press("G")
    yield from user.move_to(user.pixel((60 * UNIT, 550 * UNIT, 0)))
    yield from user.move_to(user.pixel((150 * UNIT, 600 * UNIT, 0)))
    assert state_of(the_rail()).collider_pending
    assert box(tubes(the_rail()))[1, 1] > 550 > box(collider(the_rail()))[1, 1]
    yield from user.screenshot("mid-drag")
    yield from user.press("LEFTMOUSE")
    yield 0.2
    assert not state_of(the_rail()).collider_pending
    assert_fresh(the_rail())
    yield from user.press("Z", ctrl=True)
    assert box(collider(the_rail()))[1, 1] < 501
    yield from user.press("G")
    yield from user.move_to(user.pixel((0, 650 * UNIT, 0)))
    yield from user.press("ESC")
    yield 0.2
    assert_fresh(the_rail())
    yield from user.press("TAB")
    assert_tidy()


def duplicating(user):
    yield from user.press("D", shift=True)
    yield from user.move_to(user.pixel((100 * UNIT, 650 * UNIT, 0)))
    yield from user.move_to(user.pixel((150 * UNIT, 650 * UNIT, 0)))
    copy = bpy.data.objects["Rail.001"]
    assert box(tubes(copy))[0, 0] > 50, "The copy has tubes while it is being placed"
    yield from user.press("LEFTMOUSE")
    yield 0.2
    assert_fresh(copy)
    assert_tidy()
    yield from user.press("DEL")
    assert len(bpy.data.objects) == 3
    for _ in range(2):
        yield from user.press("Z", ctrl=True)
        assert_tidy()
        for rail in all_rails():
            assert_fresh(rail)
    assert all_rails() == [the_rail()]


def hiding(user):
    for enter, leave, alt in (("H", "H", True), ("NUMPAD_SLASH", "NUMPAD_SLASH", False)):
        yield from user.press(enter)
        yield from user.wait()
        assert tubes(the_rail()).visible_get(viewport=user.space) == (enter != "H")
        yield from user.press(leave, alt=alt)
        yield from user.wait()
        assert tubes(the_rail()).visible_get(viewport=user.space)
        assert selection(user) == ["Rail"]


def pasting(user):
    yield from user.press("C", ctrl=True)
    yield from user.press("V", ctrl=True)
    yield from user.wait()
    assert selection(user) == ["Rail.001"]
    assert_tidy()
    assert_fresh(bpy.data.objects["Rail.001"])


def picking_elsewhere(user):
    """As in the Outliner, which is the way to the tubes' modifiers."""
    yield from user.move_to((700, user.window.height - 8))
    with user.in_viewport():
        select(tubes(the_rail()))
    yield from user.wait(6)
    assert selection(user) == ["Rail_Render"]


def marking_as_asset(user):
    the_rail().asset_mark()
    with user.in_viewport():
        the_rail().asset_generate_preview()
    yield 0.5
    while bpy.app.is_job_running("RENDER_PREVIEW"):
        yield
    assert_tidy()
