"""The frame around every chart: title, caption, legend and what was played, so it stands alone.

Every chart is as narrow as a phone, where its smallest type is then over 11 pixels high. The page
shows only its *drawing*, which is the legend and the axes, and has the rest of the frame as text.
"""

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
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from pandas import DataFrame

from gin_sim.reports import fonts
from gin_sim.reports.layout import ChartEntry
from gin_sim.reports.study import Study

WIDTH, EDGE = 4.2, 0.1  # inches
HANDLE, BETWEEN_COLUMNS = 0.27, 0.16  # inches, in a legend: a sample with its gap, and a gutter
ROOM = WIDTH - 2 * EDGE  # for a line of text
TITLE, TEXT, SMALL = 11.5, 9.5, 9  # points
GAP, WIDER_GAP = 0.04, 0.06  # inches, between one part of the frame and the next
LINE = 1.3 / 72  # inches, for each point of type
SLACK = 1.01  # in the width of a line, for kerning
# Patterns for where a line may be broken. Each matches no characters, so a split loses none.
AFTER_A_SPACE = "(?<= )"
AFTER_PUNCTUATION = "(?<=[_,:/=-])"
BETWEEN_ANY_LETTERS = ""
BREAKS = (AFTER_A_SPACE, AFTER_PUNCTUATION, BETWEEN_ANY_LETTERS)  # the best kind of break first
INK, GREY, PALE = "#1a1a1a", "#595959", "#e3e3e3"
# Okabe and Ito's palette for colour-blind readers, with grey for its black.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#f0e442", "#999999")
NEUTRAL = COLOURS[-1]  # a table has too few players to reach this colour
# By player. A later line is thinner, so that it does not hide an earlier one.
MARKERS, THICKNESSES = "os^", (2.6, 1.7, 1.0)

STYLE = {
    "text.parse_math": False,  # a $ in a name is a $
    "text.hinting": "no_hinting",  # hinting is slow, and hardly shows at this size
    "figure.dpi": 200,  # over two dots to each pixel of a phone's page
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


_SETTINGS = threading.RLock()  # matplotlib's settings are shared by all threads


@contextmanager
def own_style() -> Iterator[None]:
    """Draw in gin-sim's style, whatever the user's own matplotlib settings are."""
    with _SETTINGS, matplotlib.style.context(["default", STYLE, {"font.family": fonts.FAMILIES}]):
        yield


class Chart(Figure):
    """A figure that needs neither pyplot nor a display, and shows itself in a notebook."""

    title = ""
    caption = ""
    above_drawing = 0.0  # inches, of the title and the caption
    below_drawing = 0.0  # inches, of the footer

    @property
    def description(self) -> str:
        return f"{self.title}. {self.caption}"

    def wording(self) -> str:
        """Return its words, but for those of its ticks."""
        words = [self.description]
        for axes in self.axes:
            words += [axes.get_xlabel(), axes.get_ylabel()]
        for legend in self.legends:
            words += [text.get_text() for text in legend.get_texts()]
        return " ".join(words)

    def png(self) -> bytes:
        image = io.BytesIO()
        with own_style():  # `savefig` is avoided, since it would draw the chart twice
            FigureCanvasAgg(self).print_png(image, pil_kwargs={"compress_level": 3})
        return image.getvalue()

    _repr_png_ = png

    def svg(self) -> bytes:
        image = io.BytesIO()
        with own_style():
            self.savefig(image, format="svg")
        return image.getvalue()

    def savefig(self, *arguments: Any, **keywords: Any) -> None:
        with _SETTINGS:
            super().savefig(*arguments, **keywords)


def width_of(line: str, size: float = TEXT, weight: str = "normal") -> float:
    """Return the width of a line of text, in inches."""
    return sum(fonts.advance(letter, weight) for letter in line) * size / 72 * SLACK


def fitted(text: str, inches: float, size: float = TEXT, weight: str = "normal") -> str:
    """Return the text in lines of at most this width."""

    def fits(line: str) -> bool:
        return width_of(line.rstrip(), size, weight) <= inches

    def pieces_of(words: str, breaks: Sequence[str]) -> list[str]:
        """Split the words into pieces that fit, using a later kind of break only where needed."""
        if fits(words) or not breaks:
            return [words]
        pieces = []
        for part in re.split(breaks[0], words):
            pieces += pieces_of(part, breaks[1:])
        return pieces

    drawable_text = fonts.drawable(text)  # any letter that no font has is spelled in Latin letters
    lines = [""]
    for piece in pieces_of(drawable_text, BREAKS):
        if not fits(lines[-1] + piece):
            lines.append("")
        lines[-1] += piece
    return "\n".join(line.rstrip() for line in lines)


def height_of(text: str, size: float = TEXT) -> float:
    return (text.count("\n") + 1) * size * LINE


def colour(study: Study, label: str) -> str:
    """Return a player's colour in every chart. With more players than colours, all share one."""
    if len(study.labels) > len(COLOURS):
        return COLOURS[0]
    return COLOURS[study.labels.index(label)]


def key(color: str = INK, **style: Any) -> Line2D:
    """Return a legend's sample of a line or a marker."""
    return Line2D([], [], color=color, **style)


def players_key(study: Study, markers: bool = False) -> dict[str, Artist]:
    return {
        label: key(color=colour(study, label), marker=marker if markers else "", linewidth=2)
        for label, marker in zip(study.labels, MARKERS, strict=False)
    }


def _legend_shape(labels: list[str]) -> tuple[int, float]:
    """Return how many columns of a legend fit across a chart, and the height that it takes."""
    if not labels:
        return 0, 0
    for count in range(len(labels), 0, -1):
        columns = np.array_split(labels, count)  # as matplotlib fills them, one after another
        width = sum(max(map(_width_in_legend, column)) for column in columns)
        if width <= ROOM + BETWEEN_COLUMNS:  # the last column needs no gap after it
            break
    return count, max(sum(height_of(label) + GAP for label in column) for column in columns)


def _width_in_legend(label: str) -> float:
    return HANDLE + max(map(width_of, label.split("\n"))) + BETWEEN_COLUMNS


def new_chart(
    study: Study, title: str, caption: str, height: float, legend: Legend | None = None
) -> Chart:
    """Return a chart with `height` inches left for its axes, however long its words are.

    From the top, it has a heading, the caption, any legend, the axes, and a footer that says what
    was played. The legend maps each label to its sample of a line or a colour.
    """
    heading = fitted(title, ROOM, TITLE, "bold")
    notes = fitted(caption, ROOM, SMALL)
    footer = fitted(f"gin-sim: {study.setting}", ROOM, SMALL)
    labels = [fitted(label, ROOM - HANDLE) for label in legend or ()]
    columns, legend_height = _legend_shape(labels)

    # These are distances in inches from the top edge, but `below_axes` is from the bottom edge.
    below_heading = EDGE + height_of(heading, TITLE) + GAP
    below_notes = below_heading + height_of(notes, SMALL) + WIDER_GAP
    above_axes = below_notes + legend_height
    below_axes = EDGE + height_of(footer, SMALL) + GAP
    total = above_axes + height + below_axes

    # matplotlib places things by fractions of the chart, from its lower left corner.
    chart = Chart(figsize=(WIDTH, total))
    chart.title = title
    chart.caption = caption
    chart.above_drawing = below_notes - WIDER_GAP
    chart.below_drawing = below_axes
    left = EDGE / WIDTH
    # The layout adds padding of its own, so the axes get only half of the text's margin.
    axes_margin = left / 2
    axes_width = 1 - 2 * axes_margin
    box_of_axes = (axes_margin, below_axes / total, axes_width, height / total)
    chart.set_layout_engine("constrained", rect=box_of_axes)
    chart.text(left, 1 - EDGE / total, heading, size=TITLE, weight="bold", va="top")
    chart.text(left, 1 - below_heading / total, notes, size=SMALL, color=GREY, va="top")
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
            columnspacing=1.2,
            handlelength=1.5,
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
    """Call `draw` with each number below `count`, in up to `cores` processes.

    Only Linux can safely fork, and spawning is slow, so elsewhere it is all done in this one.
    """
    global _draw
    processes = min(cores, count, MOST_PROCESSES)
    if processes < 2 or sys.platform != "linux":
        return list(map(draw, range(count)))
    _draw = draw
    # Garbage collection is off in the forks, since it would copy all the memory that it visits.
    with multiprocessing.get_context("fork").Pool(processes, gc.disable) as pool:
        return pool.map(_draw_inherited, range(count), chunksize=1)


def _draw_inherited(number: int) -> Any:
    return _draw(number)
