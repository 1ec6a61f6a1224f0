"""What the scene needs of anything built along a curve."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import Generic, Self, TypeVar

from .cache import Cache
from .mesh.arrays import Part
from .problems import Level, Problem, by_route
from .route.route import NoLengthError, Route
from .route.spline import Spline

Spec = TypeVar("Spec")


class Model(ABC, Generic[Spec]):
    """The meshes of one curve and its settings. Each is built when first read, or is refused."""

    def __init__(
        self,
        splines: tuple[Spline, ...],
        spec: Spec,
        cache: Cache | None = None,
        *,
        is_draft: bool = False,
    ) -> None:
        """Given the `cache` of the rail's last model, it builds only what has changed.

        A draft is only measured, on the way to the next model, so the cache drops nothing for it.
        """
        self.splines, self.spec, self.cache = splines, spec, cache or Cache()
        if not is_draft:
            self.cache.start_build()

    def draft_along(self, spline: Spline) -> Self:
        """A draft with the same settings, on this one spline."""
        return type(self)((spline,), self.spec, self.cache, is_draft=True)

    @cached_property
    def spline_routes(self) -> tuple[Route | None, ...]:
        """For each spline, its route, or None if it has no length."""
        return tuple(self.cache.get(route_along, spline) for spline in self.splines)

    @cached_property
    def routes(self) -> tuple[Route, ...]:
        """One for each spline that has length."""
        return tuple(route for route in self.spline_routes if route)

    @property
    def route_notes(self) -> tuple[Problem, ...]:
        """A note for each spline that has no route, and for corners that are rounded less."""
        skipped = tuple(
            Problem(Level.NOTE, f"Spline {number} has no length, so it is skipped.")
            for number, route in enumerate(self.spline_routes, start=1)
            if route is None
        )
        return skipped + by_route(map(_cramped_corner, self.routes))

    @cached_property
    @abstractmethod
    def render(self) -> Part:
        """What is seen. Like the colliders, it raises `RefusedError` past a limit."""

    @cached_property
    @abstractmethod
    def collider(self) -> Part:
        """What an engine collides with."""

    @cached_property
    def impact(self) -> Part:
        """The collider of the parts that take the Terminal Impact Material."""
        return Part()

    @cached_property
    def diverter(self) -> Part:
        """The blade of a split, which is both seen and hit."""
        return Part()


def route_along(spline: Spline) -> Route | None:
    """None for a spline that has no length."""
    try:
        return Route(spline)
    except NoLengthError:
        return None


def _cramped_corner(route: Route) -> Iterator[Problem]:
    """One note, on the tightest."""
    if corners := route.cramped_corners:
        at, radius = min(corners, key=lambda corner: corner[1])
        cause = f"The legs leave room for a Bend Radius of only {radius:.1f}."
        yield Problem(Level.NOTE, cause, "Move the knots further apart.", (at, at))
