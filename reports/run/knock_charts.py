"""Charts of when players knock, and of what comes of it.

A table of `knocks` has a row for each player and each deadwood, turn or pair of them. A row is
*thin* if it has too few hands to be trusted.
"""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from pandas import DataFrame

from gin_sim.reports import marks
from gin_sim.reports.figure import (
    GREY,
    MARKERS,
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
    "These hands differ in other ways too, so this shows what happened, and not when it is best "
    "to knock."
)
DEADWOOD = "Deadwood at the knock (points)"
TURN = "Knocker's own turn"
GRID_WIDTH, GRID_HEIGHT = 3.4, 1.5  # inches, of one player's pair of heat maps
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
    """Return what 99% of hands do not exceed, so that a few freaks need not stretch an axis."""
    return np.quantile(knocks[column], 0.99, weights=knocks["hands"], method="inverted_cdf")


def _caption(study: Study, knocks: DataFrame, what: str) -> str:
    silent = [label for label in study.labels if label not in set(knocks["player"])]
    caption = f"{what} {ONLY_DESCRIBES}"
    return f"{caption} {listed(silent)} never knocked." if silent else caption


def _thin_key(study: Study) -> str:
    return f"too few to trust: under {study.figure('fewest_knocks')} hands"


def _profile(study: Study, knocks: DataFrame, by: str, title: str, what: str) -> Chart:
    """Draw three panels along the column `by`: the share of knocks, their risk and their points.

    `what` is the first sentence of the caption.
    """
    caption = _caption(study, knocks, f"{what} Upright lines are 95% intervals.")
    legend = players_key(study, markers=True) | {_thin_key(study): key(**HOLLOW)}
    chart = new_chart(study, title, caption, height=5, legend=legend)
    panels = chart.subplots(3, sharex=True)
    for axes, quantity in zip(panels, (SHARE, RISK, POINTS), strict=True):
        axes.set_ylabel(quantity.label)
        axes.grid(axis="y")
        if knocks.empty:
            marks.say_why_empty(axes, "Nobody knocked.")
            continue
        for player in range(study.job.seats):
            _players_line(study, axes, knocks, player, by, quantity)
        axes.update_datalim([(0, 0), (0, 1)], updatex=False)  # the y axis must include 0 and 1
        axes.locator_params(axis="y", nbins=4)
    chart.align_ylabels()
    return chart


def _players_line(
    study: Study, axes: Axes, knocks: DataFrame, player: int, by: str, quantity: Quantity
) -> None:
    """Draw one player's line with its intervals. A thin row gets only a hollow marker."""
    label = study.labels[player]
    own_rows = knocks[knocks["player"] == label]
    # Each player's points are shifted a little sideways, so that the intervals do not overlap.
    from_middle = player - (study.job.seats - 1) / 2  # -1, 0 or 1 when three play
    places = own_rows[by].to_numpy() + 0.1 * from_middle
    value, low, high = marks.with_interval(own_rows, quantity.column, quantity.scale)
    is_thin = own_rows["thin"].to_numpy(bool)
    is_solid = ~is_thin

    hue = colour(study, label)
    style: dict[str, Any] = {"color": hue, "markersize": 4.5}
    marker = MARKERS[player]
    axes.vlines(places[is_solid], low[is_solid], high[is_solid], color=hue, linewidth=1)
    solid_values = np.where(is_solid, value, np.nan)  # NaN leaves a gap in the line
    axes.plot(places, solid_values, f"-{marker}", **style)
    axes.plot(places[is_thin], value[is_thin], marker, markerfacecolor="white", **style)


def _most_deadwood(study: Study) -> int:
    """Return the most with which anybody may knock, which an upcard may set as high as 10."""
    limit = study.job.rules["knock_limit"]
    return limit if isinstance(limit, int) else 10


def _deadwood_axis(study: Study, axes: Axes, step: int = 1) -> None:
    most = _most_deadwood(study)
    places = range(0, most + 1, step)
    axes.set_xticks(places, [str(deadwood or "gin") for deadwood in places])
    axes.set_xlim(-0.5, most + 0.5)


def by_deadwood(study: Study, knocks: DataFrame) -> Chart:
    what = "Gin is counted as a knock with a deadwood of 0."
    chart = _profile(study, knocks, "deadwood", "Knocks by deadwood", what)
    _deadwood_axis(study, chart.axes[-1])
    chart.axes[-1].set_xlabel(DEADWOOD)
    return chart


def by_turn(study: Study, knocks: DataFrame) -> Chart:
    """Draw the knocks by the knocker's own turn, leaving out the few on very late turns."""
    what = "Gin is left out."
    if not knocks.empty:
        knocks_by_player = [own_rows for _, own_rows in knocks.groupby("player")]
        last_turn = max(_nearly_all(own_rows, "turn") for own_rows in knocks_by_player)
        if last_turn < knocks["turn"].max():
            what = f"Gin is left out, and so are the few knocks after turn {last_turn}."
            knocks = knocks[knocks["turn"] <= last_turn]
    chart = _profile(study, knocks, by="turn", title="Knocks by turn", what=what)
    bottom = chart.axes[-1]
    if not knocks.empty:
        marks.whole_numbers(bottom.xaxis, most=10)
    bottom.set_xlabel(TURN)
    return chart


def by_deadwood_and_turn(study: Study, knocks: DataFrame) -> Chart:
    """Draw a row of two heat maps for each player: the risk of an undercut, and the points."""
    names = [fitted(label, GRID_WIDTH, weight="bold") for label in study.labels]
    rows_height = sum(GRID_HEIGHT + height_of(name) for name in names)
    what = (
        "On the left is how often a knock was undercut, and on the right what it scored. "
        "A blank cell had no knock, and a cell with a dot had too few to trust."
    )
    chart = new_chart(
        study,
        title="Undercut risk and points, by deadwood and turn",
        caption=_caption(study, knocks, what),
        height=rows_height + marks.AXIS_HEIGHT + marks.SCALE_HEIGHT,
        legend={_thin_key(study): key(**THIN_CELL)},
    )
    panels = chart.subplots(study.job.seats, 2, sharex=True, sharey=True)
    left_column, right_column = panels.T
    _deadwood_axis(study, left_column[0], step=3)  # all the panels share this x axis
    _heat_maps(study, list(left_column), knocks, RISK, palette="magma_r")
    _heat_maps(study, list(right_column), knocks, POINTS, palette="viridis")
    for axes, name in zip(left_column, names, strict=True):
        axes.set(title=name, ylabel=TURN)
    marks.whole_numbers(left_column[0].yaxis, most=5)
    return chart


def _range_of_colours(knocks: DataFrame, quantity: Quantity) -> tuple[float, float]:
    """Return the ends of a heat map's scale, which takes in 0 and 1."""
    if knocks.empty:
        return 0.0, 1.0
    least = quantity.scale * knocks[quantity.column].min()
    most = quantity.scale * _nearly_all(knocks, quantity.column)
    return min(0.0, least), max(1.0, most)


def _heat_maps(
    study: Study,
    panels: list[Axes],
    knocks: DataFrame,
    quantity: Quantity,
    palette: str,
) -> None:
    """Draw a quantity by turn and deadwood, in a panel for each player and all on one scale."""
    least, most = _range_of_colours(knocks, quantity)
    turns = max(knocks["turn"], default=1)  # turn 1 is row 0 of the cells
    deadwoods = _most_deadwood(study) + 1  # gin, with no deadwood, is column 0
    # The edges lie halfway between whole numbers, so that each cell is centred on its tick.
    turn_edges = np.arange(turns + 1) + 0.5
    deadwood_edges = np.arange(deadwoods + 1) - 0.5

    for axes, label in zip(panels, study.labels, strict=True):
        own = knocks[knocks["player"] == label]
        cells = np.full((turns, deadwoods), np.nan)
        if own.empty:
            axes.text(0.5, 0.5, "no knocks", transform=axes.transAxes, ha="center", color=GREY)
        else:
            cells[own["turn"] - 1, own["deadwood"]] = quantity.scale * own[quantity.column]
            thin = own[own["thin"]]
            axes.plot(thin["deadwood"], thin["turn"], **THIN_CELL)
        mesh = axes.pcolormesh(
            deadwood_edges, turn_edges, cells, cmap=palette, vmin=least, vmax=most
        )
    panels[-1].set_xlabel("Deadwood")
    # The panels have one scale, so the last panel's mesh gives the colour bar for all of them.
    marks.colour_scale(mesh, panels, quantity.label, extend="max", aspect=14)
