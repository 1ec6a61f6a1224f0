"""What one rail keeps from each build for the next."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, is_dataclass
from functools import partial, wraps
from typing import Any, ParamSpec, TypeVar, TypeVarTuple
from weakref import WeakValueDictionary

import numpy as np

_Arguments = TypeVarTuple("_Arguments")
_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")
_SCALARS = (int, float, complex, str)


@dataclass
class _Entry:
    result: Any
    inner: list["_Entry"]  # What its function asked for, which lives as long as it does.
    is_used: bool = False  # Since this build began.

    def use(self) -> None:
        """Keeps it, and all that it was built from, for one more build."""
        if not self.is_used:
            self.is_used = True
            for entry in self.inner:
                entry.use()


class Cache:
    """The results of pure functions, by their arguments, for one rail.

    A result lasts until a whole build has passed without asking for it. So the cache needs no size:
    it holds what this rail uses, however large, and no other rail can push that out.
    """

    def __init__(self) -> None:
        self._entries: dict[Hashable, _Entry] = {}
        self._under_way: list[list[_Entry]] = []  # The `inner` of each function that is running.

    def start_build(self) -> None:
        """Drops what the last build did not ask for."""
        for key, entry in list(self._entries.items()):
            if not entry.is_used:
                del self._entries[key]
            entry.is_used = False

    def get(self, build: Callable[[*_Arguments], _Result], *arguments: *_Arguments) -> _Result:
        """`build(*arguments)`, which must be hashable. The arrays in the result are read-only."""
        return self.get_by((build, arguments), partial(build, *arguments))

    def get_by(self, key: Hashable, build: Callable[[], _Result]) -> _Result:
        """`build()`, or what was built for an equal `key`, which must hold all that matters."""
        key = frozenset([key])  # It keeps its hash, and a spec's is slow to find.
        entry = self._entries.get(key)
        if entry is None:
            inner: list[_Entry] = []
            self._under_way.append(inner)
            try:
                entry = self._entries[key] = _Entry(read_only(build()), inner)
            finally:
                self._under_way.pop()
        entry.use()
        if self._under_way:
            self._under_way[-1].append(entry)
        return entry.result


def shared_while_in_use(build: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
    """Caches a result for as long as something else holds it, so large ones never pile up."""
    results: WeakValueDictionary[Hashable, _Result] = WeakValueDictionary()

    @wraps(build)
    def shared(*args: _Parameters.args, **kwargs: _Parameters.kwargs) -> _Result:
        key = (args, *kwargs.items())
        result = results.get(key)
        if result is None:
            result = results[key] = build(*args, **kwargs)
        return result

    return shared


def read_only(value: _Result) -> _Result:
    """Locks an array, or the arrays in a tuple or a dataclass, so that it is safe to share."""
    if isinstance(value, np.ndarray):
        value.flags.writeable = False
    elif isinstance(value, tuple) or is_dataclass(value):
        for item in value if isinstance(value, tuple) else vars(value).values():
            if not isinstance(item, _SCALARS):  # Most are, and a call for each would be slow.
                read_only(item)
    return value
