"""The reports of `analyze` and `optimize`."""

import json
import math
import re
import shutil
import signal
import subprocess
import tomllib

import pytest
from pages import CASES, EXAMPLE, REFERENCE, charts, columns, edited, markers, number, section, slide, table

from conftest import JOUNCE, settle


def bands_met(page):
    """What each verdict that is shown says."""
    return page.locator(".verdict:visible .card:first-child strong").all_inner_texts()


def test_curves_stand_against_their_bands(show, run, optimized):
    before = run("analyze", EXAMPLE / "suspension.toml")
    after = run("analyze", optimized / "best.toml")
    summary = json.loads((optimized / "summary.json").read_text())
    bands = tomllib.loads((EXAMPLE / "study.toml").read_text())["targets"]
    page = show(optimized)
    targets, met_before = table(page, "Targets"), 0
    for chart, (name, best) in zip(charts(page, "Curves"), summary["objectives"].items(), strict=True):
        case, output = name.split(".")
        band, *lines = chart["series"].values()
        assert chart["drawn"] == 3
        lower, upper = band["y"][:21], band["y"][:20:-1]
        assert lower[::10] == pytest.approx(bands[case][output]["lower"])
        assert upper[::10] == pytest.approx(bands[case][output]["upper"])
        for line, folder, verdict in zip(lines, [before, after], targets[name][::3], strict=True):
            curve = columns(folder / f"{case}.csv")[output]
            assert line["y"] == pytest.approx(curve, rel=1e-6, abs=1e-6)
            inside = all(low <= y <= high for low, y, high in zip(lower, curve, upper, strict=True))
            assert verdict == ("met" if inside else "not met")
        assert number(targets[name][5]) == pytest.approx(best["value"], abs=6e-4)
        met_before += targets[name][0] == "met"
    assert bands_met(page) == [f"{summary['targets_met']} of 14", f"{met_before} of 14"]
    for column, folder in [(1, before), (2, after)]:
        gradients = json.loads((folder / "summary.json").read_text())["gradients"].values()
        shown = [number(row[column]) for row in table(page, "Gradients and linkage").values()]
        assert shown == pytest.approx(list(gradients), abs=6e-4)
    (lowest,) = charts(page, "Convergence")[1]["series"].values()
    assert lowest["x"][-1] == summary["evaluations"]
    assert lowest["y"][-1] == pytest.approx(summary["lowest_mean_objective"])


def test_another_choice_replaces_the_best_everywhere(show, optimized):
    page = show(optimized)
    page.locator(".layers input").nth(1).uncheck()
    page.locator(".layers label", has_text=re.compile("least moved", re.IGNORECASE)).check()
    settle(page)
    assert "least moved" in list(charts(page, "Curves")[0]["series"])[2].lower()
    given = tomllib.loads((EXAMPLE / "suspension.toml").read_text())["points"]
    chosen = tomllib.loads((optimized / "least-moved.toml").read_text())["points"]
    points = table(page, "Hard points")
    for name in ["lca_front", "uca_outer", "tierod_inner"]:
        expected = [*chosen[name], math.dist(given[name], chosen[name])]
        assert [number(text) for text in points[name][4:]] == pytest.approx(expected, abs=0.006)
    assert markers(page)["tierod_inner"][1] == pytest.approx(chosen["tierod_inner"], abs=0.06)


def test_parallel_coordinates_filter_the_rows_of_the_table(show, optimized):
    means = columns(optimized / "designs.csv")["mean_objective"]
    page = show(optimized)
    assert page.locator(".parallel .rows path").count() == 2 * len(means)
    handle = page.locator(".parallel .handle").nth(2)
    handle.scroll_into_view_if_needed()
    box = handle.bounding_box()
    page.mouse.move(box["x"] + 10, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + 10, box["y"] + box["height"])
    page.mouse.up()
    rows = [row + 1 for row, mean in enumerate(means) if mean <= (min(means) + max(means)) / 2]
    text = page.locator(".parallel output").inner_text()
    assert text.startswith(f"{len(rows)} of the {len(means)} designs in designs.csv, with the id {rows[0]}")


def test_the_verdict_follows_the_ticks(show, optimized):
    lowest = json.loads((optimized / "summary.json").read_text())["choices"]["lowest mean"]
    assert lowest["targets_met"] < 14
    page = show(optimized)
    for box in page.locator(".layers input").all():
        box.uncheck()
    page.locator(".layers label", has_text=re.compile("lowest mean", re.IGNORECASE)).check()
    settle(page)
    assert bands_met(page) == [f"{lowest['targets_met']} of 14"]
    assert page.locator(".verdict:visible .notice.bad").count() == 14 - lowest["targets_met"]


def test_a_picked_design_is_shown_and_saved_as_a_suspension_file(show, run, optimized, tmp_path):
    designs, page = columns(optimized / "designs.csv"), show(optimized)
    page.locator(".pick select").select_option("7")
    expected = [designs[f"points.uca_outer.{axis}"][designs["id"].index(7)] for axis in "xyz"]
    shown = table(page, "Top designs")["points.uca_outer"]
    assert [number(text) for text in shown[:3]] == pytest.approx(expected, abs=1e-3)
    assert page.locator(".parallel .picked").first.get_attribute("d")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as a file").click()
    file = tmp_path / download.value.suggested_filename
    download.value.save_as(file)
    assert file.name == "design-7.toml"
    assert tomllib.loads(file.read_text())["points"]["uca_outer"] == expected
    run("analyze", file)


def test_constraints_show_their_requirement_gap_and_margin(show, run):
    out = run("optimize", EXAMPLE.parent / "macpherson/study.toml")
    constraints, page = json.loads((out / "summary.json").read_text())["constraints"], show(out)
    rows = table(page, "Constraints")
    assert list(rows) == list(constraints)
    active = [own["active"] for own in constraints.values()]
    assert active == sorted(active, reverse=True)
    rule = "tierod clear of the rim in steering"
    required, *_, gap, margin = rows[rule]
    assert required == "at least 10 mm" and gap.endswith(" mm")
    assert number(gap[:-3]) == pytest.approx(10 + number(margin[:-3]), abs=0.06)
    assert number(gap[:-3]) == pytest.approx(constraints[rule]["value"], abs=0.06)
    assert f"{len(rows)} of {len(rows)}" in page.locator(".verdict:visible").first.inner_text()


def test_the_rim_and_a_keep_out_are_drawn_where_the_study_puts_them(show, run):
    study = EXAMPLE.parent / "macpherson/study.toml"
    tables, page = tomllib.loads(study.read_text()), show(run("optimize", study), charts=False)
    rim, shaft = tables["rim"], tables["keep_out"]["drive_shaft"]

    def box(selector):
        """In the front view: the y and z of a shape's middle, and its width and height, in mm."""
        scale = page.locator(".linkage .scale").evaluate("bar => bar.getBBox().width / 100")
        shape = page.locator(selector).last
        x, y, width, height = shape.evaluate("s => ['x', 'y', 'width', 'height'].map(k => s.getBBox()[k])")
        (left, top), center = markers(page)["wheel_center"]
        middle = [center[1] - (x + width / 2 - left) / scale, center[2] - (y + height / 2 - top) / scale]
        return [*middle, width / scale, height / scale]

    page.get_by_role("button", name="Front").click()
    for share in [0, 1]:
        slide(page, share)
        assert box(".rim")[:2] == pytest.approx(markers(page)["wheel_center"][1][1:], abs=1)
        # Camber and toe make the rim look a little larger.
        assert box(".rim")[2:] == pytest.approx([rim["width_mm"], 2 * rim["radius_mm"]], abs=20)
        assert box(".region .edges") == pytest.approx([425, 307.5, 350, 5 + 2 * shaft["radius_mm"]], abs=1.5)
    assert "keep out: drive_shaft" in page.locator(".linkage text").all_text_contents()
    page.get_by_label("Packaging").uncheck()
    assert page.locator(".rim, .region").count() == 0


def test_a_missed_band_and_variables_at_their_bounds_are_named(show, run, tmp_path):
    shutil.copy(EXAMPLE / "suspension.toml", tmp_path)
    (tmp_path / "study.toml").write_text("""suspension = "suspension.toml"
        variables."spring.rate_N_per_mm" = { min = 110, max = 120 }
        [targets.parallel_travel.wheel_rate_N_per_mm]
        at = [-60, 60]
        lower = [60, 60]
        upper = [70, 70]""")
    page = show(run("optimize", tmp_path / "study.toml"))
    assert "Not met: parallel_travel.wheel_rate" in page.locator(".notice.bad:visible").inner_text()
    row = table(page, "Variables")["spring.rate_N_per_mm"]
    assert row[3:] == ["100.00", "\N{EN DASH}", "outside", "120.00", "20.00", "at upper"]


def test_an_early_stop_and_a_start_that_locks_up_are_told(show, tmp_path):
    locks = REFERENCE / "locks-in-rebound.toml"
    edited(locks, tmp_path / "suspension.toml")
    (tmp_path / "study.toml").write_text("""suspension = "suspension.toml"
        variables."points.uca_outer" = { within = 60 }
        targets.parallel_travel.toe_deg = { at = [-80, 80], lower = [-1, -1], upper = [1, 1] }""")
    command = [JOUNCE, "optimize", tmp_path / "study.toml", "--out", tmp_path / "out"]
    command += ["--method", "morl-db", "--evaluations", "5000000"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        process.stderr.readline()
        process.send_signal(signal.SIGINT)
        process.communicate()
    page = show(tmp_path / "out")
    notices = section(page, "Verdict").inner_text()
    assert "Stopped early (interrupted)" in notices and "Before the search: lock-up" in notices
    assert charts(page, "Curves")[0]["remark"] == "Gap before: lock-up."
    assert table(page, "Targets")["parallel_travel.toe_deg"][:2] == ["not met", "undefined"]


def test_a_lock_up_comes_first_and_leaves_gaps(show, run):
    out = run("analyze", REFERENCE / "locks-in-rebound.toml", status=1)
    page = show(out)
    notice = page.locator("section").first.locator(".notice").first
    assert notice.inner_text().startswith("Lock-up in parallel_travel at -6")
    outputs = {label: cells[0] for label, cells in table(page, "Definitions").items()}
    for case in CASES:
        written = columns(out / f"{case}.csv") | columns(out / f"more/{case}.csv")
        drawn = charts(page, case.replace("_", " ").capitalize())
        assert len(drawn) == len(written) - 4
        for chart in drawn:
            curve = written[outputs[chart["title"]]]
            assert chart["series"][chart["title"]]["y"] == pytest.approx(curve)
            assert chart["drawn"] == 1
            assert chart["remark"] == ("Gap: lock-up" if None in curve else None)
    slide(page, 0)
    assert page.locator(".linkage .corner").count() == 0
    assert "Lock-up" in page.locator(".linkage .locked").text_content()


def test_parallel_arms_leave_gaps_and_a_rigid_model_looks_flat(show, run, tmp_path):
    arms = {
        f"{arm}_{point}": [x, y, z]
        for arm, z in [("lca", 150), ("uca", 550)]
        for point, x, y in [("front", 100, 400), ("outer", 267, 700), ("rear", 450, 400)]
    }
    rod = {"tierod_inner": [420, 400, 330], "tierod_outer": [420, 700, 330]}
    rigid = REFERENCE / "double-wishbone-rigid/suspension.toml"
    file = edited(rigid, tmp_path / "parallel.toml", **arms, **rod)
    page = show(run("analyze", file))
    remarks = {chart["title"]: chart["remark"] for chart in charts(page, "Opposite travel")}
    assert remarks["Roll center height"] == "Gap: parallel force lines"
    assert table(page, "Gradients and linkage")["Roll center height"] == ["mm", "undefined"]
    for chart in charts(page, "Lateral force"):
        assert chart["range"][1] - chart["range"][0] >= 0.005


@pytest.mark.parametrize(
    "name",
    ["double-wishbone-compliant", "five-link-compliant", "macpherson-compliant", "push-rod-rigid"],
)
def test_the_slider_moves_the_linkage_as_the_table_says(show, run, tmp_path, name):
    source = REFERENCE / name / "suspension.toml"
    file = edited(source, tmp_path / "car.toml", toe_deg=2, camber_deg=-3)
    out = run("analyze", file)
    travel, page = columns(out / "parallel_travel.csv"), show(out, charts=False)
    assert set(markers(page)) == {*tomllib.loads(file.read_text())["points"], "contact patch"}
    for row in [0, 20]:
        slide(page, row / 20)
        points = markers(page)
        for point, column in [("wheel_center", "wheel_center"), ("contact patch", "patch")]:
            expected = [travel[f"{column}_{axis}_mm"][row] for axis in "xyz"]
            assert points[point][1] == pytest.approx(expected, abs=0.06)


def test_views_have_equal_scales_and_turn(show, optimized):
    page = show(optimized)
    # The screen's right and down in each view, as an axis and its sign.
    views = {"Front": [(1, -1), (2, -1)], "Side": [(0, -1), (2, -1)], "Top": [(1, 1), (0, 1)]}
    for view, axes in views.items():
        page.get_by_role("button", name=view).click()
        scale = page.locator(".linkage .scale").evaluate("bar => bar.getBBox().width / 100")
        (origin, start), *others = markers(page).values()
        for screen, point in others:
            expected = [sign * scale * (point[axis] - start[axis]) for axis, sign in axes]
            assert [a - b for a, b in zip(screen, origin, strict=True)] == pytest.approx(expected, abs=0.2)
    still, svg = markers(page), page.locator(".linkage svg")
    svg.drag_to(svg, target_position={"x": 100, "y": 100})
    assert markers(page) != still


def test_many_samples_make_a_small_page(show, run, tmp_path):
    file = edited(REFERENCE / "locks-in-rebound.toml", tmp_path / "fine.toml", samples=100_000)
    out = run("analyze", file, status=1)
    assert (out / "report.html").stat().st_size < 2_500_000
    line = charts(show(out), "Parallel travel")[0]["series"]["Toe"]
    written = columns(out / "parallel_travel.csv")
    toe = [value for value in written["toe_deg"] if value is not None]
    shown = [value for value in line["y"] if value is not None]
    assert (line["x"][0], line["y"][0], line["x"][-1]) == (-80, None, 80)
    assert (min(shown), max(shown)) == pytest.approx((min(toe), max(toe)))


def test_names_stay_text(show, run, tmp_path):
    name = "</script><b>bold</b><a href='x'>link</a> &amp; %{x}"
    file = name.replace("/", "") + ".toml"
    shutil.copy(EXAMPLE / "suspension.toml", tmp_path)
    out = run("optimize", shutil.copy(EXAMPLE / "study.toml", tmp_path / file), "--evaluations", "200")
    # No file can name a point or an axis yet, so the names go into the plots' data as Rust's would.
    escaped = name.replace("&", "&amp;").replace("<", "&lt;")
    html = (out / "report.html").read_text()
    for word in ["Travel (mm)", "Band", "lca_outer", "points.lca_front.x"]:
        assert f"&quot;{word}&quot;" in html
        html = html.replace(f"&quot;{word}&quot;", f"&quot;{escaped}&quot;")
    (out / "report.html").write_text(html)
    page = show(out)
    assert file in page.title() and file in page.locator(".source").inner_text()
    assert page.locator(".xtitle").first.text_content() == name
    page.evaluate("Plotly.Fx.hover(document.querySelector('.plot'), [{curveNumber: 0, pointNumber: 3}])")
    assert page.locator(".hovertext").text_content().startswith(name)
    assert name in markers(page)
    assert name in page.locator(".parallel text").all_text_contents()
    assert page.locator("header :is(a, b), main a").count() == 0
