"""Wire Rail: live wire rails, ball channel colliders and track along any curve."""

# Importing late keeps `wire_rail.geometry` usable without Blender.


def register() -> None:
    from . import registration

    registration.register()


def unregister() -> None:
    from . import registration

    registration.unregister()


def glTF2ExportUserExtension() -> object:  # noqa: N802
    """Blender's glTF exporter looks for this name in each add-on that is enabled."""
    from .exchange.native_gltf import NativeGltfExport

    return NativeGltfExport()
