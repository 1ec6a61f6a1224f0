"""An artist adds a flap, a tab and an object, and edits the object's source with the keyboard."""

import bpy
import numpy as np

from wire_rail.scene.state import state_of
from wire_rail.tests.scene.hardware import block
from wire_rail.tests.scene.looking import UNIT, box, select, tubes


def play(user):
    source = block((-34, -6, -12), (34, 6, -3.25), "Tie", at=(-120, 100, 12))
    post = block((-9, -9, 0), (9, 9, 20), "Post", at=(75, 70, 0))
    user.run("wire_rail.add")
    rail = bpy.context.active_object
    rail.location.z = 14 * UNIT
    yield from user.open_sidebar()
    yield from user.look(np.array([30, 40, 10]) * UNIT, 0.22, pitch=62, turn=50)
    settings = rail.wire_rail
    for kind, name, value in (("OBJECT", "source", source), ("TAB", "post_object", post)):
        user.run("wire_rail.fixture_add", kind=kind)
        settings.active_fixture.distance = 70 if kind == "TAB" else 140
        setattr(settings.active_fixture.shape_settings, name, value)
        yield from user.screenshot(kind.lower())
    user.run("wire_rail.fixture_add", kind="FLAP")
    yield 0.5
    assert not state_of(rail).problems
    yield from user.screenshot("flap")

    select(source)
    yield from user.hover(user.pixel((0, 0, 0)))
    for key in ("TAB", "A", "S", "X", "TWO", "RET"):
        yield from user.type("2") if key == "TWO" else user.press(key)
    assert abs(box(tubes(rail))[0, 0] + 68) < 0.01
    yield from user.press("Z", ctrl=True)
    assert abs(box(tubes(bpy.data.objects["Rail"]))[0, 0] + 34) < 0.01
