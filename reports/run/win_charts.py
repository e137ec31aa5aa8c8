"""Charts of who wins at one table."""

import numpy as np
from matplotlib.ticker import LogLocator, NullLocator, StrMethodFormatter
from pandas import DataFrame

from gin_sim.reports import marks
from gin_sim.reports.figure import INK, MARKERS, Chart, colour, key, new_chart, players_key
from gin_sim.reports.objectives import WINS
from gin_sim.reports.run.tables import SEATS
from gin_sim.reports.study import Study
from gin_sim.simulator.stats.summaries import EVERYBODY


def win_rates(study: Study, players: DataFrame) -> Chart:
    start = study.job.start
    title = "Chance of winning from this position" if start else "Who wins how often"
    caption, labels = "Black lines are 95% intervals.", study.labels
    if start:
        caption += f" {labels[start.dealer]} deals to {labels[start.first]}."
        labels = [f"{label}, on {score}" for label, score in zip(labels, start.scores, strict=True)]
    chart = new_chart(study, title, caption, marks.bars_height(labels) + 0.3, marks.par_key(study))
    hues = [colour(study, each) for each in study.labels]
    marks.both_objectives(study, chart, players, hues, labels)
    return chart


def by_seat(study: Study, seats: DataFrame) -> Chart:
    caption = (
        "Win rate by seat in the first hand, with 95% intervals. The cut is random, so "
        "this shows cause."
    )
    styles = {
        label: (colour(study, label), marker)
        for label, marker in zip(study.labels, MARKERS, strict=False)
    } | {EVERYBODY: (INK, "D")}
    legend = players_key(study, markers=True) | {"everybody": key(marker="D")}
    chart = new_chart(study, "What the cut is worth", caption, 3, legend | marks.par_key(study))
    axes = chart.subplots()
    marks.par_line(axes.axhline, study, WINS)
    shifts = np.linspace(-0.15, 0.15, len(styles))
    for shift, (label, (hue, marker)) in zip(shifts, styles.items(), strict=True):
        table = seats[seats["player"] == label]
        value, low, high = marks.with_interval(table, "win_rate", 100)
        axes.vlines(table["seat"] + shift, low, high, color=hue)
        axes.plot(table["seat"] + shift, value, marker, color=hue)
    held = range(study.job.seats)
    cards = ("highest card", *["middle card"] * (study.job.seats - 2), "lowest card")
    axes.set_xticks(held, [f"{SEATS[seat]}\n({cards[seat]})" for seat in held])
    axes.set(xlim=(-0.5, study.job.seats - 0.5), xlabel="Seat after the cut", ylabel=WINS.axis)
    axes.grid(axis="y")
    return chart


def settling(study: Study, so_far: DataFrame, players: DataFrame) -> Chart:
    caption = "Each win rate as it stood after so many games, and at the right its 95% interval."
    if study.tally.blocks == 1:
        caption += " These games were one block of deals, so there is no earlier estimate."
    legend = players_key(study, markers=True)
    chart = new_chart(study, "How the estimates settled", caption, 3, legend)
    axes = chart.subplots()
    values, lows, highs = marks.with_interval(players, "win_rate", 100)
    for at, label in enumerate(study.labels):
        table, hue = so_far[so_far["player"] == label], colour(study, label)
        rates = 100 * table["win_rate"]
        axes.plot(table["games"], rates, color=hue, marker=MARKERS[at], markevery=[-1])
        beside, ends = [1.02 + 0.02 * at] * 3, [lows[at], values[at], highs[at]]
        axes.plot(
            beside, ends, "-_", color=hue, transform=axes.get_yaxis_transform(), clip_on=False
        )
    axes.set(xlabel="Games played", ylabel=WINS.axis)
    if so_far["games"].max() < 100 * so_far["games"].min():
        axes.set_xlim(0, 1.05 * so_far["games"].max())
        marks.whole_numbers(axes.xaxis)
    else:
        axes.set(xscale="log", xlabel="Games played (log scale)")
        axes.xaxis.set_major_locator(LogLocator(numticks=6))
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axes.xaxis.set_minor_locator(NullLocator())
    return chart
