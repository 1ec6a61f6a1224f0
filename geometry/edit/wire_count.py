"""Where a wire goes when it joins a layout that the artist has changed."""

from collections.abc import Mapping

import numpy as np

from ..spec import Offset


def joining_offset(default: Offset, offsets: Mapping[Offset, Offset]) -> Offset:
    """The offset of a new wire, given where the layout's `offsets` lie, by their own defaults.

    It moves with the floor, if all of that has moved. It also mirrors any move of the wires that
    began at its height, so a flare stays a flare, and no wire crosses to the other side.
    """
    moves = {start: np.subtract(offset, start) for start, offset in offsets.items()}
    floor = [move for (_, height), move in moves.items() if height == 0]
    shift = np.mean(floor, axis=0) if floor and all(map(np.any, floor)) else np.zeros(2)
    own = [
        (move - shift) * (-1 if side * default[0] < 0 else 1, 1)
        for (side, height), move in moves.items()
        if height == default[1]
    ]
    x, z = (default + shift + (np.mean(own, axis=0) if own else 0)).tolist()
    return x, z
