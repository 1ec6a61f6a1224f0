"""What the scene needs of anything built along a curve."""

from typing import Protocol

from .mesh import Part
from .route import Route


class Model(Protocol):
    """Each member is built when first read, and may raise `RefusedError`."""

    @property
    def routes(self) -> tuple[Route, ...]: ...

    @property
    def render(self) -> Part: ...

    @property
    def collider(self) -> Part: ...

    @property
    def impact(self) -> Part: ...
