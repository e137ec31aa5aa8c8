"""A sweep as a curve, or as a grid."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.colors import CenteredNorm
from pandas import DataFrame

from gin_sim.reports import marks
from gin_sim.reports.figure import COLOURS, INK, SMALL, Chart, fitted, key, new_chart
from gin_sim.reports.objectives import WINS
from gin_sim.reports.study import Dimension, Study
from gin_sim.reports.sweep.tables import choices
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
    objective, places = study.objective, np.arange(len(points))
    title = f"{objective.noun.capitalize()} by {dimension.label}"
    chart = new_chart(study, title, caption, 4.6, legend)
    upper, lower = chart.subplots(2, sharex=True, height_ratios=(5, 3))
    for axes, each in ((upper, objective), (lower, objective.other)):
        marks.par_line(axes.axhline, study, each)
        marks.band(axes, places, points, each.key, COLOURS[0], each.scale)
        axes.set_ylabel(each.axis)
    if dimension.own:
        heights = objective.scale * points[objective.key]
        _mark_best(upper, points, places, heights, 1 if len(points) <= 40 else 0.7)
    if remeasured:
        beside = dimension.values.index(best[dimension.column][0]) + 0.025 * len(points)
        value, low, high = marks.with_interval(best, objective.key, objective.scale)
        upper.vlines(beside, low, high, color=FRESH["color"])
        upper.plot(beside, value, **FRESH)
    _name_axis(lower.xaxis, dimension, 5)
    chart.align_ylabels()
    return chart


def grid(study: Study, points: DataFrame) -> Chart:
    # The player's own choice runs upwards, so that a column holds the replies to one situation.
    up, across = sorted(study.dimensions, key=lambda dimension: not dimension.own)
    objective = study.objective
    title = f"{objective.noun.capitalize()} by {up.label} and {across.label}"
    par = study.par_in_words(objective)
    caption = (
        f"{study.labels[0]} against {study.opposition}. "
        f"White is {f'par, {par}' if par else 'the mean of all the points'}. The widest 95% "
        f"interval is {_widest(study, points)} {objective.gap_unit} each way. {SHOWS_CAUSE}"
    )
    legend = _best_key(study, points, "highest" if across.own else "highest in its column")
    chart = new_chart(study, title, caption, 4.8, legend)
    axes = chart.subplots()
    rates = objective.scale * points.pivot(
        index=up.column, columns=across.column, values=objective.key
    )
    middle = (study.par(objective) or 0.0) if par else rates.to_numpy().mean()
    x, y = (points[each.column].rank(method="dense") - 1 for each in (across, up))
    reach = max(abs(rates.to_numpy() - middle).max(), 1)
    # The palette's darkest ends are left unused, so that black figures and marks stay legible.
    norm = CenteredNorm(middle, 1.6 * reach)
    image = axes.imshow(rates, "RdBu", norm, aspect="auto", interpolation="nearest", origin="lower")
    bar = chart.colorbar(image, label=objective.axis, pad=0.02)
    ends = middle + np.array([-reach, reach])
    bar.ax.set_ylim(ends.clip(0, 100) if objective is WINS else ends)

    numbered = max(rates.shape) <= MOST_CELLS_NUMBERED
    if numbered:
        for column, row, point in zip(x, y, marks.rows_of(points), strict=True):
            text = objective.of(point).figure.rstrip("%")
            axes.text(column, row - 0.12, text, ha="center", va="center", size=SMALL)
    if choices(study):
        _mark_best(axes, points, x, y + 0.25 * numbered, min(0.65, 20 / max(rates.shape)))
    _name_axis(axes.xaxis, across, 4.6)
    _name_axis(axes.yaxis, up, 4)
    return chart


def _widest(study: Study, points: DataFrame) -> str:
    widest = max(map(study.objective.of, marks.rows_of(points)), key=lambda rate: rate.margin)
    return widest.rounded(widest.margin)
