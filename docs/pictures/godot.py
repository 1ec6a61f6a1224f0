"""The ball riding in Godot: GODOT=LAUNCHER python docs/pictures/godot.py docs/images

It exports a playable project, plays it under xvfb-run, and keeps one frame.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import bpy

import wire_rail

SECONDS = 0.42
SHOT = f"""extends SceneTree

func _initialize() -> void:
	root.add_child(load("res://playable.tscn").instantiate())
	while Engine.get_physics_frames() < {SECONDS} * Engine.physics_ticks_per_second:
		await process_frame
	await RenderingServer.frame_post_draw
	root.get_texture().get_image().get_region(Rect2i(176, 110, 800, 500)).save_jpg("frame.jpg", 0.9)
	quit()
"""


def take_picture(project, picture):
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wire_rail.add_starting_point(kind="SPIRAL")
    bpy.ops.wire_rail.export(filepath=str(project / "spiral.glb"), target="GODOT", playable=True)
    (project / "shot.gd").write_text(SHOT)
    godot = os.environ["GODOT"]
    subprocess.run([godot, "--headless", "--import"], cwd=project, check=True)
    options = ["--audio-driver", "Dummy", "--fixed-fps", "20", "--script", "shot.gd"]
    screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1280x720x24"]
    subprocess.run([*screen, godot, *options], cwd=project, check=True)
    picture.write_bytes((project / "frame.jpg").read_bytes())


if __name__ == "__main__":
    wire_rail.register()
    try:
        with tempfile.TemporaryDirectory() as folder:
            take_picture(Path(folder), Path(sys.argv[1], "godot.jpg"))
    finally:
        wire_rail.unregister()
