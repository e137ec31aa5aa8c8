"""Charts of who wins at one table.

The *cut* of the cards before a game gives each player a *seat* for the first hand. *Par* is what
equal players make. A *block* is one set of deals, played in every seating. A *key* is a legend's
entry, or several of them. Heights are in inches.
"""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullLocator, StrMethodFormatter
from pandas import DataFrame

from gin_sim.reports import marks
from gin_sim.reports.figure import INK, MARKERS, Chart, colour, key, new_chart, players_key
from gin_sim.reports.objectives import WINS
from gin_sim.reports.run.tables import SEATS
from gin_sim.reports.study import Study
from gin_sim.reports.wording import several
from gin_sim.simulator.stats.summaries import EVERYBODY

DIAMOND = "D"  # matplotlib's name for that marker


def win_rates(study: Study, players: DataFrame) -> Chart:
    """Draw each player's win rate and net points as bars."""
    start = study.job.start  # the position in mid-game from which the games start, if any
    title = "Chance of winning from this position" if start else "Who wins how often"
    caption = "Black lines are 95% intervals."
    labels = study.labels
    if start:
        caption += f" {labels[start.dealer]} deals to {labels[start.first]}."
        labels = [
            f"{label}, with {several(score, 'point')}"
            for label, score in zip(labels, start.scores, strict=True)
        ]
    height = marks.bars_height(labels)
    chart = new_chart(study, title, caption, height, legend=marks.par_key(study))
    hues = [colour(study, label) for label in study.labels]
    marks.both_objectives(study, chart, players, hues, labels)
    return chart


def by_seat(study: Study, seats: DataFrame) -> Chart:
    """Draw the win rate from each seat of the first hand, for each player and for everybody."""
    caption = (
        "Win rate by seat in the first hand. Upright lines are 95% intervals. The cut is random, "
        "so a gap between seats that is too large for luck is caused by the seat."
    )
    legend = players_key(study, markers=True) | {"everybody": key(marker=DIAMOND)}
    legend |= marks.par_key(study)
    chart = new_chart(study, "What the cut is worth", caption, height=2.7, legend=legend)
    axes = chart.subplots()
    marks.par_line(axes.axhline, study, WINS)

    series = []
    for player, label in enumerate(study.labels):
        series.append((label, colour(study, label), MARKERS[player]))
    series.append((EVERYBODY, INK, DIAMOND))
    # Each series is shifted a little sideways, so that the intervals do not overlap.
    shifts = np.linspace(-0.15, 0.15, len(series))
    for (label, hue, marker), shift in zip(series, shifts, strict=True):
        own_rows = seats[seats["player"] == label]
        places = own_rows["seat"] + shift
        value, low, high = marks.with_interval(own_rows, "win_rate", scale=100)
        axes.vlines(places, low, high, color=hue)
        axes.plot(places, value, marker, color=hue)

    cards_cut = ["highest card", "middle card", "lowest card"]
    if study.job.seats == 2:
        cards_cut.remove("middle card")
    ticks = [f"{SEATS[seat]}\n({card})" for seat, card in enumerate(cards_cut)]
    axes.set_xticks(range(study.job.seats), ticks)
    axes.set(xlim=(-0.5, study.job.seats - 0.5), xlabel="Seat after the cut", ylabel=WINS.axis)
    axes.grid(axis="y")
    return chart


def settling(study: Study, so_far: DataFrame, players: DataFrame) -> Chart:
    """Draw each player's win rate as the games went by, and beside the axes its final interval."""
    caption = "Each win rate as it stood after so many games, and at the right its 95% interval."
    if study.tally.blocks == 1:
        caption += " With so few games, there is no earlier estimate."
    legend = players_key(study, markers=True)
    chart = new_chart(study, "How the estimates settled", caption, height=2.7, legend=legend)
    axes = chart.subplots()
    beside_axes = axes.get_yaxis_transform()  # x is then a fraction of the axes' width
    values, lows, highs = marks.with_interval(players, "win_rate", scale=100)
    for player, label in enumerate(study.labels):
        hue = colour(study, label)
        own_rows = so_far[so_far["player"] == label]
        rates = 100 * own_rows["win_rate"]
        last_point = [-1]
        marker = MARKERS[player]
        axes.plot(own_rows["games"], rates, color=hue, marker=marker, markevery=last_point)

        # The final interval is an upright line, with a tick at each end and at the value.
        x = marks.JUST_RIGHT_OF_AXES + 0.02 * player
        interval = [lows[player], values[player], highs[player]]
        axes.plot([x, x, x], interval, "-_", color=hue, transform=beside_axes, clip_on=False)
    axes.set_ylabel(WINS.axis)
    _axis_of_games(axes, so_far["games"].min(), so_far["games"].max())
    return chart


def _axis_of_games(axes: Axes, fewest: int, most: int) -> None:
    """Label the games along the bottom, on a log scale if they span two powers of ten."""
    if most < 100 * fewest:
        axes.set(xlim=(0, 1.05 * most), xlabel="Games played")
        marks.whole_numbers(axes.xaxis, most=4)
    else:
        axes.set(xscale="log", xlabel="Games played (log scale)")
        axes.xaxis.set_major_locator(LogLocator(numticks=4))
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axes.xaxis.set_minor_locator(NullLocator())
