"""The README's table and its ride: GODOT=LAUNCHER python docs/pictures/demo.py docs/images

It renders the demo's table, plays its Godot project under xvfb-run, and keeps each frame.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import bpy

import wire_rail
from wire_rail.demo.samples import open_sample
from wire_rail.scene.rails import all_rails, select_only

RATE, FRAMES = 50, 64  # Shown at half that rate.
FILM = f"""extends SceneTree

func _initialize() -> void:
	root.add_child(load("res://playable.tscn").instantiate())
	for frame in {FRAMES}:
		await RenderingServer.frame_post_draw
		root.get_texture().get_image().save_png("frame%03d.png" % frame)
	quit()
"""


def render(picture):
    scene = bpy.context.scene
    scene.frame_set(8)
    scene.cycles.samples = 48
    scene.render.resolution_x, scene.render.resolution_y = 1280, 720
    scene.render.image_settings.file_format, scene.render.filepath = "JPEG", str(picture)
    bpy.ops.render.render(write_still=True)


def film(project, animation):
    select_only(bpy.context, all_rails())
    bpy.ops.wire_rail.export(filepath=str(project / "table.glb"), target="GODOT", playable=True)
    (project / "film.gd").write_text(FILM)
    godot = os.environ["GODOT"]
    subprocess.run([godot, "--headless", "--import"], cwd=project, check=True)
    options = ["--audio-driver", "Dummy", "--fixed-fps", str(RATE), "--script", "film.gd"]
    screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1280x720x24"]
    subprocess.run([*screen, godot, *options], cwd=project, check=True)
    frames = sorted(project.glob("frame*.png"))
    shrink = ["-resize", "800", "+dither", "-fuzz", "3%", "-layers", "Optimize"]
    subprocess.run(["convert", "-delay", str(200 // RATE), *frames, *shrink, animation], check=True)


if __name__ == "__main__":
    images = Path(sys.argv[1]).resolve()
    wire_rail.register()
    try:
        open_sample("table")
        with tempfile.TemporaryDirectory() as folder:
            film(Path(folder), images / "demo-ride.gif")
        render(images / "demo-table.jpg")
    finally:
        wire_rail.unregister()
