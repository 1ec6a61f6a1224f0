"""A knot drag on Smooth track beside Geometry Nodes, and Add Piece as a layout grows.

With BLENDER set, the drag is also timed until the viewport has drawn it.
"""

import statistics
import time

import bpy

from wire_rail.benchmarks.drag import peer_vertices
from wire_rail.benchmarks.drawn import drawn_times, small_viewport
from wire_rail.benchmarks.peer import sweep
from wire_rail.benchmarks.routes import winding_curve
from wire_rail.benchmarks.tables import header, ms, row
from wire_rail.benchmarks.timing import drag_times, empty_scene, handlers_off, make_rail
from wire_rail.benchmarks.window import in_window
from wire_rail.geometry.track.presets import PRESET_STRIPS
from wire_rail.geometry.track.slabs import slabs_of
from wire_rail.geometry.track.spec import UNIT_SIZE, TrackSpec
from wire_rail.scene.state import state_of

BENDS = 150
PIECES = 200
REACH = UNIT_SIZE
# A label, a preset and the bends' radius. At the last, every bend is squared off.
CASES = (
    ("Street", "STREET", 15.0),
    ("Bridge", "BRIDGE", 15.0),
    ("Railway", "RAILWAY", 15.0),
    ("Tight", "STREET", 5.0),
)


def main():
    print(f"At {BENDS} bends. Geometry Nodes builds no collider. Target speed: 1x")
    print("         Geometry Nodes   Wire Rail  speed  with collider  speed  our / their vertices")
    for label, preset, radius in CASES:
        empty_scene()
        bare, whole = (make_rail(route(radius), preset) for _ in range(2))
        bare.wire_rail.use_collider = False
        peer = sweep_track(route(radius), preset)
        one, both, theirs = drag_times([bare, whole, peer], REACH)
        print(
            f"{label:8} {theirs * 1000:11.2f} ms {one * 1000:8.2f} ms {theirs / one:5.2f}x "
            f"{both * 1000:11.2f} ms {theirs / both:5.2f}x  "
            f"{render_vertices(whole):,} / {peer_vertices(peer):,}"
        )
    first, last, floor = piece_times()
    print(
        f"Add Piece: the first {first * 1000:.1f} ms, the {PIECES}th {last * 1000:.1f} ms, "
        f"{last / first:.1f} times as long (target: at most 2). "
        f"Blender alone then adds an empty in {floor * 1000:.1f} ms"
    )
    in_window(__file__)


def play(user):
    """Runs in the window's Blender."""
    title = f"Drawn in Blender {bpy.app.version_string}"
    header(title, "Wire Rail", "Geometry Nodes", "Speed", "By processor time")
    with user.in_viewport() as context:
        draw = small_viewport(context)
        for label, preset, radius in CASES:
            bpy.data.batch_remove(bpy.data.objects)
            context.view_layer.update()
            curves = [make_rail(route(radius), preset), sweep_track(route(radius), preset)]
            ours, theirs = drawn_times(curves, REACH, draw)
            row(label, ms(ours[0]), ms(theirs[0]), *(f"{each:.2f}×" for each in theirs / ours))
    yield


def route(radius):
    return winding_curve(BENDS, UNIT_SIZE, straight=20.0, radius=radius)


def sweep_track(curve, preset):
    """The continuous strips swept, and the spaced ones as boxes in one mesh. It has no collider."""
    slabs = slabs_of(TrackSpec(PRESET_STRIPS[preset]), first_spline=True)
    sweep(curve, UNIT_SIZE, solids=[s.corners.tolist() for s in slabs if not s.strip.spaced])
    for slab in slabs:
        if slab.strip.spaced:
            add_boxes(curve.modifiers[0].node_group, slab)
    return curve


def add_boxes(tree, slab):
    nodes = {node.bl_idname: node for node in tree.nodes}
    points, box, copies, realized = (
        tree.nodes.new(f"GeometryNode{kind}")
        for kind in ("CurveToPoints", "MeshCube", "InstanceOnPoints", "RealizeInstances")
    )
    points.mode = "LENGTH"
    points.inputs["Length"].default_value = slab.strip.spacing * UNIT_SIZE
    size = (slab.width, slab.height, slab.strip.length)
    box.inputs["Size"].default_value = [side * UNIT_SIZE for side in size]
    store = tree.nodes.new("GeometryNodeStoreNamedAttribute")
    store.data_type, store.domain = "FLOAT2", "CORNER"
    store.inputs["Name"].default_value = "UVMap"
    for source, target in (
        (nodes["NodeGroupInput"].outputs[0], points.inputs["Curve"]),
        (box.outputs["Mesh"], store.inputs["Geometry"]),
        (box.outputs["UV Map"], store.inputs["Value"]),
        (points.outputs["Points"], copies.inputs["Points"]),
        (points.outputs["Rotation"], copies.inputs["Rotation"]),
        (store.outputs[0], copies.inputs["Instance"]),
        (copies.outputs[0], realized.inputs[0]),
        (realized.outputs[0], nodes["GeometryNodeGeometryToInstance"].inputs[0]),
    ):
        tree.links.new(source, target)


def render_vertices(track):
    state = state_of(track)
    if state.collider_pending or state.errors or not len(state.collider.mesh.positions):
        raise RuntimeError(f"The track did not build: {state.problems}")
    return len(state.render.mesh.positions)


def piece_times():
    """Seconds for the first piece in an empty file, for the last ones, and for an empty then."""
    firsts = []
    for _ in range(5):
        empty_scene()
        firsts.append(timed(bpy.ops.wire_rail.add_piece, shape="LEFT"))
    shapes = ("RIGHT", "LEFT")
    later = [timed(bpy.ops.wire_rail.add_piece, shape=shapes[n % 2]) for n in range(PIECES + 1)]
    with handlers_off():
        floors = [timed(bpy.ops.object.empty_add) for _ in range(5)]
    empty_scene()
    return tuple(statistics.median(times) for times in (firsts, later[-5:], floors))


def timed(operator, **options):
    start = time.perf_counter()
    operator(**options)
    bpy.context.view_layer.update()
    return time.perf_counter() - start
