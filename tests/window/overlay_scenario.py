"""What the viewport shows, judged from the screen's pixels."""

from unittest.mock import patch

import bpy
import numpy as np

from wire_rail.tests.scene import looking
from wire_rail.viewport import drawing

MIDDLE = (0, 250 * looking.UNIT, 0)
CANVAS = (120, 120, 800, 700)  # Clear of Blender's own buttons and axes.


def play(user):
    user.run("wire_rail.add")
    rail = bpy.data.objects["Rail"]
    rail.wire_rail.show_collider_preview = True
    overlay = user.space.overlay
    overlay.show_axis_x = overlay.show_axis_y = overlay.show_cursor = False
    yield from user.look(MIDDLE, 0.6, pitch=60, turn=70)
    for part in (switches, scaling, moving_the_view, fixtures, problems):
        yield from part(user, rail)
        print("Passed:", part.__name__)


def count(user):
    """Pixels of the green preview, of wire 2's pink and of an error's red."""
    red, green, blue = (yield from user.see(CANVAS)).astype(int).transpose(2, 0, 1)
    return {
        "preview": ((green > red + 40) & (green > blue + 30)).sum(),
        "guides": ((red > green + 60) & (blue > green + 40)).sum(),
        "error": ((red > 180) & (green < 110) & (blue < 110)).sum(),
    }


def count_orange(user, box):
    red, green, blue = (yield from user.see(box)).transpose(2, 0, 1)
    return ((red > 230) & (green > 140) & (green < 190) & (blue < 120)).sum()


def assert_shown(user, *expected):
    counts = yield from count(user)
    assert {name for name, pixels in counts.items() if pixels > 20} == set(expected), counts


def switches(user, rail):
    yield from assert_shown(user, "preview", "guides")
    for owner, name, left in (
        (user.space.overlay, "show_overlays", ()),
        (bpy.context.window_manager.wire_rail, "show_guides", ("preview",)),
        (rail.wire_rail, "show_collider_preview", ("guides",)),
    ):
        setattr(owner, name, False)
        yield from assert_shown(user, *left)
        setattr(owner, name, True)

    yield from user.press("H")
    yield from assert_shown(user)
    yield from user.press("H", alt=True)
    yield from assert_shown(user, "preview", "guides")

    user.run("object.empty_add", location=(0, 0, 50))
    user.run("view3d.localview", frame_selected=False)
    user.window.view_layer.objects.active = rail
    rail.select_set(True)
    yield from assert_shown(user)
    user.run("view3d.localview", frame_selected=False)
    with user.in_viewport():
        looking.select(rail)
    yield from assert_shown(user, "preview", "guides")


def scaling(user, rail):
    def handle_area():
        x, y = user.pixel((0, 0, 75 * looking.UNIT))
        return (yield from count_orange(user, (x - 20, y - 20, 40, 30)))

    area, lines = (yield from handle_area()), (yield from count(user))["guides"]
    bpy.context.preferences.view.ui_scale = 1.5
    yield 0.3
    assert (yield from handle_area()) > 1.8 * area > 150
    assert (yield from count(user))["guides"] > 1.25 * lines
    bpy.context.preferences.view.ui_scale = 1.0
    yield 0.3


def moving_the_view(user, rail):
    for edit_section in (True, False):
        bpy.context.window_manager.wire_rail.edit_section = edit_section
        before = yield from user.see(CANVAS)
        with patch.object(drawing, "batch_for_shader", wraps=drawing.batch_for_shader) as made:
            for key in ("NUMPAD_4", "NUMPAD_8", "WHEELUPMOUSE"):
                yield from user.press(key)
            assert not np.array_equal((yield from user.see(CANVAS)), before)
            assert not made.called
            rail.wire_rail.wire_diameter += 0.1
            yield from user.wait()
            assert made.called
    yield from user.look(MIDDLE, 0.6, pitch=60, turn=70)


def fixtures(user, rail):
    def orange_near(distance):
        x, y = user.pixel(np.multiply((-35, distance, 50), looking.UNIT))
        return (yield from count_orange(user, (x - 40, y - 40, 80, 80))) > 50

    for distance in (150, 350):
        user.run("wire_rail.fixture_add", kind="RING")
        rail.wire_rail.active_fixture.distance = distance
    for chosen in (0, 1):
        rail.wire_rail.active_fixture_index = chosen
        lit = [(yield from orange_near(150)), (yield from orange_near(350))]
        assert lit == [chosen == 0, chosen == 1]
    rail.wire_rail.fixtures.clear()


def problems(user, rail):
    for distance in (300, 340, 380):
        user.run("wire_rail.layout_add", distance=distance)
    for wire, x in zip(rail.wire_rail.layouts[2].wires, (-60, 60, -70, 70), strict=True):
        wire.offset[0] = x
    yield from assert_shown(user, "preview", "guides", "error")

    yield from user.open_sidebar()
    yield from user.open_problems()
    yield from user.click(np.subtract(user.mouse, (0, 45)))  # The first problem's place.
    view = user.space.region_3d
    np.testing.assert_allclose(np.divide(view.view_location, looking.UNIT), (0, 340, 0), atol=10)
    assert view.view_distance < 0.4
