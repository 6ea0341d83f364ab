"""The reports on comparisons and tolerances."""

import csv
import json
import re
import signal
import subprocess
import time
import tomllib

import pytest
from pages import (
    EXAMPLE,
    charts,
    edited,
    markers,
    number,
    records,
    section,
    table,
)

from conftest import JOUNCE, ROOT, settle


def test_a_comparison_draws_the_pooled_table(show, run):
    out = run("compare", EXAMPLE / "study.toml", "--evaluations", 1000, "--seeds", 2)
    page, pooled = show(out), list(csv.DictReader((out / "designs.csv").read_text("utf-8-sig").splitlines()))
    levels, boxes = charts(page, "Optimality")[0], charts(page, "Hard points")
    methods = list(table(page, "Verdict"))
    assert methods == list(levels["series"]) == ["fit", "morl-db", "kemoga", "spheres", "random"]
    assert section(page, "Optimality").locator(".barlayer .point").count() >= 5
    for method in methods:
        rows, bars = [row for row in pooled if row["method"] == method], levels["series"][method]
        assert sum(bars["y"]) == sum(row["k"] != "-1" for row in rows)
        assert bars["y"] == [sum(int(row["k"]) == k for row in rows) for k in bars["x"]]
        drawn = boxes[0]["series"][method]["x"]
        assert drawn == pytest.approx([float(row[f"points.{boxes[0]['title']}.x"]) for row in rows[:50]])
    assert [list(chart["series"]) for chart in charts(page, "Curves")] == 14 * [["Band", "Before", *methods]]
    assert len(boxes) == 16 and table(page, "Effort")["Designs simulated"][1:] == 4 * ["1,000"]


def test_an_interrupted_comparison_of_an_outside_model_is_written_and_resumes(show, jounce, tmp_path):
    command = ["compare", ROOT / "examples/coil-spring/study.toml", "--out", tmp_path / "out"]
    command += ["--methods", "kemoga,random", "--evaluations", "40"]
    stored = tmp_path / "out/evaluations.jsonl"
    with subprocess.Popen([JOUNCE, *command, "--seeds", "100"]) as process:
        while process.poll() is None and (not stored.exists() or stored.read_text().count("\n") < 90):
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 1
    page = show(tmp_path / "out")
    assert "Stopped early" in section(page, "Verdict").inner_text()
    assert list(charts(page, "Front")[0]["series"]) == ["kemoga", "random"]
    before = stored.read_text()
    assert jounce(*command, "--seeds", 1, "--resume")["stopped"] is None
    assert stored.read_text() == before


def test_the_heat_map_shows_the_ranked_table(run, show):
    out = run("sensitivity", EXAMPLE / "study.toml")
    page, ranked = show(out), records(out / "sensitivity.csv")
    shown = table(page, "Variables")
    assert list(shown) == list(dict.fromkeys(row["value"] for row in ranked if row["over_range"]))
    for row in ranked:
        if row["over_range"] and row["target"] == "parallel_travel.toe_deg":
            text = re.search("[\N{MINUS SIGN}0-9.]+", shown[row["value"]][0])[0]
            assert number(text) == pytest.approx(float(row["over_range"]), abs=0.051)
    color = (
        section(page, "Variables")
        .locator("td.heat")
        .first.evaluate("cell => getComputedStyle(cell).backgroundColor")
    )
    red, _, blue, opacity = map(float, re.findall("[0-9.]+", color))
    assert opacity == 0.8 and (red > blue) == (float(ranked[0]["rate"]) > 0)
    idle = section(page, "Tolerances").locator(".prose", has_text="round to 0.00").all_inner_texts()
    assert len(table(page, "Tolerances")) + "".join(idle).count("points.") == 33
    value, at, rate, unit, *_ = table(page, "What moves each target")["parallel_travel.toe_deg"]
    [row] = [row for row in ranked if (row["value"], row["target"]) == (value, "parallel_travel.toe_deg")]
    assert number(at.removesuffix(" mm")) == float(row["at"]) and at.endswith(" mm")
    assert (number(rate), unit) == (pytest.approx(float(row["rate"]), rel=5e-3), "deg per mm")
    assert page.evaluate(
        "[...document.querySelectorAll('.table')].every(card => card.scrollWidth <= card.clientWidth)"
    )


def test_envelopes_and_yields_are_those_of_the_tables(run, optimized, show):
    out = run("tolerance", EXAMPLE / "study.toml", "--design", optimized / "best.toml", "--builds", 3000)
    page, envelopes = show(out), records(out / "envelopes.csv")
    drawn = charts(page, "Envelopes")
    assert [chart["drawn"] for chart in drawn] == [4] * 14
    for index, chart in enumerate(drawn):
        own = envelopes[21 * index :][:21]
        outline = [float(row["least"]) for row in own] + [float(row["most"]) for row in reversed(own)]
        assert chart["series"]["All builds"]["y"] == pytest.approx(outline, rel=1e-6)
    together, *each = records(out / "yield.csv")
    assert section(page, "Verdict").locator("strong").first.inner_text() == f"{float(together['yield']):.2%}"
    shown = table(page, "Yields")
    assert [shown[row["target"]][1] for row in each] == [f"{float(row['yield']):.2%}" for row in each]
    assert shown["parallel_travel.toe_deg"][3].endswith(" mm")


def test_the_highest_yield_is_a_design_to_tick(run, show):
    out = run("optimize", EXAMPLE / "study.toml", "--maximize-yield")
    page, found = show(out), json.loads((out / "summary.json").read_text())["highest_yield"]
    figures = [
        float(text[:-1]) / 100 for text in section(page, "Yield").locator("strong").all_inner_texts()[:3]
    ]
    assert figures == pytest.approx(
        [found[key]["yield"]["share"] for key in ("optimized", "best", "best_centered")], abs=1e-4
    )
    page.get_by_label("Highest yield").check()
    settle(page)
    assert all("Highest yield" in chart["series"] for chart in charts(page, "Curves"))


@pytest.mark.parametrize("command", [["sensitivity"], ["tolerance", "--builds", 100]])
def test_a_report_names_its_design_and_says_how_it_ranks(run, optimized, show, command):
    design = optimized / "best.toml"
    page = show(run(*command, EXAMPLE / "study.toml", "--design", design), charts="tolerance" in command)
    text = page.locator("body").inner_text()
    assert "Design: best.toml" in text and str(optimized) not in text
    assert "whole design range" in text and "most at risk" in text
    shown = table(page, "The design's values")["points.lca_front"][0]
    expected = tomllib.loads(design.read_text())["points"]["lca_front"]
    assert [number(part[2:]) for part in shown.split(", ")] == pytest.approx(expected, abs=5e-4)


@pytest.mark.parametrize("travel", ["[-80, 70]", "[-1, 63.3]", "[0, 50]"])
def test_the_slider_opens_at_the_design_position_of_an_uneven_sweep(run, show, tmp_path, travel):
    rigid = ROOT / "crates/suspension/tests/reference/double-wishbone-rigid/suspension.toml"
    file = edited(rigid, tmp_path / "car.toml", parallel_travel_mm=travel)
    points = markers(show(run("analyze", file), charts=False))
    for name, place in tomllib.loads(file.read_text())["points"].items():
        assert points[name][1] == pytest.approx(place, abs=0.051)
