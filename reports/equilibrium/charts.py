"""Charts of `equilibrium`: who beats which field, and where a population ends up.

A *field* is the entrants in the other seats. An *ending* is the populations that are left with the
same entrants, when each copies its winners.
"""

import string
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from pandas import DataFrame

from gin_sim.reports import marks
from gin_sim.reports.equilibrium.tables import rivals_of
from gin_sim.reports.figure import (
    COLOURS,
    INK,
    NEUTRAL,
    SMALL,
    WIDTH,
    Chart,
    fitted,
    height_of,
    key,
    new_chart,
)
from gin_sim.reports.study import Study
from gin_sim.reports.wording import listed
from gin_sim.simulator.notation import one_line
from gin_sim.simulator.stats.summaries import Row

LETTERS = string.ascii_uppercase  # for the entrants, whose names often end in numbers
MOST_FIELDS_WITH_FIGURES = 10  # a cell is then wide enough for its number
PALETTE = colormaps["RdBu"]
DARKEST = 0.6  # of the palette's reach, so that a figure can be read on every cell
BEST_REPLY: dict[str, Any] = {"edgecolor": INK, "fill": False, "linewidth": 1.3}

MOST_ENDINGS = 3
PANEL_HEIGHT = 1.5  # inches
DIED_OUT = "others"


def _shown_entrants(study: Study) -> list[str]:
    """Return the entrants in their order. Of too many, keep those that are most often a reply."""
    names = [player["name"] for player in study.summary["players"]]
    replies = [name for row in study.summary["best_replies"] for name in row["contenders"]]
    kept = sorted(names, key=lambda name: -replies.count(name))[: len(LETTERS)]
    return [name for name in names if name in kept]


def fields(study: Study, best_replies: DataFrame, _: DataFrame, payoffs: DataFrame) -> Chart:
    """Draw a cell for each entrant's result against each field, with a frame on the best reply."""
    names = _shown_entrants(study)
    replies = [row for row in marks.rows_of(best_replies) if set(row["against"]) <= set(names)]
    objective = study.objective
    caption = f"The row's {objective.noun} against the column's field, or set of opponents."
    if len(replies) > MOST_FIELDS_WITH_FIGURES and study.job.seats > 2:
        replies = [row for row in replies if len(set(row["against"])) == 1]
        caption = f"The row's {objective.noun} against two of the column's entrant."
    caption += (
        f" Blue is above par, which is {study.par_in_words(objective)}, and red below. A frame "
        "marks the best reply to each field, and a dotted frame any that cannot be told from it."
    )
    if len(names) < len(study.job.entrants):
        caption += f" These are {len(names)} of {len(study.job.entrants)} entrants."
    labels = [f"{LETTERS[row]}. {one_line(name)}" for row, name in enumerate(names)]
    height = marks.bars_height(labels)
    if len(replies) > MOST_FIELDS_WITH_FIGURES:
        height += marks.SCALE_HEIGHT
    chart = new_chart(study, "Who beats which field", caption, height)
    axes = chart.subplots()

    result_of = {(row["player"], *row["against"]): row for row in marks.rows_of(payoffs)}
    cells = [[result_of[name, *reply["against"]] for reply in replies] for name in names]
    _shade(study, axes, cells)
    _frame_replies(axes, names, replies)
    _name_fields(axes, names, replies)
    marks.name_rows(axes, labels)
    return chart


def _shade(study: Study, axes: Axes, cells: list[list[Row]]) -> None:
    """Colour each cell by its distance from par. Write its figure in it, or else add a scale."""
    readings = [[study.objective.of(cell) for cell in row] for row in cells]
    values = np.array([[reading.value for reading in row] for row in readings])
    par = study.par(study.objective) or 0.0
    reach = (abs(values - par).max() or 1) / DARKEST
    norm = Normalize(par - reach, par + reach)
    mesh = marks.rows_of_cells(axes, values, cmap=PALETTE, norm=norm)
    if len(cells[0]) > MOST_FIELDS_WITH_FIGURES:
        scale = marks.colour_scale(mesh, [axes], study.objective.axis, aspect=30)
        scale.ax.set_xlim(values.min() - reach / 100, values.max() + reach / 100)
        return
    is_precise = max(reading.margin for row in readings for reading in row) < 2
    is_short = values.min() > -10 and values.max() < 100  # a cell has room for four characters
    decimals = 1 if is_precise and is_short else 0
    for (row, column), value in np.ndenumerate(values):
        text = f"{value:z.{decimals}f}".replace("-", "\N{MINUS SIGN}")
        axes.text(column, row, text, ha="center", va="center_baseline", size=SMALL)


def _frame_replies(axes: Axes, names: list[str], replies: list[Row]) -> None:
    for column, reply in enumerate(replies):
        for name in set(reply["contenders"]) & set(names):
            style = "-" if name == reply["player"] else ":"
            row = names.index(name)
            axes.barh(row, 0.92, marks.BAR_THICKNESS, column - 0.46, linestyle=style, **BEST_REPLY)
    axes.set_xlim(-0.5, len(replies) - 0.5)


def _name_fields(axes: Axes, names: list[str], replies: list[Row]) -> None:
    """Label the columns with their entrants' letters. Where they are narrow, one letter does."""
    letters = 1 if len(replies) > MOST_FIELDS_WITH_FIGURES else 2
    labels = [
        "".join(LETTERS[names.index(name)] for name in reply["against"][:letters])
        for reply in replies
    ]
    axes.set_xticks(range(len(replies)), labels, size=SMALL)
    axes.tick_params(bottom=False)
    axes.set_xlabel("The field, by its entrants' letters")


def populations(study: Study, _: DataFrame) -> Chart:
    """Draw the course of one population for each of the commonest endings."""
    endings = study.figure("endings")
    shown = endings[:MOST_ENDINGS]
    survivors = list(dict.fromkeys(entrant for ending in shown for entrant in ending.survivors))
    hue_of = dict(zip(survivors, COLOURS[:-1], strict=False))  # the last colour is for the others
    legend = {study.labels[entrant]: key(hue, linewidth=2) for entrant, hue in hue_of.items()}
    if len(hue_of) < len(study.labels):
        legend.setdefault(DIED_OUT, key(NEUTRAL, linewidth=1))
    caption = (
        "Imagine many groups of players, each with a random mix of these strategies. In each "
        "generation, the strategies that beat their group's average gain players, and the rest "
        "lose them. A panel follows one such group, using the results that were measured here."
    )
    if any(map(rivals_of, study.summary["equilibria"])):
        caption += " Some of those are too close to call, so more games may change the picture."
    if len(endings) > len(shown):
        caption += f" These are the commonest {len(shown)} of {len(endings)} endings."
    headings = [fitted(_heading(study, ending), WIDTH - 0.85, weight="bold") for ending in shown]
    height = sum(PANEL_HEIGHT + height_of(heading) for heading in headings)
    title = "Where copying the winners leads"
    chart = new_chart(study, title, caption, height + marks.AXIS_HEIGHT, legend)

    panels = chart.subplots(len(shown), sharex=True, squeeze=False)[:, 0]
    for axes, ending, heading in zip(panels, shown, headings, strict=True):
        for entrant, shares in enumerate(ending.path):
            width = 2 if entrant in hue_of else 1
            hue = hue_of.get(entrant, NEUTRAL)
            axes.plot(ending.times, 100 * shares, color=hue, linewidth=width, zorder=1 + width)
        axes.set(title=heading, ylabel="Players (%)", ylim=(-3, 103))
        axes.grid(axis="y")
    panels[-1].set_xscale("symlog", linthresh=1, linscale=0.4)
    panels[-1].set_xlim(0, shown[0].times[-1])
    panels[-1].xaxis.set_major_formatter("{x:,.0f}")
    panels[-1].set_xlabel("Generations")
    return chart


def _heading(study: Study, ending: Any) -> str:
    survivors = listed([study.labels[entrant] for entrant in ending.survivors])
    return f"{ending.share_of_starts:.0%} of groups end with {survivors}"
