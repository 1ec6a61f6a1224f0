"""The mouse, the keyboard and the eyes of a scenario. Generators here need `yield from`."""

import re
from contextlib import contextmanager

import bpy
import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Euler


class User:
    def __init__(self, folder):
        self.folder = folder
        self.mouse = (0, 0)
        self.last_found = 10_000  # The height in the window of a control in the sidebar.

    @property
    def window(self):
        return bpy.context.window_manager.windows[0]

    @property
    def area(self):
        return next(area for area in self.window.screen.areas if area.type == "VIEW_3D")

    @property
    def space(self):
        return self.area.spaces.active

    def region(self, kind="WINDOW"):
        return next(region for region in self.area.regions if region.type == kind)

    @contextmanager
    def in_viewport(self, kind="WINDOW"):
        with bpy.context.temp_override(
            window=self.window, area=self.area, region=self.region(kind)
        ):
            yield bpy.context

    def arrive(self):
        """An empty scene in a large viewport, with nothing animated or popping up."""
        view = bpy.context.preferences.view
        view.smooth_view, view.show_tooltips = 0, False
        bpy.context.preferences.system.viewport_aa = "OFF"
        bpy.data.batch_remove(bpy.data.objects)
        with self.in_viewport():
            bpy.ops.screen.screen_full_area()
        yield from self.wait()
        yield from self.move_to((400, 400))
        self.run("ed.undo_push", message="Empty scene")

    def wait(self, steps=3):
        for _ in range(steps):
            yield

    def run(self, operator, *arguments, **properties):
        """Runs an operator as its button would, undo step included."""
        group, name = operator.split(".")
        with self.in_viewport():
            call = getattr(getattr(bpy.ops, group), name)
            return call(*(arguments or ["EXEC_DEFAULT"]), True, **properties)

    def send(self, kind, value, **modifiers):
        x, y = (round(float(coordinate)) for coordinate in self.mouse)
        self.window.event_simulate(kind, value, x=x, y=y, **modifiers)
        yield from self.wait(2)

    def move_to(self, pixel, **modifiers):
        self.mouse = pixel
        yield from self.send("MOUSEMOVE", "NOTHING", **modifiers)

    def press(self, key, **modifiers):
        yield from self.send(key, "PRESS", **modifiers)
        yield from self.send(key, "RELEASE", **modifiers)

    def type(self, text):
        digits = "ZERO ONE TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE".split()  # noqa: SIM905
        for character in text:
            key = {" ": "SPACE", ".": "PERIOD"}.get(character, character.upper())
            key = digits[int(character)] if character.isdigit() else key
            yield from self.send(key, "PRESS", unicode=character)
            yield from self.send(key, "RELEASE")

    def keys(self, words):
        """As in "G X 0.5 RET ctrl+Z"."""
        for word in words.split():
            *held, key = word.split("+")
            if key[0].isdigit():
                yield from self.type(key)
            else:
                yield from self.press(key, **dict.fromkeys(held, True))

    def hover(self, pixel):
        yield from self.move_to(np.add(pixel, 1))
        yield from self.move_to(pixel)

    def click(self, pixel, **modifiers):
        yield from self.hover(pixel)
        yield from self.press("LEFTMOUSE", **modifiers)

    def pull(self, start, end, **modifiers):
        """A drag that is not yet released."""
        yield from self.hover(start)
        yield from self.send("LEFTMOUSE", "PRESS")
        for pixel in np.linspace(start, end, 5)[1:]:
            yield from self.move_to(pixel, **modifiers)

    def drag(self, start, end, **modifiers):
        yield from self.pull(start, end, **modifiers)
        yield from self.send("LEFTMOUSE", "RELEASE")

    def pixel(self, point):
        """Where a point of the world is in the window."""
        region = self.region()
        inside = location_3d_to_region_2d(region, self.space.region_3d, point)
        return np.add(inside, (region.x, region.y))

    def look(self, at, distance, pitch=60, turn=40):
        view = self.space.region_3d
        view.view_location, view.view_distance = at, distance
        view.view_rotation = Euler(np.radians([pitch, 0, turn])).to_quaternion()
        yield from self.wait()

    def open_sidebar(self):
        self.space.show_region_ui = True
        yield 0.5
        self.region("UI").active_panel_category = "Wire Rail"
        self.area.tag_redraw()
        yield from self.wait()

    def open_problems(self):
        """Clicks the line under the rail's name, in a sidebar that is not scrolled."""
        region = self.region("UI")
        yield from self.click((region.x + 100, region.y + region.height - 72))

    def under_mouse(self):
        """The path of the sidebar's property that the mouse is on, or its button's call."""
        with self.in_viewport("UI") as context:
            if context.property:
                return context.property[1]
            if bpy.ops.ui.copy_python_command_button.poll():
                bpy.ops.ui.copy_python_command_button()
                return context.window_manager.clipboard
        return ""

    def find(self, pattern, across=0.65):
        """Moves down the sidebar, and scrolls it, until the mouse is on a matching control.

        It starts where it last found one, and goes round to the top.
        """
        region = self.region("UI")
        x, top = region.x + across * region.width, region.y + region.height - 15
        start = min(self.last_found + 20, top)
        for key in ("PAGE_DOWN", "PAGE_DOWN", "HOME", "PAGE_DOWN", "PAGE_DOWN", "HOME"):
            for y in range(start, region.y, -17):
                yield from self.move_to((x, y))
                if re.search(pattern, self.under_mouse()):
                    yield from self._centre_on_row(pattern)
                    return
            start = top
            yield from self.move_to((x, top))
            yield from self.press(key)
        raise AssertionError(f"The sidebar does not show {pattern}")

    def _centre_on_row(self, pattern):
        for _ in range(5):
            yield from self.move_to(np.add(self.mouse, (0, 5)))
            if not re.search(pattern, self.under_mouse()):
                break
        yield from self.move_to(np.subtract(self.mouse, (0, 12)))
        self.last_found = int(self.mouse[1])

    def hover_field(self, name):
        yield from self.find(rf"(^|\.){name}$")

    def push(self, pattern, across=0.65):
        yield from self.find(pattern, across)
        yield from self.press("LEFTMOUSE")

    def fill_in(self, name, number):
        yield from self.hover_field(name)
        yield from self.press("LEFTMOUSE")
        yield from self.type(str(number))
        yield from self.press("RET")

    def choose(self, entry):
        """In the menu that is open, counted from 1 at the top, or from −1 at the bottom."""
        for _ in range(abs(entry)):
            yield from self.press("DOWN_ARROW" if entry > 0 else "UP_ARROW")
        yield from self.press("RET")

    def see(self, box=None):
        """The viewport, or the (left, bottom, width, height) of the window, as (y, x, RGB)."""
        self.area.tag_redraw()
        yield from self.wait(4)
        # Blender's own screenshots are black on a virtual screen, so read its memory: an XWD file.
        data = (self.folder / "Xvfb_screen0").read_bytes()
        screen_width, screen_height = np.frombuffer(data, ">u4", 2, offset=16).tolist()
        pixels = np.frombuffer(data[-4 * screen_width * screen_height :], np.uint8)
        upward = pixels.reshape(screen_height, screen_width, 4)[::-1, :, 2::-1]
        area = self.area
        x, y, width, height = map(int, box or (area.x, area.y, area.width, area.height))
        return upward[y : y + height, x : x + width][::-1]

    def screenshot(self, name, box=None):
        self.save(name, (yield from self.see(box)))

    def save(self, name, pixels):
        header = f"P6 {pixels.shape[1]} {pixels.shape[0]} 255\n".encode()
        (self.folder / f"{name}.ppm").write_bytes(header + pixels.tobytes())
