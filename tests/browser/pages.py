"""Reading a report in headless Chromium, and the tables that the same command wrote."""

import csv
import json
import re

from conftest import ROOT

EXAMPLE = ROOT / "examples/double-wishbone"
REFERENCE = ROOT / "crates/suspension/tests/reference"
CASES = ["parallel_travel", "opposite_travel", "longitudinal_force", "lateral_force", "steering"]
LAPTOP = {"width": 1366, "height": 768}
TABLET = {"width": 768, "height": 1024}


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


def section(page, title):
    return page.locator("section", has=page.get_by_role("heading", name=title, exact=True))


def table(page, title):
    """The shown cells of a section's tables, by each row's first. A cut table's pieces are joined."""
    texts = (
        section(page, title)
        .locator(".table, .pick")
        .evaluate_all("""cards => cards.flatMap(card => {
        const pieces = [...card.querySelectorAll("tbody")];
        const shown = row => [...row.cells].filter(cell => !cell.hidden);
        const titles = piece =>
            [...piece.parentNode.rows[0].cells].filter(th => !th.dataset.layer).map(th => th.textContent);
        const repeated = piece => titles(piece).filter(title => titles(pieces[0]).includes(title)).length;
        return [...pieces[0].rows].map((_, row) => pieces.flatMap((piece, index) =>
            shown(piece.rows[row]).slice(index && repeated(piece)).map(cell => cell.textContent)));
    })""")
    )
    return {cells[0]: cells[1:] for cells in texts}


def resize(page, size):
    page.set_viewport_size(size)
    # The page hears of its new size before its next frame.
    page.evaluate("new Promise(requestAnimationFrame)")


def tick_all(page):
    page.evaluate("document.querySelectorAll('.layers input:not(:checked)').forEach(box => box.click())")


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


def records(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))
