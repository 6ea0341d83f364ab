"""A student team's study, restated with slopes, figures and rules."""

import csv
import json
import math
import tomllib
from itertools import pairwise

import pytest

from conftest import SHARED

SUSPENSION = SHARED.parent / "cases/results/race-car/fs-front.toml"
STUDY = f"""suspension = {json.dumps(str(SUSPENSION))}
rim = {{ radius_mm = 118, width_mm = 178, clearance_mm = 8 }}
ball_joints.tierod_outer.max_deg = 15
tolerances = {{ distribution = "normal", points = 0.3 }}
rules.rocker = {{ coplanar = ["pushrod_outer", "pushrod_inner", "spring_lower", "spring_top"], \
normal = ["rocker_front", "rocker_rear"] }}
rules.damper = {{ fixed_length = ["spring_lower", "spring_top"] }}
[variables]
"points.lca_front, lca_rear, uca_front, uca_rear" = {{ within = [0, 15, 20] }}
"points.lca_outer, uca_outer" = {{ within = 15 }}
"points.tierod_inner, tierod_outer" = {{ within = [10, 15, 20] }}
"points.pushrod_outer, pushrod_inner, spring_lower, spring_top" = {{ within = [0, 15, 15] }}
"spring.rate_N_per_mm" = {{ min = 20, max = 60 }}
"anti_roll_bar.rate_Nm_per_deg" = {{ min = 0.5, max = 10 }}
[targets]
parallel_travel.toe_deg.slope = {{ lower = -0.002, upper = 0.002, must = true }}
gradients.roll_camber_deg_per_deg = {{ lower = 0.6, upper = 0.7 }}
body_roll.roll_center_height_mm = {{ lower = 25, upper = 40 }}
body_roll.roll_center_lateral_mm = {{ lower = -60, upper = 60 }}
steering.ackermann_pct = {{ lower = 40, upper = 65 }}
parallel_travel.anti_dive_pct = {{ lower = 15, upper = 30 }}
parallel_travel.motion_ratio = {{ at = [-25, 25], lower = [0.90, 1.00], upper = [0.94, 1.04] }}
parallel_travel.scrub_radius_mm = {{ lower = 10, upper = 25 }}
parallel_travel.caster_trail_mm = {{ lower = 12, upper = 25 }}
gradients.wheel_rate_N_per_mm = {{ lower = 26, upper = 28 }}
gradients.roll_stiffness_Nm_per_deg = {{ lower = 480, upper = 520 }}
"""


def test_the_study_is_met_in_25_lines(jounce, run, tmp_path):
    assert len(STUDY.splitlines()) <= 25
    (tmp_path / "study.toml").write_text(STUDY)
    found = jounce("optimize", tmp_path / "study.toml", "--out", tmp_path / "run")
    assert found["targets_met"] == 11 and found["feasible"]

    best = (tmp_path / "run/best.toml").read_text()
    before, after = (tomllib.loads(text)["points"] for text in (SUSPENSION.read_text(), best))
    lengths = [math.dist(points["spring_lower"], points["spring_top"]) for points in (before, after)]
    assert lengths[1] == pytest.approx(lengths[0], abs=1e-6) and after["spring_top"] != before["spring_top"]

    (tmp_path / "dense.toml").write_text(best + "samples = 201\n")
    table = (run("analyze", tmp_path / "dense.toml") / "parallel_travel.csv").read_text(encoding="utf-8-sig")
    toe = [float(row["toe_deg"]) for row in csv.DictReader(table.splitlines())]
    assert max(abs(after - before) for before, after in pairwise(toe)) / 0.25 <= 0.002
