"""The charts, the page, the CSV files and the terminal."""

import csv
import io
import itertools
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser
from pathlib import Path

import matplotlib
import pytest
from matplotlib.colors import to_hex
from matplotlib.text import Text
from support.browser import needs_a_browser, opened

import gin_sim
from gin_sim.commands.resume import kind_of
from gin_sim.reports import fonts
from gin_sim.reports.figure import fitted
from gin_sim.simulator.store.folder import load_job

SEEDED = {"seed": 3, "workers": 1}
LONG = "a_long_name_" + "WM" * 22 + "X.py"
MARKUP, FORMULA = "<b>$x^$.py", "=1+[red]名\x1b[31m.py"
STRATEGY = '''
    """<script>alert(1)</script> \\x1b[31m"""

    def knock(view, limit: int = 9):
        return view.deadwood <= limit
'''

pytestmark = pytest.mark.filterwarnings("error::UserWarning")  # a lost glyph, a collapsed layout


@pytest.fixture
def awkward(write):
    """Three files with the same code, which is compiled once, and names that could do harm."""
    return [
        f"{write(name, STRATEGY)}:limit={9 - 3 * at}"
        for at, name in enumerate((MARKUP, FORMULA, LONG))
    ]


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.addresses, self.texts = set(), [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        if data.strip() and self.lasttag not in ("style", "title", "h1"):
            self.texts.append(data.strip())


def drawn_texts(chart, monkeypatch):
    """Each text that drawing puts on the chart, with its box."""
    drawn, draw = [], Text.draw

    def noting(text, renderer):
        if text.get_visible() and text.get_text():
            drawn.append((text.get_text(), text.get_window_extent(renderer)))
        draw(text, renderer)

    with monkeypatch.context() as patch:
        patch.setattr(Text, "draw", noting)
        chart.png()
    return drawn


def billions_of_games():
    """A small run's sums, as if each of its groups had been played a great many times."""
    gin_sim.run(
        ["simple", "simple:limit=5", "simple:limit=0"],
        games=1536,
        out="run",
        report=False,
        **SEEDED,
    )
    state = load_job(Path("run"))
    (tally,) = state.tallies
    tally.blocks *= 10**7
    for records in (tally.totals, tally.details):
        records.view("int64")[...] *= 10**7
    return gin_sim.Results(state, kind_of(state.job))


JOBS = {
    "awkward names": lambda specs: gin_sim.run(specs, games=6, **SEEDED),
    "two, one never out": lambda _: gin_sim.run(
        ["simple", "random"], games=40, rules="straight", rule=["players=2"], **SEEDED
    ),
    "billions": lambda _: billions_of_games(),
    "twelve": lambda specs: gin_sim.compare(
        specs + [f"simple:limit={n}" for n in range(9)], "simple", games=900, **SEEDED
    ),
    "curve": lambda specs: gin_sim.sweep(f"{LONG}:limit=-200..9", specs[:2], games=6, **SEEDED),
    "grid": lambda _: gin_sim.sweep(
        f"{MARKUP}:limit=0..10", f"{LONG}:limit=0..10", games=30, **SEEDED
    ),
    "equilibrium": lambda specs: gin_sim.equilibrium(specs, objective="points", games=6, **SEEDED),
    "equilibrium of many": lambda _: gin_sim.equilibrium(
        f"{LONG}:limit=-20..9", rules="standard", games=2, **SEEDED
    ),
    "explain": lambda _: gin_sim.explain(
        f"{'Long ' * 20}=random",
        "greedy",
        MARKUP,
        objective="points",
        games=90,
        examples=0,
        **SEEDED,
    ),
    "tune": lambda _: gin_sim.tune(f"{LONG}:limit=0..9", MARKUP, generations=2, games=6, **SEEDED),
    "solve": lambda _: gin_sim.solve(f"{'Long ' * 20}=simple", MARKUP, games=600, **SEEDED),
    "train": lambda _: gin_sim.train(f"{'Long ' * 20}=master", MARKUP, 2500, games=6, **SEEDED),
}


@pytest.mark.slow
@pytest.mark.parametrize("job", JOBS)
def test_no_text_overlaps_or_is_cut_off(job, awkward, monkeypatch):
    results = JOBS[job](awkward)
    for name, chart in results.charts.items():
        texts = drawn_texts(chart, monkeypatch)
        assert len(texts) > 5
        for text, box in texts:
            assert chart.bbox.contains(*box.min) and chart.bbox.contains(*box.max), (name, text)
        for (text, box), (other, its_box) in itertools.combinations(texts, 2):
            assert not box.padded(-1).overlaps(its_box.padded(-1)), (name, text, other)
        assert any(axes.get_xlabel() for axes in chart.axes), name
    assert max(map(len, repr(results).splitlines())) <= 80 or job in ("tune", "solve")  # a SPEC


def test_a_player_keeps_its_colour_whatever_the_users_settings():
    specs = ["simple:limit=2", "simple", "simple:limit=5"]
    with matplotlib.rc_context({"text.usetex": True}):
        charts = gin_sim.run(specs, games=60, **SEEDED).charts
    own = [to_hex(bar.get_facecolor()) for bar in charts["win_rates"].axes[0].patches]
    assert len(set(own)) == 3
    assert not any(text.get_usetex() for text in charts["win_rates"].texts)
    for name in ("seats", "settling", "knock_turns", "hand_points", "scores"):
        assert [line.get_color() for line in charts[name].legends[0].legend_handles[:3]] == own
    ranking = gin_sim.compare(specs, games=600, **SEEDED).charts["ranking"].axes[0]
    assert [to_hex(bar.get_facecolor()) for bar in ranking.patches] == [own[1], own[2], own[0]]


@pytest.mark.posix
def test_users_text_stays_text(cli, awkward):
    line = f"compare {shlex.join(awkward)} --games 60 --seed 3 --workers 1 --out job"
    printed = cli.text(line)
    assert MARKUP in printed and "[red]名\\x1b[31m" in printed and "\x1b" not in printed

    results = gin_sim.load("job")
    for html in (Path("job/report.html").read_text("utf-8"), results._repr_html_()):
        page = Page(html)
        assert not page.tags & {"b", "script"} and "\x1b" not in html
        assert awkward[0] in page.texts
    assert (
        "<script>alert(1)</script> \\x1b[31m"
        in Page(Path("job/report.html").read_text("utf-8")).texts
    )

    labels = results.charts["ranking"].texts
    assert any(MARKUP in label.get_text() for label in labels)
    assert not any(label.get_parse_math() for label in labels)

    sheets = [results.to_csv(), *(path.read_text("utf-8") for path in Path("job/tables").iterdir())]
    cells = [cell for sheet in sheets for row in csv.reader(io.StringIO(sheet)) for cell in row]
    assert "'=1+[red]名\\x1b[31m.py:limit=6" in cells
    assert not any(cell.startswith("=") or "\x1b" in cell for cell in cells)
    assert sorted(results.players["name"]) == sorted(awkward)


@pytest.mark.slow
def test_the_page_stands_alone_and_its_command_repeats_the_job(cli):
    position = "--scores 80,45,10 --dealer 1 --resting 0"
    cli.text(f"odds simple simple:limit=5 simple {position} --games 60 --out job")
    results, page = gin_sim.load("job"), Page(Path("job/report.html").read_text("utf-8"))
    assert "".join("".join(page.texts).split()).startswith("".join(results.finding.split()))
    assert "knock_limit" in page.texts
    assert all(address.startswith("data:") for address in page.addresses)
    pictures = {path.name for path in Path("job/charts").iterdir()}
    assert pictures == {f"{name}.png" for name in results.charts}
    assert sum("image/png" in address for address in page.addresses) == len(pictures)
    assert {path.stem for path in Path("job/tables").iterdir()} == set(results.tables)

    command = next(text for text in page.texts if text.startswith("gin-sim odds "))
    again = cli.json(command.removeprefix("gin-sim ") + " --no-save")
    assert again["players"] == results.summary["players"]


def test_a_report_is_made_again_from_saved_results_alone(cli, write):
    cli.text(f"sweep {write('mine.py', STRATEGY)}:limit=8..9 --against simple --games 30 --out job")
    first = Path("job/report.html").read_bytes()
    Path("mine.py").unlink()
    Path("job/report.html").unlink()
    cli.text("report job --svg")
    assert Path("job/report.html").read_bytes() == first
    assert "<svg" in Path("job/charts/curve.svg").read_text()

    Path("job/charts/curve.svg").write_text("retouched")
    cli.text("report job --svg")
    assert [path for path in Path("job").rglob("*.svg") if path.read_text() == "retouched"]


def test_a_failure_in_drawing_loses_nothing(monkeypatch):
    monkeypatch.setattr("gin_sim.reports.figure.draw", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        gin_sim.run(["simple"] * 3, games=30, out="job", **SEEDED)
    assert gin_sim.load("job").players["wins"].sum() == 30


def test_results_that_were_not_saved():
    results = gin_sim.run(["simple"] * 3, games=30, **SEEDED)
    assert list(results.players) == list(results.summary["players"][0])
    assert not hasattr(results, "points")
    with pytest.raises(gin_sim.BadInput, match="Name a folder"):
        results.write_report()
    assert not list(Path().iterdir())


@pytest.mark.posix
def test_the_terminal_is_light_and_honours_no_color():
    script = """if True:
        import os, sys, gin_sim
        results = gin_sim.run(["simple"] * 3, games=30)
        results._show()
        print("@")
        os.environ["NO_COLOR"] = "1"
        results._show()
        assert not {"pandas", "matplotlib", "jinja2"} & set(sys.modules)
    """
    settings = os.environ | {"FORCE_COLOR": "1", "NO_COLOR": "", "TERM": "xterm"}
    output = subprocess.check_output([sys.executable, "-c", script], env=settings, text=True)
    styled, plain = output.split("@")
    assert "\x1b[" in styled and "\x1b" not in plain and "Win rate" in plain


def test_two_threads_draw_the_same_charts_as_one():
    def drawn(seed):
        results = gin_sim.compare(["a$b$=simple", "eaai"], games=30, seed=seed)
        return [chart.png() for chart in results.charts.values()]

    import matplotlib

    alone, settings = list(map(drawn, range(4))), dict(matplotlib.rcParams)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(drawn, range(4))) == alone
    assert dict(matplotlib.rcParams) == settings


def test_a_name_is_drawn_in_its_own_script_or_else_in_latin_letters(monkeypatch):
    assert fitted("Ζωή, Жора, محمد", 9) == "Ζωή, Жора, محمد"  # which matplotlib's own font has
    assert fitted("张三", 9) == ("张三" if fonts.family_for("张") else "ZhangSan")
    monkeypatch.setattr(fonts, "family_for", lambda letter: None)
    assert fonts.drawable("张三 \ue000") == r"ZhangSan \ue000"


@pytest.mark.slow
@needs_a_browser
def test_the_page_opens_with_its_answer_and_explains_each_term_once():
    page = gin_sim.run(["张三=simple", "eaai", "eaai"], games=60, **SEEDED).write_report("page")
    script = """() => {
        const charts = () => [...document.images].filter(it => it.checkVisibility()).length;
        const first = {charts: charts(), text: document.body.innerText};
        document.querySelectorAll("details").forEach(it => it.open = true);
        const overflow = document.documentElement.scrollWidth - window.innerWidth;
        return {first, charts: charts(), text: document.body.innerText, overflow};
    }"""
    with opened(page, width=360) as tab:
        seen = tab.evaluate(script)
    assert (seen["first"]["charts"], seen["charts"]) == (2, 13) and seen["overflow"] <= 0
    for meaning in "Par is the result", "Net points are", "A 95% interval":
        assert seen["first"]["text"].count(meaning) == seen["text"].count(meaning) == 1
