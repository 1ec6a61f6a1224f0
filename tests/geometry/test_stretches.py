"""Sets of stretches, against a count of the whole numbers that they hold."""

import numpy as np
import pytest

from wire_rail.geometry.numeric.stretches import covered, united


@pytest.mark.parametrize("count", range(8))
def test_stretches_in_any_order_unite_and_cover_the_same_places(count):
    random = np.random.default_rng(count)
    stretches = np.cumsum(random.integers(0, (30, 6), (count, 2)), axis=1).astype(float)
    places = np.arange(-1, 40, 0.5)
    expected = [any(start <= at <= end for start, end in stretches) for at in places]
    union = united(stretches)
    assert covered(places, stretches).tolist() == covered(places, union).tolist() == expected
    assert (union[1:, 0] > union[:-1, 1]).all()
