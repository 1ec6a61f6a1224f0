"""The cross-section editor's picture: the wires, the seated ball and the channel's profile."""

from functools import partial

import numpy as np
from bpy.types import Context, Object

from ..geometry.channel.section import fit_section
from ..geometry.layout.bundle import Bundle
from ..geometry.numeric.vectors import Floats
from ..geometry.problems import Level
from ..scene.bundles import shown_bundle
from ..scene.state import state_of
from .colours import BACKDROP, BALL, CHANNEL, FAINT, PLAIN, PROBLEMS, wire_colour
from .drawing import Label, circle, filled, lines, segments_of
from .handles import chosen_distance, edits_section, guided_rail
from .overlay import Overlay, Picture, Shown

_CIRCLE = circle(48)


def _build(rail: Object, bundle: Bundle) -> Picture:
    spec, settings = bundle.spec, rail.wire_rail
    place = bundle.route.frames(chosen_distance(settings, bundle)).place
    wires = spec.layouts[settings.chosen_layout_index].wires
    offsets = np.array([wire.offset for wire in wires])
    active = np.array([wire.active for wire in wires])

    def outline(points: Floats) -> Floats:
        return segments_of(place(points))

    margin = spec.ball_diameter / 2
    right, bottom = np.abs(offsets[:, 0]).max() + margin, min(offsets[:, 1].min(), 0) - margin
    top = max(offsets[:, 1].max(), spec.ball_diameter) + margin
    corners = np.array([(-right, bottom), (right, bottom), (right, top), (-right, top)])
    axes = np.array([(-right, 0), (right, 0), (0, bottom), (0, top)])
    shapes = [filled(place(corners), BACKDROP), lines(place(axes).reshape(2, 2, 3), FAINT, 1.0)]
    labels = []

    sizes = spec.wire_diameter, spec.ball_diameter, spec.guard_height
    section = fit_section(offsets, active, *sizes)
    if spec.carries_ball and section is None:
        labels.append(Label("No seat", place((0, margin))[0], PROBLEMS[Level.ERROR]))
    elif spec.carries_ball and section:
        ball = section.centre + _CIRCLE * spec.ball_diameter / 2
        shapes += [filled(place(ball), BALL), lines(outline(ball), PLAIN, 1.0)]
        shapes += [lines(outline(profile), CHANNEL, 2.5) for profile in section.outlines]
    for index, wire in enumerate(wires):
        tube = offsets[index] + _CIRCLE * spec.wire_diameter / 2
        shapes.append(lines(outline(tube), wire_colour(index, wire.active), 1.5))
    return Picture(shapes, labels)


def _shown(context: Context) -> Shown:
    rail = guided_rail(context)
    if rail is None or not edits_section(context, rail) or (bundle := shown_bundle(rail)) is None:
        return
    key = (state_of(rail).revision, rail.wire_rail.active_layout_index)
    yield rail, _overlay.cached(rail, key, partial(_build, rail, bundle))


_overlay = Overlay(_shown)
register, unregister = _overlay.register, _overlay.unregister
