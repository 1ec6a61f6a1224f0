"""A junction's metal and collider, measured against the two true ball paths."""

import os
from dataclasses import replace

import numpy as np
import pytest

from wire_rail.geometry.edit.branch import branch_spline
from wire_rail.geometry.fixtures.cradle import Cradle
from wire_rail.geometry.fixtures.ring import Ring
from wire_rail.geometry.fixtures.rung import Rung
from wire_rail.geometry.fixtures.spec import Support
from wire_rail.geometry.junction.junction import Junction
from wire_rail.geometry.junction.meeting import Meeting
from wire_rail.geometry.junction.metal import plate
from wire_rail.geometry.mesh.arrays import join
from wire_rail.geometry.problems import RefusedError
from wire_rail.geometry.rail import RailModel
from wire_rail.geometry.spec import RailSpec, default_layout
from wire_rail.geometry.wires.stations import MAX_SAG
from wire_rail.tests.geometry.shapes import bezier, layout, poly, straight, traced, wandering
from wire_rail.tests.geometry.soundness import (
    area_vectors,
    assert_sound_tubes,
    open_edges,
    tree,
)

SEAT = np.sqrt(28.25**2 - 15**2)
RANDOM_JUNCTIONS = int(os.environ.get("RANDOM_JUNCTIONS", "25"))


def arc(radius, slope=0.05):
    def point(s):
        return radius * (1 - np.cos(s / radius)), radius * np.sin(s / radius), -slope * s

    return traced(point, 0, 900, 8)


def wires(count, **settings):
    return RailSpec((default_layout(count),), **settings)


def joined(trunk, spec, toe, branch=None, *, side=1, merge=False, diverted=False, own_spec=None):
    """The models of a trunk and its branch, which is Branch's own unless a spline is given."""
    channel, own_spec = RailModel((trunk,), spec).channels[0], own_spec or spec
    branch = branch or branch_spline(channel, toe, side, merge=merge)
    other = RailModel((branch,), own_spec).channels[0]
    junction = Junction(channel, toe, other, np.eye(4), is_split=not merge)
    on_trunk = Meeting("Branch", 0, 0, toe, True, junction)
    on_branch = Meeting("Trunk", 0, 0, junction.branch.distances[0], False, junction, "", diverted)
    return (
        RailModel((trunk,), replace(spec, meetings=(on_trunk,))),
        RailModel((branch,), replace(own_spec, meetings=(on_branch,))),
    )


def ball_path(model, stretch=None):
    """From the route and the closed form of the seat alone."""
    route = model.routes[0]
    return route.frames(np.arange(*stretch or (1, route.length), 4)).place((0, SEAT))


def gaps(mesh, centres):
    """From the ball's surface to the mesh."""
    search = tree(mesh)
    return np.array([search.find_nearest(centre)[3] for centre in centres.tolist()]) - 25


def assert_sound(trunk, branch, play=0.12):
    assert not trunk.render.problems + branch.render.problems + trunk.collider.problems
    metal, channel = (
        join([getattr(model, role).mesh for model in (trunk, branch)])
        for role in ("render", "collider")
    )
    floor = plate(trunk.meetings[0].junction)
    for model, other in ((trunk, branch), (branch, trunk)):
        path = ball_path(model)
        # The clearance check reports 0.25. A rail's own tubes have their usual chords.
        assert gaps(join([other.render.mesh, floor]), path).min() > -0.22
        assert gaps(model.render.mesh, path).min() > -MAX_SAG
        # Metal carries the ball. Tubes have flat sides, up to 0.16 inside the true wire.
        assert gaps(metal, ball_path(model, model.meetings[0].stretch)).max() < play + 0.3
        assert np.abs(gaps(channel, path)).max() < play
    assert np.bincount(trunk.collider.mesh.topology.corner_edges).max() == 2
    assert np.linalg.norm(area_vectors(channel), axis=1).min() > 0.01
    if branch.split:
        assert (
            gaps(
                branch.diverter.mesh, ball_path(branch if branch.split.is_diverted else trunk)
            ).min()
            > 0
        )


@pytest.mark.parametrize("merge", [False, True], ids=["split", "merge"])
@pytest.mark.parametrize(("radius", "side"), [(0, 1), (0, -1), (400, 1), (400, -1)])
@pytest.mark.parametrize("count", [2, 4, 6])
def test_both_paths_are_carried_and_nothing_cuts_into_them(count, radius, side, merge):
    spline, toe = arc(radius) if radius else straight(900), 600 if merge else 200
    models = joined(spline, wires(count), toe, side=side, merge=merge, diverted=side > 0)
    assert_sound(*models)
    for model in models:
        assert_sound_tubes(model.render.mesh)


@pytest.mark.parametrize("seed", range(RANDOM_JUNCTIONS))
def test_random_junctions_are_sound_or_refused(seed):
    random = np.random.default_rng(seed)
    spline = wandering(random, knots=4, size=600, climb=0.1, tilt=0.15)
    spec = wires(int(random.integers(2, 7)), guard_height=random.choice([0.0, 30.0, 100.0]))
    toe = random.uniform(0.3, 0.7) * RailModel((spline,), spec).routes[0].length
    side, merge, diverted = random.choice([-1, 1]), *(random.random(2) < 0.5).tolist()
    try:
        trunk, branch = joined(spline, spec, toe, side=side, merge=merge, diverted=diverted)
    except RefusedError as error:
        pytest.skip(str(error))
    assert_sound(trunk, branch, play=0.3)


@pytest.mark.parametrize("count", [2, 4, 6])
def test_the_floor_has_no_open_edge_and_faces_the_ball(count):
    trunk, _ = joined(arc(500), wires(count), 200)
    mesh, path = trunk.collider.mesh, ball_path(trunk)
    rims = mesh.positions[open_edges(mesh)].mean(axis=1)
    assert np.linalg.norm(rims[:, None] - path[10:-10], axis=2).min() > 25.3
    search, normals = tree(mesh), area_vectors(mesh)
    for centre in path:
        point, _, face, _ = search.find_nearest(centre.tolist())
        assert normals[face] @ (centre - point) > 0


@pytest.mark.parametrize("counts", [(4, 2), (2, 4), (6, 4), (3, 5)], ids=str)
@pytest.mark.parametrize("merge", [False, True])
def test_the_two_rails_may_differ_in_their_wires(counts, merge):
    spec, own_spec = map(wires, counts)
    assert_sound(*joined(arc(700), spec, 600 if merge else 200, merge=merge, own_spec=own_spec))


@pytest.mark.parametrize("side", [1, -1])
def test_a_merge_of_two_wires_has_kerbs_just_where_its_collider_has_walls(side):
    models = joined(arc(900), wires(2), 600, side=side, merge=True)
    for mesh in (models[0].render.mesh, models[0].collider.mesh):
        search = tree(mesh)
        for model, outward in zip(models, (-side, side), strict=True):
            start, end = model.meetings[0].stretch
            frames = model.routes[0].frames(np.arange(start + 1, end, 10))
            for centre, right in zip(frames.place((0, SEAT)), frames.right, strict=True):
                *_, reach = search.ray_cast(centre.tolist(), (outward * right).tolist())
                assert reach == pytest.approx(27, abs=0.3)


@pytest.mark.parametrize(
    "shape", [Ring(), Cradle(), Rung()], ids=lambda shape: type(shape).__name__
)
@pytest.mark.parametrize("merge", [False, True])
def test_supports_end_short_of_the_other_ball(shape, merge):
    spec = wires(4, fixtures=(Support(shape, distance=15, count=36, spacing=20),))
    plain = RailModel((straight(900),), spec)
    trunk, branch = joined(
        straight(900), spec, 600 if merge else 200, merge=merge, own_spec=wires(4)
    )
    path = ball_path(branch)
    path = path[(np.abs(path[:, 0]) < 75)]  # As far as the junction reaches.
    assert gaps(plain.render.mesh, path).min() < -3
    assert gaps(trunk.render.mesh, path).min() > -0.1
    assert_sound_tubes(trunk.render.mesh)
    assert len({line.distance for line in trunk.lines_by_route[0]}) == 36


def test_the_outer_wires_run_on_and_the_inner_ones_resume_where_they_clear_the_ball():
    trunk, branch = joined(straight(900), wires(4), 200)
    extents = {
        (each.strand.wire, each.start): each.end for each in trunk.visible_bundles[0].extents
    }
    assert extents.pop((0, 0)) == extents.pop((2, 0)) == 900
    assert extents.pop((1, 0)) == extents.pop((3, 0)) == 200
    # A wire x to the side is clear once the paths are 2x apart. The branch is straight by then.
    slope, turn = np.tan(np.radians(14)), np.tan(np.radians(7))
    assert [start for _, start in extents] == pytest.approx(
        [250 + 2 * x / slope + x * turn for x in (15, 30)], abs=8
    )
    assert sum(each.start == 0 for each in branch.visible_bundles[0].extents) == 2


@pytest.mark.parametrize("spline", [straight(900), arc(350)], ids=["straight", "bend"])
@pytest.mark.parametrize("side", [1, -1])
def test_the_blade_closes_one_way_and_its_hinge_turns_it_to_the_other(spline, side):
    trunk, straight_on = joined(spline, wires(4), 200, side=side)
    _, diverted = joined(spline, wires(4), 200, side=side, diverted=True)
    assert gaps(straight_on.diverter.mesh, ball_path(diverted)).min() < -20
    assert gaps(diverted.diverter.mesh, ball_path(trunk)).min() < -20
    hinge = straight_on.hinge
    assert hinge.straight == diverted.hinge.diverted == 0
    offsets, angle = straight_on.diverter.mesh.positions - hinge.pivot, hinge.diverted
    along = np.outer(offsets @ hinge.axis, hinge.axis)
    turned = (
        along + (offsets - along) * np.cos(angle) + np.cross(hinge.axis, offsets) * np.sin(angle)
    )
    np.testing.assert_allclose(hinge.pivot + turned, diverted.diverter.mesh.positions, atol=1e-3)
    assert_sound_tubes(diverted.diverter.mesh)


def test_a_closed_trunk_keeps_its_wires_round_the_seam():
    ring = traced(lambda t: (400 * np.cos(t), 400 * np.sin(t), 0 * t), 0, 2 * np.pi, 8, closed=True)
    trunk, branch = joined(ring, wires(4), 500)
    assert_sound(trunk, branch)
    assert [each.closed for each in trunk.visible_bundles[0].extents] == [True, False, True, False]


def leaving(end, handle, reach=100):
    return bezier([(0, 200, 0), end], [(0, reach, 0), handle])


@pytest.mark.parametrize(
    ("branch", "message"),
    [
        (leaving((300, 300, 0), (150, 0, 0), 60), r"part at \d+°, and the limit is 35°. Lead"),
        (leaving((150, 800, 120), (40, 150, 30)), "climbs or banks away"),
        (leaving((20, 400, 0), (10, 60, 0), 60), "The branch ends inside it"),
        (leaving((0, 800, 0), (0, 100, 0)), "ends inside it"),
        (poly((0, 200, 0), (0, 260, 0), (150, 800, 0)), "branch bends too sharply"),
        (poly((5, 200, 0), (5, 800, 0)), "has come off the trunk"),
        (poly((0, 200, 0), (0, -400, 0)), "run against each other"),
        (
            bezier([(0, 200, 0), (-8, 300, 0), (150, 800, 0)], [(0, 30, 0)] * 3),
            "crosses to the other",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)  # fmt: skip
def test_a_junction_that_cannot_work_says_what_to_change(branch, message):
    with pytest.raises(RefusedError, match=message):
        joined(straight(900), wires(4), 200, branch)


@pytest.mark.parametrize(
    ("own_spec", "message"),
    [
        (wires(4, ball_diameter=40), "different balls"),
        (wires(4, collider_shape="WIRES"), "carry the ball on two wires"),
        (
            RailSpec((layout(0, (-15, 0), (15, 0)), layout(150, (-15, 0), None))),
            "wires start, end or change places",
        ),
    ],
)
def test_wires_that_cannot_make_a_junction_are_named(own_spec, message):
    with pytest.raises(RefusedError, match=message):
        joined(straight(900), wires(4), 200, own_spec=own_spec)
