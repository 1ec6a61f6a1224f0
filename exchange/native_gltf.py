"""Makes Blender's own glTF exporter give a rail's tubes, and no drawn collider."""

from typing import Any

from bpy.types import Object

from ..scene.frozen import frozen_rail_of
from ..scene.rails import COLLIDERS, owner_of, role_of


def _is_kept_out_of_sight(obj: Object) -> bool:
    """True for a collider, live or frozen, and for a mesh that was set aside."""
    if obj.is_property_set("wire_rail_child"):
        return obj.wire_rail_child.is_set_aside or role_of(obj) in COLLIDERS
    return obj.type == "MESH" and frozen_rail_of(obj) not in (None, obj)


class NativeGltfExport:
    """The exporter calls its hooks by name, once it has found it as `glTF2ExportUserExtension`."""

    def gather_tree_filter_tag_hook(self, tree: Any, settings: dict[str, Any]) -> None:
        """Changes which of the tree's nodes are kept, after the exporter's own filters."""
        for node in tree.nodes.values():
            child = node.blender_object
            if not isinstance(child, Object):
                continue
            if _is_kept_out_of_sight(child):
                node.keep_tag &= child.visible_get()  # Unless the artist has brought it out.
            elif (
                owner_of(child)
                and settings["gltf_selected"]
                and not node.keep_tag
                and node.parent_uuid
            ):
                is_hidden = (settings["gltf_visible"] and not child.visible_get()) or (
                    settings["gltf_renderable"] and child.hide_render
                )
                node.keep_tag = tree.nodes[node.parent_uuid].keep_tag and not is_hidden
