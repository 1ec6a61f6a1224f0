"""Reads one property of all the items of a Blender collection into an array."""

from typing import Any

import numpy as np
from bpy.types import bpy_prop_collection
from numpy.typing import NDArray


def read_all(items: bpy_prop_collection, name: str, dtype: type, *width: int) -> NDArray[Any]:
    """(items, *width). Blender copies it whole only if `dtype` is the one that it stores."""
    values: NDArray[Any] = np.empty((len(items), *width), dtype)
    items.foreach_get(name, values.ravel())
    return values
