"""Reads a rail's fixtures into specs, with the ground that its stands reach for."""

from collections.abc import Iterator
from functools import cache, partial

from bpy.types import Depsgraph, Object, PropertyGroup

from ..geometry.fixtures.spec import Fitting, Fixture, Support, SupportShape
from ..properties.fixtures import FIXTURE_KINDS
from .fixture_ground import read_ground
from .reading import read


def read_fixtures(rail: Object, depsgraph: Depsgraph) -> tuple[Fixture, ...]:
    if not (stored := rail.wire_rail.fixtures):
        return ()
    ground_on = cache(partial(read_ground, rail, depsgraph))
    fixtures: list[Fixture] = []
    for fixture in stored:
        settings, given = fixture.shape_settings, {}
        if _reaches_ground(fixture):
            given["ground"] = ground_on(settings.ground_object)
        shape = read(FIXTURE_KINDS[fixture.kind].shape, settings, **given)
        is_support = isinstance(shape, SupportShape)
        fixtures.append(
            read(Support, fixture, shape=shape)
            if is_support
            else read(Fitting, fixture, shape=shape)
        )
    return tuple(fixtures)


def ground_objects(settings: PropertyGroup) -> Iterator[Object]:
    for fixture in settings.fixtures:
        if _reaches_ground(fixture) and (ground := fixture.stand.ground_object) is not None:
            yield ground


def _reaches_ground(fixture: PropertyGroup) -> bool:
    return fixture.kind == "STAND" and fixture.enabled and fixture.stand.reach_ground
