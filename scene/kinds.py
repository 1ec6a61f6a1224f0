"""What can be built along a route, and the presets that Convert offers. One row each."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from bpy.types import Depsgraph, Object, PropertyGroup

from ..geometry.model import Model
from ..geometry.problems import RefusedError
from ..geometry.rail import RailModel
from ..geometry.ramp.model import RampModel
from ..geometry.ramp.spec import RampSpec
from ..geometry.spec import RailSpec
from ..geometry.track.model import TrackModel
from ..geometry.track.spec import UNIT_SIZE
from .inputs.fixtures import input_objects, read_fixtures
from .inputs.specs import read
from .inputs.strips import profile_objects, read_track_spec
from .meshes.materials import chrome_material
from .meshes.slots import wire_material_holders
from .ramp import set_up_ramp
from .track import TRACK_PRESETS, set_up_track


@dataclass(frozen=True)
class Kind:
    # Gets the rail, evaluated if it is animated. A rail is rebuilt when this or its route changes.
    read_spec: Callable[[Object, Depsgraph], Hashable]
    model: type[Model[Any]]
    # From the rail's settings: one group with a `material` for each material slot.
    material_holders: Callable[[PropertyGroup], Sequence[PropertyGroup]]
    # From the rail's settings: the other objects that `read_spec` looks at.
    watched: Callable[[PropertyGroup], Iterable[Object]] = lambda _settings: ()


@dataclass(frozen=True)
class Preset:
    label: str
    description: str
    kind: str
    set_up: Callable[[PropertyGroup], None]
    unit_size: float | None = None  # None takes it from Ball Size.


def _read_rail_spec(rail: Object, depsgraph: Depsgraph) -> RailSpec:
    spec = read(RailSpec, rail.wire_rail, fixtures=read_fixtures(rail, depsgraph))
    if {len(layout.wires) for layout in spec.layouts} != {rail.wire_rail.rails}:
        raise RefusedError(
            "The rail needs a layout, and each layout one wire for each of its Rails. "
            "Press Reset Layout."
        )
    return spec


def _set_up_wires(settings: PropertyGroup) -> None:
    if not settings.layouts:
        settings.add_layout()
    if settings.material is None:
        settings.material = chrome_material()


KINDS = {
    "WIRE": Kind(_read_rail_spec, RailModel, wire_material_holders, input_objects),
    "RAMP": Kind(
        lambda rail, _depsgraph: read(RampSpec, rail.wire_rail),
        RampModel,
        lambda settings: (settings,),
    ),
    "TRACK": Kind(read_track_spec, TrackModel, lambda settings: settings.strips, profile_objects),
}

PRESETS = {
    "WIRE": Preset("Wire Rail", "Wires that carry a ball", "WIRE", _set_up_wires),
    **{
        key: Preset(*words, "TRACK", partial(set_up_track, key), UNIT_SIZE)
        for key, words in TRACK_PRESETS.items()
    },
    "RAMP": Preset("Ramp", "A floor and two walls that carry a ball", "RAMP", set_up_ramp),
}
