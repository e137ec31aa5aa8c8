"""The few ways in which a figure is drawn: bars, series, histograms, and the par line."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.collections import QuadMesh
from matplotlib.colorbar import Colorbar
from matplotlib.ticker import MaxNLocator, StrMethodFormatter
from matplotlib.transforms import blended_transform_factory
from pandas import DataFrame, Series

from gin_sim.reports.figure import (
    GREY,
    INK,
    ROOM,
    THICKNESSES,
    Chart,
    colour,
    fitted,
    height_of,
    key,
)
from gin_sim.reports.objectives import Objective
from gin_sim.reports.study import Study
from gin_sim.reports.wording import Reading, interval_keys, percent
from gin_sim.simulator.jit.records import Floats
from gin_sim.simulator.stats.summaries import Row

NAME_WIDTH = ROOM - 0.15  # inches; axes begin a little further in than text does
AXIS_HEIGHT = 0.55  # inches, for its ticks and its label
SCALE_HEIGHT = 0.7  # inches, for a scale of colours with its ticks and its label
BOX_HEIGHT = 0.075  # of the axes
# A row is a name and, under it, a bar or cells. These are shares of the height of a row.
NAME_SHARE, BAR_THICKNESS = 0.42, 0.44
JUST_RIGHT_OF_AXES = 1.02  # as a fraction of the axes' width
MOST_POINTS_MARKED = 40  # on a curve
FEWEST_BINS, MOST_BINS = 10, 70  # that a histogram aims at
LAST_QUANTILE = 0.999
BOXES = (
    "The outlines show how often each value came up. Above them, a dot marks the median, a thick "
    "line the middle half of the results, and a thin line the middle 90%. The largest "
    f"{1 - LAST_QUANTILE:.1%} may lie off the right edge."
)
PAR: dict[str, Any] = {"color": GREY, "linestyle": "--", "linewidth": 1}


class Histogram(NamedTuple):
    values: "Series[int]"
    counts: "Series[int]"
    quantiles: Row
    hue: str


def rows_of(table: DataFrame) -> list[Row]:
    return table.to_dict("records")


def par_key(study: Study, objective: Objective | None = None) -> dict[str, Any]:
    par = study.par_in_words(objective or study.objective)
    return {f"par (an even share), {par}": key(**PAR)} if par else {}


def par_line(draw: Callable[..., object], study: Study, objective: Objective) -> None:
    """Mark what equal players would make. `draw` is an axes' `axhline` or `axvline`."""
    par = study.par(objective)
    if par is not None:
        draw(par, **PAR)


def both_objectives(
    study: Study, chart: Chart, table: DataFrame, hues: Sequence[str], labels: Sequence[str]
) -> None:
    """Draw a bar for each row under the job's objective, and beside it one under the other."""
    panels = chart.subplots(1, 2, sharey=True, width_ratios=(5, 4))
    for axes, objective in zip(panels, (study.objective, study.objective.other), strict=True):
        par_line(axes.axvline, study, objective)
        bars(axes, table, objective.key, hues, objective.axis, objective.of)
        axes.locator_params(axis="x", nbins=2 if axes is panels[1] else 3)
    name_rows(panels[0], labels)


def whole_numbers(axis: Axis, most: int = 6) -> None:
    """Put the axis's ticks at round whole numbers, with at most `most` gaps between them."""
    axis.set_major_locator(MaxNLocator(most, integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))


def say_why_empty(axes: Axes, reason: str) -> None:
    axes.text(0.5, 0.5, reason, transform=axes.transAxes, ha="center", va="center", color=GREY)
    axes.set(xticks=[], yticks=[])


def bars_height(labels: Sequence[str]) -> float:
    """Return the inches that axes need for a row with each of these names."""
    tallest = max(height_of(fitted(label, NAME_WIDTH)) for label in labels)
    return len(labels) * tallest / NAME_SHARE + AXIS_HEIGHT


def name_rows(axes: Axes, labels: Sequence[str]) -> None:
    """Write each row's name above it, where the name has the whole width of the chart."""
    at_left_edge = blended_transform_factory(axes.transAxes, axes.transData)
    for place, label in enumerate(labels):
        # It is the chart's text and not the axes', so that it may run on over the next panel.
        axes.figure.text(
            0,
            place - BAR_THICKNESS / 2 - 0.04,  # just clear of the bar
            fitted(label, NAME_WIDTH),
            transform=at_left_edge,
            va="bottom",
            bbox={"facecolor": "white", "linewidth": 0, "pad": 0.8},  # hides the lines behind it
        )
    bottom = len(labels) - 1 + BAR_THICKNESS / 2 + 0.1
    axes.set_ylim(bottom, bottom - len(labels) - 0.05)
    axes.set_yticks([])


def rows_of_cells(axes: Axes, cells: Any, **style: Any) -> QuadMesh:
    """Draw a grid of values or of colours, with a gap above each row for its name.

    Each cell is centred on its own column and row, which count from 0.
    """
    rows, columns = cells.shape[:2]
    tops_and_bottoms = np.add.outer(np.arange(rows), [-BAR_THICKNESS / 2, BAR_THICKNESS / 2])
    with_gaps = np.ma.array(np.repeat(cells, 2, axis=0)[:-1])
    with_gaps[1::2] = np.ma.masked
    sides = np.arange(columns + 1) - 0.5
    axes.spines[:].set_visible(False)
    return axes.pcolormesh(
        sides, tops_and_bottoms.ravel(), with_gaps, edgecolors="white", linewidth=0.5, **style
    )


def colour_scale(
    colours: ScalarMappable, panels: Sequence[Axes], label: str, **style: Any
) -> Colorbar:
    """Draw the scale of some panels' colours under them, where it takes none of their width."""
    chart = panels[0].figure
    gap = 0.06 / chart.bbox_inches.height  # type: ignore[union-attr]
    return chart.colorbar(colours, ax=panels, location="bottom", label=label, pad=gap, **style)


def bars(
    axes: Axes,
    table: DataFrame,
    column: str,
    colours: Sequence[str] | str,
    label: str,
    read: Callable[[Row, str], Reading] = percent,
) -> None:
    """Draw a bar for each row's value in `column`, with its interval, and the number beside it.

    `read` gives a row's value, the two ends of its interval, and the value as text (its `figure`).
    """
    readings = [read(row, column) for row in rows_of(table)]
    places = range(len(readings))
    values = [reading.value for reading in readings]
    lows = [reading.low for reading in readings]
    highs = [reading.high for reading in readings]
    axes.barh(places, values, BAR_THICKNESS, color=colours)
    axes.hlines(places, lows, highs, color=INK, linewidth=1.4)
    beside_axes = axes.get_yaxis_transform()  # x is then a fraction of the axes' width
    for place, reading in enumerate(readings):
        axes.text(JUST_RIGHT_OF_AXES, place, reading.figure, transform=beside_axes, va="center")

    if any(low < 0 for low in lows):
        axes.use_sticky_edges = False  # so that there is a margin on both sides of zero
    elif any(value > 0 for value in values):
        axes.set_xlim(0, None)
    else:  # no bar has a length to set the scale by
        axes.set_xlim(0, max(1, *highs))
    axes.set_xlabel(label)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")


def players_bars(study: Study, chart: Chart, table: DataFrame, labels: dict[str, str]) -> None:
    """Draw a panel of bars for each column that `labels` names, side by side."""
    panels = chart.subplots(1, len(labels), sharey=True, squeeze=False)[0]
    for axes, (column, label) in zip(panels, labels.items(), strict=True):
        bars(axes, table, column, [colour(study, player) for player in study.labels], label)
        axes.locator_params(axis="x", nbins=3)
    name_rows(panels[0], study.labels)


def with_interval(table: DataFrame, column: str, scale: float = 1) -> Any:
    """Return the column, and the lower and upper ends of its interval, as three arrays."""
    return scale * table[[column, *interval_keys(table, column)]].to_numpy(float).T


def band(axes: Axes, places: Any, table: DataFrame, column: str, hue: str, scale: float) -> None:
    """Draw a curve in its interval. A lone point can have no band, so it gets a bar."""
    value, low, high = with_interval(table, column, scale)
    axes.fill_between(places, low, high, color=hue, alpha=0.22, linewidth=0)
    marker = "o" if len(table) <= MOST_POINTS_MARKED else ""
    axes.plot(places, value, color=hue, marker=marker, markersize=4)
    if len(table) == 1:
        axes.vlines(places, low, high, color=hue)
        axes.set_xlim(places[0] - 0.5, places[0] + 0.5)
    axes.grid(axis="y")


def round_numbers() -> Iterator[int]:
    """Yield 1, 2, 5, 10, 20, 50 and so on."""
    for power in itertools.count():
        for digit in (1, 2, 5):
            yield digit * 10**power


def _bin_width(span: int, count: int) -> int:
    """Return a round width that cuts `span` into about the square root of `count` bins."""
    bins = np.clip(math.sqrt(count), FEWEST_BINS, MOST_BINS)
    return next(width for width in round_numbers() if width >= span / bins)


def _shared_bins(drawn: Sequence[Histogram]) -> tuple[Floats, int]:
    """Return the edges of bins that serve all these histograms, and their width."""
    least = min(histogram.values.min() for histogram in drawn)
    most = max(
        np.quantile(values, LAST_QUANTILE, weights=counts, method="inverted_cdf")
        for values, counts, _, _ in drawn
    )
    largest_count = max(histogram.counts.sum() for histogram in drawn)
    width = _bin_width(most - least + 1, largest_count)
    first_start = least // width * width
    starts = np.arange(first_start, most + width + 1, width)
    return starts - 0.5, width  # so that no whole number lies on an edge


def _box_of_quantiles(axes: Axes, quantiles: Row, hue: str, level: float) -> None:
    """Draw the middle 90%, the middle half and the median, at a fraction of the axes' height."""
    style: dict[str, Any] = {"color": hue, "transform": axes.get_xaxis_transform()}
    axes.plot([quantiles["p5"], quantiles["p95"]], [level, level], linewidth=1, **style)
    axes.plot([quantiles["p25"], quantiles["p75"]], [level, level], linewidth=4, **style)
    axes.plot(quantiles["median"], level, "o", markerfacecolor="white", markersize=5, **style)


def histograms(axes: Axes, drawn: Sequence[Histogram], unit: str) -> None:
    """Draw each histogram as an outline, with a box of its quantiles above them all."""
    drawn = [histogram for histogram in drawn if len(histogram.values)]
    edges, width = _shared_bins(drawn)
    tallest = 0
    for number, histogram in enumerate(drawn):
        heights, _ = np.histogram(histogram.values, edges, weights=histogram.counts)
        tallest = max(tallest, heights.max())
        # The outline has two corners at each edge, and begins and ends on the axis.
        corners_x = np.repeat(edges, 2)
        corners_y = [0, *np.repeat(heights, 2), 0]
        axes.plot(corners_x, corners_y, color=histogram.hue, linewidth=THICKNESSES[number])
        level = 0.95 - BOX_HEIGHT * number  # boxes go down from the top, which is at level 1
        _box_of_quantiles(axes, histogram.quantiles, histogram.hue, level)

    # The scale is stretched so that the tallest bin stays below the boxes.
    share_below_boxes = 0.94 - BOX_HEIGHT * len(drawn)
    axes.set_ylim(0, tallest / share_below_boxes)
    axes.set_ylabel(unit if width == 1 else f"{unit}\n(bins of {width})")
    whole_numbers(axes.xaxis)
    whole_numbers(axes.yaxis, most=4)
