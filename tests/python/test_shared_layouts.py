"""Axles that users wrote before Jounce had whole axles, and a table of a trailing arm's points."""

import re

import pytest

from conftest import SHARED

CASES = SHARED.parent / "cases"


def without_lines(text, pattern):
    return re.sub(f"(?m)^({pattern}).*\n", "", text)


def as_solid_axle(text):
    """The left links go, and the rest get the stiffness without which five links cannot roll."""
    text = without_lines(text, "lowerl|upperl|lower_left|upper_left")
    text = text.replace("[parts]\n", '[parts]\nspanning = ["upright"]\nsingle = ["panhard"]\n')
    return text + "[links]\nlower.stiffness_N_per_mm = 3000\nupper.stiffness_N_per_mm = 3000\n"


def as_subframe(text):
    """The left mounts go, and the right ones take the car's axes."""
    mounts = 'mounts = [{ body = "subframe", point = "sf_f" }, { body = "subframe", point = "sf_r" }]'
    text = re.sub(r"\[bushings.sf_[fr]l\]\n.*\n?", "", without_lines(text, "sf_up|sf_fl|sf_rl"))
    return re.sub("(?m)^mounts = .*$", f'{mounts}\nspanning = ["subframe"]', text)


@pytest.mark.parametrize(
    ("name", "rewrite"),
    [
        ("integral2", str),
        ("outer-bush", str),
        ("solid", as_solid_axle),
        ("sub", as_subframe),
        ("sub-bushed", as_subframe),
    ],
)
def test_each_layout_solves_and_carries_its_weight(jounce, tmp_path, name, rewrite):
    (tmp_path / "axle.toml").write_text(rewrite((CASES / f"results/layouts/{name}.toml").read_text()))
    summary = jounce("analyze", tmp_path / "axle.toml", "--out", tmp_path / "out")
    assert summary["lock_ups"] == []
    assert summary["gradients"]["vertical_force_N"] == pytest.approx(3600)


def test_a_trailing_arm_with_two_camber_links_imports(jounce, tmp_path):
    jounce("import", CASES / "files/points/three-link.csv", "--out", tmp_path / "rear.toml")
    assert "trailing_pivot = [-520.0, 300.0, 340.0]" in (tmp_path / "rear.toml").read_text()
