"""`object.wire_rail.problems()`: what the panel says about a rail, for scripts."""

from typing import NamedTuple

from bpy.types import Object

from ..geometry.problems import Level, Problem, RefusedError
from ..properties.rail import RailSettings
from .build import make_current, scene_of
from .clearance import check_clearance
from .rails import is_carrier, is_rail
from .roll import current_trial
from .state import state_of


class Report(NamedTuple):
    """One problem in plain values. `start` and `end` are distances along the route."""

    level: str
    message: str
    start: float | None
    end: float | None


def checked_problems(rail: Object) -> list[Problem]:
    """Those of a built and checked rail, and of its Test Roll if that is on, the worst first."""
    found = list(state_of(rail).problems)
    if is_carrier(rail) and rail.wire_rail.roll.enabled:
        try:
            found += current_trial(rail, scene_of(rail)).problems
        except RefusedError as error:
            found.append(Problem(Level.ERROR, str(error)))
    return sorted(dict.fromkeys(found), key=lambda problem: -problem.level)


def _problems(settings: RailSettings) -> list[Report]:
    """All that the panel shows about the rail, checked now if need be. Not for use in `draw()`."""
    rail = settings.id_data.original
    if not is_rail(rail):
        return []
    make_current(rail)
    check_clearance([rail])
    return [
        Report(each.level.name, f"{each.cause} {each.fix}".strip(), *(each.stretch or (None, None)))
        for each in checked_problems(rail)
    ]


def register() -> None:
    RailSettings.problems = _problems


def unregister() -> None:
    del RailSettings.problems
