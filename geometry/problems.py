"""What a build tells the artist."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum


class Level(IntEnum):
    """How grave a problem is."""

    NOTE = 0
    WARNING = 1
    ERROR = 2


@dataclass(frozen=True)
class Problem:
    """Something that a build found: what is wrong, what to do about it, and where."""

    level: Level
    cause: str
    fix: str = ""
    stretch: tuple[float, float] | None = None  # Distances along the route.
    route: int = 0  # Index into the model's routes.
    fixture: int | None = None  # Index into the rail's fixtures.

    @property
    def place(self) -> str:
        """The stretch in words, as “From 10 to 40”."""
        if self.stretch is None:
            return ""
        start, end = (f"{distance:.0f}" for distance in self.stretch)
        return f"At {start}" if start == end else f"From {start} to {end}"

    def shifted(self, by: float) -> "Problem":
        """The same, so much further along the route."""
        return replace(self, stretch=self.stretch and (self.stretch[0] + by, self.stretch[1] + by))

    def __str__(self) -> str:
        sentences = f"{self.cause} {self.fix}".strip()
        return f"{self.place}: {sentences}" if self.place else sentences


class RefusedError(ValueError):
    """The input is past a limit, so nothing was built. The message names the setting."""


def merged(problems: Iterable[Problem]) -> list[Problem]:
    """Problems with one cause, on stretches that touch, become one."""
    result: list[Problem] = []
    for problem in sorted(problems, key=lambda each: (each.cause, each.stretch or ())):
        last = result[-1].stretch if result and result[-1].cause == problem.cause else None
        if last and problem.stretch and problem.stretch[0] <= last[1] + 1:
            result[-1] = replace(problem, stretch=(last[0], max(last[1], problem.stretch[1])))
        else:
            result.append(problem)
    return result


def by_route(problems: Iterable[Iterable[Problem]]) -> tuple[Problem, ...]:
    """Each route's problems in one tuple, marked with its index."""
    return tuple(replace(each, route=n) for n, found in enumerate(problems) for each in found)
