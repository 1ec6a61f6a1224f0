"""Splines that share an end point are one road."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from wire_rail.geometry.route.spline import Spline
from wire_rail.geometry.track.model import TrackModel
from wire_rail.geometry.track.spec import Strip, TrackSpec
from wire_rail.tests.geometry.shapes import poly
from wire_rail.tests.geometry.soundness import islands
from wire_rail.tests.geometry.track.maps import lane_faults, line
from wire_rail.tests.geometry.track.measures import (
    STYLES,
    arc,
    assert_solid,
    coincident_faces,
    grid,
    heights,
    part,
    track,
)


def bend(degrees):
    return [(0, -30), (0, 0), (30 * np.sin(np.radians(degrees)), 30 * np.cos(np.radians(degrees)))]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("ways", [(1, 1), (1, -1), (-1, 1), (-1, -1)])
@pytest.mark.parametrize("degrees", [0, 10, -45, 90, 140])
def test_two_streets_leave_no_hole_whichever_way_they_run(degrees, ways, style):
    legs = [line(*leg[::way]) for leg, way in zip(pairwise(bend(degrees)), ways, strict=True)]
    model = track("STREET", *legs, style=style)
    for mesh in (model.render.mesh, model.collider.mesh):
        assert_solid(mesh)
        assert not lane_faults(mesh, legs, offsets=(-3.2, -3, 0, 3, 3.2))
        assert not len(coincident_faces(mesh))
    places, whole = grid(-8, 8, 0.31), track("STREET", line(*bend(degrees)))
    found, expected = (heights(each.collider.mesh, places) for each in (model, whole))
    assert np.isclose(found, expected, atol=0.011, equal_nan=True).mean() > 0.998


@pytest.mark.parametrize("preset", ["RAILWAY", "BRIDGE"])
@pytest.mark.parametrize("degrees", [10, 60])
def test_two_railways_are_built_as_one(preset, degrees):
    start, joint, end = bend(degrees)
    two, one = (
        track(preset, line(start, joint), line(end, joint)),
        track(preset, line(*bend(degrees))),
    )
    assert (two.render.mesh.positions == one.render.mesh.positions).all()


def test_a_road_keeps_to_the_sides_and_the_bank_of_its_first_spline():
    first = poly((0, 0, 0), (0, 10, 0), tilts=(0.2, 0.2))
    before, after = (
        poly((0, 0, 0), (0, -10, 0), tilts=(-0.2, -0.2)),
        poly((0, 20, 0), (0, 10, 0), tilts=(-0.2, -0.2)),
    )
    spec = TrackSpec((Strip(offset=3),))
    whole = poly((0, -10, 0), (0, 20, 0), tilts=(0.2, 0.2))
    three, one = (TrackModel(each, spec).render.mesh for each in ((first, before, after), (whole,)))
    assert three.positions == pytest.approx(one.positions, abs=1e-5)


def test_kinds_of_spline_join_and_keep_their_shapes():
    points = np.array([(0, 20, 0), (10, 20, 0), (20, 25, 0), (30, 25, 0)], float)
    nurbs = Spline("NURBS", points, np.zeros(4), weights=np.ones(4), use_endpoint=True)
    splines = (line((-20, 0), (-20, -30)), arc(20), nurbs)
    (road,) = (model := track("RAILWAY", *splines)).roads
    assert road.route.length == pytest.approx(sum(each.length for each in model.routes), abs=0.01)
    assert islands(part(model, "Rail")).max() + 1 == 2


def test_splines_round_a_block_close_it():
    corners = [(0, 0), (40, 0), (40, 40), (0, 40), (0, 0)]
    legs = [line(*leg[:: (-1) ** n]) for n, leg in enumerate(pairwise(corners))]
    model = track("BRIDGE", *legs)
    closed = track("BRIDGE", line(*corners[:-1], closed=True))
    assert (model.render.mesh.positions == closed.render.mesh.positions).all()
    assert not model.ends


@pytest.mark.parametrize("miss", [(0, 0.9), (0, -0.9), (0.4, 0.2)])
def test_ends_that_just_miss_are_joined_without_doubling_back(miss):
    dense = line(*((miss[0], miss[1] + y) for y in np.arange(0, 30, 0.2)))
    (road,) = (model := track("STREET", line((0, -30), (0, 0)), dense)).roads
    assert (np.diff(road.route.frames(road.route.node_distances).origin[:, 1]) > -1e-6).all()
    assert not lane_faults(model.render.mesh, [line((0, -29), (0, 25))], offsets=(-2.5, 0, 2.5))


def test_a_row_of_tiny_splines_is_one_road_of_their_length():
    (road,) = track("STREET", *(line((0, y), (0, y + 0.25)) for y in np.arange(0, 9, 0.25))).roads
    assert road.route.length == pytest.approx(9)


def test_a_switch_in_three_splines_runs_through_by_its_straight():
    branch = line((0, 0), (8, 30))
    three = track("RAILWAY", line((0, -30), (0, 0)), branch, line((0, 30), (0, 0)))
    two = track("RAILWAY", line((0, -30), (0, 30)), branch)
    assert three.render.mesh.positions == pytest.approx(two.render.mesh.positions, abs=1e-5)


def test_splines_with_different_strips_stay_apart():
    strips = (Strip(splines="FIRST"), Strip(top=2, splines="OTHERS"))
    model = TrackModel((line((0, 0), (0, 9)), line((0, 9), (0, 20))), TrackSpec(strips))
    assert heights(model.render.mesh, [(0, 8), (0, 10)]) == pytest.approx([0.3, 2], abs=1e-4)


def test_a_problem_is_placed_on_the_spline_that_has_it():
    model = track("RAILWAY", line((0, -30), (0, 0)), line((12, 40), (0, 40), (0, 0)))
    (note,) = model.render.problems
    assert note.route == 1
    assert note.stretch[0] < 12 < note.stretch[1] < 20


def test_bend_radius_rounds_the_joint():
    legs = (replace(line(*leg), bend_radii=np.full(2, 20.0)) for leg in pairwise(bend(90)))
    (road,) = track("RAILWAY", *legs).roads
    assert road.route.length == pytest.approx(20 + 10 * np.pi, abs=0.05)
