"""A junction as one of its two rails has it."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from ..cache import Cache
from ..layout.bundle import WireGap
from ..mesh.arrays import EMPTY, Mesh, join
from ..problems import Level, Problem
from .diverter import Diverter
from .junction import Junction
from .metal import kerbs, plate
from .way import Way

_OVERLAP = "It overlaps another junction. Move the two apart."


@dataclass(frozen=True)
class Meeting:
    """A rail's part in a junction, or why there can be none."""

    other: str  # The other rail's name.
    link: Hashable  # The same for both rails, and for no other junction.
    route: int
    toe: float  # Along that route.
    is_trunk: bool
    junction: Junction | None
    refusal: str = ""
    is_diverted: bool = False

    @cached_property
    def way(self) -> Way:
        """This rail's, at the distances that it has now. There must be a junction."""
        return replace(self._built, distances=self._built.distances + self.shift)

    @property
    def shift(self) -> float:
        """How much further along this rail the junction lies than when it was built."""
        return self.toe - float(self._built.distances[0])

    @property
    def stretch(self) -> tuple[float, float]:
        """The distances that the junction takes up on this rail, leads and all."""
        assert self.junction
        behind, ahead = self.junction.reaches[0 if self.is_trunk else 1].tolist()
        return self.toe - behind, self.toe + ahead

    @property
    def gaps(self) -> list[WireGap]:
        """Where this rail's inner wires are left out."""
        return [WireGap(n, a + self.shift, b + self.shift) for n, a, b in self._built.gaps]

    @property
    def _built(self) -> Way:
        assert self.junction
        return self.junction.trunk if self.is_trunk else self.junction.branch

    @cached_property
    def diverter(self) -> Diverter | None:
        """A split's, which belongs to its branch."""
        junction = self.junction
        return Diverter(junction) if junction and junction.is_split and not self.is_trunk else None

    def error(self, reason: str) -> Problem:
        """Says at the toe why the junction is not built."""
        cause = f'The junction with "{self.other}" cannot work.'
        return Problem(Level.ERROR, cause, reason, (self.toe, self.toe))


def on_route(meetings: Iterable[Meeting], route: int) -> tuple[Meeting, ...]:
    """Those of one of a rail's routes, in order of distance."""
    return tuple(sorted((m for m in meetings if m.route == route), key=lambda each: each.toe))


def accepted(meetings: Iterable[Meeting]) -> tuple[list[Meeting], list[Problem]]:
    """Those of one route that are built, and an error for each of the others."""
    built: list[Meeting] = []
    errors = []
    for meeting in meetings:
        if meeting.junction is None:
            errors.append(meeting.error(meeting.refusal))
        elif built and meeting.stretch[0] < built[-1].stretch[1]:
            errors.append(meeting.error(_OVERLAP))
        else:
            built.append(meeting)
    return built, errors


def fixed_metal(meeting: Meeting, cache: Cache) -> Mesh:
    """A trunk has the plate and its kerbs, and a split's branch the pivot."""
    assert meeting.junction
    if meeting.is_trunk:
        return join([cache.get(part, meeting.junction) for part in (plate, kerbs)])
    return meeting.diverter.post() if meeting.diverter else EMPTY
