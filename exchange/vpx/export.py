"""Export to Table: rails go into a .vpx as primitives."""

import hashlib
import os
from collections.abc import Container, Iterator, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Context, Object
from mathutils import Color

from ...geometry.numeric.vectors import Floats, Ints
from ...geometry.problems import Level, Problem
from ...scene.bulk import read_all
from ...scene.meshes.materials import principled_shader
from ..assets import Asset
from ..bake_uvs import bake_first_uvs
from ..export import check_exportable, held_for_export
from ..gathering import read_assets
from ..joints import find_joints, weld_joints
from ..memory import last_options, last_path, remember
from ..nodes import asset_nodes
from ..remarks import open_junctions, remarks_on
from ..sources import given_name, is_source
from ..stage import Node, Stage, staging
from ..targets import Options
from .links import link_of, renew_link
from .materials import Material
from .saving import backup_for, replacing, write_copy
from .table import Cabinet, opened_table
from .update import Entry, Primitive, RampOrigin, Update

_FROM_OBJ = (1, 1, -1)  # VPX's own axes, from those of an .obj for it.
_MARGIN = 0.5  # Table units by which a rail may pass the playfield's edge or the glass.


@dataclass(frozen=True)
class Delivery:
    """A table that is in place."""

    path: Path
    backup: Path | None
    items: dict[Object, list[str]]  # The names of each rail's primitives.
    remarks: dict[Object, list[Problem]]

    @property
    def summary(self) -> str:
        """The report for the artist."""
        rails = f"{len(self.items)} rail{'s' * (len(self.items) != 1)}"
        kept = f" The file that it replaces is now {self.backup.name}." if self.backup else ""
        return f"Exported {rails} into {self.path}.{kept}"


def export_to_table(
    context: Context,
    rails: Sequence[Object],
    source: Path,
    path: Path,
    options: Options,
    *,
    anyway: bool = False,
) -> Delivery:
    """Writes the table `source` with the rails in it to `path`, which may be the same file."""
    with held_for_export(context, rails):
        check_exportable(rails, anyway=anyway)
        entries = read_rails(context, rails, source, options)
    delivery = deliver(entries, source, path)
    _remember(context, rails, source, path, options)
    return delivery


def export_again(context: Context, path: Path, *, anyway: bool = False) -> Delivery:
    """Repeats the last export to `path`, with all the rails that went there.

    A copy is made from its source again only if it is as it was written. Once someone has saved it,
    it holds work that the source lacks, and is updated where it is.
    """
    rails = _rails_in(context, path)
    link = rails[0].wire_rail.last_export.table
    source = (path.parent / link.source).resolve()
    if not source.is_file() or (path.is_file() and _digest(path) != link.digest):
        source = path
    return export_to_table(context, rails, source, path, last_options(rails[0]), anyway=anyway)


@dataclass(frozen=True)
class ReadRail:
    """A rail, ready for a table."""

    entry: Entry
    reach: Floats  # (n, 3): its meshes' visible vertices, and the top of the ball along its way.
    remarks: Sequence[Problem]


def read_rails(
    context: Context, rails: Sequence[Object], source: Path, options: Options
) -> dict[Object, ReadRail]:
    """The rails must be held for export."""
    with staging(context) as stage:
        names = {rail: given_name(rail) for rail in rails}
        assets = read_assets(context, stage.depsgraph, names, options.row)
        return {asset.rail: _read(stage, asset, names, source, options) for asset in assets}


def deliver(rails: dict[Object, ReadRail], source: Path, path: Path) -> Delivery:
    """Writes the table, or raises `RefusedError` and changes nothing."""
    delivery = Delivery(path, backup_for(path), {}, {})
    with replacing(path, delivery.backup) as copy, opened_table(source) as table:
        update = Update(table)
        for rail, read in rails.items():
            delivery.items[rail], of_ramp = update.put(read.entry)
            delivery.remarks[rail] = [*read.remarks, *_misfits(read.reach, table.cabinet), *of_ramp]
        write_copy(source, table.container, update.streams(), copy)
    return delivery


def _read(
    stage: Stage, asset: Asset, exported: Container[Object], source: Path, options: Options
) -> ReadRail:
    # VPX meets every edge of a mesh as a shape of its own, so rails gain nothing by sharing one.
    [asset], rail = weld_joints([asset], find_joints([asset])), asset.rail
    nodes = list(asset_nodes(stage, asset, options))
    primitives = [each for node in nodes for each in _primitives(node, asset, options)]
    link = link_of(rail)
    entry = Entry(
        name=asset.name,
        former_name=link.rail_name if link else asset.name,
        primitives=primitives,
        visible=rail.visible_get() or not rail.hide_render,  # An invisible ramp imports so.
        has_collider=any(node.role == "collider" for node in nodes),
        origin=_origin(asset, source),
        is_flat=rail.wire_rail.kind == "RAMP",
    )
    reach = [each.vertices[:, :3] for each in primitives if each.material]
    reach += [p.points * _FROM_OBJ + (0, 0, asset.ball_diameter / 2) for p in asset.paths]
    remarks = [*remarks_on(asset, options.row), *open_junctions(asset.rail, exported)]
    return ReadRail(entry, np.vstack(reach), remarks)


def _origin(asset: Asset, source: Path) -> RampOrigin:
    link = link_of(asset.rail)
    if link and link.ramp_name:
        ends = link.ramp_start[:], link.ramp_end[:]
        return RampOrigin(link.ramp_name, ends, Path(link.imported_from) == source)
    # Release 1.0 kept no link, but gave the rail its ramp's name and first point.
    return RampOrigin(asset.name, [asset.matrix.translation.xy[:]])


def _primitives(node: Node, asset: Asset, options: Options) -> Iterator[Primitive]:
    """A collider, or a toy for each material of the visible mesh, as a primitive has one."""
    mesh, materials = node.obj.data, [slot.material for slot in asset.tubes.material_slots]
    if node.physics is not None:
        # A diverter's blade is seen as well as hit.
        look = _material(next(iter(materials), None)) if node.role == "diverter" else None
        yield Primitive(node.role.title(), *_indexed(_corners(mesh)), look, astuple(node.physics))
        return
    if options.bake_uvs:
        bake_first_uvs(mesh)
    corners, slots = _corners(mesh), read_all(mesh.polygons, "material_index", np.int32)
    for slot in np.unique(slots).tolist():
        source = materials[slot] if slot < len(materials) else None
        part = f"Part{slot + 1}" if slot else ""
        yield Primitive(part, *_indexed(corners[slots == slot]), material=_material(source))


def _corners(mesh: bpy.types.Mesh) -> Floats:
    """(triangles, 3, 8): each corner of a mesh of triangles, as VPX stores a vertex."""
    positions = read_all(mesh.vertices, "co", np.float32, 3)
    corner_verts = read_all(mesh.loops, "vertex_index", np.int32)
    normals = read_all(mesh.corner_normals, "vector", np.float32, 3)
    uvs = read_all(mesh.uv_layers[0].uv, "vector", np.float32, 2)
    columns = positions[corner_verts] * _FROM_OBJ, normals * _FROM_OBJ, uvs * (1, -1) + (0, 1)
    return np.hstack(columns).astype(np.float32).reshape(-1, 3, 8)[:, ::-1]


def _indexed(corners: Floats) -> tuple[Floats, Ints]:
    """The different vertices among the corners, and the triangles on them."""
    rows = np.ascontiguousarray(corners).reshape(-1, 8)
    # As plain bytes, rows sort several times faster.
    _, firsts, indices = np.unique(rows.view("V32").ravel(), return_index=True, return_inverse=True)
    return rows[firsts], indices.reshape(-1, 3)


def _material(material: bpy.types.Material | None) -> Material:
    """From the Principled BSDF's own values or, failing those, the viewport's."""
    if material is None:
        return Material("Wire Rail Plain")
    colour, metallic, roughness = material.diffuse_color, material.metallic, material.roughness
    if shader := principled_shader(material):
        names = ("Base Color", "Metallic", "Roughness")
        colour, metallic, roughness = (shader.inputs[name].default_value for name in names)
    srgb = np.clip(Color(colour[:3]).from_scene_linear_to_srgb(), 0, 1)
    packed = int.from_bytes(bytes(round(255 * value) for value in srgb.tolist()), "little")
    return Material(material.name, colour=packed, is_metal=metallic > 0.5, shininess=1 - roughness)


def _misfits(points: Floats, cabinet: Cabinet) -> Iterator[Problem]:
    """Warnings of a rail that does not fit between the playfield's edges, or under the glass."""
    x, y, z = points.T
    beyond = np.max([cabinet.left - x, x - cabinet.right, cabinet.top - y, y - cabinet.bottom])
    if beyond > _MARGIN:
        cause = f"The rail reaches {beyond:,.0f} units off the table."
        fix = f"The playfield spans X {cabinet.left:g} to {cabinet.right:g}, "
        fix += f"and Y {0 - cabinet.top:g} to {0 - cabinet.bottom:g}, in rail units."
        yield Problem(Level.WARNING, cause, fix)
    above = np.max(z - np.interp(y, (cabinet.top, cabinet.bottom), cabinet.glass_heights))
    if above > _MARGIN:
        cause = f"The rail or its ball rises {above:,.0f} units above the glass, which is solid."
        yield Problem(Level.WARNING, cause, "Lower the rail, or raise the glass in VPX.")


def _rails_in(context: Context, path: Path) -> list[Object]:
    return [obj for obj in context.scene.objects if is_source(obj) and last_path(obj) == path]


def _remember(
    context: Context, rails: Sequence[Object], source: Path, path: Path, options: Options
) -> None:
    is_copy = source != path
    held = [*rails] if is_copy else [*rails, *_rails_in(context, path)]
    remember(dict.fromkeys(held, (path, path)), options)
    for rail in rails:
        renew_link(rail)
    is_near = source.anchor == path.anchor
    stored = Path(os.path.relpath(source, path.parent)).as_posix() if is_near else str(source)
    digest = _digest(path) if is_copy else ""
    for rail in held:
        link = rail.wire_rail.last_export.table
        link.source, link.digest = stored, digest


def _digest(path: Path) -> str:
    """Of the file's bytes. One that cannot be read matches none, and its export says why."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return "unread"
