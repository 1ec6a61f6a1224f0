"""Finds the add-on's modules, and registers what each one offers.

A module may have a `classes` tuple, and `register()` and `unregister()` for menus, handlers and
pointers. Those run once all the classes exist.
"""

import importlib
import inspect
import pkgutil
from collections.abc import Iterator
from contextlib import ExitStack
from types import ModuleType

import bpy

PACKAGES = ("properties", "scene", "operators", "panels", "viewport")

_undo = ExitStack()  # Takes back exactly what was registered, last first.


def register() -> None:
    modules = _modules()
    for module in modules:
        # Blender 4.2 never lets go of a property's callbacks, so their globals keep `bpy` alive and
        # its wheel crashes at exit. Python does empty the globals of a module that is still alive.
        vars(module)["_self"] = module
    with ExitStack() as undo:  # A failure halfway leaves nothing registered.
        for cls in _classes(modules):
            bpy.utils.register_class(cls)
            undo.callback(bpy.utils.unregister_class, cls)
        for module in modules:
            if hasattr(module, "register"):
                module.register()
            if hasattr(module, "unregister"):
                undo.callback(module.unregister)
        _undo.push(undo.pop_all())


def unregister() -> None:
    _undo.close()


def _modules() -> list[ModuleType]:
    packages = [importlib.import_module(f".{name}", __package__) for name in PACKAGES]
    return [
        importlib.import_module(found.name)
        for package in packages
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
    ]


def _classes(modules: list[ModuleType]) -> list[type]:
    """Every class, after those that it needs."""
    offered = [cls for module in modules for cls in getattr(module, "classes", ())]
    ordered: list[type] = []

    def visit(cls: type) -> None:
        if cls in offered and cls not in ordered:
            for needed in _needs(cls, offered):
                visit(needed)
            ordered.append(cls)

    for cls in offered:
        visit(cls)
    return ordered


def _needs(cls: type, offered: list[type]) -> Iterator[type]:
    """The property groups that `cls` points to, and its parent panel."""
    for base in cls.__mro__:
        for annotation in inspect.get_annotations(base).values():
            if "type" in getattr(annotation, "keywords", ()):
                yield annotation.keywords["type"]
    if parent := getattr(cls, "bl_parent_id", None):
        yield from (
            other for other in offered if getattr(other, "bl_idname", other.__name__) == parent
        )
