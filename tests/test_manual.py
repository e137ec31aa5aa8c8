"""The manual's examples run, and print what the manual shows."""

import re
import runpy
from importlib import import_module
from pathlib import Path
from typing import TypedDict

import pytest

import gin_sim
from gin_sim import commands
from scripts import json_keys, pages, reference

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(pages.DOCS.glob("*.md"))]
JOBS = ("run", "compare", "sweep", "equilibrium", "tune", "odds", "solve", "train", "explain")
BLOCK = re.compile(r"(?ms)^```(python|toml|gin|sh|console)\n(.*?)^```")


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples(cli, page, request):
    """A block that starts by naming a file is saved there. In output, `...` stands for anything."""
    if page.name == "strategies.md":  # it shows a class, which is never compiled
        request.applymarker(pytest.mark.falls_back)
    for language, block in BLOCK.findall(page.read_text("utf-8")):
        if file := re.match(r"# (\w+\.\w+)(, continued)?\n", block):
            with Path(file[1]).open("a" if file[2] else "w", encoding="utf-8") as saved:
                saved.write(block)
        elif language == "python":
            Path("example.py").write_text(block, "utf-8")
            runpy.run_path("example.py")
        for command, shown in re.findall(r"(?m)^\$ \S*gin-sim (.*)\n((?:(?!\$ ).*\n)*)", block):
            draws = command.split()[0] in JOBS  # their charts are tested in reports/
            printed = " ".join(cli.text(command + " --no-report" * draws).split())
            pieces = (re.escape(" ".join(piece.split())) for piece in shown.split("..."))
            assert re.fullmatch(".*".join(pieces), printed), f"gin-sim {command}\n{printed}"


@pytest.mark.parametrize("page", reference.PAGES)
def test_the_reference_tables_are_up_to_date(page):
    for part in reference.PAGES[page]:
        current = (pages.DOCS / page).read_text("utf-8")
        assert pages.filled(page, part) == current, "run python -m scripts.reference"


class Explained(TypedDict):
    rate: float
    """A share."""
    low: float
    unexplained: int


def test_a_json_key_with_no_meaning_is_refused(monkeypatch):
    monkeypatch.setitem(json_keys.RESULTS, Explained, "explained")
    monkeypatch.setitem(json_keys.TITLES, Explained, "explained")
    with pytest.raises(ValueError, match="unexplained needs a docstring"):
        json_keys.keys()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


def test_the_job_that_the_architecture_shows_needs_no_other_change(cli, monkeypatch):
    module = re.search(r"(?ms)^```py\n(.*?)^```", (pages.DOCS / "architecture.md").read_text())[1]
    Path("length.py").write_text(module)
    monkeypatch.setattr(commands, "__path__", [*commands.__path__, str(Path.cwd())])
    length = import_module("gin_sim.commands.length").length
    length(["simple"] * 3, games=60, seed=1, out="job")
    hands = gin_sim.run(["simple"] * 3, games=60, seed=1).summary["hands"]["total"]
    assert f"took {hands:,} hands" in cli.text("resume job --no-report")
    assert "Game 3" in cli.text("replay job --game 3")
