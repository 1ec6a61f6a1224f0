"""File > Import: a table's ramps as rails, and the rest of it as plain meshes round them."""

from dataclasses import dataclass, field, replace
from math import radians
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Collection, Context, Image, Object
from mathutils import Color, Vector

from ...geometry.mesh.arrays import Mesh, Topology
from ...geometry.problems import RefusedError
from ...properties.units import metres_per_blender_unit
from ...scene.meshes.materials import plain_material, principled_shader
from ...scene.meshes.writer import write_mesh
from ..sources import given_name, is_source
from .links import TABLE_PATH
from .marks import rail_key
from .materials import Material
from .rails import hide_invisible, make_ramp, make_wire_rail
from .reference import ItemMesh
from .shape import ramp_shape
from .survey import Survey, survey
from .table import Ramp, RampKind, opened_table, read_ramps


@dataclass
class ImportReport:
    """The rails that an import made, and what to tell the artist."""

    rails: list[Object]  # Those of the wire ramps.
    sentences: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        """All of it in one line."""
        return " ".join(self.sentences)


def import_vpx(
    context: Context, path: Path, unit_size: float, *, whole_table: bool
) -> ImportReport:
    """Makes a rail of each wire ramp and, with `whole_table`, the rest of the table round them.

    The whole file is read before anything is made, so a bad one leaves the scene as it was.
    """
    every = read_ramps(path)
    flat = [ramp.name for ramp in every if ramp.kind == RampKind.FLAT and not whole_table]
    shapes = [(ramp, ramp_shape(ramp)) for ramp in every if ramp.kind != RampKind.FLAT]
    ramps = [ramp for ramp, shape in shapes if shape]
    without_length = [ramp.name for ramp, shape in shapes if not shape]
    kinds = (("flat ramps", flat), ("ramps with no length", without_length))
    skipped = [f"Skipped {kind}: {', '.join(names)}." for kind, names in kinds if names]
    if not (ramps or whole_table):
        raise RefusedError(" ".join([f"{path.name} has no wire ramps.", *skipped]))
    found = _survey(context, path, ramps) if whole_table else None

    rails = [make_wire_rail(context, ramp, *shape, unit_size) for ramp, shape in shapes if shape]
    for rail, ramp in zip(rails, ramps, strict=True):
        _link(rail, ramp, path)
    hide_invisible(context, rails, ramps)
    count = len(rails)
    report = ImportReport(rails, [f"Imported {count} wire ramp{'s' * (count != 1)}.", *skipped])
    if ramps and not any(ramp.visible for ramp in ramps):
        report.sentences.append(
            "Every wire ramp is invisible in the table, so its rail is hidden. Alt+H shows them."
        )
    if found:
        report.sentences += _make_ramps(context, path, found, unit_size)
        report.sentences += _make_table(context, path, found, unit_size)
    return report


def _survey(context: Context, path: Path, ramps: list[Ramp]) -> Survey:
    shown = [given_name(obj) for obj in context.visible_objects if is_source(obj)]
    shown += [ramp.name for ramp in ramps if ramp.visible]
    with opened_table(path) as table:
        return survey(table, set(map(rail_key, shown)))


def _link(rail: Object, ramp: Ramp, path: Path) -> None:
    link = rail.wire_rail.last_export.table
    link.rail_name, link.ramp_name = rail.name, ramp.name
    link.ramp_start, link.ramp_end = (ramp.points[end].position[:2] for end in (0, -1))
    link.imported_from = str(path.resolve())


def _make_ramps(context: Context, path: Path, found: Survey, unit_size: float) -> list[str]:
    """Makes a ramp of each flat one. Returns the report's sentences."""
    ramps = [flat.ramp for flat in found.flat_ramps]
    rails = [make_ramp(context, flat, unit_size) for flat in found.flat_ramps]
    for rail, ramp in zip(rails, ramps, strict=True):
        _link(rail, ramp, path)
        if material := found.materials.get(ramp.material.lower()):
            rail.wire_rail.material = _material(material)
    hide_invisible(context, rails, ramps)
    count, meshes = len(rails), ", ".join(found.kept_as_meshes)
    return [
        *[f"Imported {count} flat ramp{'s' * (count != 1)}."] * bool(count),
        *[f"These flat ramps fold over themselves, so are plain meshes: {meshes}."] * bool(meshes),
    ]


def _make_table(context: Context, path: Path, found: Survey, unit_size: float) -> list[str]:
    """Makes the collection and sets the scene up for it. Returns the report's sentences."""
    scene, collection = context.scene, bpy.data.collections.new(path.stem)
    collection[TABLE_PATH] = str(path.resolve())
    unit_length = unit_size / metres_per_blender_unit(scene)
    image = _image(found.picture_name, found.picture)
    floor = _add(collection, found.playfield, found, unit_length)
    if image is not None:
        _show_picture(floor, image, found)
    _add(collection, found.glass, found, unit_length).hide_select = True
    for body in found.bodies:
        _add(collection, body, found, unit_length)
    scene.collection.children.link(collection)

    settings = scene.wire_rail
    settings.playfield_pitch, settings.unit_size = radians(found.cabinet.pitch), unit_size
    if settings.obstacles is None:
        settings.obstacles = collection
    context.view_layer.update()

    sentences = [
        f'The table is {len(collection.objects)} meshes in "{collection.name}", '
        f"and Playfield Pitch is {round(found.cabinet.pitch, 1):g}°."
    ]
    if settings.obstacles != collection:
        sentences.append(f'The scene keeps "{settings.obstacles.name}" as its Obstacles.')
    left_out = [f"{kind} ({count})" for kind, count in sorted(found.left_out.items())]
    if found.picture_name and image is None:
        left_out.append(f'the playfield\'s picture "{found.picture_name}" (missing or unreadable)')
    return sentences + [f"Left out: {', '.join(left_out)}."] * bool(left_out)


def _add(collection: Collection, body: ItemMesh, found: Survey, unit_length: float) -> Object:
    mesh = bpy.data.meshes.new(body.name)
    topology = Topology.from_faces(len(body.positions), body.triangles)
    if body.smooth:
        topology = replace(topology, sharp_edges=np.zeros(len(topology.edge_verts), bool))
    middle = (body.positions.min(axis=0) + body.positions.max(axis=0)) / 2
    write_mesh(mesh, Mesh(body.positions - middle, topology), unit_length)
    obj = bpy.data.objects.new(body.name, mesh)
    obj.location = middle * unit_length
    if not body.visible:
        obj.display_type, obj.hide_render = "WIRE", True
    elif material := found.materials.get(body.material.lower()):
        mesh.materials.append(_material(material))
    collection.objects.link(obj)
    return obj


def _material(material: Material) -> bpy.types.Material:
    """The file's own material of that name is used as it is."""
    if existing := bpy.data.materials.get((material.name, None)):
        return existing
    srgb = Color([(material.colour >> shift & 0xFF) / 255 for shift in (0, 8, 16)])
    shininess, opacity = np.nan_to_num([material.shininess, material.opacity]).clip(0, 1).tolist()
    made = plain_material(
        material.name,
        srgb.from_srgb_to_scene_linear()[:],
        metallic=float(material.is_metal),
        roughness=1 - shininess,
    )
    made.diffuse_color[3] = principled_shader(made).inputs["Alpha"].default_value = opacity
    return made


def _image(name: str, file: bytes) -> Image | None:
    """Packed into the .blend. None if Blender cannot read the file."""
    if not file:
        return None
    image = bpy.data.images.new(name, 1, 1)
    image.pack(data=file, data_len=len(file))
    image.source = "FILE"
    if image.size[0]:
        return image
    bpy.data.images.remove(image)
    return None


def _show_picture(floor: Object, image: Image, found: Survey) -> None:
    """Lays the picture flat over the playfield's rectangle."""
    box, body = found.cabinet, found.playfield
    size = np.maximum((box.right - box.left, box.bottom - box.top), 1)
    uvs = (body.positions[body.triangles.ravel(), :2] - (box.left, -box.bottom)) / size
    floor.data.uv_layers.new().uv.foreach_set("vector", uvs.astype(np.float32).ravel())

    # Named for this image, so that another table's playfield keeps its own.
    material = plain_material(f"Playfield {image.session_uid}", (0.8, 0.8, 0.8))
    material.name = image.name
    tree = material.node_tree
    texture = tree.nodes.new("ShaderNodeTexImage")
    texture.image, texture.location = image, principled_shader(material).location - Vector((300, 0))
    tree.links.new(texture.outputs["Color"], principled_shader(material).inputs["Base Color"])
    tree.nodes.active = texture
    floor.data.materials.clear()
    floor.data.materials.append(material)
