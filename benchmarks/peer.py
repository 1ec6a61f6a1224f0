"""The same sweep in Geometry Nodes, doing no more work than it must."""

import math
from itertools import count, pairwise

import bpy
from mathutils.geometry import interpolate_bezier

from wire_rail.geometry.spec import RailSpec, default_offsets

MAX_TURN = math.radians(5)
FOUR_FACETS = ((-26.5, 34.0), (-23.5, 9.0), (0.0, -5.6), (23.5, 9.0), (26.5, 34.0))


def sweep_rail(curve, unit):
    """Four capped wires with UVs, and a fixed four-facet channel."""
    radius, sides = RailSpec.wire_diameter / 2, RailSpec.tube_sides
    angles = [math.tau * side / sides for side in range(sides)]
    wires = [
        [(x + radius * math.cos(angle), z + radius * math.sin(angle)) for angle in angles]
        for x, z in default_offsets(4)
    ]
    return sweep(curve, unit, solids=wires, sheets=[FOUR_FACETS])


def sweep(curve, unit, *, solids, sheets=()):
    """Gives `curve` a modifier that sweeps outlines of (X, Z) points, in rail units.

    `solids` are closed, capped and given UVs, as render meshes are. `sheets` are open and bare.
    """
    spline = curve.data.splines[0]
    spline.resolution_u = lowest_resolution(spline)
    curve.data.twist_mode = "Z_UP"

    tree = bpy.data.node_groups.new("Sweep", "GeometryNodeTree")
    for direction in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=direction, socket_type="NodeSocketGeometry")
    route = _node(tree, "NodeGroupInput").outputs[0]
    meshes = [_solid(tree, route, _profile(tree, solids, unit, closed=True))]
    if sheets:
        profile = _profile(tree, sheets, unit, closed=False)
        meshes.append(_node(tree, "GeometryNodeCurveToMesh", route, profile).outputs[0])
    # As instances the meshes stay apart, like the add-on's, and nothing is copied to join them.
    gather = _node(tree, "GeometryNodeGeometryToInstance")
    for mesh in meshes:
        tree.links.new(mesh, gather.inputs[0])
    _node(tree, "NodeGroupOutput", gather.outputs[0])
    curve.modifiers.new("Sweep", "NODES").node_group = tree
    return curve


def lowest_resolution(spline):
    """The fewest rings a segment with which the route, at rest, turns at most 5° at a ring."""
    segments = [
        (a.co, a.handle_right, b.handle_left, b.co) for a, b in pairwise(spline.bezier_points)
    ]
    for resolution in count(1):
        rings = [p for cubic in segments for p in interpolate_bezier(*cubic, resolution + 1)[:-1]]
        chords = [b - a for a, b in pairwise(rings)]
        if all(a.angle(b) <= MAX_TURN for a, b in pairwise(chords)):
            break
    return resolution


def _node(tree, kind, *inputs):
    node = tree.nodes.new(kind)
    for source, socket in zip(inputs, node.inputs, strict=False):
        tree.links.new(source, socket)
    return node


def _profile(tree, outlines, unit, *, closed):
    """The outlines as an object of their own, which a drag never evaluates again."""
    data = bpy.data.curves.new("Profile", "CURVE")
    for outline in outlines:
        spline = data.splines.new("POLY")
        spline.use_cyclic_u = closed
        spline.points.add(len(outline) - 1)
        spline.points.foreach_set(
            "co", [c for x, z in outline for c in (x * unit, -z * unit, 0, 1)]
        )
    info = _node(tree, "GeometryNodeObjectInfo")
    info.inputs["Object"].default_value = bpy.data.objects.new("Profile", data)
    return info.outputs["Geometry"]


def _solid(tree, route, profile):
    (route, v), (profile, u) = _with_length(tree, route), _with_length(tree, profile)
    mesh = _node(tree, "GeometryNodeCurveToMesh", route, profile)
    mesh.inputs["Fill Caps"].default_value = True
    store = _node(tree, "GeometryNodeStoreNamedAttribute", mesh.outputs[0])
    store.data_type, store.domain = "FLOAT2", "CORNER"
    store.inputs["Name"].default_value = "UVMap"
    tree.links.new(_node(tree, "ShaderNodeCombineXYZ", u, v).outputs[0], store.inputs["Value"])
    return store.outputs[0]


def _with_length(tree, curve):
    capture = _node(tree, "GeometryNodeCaptureAttribute", curve)
    capture.capture_items.new("FLOAT", "Length")
    length = _node(tree, "GeometryNodeSplineParameter").outputs["Length"]
    tree.links.new(length, capture.inputs["Length"])
    return capture.outputs[0], capture.outputs["Length"]
