"""Charts of a sweep, as a curve or a grid, and of a tune."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.colors import CenteredNorm
from pandas import DataFrame

from gin_sim.reports.charts import marks
from gin_sim.reports.charts.canvas import (
    COLOURS,
    INK,
    NEUTRAL,
    SMALL,
    Chart,
    fitted,
    key,
    new_chart,
)
from gin_sim.reports.charts.winning import WIN_RATE
from gin_sim.reports.listings.varying import choices
from gin_sim.reports.study import Dimension, Study
from gin_sim.reports.wording import one_line, percent
from gin_sim.simulator.notation import written

SHOWS_CAUSE = "Every point plays the same deals and nothing else changes, so this shows cause."
MOST_CELLS_NUMBERED = 12  # along a side
BEST: dict[str, Any] = {"marker": "*", "markersize": 12, "color": INK, "linestyle": ""}
CLOSE: dict[str, Any] = BEST | {"marker": "o", "markersize": 8, "markerfacecolor": "none"}
FRESH: dict[str, Any] = {"marker": "D", "markersize": 5, "color": COLOURS[3], "linestyle": ""}


def _name_axis(axis: Axis, dimension: Dimension, inches: float) -> None:
    """Values are evenly spaced, so each is drawn at its place in the range."""
    texts = list(map(written, dimension.values))
    each = 0.09 * max(map(len, texts)) + 0.1 if isinstance(axis, XAxis) else 0.25
    steps = (step * 10**power for power in range(5) for step in (1, 2, 5))
    step = next(step for step in steps if math.ceil(len(texts) / step) * each <= inches)
    axis.set_ticks(range(0, len(texts), step), texts[::step])
    axis.set_label_text(fitted(f"{dimension.label} ({dimension.owner})", inches))


def _mark_best(axes: Axes, points: DataFrame, across: Any, up: Any, size: float = 1) -> None:
    for style, chosen in (
        (CLOSE, points["contender"] & ~points["highest"]),
        (BEST, points["highest"]),
    ):
        axes.plot(across[chosen], up[chosen], **style | {"markersize": size * style["markersize"]})


def _best_key(study: Study, points: DataFrame, best: str) -> dict[str, Any]:
    if not choices(study):
        return {}
    any_close = (points["contender"] & ~points["highest"]).any()
    return {best: key(**BEST)} | ({"cannot be told from it": key(**CLOSE)} if any_close else {})


def curve(study: Study, points: DataFrame, best: DataFrame) -> Chart:
    (dimension,) = study.dimensions
    caption = (
        f"{study.labels[0]} against {study.opposition}. Bands are 95% intervals. {SHOWS_CAUSE}"
    )
    remeasured = dimension.own and len(best)
    legend = _best_key(study, points, "highest") | marks.par_key(study)
    legend |= {"on fresh deals": key(**FRESH)} if remeasured else {}
    chart = new_chart(study, f"Win rate by {dimension.label}", caption, 4.4, legend)
    wins, scores = chart.subplots(2, sharex=True, height_ratios=(2, 1))
    places = np.arange(len(points))
    wins.axhline(100 * study.par, **marks.PAR)
    marks.band(wins, places, points, "win_rate", COLOURS[0], 100)
    marks.band(scores, places, points, "mean_score", COLOURS[0], 1)
    if dimension.own:
        heights = 100 * points["win_rate"]
        _mark_best(wins, points, places, heights, 1 if len(points) <= 40 else 0.7)
    if remeasured:
        beside = dimension.values.index(best[dimension.column][0]) + 0.025 * len(points)
        value, low, high = marks.with_interval(best, "win_rate", 100)
        wins.vlines(beside, low, high, color=FRESH["color"])
        wins.plot(beside, value, **FRESH)
    wins.set_ylabel(WIN_RATE)
    scores.set_ylabel("Mean score\n(points)")
    _name_axis(scores.xaxis, dimension, 5)
    chart.align_ylabels()
    return chart


def grid(study: Study, points: DataFrame) -> Chart:
    # The player's own choice runs upwards, so that a column holds the replies to one situation.
    up, across = sorted(study.dimensions, key=lambda dimension: not dimension.own)
    title = f"Win rate by {up.label} and {across.label}"
    caption = (
        f"{study.labels[0]} against {study.opposition}. White is par, {study.par:.1%}. The widest "
        f"95% interval is {_widest(points)} percentage points each way. {SHOWS_CAUSE}"
    )
    legend = _best_key(study, points, "highest" if across.own else "highest in its column")
    chart = new_chart(study, title, caption, 4.8, legend)
    axes = chart.subplots()
    rates = 100 * points.pivot(index=up.column, columns=across.column, values="win_rate")
    x, y = (points[each.column].rank(method="dense") - 1 for each in (across, up))
    reach = max(abs(rates.to_numpy() - 100 * study.par).max(), 1)
    # The palette's darkest ends are left unused, so that black figures and marks stay legible.
    norm = CenteredNorm(100 * study.par, 1.6 * reach)
    image = axes.imshow(rates, "RdBu", norm, aspect="auto", interpolation="nearest", origin="lower")
    bar = chart.colorbar(image, label=WIN_RATE, pad=0.02)
    bar.ax.set_ylim(max(0, 100 * study.par - reach), min(100, 100 * study.par + reach))

    numbered = max(rates.shape) <= MOST_CELLS_NUMBERED
    if numbered:
        for column, row, point in zip(x, y, marks.rows_of(points), strict=True):
            text = percent(point).figure.rstrip("%")
            axes.text(column, row - 0.12, text, ha="center", va="center", size=SMALL)
    if choices(study):
        _mark_best(axes, points, x, y + 0.25 * numbered, min(0.65, 20 / max(rates.shape)))
    _name_axis(axes.xaxis, across, 4.6)
    _name_axis(axes.yaxis, up, 4)
    return chart


def _widest(points: DataFrame) -> str:
    widest = max(map(percent, marks.rows_of(points)), key=lambda rate: rate.margin)
    return widest.rounded(widest.margin)


def gain(study: Study, tuning: DataFrame) -> Chart:
    caption = (
        f"Against {study.opposition}, on deals that the search never saw. "
        "Black lines are 95% intervals."
    )
    labels = [f"{row['stage']}: {one_line(row['name'])}" for row in marks.rows_of(tuning)]
    height, legend = marks.bars_height(labels) + 0.2, marks.par_key(study)
    chart = new_chart(study, "Before and after tuning", caption, height, legend)
    axes = chart.subplots()
    axes.axvline(100 * study.par, **marks.PAR)
    marks.bars(axes, tuning, "win_rate", [NEUTRAL, COLOURS[0]], WIN_RATE)
    marks.name_rows(axes, labels)
    return chart


def search(study: Study, generations: DataFrame) -> Chart:
    caption = (
        f"The mean win rate of each generation's candidates for {study.swept}, against "
        f"{study.opposition}. The band is the 95% interval."
    )
    chart = new_chart(study, "How the search went", caption, 3, marks.par_key(study))
    axes = chart.subplots()
    axes.axhline(100 * study.par, **marks.PAR)
    marks.band(axes, generations["generation"], generations, "win_rate", COLOURS[0], 100)
    axes.set(xlabel="Generation", ylabel=WIN_RATE)
    marks.whole_numbers(axes.xaxis)
    return chart
