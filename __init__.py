"""Wire Rail: live wire rails, ball channel colliders and track along any curve."""

# Importing late keeps `wire_rail.geometry` usable without Blender.


def register() -> None:
    from . import registration

    registration.register()


def unregister() -> None:
    from . import registration

    registration.unregister()
