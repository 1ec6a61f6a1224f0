"""What format_1.blend holds. Nearly every value differs from its default, so that a loss shows."""

from pathlib import Path

FILE = Path(__file__).with_name("format_1.blend")
MIRRORED = FILE.with_name("format_1_mirrored.blend")
FIXTURE_KINDS = ("RING", "RUNG", "CRADLE", "STAND", "HAIRPIN", "ELBOW", "TRIM", "RING")


def under(prefix, **values):
    return {f"{prefix}.{name}": value for name, value in values.items()}


# A dict stands for a pointer: {collection in bpy.data: name}.
DRESSED = {
    "wire_diameter": 6,
    "tube_sides": 12,
    "cap_bevel": 1,
    "min_samples": 8,
    "ball_diameter": 48,
    "curvature_detail": 12,
    "show_collider_preview": True,
    "elasticity": 0.4,
    "elasticity_falloff": 0.2,
    "friction": 0.25,
    "scatter": 3,
    "overwrite_physics": False,
    "physics_material": {"materials": "Physics"},
    "terminal_impact_material": {"materials": "Impact Physics"},
    **under("layouts[0].wires[3]", easing="EASE_IN_OUT", move_start=0.25, move_end=0.75),
    **under("layouts[1]", distance=150),
    **under("layouts[1].wires[2]", continuous=False),
    **under("layouts[1].wires[3]", offset=(40, 34), easing="EASE_OUT"),
    **under("layouts[2]", distance=100, from_end=True),
    **under("layouts[2].wires[2]", active=False),
    **{f"fixtures[{index}].kind": kind for index, kind in enumerate(FIXTURE_KINDS)},
    **under("fixtures[0]", distance=60, solder_size=0.8, solder_threshold=3),
    **under("fixtures[0].ring", scale=1.25, density=48),
    **under("fixtures[0].ring.cutout", enabled=True, start=1.2, end=2),
    **under("fixtures[0].ring.straight", enabled=True, start=4.2, end=5.2),
    **under("fixtures[1]", distance=120, from_end=True, count=2, spacing=40, offset=(1, -0.5)),
    **under("fixtures[1].rung", angle=0.02, length_adjustment=12),
    **under("fixtures[2]", distance=200),
    **under("fixtures[2].cradle", bottom_length=10, left_length=70, right_length=90),
    **under("fixtures[2].cradle", arm_angle=1, rotation=0.05, corner_radius=9, density=40),
    **under("fixtures[3]", distance=280, fill=True, spacing=150),
    **under("fixtures[3].stand", side="LEFT", start_vector=(-0.5, 0, -1), start_length=30),
    **under("fixtures[3].stand", foot_position=(-40, 10, -70), foot_rotation=(0, 0, 0.5)),
    **under("fixtures[3].stand", foot_width=24, connected_length=26, free_length=20),
    **under("fixtures[3].stand", clockwise=True, ground_object={"objects": "Playfield"}),
    **under("fixtures[4]", end="START"),
    **under("fixtures[4].hairpin", rail_a=2, rail_b=1, loop_diameter=70, lead_length=50),
    **under("fixtures[4].hairpin", tangent_length=20, rotation=0.1, density=36, offset=5),
    **under("fixtures[5]", end="END"),
    **under("fixtures[5].elbow", offset=30, drop_length=90, z_angle=0.2),
    **under("fixtures[5].elbow", cutoffs=(0, 0, 0, 10, 0, 0)),
    **under("fixtures[6]", end="START"),
    **under("fixtures[6].trim", lengths=(0, 0, 20, 30, 0, 0)),
    **under("fixtures[7]", enabled=False),
}
BEND = {
    "rails": 3,
    "third_rail": "LEFT",
    "keep_meshes": True,
    **under("roll", enabled=True, entry_speed=0.6, max_bank=0.5, playback_speed=0.25),
    **under("last_export", target="UNREAL", two_sided=True, bake_uvs=True),
    **under("last_export", filepath="//bend.fbx", rail_name="Bend"),
}
SWITCH = {
    "style": "BLOCKS",
    "lane_overlap": 0.4,
    "min_sweep_radius": 2,
    "next_end": "LEFT",
    **under("strips[3]", name="Bed", offset=0.1, width=5, bottom=-0.2, top=0.25, collides=False),
    **under("strips[3]", splines="FIRST", material={"materials": "Sleeper"}),
    **under("strips[2]", spaced=True, spacing=1.25, length=0.5),
}
SETTINGS = {
    ("objects", "Dressed"): DRESSED,
    ("objects", "Bend"): BEND,
    ("objects", "Switch"): SWITCH,
    ("materials", "Physics"): {"elasticity": 0.6, "friction": 0.05, "is_physics": True},
    ("materials", "Impact Physics"): {"elasticity_falloff": 0.9, "scatter": 7, "is_physics": True},
    ("scenes", "Scene"): {"playfield_pitch": 0.11},
}

# As first built, in rail units: the box about the origin of the rail, and the area.
MEASURES = {
    "Bend_Collider": ((-30.06, 0.0, -65.32), (300.0, 324.8, 34.34), 38278),
    "Bend_Render": ((-33.24, -0.06, -67.52), (300.07, 323.06, 33.1), 29653),
    "Cradle_Render": ((-49.64, 0.0, -29.89), (49.64, 500.0, 50.61), 45158),
    "Dressed_Collider": ((-38.11, -45.17, -96.41), (40.7, 476.13, 37.97), 58041),
    "Dressed_Impact": ((-38.11, -83.0, -6.78), (38.11, -44.83, 6.78), 2619),
    "Dressed_Render": ((-79.92, -82.92, -130.0), (56.38, 490.0, 72.57), 61941),
    "Elbow_Collider": ((-30.06, 0.0, -85.56), (30.06, 460.0, 34.26), 57145),
    "Elbow_Render": ((-33.25, 0.0, -80.0), (33.25, 500.0, 33.09), 42123),
    "Hairpin_Collider": ((-33.25, 0.0, -5.56), (33.25, 540.15, 34.26), 59124),
    "Hairpin_Impact": ((-33.25, 539.85, -3.25), (33.25, 573.25, 3.25), 2432),
    "Hairpin_Render": ((-33.25, 0.0, -3.09), (33.25, 573.25, 33.09), 43938),
    "Plain_Collider": ((-30.06, 0.0, -5.56), (30.06, 500.0, 34.26), 56885),
    "Plain_Render": ((-33.25, 0.0, -3.09), (33.25, 500.0, 33.09), 40372),
    "Ring_Render": ((-39.82, 0.0, -13.57), (39.82, 500.0, 66.07), 45995),
    "Rung_Render": ((-33.25, 0.0, -9.59), (33.25, 500.0, 33.09), 41536),
    "Stand_Render": ((-33.25, 0.0, -150.0), (54.6, 500.0, 33.09), 46576),
    "Switch_Collider": ((-4.99, 0.0, 0.42), (1.1, 10.0, 0.62), 28),
    "Switch_Render": ((-4.99, 0.0, -0.2), (2.6, 10.0, 0.62), 181),
    "Trim_Render": ((-33.25, 0.0, -3.09), (33.25, 500.0, 33.09), 40372),
}
