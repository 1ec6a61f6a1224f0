"""The arithmetic of dragging. The dragging itself is tested in a real window."""

import bpy
import numpy as np
import pytest

from wire_rail.operators.slide import nearest_along


def test_a_handle_stays_on_its_own_turn_of_a_helix():
    angles = np.linspace(0, 6 * np.pi, 600)
    seen_from_above = 100 * np.column_stack([np.cos(angles), np.sin(angles)])
    found = nearest_along(angles, seen_from_above, np.array([0.0, 130.0]), previous=2.4 * np.pi)
    assert found == pytest.approx(2.5 * np.pi, abs=0.02)


def test_a_handle_stays_put_on_a_route_seen_end_on():
    assert nearest_along(np.arange(9.0), np.zeros((9, 2)), np.array([40.0, 0.0]), 3.5) == 3.5


def test_a_handle_stops_where_the_route_passes_behind_the_viewer():
    pixels = np.array([(0, 0), (10, 0), (20, 0), (np.nan, np.nan)])
    assert nearest_along(np.arange(4.0), pixels, np.array([90.0, 0.0]), 0.5) == 2


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"wire": 3}, [(-30, 30), (34, 32), (0, 60)]),
        ({"wire": 3, "others": 0b10100}, [(-26, 32), (34, 32), (4, 62)]),
        ({"wire": 3, "mirror": True}, [(-34, 32), (34, 32), (0, 60)]),
        ({"wire": 2, "others": 0b11000, "mirror": True}, [(-26, 32), (26, 32), (0, 62)]),
    ],
)
def test_moving_wires(rail, options, expected):
    rail.wire_rail.rails = 5
    bpy.ops.wire_rail.move_wires(shift=(4, 2), **options)
    offsets = [wire.offset[:] for wire in rail.wire_rail.layouts[0].wires]
    assert offsets == [(-15, 0), (15, 0), *expected]


@pytest.mark.parametrize(("name", "words"), [("slide", "no layout 1"), ("move_wires", "no wire 1")])
def test_a_drag_of_what_is_not_there_says_so(rail, name, words):
    rail.wire_rail.layouts.clear()
    with pytest.raises(RuntimeError, match=f"Error: The rail has {words}"):
        getattr(bpy.ops.wire_rail, name)()
