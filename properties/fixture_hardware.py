"""The settings of the fixtures that are not bent from wire."""

from collections.abc import Callable, Sequence
from math import pi, tau

from bpy.props import BoolProperty, FloatProperty, FloatVectorProperty
from bpy.types import Context

from ..geometry.fixtures.flap import LONGEST, SHORTEST, Flap
from ..geometry.fixtures.object import Object
from ..geometry.fixtures.tab import Tab
from .fixture_base import Inputs, Settings, length, mesh_object, side
from .moves import Move, flipped, shifted
from .updates import IN_UNITS, SETTING, tag_owner

# Called with a tab's settings when its post is picked. The scene, which knows the route, adds one.
post_listeners: list[Callable[[Settings], None]] = []


def _post_picked(tab: Settings, _context: Context) -> None:
    for listener in post_listeners:
        listener(tab)
    tag_owner(tab)


class TabSettings(Settings):
    post_object: mesh_object(
        "Post", "Slide the tab to this mesh, and keep the hole on top of it", _post_picked
    )
    side: side("The side that the hole is on, unless the tab is on a post", Tab.side)
    length: length("Length", "From the nearer wire to the hole, unless on a post", Tab.length)
    width: length("Width", "Of the plate, along the route", Tab.width, least=1.0)
    thickness: length("Thickness", "Of the plate", Tab.thickness, least=0.1)
    hole_diameter: length("Hole", "Its diameter, which sizes the screw", Tab.hole_diameter, 0.5)
    screw: BoolProperty(
        name="Screw", description="Put a screw in the hole", default=Tab.screw, **SETTING
    )

    @property
    def inputs(self) -> Inputs:
        return {"post": self.post_object}

    def reversal(self, _wire_map: Sequence[int]) -> list[Move]:
        return [flipped("side")]


class FlapSettings(Settings):
    ground_object: mesh_object(
        "Ground", "The mesh that the lip lies on. Without one, the ground is the plane Z = 0"
    )
    length: FloatProperty(
        name="Length",
        description="From the lip to the wires. A high rail takes more, a steep one less",
        default=Flap.length,
        min=SHORTEST,
        max=LONGEST,
        **IN_UNITS,
    )
    width: length("Width", "Of the lip", Flap.width)
    thickness: length("Thickness", "Of the sheet", Flap.thickness, least=0.1)

    @property
    def inputs(self) -> Inputs:
        return {"ground": self.ground_object}


class ObjectSettings(Settings):
    source: mesh_object("Source", "The mesh to repeat, with its modifiers, materials and UVs")
    scale: FloatProperty(
        name="Scale",
        description="The size of each copy, where 1 is the source's",
        default=Object.scale,
        min=1e-6,
        soft_min=0.001,
        soft_max=10.0,
        step=1,
        precision=3,
        **SETTING,
    )
    rotation: FloatVectorProperty(
        name="Rotation",
        description="Turn each copy about its origin: X right, Y along the route, Z up",
        default=Object.rotation,
        subtype="EULER",
        **IN_UNITS,
    )

    @property
    def inputs(self) -> Inputs:
        return {"body": self.source}

    def reversal(self, _wire_map: Sequence[int]) -> list[Move]:
        return [shifted("rotation[2]", pi - tau * ((self.rotation.z + 1.5 * pi) // tau))]


classes = (TabSettings, FlapSettings, ObjectSettings)
