"""A rail as an engine gets it, whatever the format: in the target's axes and units, in place."""

from collections.abc import Iterator
from dataclasses import astuple, dataclass, replace

import numpy as np
from bpy.types import Context, Depsgraph, Object
from bpy_extras.io_utils import axis_conversion
from mathutils import Matrix

from ..geometry.junction.diverter import Hinge
from ..geometry.numeric.vectors import Floats, Ints, norm, scale_of
from ..geometry.rail import RailModel
from ..geometry.travel import TravelPath, travel_paths
from ..properties.physics import Physics
from ..properties.units import metres_per_blender_unit
from ..scene.frozen import frozen_hinge, frozen_parts, frozen_paths, is_frozen
from ..scene.physics import effective_physics
from ..scene.rails import COLLIDERS, Role, child_of
from ..scene.space import mesh_to_world, world_matrix
from ..scene.state import state_of
from .targets import Target


@dataclass(frozen=True, eq=False)
class Collider:
    """Triangles that share their physics values, and face the side that the ball hits."""

    role: Role
    physics: Physics
    positions: Floats  # (n, 3)
    triangles: Ints  # (m, 3)


@dataclass(frozen=True, eq=False)
class Blade:
    """A split's diverter, in the position that it has now."""

    obj: Object
    matrix: Matrix  # From its mesh to the file.
    collider: Collider
    hinge: Hinge

    @property
    def values(self) -> dict[str, object]:
        """What a game needs to swing it, along the file's axes."""
        hinge = self.hinge
        return {
            "axis": hinge.axis.round(6).tolist(),
            "straight_angle": round(hinge.straight, 6),
            "diverted_angle": round(hinge.diverted, 6),
            "diverted": hinge.is_diverted,
        }


@dataclass(frozen=True, eq=False)
class Asset:
    """One rail of an export. All lengths are in file units."""

    rail: Object  # Its curve or, once frozen, its tubes.
    name: str
    tubes: Object
    matrix: Matrix  # From the tubes' mesh to the file.
    unit: float  # The length of a rail unit.
    colliders: tuple[Collider, ...]
    paths: tuple[TravelPath, ...]
    blade: Blade | None = None
    toes: frozenset[str] = frozenset()  # The markers that lie in another rail's collider.
    host: "Asset | None" = None  # The asset whose collider this one's channel is welded into.
    guest_paths: tuple[TravelPath, ...] = ()  # Those of the assets that it is the host of.

    @property
    def ball_diameter(self) -> float:
        """0 for a track, which carries no ball."""
        settings = self.rail.wire_rail
        return settings.ball_diameter * self.unit if settings.kind != "TRACK" else 0.0

    @property
    def is_wired(self) -> bool:
        """False for a track and for a ramp."""
        return bool(self.rail.wire_rail.kind == "WIRE")

    @property
    def channel(self) -> Collider | None:
        """The collider that the ball rides in. A track has none, and nor has a guide."""
        is_guide = self.is_wired and self.rail.wire_rail.collider_shape != "CHANNEL"
        if is_guide or not self.ball_diameter:
            return None
        return next((each for each in self.colliders if each.role == "collider"), None)

    @property
    def guard_height(self) -> float:
        """How far the channel's guards rise from its rims."""
        return self.rail.wire_rail.guard_height * self.unit

    @property
    def blade_name(self) -> str:
        return f"{self.name}_Diverter"

    def collider_name(self, collider: Collider) -> str:
        """Ramp_Collider or Ramp_Impact."""
        return f"{self.name}_{collider.role.title()}"

    def markers(self) -> Iterator[tuple[str, TravelPath, int]]:
        """The name of each place where the ball enters or leaves, with its path and its point."""
        for path in self.paths:
            if self.ball_diameter and not path.closed:
                yield self.path_name(path, "Entry"), path, 0
                yield self.path_name(path, "Exit"), path, -1

    def path_name(self, path: TravelPath, word: str = "Path") -> str:
        """Ramp_Path, and Ramp_Path2 for a second route."""
        return f"{self.name}_{word}{path.number if path.number > 1 else ''}"


def read_asset(
    context: Context, depsgraph: Depsgraph, rail: Object, name: str, target: Target
) -> Asset:
    """A live rail must be current, and a frozen one's parts evaluated in `depsgraph`."""
    to_file = _file_space(context, target, rail.wire_rail.unit_length)
    from_units = Matrix.Scale(rail.wire_rail.unit_length, 4)
    meshes: dict[Role, tuple[Floats, Ints, Matrix]]
    if is_frozen(rail):
        parts = frozen_parts(rail)
        tubes, guide = rail, parts.get("collider", rail)
        matrix, guide_matrix = (to_file @ world_matrix(obj) for obj in (tubes, guide))
        meshes = {
            role: (*_triangles_of(part.evaluated_get(depsgraph)), to_file @ world_matrix(part))
            for role, part in parts.items()
            if role in COLLIDERS
        }
        paths = frozen_paths(guide)
    else:
        state, tubes = state_of(rail), rail.wire_rail.render_object
        matrix = guide_matrix = to_file @ mesh_to_world(rail)
        meshes = {
            role: (mesh.positions, mesh.topology.triangles, matrix @ from_units)
            for role in COLLIDERS
            if (mesh := getattr(state, role).mesh).vertex_count
        }
        paths = list(travel_paths(state.model)) if state.model else []

    colliders = tuple(
        placed(Collider(role, _as_typed(effective_physics(rail, role)), points, triangles), place)
        for role, (points, triangles, place) in meshes.items()
        if len(triangles)
    )
    placing = np.array(guide_matrix @ from_units, float)
    unit = scale_of(placing)
    placed_paths = tuple(path.transformed(placing) for path in paths)
    blade = _read_blade(rail, depsgraph, to_file)
    asset = Asset(rail, name, tubes, matrix, unit, colliders, placed_paths, blade)
    return replace(asset, toes=frozenset(_toes(asset)))


def _toes(asset: Asset) -> Iterator[str]:
    """A branch's path runs to the toe, but its channel stops well short. Frozen ones tell too."""
    if asset.is_wired and asset.channel:
        for name, path, index in asset.markers():
            if norm(asset.channel.positions - path.points[index]).min() > asset.ball_diameter:
                yield name


def _read_blade(rail: Object, depsgraph: Depsgraph, to_file: Matrix) -> Blade | None:
    from_units = Matrix.Scale(rail.wire_rail.unit_length, 4)
    if is_frozen(rail):
        obj = frozen_parts(rail).get("diverter")
        if obj is None or (hinge := frozen_hinge(obj)) is None:
            return None
        matrix = place = to_file @ world_matrix(obj)
        points, triangles = _triangles_of(obj.evaluated_get(depsgraph))
    else:
        model, obj = state_of(rail).model, child_of(rail, "diverter")
        if obj is None or not isinstance(model, RailModel) or (hinge := model.hinge) is None:
            return None
        matrix = to_file @ mesh_to_world(rail)
        mesh, place = model.diverter.mesh, matrix @ from_units
        points, triangles = mesh.positions, mesh.topology.triangles
    collider = Collider("diverter", _as_typed(effective_physics(rail)), points, triangles)
    hinge = hinge.transformed(np.array(matrix @ from_units, float))
    return Blade(obj, matrix, placed(collider, place), hinge)


def _file_space(context: Context, target: Target, unit_length: float) -> Matrix:
    if target.rail_unit is None:
        metres = metres_per_blender_unit(context.scene)
    else:
        metres = target.rail_unit / unit_length
    axes = axis_conversion(to_forward=target.forward, to_up=target.up).to_4x4()
    return axes @ Matrix.Scale(metres / target.file_unit, 4)


def _triangles_of(evaluated: Object) -> tuple[Floats, Ints]:
    mesh = evaluated.to_mesh()
    positions = np.empty((len(mesh.vertices), 3), np.float32)
    triangles = np.empty((len(mesh.loop_triangles), 3), np.int32)
    mesh.vertices.foreach_get("co", positions.ravel())
    mesh.loop_triangles.foreach_get("vertices", triangles.ravel())
    evaluated.to_mesh_clear()
    return positions, triangles


def placed(collider: Collider, matrix: Matrix) -> Collider:
    """The collider where a matrix puts it, still facing the ball."""
    rows = np.array(matrix, float)[:3]
    positions = collider.positions @ rows[:, :3].T + rows[:, 3]
    triangles = collider.triangles[:, ::-1] if matrix.is_negative else collider.triangles
    return Collider(collider.role, collider.physics, positions, triangles)


def _as_typed(physics: Physics) -> Physics:
    """Blender stores 0.3 as 0.30000001192092896."""
    return Physics(*(round(value, 6) for value in astuple(physics)))
