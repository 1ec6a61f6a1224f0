"""What the artist should know about the ball's seat along a channel."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from ..numeric.tolerances import SAME_PLACE
from ..problems import Level, Problem, merged
from ..route.route import Route
from .fits import Fit, cut_level
from .profiles import Profiles
from .seat import MAX_LEDGE
from .section import Section

NOTICEABLE_DROP = 0.1
_CLOSER = "Bring two wires closer together under the ball, or raise Ball Diameter."


def seat_problems(route: Route, profiles: Profiles) -> tuple[Problem, ...]:
    """The problems that the sections have, whatever the route's bends."""
    furthest = route.length - SAME_PLACE
    if not profiles.runs or profiles.runs[0].distances[0] >= furthest:
        cause = "No wires can hold the ball, so there is no channel."
        return (Problem(Level.ERROR, cause, _CLOSER, (0.0, route.length)),)
    found = [*_gaps(route, profiles), *_along(profiles, route.closed)]
    return tuple(
        replace(problem, stretch=route.stretch(*problem.stretch))
        for problem in found
        if problem.stretch and problem.stretch[0] < furthest
    )


def _gaps(route: Route, profiles: Profiles) -> Iterator[Problem]:
    """The problems of the stretches with no channel."""
    for start, end, off in _unseated(profiles):
        built_before = profiles.runs[0].distances[0] < start
        built_after = any(
            end - SAME_PLACE < run.distances[0] < route.length - SAME_PLACE for run in profiles.runs
        )
        if off:
            yield Problem(
                Level.NOTE, "Every wire is switched off, so there is no channel.", "", (start, end)
            )
        elif route.closed or (built_before and built_after):
            yield Problem(Level.ERROR, "The ball falls through the wires.", _CLOSER, (start, end))
        else:
            what = "drops out" if built_before else "has no seat yet"
            yield Problem(
                Level.NOTE, f"The ball {what}, as no two wires hold it.", "", (start, end)
            )


def _unseated(profiles: Profiles) -> tuple[tuple[float, float, bool], ...]:
    """Each stretch with wires but no seat, or with every wire switched off."""

    def gap(fit: Fit) -> str:
        if fit.first or fit.wiring == "TRIMMED":
            return ""
        return "OFF" if fit.wiring == "OFF" else "OPEN"

    groups = ((kind, list(group)) for kind, group in groupby(profiles.fits, gap) if kind)
    return tuple((group[0].start, group[-1].end, kind == "OFF") for kind, group in groups)


def _along(profiles: Profiles, closed: bool) -> tuple[Problem, ...]:
    """Wires that cut into the ball or hold it too high, and each change of seat or profile."""
    fits = profiles.fits
    found = []
    for level, group in groupby(fits, lambda fit: cut_level(fit.cut, profiles.sizes)):
        if level is not None:
            cutting = list(group)
            cause = f"A wire cuts {max(fit.cut for fit in cutting):.2f} into the ball."
            fix = "Move it outward, or lower Ball Diameter."
            found.append(Problem(level, cause, fix, (cutting[0].start, cutting[-1].end)))
    cause = "The ball does not fit inside, and rides on the upper wires."
    fix = "Spread them apart, or lower Ball Diameter."
    found += merged(
        Problem(Level.WARNING, cause, fix, (fit.start, fit.end))
        for fit in fits
        if fit.first and fit.first.rides_high
    )
    for one, other in pairwise(fits + fits[:1] if closed else fits):
        if one.last and other.first and (change := _change(one.last, other.first)):
            found.append(replace(change, stretch=(other.start, other.start)))
    return tuple(found)


def _change(before: Section, after: Section) -> Problem | None:
    """What the ball meets where one section gives way to another."""
    rise = after.seat.centre.imag - before.seat.centre.imag
    if after.joins == before.joins and abs(rise) < NOTICEABLE_DROP:
        return None
    numbers = sorted({wire + 1 for wire in after.pair})
    wires = ("wires " if len(numbers) > 1 else "wire ") + " and ".join(map(str, numbers))
    if rise > MAX_LEDGE:
        fix = "Start the new wire lower and raise it over a span, or make the wires Continuous."
        return Problem(Level.ERROR, f"The ball meets a step {rise:.2f} high, on to {wires}.", fix)
    if rise < -NOTICEABLE_DROP:
        return Problem(Level.NOTE, f"The ball drops {-rise:.2f} on to {wires}.")
    if set(after.pair) != set(before.pair):
        return Problem(Level.NOTE, f"The channel is split where the ball moves on to {wires}.")
    same_wires = dict(before.joins).keys() == dict(after.joins).keys()
    if after.openings == before.openings or (before.openings and after.openings and not same_wires):
        return None  # A wall that starts or ends with its wire is no news.
    what = (
        "the roof opens"
        if not before.openings
        else "an opening moves"
        if after.openings
        else "the roof closes"
    )
    return Problem(Level.NOTE, f"The channel is split where {what}.")
