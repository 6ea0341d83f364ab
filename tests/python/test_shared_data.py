"""Other people's files, which are not in the repository: ../shared/data, or JOUNCE_SHARED/data."""

import csv
import tomllib
from pathlib import Path

import pytest

from conftest import SHARED

GEOMETRY = SHARED / "geometry"
CORNERS = ["front-left", "front-right", "rear-left", "rear-right"]

# Each file's layout (none if it has its own parts), its suspensions, and words of its conclusions.
EXPECTED = {
    "baja_rear_hardpoints.csv": ("double_wishbone", [""], "millimeters, though the file says inches"),
    "carro_formula.csv": ("double_wishbone", CORNERS, "x forward, y left, z up"),
    "optimumk_export.xlsx": ("push_rod", ["front", "rear"], "x forward, y left, z up"),
    "HMMWV_DoubleWishboneFront_bushings.json": (None, ["front-left"], "one bushing"),
    "MacPhersonStrut.json": ("macpherson", ["left"], "in meters"),
    "Sedan_DoubleWishbone.json": ("double_wishbone", ["left"], "left-hand corner"),
    "for_preload.spr": ("double_wishbone", [""], "linear"),
    "spring_125kN.spr": ("double_wishbone", [""], "125000 N/mm"),
}


@pytest.fixture
def imported(jounce, tmp_path):
    """Imports a file, and gives each suspension's summary with its values and its state at rest."""

    def run(name):
        suspensions = jounce("import", GEOMETRY / name, "--out", tmp_path / "car.toml")["suspensions"]
        for index, suspension in enumerate(suspensions):
            folder = tmp_path / f"analysis-{index}"
            jounce("analyze", suspension["file"], "--out", folder)
            rows = list(csv.DictReader((folder / "parallel_travel.csv").read_text().splitlines()))
            suspension["rest"] = {key: float(value) for key, value in rows[len(rows) // 2].items()}
            suspension["values"] = tomllib.loads(Path(suspension["file"]).read_text())
        return suspensions

    return run


def test_every_file_has_an_expectation():
    assert {path.name for path in GEOMETRY.iterdir() if not path.name.startswith("LICENSE")} == set(EXPECTED)


@pytest.mark.parametrize("name", EXPECTED)
def test_a_file_imports_analyzes_and_survives_an_export(name, imported, jounce, tmp_path):
    layout, corners, conclusion = EXPECTED[name]
    suspensions = imported(name)
    assert [suspension["corner"] for suspension in suspensions] == corners
    for index, suspension in enumerate(suspensions):
        text = Path(suspension["file"]).read_text()
        assert suspension["values"].get("layout") == layout
        assert any(conclusion in line for line in suspension["conclusions"])
        assert text.count("# assumed") == len(suspension["assumed"]) > 0
        # Wrong axes, or a rod on the wrong body, would show in these.
        rest = suspension["rest"]
        assert -1 < rest["caster_deg"] < 10 and 0 <= rest["kingpin_inclination_deg"] < 15
        assert 0.3 < rest["motion_ratio"] < 1.2 and abs(rest["scrub_radius_mm"]) < 120
        for kind in ["csv", "xlsx", "adams"]:
            out = tmp_path / f"{kind}-{index}"
            options = ["--format", kind, "--axes", "iso", "--units", "in", "--with-values", "--out", out]
            jounce("import", jounce("export", suspension["file"], *options)["file"], "--out", out / "a.toml")
            assert tomllib.loads((out / "a.toml").read_text()) == tomllib.loads(text)


def test_the_baja_toe_link_is_on_the_upper_arm(imported):
    (rear,) = imported("baja_rear_hardpoints.csv")
    assert rear["values"]["axle"] == "rear"
    assert rear["values"]["attachments"] == {"tierod_inner": "uca", "spring_lower": "lca"}
    # With the spindle's camber, the assumed radius puts the tire on the table's ground.
    assert rear["rest"]["camber_deg"] == pytest.approx(-2, abs=0.001)
    assert rear["rest"]["patch_z_mm"] == pytest.approx(0, abs=1)


def test_each_formula_corner_stands_on_its_own_patch(imported):
    with (GEOMETRY / "carro_formula.csv").open() as file:
        patches = [row for row in csv.DictReader(file) if row["point"] == "CONTACT_PATCH"]
    for suspension, patch in zip(imported("carro_formula.csv"), patches, strict=True):
        found = [suspension["rest"][f"patch_{axis}_mm"] for axis in "xyz"]
        assert found == pytest.approx([-float(patch["x_mm"]), abs(float(patch["y_mm"])), 0], abs=1e-6)
        assert not any("wheelbase" in line or "radius" in line for line in suspension["assumed"])


def test_the_optimumkinematics_rods_are_on_their_stated_arms(imported):
    front, rear = imported("optimumk_export.xlsx")
    assert front["values"]["attachments"] == {"pushrod_outer": "uca"}
    assert rear["values"]["attachments"] == {"pushrod_outer": "lca", "tierod_inner": "chassis"}
    assert front["rest"]["toe_deg"] < 0 < rear["rest"]["toe_deg"]
    for axle in (front, rear):
        assert axle["rest"]["motion_ratio"] == pytest.approx(1, abs=0.03)
        assert all(line.startswith(("load_cases.", "spring.corner_weight")) for line in axle["assumed"])
