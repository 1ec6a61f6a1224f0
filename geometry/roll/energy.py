"""The ball's energy along its path: what gravity gives, less what it loses in skids.

A ball thrown from one pair of wires on to another arrives spinning about the wrong axis, and
skids until friction has brought the axis round. On one pair throughout, it loses nothing.
"""

from itertools import pairwise

import numpy as np

from ..vectors import Floats, running_total
from .grip import SPIN_SHARE, Grip
from .spec import GRAVITY

# Which pair carries the ball is judged afresh after this many radians of bend, or steps.
BLOCK_TURN, BLOCK_STEPS = 1.2, 100
# Of its energy, in each radian of bend: generous figures for what else an engine takes.
GENTLE_BEND_LOSS, HARD_BEND_LOSS = 0.09, 0.3
HARD_BEND = 0.5 * GRAVITY  # About where a ball begins to climb out of a default seat.
QUICKEST = 3.0  # Relaxation in one step. More changes nothing, and would overflow in a block.


class Energy:
    """Energies are twice the kinetic energy per kilogram, and negative beyond the ball's reach."""

    def __init__(self, grip: Grip) -> None:
        self.grip, self.path = grip, grip.path
        path, floor = grip.path, grip.floor_inertia
        self.entry_inertia = float(floor[0])
        self._can_skid = path.conditions.friction > 0 and grip.leans.any()
        self._turns = np.abs(path.outward[:-1]) * path.lengths
        turned = running_total(self._turns)
        blocks = turned // BLOCK_TURN + np.arange(len(turned)) // BLOCK_STEPS
        self._bounds = [0, *(np.diff(blocks[:-1]).nonzero()[0] + 1).tolist(), len(turned) - 1]
        self._spin_shares = 1 - 1 / floor[:-1]
        # Friction's torque over the ball's spin, for each unit of force and of 1 / energy.
        radii = np.sqrt(SPIN_SHARE / (floor[:-1] - 1))
        self._rates = path.conditions.friction / SPIN_SHARE * radii * floor[:-1] * path.lengths
        self._gains = np.diff(path.gained)

    def at(self, entry_speeds: Floats) -> Floats:
        """(speeds, n)."""
        energies = self.entry_inertia * entry_speeds[:, None] ** 2 + self.path.gained
        if not self._can_skid:
            return energies
        lean = np.zeros((len(entry_speeds), 1))  # Of the spin's axis, from the floor pair's.
        for start, stop in pairwise(self._bounds):
            steps, first = slice(start, stop), energies[:, start, None]
            gained = self.path.gained[steps] - self.path.gained[start]
            unspent = np.maximum(first + gained, 1e-12)
            force = self.grip.force(unspent, steps)
            wanted = self.grip.leans[self.grip.gaps(force, steps), np.arange(start, stop)]
            # Friction is no stronger for a greater lag, so a great one fades more slowly.
            spin = unspent * np.maximum((wanted - lean) ** 2 / 2, 1)
            settled = np.exp(-np.minimum(self._rates[steps] * np.abs(force) / spin, QUICKEST))
            leans = _recur(lean, settled, wanted * (1 - settled))
            # Each step leaves `settled` of the lag, and the spin that it cancels is lost.
            lost = self._spin_shares[steps] * (wanted - leans) ** 2 * (settled**-2 - 1)
            energies[:, start + 1 : stop + 1] = _recur(first, np.exp(-lost), self._gains[steps])
            lean = leans[:, -1:]
        return energies

    def at_worst(self, energies: Floats) -> Floats:
        """The least that an engine is likely to leave of these energies, (n,), after each step."""
        turns = self._turns * (self._turns.cumsum() < 2000)  # Any more would underflow.
        is_hard = (energies * np.abs(self.path.outward))[:-1] > HARD_BEND
        losses = turns * np.where(is_hard, HARD_BEND_LOSS, GENTLE_BEND_LOSS)
        return _recur(energies[:1], np.exp(-losses), np.diff(energies))


def _recur(first: Floats, kept: Floats, added: Floats) -> Floats:
    """The value after each step along the last axis. A step gives `kept` × value + `added`."""
    shares = kept.cumprod(axis=-1)
    return shares * (first + (added / shares).cumsum(axis=-1))
