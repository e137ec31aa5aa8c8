"""The frame around every chart: title, caption, legend and what was played, so it stands alone."""

import gc
import io
import multiprocessing
import re
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from pandas import DataFrame

from gin_sim.reports import fonts
from gin_sim.reports.layout import ChartEntry
from gin_sim.reports.study import Study

WIDTH, EDGE, HANDLE = 6.6, 0.12, 0.5  # inches; the last is a legend's sample, with its gaps
TITLE, TEXT, SMALL = 13, 10, 8.5  # points
LINE = 1.3 / 72  # inches, for each point of type
SLACK = 1.01  # in the width of a line, for kerning
BREAKS = ("(?<= )", "(?<=[_,:/-])", "")  # between words if possible, then within a name
INK, GREY, PALE = "#1a1a1a", "#595959", "#e3e3e3"
# Okabe and Ito's palette for colour-blind readers, with grey for its black.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#f0e442", "#999999")
NEUTRAL = COLOURS[-1]  # no player at one table has it
# By player. A later line is thinner, so that it does not hide an earlier one.
MARKERS, THICKNESSES = "os^", (2.6, 1.7, 1.0)

STYLE = {
    "text.parse_math": False,  # a $ in a name is a $
    "text.hinting": "no_hinting",  # which is slow, and hardly shows at this size
    "figure.dpi": 150,
    "font.size": TEXT,
    "text.color": INK,
    "axes.titlesize": TEXT,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.titley": 1.0,  # placing it by measurement is slow
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": PALE,
    "legend.frameon": False,
}

Legend = Mapping[str, Artist]


_SETTINGS = threading.RLock()  # matplotlib's are shared by all threads


@contextmanager
def own_style() -> Iterator[None]:
    """Ours, whatever the user's own settings are."""
    with _SETTINGS, matplotlib.style.context(["default", STYLE, {"font.family": fonts.FAMILIES}]):
        yield


class Chart(Figure):
    """A figure that needs neither pyplot nor a display, and shows itself in a notebook."""

    description = ""

    def wording(self) -> str:
        """Its words, but for those of its ticks."""
        labels = (it for axes in self.axes for it in (axes.get_xlabel(), axes.get_ylabel()))
        keys = (text.get_text() for legend in self.legends for text in legend.get_texts())
        return " ".join([self.description, *labels, *keys])

    def png(self) -> bytes:
        image = io.BytesIO()
        with own_style():  # and not savefig, which would draw it twice
            FigureCanvasAgg(self).print_png(image, pil_kwargs={"compress_level": 3})
        return image.getvalue()

    _repr_png_ = png

    def svg(self) -> bytes:
        with own_style():
            self.savefig(image := io.BytesIO(), format="svg")
        return image.getvalue()

    def savefig(self, *arguments: Any, **keywords: Any) -> None:
        with _SETTINGS:
            super().savefig(*arguments, **keywords)


def _inches(line: str, size: float, weight: str = "normal") -> float:
    return sum(fonts.advance(letter, weight) for letter in line) * size / 72 * SLACK


def fitted(text: str, inches: float, size: float = TEXT, weight: str = "normal") -> str:
    """The text in lines of at most this width."""

    def pieces(word: str, breaks: Sequence[str]) -> list[str]:
        if not breaks or _inches(word.rstrip(), size, weight) <= inches:
            return [word]
        return [bit for part in re.split(breaks[0], word) for bit in pieces(part, breaks[1:])]

    lines = [""]
    for piece in pieces(fonts.drawable(text), BREAKS):
        if _inches((lines[-1] + piece).rstrip(), size, weight) > inches:
            lines.append("")
        lines[-1] += piece
    return "\n".join(map(str.rstrip, lines))


def height_of(text: str, size: float = TEXT) -> float:
    return (text.count("\n") + 1) * size * LINE


def colour(study: Study, label: str) -> str:
    """A player's own, in every chart. With more players than colours, none has its own."""
    return COLOURS[study.labels.index(label) if len(study.labels) <= len(COLOURS) else 0]


def key(color: str = INK, **style: Any) -> Line2D:
    """A legend's sample of a line or a marker."""
    return Line2D([], [], color=color, **style)


def players_key(study: Study, markers: bool = False) -> dict[str, Artist]:
    return {
        label: key(color=colour(study, label), marker=marker if markers else "", linewidth=2)
        for label, marker in zip(study.labels, MARKERS, strict=False)
    }


def _legend_shape(labels: list[str], room: float) -> tuple[int, float]:
    """How many columns fit, and the height that they take."""
    widths = [_inches(label, TEXT) + HANDLE for label in labels]
    columns = len(labels) if sum(widths) <= room else max(1, int(room / max(widths)))
    rows = [labels[at : at + columns] for at in range(0, len(labels), columns)]
    return columns, sum(max(map(height_of, row)) + 0.04 for row in rows)


def new_chart(
    study: Study, title: str, caption: str, height: float, legend: Legend | None = None
) -> Chart:
    """A chart with `height` inches left for its axes, however long the words around them are."""
    room = WIDTH - 2 * EDGE
    heading, notes = fitted(title, room, TITLE, "bold"), fitted(caption, room, SMALL + 0.5)
    footer = fitted(f"gin-sim: {study.setting}", room, SMALL)
    labels = [fitted(label, room - HANDLE) for label in legend or ()]
    columns, legend_height = _legend_shape(labels, room) if labels else (0, 0)

    below_heading = EDGE + height_of(heading, TITLE) + 0.04
    below_notes = below_heading + height_of(notes, SMALL + 0.5) + 0.06
    top, bottom = below_notes + legend_height, EDGE + height_of(footer, SMALL) + 0.04
    total = top + height + bottom

    chart = Chart(figsize=(WIDTH, total))
    chart.description = f"{title}. {caption}"
    left = EDGE / WIDTH
    rect = (left / 2, bottom / total, 1 - left, height / total)
    chart.set_layout_engine("constrained", rect=rect)
    chart.text(left, 1 - EDGE / total, heading, size=TITLE, weight="bold", va="top")
    chart.text(left, 1 - below_heading / total, notes, size=SMALL + 0.5, color=GREY, va="top")
    chart.text(left, EDGE / total, footer, size=SMALL, color=GREY, va="bottom")
    if legend:
        chart.legend(
            legend.values(),
            labels,
            loc="upper left",
            bbox_to_anchor=(left, 1 - below_notes / total),
            ncols=columns,
            borderpad=0,
            borderaxespad=0,
            columnspacing=1.4,
            handlelength=1.6,
            handletextpad=0.5,
        )
    return chart


def draw(study: Study, entry: ChartEntry, tables: Mapping[str, DataFrame]) -> Chart:
    with _SETTINGS:  # the fonts must be found before any text is made
        fonts.drawable(" ".join([study.command, *(player.name for player in study.job.players)]))
    with own_style():
        return entry.draw(study, *(tables[name] for name in entry.tables))


Drawn = TypeVar("Drawn")

MOST_PROCESSES = 6
_draw: Callable[[int], Any]  # a fork inherits it, so it need not be pickled


def draw_each(draw: Callable[[int], Drawn], count: int, cores: int) -> list[Drawn]:
    """`draw` for each number below `count`. Only Linux can safely fork, and spawning is slow."""
    global _draw
    processes = min(cores, count, MOST_PROCESSES)
    if processes < 2 or sys.platform != "linux":
        return list(map(draw, range(count)))
    _draw = draw
    # A fork's collector would copy all the memory that it looks through.
    with multiprocessing.get_context("fork").Pool(processes, gc.disable) as pool:
        return pool.map(_draw_inherited, range(count), chunksize=1)


def _draw_inherited(number: int) -> Any:
    return _draw(number)
