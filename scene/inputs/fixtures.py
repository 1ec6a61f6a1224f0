"""Reads a rail's fixtures into specs, with the ground that its stands reach for."""

from collections.abc import Callable, Iterator
from functools import cache, partial

from bpy.types import Depsgraph, Object, PropertyGroup

from ...geometry.fixtures.ground import Ground
from ...geometry.fixtures.spec import Fitting, Fixture, Support, SupportShape
from ...properties.fixtures import FIXTURE_KINDS
from .ground import read_ground
from .specs import read


def read_fixtures(rail: Object, depsgraph: Depsgraph) -> tuple[Fixture, ...]:
    if not (stored := rail.wire_rail.fixtures):
        return ()
    ground_on = cache(partial(read_ground, rail, depsgraph))
    return tuple([_read_fixture(fixture, ground_on) for fixture in stored])


def _read_fixture(fixture: PropertyGroup, ground_on: Callable[[Object | None], Ground]) -> Fixture:
    settings = fixture.shape_settings
    given = {"ground": ground_on(settings.ground_object)} if _reaches_ground(fixture) else {}
    shape = read(FIXTURE_KINDS[fixture.kind].shape, settings, **given)
    if isinstance(shape, SupportShape):
        return read(Support, fixture, shape=shape)
    return read(Fitting, fixture, shape=shape)


def ground_objects(settings: PropertyGroup) -> Iterator[Object]:
    for fixture in settings.fixtures:
        if (
            _reaches_ground(fixture)
            and (ground := fixture.stand.ground_object) is not None
            and ground.type == "MESH"
        ):
            yield ground


def stands_by_ground(settings: PropertyGroup) -> dict[Object | None, list[int]]:
    """For each Ground, the numbers of the stands that reach for it."""
    stands: dict[Object | None, list[int]] = {}
    for number, fixture in enumerate(settings.fixtures):
        if _reaches_ground(fixture):
            stands.setdefault(fixture.stand.ground_object, []).append(number)
    return stands


def _reaches_ground(fixture: PropertyGroup) -> bool:
    return fixture.kind == "STAND" and fixture.enabled and fixture.stand.reach_ground
