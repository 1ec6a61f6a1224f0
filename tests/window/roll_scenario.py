"""Test Roll stays current through a drag and an undo, and its ball follows the timeline."""

import bpy
import numpy as np

from wire_rail.scene.state import state_of
from wire_rail.tests.scene.looking import UNIT

CANVAS = (120, 120, 800, 700)  # Clear of Blender's own buttons and axes.


def roll():
    return bpy.data.objects["Rail"].wire_rail.roll


def blue_pixels(user):
    """The colour of a ball that has all but stopped."""
    red, green, blue = (yield from user.see(CANVAS)).astype(int).transpose(2, 0, 1)
    return ((blue > 200) & (green < 80) & (red < 120)).sum()


def shows_ball(user, distance):
    x, y = user.pixel(np.array((0, distance, 40)) * UNIT)
    return (yield from user.see((x, y, 2, 2))).min() > 140


def play(user):
    user.run("wire_rail.add")
    bpy.context.window_manager.wire_rail.show_guides = False
    yield from user.open_sidebar()
    yield from user.look((0, 250 * UNIT, 0), 0.6, pitch=90, turn=90)
    user.run("wire_rail.test_roll", entry_speed=0.3)
    assert roll().arrives
    assert (yield from blue_pixels(user)) == 0

    bpy.context.scene.frame_set(13)
    assert (yield from shows_ball(user, 0.15 / UNIT))
    bpy.context.scene.frame_set(1)
    assert not (yield from shows_ball(user, 0.15 / UNIT))

    user.run("object.mode_set", mode="EDIT")
    user.run("curve.select_all", action="DESELECT")
    user.run("curve.de_select_last")
    yield from user.move_to((600, 400))
    yield from user.press("G")
    for height in (450, 600):
        yield from user.move_to((600, height))
    assert state_of(bpy.data.objects["Rail"]).collider_pending
    assert not roll().arrives
    assert (yield from blue_pixels(user)) > 0
    yield from user.press("LEFTMOUSE")

    yield from user.press("Z", ctrl=True)
    assert roll().arrives
    assert (yield from blue_pixels(user)) == 0

    user.run("object.mode_set", mode="OBJECT")
    user.run("wire_rail.convert", preset="RAMP")
    bpy.context.scene.frame_set(13)
    assert roll().arrives
    assert (yield from shows_ball(user, 0.15 / UNIT))
    assert (yield from blue_pixels(user)) == 0
    bpy.context.scene.frame_set(1)
    bpy.data.objects["Rail"].rotation_euler.x = 0.04
    assert (yield from blue_pixels(user)) > 0
    assert not roll().arrives
