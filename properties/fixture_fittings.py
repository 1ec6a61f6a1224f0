"""The settings of each kind of end fitting."""

from collections.abc import Sequence
from math import pi
from typing import Any

from bpy.props import FloatVectorProperty, IntProperty

from ..geometry.fixtures.elbow import Elbow
from ..geometry.fixtures.hairpin import Hairpin
from ..geometry.fixtures.spec import PairShape
from ..geometry.spec import MAX_WIRES
from .fixture_base import Settings, angle, density, length
from .moves import Move, negated
from .updates import IN_UNITS, SETTING


def _wire_number(name: str, default: int) -> Any:
    description = "The number of a wire that the fitting takes over"
    return IntProperty(
        name=name, description=description, default=default, min=1, max=MAX_WIRES, **SETTING
    )


def _length_per_wire(name: str, description: str) -> Any:
    return FloatVectorProperty(
        name=name, description=description, size=MAX_WIRES, min=0.0, **IN_UNITS
    )


def _renumbered(lengths: str, wire_map: Sequence[int]) -> list[Move]:
    return [Move(f"{lengths}[{old}]", f"{lengths}[{new}]") for old, new in enumerate(wire_map)]


class PairSettings(Settings):
    """The two wires that a hairpin or an elbow takes over."""

    rail_a: _wire_number("Rail A", PairShape.rail_a)
    rail_b: _wire_number("Rail B", PairShape.rail_b)

    def reversal(self, wire_map: Sequence[int]) -> list[Move]:
        numbers = {old + 1: new + 1 for old, new in enumerate(wire_map)}
        return [Move("rail_a", "rail_b", swaps=numbers), Move("rail_b", "rail_a", swaps=numbers)]


class HairpinSettings(PairSettings):
    loop_diameter: length(
        "Loop Diameter", "The semicircle's diameter, on the centre line", Hairpin.loop_diameter
    )
    lead_length: length(
        "Lead Length", "From the ends of the wires to the circle's centre", Hairpin.lead_length
    )
    tangent_length: length(
        "Tangent Length",
        "How long each lead holds its direction at either end, up to half the lead",
        Hairpin.tangent_length,
    )
    rotation: angle(
        "Rotation", "Turn the loop about the route", Hairpin.rotation, min=-pi / 2, max=pi / 2
    )
    density: density(Hairpin.density)
    offset: length("Offset", "Pull the loop back, and shorten both wires with it", Hairpin.offset)

    def reversal(self, wire_map: Sequence[int]) -> list[Move]:
        return [*super().reversal(wire_map), negated("rotation")]


class ElbowSettings(PairSettings):
    offset: length("Offset", "How far before the end the wires bend", Elbow.offset)
    drop_length: length("Drop Length", "How far down the wires reach", Elbow.drop_length)
    z_angle: angle(
        "Z Angle", "Turn the bend about the vertical", Elbow.z_angle, min=-pi / 2, max=pi / 2
    )
    cutoffs: _length_per_wire(
        "Other Rail Cutoffs", "Shorten a wire that does not bend. The collider keeps it"
    )

    def reversal(self, wire_map: Sequence[int]) -> list[Move]:
        return super().reversal(wire_map) + _renumbered("cutoffs", wire_map)


class TrimSettings(Settings):
    lengths: _length_per_wire("Lengths", "How much to cut off this wire, measured in from the end")

    def reversal(self, wire_map: Sequence[int]) -> list[Move]:
        return _renumbered("lengths", wire_map)


classes = (HairpinSettings, ElbowSettings, TrimSettings)
