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
from gin_sim.reports.compare.tables import MANY_PAIRS
from gin_sim.reports.figure import PALE, ROOM, SMALL, Chart, colour, new_chart, width_of
from gin_sim.reports.study import Study
from gin_sim.reports.wording import NOTHING, several
from gin_sim.simulator.notation import one_line
from gin_sim.simulator.stats.summaries import Row

MOST_RANKED = 30
MOST_PAIRED = 10
CELL_PADDING = 0.03  # inches, between the figures of two pairs
PALETTE = colormaps["RdBu"]  # from red at 0, through white, to blue at 1
WHITE, BLUE_IN_LEGEND, RED_IN_LEGEND = 0.5, 0.72, 0.28  # places in the palette
# How far from white a clear difference is shaded: never so faint as to pass for unclear, nor so
# dark as to hide its figure.
FAINTEST, DARKEST = 0.12, 0.27


def _leading(study: Study, most: int) -> tuple[list[str], str]:
    """Return the leading entrants' names, and a sentence on who was measured against whom."""
    names = [player["name"] for player in study.summary["players"]]
    field = (
        f"against {study.opposition}"
        if study.job.against
        else "in every possible line-up of the entrants"
    )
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
    names, who_played = _leading(study, _most_that_fit(study, table))
    labels = _ranked(names)
    caption = (
        f"The row's {study.objective.noun} minus the column's, in {study.objective.gap_unit}. "
        f"{who_played} {MANY_PAIRS}"
    )
    legend = {
        "row is better": Patch(color=PALETTE(BLUE_IN_LEGEND)),
        "row is worse": Patch(color=PALETTE(RED_IN_LEGEND)),
        "? unclear": Patch(color=PALE),
    }
    chart = new_chart(study, "Every pair", caption, marks.bars_height(labels), legend)
    axes = chart.subplots()
    _fill_cells(study, axes, names, _pairs_among(names, table))

    places = range(len(names))
    axes.set_xticks(places, [str(place + 1) for place in places])
    axes.set_xlabel("The other entrant, by rank")
    marks.name_rows(axes, labels)
    return chart


def _pairs_among(names: list[str], table: DataFrame) -> list[Row]:
    return marks.rows_of(table[table["a"].isin(names) & table["b"].isin(names)])


def _most_that_fit(study: Study, table: DataFrame) -> int:
    """Return how many of the leading entrants have room for their figures, side by side."""
    for count in range(MOST_PAIRED, 2, -1):
        names, _ = _leading(study, count)
        texts = [
            _lead_in_cell(study, pair, sign)
            for pair in _pairs_among(names, table)
            for sign in (1, -1)
        ]
        cell_width = max(width_of(text, SMALL) for text in texts) + CELL_PADDING
        if count * cell_width <= ROOM:
            return count
    return 2


def _lead_in_cell(study: Study, pair: Row, sign: int) -> str:
    """Write the lead of `a` over `b`, or with a negative sign that of `b` over `a`."""
    lead = study.objective.lead(pair)
    text = lead.rounded(sign * lead.value).replace("-", "\N{MINUS SIGN}")
    return f"{text}?" if pair["verdict"] == "unclear" else text


def _fill_cells(study: Study, axes: Axes, names: list[str], shown_pairs: list[Row]) -> None:
    """Shade each pair's two cells, and write in each the lead of its row over its column."""
    shades = np.ones((len(names), len(names), 4))  # as RGBA, and white so far
    widest = max(abs(pair["difference"]) for pair in shown_pairs)
    # A shade's offset from white is negative for red and positive for blue. The difference 0 is
    # listed twice, so that the offset jumps there from the faintest red to the faintest blue.
    scale_differences = [-widest, 0, 0, widest]
    scale_offsets = [-DARKEST, -FAINTEST, FAINTEST, DARKEST]
    for pair in shown_pairs:
        a = names.index(pair["a"])
        b = names.index(pair["b"])
        offset_from_white = np.interp(pair["difference"], scale_differences, scale_offsets)
        for row, column, sign in ((a, b, 1), (b, a, -1)):
            if pair["verdict"] == "unclear":
                shades[row, column] = to_rgba(PALE)
            else:
                shades[row, column] = PALETTE(WHITE + sign * offset_from_white)
            text = _lead_in_cell(study, pair, sign)
            axes.text(column, row, text, ha="center", va="center_baseline", size=SMALL)

    for place in range(len(names)):
        axes.text(place, place, NOTHING, ha="center", va="center")
    marks.rows_of_cells(axes, shades)
