"""Where two ball paths part: paired row by row, and checked."""

from copy import copy
from dataclasses import replace
from functools import cached_property
from math import ceil, degrees, radians

import numpy as np

from ..channel.channel import Channel
from ..channel.runs import Run
from ..channel.seat import MAX_LEDGE
from ..numeric.tolerances import SAME_PLACE, WELD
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
from .way import Way, centres_on, distance_of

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
UNMOVED = WELD / 10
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
        self.first = self  # Of those that differ only in their distances along the trunk.
        self._channels, self._direction = (trunk, branch), 1 if is_split else -1
        self._toes = toe, 0.0 if is_split else branch.bundle.route.length
        self._ball = trunk.bundle.spec.ball_diameter
        self.scale = scale_of(matrix)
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
        _check_room(trunk=self.trunk, branch=self.branch)
        _check_room(trunk=self.toe_lead)
        self._check_shape()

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

    def on(self, trunk: Channel) -> "Junction | None":
        """The same junction on a trunk that has been edited, if that has left its stretch alone."""
        if trunk is self.trunk.channel:
            return self
        first, moved = self.first, copy(self.first)
        toe = distance_of(trunk, first.trunk.centres[0])
        try:
            run = _run_at(trunk, toe, self._direction)
            moved.trunk, moved.toe_lead = (
                replace(way, channel=trunk, run=run, distances=way.distances + toe - first._toes[0])
                for way in (first.trunk, first.toe_lead)
            )
            _check_room(trunk=moved.trunk)
            _check_room(trunk=moved.toe_lead)
        except RefusedError:
            return None
        # A lead that was short of room may have more now.
        leads = np.ptp(first.toe_lead.distances), first.along[-1] - first.along[first.nose]
        is_same = min(leads) > LEAD * self._ball - SAME_PLACE and all(
            len(now.points) == len(was.points) and np.abs(now.points - was.points).max() < UNMOVED
            for now, was in ((moved.trunk, first.trunk), (moved.toe_lead, first.toe_lead))
        )
        return moved if is_same else None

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
        centres, forwards = centres_on(trunk, distances)
        others, headings = self._on_branch(paired)
        for _ in range(pairings):
            mean = forwards + headings
            errors = dot(others - centres, mean) / np.maximum(dot(headings, mean), 1)
            paired[1:] -= errors[1:] / self.scale
            others, headings = self._on_branch(paired)
        back = transformed(np.array([others, centres]), np.linalg.inv(self.matrix))
        return (
            Way(trunk, self._runs[0], distances, centres, others),
            Way(branch, self._runs[1], paired, *back),
        )

    def _on_branch(self, distances: Floats) -> tuple[Floats, Floats]:
        centres, forwards = centres_on(self._channels[1], distances)
        return transformed(centres, self.matrix), unit(forwards @ self.matrix[:3, :3].T)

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
        channel, away = self.trunk.channel, -self._direction
        lead = self._lead(_room(channel, self.trunk.run, toe, away))
        distances = toe + away * lead[::-1]
        centres, _ = centres_on(channel, distances)
        return replace(self.trunk, distances=distances, centres=centres, others=centres)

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
            _check_room(trunk=trunk, branch=branch)
            raise RefusedError("The two rails do not part. Bend the branch away, to one side.")
        pair = slice(parted[0] - 1, parted[0] + 1)
        to_nose, on_trunk, on_branch = (
            float(np.interp(wanted, halfway[pair], each[pair]))
            for each in (along, trunk.distances, branch.distances)
        )
        return to_nose, min(
            _room(trunk.channel, trunk.run, on_trunk, self._direction),
            _room(branch.channel, branch.run, on_branch, self._direction)
            * self.scale
            / BRANCH_LEAD,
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


def _room(channel: Channel, run: Run, distance: float, direction: int) -> float:
    """How far the run goes on from a distance."""
    end = min(run.distances[-1], channel.bundle.route.length)
    return float(end - distance if direction > 0 else distance - run.distances[0])


def _check_room(**ways: Way) -> None:
    for name, way in ways.items():
        (start, end), route = way.stretch, way.channel.bundle.route
        if start < -SAME_PLACE or end > route.length + SAME_PLACE:
            limit = "passes its start" if route.closed else "starts" if start < 0 else "ends"
            raise RefusedError(
                f"The {name} {limit} inside it. "
                "Move the junction, lengthen that rail, or bend the branch away sooner."
            )
        if start < way.run.distances[0] - SAME_PLACE or end > way.run.distances[-1] + SAME_PLACE:
            raise RefusedError(
                f"The {name}'s wires start, end or change places inside it. "
                "Move that layout or trim, or the junction."
            )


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
