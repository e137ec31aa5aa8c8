"""The few ways in which a figure is drawn: bars, series, histograms, and the par line."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator, StrMethodFormatter
from pandas import DataFrame, Series

from gin_sim.reports.figure import GREY, INK, THICKNESSES, Chart, colour, fitted, height_of, key
from gin_sim.reports.objectives import Objective
from gin_sim.reports.study import Study
from gin_sim.reports.wording import Reading, interval_keys, percent
from gin_sim.simulator.stats.summaries import Row

NAME_WIDTH = 2.1  # inches
BAR_HEIGHT = 0.32
AXIS_HEIGHT = 0.65  # for its ticks and its label
BOX_HEIGHT = 0.075  # of the axes
LAST_QUANTILE = 0.999
BOXES = (
    "Bars at the top show the median, the middle half and the middle 90%. "
    f"The highest {1 - LAST_QUANTILE:.1%} may lie beyond the axis."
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
    """`draw` is an axes' `axhline` or `axvline`."""
    if (par := study.par(objective)) is not None:
        draw(par, **PAR)


def both_objectives(
    study: Study, chart: Chart, table: DataFrame, hues: Sequence[str], labels: Sequence[str]
) -> None:
    """A bar for each row under the job's objective, and beside it one under the other."""
    panels = chart.subplots(1, 2, sharey=True, width_ratios=(3, 2))
    for axes, objective in zip(panels, (study.objective, study.objective.other), strict=True):
        par_line(axes.axvline, study, objective)
        bars(axes, table, objective.key, hues, objective.axis, objective.of)
        axes.locator_params(axis="x", nbins=3 if axes is panels[1] else 4)
    name_rows(panels[0], labels)


def whole_numbers(axis: Axis, most: int = 8) -> None:
    axis.set_major_locator(MaxNLocator(most, integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))


def say_why_empty(axes: Axes, reason: str) -> None:
    axes.text(0.5, 0.5, reason, transform=axes.transAxes, ha="center", va="center", color=GREY)
    axes.set(xticks=[], yticks=[])


def bars_height(labels: Sequence[str]) -> float:
    tallest = max(height_of(fitted(label, NAME_WIDTH)) for label in labels)
    return len(labels) * max(BAR_HEIGHT, tallest + 0.08) + AXIS_HEIGHT


def name_rows(axes: Axes, labels: Sequence[str]) -> None:
    axes.set_yticks(range(len(labels)), [fitted(label, NAME_WIDTH) for label in labels])
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(left=False)


def bars(
    axes: Axes,
    table: DataFrame,
    column: str,
    colours: Sequence[str] | str,
    label: str,
    read: Callable[[Row, str], Reading] = percent,
) -> None:
    """A bar for each row, with its interval, and its figure at the side."""
    readings, places = [read(row, column) for row in rows_of(table)], range(len(table))
    axes.barh(places, [each.value for each in readings], 0.62, color=colours)
    lows, highs = [each.low for each in readings], [each.high for each in readings]
    axes.hlines(places, lows, highs, color=INK, linewidth=1.4)
    for at, each in enumerate(readings):
        axes.text(1.02, at, each.figure, transform=axes.get_yaxis_transform(), va="center")
    if any(low < 0 for low in lows):
        axes.use_sticky_edges = False
    else:
        axes.set_xlim(0, None if any(each.value > 0 for each in readings) else max(1, *highs))
    axes.set_xlabel(label)
    axes.tick_params(left=False)
    axes.grid(axis="x")


def players_bars(study: Study, chart: Chart, table: DataFrame, labels: dict[str, str]) -> None:
    """Side by side, a panel of bars for each column that `labels` names."""
    panels = chart.subplots(1, len(labels), sharey=True, squeeze=False)[0]
    for axes, (column, label) in zip(panels, labels.items(), strict=True):
        bars(axes, table, column, [colour(study, each) for each in study.labels], label)
    name_rows(panels[0], study.labels)


def with_interval(table: DataFrame, column: str, scale: float = 1) -> Any:
    """The column, and its lower and upper ends."""
    return scale * table[[column, *interval_keys(table, column)]].to_numpy(float).T


def band(axes: Axes, places: Any, table: DataFrame, column: str, hue: str, scale: float) -> None:
    """A curve in its interval. Few points are marked; a lone one has no band, so gets a bar."""
    value, low, high = with_interval(table, column, scale)
    axes.fill_between(places, low, high, color=hue, alpha=0.22, linewidth=0)
    axes.plot(places, value, color=hue, marker="o" if len(table) <= 40 else "", markersize=4)
    if len(table) == 1:
        axes.vlines(places, low, high, color=hue)
        axes.set_xlim(places[0] - 0.5, places[0] + 0.5)
    axes.grid(axis="y")


def _bin_width(span: int, count: int) -> int:
    wanted = span / np.clip(math.sqrt(count), 10, 70)
    return next(w for power in range(9) for s in (1, 2, 5) if (w := s * 10**power) >= wanted)


def histograms(axes: Axes, drawn: Sequence[Histogram], unit: str) -> None:
    """Each as an outline, with a box of its quantiles above."""
    drawn = [each for each in drawn if len(each.values)]
    least = min(each.values.min() for each in drawn)
    most = max(
        np.quantile(each.values, LAST_QUANTILE, weights=each.counts, method="inverted_cdf")
        for each in drawn
    )
    width = _bin_width(most - least + 1, max(each.counts.sum() for each in drawn))
    edges = np.arange(least // width * width, most + width + 1, width) - 0.5
    tallest, above = 0, axes.get_xaxis_transform()
    for at, (values, counts, quantiles, hue) in enumerate(drawn):
        heights, _ = np.histogram(values, edges, weights=counts)
        outline = np.repeat(edges, 2), [0, *np.repeat(heights, 2), 0]
        axes.plot(*outline, color=hue, linewidth=THICKNESSES[at])
        tallest, level = max(tallest, heights.max()), 0.95 - BOX_HEIGHT * at
        for ends, thickness in ((("p5", "p95"), 1), (("p25", "p75"), 4)):
            box = [quantiles[end] for end in ends]
            axes.plot(box, [level] * 2, color=hue, linewidth=thickness, transform=above)
        axes.plot(quantiles["median"], level, "o", color=hue, mfc="white", ms=5, transform=above)
    axes.set_ylim(0, tallest / (0.94 - BOX_HEIGHT * len(drawn)))
    axes.set_ylabel(unit if width == 1 else f"{unit}\n(bins of {width})")
    whole_numbers(axes.xaxis)
    whole_numbers(axes.yaxis, 4)
