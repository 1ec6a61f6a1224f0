"""Eases each ramp's collider into the collider that it meets, so that the two can be welded."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from bpy.types import Context, Object
from mathutils import Matrix

from ..geometry.numeric.vectors import transformed
from ..geometry.ramp.model import RampModel
from ..geometry.ramp.throat import Handover
from ..scene.links import partners
from ..scene.meshes.children import own_child
from ..scene.meshes.hand_work import is_worked_on
from ..scene.meshes.writer import write_mesh
from ..scene.rails import is_rail
from ..scene.state import state_of
from .assets import Asset, placed, read_asset
from .joints import End, Joint, find_joints, mouth_edges
from .targets import TARGETS


def with_throats(assets: Sequence[Asset], joints: Sequence[Joint]) -> list[Asset]:
    """Where two ramps meet, the one that the ball leaves gets it. A frozen one has its own."""
    mouths = _handovers(assets, joints)
    return [_eased(each, mouths[n]) if mouths[n] else each for n, each in enumerate(assets)]


def write_throats(context: Context, rails: Sequence[Object]) -> None:
    """Puts their throats into the colliders of ramps that are about to be frozen."""
    ramps = [rail for rail in rails if rail.wire_rail.kind == "RAMP" and partners(rail)]
    met = [*dict.fromkeys([*ramps, *(other for ramp in ramps for other in partners(ramp))])]
    depsgraph = context.evaluated_depsgraph_get()
    assets = [read_asset(context, depsgraph, each, each.name, TARGETS["GLTF"]) for each in met]
    for number, mouths in _handovers(assets, find_joints(assets)).items():
        ramp, model = met[number], _ramp_model(assets[number])
        child = own_child(ramp, "collider")
        if ramp in ramps and model and child and not is_worked_on(child):
            write_mesh(child.data, model.collider_into(mouths), ramp.wire_rail.unit_length)


def _handovers(assets: Sequence[Asset], joints: Sequence[Joint]) -> dict[int, list[Handover]]:
    """For each live ramp, by its index, the mouths that it leads into."""
    mouths: dict[int, list[Handover]] = defaultdict(list)
    for joint in joints:
        sides = (joint, joint[::-1])
        for own, other in sorted(sides, key=lambda ends: not _is_exit(assets, ends[0])):
            ramp = assets[own.asset]
            if _ramp_model(ramp) and len(edges := mouth_edges(assets[other.asset], other)):
                edges = transformed(edges, np.linalg.inv(_to_file(ramp)))
                mouths[own.asset] += [
                    Handover(path.number - 1, index == 0, edges)
                    for name, path, index in ramp.markers()
                    if name == own.marker
                ]
                break
    return mouths


def _is_exit(assets: Sequence[Asset], end: End) -> bool:
    return any(name == end.marker and index for name, _, index in assets[end.asset].markers())


def _ramp_model(asset: Asset) -> RampModel | None:
    model = state_of(asset.rail).model if is_rail(asset.rail) else None
    return model if isinstance(model, RampModel) else None


def _to_file(ramp: Asset) -> Matrix:
    return ramp.matrix @ Matrix.Scale(ramp.rail.wire_rail.unit_length, 4)


def _eased(ramp: Asset, mouths: Sequence[Handover]) -> Asset:
    model, channel = _ramp_model(ramp), ramp.channel
    assert model is not None and channel is not None  # noqa: PT018
    mesh = model.collider_into(mouths)
    collider = replace(channel, positions=mesh.positions, triangles=mesh.topology.triangles)
    return replace(ramp, colliders=(placed(collider, _to_file(ramp)),))
