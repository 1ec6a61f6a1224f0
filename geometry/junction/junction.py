"""Where two ball paths part: paired row by row, and checked."""

from dataclasses import replace
from functools import cached_property
from math import ceil, degrees, radians

import numpy as np

from ..channel.channel import Channel
from ..channel.seat import MAX_LEDGE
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
from .toe import Toe, toe_distances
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
    """A trunk and a branch, from the lead before the toe to the lead after the nose.

    A junction that cannot work is refused, with what to change. One that can holds on to neither
    rail, and its distances are those of the moment when it was built.
    """

    def __init__(
        self, trunk: Channel, toe: float, branch: Channel, matrix: Floats, *, is_split: bool
    ) -> None:
        """`matrix` takes the branch's space to the trunk's, and `toe` is along the trunk."""
        self.matrix, self.is_split, self.scale = matrix, is_split, scale_of(matrix)
        ball, direction = trunk.bundle.spec.ball_diameter, 1 if is_split else -1
        if abs(self.scale * branch.bundle.spec.ball_diameter / ball - 1) > SAME_SIZE:
            raise RefusedError("The two rails are for different balls. Match their Ball Diameter.")
        distances = toe_distances(toe, branch, is_split=is_split)
        on_trunk = Toe("trunk", trunk, distances[0], direction)
        on_branch = Toe("branch", branch, distances[1], direction)
        pairing = _Pairing(on_trunk, on_branch, matrix)
        pairing.check_toe()
        to_nose, spare = pairing.find_nose()
        self.nose = ceil(to_nose / (STEP * ball))  # The number of its row.
        nose_lead = to_nose + _lead(spare, ball)
        self.along = np.append(np.linspace(0, to_nose, self.nose + 1), nose_lead[1:])
        self.trunk, branch_way = (
            replace(way, side=1 if way.to_other[self.nose, 0] > 0 else -1)
            for way in pairing.ways(self.along)
        )
        self.branch = replace(branch_way, inset=branch.bundle.spec.wire_diameter)
        toe_lead = _lead(on_trunk.room(toe, -direction), ball)
        path = seated_path(trunk, toe - direction * toe_lead[::-1])
        # The trunk's rows up to the toe, where the two rails are one.
        self.toe_lead = replace(on_trunk.way(path, path.centres), side=self.trunk.side)

        # For the trunk and for the branch, in order of travel: the rows where it takes over,
        self.mouths: list[list[Floats]] = []
        reaches = []
        for own, first, last in (
            (on_trunk, self.toe_lead, self.trunk),
            (on_branch, self.branch, self.branch),
        ):
            own.check_room(last)
            own.check_room(first)
            self.mouths.append([own.mouth(first, 0), own.mouth(last, -1)][::direction])
            ends = *first.stretch, *last.stretch
            reaches.append((own.distance - min(ends), max(ends) - own.distance))
        self.reaches = np.array(reaches)  # and how far those lie behind the toe and ahead of it.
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
        """Whether both rails have side walls here, and the junction therefore a lid or a roof."""
        return self.trunk.has_walls and self.branch.has_walls

    def place(self, way: Way, offsets: Complexes) -> Floats:
        """As `way.place`, but in the trunk's space."""
        points = way.place(offsets)
        return transformed(points, self.matrix) if way is self.branch else points

    def _check_shape(self) -> None:
        if self.angle > WIDEST_ANGLE:
            raise RefusedError(
                f"The rails part at {degrees(self.angle):.0f}°, and the limit is "
                f"{degrees(WIDEST_ANGLE):.0f}°. Lead the branch away more gently."
            )
        for name, way in (("trunk", self.trunk), ("branch", self.branch)):
            turns = angle_between(way.frames.forward[1:], way.frames.forward[:-1])
            steps = np.diff(way.distances) * (1 if self.is_split else -1)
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


class _Pairing:
    """Finds the row of the branch that lies beside each row of the trunk."""

    def __init__(self, trunk: Toe, branch: Toe, matrix: Floats) -> None:
        self._trunk, self._branch, self._matrix = trunk, branch, matrix
        self._ball, self._scale = trunk.channel.bundle.spec.ball_diameter, scale_of(matrix)

    def ways(self, along: Floats, steps: int = _PAIRINGS) -> tuple[Way, Way]:
        """Pairs each row of the trunk, so far `along` from the toe, with its mirror image.

        There the chord between the two makes equal angles with both: chord · (t₁ + t₂) = 0.
        """
        trunk, branch = self._trunk, self._branch
        own = seated_path(trunk.channel, trunk.distance + trunk.direction * along)
        other = seated_path(branch.channel, branch.distance + trunk.direction * along / self._scale)
        for _ in range(steps):
            others, headings = self._in_trunk_space(other)
            mean = own.frames.forward + headings
            errors = dot(others - own.centres, mean) / np.maximum(dot(headings, mean), 1)
            errors[0] = 0  # The toes are paired already.
            other = seated_path(branch.channel, other.distances - errors / self._scale)
        return (
            trunk.way(own, transformed(other.centres, self._matrix)),
            branch.way(other, transformed(own.centres, np.linalg.inv(self._matrix))),
        )

    def check_toe(self) -> None:
        """Refuses two rails that differ there in place, direction or bank."""
        trunk, branch = self.ways(np.zeros(1), steps=0)
        axes = branch.frames.axes[0, 1:] @ self._matrix[:3, :3].T / self._scale
        turned = norm(axes - trunk.frames.axes[0, 1:])  # 2 for an axis that is reversed.
        if norm(trunk.to_other[0]) <= MAX_LEDGE and turned[0] > 1.9:
            raise RefusedError("The two rails run against each other. Reverse one of them.")
        if max(norm(trunk.to_other[0]), *(turned * self._ball / 2)) > MAX_LEDGE:
            raise RefusedError("The branch's end has come off the trunk. Connect it again.")

    def find_nose(self) -> tuple[float, float]:
        """How far from the toe the channels are clear of each other, and the room after that."""
        along = np.arange(0, LONGEST, 2 * STEP) * self._ball
        trunk, branch = self.ways(along)
        widths = [
            np.abs((way.outline[:-1, 0] - way.outline[-1, 0]).real).max() for way in (trunk, branch)
        ]
        wanted = max(widths[0], widths[1] * self._scale, LEAST_NOSE * self._ball)
        halfway = np.abs(trunk.halfway)
        (parted,) = (halfway >= wanted).nonzero()
        if not len(parted):
            self._trunk.check_room(trunk)
            self._branch.check_room(branch)
            raise RefusedError("The two rails do not part. Bend the branch away, to one side.")
        pair = slice(parted[0] - 1, parted[0] + 1)
        to_nose, on_trunk, on_branch = (
            float(np.interp(wanted, halfway[pair], each[pair]))
            for each in (along, trunk.distances, branch.distances)
        )
        direction = self._trunk.direction
        on_branch = self._branch.room(on_branch, direction) * self._scale / BRANCH_LEAD
        return to_nose, min(self._trunk.room(on_trunk, direction), on_branch)

    def _in_trunk_space(self, path: SeatedPath) -> tuple[Floats, Floats]:
        """The centres and the directions of a path along the branch."""
        forwards = unit(path.frames.forward @ self._matrix[:3, :3].T)
        return transformed(path.centres, self._matrix), forwards


def _lead(room: float, ball_diameter: float) -> Floats:
    """The rows of a lead, from 0."""
    length = np.clip(room, LEAST_LEAD * ball_diameter, LEAD * ball_diameter)
    return np.linspace(0, length, LEAD_STEPS + 1)
