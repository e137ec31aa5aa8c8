"""A sweep as a curve, or as a grid.

A *point* is one value of each of the sweep's ranges, which are its *dimensions*. A dimension is the
player's *own* if it is that player's to choose, unlike a rule or an opponent's parameter. A
*contest* is the points with the same opposition and rules. One of them is the *highest*, and a
*contender* is the highest point or any point that is not clearly worse. The highest point is
measured again on *fresh* deals. The *objective* is wins or net points, and *par* is what equal
players make. `choices` gives the player's own dimensions.
"""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.colors import CenteredNorm
from pandas import DataFrame

from gin_sim.reports import marks
from gin_sim.reports.figure import COLOURS, INK, SMALL, Chart, fitted, key, new_chart, width_of
from gin_sim.reports.objectives import WINS
from gin_sim.reports.study import Dimension, Study
from gin_sim.reports.sweep.tables import choices, own_first
from gin_sim.simulator.notation import written

SHOWS_CAUSE = (
    "Every setting plays the same deals and nothing else changes, so a gap that is too large for "
    "luck is caused by the setting."
)
MOST_ROWS_NUMBERED = 12
AXES_WIDTH, GRID_HEIGHT = 3.3, 3.9  # inches
BEST: dict[str, Any] = {"marker": "*", "markersize": 12, "color": INK, "linestyle": ""}
CLOSE: dict[str, Any] = BEST | {"marker": "o", "markersize": 8, "markerfacecolor": "none"}
FRESH: dict[str, Any] = {"marker": "D", "markersize": 5, "color": COLOURS[3], "linestyle": ""}


def _name_axis(axis: Axis, dimension: Dimension, inches: float) -> None:
    """Label an axis of this length, along which the range's values lie at 0, 1, 2 and so on."""
    texts = [written(value) for value in dimension.values]
    longest = max(len(text) for text in texts)
    inches_a_tick = 0.085 * longest + 0.08 if isinstance(axis, XAxis) else 0.25
    for step in marks.round_numbers():
        ticks = math.ceil(len(texts) / step)
        if ticks * inches_a_tick <= inches:
            break
    axis.set_ticks(range(0, len(texts), step), texts[::step])
    axis.set_label_text(fitted(f"{dimension.label} ({dimension.owner})", inches))


def _are_close(points: DataFrame) -> Any:
    return points["contender"] & ~points["highest"]


def _mark_best(axes: Axes, points: DataFrame, across: Any, up: Any, scale: float) -> None:
    """Mark the highest points and the close ones. `across` and `up` say where each point lies."""
    for style, is_marked in ((CLOSE, _are_close(points)), (BEST, points["highest"])):
        scaled_style = style | {"markersize": scale * style["markersize"]}
        axes.plot(across[is_marked], up[is_marked], **scaled_style)


def _best_key(study: Study, points: DataFrame, name_of_best: str) -> dict[str, Any]:
    """Return the legend of `_mark_best`."""
    if not choices(study):
        return {}
    legend = {name_of_best: key(**BEST)}
    if _are_close(points).any():
        legend["cannot be told from it"] = key(**CLOSE)
    return legend


def curve(study: Study, points: DataFrame, best: DataFrame) -> Chart:
    """Draw a sweep of one range: the job's objective above, and the other objective below."""
    (dimension,) = study.dimensions
    objective = study.objective
    shows_fresh_result = dimension.own and not best.empty
    title = f"{objective.noun.capitalize()} by {dimension.label}"
    caption = (
        f"{study.labels[0]} against {study.opposition}. Bands are 95% intervals. {SHOWS_CAUSE}"
    )
    legend = _best_key(study, points, "highest") | marks.par_key(study)
    if shows_fresh_result:
        legend["on fresh deals"] = key(**FRESH)
    chart = new_chart(study, title, caption, height=4.2, legend=legend)

    upper, lower = chart.subplots(2, sharex=True, height_ratios=(5, 3))
    places = np.arange(len(points))
    for axes, shown in ((upper, objective), (lower, objective.other)):
        marks.par_line(axes.axhline, study, shown)
        marks.band(axes, places, points, column=shown.key, hue=COLOURS[0], scale=shown.scale)
        axes.set_ylabel(shown.axis)
    if dimension.own:
        heights = objective.scale * points[objective.key]
        is_crowded = len(points) > marks.MOST_POINTS_MARKED
        _mark_best(upper, points, places, heights, scale=0.7 if is_crowded else 1)
    if shows_fresh_result:
        best_value = best[dimension.column][0]  # there is one contest, so `best` has one row
        place_of_best = dimension.values.index(best_value)
        just_beside = place_of_best + 0.025 * len(points)  # a fortieth of the axis to the right
        value, low, high = marks.with_interval(best, objective.key, objective.scale)
        upper.vlines(just_beside, low, high, color=FRESH["color"])
        upper.plot(just_beside, value, **FRESH)
    _name_axis(lower.xaxis, dimension, AXES_WIDTH)
    chart.align_ylabels()
    return chart


def grid(study: Study, points: DataFrame) -> Chart:
    """Draw a sweep of two ranges as coloured cells."""
    # The player's own choice runs upwards, so that a column holds the replies to one situation.
    up, across = own_first(study)
    objective = study.objective
    title = f"{objective.noun.capitalize()} by {up.label} and {across.label}"
    name_of_best = "highest" if across.own else "highest in its column"
    legend = _best_key(study, points, name_of_best)
    caption = _caption_of_grid(study, points)
    height = GRID_HEIGHT + marks.AXIS_HEIGHT + marks.SCALE_HEIGHT
    chart = new_chart(study, title, caption, height, legend)
    axes = chart.subplots()

    results = points.pivot(index=up.column, columns=across.column, values=objective.key)
    _colour_cells(study, axes, objective.scale * results)

    # A point's column and row are the ranks of its two values, counted from 0.
    columns = points[across.column].rank(method="dense") - 1
    rows = points[up.column].rank(method="dense") - 1
    figures = _figures_that_fit(study, points, *results.shape)
    for column, row, text in zip(columns, rows, figures, strict=False):
        below_middle = row - 0.16  # this leaves room in the cell for a mark above the figure
        axes.text(column, below_middle, text, ha="center", va="center", size=SMALL)
    if choices(study):
        above_figure = 0.27 if figures else 0
        mark_scale = min(
            0.65, 14 / max(results.shape)
        )  # the marks shrink with the cells of a large grid
        _mark_best(axes, points, columns, rows + above_figure, scale=mark_scale)
    _name_axis(axes.xaxis, across, AXES_WIDTH)
    _name_axis(axes.yaxis, up, GRID_HEIGHT)
    return chart


def _figures_that_fit(study: Study, points: DataFrame, rows: int, columns: int) -> list[str]:
    """Return each cell's figure: in full, or else as a whole number, or none if neither fits."""
    if rows > MOST_ROWS_NUMBERED:
        return []
    results = [study.objective.of(point) for point in marks.rows_of(points)]
    in_full = [result.figure.rstrip("%") for result in results]
    whole = [f"{result.value:z.0f}" for result in results]
    for figures in (in_full, whole):
        if columns * max(width_of(f"{figure} ", SMALL) for figure in figures) <= AXES_WIDTH:
            return figures
    return []


def _caption_of_grid(study: Study, points: DataFrame) -> str:
    objective = study.objective
    par = study.par_in_words(objective)
    white = f"par, {par}" if par else "the mean of all the cells"
    results = [objective.of(point) for point in marks.rows_of(points)]
    widest = max(results, key=lambda result: result.margin)
    return (
        f"{study.labels[0]} against {study.opposition}. White is {white}. The widest 95% interval "
        f"is {widest.rounded(widest.margin)} {objective.gap_unit} each way. {SHOWS_CAUSE}"
    )


def _colour_cells(study: Study, axes: Axes, results: DataFrame) -> None:
    """Colour each cell by its distance from par, or from the mean if there is no par."""
    par = study.par(study.objective)
    middle = results.to_numpy().mean() if par is None else par
    furthest = abs(results.to_numpy() - middle).max()
    reach = max(furthest, 1)
    # The palette's darkest ends are left unused, so that black figures and marks stay legible.
    norm = CenteredNorm(middle, 1.6 * reach)
    image = axes.imshow(
        results, "RdBu", norm, aspect="auto", interpolation="nearest", origin="lower"
    )
    colour_bar = marks.colour_scale(image, [axes], study.objective.axis, aspect=30)
    ends = middle + np.array([-reach, reach])
    colour_bar.ax.set_xlim(ends.clip(0, 100) if study.objective is WINS else ends)
