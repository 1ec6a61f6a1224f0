"""The manual's screenshots of the panel, from a real window:

python tests/window/launch.py BLENDER docs/pictures/interface.py docs/images
"""

import bpy
import numpy as np

from wire_rail.docs.pictures.window import CHROME, clear_view, open_only
from wire_rail.tests.scene.looking import UNIT

KNOTS = [(0, 0, 190), (0, 330, 170), (260, 560, 120), (520, 330, 110), (520, 80, 90)]


def play(user):
    clear_view(user)
    user.space.shading.light, user.space.shading.studio_light = CHROME
    for part in (dress_a_rail, editing, sections):
        yield from part(user)


def rail():
    return bpy.context.view_layer.objects.active


def look(user, at, distance, pitch=58, turn=35):
    yield from user.look(np.multiply(at, UNIT), distance * UNIT, pitch, turn)


def add_fixture(user, kind, **settings):
    user.run("wire_rail.fixture_add", kind=kind)
    for name, value in settings.items():
        setattr(rail().wire_rail.active_fixture, name, value)


def draw_route():
    knots = rail().data.splines[0].bezier_points
    knots.add(len(KNOTS) - len(knots))
    for knot, place in zip(knots, KNOTS, strict=True):
        knot.handle_left_type = knot.handle_right_type = "AUTO"
        knot.co = np.multiply(place, UNIT)


def dress_a_rail(user):
    user.run("wire_rail.add")
    yield from user.open_sidebar()
    draw_route()
    user.run("wire_rail.grade_heights")
    user.run("wire_rail.flare_mouth", end="START", length=120, widening=16)
    user.run("wire_rail.layout_add", distance=1050)
    for wire in rail().wire_rail.active_layout.wires[2:]:
        wire.active = False
    add_fixture(user, "RING", distance=130, count=7, spacing=150)
    add_fixture(user, "STAND", distance=200, count=3, spacing=470)
    add_fixture(user, "ELBOW")


def editing(user):
    dressed = rail()
    dressed.hide_set(True)
    user.run("wire_rail.add")
    settings = rail().wire_rail
    open_only("Layouts")
    settings.rails = 5
    settings.layouts[0].wires[4].active = False
    bpy.context.window_manager.wire_rail.mirror = True
    user.run("wire_rail.move_wires", wire=3, shift=(4, 6), mirror=True)
    user.run("wire_rail.view_section")
    user.space.region_3d.view_distance *= 1.35
    user.space.region_3d.view_location.z -= 10 * UNIT
    yield from user.screenshot("section", (330, 220, 1070, 800))

    bpy.context.window_manager.wire_rail.edit_section = False
    user.space.region_3d.view_perspective = "PERSP"
    user.run("wire_rail.layout_reset")
    settings.rails = 2
    for distance in (120, 380, 250):
        user.run("wire_rail.layout_add", distance=distance)
    user.run("wire_rail.move_wires", wire=1, shift=(25, 0), mirror=True)
    yield from look(user, (-110, 250, -125), 850, turn=70)
    yield from user.open_problems()
    yield from user.screenshot("problem", (200, 493, 1200, 527))
    yield from user.press("ESC")
    user.run("object.delete")
    dressed.hide_set(False)
    dressed.select_set(True)
    bpy.context.view_layer.objects.active = dressed


def side_by_side(user, name, *columns):
    """Saves the sidebar at its default width once for each column of opened sections."""
    pictures = []
    for column in columns:
        pictures.append((yield from opened(user, *column)))  # noqa: PERF401
    height = max(len(picture) for picture in pictures)
    padded = [np.pad(each, ((0, height - len(each)), (0, 0), (0, 0)), "edge") for each in pictures]
    user.save(name, np.concatenate(padded, axis=1))


def opened(user, set_up, *labels):
    set_up()
    open_only(*labels, hide_others=True)
    region = user.region("UI")
    pixels = yield from user.see((region.x, region.y + 10, region.width - 22, region.height - 10))
    used = (np.abs(pixels.astype(int) - pixels[-1]) > 6).any(axis=(1, 2)).nonzero()[0][-1]
    return pixels[: used + 12]


def sections(user):
    settings = rail().wire_rail

    def choose(layout=0, fixture=0):
        def set_up():
            settings.active_layout_index, settings.active_fixture_index = layout, fixture

        return set_up

    def add_track():
        user.run("wire_rail.add_piece", preset="RAILWAY", shape="LEFT")
        user.space.region_3d.view_location.z = 1e4

    user.space.overlay.show_overlays = False
    yield from look(user, (0, 0, 1e7), 1000)  # Nothing shows through the sidebar.
    yield from side_by_side(
        user, "panels-layouts", (choose(1), "Layouts"), (choose(0), "Layouts", "Transition")
    )
    yield from side_by_side(
        user,
        "panels-rail",
        (choose(), "Route", "Render Geometry"),
        (choose(), "Ball Channel Collider", "Clearance"),
        (choose(), "Physics", "Size and File"),
    )
    user.run("wire_rail.test_roll", entry_speed=0.5)
    yield from side_by_side(
        user,
        "panels-features",
        (choose(), "Fixtures"),
        (choose(), "Test Roll", "Export"),
        (add_track, "Add Track Piece", "Strips"),
    )
