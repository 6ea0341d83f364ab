"""The reports on a laptop, on a tablet and on paper."""

import re

import pytest
from pages import EXAMPLE, LAPTOP, TABLET, charts, resize, section, table, tick_all
from paper import font_sizes

from conftest import ROOT, settle

CUT_OFF = """() => [...document.querySelectorAll("table")].filter(table =>
    table.getBoundingClientRect().right > table.closest(".card").getBoundingClientRect().right + 1
    || table.getBoundingClientRect().right > innerWidth
).map(table => table.closest("section").querySelector("h2").textContent)"""


@pytest.fixture(scope="module")
def compared(run):
    return run("compare", EXAMPLE / "study.toml", "--evaluations", 300, "--seeds", 1)


@pytest.fixture(scope="module")
def sensitivities(run):
    return run("sensitivity", EXAMPLE / "study.toml")


@pytest.fixture(scope="module")
def driven(run):
    return run("drive", ROOT / "examples/road-car/vehicle.toml")


@pytest.mark.parametrize("report", ["optimized", "compared", "sensitivities", "driven"])
def test_a4_prints_at_eight_points_or_more(show, request, report):
    page = show(request.getfixturevalue(report))
    on_screen = page.locator("table").count()
    sizes = font_sizes(page.pdf(format="A4"))
    # The title is 21 px. Were anything too wide for the paper, Chromium would shrink it all.
    assert min(sizes) >= 8 and 15.75 in sizes
    assert page.locator("table").count() == on_screen


@pytest.mark.parametrize("report", ["optimized", "compared", "sensitivities"])
def test_no_table_is_cut_off_and_each_piece_names_its_rows(show, request, report):
    page = show(request.getfixturevalue(report), charts=False)
    tick_all(page)
    for size in [LAPTOP, TABLET]:
        resize(page, size)
        assert page.evaluate(CUT_OFF) == []
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    pieces = page.locator(".table.cut").first.locator("table").all()
    names = [piece.locator("td:first-child").all_inner_texts() for piece in pieces]
    assert len(pieces) > 1 and all(own == names[0] for own in names)


def test_the_pieces_of_a_table_hold_every_cell_and_follow_the_ticks(show, compared):
    page = show(compared, charts=False)
    resize(page, TABLET)
    whole = table(page, "Targets")
    assert section(page, "Targets").locator("table").count() > 1
    assert {len(cells) for cells in whole.values()} == {6 * 3}
    for box in page.locator(".layers input").all()[:-1]:
        box.uncheck()
    assert section(page, "Targets").locator("table").count() == 1
    assert table(page, "Targets") == {name: cells[-3:] for name, cells in whole.items()}


def test_names_stay_pinned_where_a_table_scrolls(show, sensitivities, compared):
    page = show(sensitivities)
    resize(page, LAPTOP)
    heat_map = section(page, "Tolerances").locator("table").first
    heat_map.evaluate("table => scrollBy(0, table.getBoundingClientRect().top + 100)")
    bar = page.locator("nav").bounding_box()
    assert heat_map.locator("th").first.bounding_box()["y"] == pytest.approx(bar["height"], abs=2)

    page = show(compared, charts=False)
    resize(page, {"width": 400, "height": 800})
    card = section(page, "Targets").locator(".table")
    before = card.locator("td").first.bounding_box()["x"]
    assert card.evaluate("card => (card.scrollLeft = 1000, card.scrollLeft)") > 0
    assert card.locator("td").first.bounding_box()["x"] == pytest.approx(before, abs=1)


def test_the_linkage_stays_beside_its_table_with_every_design_ticked(show, optimized):
    page = show(optimized, charts=False)
    resize(page, LAPTOP)
    tick_all(page)
    page.get_by_role("link", name="Gradients and linkage").click()
    view = page.locator(".linkage").bounding_box()
    assert page.locator(".linkage .corner").count() > 3
    assert view["y"] > 0 and view["y"] + view["height"] <= LAPTOP["height"]
    assert view["width"] > 400 and view["x"] + view["width"] <= LAPTOP["width"]


@pytest.mark.parametrize("name", ["double-wishbone", "subframe", "solid-axle"])
def test_an_analysis_opens_on_its_linkage_and_its_slider(show, run, name):
    page = show(run("analyze", ROOT / "examples" / name / "suspension.toml"), charts=False)
    resize(page, LAPTOP)
    slider, view = (page.locator(f".linkage {part}").bounding_box() for part in ["[type=range]", "svg"])
    assert slider["y"] + slider["height"] <= view["y"] and view["y"] + view["height"] <= LAPTOP["height"]
    for label in page.locator(".linkage text").all():
        box = label.bounding_box()
        assert view["x"] <= box["x"] and box["x"] + box["width"] <= view["x"] + view["width"]


def test_a_tick_keeps_the_zoom(show, optimized):
    page = show(optimized)
    whole = charts(page, "Curves")[0]["range"]
    area = section(page, "Curves").locator(".nsewdrag").first
    area.drag_to(area, source_position={"x": 40, "y": 30}, target_position={"x": 140, "y": 90}, force=True)
    zoomed = charts(page, "Curves")[0]["range"]
    assert zoomed[1] - zoomed[0] < 0.7 * (whole[1] - whole[0])
    page.locator(".layers input").nth(2).check()
    settle(page)
    chart = charts(page, "Curves")[0]
    assert chart["drawn"] == 4 and chart["range"] == zoomed


def test_every_color_comes_from_the_theme():
    assets = ROOT / "src/report/assets"
    for file in [*assets.glob("*.js"), assets / "page.css", assets / "page.html"]:
        assert re.findall(r"#[0-9a-f]{3,8}\b|rgba?\(", file.read_text(encoding="utf-8")) == [], file.name
