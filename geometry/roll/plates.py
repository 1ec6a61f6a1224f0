"""What a junction does to the ball, which no groove guides while it is on the plate.

It runs straight until a wall or the blade knocks it round. The shares here were set from rides in
Rapier and in Godot.
"""

from math import radians, sin, sqrt

import numpy as np

from ..junction.meeting import Meeting
from ..numeric.tolerances import TINY
from ..numeric.vectors import Floats, dot, running_total
from .contacts import SPIN_SHARE
from .spec import GRAVITY, Conditions, Luck

PLAY = 0.06  # Ball diameters that the ball strays before it meets the wall beside it.
# An engine knocks even a straight ball at the plate's edges: by this angle, and for each unit of
# elasticity by the second.
LEAST_KNOCK, KNOCK_OF_EDGES = radians(1.5), radians(7)
# Speeds across the rail at which the ball is lost, in units of √(g × diameter).
OVER_WIRE = 0.3
# These two are of its rebound, with which it still rattles past the lid. Guards do not overhang.
OUT_OF_WALLS, OVER_GUARDS = 2.0, 0.7
LEAST_REBOUND = 0.3
PAST_KERBS = 0.45  # The same, for the rebound with which it comes back on to open wires.
THROWN = 4.0  # Times what the wires hold: the sideways force that throws it over a guard.
MOST_PAST_LID = 4.0  # Of an escape. The ball may always settle in time.


class Knock:
    """One way through one junction."""

    def __init__(self, meeting: Meeting, conditions: Conditions) -> None:
        """`meeting` is that of the rail which the ball is on while it crosses the plate."""
        assert meeting.junction
        junction, way = meeting.junction, meeting.way
        self.is_walled, self.stretch = junction.is_walled, way.stretch
        has_guards = junction.trunk.run.guard_tops or junction.branch.run.guard_tops
        self._held, rows = OVER_GUARDS if has_guards else OUT_OF_WALLS, slice(junction.nose + 1)
        if junction.is_split:  # The blade meets the ball halfway round the branch's first bend.
            self.angle = 0.0 if meeting.is_trunk else junction.angle / 2
            room = PLAY * way.ball_diameter
        else:
            self.angle = _angle_of_flight(meeting)
            room = 2 * float(way.halfway[junction.nose])
        self.angle = max(self.angle, LEAST_KNOCK)
        # The ride along the path has the friction of the trunk's own bend already.
        self._rubbed = min(self.angle, junction.angle / 2)
        # Gravity across the plate rolls it sideways meanwhile: u² = 2 a s.
        tilt = np.abs(way.frames.right[rows] @ conditions.gravity).max() / (1 + SPIN_SHARE)
        self._drift = 2 * float(tilt) * room * conditions.unit_size
        self._pace = sqrt(GRAVITY * way.ball_diameter * conditions.unit_size)
        self._conditions, self._meeting = conditions, meeting

    def speed_after(self, speed: float, luck: Luck) -> float:
        """It loses the part of its speed that is across the wall, and some to friction there."""
        friction = self._conditions.friction * (1 + self._conditions.elasticity)
        lost = sin(self.angle) ** 2 / 2 + min(friction * sin(self._rubbed), 2 / 7)
        return speed * max(1 - luck.knock * lost - luck.plate_drag, 0)

    def lift(self, speed: float) -> float:
        """As a share of an escape."""
        elasticity = self._conditions.elasticity
        angle = max(self.angle, LEAST_KNOCK + KNOCK_OF_EDGES * elasticity)
        across = sqrt((speed * sin(angle)) ** 2 + self._drift) / self._pace
        if not self.is_walled:
            return (across / OVER_WIRE) ** 2
        rebound = across * max(elasticity, LEAST_REBOUND)
        return max((rebound / self._held) ** 2, self._past_lid(rebound, speed))

    def _past_lid(self, rebound: float, speed: float) -> float:
        """The lift where a merge hands the ball back to a trunk that lacks a side wire.

        Wires at the angle θ from straight down hold it against a sideways g tan θ, and a bend or a
        bank takes up a share of that. Past kerbs, the rest must settle its rebound. Between guards,
        a ball that is pressed outward is thrown up by the floor, as that turns back into a groove.
        """
        assert self._meeting.junction
        junction, own = self._meeting.junction, self._meeting.way.frames
        lead, gravity = junction.toe_lead, self._conditions.gravity
        if junction.is_split or np.count_nonzero(lead.wires[:, 0].imag > 0) > 1:
            return 0.0
        floor = lead.wires[list(lead.run.section.pair), 0]
        holding = np.abs(floor.real / floor.imag).min() * abs(own.up[0] @ gravity)
        turn = abs((lead.frames.forward[0] - lead.frames.forward[-1]) @ lead.frames.right[0])
        curvature = turn / (np.ptp(lead.distances) * self._conditions.unit_size)
        taken = (speed * speed * curvature + abs(own.right[0] @ gravity)) / (holding + TINY)
        if lead.is_guarded:
            return float(min((rebound / (PAST_KERBS * max(1 - taken, TINY))) ** 2, MOST_PAST_LID))
        return float(min(taken / THROWN, MOST_PAST_LID))


def _angle_of_flight(meeting: Meeting) -> float:
    """The steepest angle at which a ball that is let go anywhere in a merge meets a wall.

    Seen from the path, a ball let go at j has moved toward the other rail by ∫ (ψⱼ − ψ) ds, where ψ
    is the path's heading toward that side.
    """
    assert meeting.junction
    way, rows = meeting.way, slice(meeting.junction.nose, None, -1)
    forward, inward = way.frames.forward[rows], way.side * way.frames.right[rows]
    steps = np.diff(way.distances[rows])
    headings = running_total(dot(np.diff(forward, axis=0), inward[1:]))
    ahead = np.triu(headings[:, None] - headings)  # (let go, there)
    strays = np.cumsum(ahead * np.append(0, steps), axis=1)
    play, closing = PLAY * way.ball_diameter, meeting.junction.angles[rows]
    is_over, is_back = strays > 2 * way.halfway[rows] + play, strays < -play
    is_over[:, -1] = True  # If it meets nothing sooner, then the wall past the toe.
    hits = (is_over | is_back).argmax(axis=1)
    angles: Floats = np.where(is_back, -ahead, ahead + closing)
    return float(np.take_along_axis(angles, hits[:, None], axis=1).max())
