"""A student team's wishbones of tubes on rod ends."""

import pytest

import jounce
from conftest import SHARED


@pytest.mark.filterwarnings("ignore::jounce.JounceWarning")
def test_both_pickups_of_the_lower_arm_share_the_braking_force():
    analysis = jounce.Suspension(SHARED.parent / "cases/results/race-car/fs-loads.toml").analyze()
    braking = analysis.table("loads/longitudinal_force").iloc[-1]
    assert [braking.lca_front_x_N, braking.lca_rear_x_N] == pytest.approx([2620, 1800], rel=0.01)
