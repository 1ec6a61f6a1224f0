"""Reads the rails of one export, and gives each ramp its throats."""

from collections.abc import Mapping

from bpy.types import Context, Depsgraph, Object

from ..scene.links import partners
from ..scene.rails import is_rail
from .assets import Asset, read_asset
from .joints import find_joints
from .targets import Target
from .throats import with_throats


def read_assets(
    context: Context, depsgraph: Depsgraph, names: Mapping[Object, str], target: Target
) -> list[Asset]:
    """One for each named rail. A ramp is also eased into a linked rail that is left out."""
    ramps = (rail for rail in names if is_rail(rail) and rail.wire_rail.kind == "RAMP")
    others = {other: other.name for ramp in ramps for other in partners(ramp) - names.keys()}
    assets = [
        read_asset(context, depsgraph, rail, name, target)
        for rail, name in (*names.items(), *others.items())
    ]
    return with_throats(assets, find_joints(assets))[: len(names)]
