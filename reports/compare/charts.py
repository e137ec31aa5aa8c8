"""Charts of a comparison. Where there are very many entrants, they show the leading ones."""

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_rgba
from matplotlib.patches import Patch
from pandas import DataFrame

from gin_sim.reports import marks
from gin_sim.reports.figure import PALE, SMALL, Chart, colour, new_chart
from gin_sim.reports.study import Study
from gin_sim.reports.wording import NOTHING, several
from gin_sim.simulator.notation import one_line

MOST_RANKED, MOST_PAIRED = 30, 10


def _leading(study: Study, most: int) -> tuple[list[str], str]:
    """Their names, and a sentence that says who was measured against whom."""
    names = [player["name"] for player in study.summary["players"]]
    field = f"against {study.opposition}" if study.job.against else "at every table of entrants"
    cut = f" These are the first {most} of {len(names)}." * (len(names) > most)
    return names[:most], f"Each played {field}.{cut}"


def _ranked(names: list[str]) -> list[str]:
    return [f"{rank}. {one_line(name)}" for rank, name in enumerate(names, 1)]


def ranking(study: Study, players: DataFrame, dropped: DataFrame) -> Chart:
    names, who = _leading(study, MOST_RANKED)
    players, labels = players.head(len(names)), _ranked(names)
    caption = f"{who} Black lines are 95% intervals."
    if len(dropped):
        caption += f" This leaves out {several(len(dropped), 'entrant')} that failed."
    if players["contender"].sum() > 1:
        caption += " A * marks the leader, and all that cannot be told from it."
        labels = [
            "*" * near + each for near, each in zip(players["contender"], labels, strict=True)
        ]
    chart = new_chart(
        study, "The ranking", caption, marks.bars_height(labels), marks.par_key(study)
    )
    hues = [colour(study, one_line(name)) for name in names]
    marks.both_objectives(study, chart, players, hues, labels)
    return chart


def pairs(study: Study, table: DataFrame) -> Chart:
    names, who = _leading(study, MOST_PAIRED)
    caption = (
        f"The row's {study.objective.noun} less the column's, in {study.objective.gap_unit}. "
        f"{who} Verdicts allow for the number of pairs."
    )
    colours = colormaps["RdBu"]
    legend = {
        "row is better": Patch(color=colours(0.72)),
        "row is worse": Patch(color=colours(0.28)),
        "? unclear": Patch(color=PALE),
    }
    labels = _ranked(names)
    chart = new_chart(study, "Every pair", caption, marks.bars_height(labels) + 0.3, legend)
    axes = chart.subplots()
    shades = np.ones((len(names), len(names), 4))
    shown = marks.rows_of(table[table["a"].isin(names) & table["b"].isin(names)])
    widest = max(abs(pair["difference"]) for pair in shown)
    for pair in shown:
        a, b, gap = names.index(pair["a"]), names.index(pair["b"]), study.objective.lead(pair)
        unclear = pair["verdict"] == "unclear"
        for row, column, sign in ((a, b, 1), (b, a, -1)):
            # Never so faint as to pass for unclear, nor so dark as to hide its figure.
            depth = sign * np.interp(
                pair["difference"], [-widest, 0, 0, widest], [-0.27, -0.12, 0.12, 0.27]
            )
            shades[row, column] = to_rgba(PALE) if unclear else colours(0.5 + depth)
            text = gap.rounded(sign * gap.value).replace("-", "−") + "?" * unclear
            axes.text(column, row, text, ha="center", va="center", size=SMALL - (len(names) > 8))
    for at in range(len(names)):
        axes.text(at, at, NOTHING, ha="center", va="center")
    edges = np.arange(len(names) + 1) - 0.5
    axes.pcolormesh(edges, edges, shades, edgecolors="white", linewidth=1)
    axes.set_xticks(range(len(names)), [str(rank + 1) for rank in range(len(names))])
    axes.set_xlabel("The other entrant, by rank")
    axes.spines[:].set_visible(False)
    marks.name_rows(axes, labels)
    return chart
