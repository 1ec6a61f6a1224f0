"""Rails for the route tools to work on, and a way to compare their shapes."""

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree

from wire_rail.geometry.route.spline import Spline
from wire_rail.scene.create import create_rail
from wire_rail.tests.geometry.shapes import bezier, poly
from wire_rail.tests.scene import looking

KNOTS = np.array([(0, 0, 90), (20, 250, 140), (250, 400, 20), (520, 420, 60), (700, 650, 0)], float)
_TILTS = np.array([0.1, 0.2, 0.0, -0.1, 0.15])
ROUTES = {
    "bezier": bezier(KNOTS, np.gradient(KNOTS, axis=0) / 3, tilts=_TILTS),
    "poly": poly(*KNOTS, tilts=_TILTS),
    "nurbs": Spline("NURBS", KNOTS, _TILTS),
    "endpoint nurbs": Spline("NURBS", KNOTS, _TILTS, use_endpoint=True),
}


def rail_along(*splines, handles=None, **options):
    rail = create_rail(bpy.context, "Rail", splines, **options)
    for knot in rail.data.splines[0].bezier_points if handles else ():
        knot.handle_left_type = knot.handle_right_type = handles
    looking.select(rail)
    looking.update()
    return rail


def surface(rail):
    """The tubes' vertices and faces in the world, in units of the default size."""
    tubes = looking.tubes(rail)
    points = looking.world_points(tubes) / looking.UNIT
    return points, [face.vertices[:] for face in tubes.data.polygons]


def furthest_apart(one, other):
    """How far a vertex of either surface lies from the other."""
    gaps = []
    for (points, _), (vertices, faces) in ((one, other), (other, one)):
        tree = BVHTree.FromPolygons(vertices.tolist(), faces)
        gaps += [tree.find_nearest(point)[3] for point in points[::3]]
    return max(gaps)
