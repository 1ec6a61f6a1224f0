"""Reads a rail's fixtures into specs, with the other objects that their shapes look at."""

from collections.abc import Callable, Iterator
from functools import cache

from bpy.types import Depsgraph, Material, Object, PropertyGroup

from ...geometry.fixtures.spec import Fitting, Fixture, Support, SupportShape
from ...properties.fixtures import FIXTURE_KINDS
from .ground import read_ground
from .sources import is_made_from, read_body, read_post
from .specs import read

# For each field that a shape can take from another object: how to read it.
_READERS: dict[str, Callable[[Object, Depsgraph, Object | None], object]] = {
    "ground": read_ground,
    "post": read_post,
    "body": read_body,
}
_MOUNTS = ("ground", "post")  # A fixture is meant to touch these.


def read_fixtures(rail: Object, depsgraph: Depsgraph) -> tuple[Fixture, ...]:
    """The rail's fixtures as specs. Each other object is read once."""
    if not (stored := rail.wire_rail.fixtures):
        return ()
    solder = _id_of(rail.wire_rail.solder_material)

    @cache
    def read_input(field: str, obj: Object | None) -> object:
        return _READERS[field](rail, depsgraph, obj)

    def read_fixture(fixture: PropertyGroup) -> Fixture:
        given = {field: read_input(field, obj) for field, obj in fixture.inputs.items()}
        shape = read(FIXTURE_KINDS[fixture.kind].shape, fixture.shape_settings, **given)
        own = _id_of(fixture.material)
        if isinstance(shape, SupportShape):
            return read(Support, fixture, shape=shape, material_id=own, solder_material_id=solder)
        return read(Fitting, fixture, shape=shape, material_id=own)

    return tuple(map(read_fixture, stored))


def _id_of(material: Material | None) -> int:
    """A spec holds no Blender data, which undo would invalidate."""
    return material.original.session_uid if material else 0


def input_objects(settings: PropertyGroup) -> Iterator[Object]:
    """The meshes that the fixtures read. One of the rail's own would make it depend on itself."""
    for fixture in settings.fixtures:
        for obj in fixture.inputs.values():
            if obj is not None and obj.type == "MESH" and not is_made_from(obj, settings.id_data):
                yield obj


def fixtures_by_mount(settings: PropertyGroup) -> dict[Object | None, list[int]]:
    """For each Ground and Post, the numbers of the fixtures that are mounted on it."""
    mounted: dict[Object | None, list[int]] = {}
    for number, fixture in enumerate(settings.fixtures):
        for field, obj in fixture.inputs.items():
            if field in _MOUNTS:
                mounted.setdefault(obj, []).append(number)
    return mounted
