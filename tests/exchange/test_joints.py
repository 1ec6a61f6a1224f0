"""Colliders that meet end to end are one shape, with no open edge in the ball's way."""

from collections import Counter

import bpy
import numpy as np
import pytest

from wire_rail.exchange.targets import TARGETS
from wire_rail.tests.exchange.exporting import read_folder, reimported, remarks
from wire_rail.tests.exchange.shapes import area_vectors, connected_pair, dressed, straight
from wire_rail.tests.scene.looking import select

pytestmark = pytest.mark.usefixtures("scene")


def clearance_of_open_edges(triangles, place):
    """From `place` to the nearest edge that only one face has. The ball's radius is 25."""
    points, corners = np.unique(triangles.reshape(-1, 3).round(3), axis=0, return_inverse=True)
    corners = corners.reshape(-1, 3)
    edges = Counter(zip(corners.ravel(), np.roll(corners, -1, axis=1).ravel(), strict=True))
    assert max(edges.values()) == 1
    starts, ends = points[np.array([edge for edge in edges if edge[::-1] not in edges]).T]
    return np.linalg.norm(np.linspace(starts, ends, 200) - place, axis=2).min()


@pytest.mark.parametrize("target", TARGETS)
def test_a_connected_pair_is_one_shape(tmp_path, target):
    found = reimported(tmp_path, target, *connected_pair((2, 2)))
    [triangles] = found.colliders.values()
    assert clearance_of_open_edges(triangles, found.paths["Second_Path"][0]) > 25.3


@pytest.mark.parametrize("wires", [(2, 4), (4, 2), (3, 6), (5, 4)], ids=str)
def test_unlike_sections_share_their_floor_and_lose_no_face(tmp_path, wires):
    pair = connected_pair(wires)
    apart = [reimported(tmp_path, "GLTF", rail, two_sided=False).colliders for rail in pair]
    found = reimported(tmp_path, "GLTF", *pair, two_sided=False)
    [triangles] = found.colliders.values()
    assert clearance_of_open_edges(triangles, found.paths["Second_Path"][0]) > 25.3
    both = np.concatenate([each for colliders in apart for each in colliders.values()])
    area, true_area = (np.linalg.norm(area_vectors(t), axis=1).sum() for t in (triangles, both))
    assert area == pytest.approx(true_area, rel=1e-3)


def test_a_hairpins_bars_are_sewn_to_the_channel(tmp_path):
    dressed("INLANE_DROP").name = "Drop"
    found = reimported(tmp_path, "GLTF", two_sided=False)
    exit_ = found.paths["Drop_Path"][-1]
    assert clearance_of_open_edges(found.colliders["Drop_Collider"], exit_) > 25.15


def test_other_physics_values_keep_colliders_apart_with_a_warning(tmp_path):
    pair = connected_pair()
    pair[0].wire_rail.friction = 0.5
    assert len(reimported(tmp_path, "GLTF", *pair).colliders) == 2
    [warning] = remarks(pair, tmp_path, "GLTF")
    assert '"Second"' in warning


def test_rails_that_start_together_stay_apart(tmp_path):
    assert len(reimported(tmp_path, "GLTF", straight(), straight(name="Twin")).colliders) == 2


def test_a_frozen_rail_is_welded_too(tmp_path):
    first, second = connected_pair()
    select(second)
    bpy.ops.wire_rail.freeze()
    assert len(reimported(tmp_path, "GLTF", first, bpy.context.active_object).colliders) == 1


@pytest.mark.parametrize("how", ["reexport", "export"])
def test_files_that_share_a_collider_are_written_together(tmp_path, how):
    first, second = connected_pair()
    assert reimported(tmp_path, "VPX", first, second).colliders.keys() == {"First_collider.obj"}
    select(second)
    bpy.ops.wire_rail.disconnect()
    second.location.x = 1
    if how == "reexport":
        bpy.ops.wire_rail.reexport()
    else:
        bpy.ops.wire_rail.export(filepath=str(tmp_path / "Second.obj"), target="VPX")
    colliders = read_folder(tmp_path, "VPX").colliders
    assert colliders["First_collider.obj"][..., 1].max() < 330
    assert colliders["Second_collider.obj"][..., 0].min() > 1000


def test_a_stub_is_not_welded_to_itself(tmp_path):
    count = len(straight(0.3).wire_rail.collider_object.data.polygons)
    [triangles] = reimported(tmp_path, "UNITY", two_sided=False).colliders.values()
    assert len(triangles) == count


@pytest.mark.parametrize("heights", [(31, 31), (200, 200), (31, 62), (0, 31)], ids=str)
def test_guards_are_welded_as_far_up_as_both_reach(tmp_path, heights):
    pair = connected_pair((2, 2))
    for rail, height in zip(pair, heights, strict=True):
        rail.wire_rail.guard_height = height
    found = reimported(tmp_path, "GLTF", *pair)
    [triangles] = found.colliders.values()
    seat = found.paths["Second_Path"][0]
    assert clearance_of_open_edges(triangles, seat) > 25.3
    if min(heights):
        assert clearance_of_open_edges(triangles, seat + np.array([27, 0, 0])) > min(heights) - 20
