"""A job's page as Chromium lays it out, on a phone and on paper, and tables that are cut short."""

import base64
import re
import shutil
from collections import Counter, defaultdict
from pathlib import Path

import pytest
from matplotlib.text import Text
from support.browser import needs_a_browser, opened

import gin_sim
from gin_sim.reports.listing import Listing, counts, player_names

SAVED = Path(__file__).parents[1] / "saved"
SEEDED = {"seed": 3, "workers": 1}
SMALLEST = 11  # pixels
FOLDERS = {
    "run": "format-1/run-built-in-whole",
    "odds": "format-3/odds-built-in-whole",
    "compare": "format-2/compare-dropped-whole",
    "sweep": "format-1/sweep-built-in-whole",
    "explain": "format-3/explain-built-in-whole",
    "tune": "format-1/tune-built-in-whole",
    "solve": "format-3/solve-two-cards-whole",
    "train": "format-2/train-built-in-whole",
}

OPEN_THE_FOLDS = "document.querySelectorAll('details').forEach(fold => fold.open = true)"
TYPE_SIZES = """() => [...document.body.querySelectorAll(":not(script)")].flatMap(element => {
    const size = part => parseFloat(getComputedStyle(element, part).fontSize);
    const texts = [...element.childNodes].filter(node => node.nodeType == 3 && node.data.trim());
    const added = ["::before", "::after"].filter(
        part => getComputedStyle(element, part).content != "none");
    return [...texts.map(node => [node.data, size()]), ...added.map(part => [part, size(part)])];
})"""
PICTURES = """() => [...document.querySelectorAll("figure")].map(figure => {
    const image = figure.querySelector("img");
    const {left, right, width, height} = image.getBoundingClientRect();
    const scale = width / image.naturalWidth;
    const down = parseFloat(getComputedStyle(image).objectPosition.split(" ")[1]) / 100;
    const top = down * (image.naturalHeight - height / scale);
    const words = figure.querySelector("figcaption").textContent;
    return {left, right, scale, top, bottom: top + height / scale, words};
})"""
BROKEN_FIGURES = """() => {
    const broken = [];
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
        const node = walker.currentNode;
        if (node.parentElement.closest("script, .puzzle")) continue;
        for (const found of node.data.matchAll(/\\d[\\d,.]*(%? (to|±) -?\\d[\\d,.]*)?/g)) {
            const range = new Range();
            range.setStart(node, found.index);
            range.setEnd(node, found.index + found[0].length);
            const lines = new Set([...range.getClientRects()].map(box => box.top));
            if (lines.size > 1) broken.push(found[0]);
        }
    }
    return broken;
}"""


def results_of(kind):
    if kind == "equilibrium":
        return gin_sim.equilibrium("simple:limit=3..9..3", games=30, **SEEDED)
    return gin_sim.load(shutil.copytree(SAVED / FOLDERS[kind], "job"))


@pytest.fixture
def drawn(monkeypatch):
    """For each chart, every text that is drawn on it: its words, its size in dots, and its box."""
    texts = defaultdict(list)
    draw = Text.draw

    def noting(text, renderer):
        if text.get_visible() and text.get_text():
            dots = renderer.points_to_pixels(text.get_fontsize())
            texts[text.figure].append((text.get_text(), dots, text.get_window_extent(renderer)))
        draw(text, renderer)

    monkeypatch.setattr(Text, "draw", noting)
    return texts


@pytest.mark.slow
@needs_a_browser
@pytest.mark.parametrize("kind", [*FOLDERS, "equilibrium"])
def test_a_page_can_be_read_on_a_phone(kind, drawn):
    results = results_of(kind)
    with opened(results.write_report("page")) as tab:
        tab.evaluate(OPEN_THE_FOLDS)
        assert tab.evaluate("document.documentElement.scrollWidth") == 390
        assert [text for text, size in tab.evaluate(TYPE_SIZES) if size < SMALLEST] == []
        assert tab.evaluate(BROKEN_FIGURES) == []
        pictures = tab.evaluate(PICTURES)
        links = tab.evaluate("[...document.links].map(link => [link.download, link.href])")

    for picture, chart in zip(pictures, results.charts.values(), strict=True):
        assert picture["left"] >= 0 and picture["right"] <= 390
        assert picture["words"].split() == f"{chart.title} {chart.caption}".split()
        cropped = []
        for words, dots, box in drawn[chart]:
            assert dots * picture["scale"] >= SMALLEST, (chart.title, words)
            top, bottom = chart.bbox.height - box.y1, chart.bbox.height - box.y0
            if bottom <= picture["top"] + 1 or top >= picture["bottom"] - 1:
                cropped.append(words)
            else:
                assert picture["top"] - 1 <= top and bottom <= picture["bottom"] + 1, words
        # The file alone has the title, the caption and the footer, and the page has all the rest.
        assert [words[:8] for words in cropped] == [chart.title[:8], chart.caption[:8], "gin-sim:"]

    offered = {name: base64.b64decode(address.partition(",")[2]) for name, address in links}
    with_rows = [f"{name}.csv" for name, table in results.tables.items() if len(table)]
    assert offered == {name: Path("page/tables", name).read_bytes() for name in with_rows}


@pytest.mark.slow
@needs_a_browser
def test_solve_opens_with_its_card_and_paper_opens_the_folds():
    results = results_of("solve")
    hidden = "[...document.querySelectorAll('td, img')].filter(it => !it.checkVisibility()).length"
    with opened(results.write_report("page")) as tab:
        card = tab.locator("table").first
        box = card.bounding_box()
        assert box["y"] + box["height"] < tab.viewport_size["height"]
        lines = [row.split("\t") for row in card.locator("tbody tr").all_inner_texts()]
        assert lines == [["0–3", "1–9", "always"], ["4+", "1–9", "from turn 7 (a guess)"]]
        assert tab.evaluate(hidden) > 0
        tab.emulate_media(media="print")
        assert tab.evaluate(hidden) == 0


def listing_of(players, together=1):
    rows = [{"player": player, "line": line} for line, player in enumerate(players)]
    columns = [player_names("Player", rows), counts("Line", rows, "line")]
    return Listing(rows, "", columns, together=together)


def test_players_share_the_lines_of_a_table_that_is_cut_short():
    lines = listing_of("a" * 200 + "b" * 200 + "c" * 20).lines(most=100)
    assert Counter(player for player, _ in lines) == {"a": 40, "b": 40, "c": 20}
    assert [int(line) for _, line in lines] == [*range(40), *range(200, 240), *range(400, 420)]


def test_lines_that_belong_together_are_kept_together():
    lines = listing_of("ab" * 5 + "ac", together=2).lines(most=4)
    assert lines == [("a", "0"), ("b", "1"), ("a", "10"), ("c", "11")]


def test_the_terminal_loses_no_entrant_of_a_large_comparison():
    specs = [f"simple:until={turn}" for turn in range(1, 34)]
    printed = repr(gin_sim.compare(specs, "simple", games=3, **SEEDED))
    ranking, pairs = printed.split("\nRanking\n")[1].split("\nPairs\n")
    for table in ranking, pairs:
        assert set(re.findall(r"simple:until=\d+", table)) == set(specs)
    assert "These are 32 of the 528 rows" in pairs
