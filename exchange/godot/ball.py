"""ball.tscn, and the project settings that so small and fast a ball needs."""

from math import ceil, sqrt
from pathlib import Path

from ...geometry.spec import REAL_PINBALL, RailSpec
from .text import SceneText, Values, construct, literal

PINBALL = RailSpec.ball_diameter * REAL_PINBALL  # Metres.
SLOWEST_FRAME_RATE = 20  # Below this, the game runs in slow motion.


def pace_of(diameter: float) -> float:
    """How many times as fast as a pinball this ball goes, on a rail of the same shape."""
    return sqrt(diameter / PINBALL)


def physics_settings(diameter: float) -> dict[str, dict[str, object]]:
    """The settings under physics/, grouped by how near a project's own must come to them."""
    pace = pace_of(diameter)
    ticks = max(round(1000 / pace), 60)
    jolt = "jolt_physics_3d"
    return {
        "exactly": {"3d/physics_engine": "Jolt Physics"},
        "at least": {
            "common/physics_ticks_per_second": ticks,
            "common/max_physics_steps_per_frame": max(ceil(ticks / SLOWEST_FRAME_RATE), 8),
            f"{jolt}/limits/max_angular_velocity": _rounded(500 / min(pace, 1)),
        },
        "at most": {
            f"{jolt}/simulation/penetration_slop": _rounded(diameter / 270),
            f"{jolt}/simulation/speculative_contact_distance": _rounded(diameter / 27),
        },
        "about": {f"{jolt}/simulation/bounce_velocity_threshold": _rounded(pace)},
    }


def ball_scene(diameter: float) -> str:
    """A ball that leaves friction and bounce to the rail, and warns of settings that are coarse."""
    scene = SceneText()
    source = Path(__file__).with_name("ball.gd").read_text(encoding="utf-8")
    source = source.replace("NEEDS := {}", f"NEEDS := {literal(physics_settings(diameter))}")
    replace = 1  # RigidBody3D.DAMP_MODE_REPLACE. The project's damping costs a third of the speed.
    body = {
        # Godot takes the lower of two frictions, and the sum of two bounces.
        "physics_material_override": scene.resource("PhysicsMaterial", {"friction": 1.0}),
        "can_sleep": False,
        "linear_damp_mode": replace,
        "angular_damp_mode": replace,
        "script": scene.resource("GDScript", {"script/source": source}),
    }
    brass = {"albedo_color": construct("Color", (1, 0.62, 0.2, 1)), "metallic": 0.7}
    material = scene.resource("StandardMaterial3D", brass | {"roughness": 0.2})
    shape, mesh = sized_parts(scene, diameter)
    scene.node("Ball", "RigidBody3D", body)
    scene.node("Ball/Shape", "CollisionShape3D", shape)
    scene.node("Ball/Mesh", "MeshInstance3D", {**mesh, "material_override": material})
    return str(scene)


def sized_parts(scene: SceneText, diameter: float) -> tuple[Values, Values]:
    """The values of a ball's Shape node, and those of its Mesh node."""
    radius = diameter / 2
    shape = scene.resource("SphereShape3D", {"radius": radius})
    mesh = scene.resource("SphereMesh", {"radius": radius, "height": 2 * radius})
    return {"shape": shape}, {"mesh": mesh}


def _rounded(value: float) -> float:
    return float(f"{value:.3g}")
