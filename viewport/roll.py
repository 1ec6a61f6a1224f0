"""Test Roll in the viewport: the path coloured by speed, and a ball that follows the timeline."""

from functools import partial

import numpy as np
from bpy.types import Context, Object, Scene

from ..geometry.numeric.vectors import Floats
from ..geometry.problems import Level
from ..geometry.roll.playback import centre_at, flight_of
from ..geometry.roll.ride import Ride
from ..geometry.roll.trial import Trial
from ..scene.clearance import check_soon
from ..scene.roll import shown_trial
from ..scene.space import rail_to_world
from .colours import OUTLINE, PLAIN, PROBLEMS, Colour
from .drawing import Drawable, Label, circle, filled, lines, segments_of
from .overlay import Overlay, Picture, Shown, overlaid_rail

# From standing still to the fastest. It brightens all the way, so it reads without colour too.
_RAMP = np.array([(0.15, 0.2, 0.9, 1), (0.75, 0.2, 0.8, 1), (1, 0.55, 0.3, 1), (1, 1, 0.45, 1)])
_LOST: Colour = (*PROBLEMS[Level.ERROR][:3], 1.0)
_UNSURE: Colour = (*PROBLEMS[Level.WARNING][:3], 1.0)
_BALL: Colour = (0.85, 0.87, 0.92, 0.75)
_RIM = circle(32)
_PAUSE = 0.5  # Seconds of playback before the ball enters again.


def _colours(shares: Floats) -> Floats:
    stops = np.linspace(0, 1, len(_RAMP))
    return np.stack([np.interp(shares, stops, channel) for channel in _RAMP.T], axis=-1)


def _speed_labels(ride: Ride, margin: float) -> list[Label]:
    """At the entry, at the exit, and where the speed peaks or dips by `margin` between them."""
    speeds = ride.speeds
    extremes = (int(speeds.argmin()), int(speeds.argmax()))
    marked = [0, *(at for at in extremes if np.abs(speeds[[0, -1]] - speeds[at]).min() > margin)]
    return [
        Label(f"{speeds[at]:.2f} m/s", ride.points[at], PLAIN, (0, -22))
        for at in marked + [-1] * ride.arrives
    ]


def _paths(trial: Trial, ball_diameter: float) -> Picture:
    shapes, labels = [], []
    fastest = max(ride.speeds.max() for ride in trial.rides) or 1.0
    for ride in trial.rides:
        segments, colours = segments_of(ride.points), _colours(ride.speeds / fastest)
        shapes += [lines(segments, OUTLINE, 7.0), lines(segments, segments_of(colours), 5.0)]
        labels += _speed_labels(ride, 0.05 * fastest)
        if not ride.arrives:
            place = ride.points[ride.distances.searchsorted(ride.stop_distance, "right") - 1]
            labels.append(Label(ride.verdict, place, _UNSURE if ride.doubt else _LOST, (0, 22)))
        if ride.outcome == "LEAVES":
            arc = flight_of(ride, trial.conditions, ball_diameter).points
            shapes.append(lines(segments_of(arc), _LOST, 3.0))
    return Picture(shapes, labels)


def played_centres(rail: Object, scene: Scene, trial: Trial) -> list[Floats]:
    """Each ball at the current frame. They enter on the first frame, and again once done."""
    settings = rail.wire_rail
    flights = [flight_of(ride, trial.conditions, settings.ball_diameter) for ride in trial.rides]
    rate = settings.roll.playback_speed
    played = (
        max(scene.frame_float - scene.frame_start, 0) * scene.render.fps_base / scene.render.fps
    )
    seconds = played * rate % (max(flight.times[-1] for flight in flights) + _PAUSE * rate)
    return [centre_at(*each, seconds) for each in zip(trial.rides, flights, strict=True)]


def _balls(context: Context, rail: Object, trial: Trial) -> list[Drawable]:
    """Discs that face the view."""
    to_view = context.region_data.view_matrix @ rail_to_world(rail)
    axes = np.array(to_view.to_3x3().normalized())[:2]
    rim = _RIM @ axes * rail.wire_rail.ball_diameter / 2
    shapes = []
    for centre in played_centres(rail, context.scene, trial):
        shapes += [filled(centre + rim, _BALL), lines(segments_of(centre + rim), OUTLINE, 2.0)]
    return shapes


def _shown(context: Context) -> Shown:
    rail = overlaid_rail(context)
    if rail is None or (trial := shown_trial(rail, context.scene)) is None:
        return
    check_soon(rail)
    paths = _overlay.cached(rail, trial, partial(_paths, trial, rail.wire_rail.ball_diameter))
    yield rail, Picture(paths.shapes + _balls(context, rail, trial), paths.labels)


_overlay = Overlay(_shown)
register, unregister = _overlay.register, _overlay.unregister
