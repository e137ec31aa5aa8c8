"""Charts of when players knock, and of what comes of it."""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.patches import Patch
from pandas import DataFrame

from reports.charts import marks
from reports.charts.canvas import (
    GREY,
    MARKERS,
    PALE,
    SMALL,
    Chart,
    colour,
    fitted,
    height_of,
    key,
    new_chart,
    players_key,
)
from reports.listings.knocking import fewest_knocks
from reports.study import Study
from reports.wording import listed

ONLY_DESCRIBES = (
    "This only describes the knocks that were made; a sweep shows what a threshold causes."
)
DEADWOOD, TURN = "Deadwood at the knock (points)", "Knocker's own turn"
# A column, its label and its scale.
SHARE = ("share", "Share of the\nplayer's knocks (%)", 100)
RISK = ("undercut_rate", "Undercut (%)", 100)
POINTS = ("mean_points", "Mean points\nto the knocker", 1)


def _caption(study: Study, knocks: DataFrame, what: str) -> str:
    silent = [label for label in study.labels if label not in set(knocks.get("player", ()))]
    return f"{what} {ONLY_DESCRIBES}" + (f" {listed(silent)} never knocked." if silent else "")


def _thin_key(study: Study) -> str:
    return f"thin: under {fewest_knocks(study)} hands"


def _profile(study: Study, knocks: DataFrame, by: str, title: str, what: str) -> Chart:
    caption = _caption(study, knocks, f"{what} Upright lines are 95% intervals.")
    hollow = key(marker="o", markerfacecolor="white", linestyle="", color=GREY)
    legend = players_key(study, markers=True) | {_thin_key(study): hollow}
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
    if not (knocks.empty or knocks["thin"].all()):
        last = knocks["turn"][~knocks["thin"]].max()
        if last < knocks["turn"].max():
            what = f"Gin is left out, and so are the few knocks after turn {last}."
            late = knocks["turn"] > last
            knocks = knocks[~late | ~knocks["player"].isin(knocks["player"][~late])]
    chart = _profile(study, knocks, "turn", "Knocks by turn", what)
    marks.whole_numbers(chart.axes[-1].xaxis, 12)
    chart.axes[-1].set_xlabel(TURN)
    return chart


def by_deadwood_and_turn(study: Study, knocks: DataFrame) -> Chart:
    caption = _caption(study, knocks, "Where a cell is white, no knock was made.")
    room = 4.6 / study.job.seats
    names = [fitted(label, room, SMALL + 0.5, "bold") for label in study.labels]
    height = 4.6 + max(height_of(name, SMALL + 0.5) for name in names)
    legend = {_thin_key(study): Patch(facecolor=PALE)}
    chart = new_chart(
        study, "Undercut risk and points, by deadwood and turn", caption, height, legend
    )
    panels = chart.subplots(2, study.job.seats, sharex=True, sharey=True)
    most = _deadwood_axis(study, panels[-1, 0], step=3)
    turns = 1 if knocks.empty else knocks["turn"].max()
    edges = np.arange(most + 2) - 0.5, np.arange(turns + 1) + 0.5
    for row, (column, label, scale), palette in zip(
        panels, (RISK, POINTS), ("magma_r", "viridis"), strict=True
    ):
        # Thin cells are set below any real figure, and so take the colour for that.
        colours = colormaps[palette].with_extremes(under=PALE)
        cells = np.full((len(row), turns, most + 1), np.nan)
        for knock in marks.rows_of(knocks):
            place = study.labels.index(knock["player"]), knock["turn"] - 1, knock["deadwood"]
            cells[place] = -np.inf if knock["thin"] else scale * knock[column]
        solid = cells[np.isfinite(cells)]
        least = solid.min(initial=0)
        norm = Normalize(least, solid.max(initial=least + 1))
        for axes, grid in zip(row, cells, strict=True):
            mesh = axes.pcolormesh(*edges, np.maximum(grid, least - 1), cmap=colours, norm=norm)
            if np.isnan(grid).all():
                axes.text(0.5, 0.5, "no knocks", transform=axes.transAxes, ha="center", color=GREY)
        row[0].set_ylabel(TURN)
        bar = chart.colorbar(mesh, ax=row, label=label.replace("\n", " "), pad=0.02)
        if not len(solid):
            bar.set_ticks([])
    for axes, name in zip(panels[0], names, strict=True):
        axes.set_title(name, size=SMALL + 0.5)
    for axes in panels[-1]:
        axes.set_xlabel("Deadwood (points)", size=SMALL + 0.5)
    marks.whole_numbers(panels[0, 0].yaxis, 5)
    return chart
