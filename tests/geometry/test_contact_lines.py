"""On a twisted rail the ball meets no ridges. Set RANDOM_CASES to try more rails."""

import os

import numpy as np
import pytest

from wire_rail.geometry.channel.contact_lines import stitch_for_ball
from wire_rail.geometry.channel.grids import stitch
from wire_rail.geometry.rail import RailModel
from wire_rail.geometry.spec import default_layout
from wire_rail.tests.geometry import shapes, soundness
from wire_rail.tests.geometry.random_rails import random_rail
from wire_rail.tests.geometry.test_random_colliders import (
    POINT,
    guarded_ordinary_rail,
    shared_length,
)

CASES = int(os.environ.get("RANDOM_CASES", "20"))


def model_along(spline, rails=4):
    return RailModel((spline,), shapes.laid(default_layout(rails)))


def slopes_under_the_ball(mesh, route):
    """Along +Y, of the face under each place at which the ball touches a default floor wire."""
    frames, search = route.frames(np.arange(100, 300, 0.37)), soundness.tree(mesh)
    centres, wires = frames.place((0, np.sqrt(28.25**2 - 15**2))), frames.place((15, 0))
    return np.array([search.ray_cast(a, b - a)[1].y for a, b in zip(centres, wires, strict=True)])


@pytest.mark.parametrize("rails", [2, 4, 6])
def test_a_twisted_floor_is_smooth_under_the_ball(rails):
    model = model_along(shapes.poly((0, 0, 0), (0, 400, 0), tilts=(0, 1.2)), rails)
    plain, smooth = (
        slopes_under_the_ball(mesh, model.routes[0])
        for mesh in (stitch(model.channels[0].grids), model.collider.mesh)
    )
    assert plain.std() > 0.02
    assert np.percentile(np.abs(smooth - np.median(smooth)), 90) < 0.003


@pytest.mark.parametrize("spline", [shapes.corner(90, 150), shapes.helix(300)])
def test_a_level_or_gently_sloping_bend_keeps_its_triangles(spline):
    model = model_along(spline)
    plain = stitch(model.channels[0].grids)
    assert np.array_equal(model.collider.mesh.topology.triangles, plain.topology.triangles)


def count_crossings(mesh):
    corners = soundness.corners(mesh).swapaxes(0, 1)
    return sum(shared_length(*corners[pair]) > POINT for pair in soundness.crossings(mesh))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rail", [random_rail, guarded_ordinary_rail])
@pytest.mark.parametrize("seed", range(CASES))
def test_they_open_no_edge_and_cross_no_face(rail, seed):
    for channel in rail(seed).channels:
        plain = stitch(channel.grids, closed=channel.bundle.route.closed)
        smooth = stitch_for_ball(channel.grids, channel)
        if smooth.vertex_count != plain.vertex_count:
            once = [(np.bincount(m.topology.corner_edges) == 1).sum() for m in (plain, smooth)]
            assert once[0] == once[1]
            assert not count_crossings(smooth) or count_crossings(plain)
