"""A floor, light and a camera for a sample scene."""

import bpy
import numpy as np
from bpy.types import Object, Scene, World
from mathutils import Vector

from ..scene.meshes.materials import plain_material

Direction = tuple[float, float, float]


def set_stage(scene: Scene, subjects: list[Object], view: Direction = (0.75, -1.0, 0.8)) -> None:
    """Adds a floor, light, and a camera that frames `subjects` from the direction `view`."""
    points = np.array(
        [obj.matrix_world @ vertex.co for obj in subjects for vertex in obj.data.vertices]
    )
    low, high = points.min(axis=0), points.max(axis=0)
    centre, size = (low + high) / 2, float(np.linalg.norm(high - low))

    # Just below the subjects, so that it shares no plane with them.
    bpy.ops.mesh.primitive_plane_add(size=20 * size, location=(*centre[:2], low[2] - size / 1e4))
    floor = bpy.context.object
    floor.name = "Floor"
    floor.visible_glossy = False  # An upright chrome wire would mirror it, and vanish against it.
    floor.data.materials.append(plain_material("Floor", (0.03, 0.05, 0.08)))
    bpy.ops.object.light_add(type="SUN", rotation=(0.5, -0.4, 0))
    bpy.context.object.data.energy, bpy.context.object.data.angle = 3.0, 0.3
    scene.world = _patchy_world()

    # Cycles on the CPU is the one renderer that needs no graphics driver.
    scene.render.engine, scene.cycles.device, scene.cycles.samples = "CYCLES", "CPU", 16
    scene.cycles.max_bounces, scene.cycles.denoising_quality = 4, "BALANCED"
    scene.cycles.denoising_prefilter, scene.cycles.adaptive_threshold = "FAST", 0.05
    scene.render.resolution_x, scene.render.resolution_y = 960, 600
    bpy.ops.object.camera_add(rotation=Vector(view).to_track_quat("Z", "Y").to_euler())
    camera = scene.camera = bpy.context.object
    camera.data.clip_start, camera.data.clip_end = size / 100, size * 100
    with_margin = centre + (points - centre) * 1.1
    depsgraph = bpy.context.evaluated_depsgraph_get()
    camera.location, _ = camera.camera_fit_coords(depsgraph, with_margin.ravel())
    for screen in bpy.data.screens:
        for area in screen.areas:
            if area.type == "VIEW_3D":
                region = area.spaces.active.region_3d
                region.view_location, region.view_distance = centre, 1.5 * size


def _patchy_world() -> World:
    """Chrome looks like chrome only with light and dark to mirror."""
    world = bpy.data.worlds.new("World")
    if world.node_tree is None:  # Before Blender 5.
        world.use_nodes = True
    world.cycles.sampling_method = "NONE"  # It has no bright spot worth aiming at.
    nodes, links = world.node_tree.nodes, world.node_tree.links
    noise, contrast = nodes.new("ShaderNodeTexNoise"), nodes.new("ShaderNodeMapRange")
    noise.inputs["Scale"].default_value = 1.2
    for name, value in (("From Min", 0.42), ("From Max", 0.62), ("To Min", 0.03), ("To Max", 1.6)):
        contrast.inputs[name].default_value = value
    links.new(noise.outputs[0], contrast.inputs["Value"])
    links.new(contrast.outputs[0], nodes["Background"].inputs["Color"])
    return world
