"""Ways to look at a rail as Blender shows it, and to do to it what an artist does."""

import bpy
import numpy as np
from mathutils import Matrix

from wire_rail.scene.inputs.splines import read_route
from wire_rail.scene.kinds import KINDS
from wire_rail.scene.rails import all_rails, children_of, select_only

UNIT = 0.00053975
# The default rail's tubes, in rail units. A ten-sided wire falls up to 0.16 short of its radius.
DEFAULT_BOX = np.array([(-33.25, 0, -3.25), (33.25, 500, 33.25)])


def update():
    bpy.context.view_layer.update()


def select(*objects):
    select_only(bpy.context, list(objects))


def tubes(rail):
    return rail.wire_rail.render_object


def collider(rail):
    return rail.wire_rail.collider_object


def local_points(mesh):
    points = np.empty(3 * len(mesh.vertices), np.float32)
    mesh.vertices.foreach_get("co", points)
    return points.reshape(-1, 3).astype(float)


def transformed(points, matrix):
    matrix = np.array(matrix, float)
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def world_points(obj):
    """What the viewport, a render or an exporter would get."""
    evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return transformed(local_points(evaluated.data), evaluated.matrix_world)


def box(obj, unit=UNIT):
    points = world_points(obj) / unit
    return np.array([points.min(axis=0), points.max(axis=0)])


def assert_box(obj, expected, unit=UNIT):
    np.testing.assert_allclose(box(obj, unit), expected, atol=0.2)


def assert_length(rail, length):
    """For a default rail at the origin whose last knot was moved along Y."""
    assert_box(tubes(rail), [DEFAULT_BOX[0], (33.25, length, 33.25)])
    np.testing.assert_allclose(box(collider(rail))[:, 1], (0, length), atol=0.01)


def set_length(rail, length):
    start, end = rail.data.splines[0].bezier_points
    start.handle_right.y = length * UNIT / 3
    end.handle_left_type = end.handle_right_type = "FREE"
    end.co.y, end.handle_left.y = length * UNIT, length * UNIT * 2 / 3


def assert_fresh(rail):
    """Both meshes are, in the world, what a build from nothing gives."""
    settings = rail.wire_rail
    kind, depsgraph = KINDS[settings.kind], bpy.context.evaluated_depsgraph_get()
    model = kind.model(read_route(rail, depsgraph), kind.read_spec(rail, depsgraph))
    factors = [settings.unit_length / factor for factor in rail.scale]
    matrix = rail.matrix_world @ Matrix.Diagonal((*factors, 1))
    for child, part in ((tubes(rail), model.render), (collider(rail), model.collider)):
        expected = transformed(part.mesh.positions, matrix)
        np.testing.assert_allclose(world_points(child), expected, rtol=1e-5, atol=1e-5)
        corners = [loop.vertex_index for loop in child.data.loops]
        assert corners == part.mesh.topology.corner_verts.tolist()


def assert_tidy(others=0):
    """Every rail has meshes of its own, and the file holds nothing else but `others` objects."""
    rails = all_rails()
    children = [child for rail in rails for child in children_of(rail).values()]
    assert len({child.data for child in children}) == 2 * len(rails)
    assert all(child.parent == rail for rail in rails for child in children_of(rail).values())
    assert len(bpy.data.objects) == 3 * len(rails) + others, bpy.data.objects.keys()
    assert all(mesh.users for mesh in bpy.data.meshes)


def save(path):
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    return str(path)


def load(path):
    bpy.ops.wm.open_mainfile(filepath=str(path))


def new_file():
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


def push_undo():
    bpy.ops.ed.undo_push(message="Step")


def hook_end(rail):
    """A new empty that holds the rail's last knot, with its handles."""
    update()
    knots = rail.data.splines[0].bezier_points
    empty = bpy.data.objects.new("Hook", None)
    bpy.context.scene.collection.objects.link(empty)
    hook = rail.modifiers.new("Hook", "HOOK")
    hook.object = empty
    hook.vertex_indices_set(range(3 * len(knots) - 3, 3 * len(knots)))
    return empty
