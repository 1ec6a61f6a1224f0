"""What to tell the artist about a rail that has been exported."""

from collections.abc import Container, Iterator, Sequence

import numpy as np
from bpy.types import Object

from ..geometry.problems import Level, Problem
from ..scene.frozen import frozen_parts, is_frozen
from ..scene.links import junction_partners, partners
from ..scene.rails import is_rail
from ..scene.state import state_of
from .assets import Asset
from .joints import Joint, can_weld
from .targets import Target

TABLE_REACH = 20_000  # Table units. A playfield is about 2,200 long.
TABLE_BALLS = (10, 250)  # Table units. A pinball is 50.
BALL_SIZES = (0.001, 10.0)  # Metres, in any other engine.
LONGEST_RAIL = 10_000  # Ball diameters.

_SET_UNIT_SIZE = "turn off Scale Route and set Unit Size to match."


def remarks_on(asset: Asset, target: Target) -> Iterator[Problem]:
    """The rail's errors and warnings, the notes about what collides, and any doubt of its size."""
    if not is_frozen(asset.rail):
        state = state_of(asset.rail)
        for problem in state.problems:
            of_collider = problem.fixture is not None or problem in state.collider.problems
            if problem.level > Level.NOTE or of_collider:
                yield problem
    elif "collider" not in frozen_parts(asset.rail):
        yield Problem(Level.NOTE, "The frozen mesh has no collider among its children.")
    if asset.host is not None:
        yield Problem(Level.NOTE, f'Its collider is welded into that of "{asset.host.name}".')
    if doubt := _doubt_of_size(asset, target):
        yield Problem(Level.WARNING, *doubt)


def open_junctions(rail: Object, exported: Container[Object]) -> Iterator[Problem]:
    """A warning for each of the rail's splits and merges whose other rail is left out."""
    for other in junction_partners(rail) if is_rail(rail) else ():
        if other not in exported:
            cause = f'Its junction with "{other.name}" is open, and that rail is left out.'
            yield Problem(Level.WARNING, cause, "Export the two together.")


def seam_warnings(assets: Sequence[Asset], joints: Sequence[Joint]) -> dict[str, list[Problem]]:
    """By an asset's name, a warning for each joint that cannot be welded, or lacks a rail."""
    exported = {asset.rail for asset in assets}
    warnings = {asset.name: list(open_junctions(asset.rail, exported)) for asset in assets}

    def warn_of_hop(asset: Asset, other: Object, remedy: str) -> None:
        cause = f'The ball may hop where it meets "{other.name}".'
        fix = f"{remedy}, and their colliders are welded into one."
        warnings[asset.name].append(Problem(Level.WARNING, cause, fix))

    for asset in (asset for asset in assets if is_rail(asset.rail)):
        for other in partners(asset.rail) - junction_partners(asset.rail) - exported:
            warn_of_hop(asset, other, "Export the two together")
    for one, other in (joint for joint in joints if not can_weld(assets, joint)):
        warn_of_hop(
            assets[one.asset], assets[other.asset].rail, "Give both the same physics values"
        )
    return warnings


def _doubt_of_size(asset: Asset, target: Target) -> tuple[str, str] | None:
    """Why the rail is plainly the wrong size for the target, and the likely cure."""
    if not asset.paths:
        return None
    points = np.concatenate([path.points for path in asset.paths]) * target.file_unit
    size, reach = float(np.linalg.norm(np.ptp(points, axis=0))), float(np.abs(points).max())
    ball = asset.ball_diameter * target.file_unit
    if size < ball / 10:
        return "The route is far shorter than the ball.", f"Lower Ball Size, or {_SET_UNIT_SIZE}"
    if target.rail_unit is not None:
        return _doubt_on_a_table(*(length / target.rail_unit for length in (size, reach, ball)))
    if ball and size > LONGEST_RAIL * ball:
        cause = f"The rail spans {size:,.0f} m, for a ball of {ball:.3g} m."
        return cause, f"If the curve was drawn at another scale, {_SET_UNIT_SIZE}"
    if ball and not BALL_SIZES[0] <= ball <= BALL_SIZES[1]:
        cause = f"The ball measures {ball:.3g} m in {target.label}."
        return cause, "Check Ball Size, the scene's Unit Scale and the scale of any parent."
    return None


def _doubt_on_a_table(size: float, reach: float, ball: float) -> tuple[str, str] | None:
    """Lengths are in table units."""
    if ball and not TABLE_BALLS[0] <= ball <= TABLE_BALLS[1]:
        cause = f"The rail is made for a ball of {ball:,.3g} table units, and a pinball is 50."
        return cause, "Check Ball Diameter and the scale of any parent."
    if size > TABLE_REACH:
        cause = f"The rail spans {size:,.0f} table units, and a table about 2,200."
        return cause, f"If the curve was drawn in table units or millimetres, {_SET_UNIT_SIZE}"
    if reach > TABLE_REACH:
        cause = f"The rail lies {reach:,.0f} table units from the origin, far off any table."
        return cause, "Its location counts in rail units: move it, or match Unit Size to the scene."
    return None
