"""Reads the rails of one export, and gives each ramp its throats."""

from collections.abc import Collection, Mapping

from bpy.types import Context, Depsgraph, Object

from ..scene.links import partners
from ..scene.rails import is_rail
from .assets import Asset, read_asset
from .joints import find_joints
from .targets import Target
from .throats import with_throats


def met_by_ramps(rails: Collection[Object]) -> set[Object]:
    """The other rails that shape the throats of the live ramps among these."""
    ramps = (rail for rail in rails if is_rail(rail) and rail.wire_rail.kind == "RAMP")
    return {other for ramp in ramps for other in partners(ramp)}.difference(rails)


def read_assets(
    context: Context, depsgraph: Depsgraph, names: Mapping[Object, str], target: Target
) -> list[Asset]:
    """One for each named rail. A ramp is also eased into a linked rail that is left out."""
    others = {other: other.name for other in met_by_ramps(names)}
    assets = [
        read_asset(context, depsgraph, rail, name, target)
        for rail, name in (*names.items(), *others.items())
    ]
    return with_throats(assets, find_joints(assets))[: len(names)]
