"""Slides a tab along its route to the post that has just been picked for it."""

import bpy
import numpy as np
from bpy.types import PropertyGroup

from ..geometry.fixtures.ground import Post
from ..properties.fixture_hardware import post_listeners
from .inputs.sources import read_post
from .state import state_of


def _slide_to_post(tab: PropertyGroup) -> None:
    rail = tab.id_data
    post = read_post(rail, bpy.context.evaluated_depsgraph_get(), tab.post_object)
    model = state_of(rail).model
    if not isinstance(post, Post) or model is None or not model.routes:
        return
    route, fixture = model.routes[0], rail.path_resolve(tab.path_from_id().rpartition(".")[0])
    distance = float(route.nearest(np.array([post.top]))[0])
    fixture.distance = route.length - distance if fixture.from_end else distance


def register() -> None:
    post_listeners.append(_slide_to_post)


def unregister() -> None:
    post_listeners.remove(_slide_to_post)
