"""Where two ball paths part: paired row by row, and checked."""

from dataclasses import replace
from functools import cached_property
from math import ceil, degrees, radians

import numpy as np

from ..channel.channel import Channel
from ..channel.runs import Run
from ..channel.seat import MAX_LEDGE
from ..numeric.tolerances import SAME_PLACE
from ..numeric.vectors import (
    Complexes,
    Floats,
    angle_between,
    dot,
    norm,
    scale_of,
    transformed,
    unit,
)
from ..problems import RefusedError
from .way import SeatedPath, Way, seated_path

# Lengths are in ball diameters.
STEP = 0.2  # From row to row.
LEAD, LEAST_LEAD = 1.6, 0.4  # The second is for a rail that has no more room.
LEAD_STEPS = 8
BRANCH_LEAD = 1.5  # On a bend, the lead may be so many times longer on the branch.
LEAST_NOSE = 0.6  # From either ball path to the nose, which leaves room for a pivot.
LONGEST = 30
TIGHTEST_BEND = 1.5
WIDEST_ANGLE = radians(35)
STEEPEST_PLATE = 0.1  # Its rise from one path to the other, over their distance apart.
SAME_SIZE = 0.02
_PAIRINGS = 2  # Newton steps.


class Junction:
    """A trunk and a branch, from the toe to the end of the lead.

    A junction that cannot work is refused, with what to change.
    """

    def __init__(
        self, trunk: Channel, toe: float, branch: Channel, matrix: Floats, *, is_split: bool
    ) -> None:
        """`matrix` takes the branch's space to the trunk's, and `toe` is along the trunk."""
        self.matrix, self.is_split = matrix, is_split
        self._channels, self._direction = (trunk, branch), 1 if is_split else -1
        self._toes = toes_of(toe, branch, is_split=is_split)
        self._ball = trunk.bundle.spec.ball_diameter
        self.scale = scale_of(matrix)
        if not branch.profiles.runs:
            raise RefusedError(
                "The branch's wires do not hold the ball. Move them closer together."
            )
        if abs(self.scale * branch.bundle.spec.ball_diameter / self._ball - 1) > SAME_SIZE:
            raise RefusedError("The two rails are for different balls. Match their Ball Diameter.")
        self._runs = [
            _run_at(*each, self._direction) for each in zip(self._channels, self._toes, strict=True)
        ]
        self._check_toe()
        to_nose, spare = self._find_nose()
        self.nose = ceil(to_nose / (STEP * self._ball))  # The number of its row.
        nose_lead = to_nose + self._lead(spare)
        self.along = np.append(np.linspace(0, to_nose, self.nose + 1), nose_lead[1:])
        on_trunk, on_branch = self._ways(self.along)
        self.trunk = replace(on_trunk, side=self._side_of(on_trunk))
        inset = branch.bundle.spec.wire_diameter
        self.branch = replace(on_branch, side=self._side_of(on_branch), inset=inset)
        self.toe_lead = self._toe_lead(toe)
        self._check_room(self.trunk, self.branch)
        self._check_room(self.toe_lead)
        self._check_shape()
        stretches = (*self.trunk.stretch, *self.toe_lead.stretch), self.branch.stretch
        # (2, 2): on the trunk and on the branch, how far it lies behind the toe and ahead of it.
        self.reaches: Floats = np.array([
            (at - min(ends), max(ends) - at) for at, ends in zip(self._toes, stretches, strict=True)
        ])  # fmt: skip

    @cached_property
    def angles(self) -> Floats:
        """Radians between the two paths, at each row up to the nose."""
        forwards = unit(self.branch.frames.forward @ self.matrix[:3, :3].T)
        return angle_between(self.trunk.frames.forward, forwards)[: self.nose + 1]

    @property
    def angle(self) -> float:
        """The widest of them."""
        return float(self.angles.max())

    @property
    def is_walled(self) -> bool:
        """Whether both rails have side walls, and the junction therefore a lid or a roof."""
        return self.trunk.has_walls and self.branch.has_walls

    def place(self, way: Way, offsets: Complexes) -> Floats:
        """As `way.place`, but in the trunk's space."""
        points = way.place(offsets)
        return points if way is self.trunk else transformed(points, self.matrix)

    def _ways(self, along: Floats, pairings: int = _PAIRINGS) -> tuple[Way, Way]:
        """Pairs each row of the trunk with its mirror image on the branch.

        There the chord between the two makes equal angles with both: chord · (t₁ + t₂) = 0.
        """
        trunk, branch = self._channels
        distances = self._toes[0] + self._direction * along
        paired = self._toes[1] + self._direction * along / self.scale
        own, other = seated_path(trunk, distances), seated_path(branch, paired)
        for _ in range(pairings):
            others, headings = self._in_trunk_space(other)
            mean = own.frames.forward + headings
            errors = dot(others - own.centres, mean) / np.maximum(dot(headings, mean), 1)
            paired = paired - np.append(0, errors[1:]) / self.scale
            other = seated_path(branch, paired)
        back = transformed(own.centres, np.linalg.inv(self.matrix))
        return (
            Way.along(trunk, self._runs[0], own, transformed(other.centres, self.matrix)),
            Way.along(branch, self._runs[1], other, back),
        )

    def _in_trunk_space(self, path: SeatedPath) -> tuple[Floats, Floats]:
        """The centres and the directions of a path along the branch."""
        forwards = unit(path.frames.forward @ self.matrix[:3, :3].T)
        return transformed(path.centres, self.matrix), forwards

    def _check_toe(self) -> None:
        trunk, branch = self._ways(np.zeros(1), pairings=0)
        axes = branch.frames.axes[0, 1:] @ self.matrix[:3, :3].T / self.scale
        turned = norm(axes - trunk.frames.axes[0, 1:])
        if norm(trunk.to_other[0]) <= MAX_LEDGE and turned[0] > 1.9:
            raise RefusedError("The two rails run against each other. Reverse one of them.")
        if max(norm(trunk.to_other[0]), *(turned * self._ball / 2)) > MAX_LEDGE:
            raise RefusedError("The branch's end has come off the trunk. Connect it again.")

    def _side_of(self, way: Way) -> int:
        return 1 if way.to_other[self.nose, 0] > 0 else -1

    def _toe_lead(self, toe: float) -> Way:
        """The trunk's rows up to the toe, where the two rails are one."""
        channel, run, away = self._channels[0], self._runs[0], -self._direction
        path = seated_path(channel, toe + away * self._lead(_room(channel, run, toe, away))[::-1])
        return replace(Way.along(channel, run, path, path.centres), side=self.trunk.side)

    def _lead(self, room: float) -> Floats:
        """The rows of a lead, from 0."""
        length = np.clip(room, LEAST_LEAD * self._ball, LEAD * self._ball)
        return np.linspace(0, length, LEAD_STEPS + 1)

    def _find_nose(self) -> tuple[float, float]:
        """How far from the toe the channels are clear of each other, and the room after that."""
        along = np.arange(0, LONGEST, 2 * STEP) * self._ball
        trunk, branch = self._ways(along)
        widths = [
            np.abs((way.outline[:-1, 0] - way.outline[-1, 0]).real).max() for way in (trunk, branch)
        ]
        wanted = max(widths[0], widths[1] * self.scale, LEAST_NOSE * self._ball)
        # The chord is the base of an isosceles triangle, whose apex is the nose.
        across, ahead, _ = trunk.to_other.T
        halfway = (across**2 + ahead**2) / (2 * np.abs(across) + SAME_PLACE)
        (parted,) = (halfway >= wanted).nonzero()
        if not len(parted):
            self._check_room(trunk, branch)
            raise RefusedError("The two rails do not part. Bend the branch away, to one side.")
        pair = slice(parted[0] - 1, parted[0] + 1)
        to_nose, on_trunk, on_branch = (
            float(np.interp(wanted, halfway[pair], each[pair]))
            for each in (along, trunk.distances, branch.distances)
        )
        return to_nose, min(
            _room(self._channels[0], trunk.run, on_trunk, self._direction),
            _room(self._channels[1], branch.run, on_branch, self._direction)
            * self.scale
            / BRANCH_LEAD,
        )

    def _check_room(self, *ways: Way) -> None:
        """Of a way on the trunk, and then perhaps one on the branch."""
        for name, channel, way in zip(("trunk", "branch"), self._channels, ways, strict=False):
            (start, end), route = way.stretch, channel.bundle.route
            if start < -SAME_PLACE or end > route.length + SAME_PLACE:
                limit = "passes its start" if route.closed else "starts" if start < 0 else "ends"
                raise RefusedError(
                    f"The {name} {limit} inside it. "
                    "Move the junction, lengthen that rail, or bend the branch away sooner."
                )
            first, last = way.run.distances[[0, -1]]
            if start < first - SAME_PLACE or end > last + SAME_PLACE:
                raise RefusedError(
                    f"The {name}'s wires start, end or change places inside it. "
                    "Move that layout or trim, or the junction."
                )

    def _check_shape(self) -> None:
        if self.angle > WIDEST_ANGLE:
            raise RefusedError(
                f"The rails part at {degrees(self.angle):.0f}°, and the limit is "
                f"{degrees(WIDEST_ANGLE):.0f}°. Lead the branch away more gently."
            )
        for name, way in (("trunk", self.trunk), ("branch", self.branch)):
            turns = angle_between(way.frames.forward[1:], way.frames.forward[:-1])
            steps = np.diff(way.distances) * self._direction
            if (turns * TIGHTEST_BEND * way.ball_diameter >= steps).any():
                raise RefusedError(f"The {name} bends too sharply inside it. Widen that bend.")
            if way.halfway.min() < -MAX_LEDGE / 2:
                raise RefusedError(
                    "The branch leaves to one side, then crosses to the other. Keep it to one."
                )
            across, _, above = np.abs(way.to_other[: self.nose + 1]).T
            if (above > MAX_LEDGE + STEEPEST_PLATE * across).any():
                raise RefusedError(
                    "One rail climbs or banks away from the other, so no plate can carry the ball. "
                    "Keep the two level with each other until they have parted."
                )


def toes_of(toe: float, branch: Channel, *, is_split: bool) -> tuple[float, float]:
    """The toe's distance along the trunk, and along the branch."""
    return toe, 0.0 if is_split else branch.bundle.route.length


def _room(channel: Channel, run: Run, distance: float, direction: int) -> float:
    """How far the run goes on from a distance."""
    end = min(run.distances[-1], channel.bundle.route.length)
    return float(end - distance if direction > 0 else distance - run.distances[0])


def _run_at(channel: Channel, toe: float, direction: int) -> Run:
    """The run that leads on from the toe, in the `direction` of the nose."""
    inside = toe + direction * SAME_PLACE
    for run in channel.profiles.runs if channel.bundle.spec.carries_ball else ():
        if run.distances[0] <= inside <= run.distances[-1] and len(set(run.section.pair)) == 2:
            return run
    raise RefusedError(
        "Both rails must carry the ball on two wires there. "
        "Remove the trim or fitting, add wires, or set Collider Shape to Channel."
    )
