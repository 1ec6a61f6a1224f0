"""What one rail keeps from each build for the next."""

from collections.abc import Callable, Hashable
from dataclasses import is_dataclass
from typing import Any, NamedTuple, TypeVar, TypeVarTuple

import numpy as np

_Arguments = TypeVarTuple("_Arguments")
_Result = TypeVar("_Result")


class _Entry(NamedTuple):
    result: Any
    inner: dict[Hashable, "_Entry"]  # What its build asked for, which lives as long as it does.


class Cache:
    """The results of pure functions, by their arguments, for one rail.

    A result lasts until a whole build has passed without asking for it. So the cache needs no size:
    it holds what this rail uses, however large, and no other rail can push that out.
    """

    def __init__(self) -> None:
        self._current: dict[Hashable, _Entry] = {}
        self._previous: dict[Hashable, _Entry] = {}
        self._open: list[dict[Hashable, _Entry]] = []  # The `inner` of each build under way.

    def start_build(self) -> None:
        """Drops what the last build did not ask for."""
        self._previous, self._current = self._current, {}

    def get(self, build: Callable[[*_Arguments], _Result], *arguments: *_Arguments) -> _Result:
        """`build(*arguments)`, which must be hashable. The arrays in the result are read-only."""
        key = (build, arguments)
        entry = self._current.get(key) or self._previous.get(key)
        if entry is None:
            self._open.append({})
            try:
                entry = _Entry(read_only(build(*arguments)), self._open[-1])
            finally:
                self._open.pop()
        used = {key: entry, **entry.inner}
        self._current.update(used)
        if self._open:
            self._open[-1].update(used)
        return entry.result


def read_only(value: _Result) -> _Result:
    """Locks an array, or the arrays in a tuple or a dataclass, so that it is safe to share."""
    if isinstance(value, np.ndarray):
        value.flags.writeable = False
    elif isinstance(value, tuple):
        for item in value:
            read_only(item)
    elif is_dataclass(value):
        read_only(tuple(vars(value).values()))
    return value
