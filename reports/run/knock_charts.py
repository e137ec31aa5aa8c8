"""Charts of when players knock, and of what comes of it."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from pandas import DataFrame

from gin_sim.reports import marks
from gin_sim.reports.figure import (
    GREY,
    MARKERS,
    SMALL,
    Chart,
    colour,
    fitted,
    height_of,
    key,
    new_chart,
    players_key,
)
from gin_sim.reports.study import Study
from gin_sim.reports.wording import listed

ONLY_DESCRIBES = (
    "This only describes the knocks that were made; a sweep shows what a threshold causes."
)
DEADWOOD, TURN = "Deadwood at the knock (points)", "Knocker's own turn"
HOLLOW: dict[str, Any] = {"marker": "o", "markerfacecolor": "white", "linestyle": "", "color": GREY}
THIN_CELL: dict[str, Any] = HOLLOW | {"markersize": 2.6, "markeredgewidth": 0.4}


class Quantity(NamedTuple):
    column: str
    label: str
    scale: float


SHARE = Quantity("share", "Share of the\nplayer's knocks (%)", 100)
RISK = Quantity("undercut_rate", "Undercut (%)", 100)
POINTS = Quantity("mean_points", "Mean points\nto the knocker", 1)


def _nearly_all(knocks: DataFrame, column: str) -> Any:
    """What 99% of hands do not exceed. An axis that ends here is not stretched by a few freaks."""
    return np.quantile(knocks[column], 0.99, weights=knocks["hands"], method="inverted_cdf")


def _caption(study: Study, knocks: DataFrame, what: str) -> str:
    silent = [label for label in study.labels if label not in set(knocks["player"])]
    return f"{what} {ONLY_DESCRIBES}" + (f" {listed(silent)} never knocked." if silent else "")


def _thin_key(study: Study) -> str:
    return f"thin: under {study.figure('fewest_knocks')} hands"


def _profile(study: Study, knocks: DataFrame, by: str, title: str, what: str) -> Chart:
    caption = _caption(study, knocks, f"{what} Upright lines are 95% intervals.")
    legend = players_key(study, markers=True) | {_thin_key(study): key(**HOLLOW)}
    chart = new_chart(study, title, caption, 5, legend)
    panels = chart.subplots(3, sharex=True)
    for axes, (column, label, scale) in zip(panels, (SHARE, RISK, POINTS), strict=True):
        axes.set_ylabel(label)
        axes.grid(axis="y")
        if knocks.empty:
            marks.say_why_empty(axes, "Nobody knocked.")
            continue
        for at, player in enumerate(study.labels):
            table, hue = knocks[knocks["player"] == player], colour(study, player)
            places = table[by].to_numpy() + 0.1 * (at - (study.job.seats - 1) / 2)
            value, low, high = marks.with_interval(table, column, scale)
            thin, style = table["thin"].to_numpy(bool), {"color": hue, "markersize": 4.5}
            axes.vlines(places[~thin], low[~thin], high[~thin], color=hue, linewidth=1)
            axes.plot(places, np.where(thin, np.nan, value), f"-{MARKERS[at]}", **style)
            axes.plot(places[thin], value[thin], MARKERS[at], markerfacecolor="white", **style)
        axes.update_datalim([(0, 0), (0, 1)], updatex=False)
        axes.locator_params(axis="y", nbins=4)
    chart.align_ylabels()
    return chart


def _deadwood_axis(study: Study, axes: Axes, step: int = 1) -> int:
    limit = study.job.rules["knock_limit"]
    most = limit if isinstance(limit, int) else 10
    places = range(0, most + 1, step)
    axes.set_xticks(places, [str(deadwood or "gin") for deadwood in places])
    axes.set_xlim(-0.5, most + 0.5)
    return most


def by_deadwood(study: Study, knocks: DataFrame) -> Chart:
    what = "Gin counts as a knock with no deadwood."
    chart = _profile(study, knocks, "deadwood", "Knocks by deadwood", what)
    _deadwood_axis(study, chart.axes[-1])
    chart.axes[-1].set_xlabel(DEADWOOD)
    return chart


def by_turn(study: Study, knocks: DataFrame) -> Chart:
    what = "Gin is left out."
    turns = [_nearly_all(own, "turn") for _, own in knocks.groupby("player")]
    if turns and max(turns) < knocks["turn"].max():
        what = f"Gin is left out, and so are the few knocks after turn {max(turns)}."
        knocks = knocks[knocks["turn"] <= max(turns)]
    chart = _profile(study, knocks, "turn", "Knocks by turn", what)
    if len(knocks):
        marks.whole_numbers(chart.axes[-1].xaxis, 12)
    chart.axes[-1].set_xlabel(TURN)
    return chart


def by_deadwood_and_turn(study: Study, knocks: DataFrame) -> Chart:
    names = [fitted(label, 4.6 / study.job.seats, SMALL, "bold") for label in study.labels]
    chart = new_chart(
        study,
        "Undercut risk and points, by deadwood and turn",
        _caption(study, knocks, "A dot marks a thin cell; a white one had no knock."),
        4.6 + max(height_of(name, SMALL) for name in names),
        {_thin_key(study): key(**THIN_CELL)},
    )
    panels = chart.subplots(2, study.job.seats, sharex=True, sharey=True)
    shape = max(knocks["turn"], default=1), _deadwood_axis(study, panels[-1, 0], step=3) + 1
    _heat_maps(study, chart, panels[0], knocks, shape, RISK, "magma_r")
    _heat_maps(study, chart, panels[1], knocks, shape, POINTS, "viridis")
    for upper, lower, name in zip(*panels, names, strict=True):
        upper.set_title(name, size=SMALL)
        lower.set_xlabel("Deadwood (points)")
    marks.whole_numbers(panels[0, 0].yaxis, 5)
    return chart


def _heat_maps(
    study: Study,
    chart: Chart,
    panels: list[Axes],
    knocks: DataFrame,
    shape: tuple[int, int],
    measure: Quantity,
    palette: str,
) -> None:
    """One for each player, by turn and deadwood, on one scale."""
    least, most = 0.0, 1.0
    if len(knocks):
        least = min(least, measure.scale * knocks[measure.column].min())
        most = max(most, measure.scale * _nearly_all(knocks, measure.column))
    edges = np.arange(shape[1] + 1) - 0.5, np.arange(shape[0] + 1) + 0.5
    for axes, label in zip(panels, study.labels, strict=True):
        own, cells = knocks[knocks["player"] == label], np.full(shape, np.nan)
        if own.empty:
            axes.text(0.5, 0.5, "no knocks", transform=axes.transAxes, ha="center", color=GREY)
        else:
            cells[own["turn"] - 1, own["deadwood"]] = measure.scale * own[measure.column]
            thin = own[own["thin"]]
            axes.plot(thin["deadwood"], thin["turn"], **THIN_CELL)
        mesh = axes.pcolormesh(*edges, cells, cmap=palette, vmin=least, vmax=most)
    panels[0].set_ylabel(TURN)
    chart.colorbar(mesh, ax=panels, label=measure.label.replace("\n", " "), pad=0.02, extend="max")
