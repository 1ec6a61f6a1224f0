"""Bake Ball: Test Roll's ride as an object, for renders."""

from math import ceil

import numpy as np
from bpy.props import FloatProperty
from bpy.types import Context, Object

from ..geometry.edit.keys import keys_of
from ..geometry.problems import RefusedError
from ..geometry.roll.playback import flight_of
from ..properties.roll import ENTRY_SPEED
from ..properties.units import metres_per_blender_unit
from ..scene.ball import create_ball
from ..scene.clearance import check_clearance
from ..scene.legs import rails_ahead
from ..scene.roll import current_trial
from ..scene.space import rail_to_world
from .editing import routed_model
from .roll import RollOperator


class WIRE_RAIL_OT_bake_roll(RollOperator):
    """Add a ball that is keyframed to roll as in Test Roll, from the scene's first frame"""

    bl_idname = "wire_rail.bake_roll"
    bl_label = "Bake Ball"
    edits_rail = False

    entry_speed: FloatProperty(**ENTRY_SPEED, options={"SKIP_SAVE"})

    def run_on(self, context: Context, rail: Object) -> None:
        routed_model(rail)
        check_clearance(rails_ahead([rail]))
        scene, settings = context.scene, rail.wire_rail
        trial = current_trial(rail, scene, self.setting(rail, "entry_speed"))
        ride = trial.rides[0]
        if not ride.levers.any():
            raise RefusedError("The ball has no seat on this rail, so there is no ride to bake.")
        flight = flight_of(ride, trial.conditions, settings.ball_diameter)
        rate = scene.render.fps / scene.render.fps_base / settings.roll.playback_speed
        keys = keys_of(ride, flight, np.array(rail_to_world(rail), float), rate)
        metres = settings.ball_diameter / 2 * trial.conditions.unit_size
        radius = metres / metres_per_blender_unit(scene)
        ball = create_ball(rail, radius, keys, scene.frame_start)

        last = scene.frame_start + ceil(keys.frames[-1])
        self.report({"INFO"}, f'"{ball.name}" rolls from frame {scene.frame_start} to {last}')
        if not ride.arrives:
            self.report({"WARNING"}, f"Test Roll says: {ride.verdict}")


classes = (WIRE_RAIL_OT_bake_roll,)
