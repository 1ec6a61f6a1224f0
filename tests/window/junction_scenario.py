"""A junction stays joined through drags in Edit Mode, Esc and undo."""

import bpy
import numpy as np

from wire_rail.scene.space import rail_to_world
from wire_rail.scene.state import state_of
from wire_rail.tests.scene.looking import UNIT, select, set_length, transformed


def rails():
    return bpy.data.objects["Rail"], bpy.data.objects["Rail Branch"]


def toe():
    """Where the branch starts, which must be on an open trunk."""
    trunk, branch = rails()
    assert not state_of(trunk).errors + state_of(branch).errors
    assert state_of(trunk).model.meetings
    start = state_of(branch).model.routes[0].frames(0).origin
    return transformed(start, rail_to_world(branch))[0] / UNIT


def start_drag(user, rail, which):
    select(rail)
    user.run("object.mode_set", mode="EDIT")
    user.run("curve.select_all", action="DESELECT")
    user.run(f"curve.de_select_{which}")
    yield from user.move_to((600, 400))
    yield from user.press("G")
    for height in (415, 430):
        yield from user.move_to((600, height))


def play(user):
    user.run("wire_rail.add")
    set_length(bpy.context.object, 900)
    yield from user.open_sidebar()
    yield from user.look((0, 450 * UNIT, 0), 0.8, pitch=0, turn=90)
    user.run("wire_rail.branch")
    before = toe()

    yield from start_drag(user, rails()[0], "first")
    assert np.linalg.norm(toe() - before) > 3
    yield from user.press("ESC")
    np.testing.assert_allclose(toe(), before, atol=0.1)
    user.run("object.mode_set", mode="OBJECT")

    yield from start_drag(user, rails()[0], "first")
    yield from user.press("LEFTMOUSE")
    yield from user.wait(10)
    assert np.linalg.norm(toe() - before) > 3
    assert not any(state_of(rail).collider_pending for rail in rails())
    yield from user.press("Z", ctrl=True)
    np.testing.assert_allclose(toe(), before, atol=0.1)
    user.run("object.mode_set", mode="OBJECT")

    # The held knot does not leave the trunk, and the free one moves.
    for which, finish in (("first", "ESC"), ("first", "LEFTMOUSE"), ("last", "LEFTMOUSE")):
        yield from start_drag(user, rails()[1], which)
        np.testing.assert_allclose(toe(), before, atol=0.1)
        yield from user.press(finish)
        user.run("object.mode_set", mode="OBJECT")
        yield from user.wait()
        np.testing.assert_allclose(toe(), before, atol=0.1)
