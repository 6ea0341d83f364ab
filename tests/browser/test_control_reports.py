"""The reports on ride, dampers and processes."""

import json

import pytest
from pages import charts, columns, number, section, table

from conftest import ROOT


def test_a_ride_draws_its_time_table(run, show):
    out = run("ride", ROOT / "examples/quarter-car/ride.toml")
    page, drive = show(out), columns(out / "time.csv")
    drawn = charts(page, "Time histories")[1]["series"]["Controlled"]
    samples = [round(1000 * time) for time in drawn["x"]]
    heights = [1000 * drive["body_displacement_m"][sample] for sample in samples]
    assert len(samples) > 100 and drawn["y"] == pytest.approx(heights, rel=1e-4, abs=1e-4)


def test_a_passive_ride_shows_no_actuator(run, show, tmp_path):
    controlled = ROOT / "examples/quarter-car/ride.toml"
    (tmp_path / "ride.toml").write_text(controlled.read_text().split("[controller")[0])
    assert "Actuator force" not in show(run("ride", tmp_path / "ride.toml")).locator("main").inner_text()
    drawn = {chart["title"]: chart for chart in charts(show(run("ride", controlled)), "Time histories")}
    assert list(drawn["Actuator force"]["series"]) == ["Controlled"]


def test_tuning_shows_three_designs_and_their_trade_off(run, show):
    out = run("tune", ROOT / "examples/quarter-car/ride.toml")
    page, summary = show(out), json.loads((out / "summary.json").read_text())
    result = section(page, "Result").inner_text()
    assert "rides worse than the passive" in result and "10% worse than passive" in result
    assert result.count("\N{GREEK SMALL LETTER SIGMA} ") == 4 and "standard deviation" in result
    assert "Comfort index" not in page.content()
    designs = [summary[name] for name in ("passive", "starting", "tuned")]
    displacements = [1000 * design["stationary"]["body_displacement_m"] for design in designs]
    # A-B has a sixteenth of the example's roughness.
    [smooth] = [cells for road, cells in table(page, "On other roads").items() if road.startswith("A-B")]
    assert [4 * number(cell) for cell in smooth[1:]] == pytest.approx(displacements, rel=5e-3)
    bars = charts(page, "Frequency indices")[0]["series"].values()
    indices = [design["frequency_indices"]["body_displacement_m"] for design in designs]
    assert [bar["y"][0] for bar in bars] == pytest.approx(indices, rel=1e-6)
    comfort = charts(page, "Comfort against road holding")[0]["series"]["Tuned"]["y"]
    assert comfort == pytest.approx([designs[2]["stationary"]["wk_acceleration_m_per_s2"]], rel=1e-6)
    series = charts(page, "Comfort against road holding")[1]["series"]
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
    page = show(twin)
    drawn = charts(page, "Test rows of healthy.csv")
    # The measured line is under the twin's, and must stand out on both sides of it.
    lines = page.locator(".plot").first.locator(".js-line")
    under, over = lines.evaluate_all("lines => lines.map(line => parseFloat(line.style.strokeWidth))")
    assert under >= over + 3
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


def test_a_notice_sets_a_name_as_code_and_keeps_it_text(run, show, tmp_path):
    rows = [f"{row % 37},5,{2 * (row % 37) + row % 3}" for row in range(200)]
    (tmp_path / "history.csv").write_text("\n".join(["feed,<b>wear,roughness", *rows]))
    keys = 'data = "history.csv"\ncontrollable = ["feed"]\nobserved = ["<b>wear"]\n'
    (tmp_path / "process.toml").write_text(keys + "objectives.roughness.target = 20")
    page = show(run("process", "train", tmp_path / "process.toml"))
    assert "<b>wear" in page.locator(".notice code").all_inner_texts()
    assert "`" not in page.locator("main").inner_text()
