"""In Edit Mode, each move and each of the Route section's fields is undone and redone alone."""

import bpy
import numpy as np

from wire_rail.tests.scene.looking import UNIT, select

MIDDLE = (560, 560)


def cornered_rail(user, name, x):
    """With its corner knot selected."""
    bpy.context.scene.cursor.location.x = x * UNIT
    user.run("wire_rail.add")
    rail = bpy.context.object
    rail.name = name
    rail.data.splines.clear()
    points = rail.data.splines.new("POLY").points
    points.add(2)
    points.foreach_set(
        "co", (np.array([(0, 0, 0, 0), (0, 600, 0, 0), (600, 600, 0, 0)]) * UNIT).ravel()
    )
    for number, point in enumerate(points):
        point.weight, point.select = 1, number == 1
    return rail


def now(names):
    """Each rail's knots, radii and count of vertices."""
    rails = [bpy.data.objects[name] for name in names]
    return [
        (
            [
                np.round(np.divide(knot.co.xyz, UNIT), 2).tolist()
                for knot in rail.data.splines[0].points
            ],
            rail.wire_rail.bend_radius,
            [(own.knot, own.radius) for own in rail.wire_rail.knot_radii],
            len(rail.wire_rail.render_object.data.vertices),
        )
        for rail in rails
    ]


def edit_and_undo(user, names, steps):
    """A step is some keys, or a field with its value."""
    select(*(bpy.data.objects[name] for name in names))
    user.run("ed.undo_push", message="Selected")
    yield from user.move_to(MIDDLE)
    yield from user.press("TAB")
    history = [now(names)]
    for step in steps:
        user.last_found = 10_000
        yield from user.keys(step) if isinstance(step, str) else user.fill_in(*step)
        yield from user.move_to(MIDDLE)
        history.append(now(names))
        assert history[-1] != history[-2], step
    for keys, states in (("ctrl+Z", history[-2::-1]), ("ctrl+shift+Z", history[1:])):
        for state in states:
            yield from user.keys(keys)
            assert bpy.context.mode == "EDIT_CURVE"
            assert now(names) == state, (keys, history.index(state))
    yield from user.press("TAB")
    assert now(names) == history[-1]


def play(user):
    for name, x in (("Other", 1000), ("Rail", 0)):
        cornered_rail(user, name, x)
    yield from user.open_sidebar()
    move = "G Y 0.02 RET"
    steps = [move, ("bend_radius", 150), ("knot_radius", 90), move, ("knot_height", 40), move]
    yield from edit_and_undo(user, ["Rail"], steps)
    yield from edit_and_undo(user, ["Other", "Rail"], [move, ("knot_radius", 200), move])

    # A hook keeps its knot, though the knots are numbered afresh before a radius is set.
    rail = cornered_rail(user, "Hooked", 2000)
    hook = rail.modifiers.new("Hook", "HOOK")
    hook.object = bpy.data.objects["Other"]
    hook.vertex_indices_set([2])
    user.run("object.mode_set", mode="EDIT")
    user.run("curve.de_select_first")
    user.run("curve.subdivide")
    yield from user.fill_in("knot_radius", 90)
    yield from user.move_to(MIDDLE)
    yield from user.keys(f"{move} ctrl+Z TAB")
    rail = bpy.data.objects["Hooked"]
    assert len(rail.data.splines[0].points) == 4
    assert rail.modifiers["Hook"].vertex_indices[:] == (3,)
