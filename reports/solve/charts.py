"""A knock card as a picture: a grid of turn and deadwood, for each number of outs."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.patches import Patch
from pandas import DataFrame

from gin_sim.reports import marks
from gin_sim.reports.figure import COLOURS, INK, Chart, key, new_chart
from gin_sim.reports.solve.tables import against, how_to_wait, span
from gin_sim.reports.study import Study
from gin_sim.simulator.jit.records import Floats

KNOCK = np.array(to_rgb(COLOURS[0]))
PLAY_ON = np.array(to_rgb(COLOURS[1]))
FADED = 0.4  # the colour left in a cell that is not clear
THIN: dict[str, Any] = {"marker": ".", "markersize": 2.5, "linestyle": "", "color": INK}


def _faded(colour: Floats) -> Floats:
    return 1 - FADED * (1 - colour)


def _legend() -> dict[str, Any]:
    return {
        "knock": Patch(color=tuple(KNOCK)),
        "play on": Patch(color=tuple(PLAY_ON)),
        "a close knock": Patch(color=tuple(_faded(KNOCK))),
        "a close play on": Patch(color=tuple(_faded(PLAY_ON))),
        "too rare to judge": key(**THIN),
    }


def card(study: Study, cells: DataFrame, lines: DataFrame, number: int = 0) -> Chart:
    """Draw the card of this number. `cells` has all the cards' cells, one card after the other."""
    cards = study.summary["cards"]
    own_card = cards[number] if cards else {"keep_low": None}  # a stopped job may have none
    cells_a_card = len(study.summary["card"])
    cells = cells.iloc[number * cells_a_card : (number + 1) * cells_a_card]
    caption = (
        f"For the card play of {study.swept}, against {study.opposition}, playing for "
        f"{study.objective.name}. Outs are the unseen cards that would give gin. Each cell is "
        "judged alone here, so fewer are clear than in the table, whose lines pool them."
    )
    caption += how_to_wait(study, own_card)
    chart = new_chart(study, f"When to knock{against(study, own_card)}", caption, 4.6, _legend())

    panels = chart.subplots(2, 3, sharex=True, sharey=True)
    for axes in panels[-1]:
        axes.set_xlabel("Your own turn")
    for axes in panels[:, 0]:
        axes.set_ylabel("Deadwood")
    if cells.empty:
        marks.say_why_empty(panels[0, 0], "No card yet.")
        return chart

    most_outs = cells["gin_outs"].max()
    for axes, (outs, its_cells) in zip(panels.flat, cells.groupby("gin_outs"), strict=True):
        _draw_grid(axes, its_cells)
        axes.set_title(f"{span(outs, outs, most_outs)} {'out' if outs == 1 else 'outs'}")
    return chart


def _draw_grid(axes: Axes, cells: DataFrame) -> None:
    """Colour the cells of one number of outs, which are in order of deadwood and then of turn."""
    last_turn = cells["turn"].max()
    most_deadwood = cells["deadwood"].max()
    # A row of red, green and blue for each cell.
    full_colours = np.where(cells[["knock"]], KNOCK, PLAY_ON)
    colours = np.where(cells[["call"]] == "clear", full_colours, _faded(full_colours))

    turn_edges = np.arange(last_turn + 1) + 0.5
    deadwood_edges = np.arange(most_deadwood + 1) + 0.5
    grid = colours.reshape(most_deadwood, last_turn, 3)
    axes.pcolormesh(turn_edges, deadwood_edges, grid, edgecolors="white", linewidth=0.3)
    thin = cells[cells["call"] == "thin"]
    axes.plot(thin["turn"], thin["deadwood"], **THIN)

    named_turns = [1, *range(3, last_turn + 1, 3)]
    axes.set_xticks(named_turns, [span(turn, turn, last_turn) for turn in named_turns])
    axes.set_yticks(range(1, most_deadwood + 1))
    axes.spines[:].set_visible(False)
