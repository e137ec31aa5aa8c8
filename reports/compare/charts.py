"""Charts of a comparison. Where there are very many entrants, they show the leading ones.

The entrants come best first. A *contender* is the leader, or an entrant that is not clearly worse.
A *pair* has the `difference` of entrant `a` less entrant `b`. *Par* is what equal players make.
"""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Patch
from pandas import DataFrame

from gin_sim.reports import marks
from gin_sim.reports.figure import PALE, SMALL, Chart, colour, new_chart
from gin_sim.reports.study import Study
from gin_sim.reports.wording import NOTHING, several
from gin_sim.simulator.notation import one_line
from gin_sim.simulator.stats.summaries import Row

MOST_RANKED = 30
MOST_PAIRED = 10
MOST_IN_FULL_TYPE = 8  # with more entrants, the figures of the pairs are a point smaller
PALETTE = colormaps["RdBu"]  # from red at 0, through white, to blue at 1
WHITE, BLUE_IN_LEGEND, RED_IN_LEGEND = 0.5, 0.72, 0.28  # places in the palette
# How far from white a clear difference is shaded: never so faint as to pass for unclear, nor so
# dark as to hide its figure.
FAINTEST, DARKEST = 0.12, 0.27


def _leading(study: Study, most: int) -> tuple[list[str], str]:
    """Return the leading entrants' names, and a sentence on who was measured against whom."""
    names = [player["name"] for player in study.summary["players"]]
    field = f"against {study.opposition}" if study.job.against else "at every table of entrants"
    sentence = f"Each played {field}."
    if len(names) > most:
        sentence += f" These are the first {most} of {len(names)}."
    return names[:most], sentence


def _ranked(names: list[str]) -> list[str]:
    return [f"{rank}. {one_line(name)}" for rank, name in enumerate(names, 1)]


def ranking(study: Study, players: DataFrame, dropped: DataFrame, _: DataFrame) -> Chart:
    """Draw each entrant's win rate and net points as bars, with the best at the top."""
    names, who_played = _leading(study, MOST_RANKED)
    players = players.head(len(names))
    labels = _ranked(names)
    caption = f"{who_played} Black lines are 95% intervals."
    if len(dropped):
        caption += f" This leaves out {several(len(dropped), 'entrant')} that failed."
    if players["contender"].sum() > 1:
        caption += " A * marks the leader, and all that cannot be told from it."
        labels = [
            f"*{label}" if is_contender else label
            for label, is_contender in zip(labels, players["contender"], strict=True)
        ]
    height = marks.bars_height(labels)
    chart = new_chart(study, "The ranking", caption, height, legend=marks.par_key(study))
    hues = [colour(study, one_line(name)) for name in names]
    marks.both_objectives(study, chart, players, hues, labels)
    return chart


def pairs(study: Study, table: DataFrame) -> Chart:
    """Draw a square with a cell for each entrant's lead over each other."""
    names, who_played = _leading(study, MOST_PAIRED)
    labels = _ranked(names)
    caption = (
        f"The row's {study.objective.noun} less the column's, in {study.objective.gap_unit}. "
        f"{who_played} Verdicts allow for the number of pairs."
    )
    legend = {
        "row is better": Patch(color=PALETTE(BLUE_IN_LEGEND)),
        "row is worse": Patch(color=PALETTE(RED_IN_LEGEND)),
        "? unclear": Patch(color=PALE),
    }
    height = marks.bars_height(labels) + 0.3  # inches
    chart = new_chart(study, "Every pair", caption, height, legend)
    axes = chart.subplots()
    both_are_shown = table["a"].isin(names) & table["b"].isin(names)
    shown_pairs = marks.rows_of(table[both_are_shown])
    _fill_cells(study, axes, names, shown_pairs)

    places = range(len(names))
    axes.set_xticks(places, [str(place + 1) for place in places])
    axes.set_xlabel("The other entrant, by rank")
    axes.spines[:].set_visible(False)
    marks.name_rows(axes, labels)
    return chart


def _fill_cells(study: Study, axes: Axes, names: list[str], shown_pairs: list[Row]) -> None:
    """Shade each pair's two cells, and write in each the lead of its row over its column."""
    shades = np.ones((len(names), len(names), 4))  # as RGBA, and white so far
    size = SMALL if len(names) <= MOST_IN_FULL_TYPE else SMALL - 1
    widest = max(abs(pair["difference"]) for pair in shown_pairs)
    # A shade's offset from white is negative for red and positive for blue. The difference 0 is
    # listed twice, so that the offset jumps there from the faintest red to the faintest blue.
    scale_differences = [-widest, 0, 0, widest]
    scale_offsets = [-DARKEST, -FAINTEST, FAINTEST, DARKEST]
    for pair in shown_pairs:
        a = names.index(pair["a"])
        b = names.index(pair["b"])
        reading = study.objective.lead(pair)  # This holds a's lead over b, with its margin.
        offset_from_white = np.interp(pair["difference"], scale_differences, scale_offsets)
        for row, column, sign in ((a, b, 1), (b, a, -1)):
            lead_of_row = sign * reading.value
            text = reading.rounded(lead_of_row)  # The pair's margin sets the number of decimals.
            text = text.replace("-", "\N{MINUS SIGN}")
            if pair["verdict"] == "unclear":
                shades[row, column] = to_rgba(PALE)
                text += "?"
            else:
                shades[row, column] = PALETTE(WHITE + sign * offset_from_white)
            axes.text(column, row, text, ha="center", va="center", size=size)

    for place in range(len(names)):
        axes.text(place, place, NOTHING, ha="center", va="center")
    edges = np.arange(len(names) + 1) - 0.5  # each cell is centred on a whole number
    axes.pcolormesh(edges, edges, shades, edgecolors="white", linewidth=1)
