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


@dataclass(eq=False)
class _Entry:
    result: Any
    inner: set["_Entry"]  # What its function asked for, which lives as long as it does.


class Cache:
    """The results of pure functions, by their arguments, for one rail.

    A result lasts until a whole build has passed without asking for it. So the cache needs no size:
    it holds what this rail uses, however large, and no other rail can push that out.
    """

    def __init__(self) -> None:
        # Only the sets hold an entry, so a build never walks over what it leaves alone.
        self._entries: WeakValueDictionary[Hashable, _Entry] = WeakValueDictionary()
        self._last: set[_Entry] = set()  # What the last build asked for.
        self._under_way: list[set[_Entry]] = [set()]  # The same for this build, and each call.

    def start_build(self) -> None:
        """Drops what the last build did not ask for."""
        self._last, self._under_way[0] = self._under_way[0], set()

    def get(self, build: Callable[[*_Arguments], _Result], *arguments: *_Arguments) -> _Result:
        """`build(*arguments)`, which must be hashable. The arrays in the result are read-only."""
        return self.get_by((build, arguments), partial(build, *arguments))

    def get_by(self, key: Hashable, build: Callable[[], _Result]) -> _Result:
        """`build()`, or what was built for an equal `key`, which must hold all that matters."""
        key = frozenset([key])  # It keeps its hash, and a spec's is slow to find.
        entry = self._entries.get(key)
        if entry is None:
            inner: set[_Entry] = set()
            self._under_way.append(inner)
            try:
                entry = self._entries[key] = _Entry(read_only(build()), inner)
            finally:
                self._under_way.pop()
        self._under_way[-1].add(entry)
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
