"""The reports on tires, whole cars and design loads."""

import json
import shutil
import tomllib

import pytest
from pages import charts, columns, number, section, table

from conftest import ROOT

ROAD_CAR = ROOT / "examples/road-car"
RACE_CAR = ROOT / "examples/formula-student"


def test_each_line_of_combined_slip_is_labeled(show, run):
    labels = section(show(run("tire", ROAD_CAR / "tire.tir")), "Curves").locator(".annotation-text")
    assert [number(text.removesuffix(" deg")) for text in labels.all_text_contents()] == [-1, -2, -4, -8]


def test_missing_points_of_the_yaw_moment_diagram_are_counted_and_shade_nothing(show, run):
    page = show(run("handling", ROAD_CAR / "vehicle.toml"))
    diagram = charts(page, "Limits")[1]
    lines = [line["y"] for name, line in diagram["series"].items() if name.startswith("Steer")]
    missing = sum(line.count(None) for line in lines)
    assert len(lines) == 13
    assert f" {missing} of the 169 " in diagram["remark"] if missing else diagram["remark"] is None
    assert section(page, "Limits").locator(".shapelayer path").count() == 0


def test_a_drive_gives_its_extremes_in_words_and_replays(show, run):
    out = run("drive", ROAD_CAR / "vehicle.toml")
    page, roll = show(out), columns(out / "time.csv")["roll_deg"]
    shown = [number(text) for text in table(page, "Figures")["Roll (deg)"]]
    assert shown == pytest.approx([min(roll), max(roll)], abs=0.006)
    at_rest = page.locator(".replay svg").inner_html()
    page.locator(".replay input").fill(page.locator(".replay input").get_attribute("max"))
    assert page.locator(".replay svg").inner_html() != at_rest


def test_design_loads_stand_apart_from_their_cases(show, run):
    out = run("loads", ROOT / "examples/subframe/suspension.toml")
    page, parts = show(out), json.loads((out / "summary.json").read_text())["parts"]
    value, case = table(page, "Worst loads in the members")["tierod"][:2]
    worst = parts["tierod"]["tension_N"]
    assert (number(value), case) == (round(worst["value"]), worst["case"])
    assert page.locator(".linkage .corner").count() == 1


def test_an_optimized_car_shows_each_axle_in_its_own_packaging(show, run, tmp_path):
    study = shutil.copytree(RACE_CAR, tmp_path / "car") / "study.toml"
    region = '[rear.keep_out.sump]\nparts = ["tierod"]\nmin = [300, 0, 0]\nmax = [400, 150, 100]\n'
    study.write_text(study.read_text() + region)
    out = run("optimize", study)
    page = show(out, charts=False)
    for axle, regions in [("front", 0), ("rear", 1)]:
        best = tomllib.loads((out / f"best/{axle}.toml").read_text())["points"]["tierod_inner"]
        shown = table(page, f"Hard points, {axle}")["tierod_inner"][4:7]
        assert [number(text) for text in shown] == pytest.approx(best, abs=0.006)
        assert section(page, f"Gradients and linkage, {axle}").locator(".region").count() == regions


def test_a_cars_figures_have_their_labels_units_and_scatter(show, run):
    page = show(run("sensitivity", RACE_CAR / "study.toml"))
    titles = section(page, "Variables").locator("th.heat").all_text_contents()
    assert titles[0] == "Toe slope, front (parallel travel)" and "Roll gradient" in titles
    value, _, _, unit, *_ = table(page, "What moves each target")["handling.front_ride_frequency_hz"]
    assert (value, unit) == ("front.spring.rate_N_per_mm", "Hz per N/mm")
    page = show(run("tolerance", RACE_CAR / "study.toml", "--builds", 50))
    unit, wanted, *numbers = table(page, "Figures")["Ride frequency, front"]
    design, _, deviation, least, most = map(number, numbers)
    assert (unit, wanted) == ("Hz", "2.90 to 3.10") and least < design < most and deviation > 0
