"""Exporting a rail without one that it is linked with."""

import bpy
import numpy as np
import pytest

from wire_rail.exchange.targets import Options
from wire_rail.exchange.vpx.export import export_to_table
from wire_rail.scene.state import forget
from wire_rail.tests.exchange.exporting import reimported, remarks
from wire_rail.tests.exchange.ramps import HANDOVER, shot
from wire_rail.tests.exchange.whole_tables import build_table
from wire_rail.tests.scene.looking import select, update

pytestmark = pytest.mark.usefixtures("scene")


def test_a_ramp_alone_has_the_throat_that_it_has_with_its_rail(tmp_path):
    ramp, rail = shot()

    def corners(*rails):
        found = reimported(tmp_path, "GLTF", *rails, two_sided=False).colliders
        points = np.vstack([each.reshape(-1, 3) for each in found.values()])
        return points[np.linalg.norm(points - HANDOVER, axis=1) < 200]

    alone, together = corners(ramp), corners(ramp, rail)
    assert len(alone) > 100
    assert np.linalg.norm(alone[:, None] - together, axis=2).min(axis=1).max() < 0.5


def test_a_ramp_that_follows_a_disabled_rail_has_its_throat(tmp_path):
    ramp, rail = shot()
    select(rail, ramp)
    bpy.ops.wire_rail.connect()
    before = reimported(tmp_path, "GLTF", ramp).colliders
    rail.hide_viewport = True
    update()
    forget([rail.session_uid])
    after = reimported(tmp_path, "GLTF", ramp).colliders
    np.testing.assert_allclose(*after.values(), *before.values(), atol=0.01)


def test_a_joint_that_lacks_a_rail_gets_a_warning(tmp_path):
    ramp, rail = shot()
    [warning] = remarks([ramp], tmp_path, "GLTF")
    assert 'hop where it meets "Drop". Export the two together' in warning
    assert remarks([ramp, rail], tmp_path, "GLTF") == []


@pytest.mark.parametrize("with_branch", [False, True])
def test_half_a_junction_in_a_table_gets_a_warning(rail, tmp_path, with_branch):
    bpy.ops.wire_rail.branch()
    rails, table = [rail, *[bpy.context.object] * with_branch], build_table(tmp_path / "table.vpx")
    delivery = export_to_table(bpy.context, rails, table, table, Options("VPX"))
    assert any("is left out" in each.cause for each in delivery.remarks[rail]) != with_branch
