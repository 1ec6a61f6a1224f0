"""An object that comes or goes is passed over, but hides nothing that happens to a rail with it."""

from unittest.mock import patch

import bpy
import pytest

from wire_rail.scene.create import make_rail
from wire_rail.scene.events import handlers
from wire_rail.tests.scene import looking


def add_other(name="Other"):
    other = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    bpy.context.scene.collection.objects.link(other)
    return other


@pytest.fixture
def settled(rail):
    """The rail, just after its scene has been put in order."""
    add_other("First")
    looking.update()
    return rail


@pytest.mark.parametrize("is_animated", [False, True])
def test_other_objects_come_and_go_without_a_pass_over_the_file(settled, is_animated):
    if is_animated:
        settled.keyframe_insert("wire_rail.wire_diameter")
        add_other("Second")
        looking.update()
    with patch.object(handlers, "put_in_order") as read:
        other = add_other()
        looking.update()
        bpy.data.objects.remove(other)
        looking.update()
    assert not read.called


def lengthen(rail):
    rail.data.splines[0].bezier_points[1].co.y *= 2
    return lambda: looking.box(looking.tubes(rail))[1, 1] > 900


def thicken(rail):
    rail.wire_rail.wire_diameter = 10
    return lambda: looking.box(looking.tubes(rail))[1, 0] > 34


def drive(rail):
    rail.driver_add("wire_rail.wire_diameter").driver.expression = "10"
    return lambda: looking.box(looking.tubes(rail))[1, 0] > 34


def hide(rail):
    rail.hide_set(True)
    return looking.tubes(rail).hide_get


def hide_from_renders(rail):
    rail.hide_render = True
    return lambda: looking.tubes(rail).hide_render


def rename(rail):
    rail.name = "Habitrail"
    return lambda: looking.tubes(rail).name == "Habitrail_Render"


def move_to_a_collection(rail):
    collection = bpy.data.collections.new("Rails")
    bpy.context.scene.collection.children.link(collection)
    collection.objects.link(rail)
    return lambda: looking.tubes(rail).name in collection.objects


def delete(rail):
    bpy.data.objects.remove(rail)
    return lambda: sorted(bpy.data.objects.keys()) == ["First", "Other"]


def delete_the_collider(rail):
    bpy.data.objects.remove(looking.collider(rail))
    return lambda: looking.collider(rail) is not None


def copy(rail):
    twin = rail.copy()
    bpy.context.scene.collection.objects.link(twin)
    return lambda: looking.tubes(twin) != looking.tubes(rail)


@pytest.mark.parametrize(
    "edit",
    [
        lengthen,
        thicken,
        drive,
        hide,
        hide_from_renders,
        rename,
        move_to_a_collection,
        delete,
        delete_the_collider,
        copy,
    ],
)
def test_an_edit_in_the_same_update_is_followed(settled, edit):
    add_other()
    is_followed = edit(settled)
    looking.update()
    assert is_followed()


def test_a_curve_that_becomes_a_rail_in_the_same_update_is_built(settled):
    curve = bpy.data.objects.new("Curve", settled.data.copy())
    bpy.context.scene.collection.objects.link(curve)
    looking.update()
    add_other()
    make_rail(bpy.context, curve)
    looking.update()
    assert looking.tubes(curve).data.polygons
