"""The scenes and the project that go beside a .glb for Godot."""
