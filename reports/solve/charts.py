"""A knock card as a picture: a grid of turn and deadwood, for each number of outs.

A *knock card* says when to knock. *Outs* are the unseen cards that would give gin. A *cell* is one
turn, deadwood and number of outs, and its *call* is "clear", "close", or "thin" for too few games.
A job has one card, or a card for each opponent. `study.swept` is the name of the player under test.
"""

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
        "knock (close call)": Patch(color=tuple(_faded(KNOCK))),
        "play on (close call)": Patch(color=tuple(_faded(PLAY_ON))),
        "too rare to judge": key(**THIN),
    }


def card(study: Study, cells: DataFrame, lines: DataFrame, number: int = 0) -> Chart:
    """Draw the card of this number. `cells` has all the cards' cells, one card after the other."""
    cards = study.summary["cards"]
    # A job that was stopped early has no cards. The blank has the one key that the caption reads.
    blank_card = {"keep_low": None}
    own_card = cards[number] if cards else blank_card
    cells_a_card = len(study.summary["card"])  # the first card's cells; all cards have as many
    first_cell = number * cells_a_card
    cells = cells.iloc[first_cell : first_cell + cells_a_card]
    caption = (
        f"This is for a player who draws and discards like {study.swept}, against "
        f"{study.opposition}, playing for {study.objective.name}. Outs are the unseen cards that "
        "would give gin. Each cell is judged on its own hands alone, so more are close calls here "
        "than on the knock card, whose lines take many cells together."
    )
    caption += how_to_wait(study, own_card)
    title = f"When to knock{against(study, own_card)}"
    chart = new_chart(study, title, caption, height=5.9, legend=_legend())

    panels = chart.subplots(3, 2, sharex=True, sharey=True)  # a panel for each number of outs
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
        outs_text = span(outs, outs, top=most_outs)  # the highest number is written with a +
        noun = "out" if outs == 1 else "outs"
        axes.set_title(f"{outs_text} {noun}")
    return chart


def _draw_grid(axes: Axes, cells: DataFrame) -> None:
    """Colour the cells of one number of outs, which are in order of deadwood and then of turn."""
    last_turn = cells["turn"].max()
    most_deadwood = cells["deadwood"].max()
    # The double brackets keep a column, so each result has a row of red, green and blue a cell.
    full_colours = np.where(cells[["knock"]], KNOCK, PLAY_ON)
    colours = np.where(cells[["call"]] == "clear", full_colours, _faded(full_colours))

    # Turns and deadwood both count from 1, and each cell is centred on its own numbers.
    turn_edges = np.arange(last_turn + 1) + 0.5
    deadwood_edges = np.arange(most_deadwood + 1) + 0.5
    grid = colours.reshape(most_deadwood, last_turn, 3)
    axes.pcolormesh(turn_edges, deadwood_edges, grid, edgecolors="white", linewidth=0.3)
    thin = cells[cells["call"] == "thin"]
    axes.plot(thin["turn"], thin["deadwood"], **THIN)

    named_turns = [1, *range(3, last_turn + 1, 3)]
    # The last turn stands for all later turns too, so it is written with a +.
    turn_labels = [span(turn, turn, top=last_turn) for turn in named_turns]
    axes.set_xticks(named_turns, turn_labels)
    axes.set_yticks(range(1, most_deadwood + 1))
    axes.spines[:].set_visible(False)
