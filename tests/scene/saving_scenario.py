"""Saving in a real window: during a render, and with a camera's thumbnail."""

import bpy
import numpy as np

from wire_rail.scene.rails import all_rails

FRAMES = 12


def play(user):
    scene = bpy.context.scene
    for number in range(8):
        user.run("wire_rail.add_starting_point", kind="SPIRAL")
        bpy.context.active_object.location = (number % 4 * 0.4, number // 4 * 0.4, 0)
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(scene.camera)
    scene.camera.location = (0.6, 0.3, 3)
    yield from user.wait()

    yield from saves_meshes_only_when_asked(user)
    for keep in (False, True):
        set_keep_meshes(keep)
        yield from renders_whole_frames_while_saving(user)


def set_keep_meshes(keep):
    for rail in all_rails():
        rail.wire_rail.keep_meshes = keep


def saves_meshes_only_when_asked(user):
    sizes = {}
    for keep in (True, False):
        set_keep_meshes(keep)
        path = user.folder / "table.blend"
        user.run("wm.save_as_mainfile", filepath=str(path), compress=False)
        sizes[keep] = path.stat().st_size
        yield from user.wait()
        assert all(rail.wire_rail.render_object.data.polygons for rail in all_rails())
    vertices = sum(len(mesh.vertices) for mesh in bpy.data.meshes)
    assert sizes[True] - sizes[False] > 12 * vertices, sizes


def renders_whole_frames_while_saving(user):
    scene = bpy.context.scene
    bpy.context.preferences.view.render_display_type = "NONE"
    scene.render.engine, scene.frame_end = "CYCLES", FRAMES
    scene.cycles.samples, scene.cycles.use_denoising = 1, False
    scene.render.resolution_x, scene.render.resolution_y = 96, 64
    scene.render.film_transparent, scene.render.filepath = True, f"{user.folder}/frames/"
    user.run("render.render", "INVOKE_DEFAULT", animation=True)
    # Whether the render meets a missing mesh is luck, so each save is also watched from inside.
    whole = []

    def watch(_path):
        if bpy.app.is_job_running("RENDER"):
            whole.append(all(rail.wire_rail.render_object.data.polygons for rail in all_rails()))

    bpy.app.handlers.save_pre.append(watch)
    while bpy.app.is_job_running("RENDER"):
        user.run("wm.save_mainfile")
        yield 0.001
    bpy.app.handlers.save_pre.remove(watch)
    assert len(whole) > 2
    assert all(whole)

    covered = set()
    for frame in range(1, FRAMES + 1):
        image = bpy.data.images.load(scene.render.frame_path(frame=frame))
        covered.add(np.count_nonzero(image.pixels[:][3::4]))
        bpy.data.images.remove(image)
    assert len(covered) == 1, covered
    assert covered.pop() > 100
