"""Keeps each linked end on its target, by moving the knots at that end."""

from collections import Counter, deque
from collections.abc import Collection, Hashable
from contextlib import suppress

import bpy
import numpy as np
from bpy.types import Depsgraph, Object, PropertyGroup

from ..geometry.channel.seat import MAX_LEDGE
from ..geometry.edit.connect import (
    Carrier,
    Pose,
    RouteEnd,
    connected,
    moved_rigidly,
    pose_of,
    spline_number,
)
from ..geometry.edit.landing import CARRIED, junction_knots, landed, pose_beside
from ..geometry.junction.keeping import stretch_key
from ..geometry.junction.way import distance_of
from ..geometry.numeric.tolerances import SAME_PLACE
from ..geometry.numeric.vectors import Floats, norm, transformed
from ..geometry.problems import Level, Problem, RefusedError
from .inputs.knots import read_knots, write_knots
from .junctions import place_on_trunk
from .links import checked_end, dependents, has_links, live_links, matrix_between, own_end, partners
from .mirroring import keep_mirrored
from .pins import is_toe_set, pin_toe
from .rails import is_local
from .reading import bare_model, read_again
from .refresh import can_read
from .state import state_of

MOST_MOVES = 4  # Of one rail in one update, since rails may follow each other in a ring.


def follow_links(rails: Collection[Object], depsgraph: Depsgraph) -> list[Object]:
    """Moves the ends that a change of these rails has left behind.

    Returns the linked rails that are then to be rebuilt, with their settings read again.
    """
    # A mirror that has just been applied looks undone, which would wake a link or part one.
    for rail in filter(has_links, rails):
        keep_mirrored(rail)
    linked: dict[Object, None] = {}
    for rail in rails:
        near = partners(rail)
        for each in (rail, *near):
            read_again(each)
        linked |= dict.fromkeys((rail, *dependents(rail)) if near else ())
    waiting, moves = deque(linked), Counter(dict.fromkeys(linked, 0))
    while waiting:
        rail = waiting.popleft()
        if moves[rail] < MOST_MOVES and _follow_all(rail, depsgraph):
            moves.update({**dict.fromkeys(dependents(rail), 0), rail: 1})
            waiting.extend(dependents(rail).difference(waiting))
    return list(moves)


def check_movable(rail: Object, model: Carrier) -> None:
    """Refuses a rail whose knots cannot be written, or are not where the route is."""
    if rail.data.shape_keys or read_knots(rail) != model.splines:
        raise RefusedError("Hooks, shape keys or animation hold this route. Apply them first.")
    if rail.data.users - rail.data.use_fake_user > 1 and any(
        other != rail and other.data == rail.data and live_links(other)
        for other in bpy.data.objects
    ):
        raise RefusedError("Other objects share this curve. Make it single-user first.")


def _follow_all(rail: Object, depsgraph: Depsgraph) -> bool:
    """Puts each of the rail's linked ends on its target, and returns whether any knot has moved."""
    links, known = live_links(rail), state_of(rail).linked
    if not (links and can_read(rail, depsgraph)):
        return False
    has_moved, problems = False, []
    for link in links:
        try:
            settled = known.settled.pop(link.is_start, None)
            if _situation(rail, link, depsgraph) != settled or is_toe_set(link):
                has_moved |= _follow(rail, link, depsgraph)
                settled = _situation(rail, link, depsgraph)
            known.settled[link.is_start] = settled
        except RefusedError as error:
            cause = f'Its {"start" if link.is_start else "end"} cannot follow "{link.target.name}".'
            problems.append(Problem(Level.WARNING, cause, str(error)))
    known.problems = tuple(problems)
    return has_moved


def _situation(rail: Object, link: PropertyGroup, depsgraph: Depsgraph) -> Hashable:
    """All that decides where a linked end goes. Of a trunk, that is the stretch round the toe."""
    target: Hashable = bare_model(link.target, depsgraph), link.target_route
    if link.to == "SIDE":
        trunk, toe = place_on_trunk(link, depsgraph)
        reach = CARRIED * trunk.bundle.spec.ball_diameter
        target = stretch_key(trunk, toe, reach, reach)
    matrix = matrix_between(link.target, rail, depsgraph)
    return bare_model(rail, depsgraph), link.route, link.to, target, matrix.tobytes()


def _follow(rail: Object, link: PropertyGroup, depsgraph: Depsgraph) -> bool:
    model = bare_model(rail, depsgraph)
    end = _held_end(link, model)
    into_rail = matrix_between(link.target, rail, depsgraph)
    now = pose_of(model, end)
    find = _place_on_side if link.to == "SIDE" else _place_at_end
    wanted, last = find(link, now, into_rail, depsgraph), _last_pose(link)

    index = spline_number(model, end)
    spline = model.splines[index]
    if link.to == "SIDE":
        knots = junction_knots(model, end, len(live_links(rail)))
        if last and not (last.is_at(wanted) or now.reversed.is_at(wanted)):
            spline = moved_rigidly(spline, knots, last, wanted)
        (trunk, _), to_trunk = place_on_trunk(link, depsgraph), np.linalg.inv(into_rail)
        spline = landed(model.draft_along(spline), end.is_start, knots, wanted, trunk, to_trunk)
    elif not now.reversed.is_at(wanted):
        _, spline = connected(model, end, wanted)

    has_moved = spline is not model.splines[index]
    if has_moved:
        check_movable(rail, model)
        write_knots(rail, index, spline)
        read_again(rail)
    if not (last and last.is_at(wanted)):
        _store(link, pose=np.ravel(wanted))
    return has_moved


def _last_pose(link: PropertyGroup) -> Pose | None:
    return Pose(*np.reshape(link.pose, (3, 3))) if any(link.pose) else None


def _held_end(link: PropertyGroup, model: Carrier) -> RouteEnd:
    """A route that has been reversed has its other end where the held one was."""
    end, last = own_end(link, model), _last_pose(link)
    other = end._replace(is_start=not end.is_start)
    if last and not _is_near(model, end, last) and _is_near(model, other, last):
        _store(link, is_start=other.is_start)
        return other
    return end


def _is_near(model: Carrier, end: RouteEnd, pose: Pose) -> bool:
    with suppress(RefusedError):  # It has no seat.
        return bool(norm(pose_of(model, end).centre - pose.centre) < MAX_LEDGE)
    return False


def _place_at_end(link: PropertyGroup, now: Pose, into_rail: Floats, depsgraph: Depsgraph) -> Pose:
    """The pose of the target's end. If that rail has been reversed, it is now its other end."""
    model, there = bare_model(link.target, depsgraph), now.transformed(np.linalg.inv(into_rail))
    end = checked_end(model, RouteEnd(link.target_route, link.to == "START"))
    other = end._replace(is_start=not end.is_start)
    if not _is_near(model, end, there) and _is_near(model, other, there):
        end = other
        _store(link, to="START" if end.is_start else "END")
    return pose_of(model, end).transformed(into_rail)


def _place_on_side(link: PropertyGroup, now: Pose, into_rail: Floats, depsgraph: Depsgraph) -> Pose:
    """The pose at the toe, which is pinned to its piece of the trunk.

    An end that is on the trunk already stays, as it must when the trunk has been reversed.
    """
    trunk, toe = place_on_trunk(link, depsgraph)
    centre, last = transformed(now.centre, np.linalg.inv(into_rail)), _last_pose(link)
    pose = pose_beside(trunk, toe)
    if is_toe_set(link):
        pin_toe(link, toe)
    elif norm(pose.centre - centre) > SAME_PLACE:
        there = pose_beside(trunk, here := distance_of(trunk, centre))
        if norm(there.centre - centre) < SAME_PLACE:
            pose = there
            pin_toe(link, here)

    pose = pose.transformed(into_rail)
    if last is None:
        faces_back = not link.is_start
    elif norm(pose.centre - last.centre) < SAME_PLACE or not link.is_property_set("faces_back"):
        # It keeps its direction even on a trunk that has been reversed, which the junction refuses.
        faces_back = bool(pose.outward @ last.outward < 0)
    else:
        faces_back = link.faces_back
    _store(link, faces_back=faces_back)
    return pose.reversed if faces_back else pose


def _store(link: PropertyGroup, **values: object) -> None:
    if is_local(link.id_data):
        for name, value in values.items():
            setattr(link, name, value)
