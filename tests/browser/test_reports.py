"""The reports in headless Chromium, against the tables that the same command writes.

Needs pytest, playwright and `chromium` on PATH.
"""

import csv
import json
import math
import re
import shutil
import signal
import subprocess
import time
import tomllib

import pytest
from playwright.sync_api import sync_playwright

from conftest import JOUNCE, ROOT

EXAMPLE = ROOT / "examples/double-wishbone"
REFERENCE = ROOT / "crates/suspension/tests/reference"
CASES = ["parallel_travel", "opposite_travel", "longitudinal_force", "lateral_force", "steering"]


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "put chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def show(browser):
    """Opens a folder's report. Any error in it, or request from it, fails the test."""
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    faults = []

    def show(folder, charts=True):
        page, url = context.new_page(), (folder / "report.html").as_uri()
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url == url or faults.append(request.url))
        page.goto(url)
        if charts:
            settle(page)
        return page

    yield show
    context.close()
    assert faults == []


@pytest.fixture(scope="session")
def run(jounce, tmp_path_factory):
    """Runs a command into a new folder, and returns the folder."""

    def run(*arguments, status=0):
        out = tmp_path_factory.mktemp("out")
        jounce(*arguments, "--out", out, status=status)
        return out

    return run


@pytest.fixture(scope="session")
def optimized(run):
    return run("optimize", EXAMPLE / "study.toml")


def edited(source, target, **values):
    text = source.read_text()
    for key, value in values.items():
        text, found = re.subn(f"(?m)^{key} = .*$", f"{key} = {value}", text)
        assert found == 1
    target.write_text(text)
    return target


def columns(path):
    rows = list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))
    names = [name for name in rows[0] if name != "role"]
    return {name: [float(row[name]) if row[name] else None for row in rows] for name in names}


def settle(page):
    page.wait_for_selector("body[aria-busy=false]", timeout=120_000)


def section(page, title):
    return page.locator("section", has=page.get_by_role("heading", name=title, exact=True))


def table(page, title):
    """The shown cells of a section's table, by each row's first."""
    rows = section(page, title).locator("tbody tr")
    texts = rows.evaluate_all(
        "rows => rows.map(row => [...row.cells].filter(c => !c.hidden).map(c => c.textContent))"
    )
    return {cells[0]: cells[1:] for cells in texts}


def number(text):
    return float(text.replace("\N{MINUS SIGN}", "-"))


def charts(page, title):
    return (
        section(page, title)
        .locator("figure")
        .evaluate_all("""figures => figures.map(figure => {
            const plot = figure.querySelector(".plot");
            const shown = plot.data.filter(trace => trace.visible);
            return {
                title: figure.querySelector("b").textContent,
                remark: figure.querySelector(".remark")?.textContent,
                series: Object.fromEntries(shown.map(({name, x, y}) => [name, {x, y}])),
                drawn: plot.querySelectorAll(".scatterlayer .trace").length,
                range: plot.layout.yaxis.range,
            };
        })""")
    )


def slide(page, share):
    slider = page.locator(".linkage [type=range]")
    slider.fill(str(round(share * int(slider.get_attribute("max")))))


def markers(page):
    """Each point of the last linkage drawn: its place on the screen, and its coordinates."""
    circles = page.locator(".linkage .corner").last.locator("circle")
    found = circles.evaluate_all(
        "all => all.map(c => [...c.textContent.split(': '), c.cx.baseVal.value, c.cy.baseVal.value])"
    )
    return {name: ((x, y), json.loads(f"[{place}]")) for name, place, x, y in found}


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
    verdict = page.locator(".figures .card").first.inner_text().splitlines()
    assert verdict == ["Bands met", f"{summary['targets_met']} of 14", f"{met_before} before"]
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
    assert text.startswith(f"{len(rows)} of the {len(means)} rows of designs.csv: {rows[0]}")


def test_a_missed_band_and_variables_at_their_bounds_are_named(show, run, tmp_path):
    shutil.copy(EXAMPLE / "suspension.toml", tmp_path)
    (tmp_path / "study.toml").write_text("""suspension = "suspension.toml"
        variables."spring.rate_N_per_mm" = { min = 110, max = 120 }
        [targets.parallel_travel.wheel_rate_N_per_mm]
        at = [-60, 60]
        lower = [60, 60]
        upper = [70, 70]""")
    page = show(run("optimize", tmp_path / "study.toml"))
    assert "Not met: parallel_travel.wheel_rate" in page.locator(".notice.bad").inner_text()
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
    assert charts(page, "Curves")[0]["remark"] == "Gap before: lock-up"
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
    folder = tmp_path / name
    shutil.copytree(EXAMPLE, folder)
    out = run("optimize", folder / "study.toml", "--evaluations", "200")
    # No file can name a point or an axis yet, so the names go into the plots' data as Rust's would.
    escaped = name.replace("&", "&amp;").replace("<", "&lt;")
    html = (out / "report.html").read_text()
    for word in ["Travel (mm)", "Band", "lca_outer", "points.lca_front.x"]:
        assert f"&quot;{word}&quot;" in html
        html = html.replace(f"&quot;{word}&quot;", f"&quot;{escaped}&quot;")
    (out / "report.html").write_text(html)
    page = show(out)
    assert name in page.title() and name in page.locator(".source").inner_text()
    assert page.locator(".xtitle").first.text_content() == name
    page.evaluate("Plotly.Fx.hover(document.querySelector('.plot'), [{curveNumber: 0, pointNumber: 3}])")
    assert page.locator(".hovertext").text_content().startswith(name)
    assert name in markers(page)
    assert name in page.locator(".parallel text").all_text_contents()
    assert page.locator("header :is(a, b), main a").count() == 0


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


def records(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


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
    assert len(table(page, "Tolerances")) == 33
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


def test_the_highest_yield_is_a_design_to_tick(run, show):
    out = run("optimize", EXAMPLE / "study.toml", "--maximize-yield")
    page, found = show(out), json.loads((out / "summary.json").read_text())["highest_yield"]
    figures = [
        float(text[:-1]) / 100 for text in section(page, "Yield").locator("strong").all_inner_texts()[:2]
    ]
    assert figures == pytest.approx(
        [found[key]["yield"]["share"] for key in ("optimized", "best_centered")], abs=1e-4
    )
    page.get_by_label("Highest yield").check()
    settle(page)
    assert all("Highest yield" in chart["series"] for chart in charts(page, "Curves"))


def test_a_ride_draws_its_time_table(run, show):
    out = run("ride", ROOT / "examples/quarter-car/ride.toml")
    page, drive = show(out), columns(out / "time.csv")
    drawn = charts(page, "Time histories")[1]["series"]["Controlled"]
    samples = [round(1000 * time) for time in drawn["x"]]
    heights = [1000 * drive["body_displacement_m"][sample] for sample in samples]
    assert len(samples) > 100 and drawn["y"] == pytest.approx(heights, rel=1e-4, abs=1e-4)


def test_tuning_shows_three_designs_and_their_trade_off(run, show):
    out = run("tune", ROOT / "examples/quarter-car/ride.toml")
    page, summary = show(out), json.loads((out / "summary.json").read_text())
    assert "rides worse than the passive" in section(page, "Result").inner_text()
    designs = [summary[name] for name in ("passive", "starting", "tuned")]
    displacements = [1000 * design["stationary"]["body_displacement_m"] for design in designs]
    # A-B has a sixteenth of the example's roughness.
    [smooth] = [cells for road, cells in table(page, "On other roads").items() if road.startswith("A-B")]
    assert [4 * number(cell) for cell in smooth[1:]] == pytest.approx(displacements, rel=5e-3)
    bars = charts(page, "Frequency indices")[0]["series"].values()
    indices = [design["frequency_indices"]["body_displacement_m"] for design in designs]
    assert [bar["y"][0] for bar in bars] == pytest.approx(indices, rel=1e-6)
    series = charts(page, "Comfort against road holding")[0]["series"]
    assert max(series["Within the tire's limit"]["x"]) == pytest.approx(0.75)
    front = zip(series["Best found"]["x"], series["Best found"]["y"], strict=True)
    assert min(y for x, y in front if x <= 0.75) == pytest.approx(displacements[2], rel=0.1)
    lowest = charts(page, "Search")[0]["series"]["Lowest so far"]["y"]
    assert lowest[-1] == pytest.approx(displacements[2], rel=1e-6)


def test_the_force_reports_show_the_summaries(run, show):
    model = run("force", "train")
    page, trained = show(model), json.loads((model / "summary.json").read_text())
    curve = charts(page, "The inverse network")[0]["series"]["Test"]["y"]
    assert len(curve) == trained["epochs"] and curve[-1] < curve[0]
    out = run("force", "test", model)
    page, tested = show(out), json.loads((out / "summary.json").read_text())
    body = charts(page, "In the quarter car")[1]["series"]["Network and PID"]["y"]
    assert max(map(abs, body)) == pytest.approx(tested["roads"]["bump"]["active"]["peak_m_per_s2"], rel=1e-6)


def test_the_twin_reports_show_the_summaries(jounce, run, show, tmp_path):
    healthy, worn = tmp_path / "healthy.csv", tmp_path / "worn.csv"
    jounce("twin", "simulate", "road", "--duration", 20, "--out", healthy)
    jounce("twin", "simulate", "road", "--duration", 20, "--loss", 0.3, "--onset", 9, "--out", worn)
    names = ["--inputs", "displacement_mm,velocity_m_per_s,current_A", "--output", "force_N"]
    twin = run("twin", "fit", healthy, *names)
    drawn = charts(show(twin), "Test rows of healthy.csv")
    assert len(drawn) == 5 and drawn[0]["series"]["Twin"]["x"][0] == pytest.approx(17, abs=0.2)
    out = run("twin", "monitor", twin, worn)
    gain = charts(show(out), "Over the last four seconds")[0]["series"]["Gain"]["y"]
    assert gain == pytest.approx([100 * value for value in columns(out / "windows.csv")["gain"]], abs=1e-4)
    ablation = run("twin", "ablate", healthy, *names, "--index", 300)
    counts = charts(show(ablation), "Histograms")[3]["series"]["Rows"]["y"]
    assert len(set(counts) - {0}) == 1


def test_the_process_report_gives_the_figures_of_merit(run, show, tmp_path):
    rows = [f"{row % 37},{row * 7 % 11},{row % 37 + row * 7 % 11}" for row in range(200)]
    (tmp_path / "history.csv").write_text("\n".join(["feed,wear,roughness", *rows]))
    keys = 'data = "history.csv"\ncontrollable = ["feed"]\nobserved = ["wear"]\n'
    (tmp_path / "process.toml").write_text(keys + "objectives.roughness.target = 20")
    page = show(run("process", "train", tmp_path / "process.toml"))
    assert "observational" in section(page, "Before you use it").inner_text()
    after = charts(page, "What advice does to them")[0]["series"]["With advice"]["y"]
    assert after == pytest.approx([20] * 100, abs=0.5)
