import bpy
import numpy as np
import pytest

from wire_rail.scene.state import state_of
from wire_rail.tests.scene import looking

ops = bpy.ops.wire_rail


@pytest.fixture
def ramp(scene):
    ops.add_ramp()
    return bpy.context.object


def test_a_new_ramp_starts_level_and_never_sags_as_its_end_is_raised(ramp):
    for height in (70, 300):
        ramp.data.splines[0].bezier_points[1].co.z = height * looking.UNIT
        looking.update()
        route = state_of(ramp).model.routes[0]
        frames = route.frames(np.linspace(0, route.length, 50))
        np.testing.assert_allclose(frames.forward[0], (0, 1, 0), atol=1e-5)
        assert (np.diff(frames.origin[:, 2]) > 0).all()
        assert frames.origin[-1, 2] == pytest.approx(height)
        assert ramp.wire_rail.problems() == []


def test_a_width_keeps_its_place_when_it_is_measured_from_the_other_end(ramp):
    width = ramp.wire_rail.widths[1]
    ops.measure_from(item=width.path_from_id(), from_end=False)
    assert not width.from_end
    assert width.distance == pytest.approx(state_of(ramp).model.routes[0].length)
