import bpy
import numpy as np
import pytest

from wire_rail.geometry.spec import default_offsets
from wire_rail.tests.scene import looking

ops = bpy.ops.wire_rail


def offsets(layout):
    return tuple(wire.offset[:] for wire in layout.wires)


@pytest.fixture
def settings(rail):
    """Wire 4 goes from x = 30 at the start to 70 at 400."""
    ops.layout_add(distance=400)
    rail.wire_rail.layouts[1].wires[3].offset = (70, 30)
    return rail.wire_rail


@pytest.mark.parametrize("third_rail", ["LEFT", "RIGHT"])
def test_untouched_layouts_follow_rails_and_third_rail(rail, third_rail):
    ops.layout_add(distance=200)
    for rails in (1, 6, 3, 5, 2, 4, 3):
        rail.wire_rail.rails, rail.wire_rail.third_rail = rails, third_rail
        for layout in rail.wire_rail.layouts:
            assert offsets(layout) == default_offsets(rails, third_rail)


def test_a_changed_offset_outlives_fewer_rails(settings):
    settings.layouts[1].wires[3].easing = "EASE_IN"
    settings.rails = 1
    settings.rails = 5
    assert offsets(settings.layouts[1]) == ((-15, 0), (15, 0), (-30, 30), (70, 30), (0, 60))
    assert settings.layouts[1].wires[3].easing == "EASE_IN"


def test_a_guide_keeps_its_side_and_its_twin_comes_back_as_it_was(settings):
    settings.rails = 3
    assert offsets(settings.layouts[1]) == ((-15, 0), (15, 0), (70, 30))
    settings.rails = 4
    assert offsets(settings.layouts[1]) == ((-15, 0), (15, 0), (-30, 30), (70, 30))


def test_new_wires_join_a_section_that_has_been_moved_whole(rail):
    settings = rail.wire_rail
    settings.rails = 2
    settings.layouts[0].wires[0].offset, settings.layouts[0].wires[1].offset = (-5, 20), (25, 20)
    settings.rails = 5
    assert offsets(settings.layouts[0])[2:] == ((-20, 50), (40, 50), (10, 80))


def test_the_first_layout_is_pinned(settings):
    settings.layouts[0].distance, settings.layouts[0].from_end = 90, True
    assert (settings.layouts[0].distance, settings.layouts[0].from_end) == (0, False)


def test_add_copies_the_section_at_that_place(settings):
    settings.layouts[0].wires[2].active = False
    ops.layout_add(distance=100)
    added = settings.layouts[2]
    assert settings.active_layout == added
    assert added.wires[3].offset[:] == pytest.approx((40, 30), abs=0.01)
    assert [wire.active for wire in added.wires] == [True, True, False, True]


def test_add_and_duplicate_go_halfway_to_the_next_layout(settings):
    settings.active_layout_index = 0
    ops.layout_add()
    settings.active_layout_index = 1
    ops.layout_duplicate()
    assert [layout.distance for layout in settings.layouts] == pytest.approx([0, 400, 200, 450])
    assert offsets(settings.layouts[3]) == offsets(settings.layouts[1])


def test_removing_the_first_layout_brings_the_nearest_to_the_start(rail, settings):
    ops.layout_add(distance=100)
    settings.active_layout_index = 0
    ops.layout_remove()
    assert [layout.distance for layout in settings.layouts] == [0, 400]
    assert settings.layouts[0].wires[3].offset[0] == pytest.approx(40, abs=0.01)
    settings.active_layout_index = 1
    ops.layout_remove()
    assert looking.box(looking.tubes(rail))[1, 0] == pytest.approx(43.25, abs=0.2)
    assert not ops.layout_remove.poll()


def test_reset_gives_the_default_wires_and_keeps_the_place(rail, settings):
    settings.layouts[1].wires[0].active = False
    ops.layout_reset()
    assert settings.layouts[1].distance == 400
    looking.assert_box(looking.tubes(rail), looking.DEFAULT_BOX)
    assert settings.layouts[1].wires[0].active


def test_apply_to_all_copies_offsets_only(settings):
    settings.layouts[1].wires[0].active = False
    ops.layout_apply_to_all()
    assert offsets(settings.layouts[0]) == offsets(settings.layouts[1])
    assert settings.layouts[0].wires[0].active


def test_measuring_from_the_end_keeps_the_place_until_the_route_grows(rail, settings):
    settings.layouts[1].wires[3].active = False
    before = looking.world_points(looking.tubes(rail))
    ops.measure_from(item="wire_rail.layouts[1]", from_end=True)
    assert settings.layouts[1].distance == pytest.approx(100)
    np.testing.assert_allclose(looking.world_points(looking.tubes(rail)), before, atol=1e-6)

    looking.set_length(rail, 800)
    points = looking.world_points(looking.tubes(rail)) / looking.UNIT
    assert points[points[:, 0] > 25, 1].max() == pytest.approx(700, abs=0.01)


def test_measuring_a_repeated_support_from_the_end_keeps_its_copies(rail):
    ops.fixture_add(kind="RING")
    rings = rail.wire_rail.fixtures[0]
    rings.distance, rings.count, rings.spacing = 50, 3, 100
    ops.measure_from(item="wire_rail.fixtures[0]", from_end=True)
    assert rings.distance == pytest.approx(250)


def test_a_route_with_no_length_is_named(rail):
    rail.data.splines.clear()
    with pytest.raises(RuntimeError, match="no length"):
        ops.layout_add()
    assert len(rail.wire_rail.layouts) == 1
