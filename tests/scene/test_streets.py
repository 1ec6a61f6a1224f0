"""Street junctions in a scene."""

import bpy
import pytest

from wire_rail.scene.create import create_rail
from wire_rail.scene.state import state_of
from wire_rail.tests.geometry.shapes import poly
from wire_rail.tests.geometry.track.maps import lane_faults, line, long_streets, town
from wire_rail.tests.scene.looking import update


def streets(splines):
    track = create_rail(bpy.context, "Streets", splines, preset="STREET")
    update()
    return track


def said(track):
    return [each for each in track.wire_rail.problems() if each.level != "NOTE"]


@pytest.mark.parametrize("splines", [town(4, grade=0.1, slip=0.2), long_streets(27, 0.1)])
def test_a_map_on_a_hill_has_no_problems(scene, splines):
    assert not said(streets(splines))


@pytest.mark.parametrize(
    ("height", "is_found"), [(0, False), (0.2, False), (0.5, True), (6, False)]
)
def test_only_a_street_between_level_and_clear_is_a_finding(scene, height, is_found):
    halves = poly((0, -50, height), (0, -20, height)), poly((0, 10, height), (0, -20, height))
    found = said(streets([line((-30, 0), (30, 0)), *halves]))
    assert len(found) == is_found
    if is_found:  # On the last spline, which runs the other way.
        assert found[0].start < 10 < found[0].end < 20


def test_a_junction_opens_and_closes_as_a_knot_is_dragged(scene):
    main, side = line((-30, 0), (30, 0)), line((0, -30), (0, 0))
    track = streets([main, side])
    knot, unit = track.data.splines[1].points[1], track.wire_rail.unit_length
    for y, is_open in ((-9, False), (-1, True), (12, True), (-9, False)):
        knot.co.y = y * unit
        update()
        for built in (state_of(track).render, state_of(track).collider):
            assert bool(lane_faults(built.mesh, [side])) != is_open
