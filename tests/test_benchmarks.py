"""The benchmarks compare like with like: Geometry Nodes sweeps what Wire Rail does."""

import bpy
import numpy as np
import pytest

from wire_rail.benchmarks.peer import sweep_rail
from wire_rail.benchmarks.routes import winding_curve
from wire_rail.benchmarks.timing import make_rail
from wire_rail.benchmarks.track import sweep_track
from wire_rail.geometry.spec import REAL_PINBALL
from wire_rail.geometry.track.spec import UNIT_SIZE


def box_of(curve):
    """The lowest and highest corner of the meshes with UVs that the curve has or holds."""
    points = [
        instance.matrix_world @ vertex.co
        for instance in bpy.context.evaluated_depsgraph_get().object_instances
        if curve == (instance.parent or instance.object.parent or instance.object).original
        and instance.object.type == "MESH"
        and instance.object.data.uv_layers
        for vertex in instance.object.data.vertices
    ]
    return np.array([np.min(points, axis=0), np.max(points, axis=0)])


def test_the_peer_sweeps_a_rails_wires(scene):
    rail = make_rail(winding_curve(3, REAL_PINBALL))
    peer = sweep_rail(winding_curve(3, REAL_PINBALL), REAL_PINBALL)
    assert box_of(peer) == pytest.approx(box_of(rail), abs=0.5 * REAL_PINBALL)


@pytest.mark.parametrize("preset", ["STREET", "BRIDGE", "RAILWAY"])
def test_the_peer_sweeps_a_tracks_strips(scene, preset):
    ours, theirs = (winding_curve(3, UNIT_SIZE, straight=20.0, radius=15.0) for _ in range(2))
    make_rail(ours, preset)
    sweep_track(theirs, preset)
    # The peer centres a sleeper on each end, so half of one, 0.2 and its tilt, sticks out.
    assert box_of(theirs) == pytest.approx(box_of(ours), abs=0.25 * UNIT_SIZE)
