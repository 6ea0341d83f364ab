"""The code's imports are those that docs/architecture.md describes."""

import re
import tomllib

import imports
from conftest import ROOT


def test_each_crate_imports_what_the_table_says_and_only_from_lower_floors():
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\| (\d) \| `crates/(\w+)` \|.*\|(.*)\|$", page)
    floors = {crate: int(floor) for floor, crate, _ in rows}
    assert set(floors) == {path.name for path in (ROOT / "crates").iterdir()} - {"python"}
    for floor, crate, listed in rows:
        manifest = tomllib.loads((ROOT / "crates" / crate / "Cargo.toml").read_text())
        used = set(manifest["dependencies"]) & set(floors)
        assert used == set(re.findall(r"`(\w+)`", listed)), crate
        assert all(floors[other] < int(floor) for other in used), crate


def test_no_files_import_each_other():
    assert imports.circles(imports.all_imports()) == set()


def test_the_root_package_imports_downward():
    order = ["store", "report", "jobs", "cli"]

    def floor(file):
        folder = file.relative_to(ROOT / "src").parts[0]
        return order.index(folder) if folder in order else -1

    for file, used in imports.Crate(ROOT / "src").imports().items():
        assert file.name == "main.rs" or all(floor(other) <= floor(file) for other in used), file


def test_no_message_of_a_library_crate_names_a_flag():
    for file in ROOT.glob("crates/*/src/**/*.rs"):
        assert not re.search(r"[ `\"]--[a-z]", imports.code_of(file)), file
