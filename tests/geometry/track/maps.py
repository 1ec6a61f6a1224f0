"""Street maps, and what ray casts find along their lanes. Only the drawn lines are trusted."""

from itertools import pairwise

import numpy as np

from wire_rail.tests.geometry.shapes import poly
from wire_rail.tests.geometry.soundness import tree

LANES = (-3.2, -1.75, 0.0, 1.75, 3.2)
PACE = 0.25


def line(*places, ground=lambda x, y: 0.0, closed=False):
    """A poly spline through (x, y) places, in single precision as Blender stores it."""
    return poly(*np.float32([(x, y, ground(x, y)) for x, y in places]), closed=closed)


def lane_places(spline, offsets=LANES):
    """For each leg and offset, (n, 3) places a pace apart, at the height of the drawn line."""
    points = [*spline.points, *spline.points[: int(spline.closed)]]
    for start, end in pairwise(points):
        length = np.linalg.norm((end - start)[:2])
        right = np.cross(end - start, (0, 0, 1)) / length
        along = np.arange(0.1, length - 0.1, PACE) / length
        for offset in offsets:
            yield start + np.outer(along, end - start) + offset * right


def drops(search, places, above=2.5):
    """The height of the top under each place, from a little above it; NaN over a hole."""
    hits = (search.ray_cast((x, y, z + above), (0, 0, -1), 2 * above)[0] for x, y, z in places)
    return np.array([np.nan if hit is None else hit.z for hit in hits])


def lane_faults(mesh, splines, most=0.05, offsets=LANES):
    """The places of holes, and of steps beyond the drawn slope, along every lane."""
    search, faults = tree(mesh), []
    for places in (each for spline in splines for each in lane_places(spline, offsets)):
        rises = drops(search, places) - places[:, 2]
        is_sound = np.abs(np.diff(rises, prepend=rises[:1])) <= most
        faults += places[~is_sound].round(2).tolist()
    return faults


def distances_to(splines, places):
    """From each (n, 2) place to the nearest drawn line, in plan."""
    nearest = np.full(len(places), np.inf)
    for spline in splines:
        points = spline.points[:, :2]
        for start, end in pairwise([*points, *points[: int(spline.closed)]]):
            chord = end - start
            shares = ((places - start) @ chord / (chord @ chord)).clip(0, 1)
            nearest = np.minimum(nearest, np.hypot(*(places - start - np.outer(shares, chord)).T))
    return nearest


def hills(random, grade):
    """Ground whose slope is `grade` at most."""
    phases, heading = random.uniform(0, 6, 2), np.exp(1j * random.uniform(0, 6))

    def ground(x, y):
        place = complex(x, y) * heading / 60
        return 42 * grade * (np.sin(place.real + phases[0]) + np.sin(place.imag + phases[1]))

    return ground


def long_streets(seed, grade=0.0):
    """Two families of straight streets that cross at 30° to 90°. Some end on the outermost."""
    random = np.random.default_rng(seed)
    across = np.exp(1j * np.radians(random.choice([30, 90, random.uniform(30, 90)])))
    heading, fall = np.exp(1j * random.uniform(0, 6, 2))
    us, vs = (random.uniform(8, 50, 3).cumsum() / across.imag for _ in range(2))
    ends = [(us[0] - 30, v, us[-1] + 30, v) for v in vs]
    ends += [(u, vs[0] - random.choice([0, 30]), u, vs[-1] + random.choice([0, 30])) for u in us]
    splines = []
    for u0, v0, u1, v1 in random.permutation(ends):
        places = [(u0 + v0 * across) * heading, (u1 + v1 * across) * heading]
        places = [(place.real, place.imag) for place in places[:: random.choice([1, -1])]]
        splines.append(line(*places, ground=lambda x, y: grade * (x * fall.real + y * fall.imag)))
    return splines


def town(seed, size=3, grade=0.0, slip=0.0):
    """A spline for each link of a bent grid, with gaps, diagonals and short links, as maps have.

    They come in any order and direction, and each end misses its node by up to `slip`.
    """
    random = np.random.default_rng(seed)
    ground = hills(random, grade)
    nodes = 40 * np.mgrid[:size, :size].transpose(1, 2, 0) + random.uniform(-9, 9, (size, size, 2))
    links = []
    for i, j in np.ndindex(size, size):
        twin = nodes[i, j] + random.choice([0, 0, 2, 7]) * np.array([0.9, 0.3])
        count = len(links)
        for start, (di, dj), chance in ((twin, (1, 0), 0.85), (nodes[i, j], (0, 1), 0.85)):
            if max(i + di, j + dj) < size and random.random() < chance:
                end = nodes[i + di, j + dj]
                bend = [(start + end) / 2 + random.uniform(-4, 4, 2)] * random.integers(2)
                links.append((start, *bend, end))
        if max(i, j) + 1 < size and random.random() < 0.25:
            links.append((twin, nodes[i + 1, j + 1]))
        goes_on = any(link[0] is twin for link in links[count:])
        if (twin != nodes[i, j]).any() and (goes_on or not slip):
            links.append((nodes[i, j], twin))
    splines = []
    for index in random.permutation(len(links)):
        places = np.array(links[index])[:: random.choice([1, -1])]
        places[[0, -1]] += random.uniform(-slip, slip, (2, 2))
        splines.append(line(*places, ground=ground))
    return splines


def scribble(seed, grade=0.0):
    """Up to four poly lines through random places, so with corners and crossings at any angle."""
    random = np.random.default_rng(seed)
    return [
        line(*random.uniform(-40, 40, (random.integers(2, 6), 2)), ground=lambda x, y: grade * x)
        for _ in range(random.integers(1, 5))
    ]
