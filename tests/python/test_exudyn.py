"""Jounce against Exudyn, on designs that are not among the stored references."""

import json
import re
import shutil
import sys
import tomllib

import numpy as np
import pytest

import exudyn_axle
import exudyn_reference
import layouts
from conftest import ROOT

REFERENCE = ROOT / "crates/suspension/tests/reference"


def exudyn_curves(suspension, folder):
    exudyn_reference.write_curves(layouts.load(suspension), folder)
    return read_curves(folder)


def read_curves(folder):
    return {path.stem: np.genfromtxt(path, delimiter=",", names=True) for path in folder.glob("*.csv")}


def assert_agree(found, expected, share=1e-4):
    assert found.keys() == expected.keys()
    for case, table in found.items():
        for name in table.dtype.names:
            column = expected[case][name]
            position = re.match("wheel_center|patch_[xyz]|(spring|damper)_length", name)
            largest = np.abs(column - (column[len(column) // 2] if position else 0)).max()
            allowed = max(share, 1e-3 if name.startswith("roll_center") else 0) * largest + 1e-5
            assert np.abs(table[name] - column).max() <= allowed, (case, name)


def count_bands_met(study, curves):
    count = 0
    for case, bands in tomllib.loads(study.read_text())["targets"].items():
        inputs = curves[case][exudyn_reference.INPUT_COLUMNS[exudyn_reference.SWEPT[case][0]]]
        for output, band in bands.items():
            lower, upper = (np.interp(inputs, band["at"], band[edge]) for edge in ("lower", "upper"))
            count += np.all((lower <= curves[case][output]) & (curves[case][output] <= upper))
    return count


def test_exudyn_confirms_every_band_of_the_best_design(jounce, tmp_path):
    study = ROOT / "examples/double-wishbone/study.toml"
    jounce("optimize", study, "--out", tmp_path / "run")
    assert count_bands_met(study, exudyn_curves(tmp_path / "run/best.toml", tmp_path / "exudyn")) == 14


# Exudyn on a car that differs from its file in every point, bushing, rate and the tire.
OTHER_CAR = """
import sys, tomllib
from pathlib import Path
sys.path.insert(0, {tools!r})
import numpy as np, exudyn_reference, layouts
rng = np.random.default_rng({seed})
file = tomllib.loads(Path(sys.argv[1]).read_text())
for name, point in file["points"].items():
    file["points"][name] = list(point + rng.uniform(-3, 3, 3))
for bushing in file["bushings"].values():
    bushing["stiffness_N_per_mm"] = list(bushing["stiffness_N_per_mm"] * rng.uniform(0.9, 1.3, 3))
file["spring"]["rate_N_per_mm"] *= rng.uniform(0.95, 1.05)
file["wheel"]["radius_mm"] *= rng.uniform(0.96, 1.0)
exudyn_reference.write_curves(layouts.expand(file), Path(sys.argv[2]))
"""


@pytest.mark.parametrize("seed", range(5))
def test_fit_meets_every_band_of_another_car_in_eight_calls_of_exudyn(jounce, tmp_path, seed):
    shutil.copytree(ROOT / "examples/double-wishbone", tmp_path, dirs_exist_ok=True)
    study, script, run = tmp_path / "study.toml", tmp_path / "car.py", tmp_path / "run"
    script.write_text(OTHER_CAR.format(tools=str(ROOT / "tools"), seed=seed))
    command = [sys.executable, "car.py", "suspension.toml", "."]
    study.write_text(f"{study.read_text()}[simulator]\ncommand = {json.dumps(command)}\n")
    summary = jounce("optimize", study, "--out", run)
    print("met after", summary["evaluations_to_meet_targets"], "of", summary["evaluations"], "calls")
    assert summary["evaluations_to_meet_targets"] <= 8 and summary["evaluations"] <= 16

    simulations = {(path / "suspension.toml").read_text(): path for path in (run / "simulations").iterdir()}
    assert len(simulations) == summary["evaluations"]
    assert count_bands_met(study, read_curves(simulations[(run / "best.toml").read_text()])) == 14
    jounce("analyze", run / "best.toml", "--out", tmp_path / "file")
    assert count_bands_met(study, read_curves(tmp_path / "file")) < 14, "the file alone would not do"


@pytest.mark.parametrize("name", sorted(path.name for path in REFERENCE.glob("*-[cr][oi]*")))
def test_moved_points_and_alignment_agree(jounce, tmp_path, name):
    rng = np.random.default_rng(list(name.encode()))
    head, tail = (REFERENCE / name / "suspension.toml").read_text().split("[wheel]")
    head = re.sub(r"(?<=[\[ ])-?\d+(?=[,\]])", lambda old: f"{int(old[0]) + rng.uniform(-12, 12):.2f}", head)
    tail = tail.replace("toe_deg = 0.0", "toe_deg = 0.4").replace("camber_deg = 0.0", "camber_deg = -2.5")
    suspension = tmp_path / "suspension.toml"
    suspension.write_text(f"{head}[wheel]{tail}".replace("samples = 21", "samples = 13"))
    jounce("analyze", suspension, "--out", tmp_path / "jounce")
    assert_agree(read_curves(tmp_path / "jounce"), exudyn_curves(suspension, tmp_path / "exudyn"))


def rear_pull_rod(text):
    text = text.replace('pushrod_outer = "lca"', 'pushrod_outer = "uca"\ntierod_inner = "lca"\n#')
    for old, new in [
        ("[0, 660, 185]", "[20, 620, 425]"),
        ("[0, 350, 590]", "[0, 320, 130]"),
        ("270, 530]", "270, 190]"),
    ]:
        text = text.replace(old, new)
    text = text.replace("[0, 275, 635]", "[0, 330, 250]").replace("[0, -40, 620]", "[0, 320, 560]")
    return 'axle = "rear"\n' + text.replace("travel_rack_mm", "#").replace("-120, 285, 215", "-120, 450, 200")


@pytest.mark.parametrize(
    ("example", "change"),
    [
        *[(name, str) for name in ("macpherson", "five-link", "trailing-arm", "camber-links")],
        *[(name, str) for name in ("semi-trailing-arm", "integral-link", "double-pivot-strut")],
        ("subframe", str),
        ("solid-axle", str),
        ("push-rod", rear_pull_rod),
    ],
)
def test_the_examples_agree_with_a_whole_axle(jounce, tmp_path, example, change):
    text = change((ROOT / "examples" / example / "suspension.toml").read_text())
    assert_axles_agree(jounce, tmp_path, text)


def assert_axles_agree(jounce, folder, text, share=1e-4):
    suspension = folder / "suspension.toml"
    suspension.write_text(text.replace("samples = 21", "samples = 6"))
    jounce("analyze", suspension, "--out", folder / "jounce")
    exudyn_axle.write_curves(suspension, folder / "exudyn")
    for ours, theirs in [("", ""), ("more", ""), ("left", "left")]:
        assert_agree(read_curves(folder / "jounce" / ours), read_curves(folder / "exudyn" / theirs), share)


def with_a_left_corner(path):
    """A file's text, with each point of the left corner off by up to 3 mm, unless it has a left corner."""
    text = path.read_text()
    file, rng = tomllib.loads(text), np.random.default_rng(list(path.parent.name.encode()))
    # The axle has only one of these, and a beam in Exudyn is straight from end to end.
    shared = re.compile("panhard|crank|watt|t_bar_pivot|heave_spring|beam_end" + "|upper" * ("watt" in text))
    if "left" not in file:
        text += "\n[left.points]\n"
        for name, point in file["points"].items():
            text += "" if shared.match(name) else f"{name} = {(point + rng.uniform(-3, 3, 3)).tolist()}\n"
    return text


AXLES = [REFERENCE / name for name in ("front-subframe", "heave-spring", "t-bar", "solid-watt")] + [
    ROOT / "examples" / name
    for name in (
        *("subframe", "solid-axle", "twist-beam"),
        *("integral-link", "semi-trailing-arm", "camber-links", "double-pivot-strut"),
    )
]


def share_for(folder):
    """Jounce lumps each half of a twist beam into one set of springs, and Exudyn has beam elements."""
    return 1e-2 if folder.name == "twist-beam" else 1e-4


@pytest.mark.parametrize("folder", AXLES, ids=lambda folder: folder.name)
def test_unequal_corners_agree(jounce, tmp_path, folder):
    assert_axles_agree(jounce, tmp_path, with_a_left_corner(folder / "suspension.toml"), share_for(folder))


@pytest.mark.parametrize("folder", AXLES, ids=lambda folder: folder.name)
def test_combined_loads_on_unequal_corners_agree(jounce, tmp_path, folder):
    """Exudyn holds the wheels at the travels that Jounce finds, and must get the given vertical forces."""
    text = re.sub(r"(?s)\[loads\..*?(?=\[left|$)", "", with_a_left_corner(folder / "suspension.toml"))
    axle, rng = exudyn_axle.Axle(tomllib.loads(text)), np.random.default_rng(list(folder.name.encode()))
    # For each wheel: its rise, the force at the patch, the force at the center, and a couple in N mm.
    inputs = rng.uniform(-1, 1, (2, 9)) * [0, 2500, 2500, 1500, 500, 300, 5e4, 1e5, 5e4]
    rack = 15.0 if axle.corners[0].model["steered"] else 0.0
    for table, wheel, weights in zip(("all", "all.left"), inputs, (1.25, 0.9), strict=True):
        text += f"""
            [loads.{table}]
            vertical_g = {weights}
            longitudinal_N = {wheel[1]}
            lateral_N = {wheel[2]}
            center_N = {wheel[3:6].tolist()}
            couple_Nm = {(wheel[6:] / 1000).tolist()}
            {f"rack_mm = {rack}" if rack and table == "all" else ""}"""
    (tmp_path / "suspension.toml").write_text(text)
    corners = jounce("loads", tmp_path / "suspension.toml", "--out", tmp_path / "loads")["corners"]

    inputs[:, 0] = [corner["travel_mm"] for corner in corners]
    solved = axle.follow(np.outer(np.linspace(0, 1, 12), [*inputs.ravel(), rack]))[-1]
    for ours, corner, (_, values) in zip(corners, axle.corners, solved, strict=True):
        theirs = corner.wheel_outputs(values)
        for name, size in [("vertical_force_N", 0), ("toe_deg", 1), ("camber_deg", 1)]:
            share = share_for(folder)
            assert ours[name] == pytest.approx(theirs[name], rel=share, abs=share * size), name
