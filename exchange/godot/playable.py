"""playable.tscn and project.godot: the rails with a ball on each, a camera, a light and a floor."""

from collections.abc import Iterator, Mapping, Sequence
from math import isclose, radians, tan
from pathlib import Path

import numpy as np
from bpy.types import Scene

from ...geometry.numeric.vectors import Floats, cross, unit
from ...geometry.roll.spec import GRAVITY, pitched_gravity
from ...geometry.travel import TravelPath
from ...scene.rails import is_rail
from ...scene.roll import current_trial
from ..assets import Asset
from ..joints import find_joints
from ..names import godot_node_name
from .ball import pace_of, physics_settings, sized_parts
from .text import SceneText, Values, construct, pose, section

BALL_FILE, MAIN_FILE, PROJECT_FILE = "ball.tscn", "playable.tscn", "project.godot"
ROLLING_RADIUS = 0.42  # Ball diameters, from the ball's axis to the wires of the default floor.
# Metres a second, for a pinball: over Slowest Entry, and to try where no speed is sure to arrive.
SPARE_SPEED, TRIED_SPEEDS = 0.5, (1.0, 2.0, 0.5, 3.0, 0.2)
FIELD_OF_VIEW = 30.0  # Degrees.
ASPECT = 16 / 9  # Of Godot's default window.
_UP = np.array([0.0, 1, 0])


def project_text(name: str, diameter: float, scene: Scene) -> str:
    """A project that starts the main scene, with physics fit for a ball of `diameter`."""
    x, y, z = np.array(pitched_gravity(scene.wire_rail.playfield_pitch)) / GRAVITY
    physics = {
        key: each for some in physics_settings(diameter).values() for key, each in some.items()
    }
    physics["3d/default_gravity"] = GRAVITY
    physics["3d/default_gravity_vector"] = construct("Vector3", (x, z, -y))
    sections: dict[str, Values] = {
        "application": {"config/name": name, "run/main_scene": f"res://{MAIN_FILE}"},
        "physics": physics,
        "rendering": {
            "renderer/rendering_method": "gl_compatibility",  # It runs on any graphics card.
            "anti_aliasing/quality/msaa_3d": 2,  # Four samples, for the thin wires.
        },
    }
    return "\n".join(["config_version=5\n", *(section(tag, {}, v) for tag, v in sections.items())])


def main_scene(files: Mapping[str, Sequence[Asset]], diameter: float, blender_scene: Scene) -> str:
    """`files` has each rail scene's assets, and `diameter` is that of the ball in its own file."""
    scene = SceneText()
    source = Path(__file__).with_name("playable.gd").read_text(encoding="utf-8")
    scene.node(
        "Playable", "Node3D", {"script": scene.resource("GDScript", {"script/source": source})}
    )
    scene.node("Playable/Rails", "Node3D")
    for name in files:
        scene.node(f"Playable/Rails/{godot_node_name(Path(name).stem)}", scene.packed_scene(name))

    assets = [asset for some in files.values() for asset in some]
    ball = scene.packed_scene(BALL_FILE)
    for asset, path in _starts(assets):
        node = f"Playable/{godot_node_name(asset.path_name(path, 'Ball'))}"
        scene.node(node, ball, _launch(asset, path, _entry_speed(asset, path, blender_scene)))
        if not isclose(asset.ball_diameter, diameter, rel_tol=1e-4):
            shape, mesh = sized_parts(scene, asset.ball_diameter)
            scene.node(f"{node}/Shape", values=shape)
            scene.node(f"{node}/Mesh", values=mesh)
    _add_surroundings(scene, np.concatenate([_extent(asset) for asset in assets]))
    return str(scene)


def _starts(assets: Sequence[Asset]) -> Iterator[tuple[Asset, TravelPath]]:
    """The paths that no other leads into. In a circuit of rails, the first."""
    paths = [(asset, path) for asset in assets if asset.ball_diameter for path in asset.paths]
    joined = {end.marker for joint in find_joints(assets) for end in joint}
    free = [(asset, path) for asset, path in paths if asset.path_name(path, "Entry") not in joined]
    yield from free or paths[:1]


def _entry_speed(asset: Asset, path: TravelPath, scene: Scene) -> float:
    """Test Roll's Entry Speed. While Test Roll is off, another if the ball needs one to arrive."""
    rail, roll, pace = asset.rail, asset.rail.wire_rail.roll, pace_of(asset.ball_diameter)
    if roll.enabled or not is_rail(rail):
        return roll.entry_speed
    ride = current_trial(rail, scene).rides[path.number - 1]
    if ride.arrives:
        return roll.entry_speed
    if ride.limits:
        slowest, fastest = ride.limits
        return min(slowest + pace * SPARE_SPEED, (slowest + fastest) / 2)
    speeds = (roll.entry_speed, *(pace * each for each in TRIED_SPEEDS))
    rides = ((each, current_trial(rail, scene, each).rides[path.number - 1]) for each in speeds)
    return next((speed for speed, ride in rides if ride.outcome == "ARRIVES"), roll.entry_speed)


def _launch(asset: Asset, path: TravelPath, speed: float) -> Values:
    """A ball that is already rolling, a rail unit in: on the very edge it might fall off."""
    forward, up = path.forwards[0], path.ups[0]
    radius = (ROLLING_RADIUS if asset.is_wired else 0.5) * asset.ball_diameter
    spin = cross(up, forward) * speed / radius
    return {
        "transform": pose(path.points[0] + asset.unit * forward, forward, up),
        "linear_velocity": construct("Vector3", forward * speed),
        "angular_velocity": construct("Vector3", spin),
    }


def _extent(asset: Asset) -> Floats:
    """Points that the view must hold: the rail's box, its balls, and room under any hairpin."""
    box = np.array(asset.tubes.bound_box) @ np.array(asset.matrix.to_3x3()).T
    ball = asset.ball_diameter * _UP
    balls = (path.points - ball / 2 for path in asset.paths)
    drops = (each.positions - ball for each in asset.colliders if each.role == "impact")
    return np.vstack([box + np.array(asset.matrix.translation), *balls, *drops])


def _distance_to_see(points: Floats, forward: Floats, up: Floats) -> float:
    """How far behind the origin a camera has all the points in view."""
    across = np.maximum(np.abs(points @ up), np.abs(points @ cross(forward, up)) / ASPECT)
    return float((across / tan(radians(FIELD_OF_VIEW / 2)) - points @ forward).max())


def _heading(toward: tuple[float, float, float]) -> tuple[Floats, Floats]:
    """Unit vectors, forward and up, with no roll."""
    forward = unit(np.array(toward))
    return forward, unit(cross(cross(forward, _UP), forward))


def _add_surroundings(scene: SceneText, points: Floats) -> None:
    low, high = points.min(axis=0), points.max(axis=0)
    centre, radius = (low + high) / 2, float(np.linalg.norm(high - low)) / 2
    across = (-1, -0.6, -0.35) if high[2] - low[2] > high[0] - low[0] else (-0.35, -0.6, -1)
    distance = 1.05 * _distance_to_see(points - centre, *_heading(across))

    def looking(toward: tuple[float, float, float]) -> Values:
        forward, up = _heading(toward)
        return {"transform": pose(centre - distance * forward, forward, up)}

    lens = {"fov": FIELD_OF_VIEW, "near": distance / 20, "far": distance * 20}
    scene.node("Playable/Camera", "Camera3D", {**looking(across), **lens})
    shadows = {"shadow_enabled": True, "directional_shadow_max_distance": distance + 2 * radius}
    scene.node("Playable/Light", "DirectionalLight3D", {**looking((-0.3, -1, 0.4)), **shadows})

    # Chrome shows only what it reflects, so it needs a bright sky.
    greys = {"sky_top": 0.8, "sky_horizon": 1.0, "ground_horizon": 0.7, "ground_bottom": 0.25}
    colours = {f"{key}_color": construct("Color", (*[grey] * 3, 1)) for key, grey in greys.items()}
    sky = scene.resource("Sky", {"sky_material": scene.resource("ProceduralSkyMaterial", colours)})
    environment = scene.resource("Environment", {"background_mode": 2, "sky": sky})
    scene.node("Playable/Sky", "WorldEnvironment", {"environment": environment})

    size = 40 * radius
    paint = {"albedo_color": construct("Color", (0.1, 0.16, 0.24, 1))}
    plane = {"size": construct("Vector2", (size, size))}
    plane["material"] = scene.resource("StandardMaterial3D", paint)
    place = construct("Vector3", (centre[0], low[1], centre[2]))
    scene.node("Playable/Floor", "StaticBody3D", {"position": place})
    scene.node(
        "Playable/Floor/Mesh", "MeshInstance3D", {"mesh": scene.resource("PlaneMesh", plane)}
    )
    boundary = scene.resource("WorldBoundaryShape3D", {})
    scene.node("Playable/Floor/Shape", "CollisionShape3D", {"shape": boundary})
