import numpy as np
import pytest

from wire_rail.geometry.cache import Cache
from wire_rail.geometry.channel.channel import Channel
from wire_rail.geometry.channel.grids import stitch
from wire_rail.geometry.channel.section import fit_section
from wire_rail.geometry.fixtures.spec import Fitting
from wire_rail.geometry.fixtures.trim import Trim
from wire_rail.geometry.layout.bundle import Bundle
from wire_rail.geometry.problems import Level
from wire_rail.geometry.rail import RailModel
from wire_rail.geometry.route.route import Route
from wire_rail.geometry.spec import RailSpec, Wire, default_layout, default_offsets
from wire_rail.tests.geometry import shapes, soundness
from wire_rail.tests.geometry.shapes import FLOOR, WALLS, laid, layout

SEAT = np.sqrt(28.25**2 - 15**2)


def collider(*layouts, spline=None, **settings):
    return RailModel((spline or shapes.straight(),), laid(*layouts, **settings)).collider


def section(*offsets):
    return fit_section(np.array(offsets, float), [True] * len(offsets), 6.5, 50)


def hits(mesh, distance, direction):
    """How far a ray from the default seat goes, if it meets the front of a face."""
    _, normal, _, reach = soundness.tree(mesh).ray_cast((0, distance, SEAT), direction)
    assert normal is None or normal.dot(direction) < 0
    return reach


def trimmed(*ends, starts=(0, 0, 0, 0)):
    return Channel(
        Bundle(Route(shapes.straight()), RailSpec(), tuple(zip(starts, ends, strict=True)))
    )


def levels(part):
    return [problem.level for problem in part.problems]


@pytest.mark.parametrize(
    ("rails", "third", "left", "right", "roof"),
    [
        (2, "RIGHT", False, False, False),
        (3, "RIGHT", False, True, False),
        (3, "LEFT", True, False, False),
        (4, "RIGHT", True, True, False),
        (5, "RIGHT", True, True, True),
        (6, "RIGHT", True, True, True),
    ],
)
def test_default_layouts(rails, third, left, right, roof):
    part = collider(default_layout(rails, third))
    assert not part.problems
    assert part.mesh.topology.triangle_count == 2 * rails
    found = [hits(part.mesh, 250, ray) is not None for ray in ((-1, 0, 0), (1, 0, 0), (0, 0, 1))]
    assert found == [left, right, roof]
    assert hits(part.mesh, 250, (15, 0, -SEAT)) == pytest.approx(25, abs=1e-4)


def test_one_wire_is_a_flat_strip_on_top_of_it():
    (outline,) = section((0, 0)).outlines
    assert outline == pytest.approx(np.array([(-5, 3.25), (5, 3.25)]))


@pytest.mark.parametrize("kind", ["poly", "bezier"])
def test_a_straight_is_one_row_however_many_knots_it_has(kind):
    points = np.outer(np.arange(50), (7.3, 9.1, -1.7)).astype(np.float32)
    spline = (
        shapes.poly(*points)
        if kind == "poly"
        else shapes.bezier(points, np.gradient(points, axis=0) / 3)
    )
    assert (
        collider(default_layout(), default_layout(), spline=spline).mesh.topology.triangle_count
        == 8
    )


def test_a_closed_channel_has_no_seam():
    assert not len(soundness.open_edges(collider(default_layout(6), spline=shapes.trefoil()).mesh))


def test_a_gap_of_exactly_the_ball_is_closed():
    assert not section(*FLOOR, *WALLS, (-28.25, 60), (28.25, 60)).openings
    assert section(*FLOOR, *WALLS, (-28.3, 60), (28.3, 60)).openings == {(5, 4)}


def test_rims_never_narrow_the_opening_to_under_a_ball():
    (outline,) = section(*FLOOR, *WALLS, (-29, 45), (29, 45)).outlines
    assert np.linalg.norm(outline[0] - outline[-1]) == pytest.approx(50)


def test_a_hidden_wire_gets_no_facet_and_a_far_one_its_own_strip():
    assert section(*FLOOR, (0, -20)).points == section(*FLOOR).points
    assert sorted(len(line) for line in section(*FLOOR, (120, 40)).outlines) == [2, 3]


def test_a_far_corner_is_cut_off():
    fitted = section((-2, -2), (27, 10), (-16, 45))
    assert "CUT" in dict(fitted.joins).values()
    assert np.abs(np.array(fitted.points) - complex(*fitted.centre)).max() < 36


def test_a_roof_closes_inside_a_span():
    part = collider(
        layout(0, *FLOOR, *WALLS, (-55, 60), (55, 60)),
        layout(500, *FLOOR, *WALLS, (-15, 60), (15, 60)),
    )
    closes = 500 * (55 - 28.25) / 40
    assert levels(part) == [Level.NOTE]
    assert part.problems[0].stretch[0] == pytest.approx(closes, abs=0.05)
    assert hits(part.mesh, closes - 1, (0, 0, 1)) is None
    assert hits(part.mesh, closes + 1, (0, 0, 1)) is not None
    # Below the roof, the only open edges are those at the two ends.
    ends = part.mesh.positions[soundness.open_edges(part.mesh)]
    assert set(ends[ends[:, :, 2].max(axis=1) < 40, :, 1].ravel().round(3)) == {0, 500}


def test_the_floor_has_no_step_while_the_opening_moves():
    layouts = (
        layout(0, *FLOOR, (-90, 30), (30, 30), (0, 60)),
        layout(500, *FLOOR, (-30, 30), (90, 30), (0, 60)),
    )
    part = collider(*layouts)
    assert set(levels(part)) == {Level.NOTE}
    search = soundness.tree(part.mesh)
    for distance in np.linspace(0.1, 499.9, 400):
        for x in (-14, 14):
            reach = search.ray_cast((0, distance, SEAT), (x, 0, -SEAT))[3]
            assert reach == pytest.approx(25, abs=0.03)


@pytest.mark.parametrize("seed", range(10))
def test_renumbering_the_wires_changes_nothing(seed):
    random = np.random.default_rng(seed)
    offsets = np.array(default_offsets(6)) + random.integers(-2, 3, (2, 6, 2)) * 7.5
    meshes = [
        collider(
            *(
                layout(at, *map(tuple, each[order]))
                for at, each in zip((0, 400), offsets, strict=True)
            ),
            spline=shapes.helix(300, 0.3),
        ).mesh
        for order in (np.arange(6), random.permutation(6))
    ]
    assert meshes[0].positions == pytest.approx(meshes[1].positions, abs=1e-4)
    assert (meshes[0].topology.corner_verts == meshes[1].topology.corner_verts).all()


def test_the_ball_keeps_its_seat_when_a_lower_one_appears():
    spec = laid(layout(0, *FLOOR, None, None), layout(200, *FLOOR, (85, -30), (115, -30)))
    assert RailModel((shapes.straight(),), spec).channels[0].seats(400).centre[0] == pytest.approx(
        (0, SEAT)
    )


def test_falling_through_between_two_stretches_is_an_error():
    part = collider(layout(0, *FLOOR), layout(250, (-40, 0), (40, 0)), layout(500, *FLOOR))
    assert levels(part) == [Level.ERROR]
    assert part.problems[0].stretch == pytest.approx((132.5, 367.5), abs=0.1)
    assert soundness.islands(part.mesh).max() == 1


@pytest.mark.parametrize(
    ("layouts", "level", "words"),
    [
        ([layout(0, (-40, 0), (40, 0))], Level.ERROR, "no channel"),
        ([layout(0, None, None)], Level.ERROR, "no channel"),
        ([layout(0, *FLOOR, (0, 45))], Level.ERROR, "cuts 7.19"),
        ([layout(0, *FLOOR, (0, 50))], Level.WARNING, "cuts 2.19"),
        ([layout(0, *FLOOR, (-20, 15), (20, 15))], Level.WARNING, "upper wires"),
        ([layout(0, *FLOOR), layout(500, (-40, 0), (40, 0))], Level.NOTE, "drops out"),
        (
            [layout(0, *FLOOR), layout(200, None, None), layout(300, *FLOOR)],
            Level.NOTE,
            "200 to 300",
        ),
        *(
            (
                [
                    layout(0, *(Wire(at, continuous=False) for at in FLOOR)),
                    layout(200, (-15, z), (15, z)),
                ],
                level,
                words,
            )
            for z, level, words in (
                (0.6, Level.ERROR, "At 200: The ball meets a step 0.60"),
                (-5, Level.NOTE, "drops 5.00"),
            )
        ),
    ],
)
def test_each_problem_has_its_level(layouts, level, words):
    (problem,) = collider(*layouts).problems
    assert problem.level == level
    assert words in str(problem)
    assert problem.fix or level == Level.NOTE


def test_trims_drop_the_ball_on_to_the_wires_that_remain():
    channel = trimmed(50, 100, 0, 0)
    assert "At 400: The ball drops 2.14 on to wires 1 and 4." in map(str, channel.problems)
    assert stitch(channel.grids).positions[:, 1].max() == pytest.approx(450)


@pytest.mark.parametrize(
    ("channel", "reach"),
    [
        (trimmed(100, 100, 100, 0), (0, 400)),
        (trimmed(0, 100, 100, 100), (0, 500)),
        (trimmed(0, 0, 0, 0, starts=(100, 0, 100, 100)), (0, 500)),
        (trimmed(75, 75, 75, 75), (0, 425)),
    ],
)
def test_a_wire_left_alone_has_a_strip_only_if_the_ball_was_on_it(channel, reach):
    along = stitch(channel.grids).positions[:, 1]
    assert (along.min(), along.max()) == pytest.approx(reach)
    assert set(levels(channel)) <= {Level.NOTE}


@pytest.mark.parametrize("rails", [5, 6])
def test_a_ball_whose_floor_is_trimmed_away_is_not_seated_on_the_roof(rails):
    trims = ((60, 40),) * 2 + ((0, 0),) * (rails - 2)
    channel = Channel(Bundle(Route(shapes.straight()), laid(default_layout(rails)), trims))
    assert set(levels(channel)) == {Level.NOTE}
    (grid,) = channel.grids
    assert grid.distances == pytest.approx([60, 460])
    assert channel.seats(250).centre[0] == pytest.approx((0, SEAT))


def test_a_steep_transition_loosens_the_clearance_only_where_it_is():
    roof = (0, SEAT + 28.25)  # It just touches the ball.
    moves = ((0, 15), (900, 15), (920, 22), (1000, 22), (1020, 15))
    layouts = (layout(at, *FLOOR, roof, (-60 - x, 30)) for at, x in moves)
    part = collider(*layouts, spline=shapes.straight(2000))
    assert not part.problems
    room = [hits(part.mesh, distance, (0, 0, 1)) - 25 for distance in (10, 750, 910, 1200, 1990)]
    assert room == pytest.approx([0.09, 0.09, 1, 0.09, 0.09], abs=1e-3)
    assert soundness.islands(part.mesh).max() == 1  # The far wire has a strip of its own.


@pytest.mark.parametrize("splines", [1, 20])
def test_a_drag_fits_no_section_again_though_the_end_is_trimmed(splines):
    layouts = layout(0, *FLOOR, *WALLS), layout(150, *FLOOR, (-35, 30), (35, 30))
    spec, cache = (
        laid(*layouts, fixtures=(Fitting(Trim((40, 40, 90, 90, 0, 0)), True, "END"),)),
        Cache(),
    )
    outlines = []
    for length in (700, 712.3):
        routes = tuple(shapes.straight(length + n) for n in range(splines))
        for n, channel in enumerate(RailModel(routes, spec, cache).channels):
            ends = [grid.distances[-1] for grid in channel.grids]
            assert ends == pytest.approx([length + n - 90, length + n - 40])
            outlines.append(channel.profiles.runs[0].outline)
    assert all(outline is outlines[0] for outline in outlines)
    assert not outlines[0].flags.writeable


def test_a_shared_topology_is_read_only():
    topology = collider(default_layout(), spline=shapes.corner(90)).mesh.topology
    assert not any(each.flags.writeable for each in (topology.corner_verts, topology.triangles))
