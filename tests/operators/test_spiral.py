"""Spiral has the size that is asked for, and is sound at any size."""

import bpy
import numpy as np
import pytest
from mathutils.kdtree import KDTree

from wire_rail.scene.bundles import shown_bundle
from wire_rail.tests.scene.looking import UNIT, tubes, world_points


def spiral(**options):
    bpy.ops.wire_rail.add_starting_point(kind="SPIRAL", **options)
    return bpy.context.active_object


def points_of(rail):
    route = shown_bundle(rail).route
    return route.frames(np.linspace(0, route.length, 2000)).origin


def test_a_script_that_gives_no_size_gets_the_released_spiral(scene):
    spiral(radius=300, turns=1, drop=100)
    rail = spiral()
    np.testing.assert_allclose(points_of(rail)[[0, -1]], [(0, 0, 300), (0, 360, 41.83)], atol=0.01)
    places = [(each.distance, each.count, each.spacing) for each in rail.wire_rail.fixtures]
    assert places == [(20, 1, 157), (100, 1, 120), (485, 3, 236)]


@pytest.mark.parametrize(("radius", "turns", "drop"), [(100, 3.25, 500), (400, 0.5, 30)])
def test_it_has_its_radius_turns_and_drop(scene, radius, turns, drop):
    points = points_of(spiral(radius=radius, turns=turns, drop=drop))
    assert points[0, 2] - points[-1, 2] == pytest.approx(drop, abs=0.01)
    plan = points[:, 0] + 1j * points[:, 1]
    headings = np.unwrap(np.angle(np.diff(plan)))
    assert headings[-1] - headings[0] == pytest.approx(2 * np.pi * turns, abs=1e-3)
    turning = (headings > headings[0] + 0.01) & (headings < headings[-1] - 0.01)
    np.testing.assert_allclose(np.abs(plan[1:][turning] - (-radius + 160j)), radius, rtol=1e-3)


@pytest.mark.parametrize("radius", [80, 150, 500])
@pytest.mark.parametrize("turns", [0.25, 0.7, 0.9, 1, 2.6])
@pytest.mark.parametrize("drop", [{}, {"drop": 0}], ids=["usual", "least"])
def test_it_is_sound_whatever_is_typed(scene, radius, turns, drop):
    problems = spiral(radius=radius, turns=turns, **drop).wire_rail.problems()
    assert [each.message for each in problems if each.level != "NOTE"] == []


def test_clockwise_is_the_mirror_image(scene):
    left = spiral()
    image = world_points(tubes(left)) * (-1, 1, 1)
    bpy.data.objects.remove(left)
    right = spiral(clockwise=True)
    assert right.wire_rail.problems() == []
    tree = KDTree(len(image))
    for index, point in enumerate(image):
        tree.insert(point, index)
    tree.balance()
    # The vertices may lie elsewhere round a tube, or along it.
    gap = max(tree.find(point)[2] for point in world_points(tubes(right)))
    assert gap / UNIT < right.wire_rail.wire_diameter
