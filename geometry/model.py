"""What the scene needs of anything built along a curve."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Generic, Self, TypeVar

from .mesh.arrays import Part
from .problems import Level, Problem
from .route.route import NoLengthError, Route
from .route.spline import Spline

Spec = TypeVar("Spec")


class Model(ABC, Generic[Spec]):
    """Each member is built when first read, and may raise `RefusedError`."""

    def __init__(self, splines: tuple[Spline, ...], spec: Spec) -> None:
        self.splines, self.spec = splines, spec

    def reuse(self, earlier: Self) -> None:
        """Takes over what an earlier model has built, where it would be the same."""
        built = vars(earlier)
        vars(self).update({name: built[name] for name in self._same_as(earlier) & built.keys()})

    def _same_as(self, earlier: Self) -> set[str]:
        """The cached members that the difference between the two models does not reach."""
        return {"spline_routes"} if self.splines == earlier.splines else set()

    @cached_property
    def spline_routes(self) -> tuple[Route | None, ...]:
        """For each spline, its route, or None if it has no length."""
        return tuple(map(_route_along, self.splines))

    @cached_property
    def routes(self) -> tuple[Route, ...]:
        """One for each spline that has length."""
        return tuple(route for route in self.spline_routes if route)

    @property
    def skipped(self) -> tuple[Problem, ...]:
        return tuple(
            Problem(Level.NOTE, f"Spline {number} has no length, so it is skipped.")
            for number, route in enumerate(self.spline_routes, start=1)
            if route is None
        )

    @cached_property
    @abstractmethod
    def render(self) -> Part: ...

    @cached_property
    @abstractmethod
    def collider(self) -> Part: ...

    @cached_property
    def impact(self) -> Part:
        """The collider of the parts that take the Terminal Impact Material."""
        return Part()


def _route_along(spline: Spline) -> Route | None:
    try:
        return Route(spline)
    except NoLengthError:
        return None
