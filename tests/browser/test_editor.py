"""The editor in Chromium and in Firefox, against the real program."""

import shutil
import signal
import tomllib

import numpy as np
import pytest
from editor_page import Page, Server, start_browser
from pages import columns, number
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

from conftest import ROOT

EXAMPLES = ROOT / "examples"
TIE_ROD = "points.tierod_inner"


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def driver(request):
    driver = start_browser(request.param)
    yield driver
    driver.quit()


@pytest.fixture
def edit(driver, tmp_path):
    """Starts the program on a copy of an example's file, or on no file, and opens its page."""
    servers = []

    def edit(file=None):
        if file and not (tmp_path / file.split("/")[1]).exists():
            shutil.copytree((EXAMPLES / file).parent, tmp_path, dirs_exist_ok=True)
        servers.append(Server(tmp_path, *([file.split("/")[1]] if file else [])))
        page = Page(driver, servers[-1])
        page.server = servers[-1]
        return page

    yield edit
    for server in servers:
        if server.process.returncode is None:
            assert server.end() == 0


def assert_drawn(page, chart, values):
    """The curve lies where the numbers on its axis put these values, within a fifth of a pixel."""
    pixels, numbers = page.drawn_curve(chart)
    to_pixel = np.polyfit(*np.array(numbers).T, 1)
    assert np.abs(np.polyval(to_pixel, values) - pixels).max() < 0.2, chart


def figure(page, name):
    return number(page.text(f'tr[data-id="{name}"] td:nth-child(2)'))


def test_what_is_drawn_after_a_drag_is_what_the_saved_file_gives(edit, jounce, tmp_path):
    page = edit("double-wishbone/study.toml")
    page.click("Front")
    page.field(f"{TIE_ROD} x").click()
    before = page.drawn_curve("parallel_travel.toe_deg")
    page.press_and_move(page.handle(TIE_ROD), (12, -8))
    during = page.point(TIE_ROD)
    assert during[0] == 467 and during[1] > 400 and during[2] > 330
    assert page.drawn_curve("parallel_travel.toe_deg") != before, (
        "the curves follow before the point is let go"
    )
    page.release()
    page.keys(Keys.ARROW_UP, Keys.PAGE_UP)
    page.keys("s", holding=Keys.CONTROL)

    text = (tmp_path / "suspension.toml").read_text()
    assert tomllib.loads(text)["points"]["tierod_inner"] == pytest.approx([468, during[1], during[2] + 1])
    assert "[points] # mm" in text and "unsaved" not in page.text("#names")
    summary = jounce("analyze", tmp_path / "suspension.toml", "--out", tmp_path / "out")
    charts = [figure.get_attribute("data-id") for figure in page.all("figure")]
    assert len(charts) == 14
    for chart in charts:
        case, output = chart.split(".")
        assert_drawn(page, chart, columns(tmp_path / f"out/{case}.csv")[output])
    for name in ("bump_steer_deg_per_m", "roll_center_height_mm", "ackermann_pct"):
        assert figure(page, f"gradients.{name}") == pytest.approx(summary["gradients"][name], rel=2e-3)
    assert "Bump steer" in page.text("#effects")


def test_a_drag_is_kept_to_an_arrow_given_up_and_undone(edit):
    page = edit("double-wishbone/suspension.toml")
    page.click("Side")
    page.field("points.uca_rear x").click()
    page.press_and_move(page.handle("points.uca_rear"), (20, 20), start=(44, 0))
    x, y, z = page.point("points.uca_rear")
    assert x > 517 and (y, z) == (490, 560)
    page.keys(Keys.ESCAPE)
    page.release()
    assert page.point("points.uca_rear") == [517, 490, 560] and not page.one("#undo").is_enabled()

    page.type("points.uca_rear z", "562,5")
    page.keys("z", holding=Keys.CONTROL)
    assert page.point("points.uca_rear")[2] == 560
    page.click("Redo")
    assert page.point("points.uca_rear")[2] == 562.5


def test_cells_are_pasted_and_a_wrong_value_is_marked_where_it_is(edit):
    page = edit("double-wishbone/suspension.toml")
    page.script(
        """const area = document.body.appendChild(document.createElement("textarea"));
        area.value = "401\\t182\\n751\\t131\\n"; area.focus(); area.select();"""
    )
    page.keys("c", holding=Keys.CONTROL)
    page.field("points.lca_front y").click()
    page.keys("v", holding=Keys.CONTROL)
    assert page.point("points.lca_front") + page.point("points.lca_outer") == [67, 401, 182, 267, 751, 131]

    page.click("Values")
    name = "suspension wheel.radius_mm"
    page.type(name, "-300")
    assert page.field(name).get_attribute("aria-invalid") == "true"
    assert "above zero" in page.text("#value-table tr:has([aria-invalid]) + tr")
    page.type(name, "310")
    assert page.all(".fault") == [] and page.value(name) == "310"


def test_a_band_is_dragged_then_fitted_and_held(edit, jounce, tmp_path):
    page = edit("double-wishbone/study.toml")
    chart = page.one('figure[data-id="parallel_travel.caster_deg"] svg')
    corners = chart.find_element("css selector", ".corners").get_attribute("d").split("M")
    x, y = (float(own) + 2.5 for own in corners[5].split("h")[0].split())
    middle = (round(x - chart.size["width"] / 2), round(y - chart.size["height"] / 2))
    page.press_and_move(chart, (0, -8), start=middle)
    page.release()
    page.click("Bands")
    first, dragged, last = map(float, page.value("study targets.parallel_travel.caster_deg.upper").split(","))
    assert (first, last) == (6.3, 7.7) and dragged > 7.1

    page.click("Fit")
    page.click("Take it")
    assert "14 of 14" in page.text("#verdict")
    page.click("Points")
    outer = page.point("points.tierod_outer")
    page.one("#hold").click()
    page.click("Front")
    page.field(f"{TIE_ROD} x").click()
    page.press_and_move(page.handle(TIE_ROD), (0, -8))
    page.release()
    assert "14 of 14" in page.text("#verdict") and page.point("points.tierod_outer") != outer
    page.click("Save")
    checked = jounce("tolerance", tmp_path / "study.toml", "--builds", 100, "--out", tmp_path / "out")
    assert all(band["nominal_passes"] for band in checked["bands"].values())

    page.press_and_move(page.handle(TIE_ROD), (0, -120))
    page.until(lambda: "Giving way: " in page.text("#notices"))
    page.release()


def test_a_slider_moves_the_linkage_and_a_locked_part_lights_up(edit):
    page = edit("double-wishbone/suspension.toml")
    height = lambda: float(page.handle("points.wheel_center").get_attribute("cy"))  # noqa: E731
    at_rest = height()
    page.one('[type="range"][aria-label="Travel"]').send_keys(Keys.END)
    page.settle()
    assert height() < at_rest - 10 and page.all(".at-fault") == []
    page.type(f"{TIE_ROD} y", "715")
    assert page.one("#views .at-fault").get_attribute("data-name") == "tierod"
    assert "tierod is at the end of its reach" in page.text("#notices")


def test_a_cars_handling_follows_and_its_reports_open(edit, jounce, tmp_path):
    page = edit("formula-student/vehicle.toml")
    before = figure(page, "handling.understeer_deg_per_g")
    page.field("rear.points.tierod_inner z").click()
    page.keys(Keys.ARROW_UP * 4)
    page.click("Save")
    summary = jounce("handling", tmp_path / "vehicle.toml", "--out", tmp_path / "out")
    now = figure(page, "handling.understeer_deg_per_g")
    assert now == pytest.approx(summary["understeer_deg_per_g"], abs=1e-3) and abs(now - before) > 0.03
    assert_drawn(page, "steady.roll_deg", columns(tmp_path / "out/steady.csv")["roll_deg"])
    page.click("Loads")
    page.driver.switch_to.frame(page.one("dialog[open] iframe"))
    page.until(lambda: page.all("h1") and "loads" in page.text("h1").lower())
    page.driver.switch_to.default_content()


def test_a_dropped_spreadsheet_is_corrected_before_it_is_written(edit, tmp_path):
    table = (EXAMPLES / "spreadsheet/hard-points.csv").read_text()
    hostile = "<img src=x onerror=faults.push(1)>"
    (tmp_path / "team.csv").write_text(table.replace("Upper ball joint", hostile))
    page = edit()
    assert len(page.all("#examples button")) > 10
    page.one("#drop input").send_keys(str(tmp_path / "team.csv"))
    assert "uca_outer" in page.one("#import-notes .fault").text and hostile in page.text("#rows")
    Select(page.one(f'[aria-label="{hostile} becomes"]')).select_by_value("uca_outer")
    page.until(lambda: "x forward, y left, z up" in page.text("#import-notes"))
    assert page.all("#import-views circle") and not list(tmp_path.glob("*.toml"))
    page.click("Write and edit")
    page.one('[name="points.uca_outer x"]')
    assert page.point("points.uca_outer") == [12, 540, 320] and (tmp_path / "team.toml").exists()

    page.click("Designs")
    page.field("snapshot name").send_keys(hostile, Keys.ENTER)
    page.click(f"Make it the baseline: {hostile}")
    assert hostile in page.text("#chart-bar") and page.all("img") == []


def test_an_example_is_written_and_opened(edit, tmp_path):
    page = edit()
    page.click("macpherson")
    page.one("#views .rim")
    assert (tmp_path / "macpherson/study.toml").exists() and "bands met" in page.text("#verdict")


def test_two_tabs_and_a_killed_program_lose_no_edit(edit, driver, tmp_path):
    first = edit("double-wishbone/suspension.toml")
    first_tab = driver.current_window_handle
    driver.switch_to.new_window("tab")
    second = Page(driver, first.server)
    second.type(f"{TIE_ROD} y", "405")
    driver.close()
    driver.switch_to.window(first_tab)
    first.type(f"{TIE_ROD} z", "333")
    assert first.point(TIE_ROD) == [467, 405, 333]

    first.server.end(signal.SIGKILL)
    first.until(lambda: "has ended" in first.text("#banners"))
    page = edit("double-wishbone/suspension.toml")
    assert page.point(TIE_ROD) == [467, 405, 333] and "unsaved edits" in page.text("#banners")
    assert "[467, 400, 330]" in (tmp_path / "suspension.toml").read_text()


def test_a_change_on_disk_is_merged_with_the_edits_here(edit, tmp_path):
    page, file = edit("double-wishbone/suspension.toml"), tmp_path / "suspension.toml"
    page.type(f"{TIE_ROD} z", "333")
    file.write_text(file.read_text().replace("[67, 400, 180]", "[70, 400, 180]"))
    page.click("Merge my changes into it")
    ActionChains(page.driver).click(page.one("#save")).perform()
    page.settle()
    points = tomllib.loads(file.read_text())["points"]
    assert (points["lca_front"][0], points["tierod_inner"][2]) == (70, 333)
