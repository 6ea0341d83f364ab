"""The manual's links lead somewhere, and its examples run and print what it shows.

A page's `sh` blocks run in order, in one fresh folder. A `text` block shows output of the latest `sh` block:
its lines must appear in that order, and `...` stands for lines that are left out.
A comment on the line above a block changes how it is checked:

    <!-- not run: REASON -->   the program only parses the block's `jounce` commands
    <!-- numbers vary -->      only the words are compared, since a search or a training differs by processor
    <!-- file: NAME -->        the block is saved under that name, for later commands
    <!-- append: NAME -->      the block is added to that file
    <!-- part of: NAME -->     the block is an excerpt of that file
"""

import math
import os
import re
import shlex
import subprocess
import tomllib
from urllib.parse import unquote

import pytest

from conftest import JOUNCE, ROOT

DOCS = ROOT / "docs"
PAGES = sorted(DOCS.glob("*.md"))
FRONT_PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md"]
# These pages' commands build or install the project, or are run by test_package.py.
NEVER_RUN = {"README.md", "CHANGELOG.md", "CONTRIBUTING.md", "architecture.md", "python.md"}

BLOCK = re.compile(r"^(?:<!-- ([^\n]*) -->\n)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
NUMBER = re.compile(r"[-\N{MINUS SIGN}]?\d+(?:\.\d+)?(?:e-?\d+)?")


def links(page):
    prose = re.sub(r"`[^`\n]*`", "code", BLOCK.sub("", page.read_text()))
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", prose) if not re.match(r"[a-z]+:", link)]


def anchors(page):
    """The names that mdBook and git hosts give to a page's headings."""
    headings = re.findall(r"^#+ (.*)$", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def same_line(shown, printed, numbers_vary):
    """Whether the words are equal, and the numbers agree to 0.5% or to the last of three decimals."""
    if NUMBER.sub("#", shown).split() != NUMBER.sub("#", printed).split():
        return False
    if numbers_vary:
        return True
    pairs = zip(numbers(shown), numbers(printed), strict=True)
    return all(math.isclose(a, b, rel_tol=0.005, abs_tol=0.0011) for a, b in pairs)


def numbers(line):
    return [float(number.replace("\N{MINUS SIGN}", "-")) for number in NUMBER.findall(line)]


def check_output(shown, printed, numbers_vary):
    remaining = iter(printed.splitlines())
    for line in shown.splitlines():
        if line.strip() not in ("", "..."):
            found = any(same_line(line, candidate, numbers_vary) for candidate in remaining)
            assert found, f"the manual shows\n{line}\nbut the program printed\n{printed}"


def check_commands_parse(script):
    for command in re.findall(r"(?:^|\| )jounce (.*)$", script, re.MULTILINE):
        arguments = shlex.split(command, comments=True)
        done = subprocess.run([JOUNCE, *arguments, "--help"], capture_output=True, text=True)
        assert done.returncode == 0, f"jounce {command}\n{done.stderr}"


def run(script, folder, programs):
    environment = os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script],
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, f"{script}\n{done.stderr}"
    return done.stdout


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """A folder for the PATH, in which `jounce` is the program under test."""
    folder = tmp_path_factory.mktemp("programs")
    (folder / "jounce").symlink_to(JOUNCE)
    return folder


@pytest.mark.parametrize("page", PAGES + FRONT_PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    broken = []
    for link in links(page):
        path, _, anchor = unquote(link).partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


def test_every_page_is_in_the_table_of_contents():
    assert sorted([*links(DOCS / "SUMMARY.md"), "SUMMARY.md"]) == sorted(page.name for page in PAGES)


def test_every_picture_is_shown():
    shown = {link for page in PAGES for link in links(page)}
    assert {picture.name for picture in DOCS.glob("*.png")} <= shown


@pytest.mark.parametrize("page", PAGES + FRONT_PAGES, ids=lambda page: page.name)
def test_examples_run_and_print_what_is_shown(page, tmp_path, programs):
    printed = None
    for comment, language, text in BLOCK.findall(page.read_text()):
        marker, _, name = comment.partition(": ")
        assert marker in ("", "not run", "numbers vary", "file", "append", "part of"), comment
        if language == "toml":
            tomllib.loads(text)

        if marker == "file":
            (tmp_path / name).write_text(text)
        elif marker == "append":
            (tmp_path / name).write_text((tmp_path / name).read_text() + "\n" + text)
        elif marker == "part of":
            assert text in (tmp_path / name).read_text()
        elif language == "sh" and (marker == "not run" or page.name in NEVER_RUN):
            check_commands_parse(text)
            printed = None
        elif language == "sh":
            printed = run(text, tmp_path, programs)
        elif language == "text" and printed is not None:
            check_output(text, printed, numbers_vary=marker == "numbers vary")
