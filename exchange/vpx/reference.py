"""A table's walls, rubbers, flat ramps and primitives as triangles, in Blender's axes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import pi, radians

import numpy as np
from mathutils import Euler
from mathutils.geometry import tessellate_polygon

from ...geometry.mesh.tubes import build_tubes
from ...geometry.numeric.polylines import Polylines
from ...geometry.numeric.vectors import Floats, Ints, dot, norm, ragged_range, running_total, unit
from ...geometry.route.cubics import POWERS
from .primitives import read_mesh
from .records import Records, TableError
from .shape import ramp_cubics
from .table import ControlPoint, ItemType, Ramp, RampKind, Table, control_points, item_name

SAG = 0.1  # How far an outline's chords may stray from the table's curve.
FARTHEST = 1e7  # Table units, past which a vertex is taken for damage.

_TO_BLENDER = (1, -1, 1)
_MOST_STEPS = 32  # From one control point to the next.
_MOST_SIDES = 1000
_RUBBER_SIDES = 12
_LONGEST_MITRE = 4  # Half widths.

Triangles = tuple[Floats, Ints]  # (n, 3) positions, and (m, 3) of their numbers.


@dataclass(frozen=True, eq=False)
class ItemMesh:
    """One item as a mesh. An invisible one is there because the ball hits it."""

    name: str
    positions: Floats
    triangles: Ints
    material: str = ""
    visible: bool = True
    smooth: bool = False


def bodies_of(table: Table, item_type: ItemType, item: Records) -> list[ItemMesh]:
    """There are none for an item with no area, nor for one that is neither seen nor hit."""
    try:
        bodies = [_without_folded_faces(each) for each in BUILDERS[item_type](table, item)]
        for body in bodies:
            _check_reach(body.positions)
    except TableError as error:
        raise TableError(f"in {item_name(item)}, {error}") from error
    return [body for body in bodies if len(body.triangles)]


def playfield(table: Table) -> ItemMesh:
    """The rectangle at Z = 0."""
    return ItemMesh("Playfield", *_sheet(table, 0, 0), table.game_data.text(b"PLMA"))


def glass(table: Table) -> ItemMesh:
    """The ball's ceiling."""
    return ItemMesh("Glass", *_sheet(table, *table.cabinet.glass_heights), visible=False)


def _sheet(table: Table, at_top: float, at_bottom: float) -> Triangles:
    box = table.cabinet
    ends = ((box.top, at_top), (box.bottom, at_bottom))
    left, right = (np.array([(x, -y, z) for y, z in ends], float) for x in (box.left, box.right))
    _check_reach(np.vstack([left, right]))
    return _strip(right, left)


def _wall(_table: Table, item: Records) -> Iterator[ItemMesh]:
    has_top, has_sides, collides = (item.flag(t, default=True) for t in (b"VSBL", b"SVBL", b"CLDW"))
    outline = _loop(control_points(item))
    if len(outline) < 3:
        return
    if np.cross(outline, np.roll(outline, -1, axis=0))[:, 2].sum() < 0:  # Twice its signed area.
        outline = outline[::-1]
    top, bottom = (
        np.add(outline, (0, 0, z)) for z in (item.real(b"HTTP", 50), item.real(b"HTBT", 0))
    )
    parts = []
    if has_top or collides:
        parts.append((top, np.array(tessellate_polygon([top.tolist()]), int).reshape(-1, 3)))
    if has_sides or collides:
        parts.append(_strip(np.vstack([top, top[0]]), np.vstack([bottom, bottom[0]])))
    if parts:
        material = item.text(b"TOMA" if has_top else b"SIMA")
        yield ItemMesh(item_name(item), *_joined(parts), material, has_top or has_sides)


def _rubber(_table: Table, item: Records) -> Iterator[ItemMesh]:
    visible, thickness = item.flag(b"RVIS", default=True), item.integer(b"WDTP", 8)
    line = _loop(control_points(item))
    if len(line) < 3 or thickness <= 0 or not (visible or item.flag(b"CLDR", default=True)):
        return
    _check_reach(np.append(line, thickness))
    tube = build_tubes(Polylines(line, (len(line),), (True,)), thickness, _RUBBER_SIDES)
    # It turns about the middle of VPX's own mesh, whose rows are square to the chords after them.
    along = unit(np.roll(line, -1, axis=0) - line)
    reach = np.abs(along[:, [1, 0, 2]]) * thickness / 2
    middle = ((line - reach).min(axis=0) + (line + reach).max(axis=0)) / 2
    turn = _turn([item.real(tag, 0) for tag in (b"ROTX", b"ROTY", b"ROTZ")])
    drawn_at = item.real(b"HTTP", 25)
    height = drawn_at if visible else item.real(b"HTHI", drawn_at)
    turned = ((tube.positions - middle) * _TO_BLENDER) @ turn.T * _TO_BLENDER
    positions, material = turned + middle + (0, 0, height), item.text(b"MATR")
    yield ItemMesh(
        item_name(item), positions, tube.topology.triangles, material, visible, smooth=True
    )


def _flat_ramp(table: Table, item: Records) -> Iterator[ItemMesh]:
    ramp = table.ramp(item)
    route = _sampled(_cubics(ramp))
    route = route[norm(np.diff(route[:, :2], axis=0, prepend=np.inf)) > 0]
    if len(route) < 2 or not (ramp.visible or ramp.collidable):
        return
    steps = np.diff(route[:, :2], axis=0)
    lengths = running_total(norm(steps))
    widths = np.interp(lengths, (0, lengths[-1]), ramp.widths)
    along = unit(np.vstack([steps[0], steps, steps[-1]]))
    mitres = unit(along[:-1] + along[1:])
    reach = widths / 2 / np.maximum(dot(mitres, along[1:]), 1 / _LONGEST_MITRE)
    across = np.column_stack([mitres[:, 1], -mitres[:, 0], np.zeros(len(route))]) * reach[:, None]
    left, right = route - across, route + across

    drawn, hit = ramp.drawn_walls, ramp.hit_walls

    def walls(lows: Sequence[float], highs: Sequence[float]) -> list[Triangles]:
        return [
            _strip(np.add(edge, (0, 0, high)), np.add(edge, (0, 0, low)))
            for edge, low, high in zip((left, right), lows, highs, strict=True)
            if high > low
        ]

    parts = [_strip(left, right), *walls((0, 0), drawn if ramp.visible else hit)]
    yield ItemMesh(ramp.name, *_joined(parts), ramp.material, ramp.visible)
    if ramp.visible and ramp.collidable and (unseen := walls(drawn, hit)):
        yield ItemMesh(f"{ramp.name} Walls", *_joined(unseen), visible=False)


def _primitive(_table: Table, item: Records) -> Iterator[ItemMesh]:
    visible = item.flag(b"TVIS", default=True)
    collides = item.flag(b"CLDR", default=True) and not item.flag(b"ISTO", default=False)
    if not (visible or collides):
        return
    has_mesh = item.flag(b"U3DM", default=False)
    positions, triangles = read_mesh(item) if has_mesh else _prism(item.integer(b"SIDS", 4))
    values = [item.real(b"RTV%d" % number, 0) for number in range(9)]
    size = item.numbers(b"VSIZ", "<3f") if b"VSIZ" in item.payloads else (100, 100, 100)
    place = item.numbers(b"VPOS", "<3f") if b"VPOS" in item.payloads else (0, 0, 0)
    turn = _turn(values[6:]) @ _turn(values[:3])
    positions = ((positions * size + values[3:6]) @ turn.T + place) * _TO_BLENDER
    name, material = item_name(item), item.text(b"MATR")
    yield ItemMesh(name, positions, triangles[:, ::-1], material, visible, smooth=has_mesh)


BUILDERS: dict[ItemType, Callable[[Table, Records], Iterator[ItemMesh]]] = {
    ItemType.WALL: _wall,
    ItemType.RUBBER: _rubber,
    ItemType.RAMP: _flat_ramp,
    ItemType.PRIMITIVE: _primitive,
}


def _prism(sides: int) -> Triangles:
    """A primitive that has no mesh: 1 high, and 1 across its flats."""
    sides = min(max(sides, 3), _MOST_SIDES)
    angles = (2 * np.arange(sides + 1) + 1) * pi / sides
    outline = (
        np.column_stack([np.sin(angles), np.cos(angles), 0 * angles]) / -2 / np.cos(pi / sides)
    )
    top, bottom = np.add(outline, (0, 0, 0.5)), np.add(outline, (0, 0, -0.5))
    fan = np.array([(0, corner + 1, corner) for corner in range(1, sides - 1)])
    return _joined([(top, fan), (bottom, fan[:, ::-1]), _strip(bottom, top)])


def _turn(angles: Sequence[float]) -> Floats:
    """(3, 3): about Z, then Y, then X, in degrees and in the table's own axes."""
    return np.array(Euler([radians(angle % 360) for angle in angles], "ZYX").to_matrix(), float)


def _cubics(ramp: Ramp) -> Floats:
    """(segments, 4, 3): the route, which is refused if it lies far off."""
    _check_reach(np.array([point.position for point in ramp.points]))
    return ramp_cubics(ramp)


def _loop(points: Sequence[ControlPoint]) -> Floats:
    """(n, 3): the closed curve through the points at Z = 0, with none repeated."""
    flat = [replace(point, position=(*point.position[:2], 0.0)) for point in points]
    flat = [each for n, each in enumerate(flat) if each.position != flat[n - 1].position]
    # An open curve that overlaps itself has the closed one's shape, but for its two ends.
    overlapping = Ramp("", RampKind.ONE_WIRE, (*flat[-1:], *flat, *flat[:2]), 0, 0)
    return _sampled(_cubics(overlapping)[1:-1])[:-1]


def _sampled(cubics: Floats) -> Floats:
    """(n, 3): points along the cubics, both ends among them, with chords within `SAG`."""
    chords = unit(cubics[:, 3:] - cubics[:, :1])
    bends = norm(np.cross(np.diff(cubics, 2, axis=1), chords)).max(axis=1)
    counts = np.ceil(np.sqrt(0.75 * bends / SAG)).clip(1, _MOST_STEPS).astype(int)
    segment, step = ragged_range(counts)
    basis = (step / counts[segment])[:, None] ** np.arange(4) @ POWERS
    return np.vstack([np.einsum("nc,ncx->nx", basis, cubics[segment]), cubics[-1:, 3]])


def _strip(left: Floats, right: Floats) -> Triangles:
    """The surface between two lines of as many points. It faces one who sees them run away so."""
    count = len(left)
    steps = np.arange(count - 1)[:, None]
    quads = np.add(steps, (0, count, count + 1, 0, count + 1, 1))
    return np.vstack([left, right]), quads.reshape(-1, 3)


def _joined(parts: Sequence[Triangles]) -> Triangles:
    starts = running_total(np.array([len(positions) for positions, _ in parts]))
    triangles = [part[1] + int(start) for part, start in zip(parts, starts, strict=False)]
    return np.vstack([positions for positions, _ in parts]), np.vstack(triangles)


def _without_folded_faces(body: ItemMesh) -> ItemMesh:
    """Blender hangs on a face that has a vertex twice."""
    is_sound = (body.triangles != np.roll(body.triangles, 1, axis=1)).all(axis=1)
    return replace(body, triangles=body.triangles[is_sound])


def _check_reach(positions: Floats) -> None:
    if not (np.abs(positions) < FARTHEST).all():
        raise TableError(f"a point lies over {FARTHEST:,.0f} units from the table")
