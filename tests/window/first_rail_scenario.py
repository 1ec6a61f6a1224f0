"""Follows docs/first-rail.md with keys and mouse alone. The page's pictures come from this run:

make zip && python tests/window/launch.py BLENDER THIS_FILE docs/images dist/*.zip
"""

import os

import bpy
import numpy as np

VIEW = (280, 290, 790, 480)  # Left, bottom, width and height in the window.
MIDDLE = (560, 560)
U = [(220, 720), (440, 500), (440, 100)]  # The extruded knots, in rail units.
LIST_BUTTONS = 0.84  # How far across the sidebar they lie.


def play(user):
    os.environ["HOME"] = str(user.folder)  # Where an unsaved file's export goes.
    view = bpy.context.preferences.view
    view.filebrowser_display_type, bpy.context.preferences.system.viewport_aa = "SCREEN", "FXAA"
    for step in (add_a_rail, shape_the_route, change_the_section, dress_it, check_it, export):
        yield from step(user)
        yield 0.3
        assert settings().problems() == [], settings().problems()
        print("Passed:", step.__name__)


def settings():
    return bpy.data.objects["Rail"].wire_rail


def pixel(user, x, y, z=0):
    return user.pixel(np.multiply((x, y, z), settings().unit_size))


def knots():
    points = bpy.data.objects["Rail"].data.splines[0].bezier_points
    return np.array([knot.co for knot in points]) / settings().unit_size


def keys(user, *names):
    yield from user.move_to(MIDDLE)
    for name in names:
        yield from user.press(name)


def open_menu_below(user, pattern, pixels):
    yield from user.find(pattern, LIST_BUTTONS)
    yield from user.click(np.subtract(user.mouse, (0, pixels)))


def add_a_rail(user):
    yield from keys(user, "N")
    yield 0.5
    sidebar = user.region("UI")
    yield from user.click((sidebar.x + sidebar.width - 10, sidebar.y + sidebar.height - 125))
    assert sidebar.active_panel_category == "Wire Rail"
    yield from user.screenshot(
        "first-add", (sidebar.x, sidebar.y + sidebar.height - 312, sidebar.width, 312)
    )
    yield from user.push(r"wire_rail\.add\(")
    assert len(knots()) == 2


def shape_the_route(user):
    yield from keys(user, "NUMPAD_7", *["WHEELDOWNMOUSE"] * 4, "TAB")
    yield from user.click(pixel(user, 0, 500))
    for place in U:
        yield from user.press("E")
        yield from user.move_to(pixel(user, *place))
        yield from user.press("LEFTMOUSE")
    np.testing.assert_allclose(knots()[2:, :2], U, atol=5)
    assert settings().problems() == []

    yield from user.fill_in("knot_height", 90)
    yield from user.click(pixel(user, 0, 0))
    yield from user.fill_in("knot_height", 130)
    yield from user.move_to(MIDDLE)
    yield from user.press("A", alt=True)
    yield from user.push("grade_heights", across=0.3)
    assert (np.diff(knots()[:, 2]) < 0).all()
    np.testing.assert_allclose(knots()[[0, -1], 2], (130, 90), atol=0.01)
    yield from keys(user, "A", *["NUMPAD_2"] * 4, *["NUMPAD_6"] * 2, "NUMPAD_5", "NUMPAD_PERIOD")
    yield from user.screenshot("first-route", VIEW)
    yield from keys(user, "TAB")


def on_last_leg(user, y):
    return pixel(user, 440 + (y - 100) * 0.06, y, 105 + (y - 100) * 0.025)


def change_the_section(user):
    yield from open_menu_below(user, "place", 20)
    yield from user.choose(-2)
    yield from user.push("place", LIST_BUTTONS)
    yield from user.click(on_last_leg(user, 240))
    yield from user.find("^active$", across=0.18)
    yield from user.move_to(np.subtract(user.mouse, (0, 20)))
    for _ in range(2):
        yield from user.click(np.subtract(user.mouse, (0, 20)))
    assert len(settings().layouts) == 3
    assert [wire.active for wire in settings().layouts[2].wires] == [True, True, False, False]
    yield from user.screenshot("first-layouts", VIEW)


def dress_it(user):
    def place(entry, where):
        yield from open_menu_below(user, "fixture_remove", 26)
        yield from user.choose(entry)
        yield from user.click(where)

    yield from place(1, pixel(user, 0, 110, 140))
    yield from user.fill_in("count", 9)
    for where in (pixel(user, 0, 170, 140), pixel(user, 220, 720, 125), on_last_leg(user, 350)):
        yield from place(4, where)
    yield from open_menu_below(user, "fixture_remove", -20)
    yield from user.choose(6)
    assert [each.kind for each in settings().fixtures] == ["RING", *["STAND"] * 3, "ELBOW"]
    yield from user.screenshot("guides", VIEW)


def check_it(user):
    yield from user.push("show_collider_preview", across=0.3)
    yield from user.press("HOME")
    yield from user.screenshot("panel", (280, 62, user.area.width - 280, 958))
    yield from user.press("PAGE_DOWN")
    yield from user.find("^enabled$", across=0.18)
    yield from user.press("LEFTMOUSE")
    assert settings().roll.arrives


def export(user):
    yield from user.push(r"wire_rail\.export\(", across=0.3)
    yield 1.0
    yield from keys(user, "RET")
    yield 1.0
    assert b"Rail_Collider" in (user.folder / "Rail.glb").read_bytes()
