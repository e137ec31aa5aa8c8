"""A knock card as a picture: a grid of turn and deadwood, for each number of outs."""

from typing import Any

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.patches import Patch
from pandas import DataFrame

from gin_sim.reports import marks
from gin_sim.reports.figure import COLOURS, INK, Chart, key, new_chart
from gin_sim.reports.solve.tables import against, how_to_wait, span
from gin_sim.reports.study import Study
from gin_sim.simulator.jit.records import Floats

KNOCK, PLAY_ON = np.array(to_rgb(COLOURS[0])), np.array(to_rgb(COLOURS[1]))
FADED = 0.4  # the colour left in a cell that is not clear
THIN: dict[str, Any] = {"marker": ".", "markersize": 2.5, "linestyle": "", "color": INK}


def _faded(colour: Floats) -> Floats:
    return 1 - FADED * (1 - colour)


def card(study: Study, cells: DataFrame, lines: DataFrame, number: int = 0) -> Chart:
    found = (study.summary["cards"] or [{"keep_low": None}])[number]
    size = len(study.summary["card"])  # the table has one card after the other
    cells = cells.iloc[number * size : (number + 1) * size]
    caption = (
        f"For the card play of {study.swept}, against {study.opposition}, playing for "
        f"{study.objective.name}. Outs are the unseen cards that would give gin. Each cell is "
        "judged alone here, so fewer are clear than in the table, whose lines pool them."
    ) + how_to_wait(study, found)
    legend = {
        "knock": Patch(color=tuple(KNOCK)),
        "play on": Patch(color=tuple(PLAY_ON)),
        "a close knock": Patch(color=tuple(_faded(KNOCK))),
        "a close play on": Patch(color=tuple(_faded(PLAY_ON))),
        "too rare to judge": key(**THIN),
    }
    chart = new_chart(study, f"When to knock{against(study, found)}", caption, 4.6, legend)
    panels = chart.subplots(2, 3, sharex=True, sharey=True)
    for axes in panels[-1]:
        axes.set_xlabel("Your own turn")
    for axes in panels[:, 0]:
        axes.set_ylabel("Deadwood")
    if cells.empty:
        marks.say_why_empty(panels[0, 0], "No card yet.")
        return chart

    last_turn, limit = cells["turn"].max(), cells["deadwood"].max()
    edges = np.arange(last_turn + 1) + 0.5, np.arange(limit + 1) + 0.5
    for axes, (outs, grid) in zip(panels.flat, cells.groupby("gin_outs"), strict=True):
        colours = np.where(grid[["knock"]], KNOCK, PLAY_ON)
        colours = np.where(grid[["call"]] == "clear", colours, _faded(colours))
        axes.pcolormesh(*edges, colours.reshape(limit, last_turn, 3), edgecolors="white", lw=0.3)
        thin = grid[grid["call"] == "thin"]
        axes.plot(thin["turn"], thin["deadwood"], **THIN)
        axes.set_title(f"{span(outs, outs, cells['gin_outs'].max())} out{'s' * (outs != 1)}")
        axes.spines[:].set_visible(False)
    turns = [1, *range(3, last_turn + 1, 3)]
    axes.set_xticks(turns, [span(turn, turn, last_turn) for turn in turns])
    axes.set_yticks(range(1, limit + 1))
    return chart
