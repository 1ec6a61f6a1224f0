import bpy
import numpy as np
import pytest

from wire_rail.scene.build import make_current
from wire_rail.tests.scene import looking

ops = bpy.ops.wire_rail


def width(rail, low, high):
    points = looking.world_points(looking.tubes(rail)) / looking.UNIT
    return np.ptp(points[(low <= points[:, 1]) & (points[:, 1] <= high), 0])


@pytest.mark.parametrize("rails", range(2, 7))
@pytest.mark.parametrize("end", ["START", "END"])
def test_the_mouth_widens_and_the_ball_keeps_its_height(rail, rails, end):
    rail.wire_rail.rails = rails
    plain = width(rail, -5, 505)
    ops.flare_mouth(end=end)
    assert width(rail, *((-5, 5) if end == "START" else (495, 505))) > plain + 10
    assert width(rail, 85, 415) == pytest.approx(plain, abs=0.05)
    state = make_current(rail)
    heights = state.model.channels[0].seats(np.linspace(0, 500, 101)).centre[:, 1]
    np.testing.assert_allclose(heights, 23.939, atol=0.5 if rails == 2 else 0.01)
    assert not state.errors


def test_a_flared_exit_stays_at_the_exit(rail):
    ops.flare_mouth(end="END")
    looking.set_length(rail, 900)
    assert width(rail, 0, 815) == pytest.approx(66.5, abs=0.4)
    assert width(rail, 895, 905) > 85


def test_flaring_again_reuses_the_layouts(rail):
    for end in ("START", "END") * 2:
        ops.flare_mouth(end=end)
    assert len(rail.wire_rail.layouts) == 4


@pytest.mark.parametrize(
    ("length", "message"), [(80, "Layout 2 lies in the flare"), (900, "only 500 long")]
)
def test_a_flare_with_no_room_is_refused(rail, length, message):
    ops.layout_add(distance=40)
    with pytest.raises(RuntimeError, match=message):
        ops.flare_mouth(end="START", length=length)
    assert len(rail.wire_rail.layouts) == 2


@pytest.mark.parametrize("before", range(2, 7))
def test_a_flare_stays_one_whatever_the_wire_count_becomes(rail, before):
    settings = rail.wire_rail
    settings.rails = before
    bpy.ops.wire_rail.flare_mouth(end="START")
    flare = [wire.offset[:] for wire in settings.layouts[0].wires]
    for rails, side in ((3, "RIGHT"), (3, "LEFT"), (6, "LEFT"), (2, "RIGHT"), (5, "RIGHT")):
        settings.rails, settings.third_rail = rails, side
        assert [each for each in settings.problems() if each.level != "NOTE"] == []
        for mouth, throat in zip(*(layout.wires for layout in settings.layouts), strict=True):
            assert mouth.offset[0] * throat.offset[0] >= throat.offset[0] ** 2
            if before > 2 and throat.offset[1] == 30:
                assert abs(mouth.offset[0]) > 40
    settings.rails = before
    assert [wire.offset[:] for wire in settings.layouts[0].wires] == flare
