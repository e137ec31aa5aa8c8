"""The frame around every chart: title, caption, legend and what was played, so it stands alone."""

import io
import re
import textwrap
from collections.abc import Mapping
from functools import cache
from typing import Any

from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from reports.study import Study

WIDTH, EDGE = 6.6, 0.12  # inches
TITLE, TEXT, SMALL = 13, 10, 8.5  # points
LINE = 1.3 / 72  # inches, for each point of type
INK, GREY, PALE = "#1a1a1a", "#595959", "#e3e3e3"
# Okabe and Ito's palette for colour-blind readers, with grey for its black.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#f0e442", "#999999")
MARKERS = "os^"

STYLE = {
    "text.parse_math": False,  # a $ in a name is a $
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


class Chart(Figure):
    """A figure that needs neither pyplot nor a display, and shows itself in a notebook."""

    description = ""

    def png(self) -> bytes:
        image = io.BytesIO()
        FigureCanvasAgg(self).print_png(image)  # savefig would draw it twice
        return image.getvalue()

    _repr_png_ = png


@cache
def _advance(letter: str, weight: str) -> float | None:
    """The letter's width in ems, if the font has it."""
    font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties(weight=weight)))
    if not font.get_char_index(ord(letter)):
        return None
    font.set_size(100, 72)
    return font.load_char(ord(letter)).linearHoriAdvance / 2**16 / 100


def _inches(line: str, size: float, weight: str = "normal") -> float:
    return sum(_advance(letter, weight) or 0 for letter in line) * size / 72


def fitted(text: str, inches: float, size: float = TEXT, weight: str = "normal") -> str:
    """The text in lines of at most this width, with letters that the font lacks spelled out."""
    text = re.sub(r"[^ -~]", lambda m: m[0] if _advance(m[0], weight) else ascii(m[0])[1:-1], text)
    letters = len(text)
    while True:
        lines = textwrap.wrap(text, max(letters, 1))
        widest = max((_inches(line, size, weight) for line in lines), default=0)
        if widest <= inches:
            return "\n".join(lines)
        letters = min(letters - 1, int(letters * inches / widest) + 3)


def height_of(text: str, size: float = TEXT) -> float:
    return (text.count("\n") + 1) * size * LINE


def colour(study: Study, label: str) -> str:
    """A player's own, in every chart. With more players than colours, none has its own."""
    return COLOURS[study.labels.index(label) if len(study.labels) <= len(COLOURS) else 0]


def key(**style: Any) -> Line2D:
    """A legend's sample of a line or a marker."""
    return Line2D([], [], **{"color": INK} | style)


def players_key(study: Study, markers: bool = False) -> dict[str, Artist]:
    return {
        label: key(color=colour(study, label), marker=marker if markers else "", linewidth=2)
        for label, marker in zip(study.labels, MARKERS, strict=False)
    }


def new_chart(
    study: Study, title: str, caption: str, height: float, legend: Legend | None = None
) -> Chart:
    """A chart with `height` inches left for its axes, however long the words around them are."""
    room = WIDTH - 2 * EDGE
    heading, notes = fitted(title, room, TITLE, "bold"), fitted(caption, room, SMALL + 0.5)
    footer = fitted(f"gin-sim: {study.setting}", room, SMALL)
    labels = [fitted(label, room - 0.5) for label in legend or ()]
    column = max((_inches(label, TEXT) + 0.55 for label in labels), default=room)
    in_a_row = sum(_inches(label, TEXT) + 0.55 for label in labels) <= room
    across = len(labels) if in_a_row else max(1, int(room / column))
    rows = [max(map(height_of, labels[at::][:across])) for at in range(0, len(labels), across or 1)]

    below_heading = EDGE + height_of(heading, TITLE) + 0.04
    below_notes = below_heading + height_of(notes, SMALL + 0.5) + 0.06
    top, bottom = below_notes + sum(rows) + 0.04 * len(rows), EDGE + height_of(footer, SMALL) + 0.04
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
            ncols=across,
            borderpad=0,
            borderaxespad=0,
            columnspacing=1.4,
            handlelength=1.6,
            handletextpad=0.5,
        )
    return chart
