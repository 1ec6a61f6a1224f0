"""What each engine expects of a file. A new target is one more row."""

from dataclasses import dataclass
from typing import Literal

from ..geometry.spec import REAL_PINBALL

VPX_UNIT = REAL_PINBALL  # Metres in a table unit.
TABLE_SUFFIX = ".vpx"

# Names that an engine's importer takes as an order, such as "make this a convex collider".
_GODOT_HINTS = (
    r"[-_](col|colonly|convcol|convcolonly|navmesh|noimp|occ|occonly|rigid|vehicle|wheel)[\d\s._]*$"
)
_UNITY_HINTS = r"_LOD\d+$"
_UNREAL_HINTS = r"^(UBX|UCP|UCX|USP|MCDCX|SOCKET|LOD)_"


@dataclass(frozen=True)
class Target:
    """One engine's format, axes, unit and naming rules."""

    number: int  # Saved in .blend files, so it never changes.
    label: str
    description: str
    suffix: Literal[".glb", ".fbx", ".obj"]
    forward: str = "-Z"  # Where Blender's +Y and +Z point in the file.
    up: str = "Y"
    marker_forward: str = "-Z"  # The file's axis that the engine takes as an object's forward.
    file_unit: float = 1.0  # Metres.
    rail_unit: float | None = None  # Metres, where the engine fixes it whatever the Unit Size.
    physics_extension: bool = False
    godot_scene: bool = False
    collider_hint: str = ""
    reserved_names: str | None = None
    min_face_area: float = 0.0  # Square file units.

    @property
    def has_nodes(self) -> bool:
        return self.suffix != ".obj"


TARGETS = {
    "GLTF": Target(
        0,
        "glTF",
        "A .glb whose colliders use the KHR and OMI physics extensions",
        ".glb",
        physics_extension=True,
        reserved_names=_GODOT_HINTS,
    ),
    "GODOT": Target(
        1,
        "Godot",
        "A .glb, and a Godot 4 scene with its bodies, areas and paths",
        ".glb",
        godot_scene=True,
        collider_hint="-colonly",
        reserved_names=_GODOT_HINTS,
    ),
    "UNITY": Target(
        2,
        "Unity",
        "An .fbx with a child mesh for a Mesh Collider",
        ".fbx",
        marker_forward="Z",
        reserved_names=_UNITY_HINTS,
    ),
    "VPE": Target(
        3,
        "Visual Pinball Engine",
        "An .fbx at pinball size, with a child mesh for a Primitive Collider",
        ".fbx",
        forward="Z",
        marker_forward="Z",
        rail_unit=VPX_UNIT,
        reserved_names=_UNITY_HINTS,
    ),
    "UNREAL": Target(
        4,
        "Unreal",
        "An .fbx in centimetres, with a second mesh for complex collision",
        ".fbx",
        forward="Y",
        up="Z",
        marker_forward="X",
        file_unit=0.01,
        reserved_names=_UNREAL_HINTS,
    ),
    "VPX": Target(
        5,
        "Visual Pinball X",
        "An .obj for the tubes and one for each collider, in table units",
        ".obj",
        forward="-Y",
        up="-Z",
        file_unit=VPX_UNIT,
        rail_unit=VPX_UNIT,
        min_face_area=0.05,
    ),
}
SUFFIXES = sorted({target.suffix for target in TARGETS.values()})


@dataclass(frozen=True)
class Options:
    """The artist's choices for one export."""

    target: str
    two_sided: bool = True
    bake_uvs: bool = False
    playable: bool = False  # Only a target with a Godot scene heeds it.

    @property
    def row(self) -> Target:
        return TARGETS[self.target]
