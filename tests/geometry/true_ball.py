"""A ball on real wires, found by search, with none of the add-on's geometry."""

from itertools import permutations

import numpy as np

from wire_rail.tests.geometry.soundness import nearest_on

BALL, WIRE = 25.0, 3.25
REACH = BALL + WIRE


def straight_place(distances, offsets):
    return np.stack(np.broadcast_arrays(offsets[..., 0], distances, offsets[..., 1]), axis=-1)


def helix_place(radius, drop):
    """Level frames on the helix of `shapes.helix`."""
    fall = drop / (2 * np.pi)
    speed = np.hypot(radius, fall)

    def place(distances, offsets):
        angle, x, z = distances / speed, offsets[..., 0], offsets[..., 1]
        plan = (radius + x + 1j * z * fall / speed) * np.exp(1j * angle)
        return np.stack([plan.real, plan.imag, z * radius / speed - fall * angle], axis=-1)

    return place


def flat_seats(offsets):
    """{pair: centre} wherever a ball rolled round one wire is stopped, and held up, by another."""
    seats = {}
    wires = offsets @ (1, 1j)
    for one, other in permutations(range(len(wires)), 2):
        low, high = 0, 2 * np.pi
        for _ in range(3):
            angles = np.linspace(low, high, 300)
            centres = wires[one] + REACH * np.exp(-1j * angles)
            inside = np.abs(centres - wires[other]) < REACH
            (stops,) = (inside[1:] & ~inside[:-1]).nonzero()
            if not len(stops):
                break
            low, high = angles[stops[0]], angles[stops[0] + 1]
        else:
            centre = centres[stops[0]]
            pushes = centre - wires[[one, other]]
            forces = np.linalg.solve([pushes.real, pushes.imag], (0, 1))
            blocked = (np.abs(wires - centre) < REACH - 1e-3) & (wires.imag < centre.imag)
            if forces.min() > 0 and not blocked.any():
                seats[frozenset((one, other))] = np.array([centre.real, centre.imag])
    return seats


def settle(place, offsets_at, distance, pair, centre):
    """Moves a ball within its section until it touches both wires in space.

    Returns its centre, and the unit directions to its two contacts.
    """
    near = distance + np.linspace(-20, 20, 161)
    lines = [place(near, offsets_at(near)[wire]) for wire in pair]
    origin = place(distance, np.zeros(2))
    axes = place(distance, np.eye(2)) - origin
    for _ in range(6):
        point = origin + centre @ axes
        toward = np.array([nearest_on(line, point[None])[0] - point for line in lines])
        apart = np.linalg.norm(toward, axis=1)
        toward /= apart[:, None]
        if np.abs(apart - REACH).max() < 1e-4:
            return point, toward
        centre = centre + np.linalg.lstsq(toward @ axes.T, apart - REACH, rcond=None)[0]
    return None


def misfit(search, point, contacts):
    """How far the worst facet cuts into the ball, or a floor facet falls short of it."""
    cut = BALL - search.find_nearest(point)[3]
    return max(cut, *(search.find_nearest(point + BALL * toward)[3] for toward in contacts))
