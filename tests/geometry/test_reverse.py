import numpy as np
import pytest

from wire_rail.geometry.edit.reverse import (
    bank_change,
    mirror_partners,
    reversed_layouts,
    reversed_spline,
)
from wire_rail.geometry.layout.bundle import Bundle
from wire_rail.geometry.problems import RefusedError
from wire_rail.geometry.route.route import Route
from wire_rail.geometry.route.spline import Spline
from wire_rail.geometry.spec import Layout, RailSpec, Wire, default_layout
from wire_rail.tests.geometry import shapes

_POINTS = shapes.wandering(np.random.default_rng(3), 7).points
_TILTS = np.linspace(-0.3, 0.4, 7)
SPLINES = {
    **shapes.AWKWARD,
    "banked": shapes.wandering(np.random.default_rng(0), tilt=0.5),
    "half loop": shapes.traced(lambda t: (0 * t, 150 * np.sin(t), -150 * np.cos(t)), 0, np.pi, 4),
    **shapes.TIGHT,
    "sloping loop of corners": shapes.poly(
        (0, 0, 0), (0, 400, 60), (400, 400, 90), (400, 0, 30), closed=True
    ),
    "nurbs": Spline("NURBS", _POINTS, _TILTS, weights=np.linspace(1, 2, 7)),
    "closed nurbs": Spline("NURBS", _POINTS, _TILTS, closed=True),
    "closed nurbs of order 3": Spline("NURBS", _POINTS, _TILTS, closed=True, order=3),
}


@pytest.mark.parametrize("name", SPLINES)
def test_the_reversed_route_has_the_same_frames_backwards(name):
    route = Route(SPLINES[name])
    backwards = Route(reversed_spline(SPLINES[name])[0])
    along = np.linspace(0.013, 0.99, 41) * route.length
    before, after = route.frames(along), backwards.frames(route.length - along)
    np.testing.assert_allclose(after.origin, before.origin, atol=0.02)
    np.testing.assert_allclose(after.up, before.up, atol=0.05)


def test_a_bank_that_tilt_cannot_keep_is_measured():
    banked = shapes.poly((0, 0, 0), (0, 500, 0), tilts=(0, 0.3))
    level = shapes.poly((0, 500, 0), (0, 0, 0))
    assert bank_change(Route(level), Route(banked)) == pytest.approx(0.3, abs=1e-3)


def test_a_nurbs_that_is_not_the_same_backwards_is_refused():
    with pytest.raises(RefusedError, match="would change shape"):
        reversed_spline(Spline("NURBS", _POINTS[:5], _TILTS[:5], use_bezier=True))


def backwards(bundle):
    return tuple(layout for layout, _ in reversed_layouts(bundle))


def random_layouts(random, rails):
    def wire():
        window = np.sort(random.choice([0, 0.25, 0.7, 1], 2, replace=False)).tolist()
        easing = str(random.choice(["LINEAR", "EASE_IN", "EASE_OUT", "EASE_IN_OUT"]))
        offset = tuple(random.choice([-20.0, 0.0, 20.0], 2).tolist())
        return Wire(offset, random.random() < 0.8, random.random() < 0.7, easing, *window)

    distances = [0, *random.permutation([200, 400, 700])[: random.integers(4)].tolist()]
    return tuple(
        Layout(tuple(wire() for _ in range(rails)), at, bool(at) and random.random() < 0.4)
        for at in distances
    )


@pytest.mark.parametrize("closed", [False, True])
def test_reversed_layouts_put_the_same_wires_in_the_same_places(closed):
    route = Route(shapes.trefoil() if closed else shapes.straight(1500))
    along = np.linspace(0.003, 0.997, 150) * route.length
    for seed in range(60):
        random = np.random.default_rng(seed)
        rails = int(random.integers(1, 7))
        before = Bundle(route, RailSpec(random_layouts(random, rails)))
        after = Bundle(route, RailSpec(backwards(before)))
        partners = list(mirror_partners(rails))

        active = before.active(along)
        np.testing.assert_array_equal(after.active(route.length - along)[partners], active)
        mirrored = after.offsets(route.length - along)[partners] * (-1, 1)
        np.testing.assert_allclose(mirrored[active], before.offsets(along)[active], atol=0.3)
        assert len(after.extents) == len(before.extents), seed


@pytest.mark.parametrize("rails", range(1, 7))
def test_a_default_layout_stays_the_default(rails):
    bundle = Bundle(Route(shapes.straight()), RailSpec((default_layout(rails, "RIGHT"),)))
    assert backwards(bundle) == (default_layout(rails, "LEFT"),)


def test_reversing_twice_gives_the_first_layouts_back():
    route = Route(shapes.straight())
    layouts = (
        shapes.layout(0, Wire((-40, 0), easing="EASE_OUT"), (40, 0)),
        shapes.layout(80, *shapes.FLOOR),
    )
    once = backwards(Bundle(route, RailSpec(layouts)))
    assert backwards(Bundle(route, RailSpec(once))) == layouts
