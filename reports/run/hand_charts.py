"""Charts of the course of play."""

from pandas import DataFrame

from gin_sim.reports import marks
from gin_sim.reports.figure import GREY, NEUTRAL, Chart, new_chart
from gin_sim.reports.marks import Histogram
from gin_sim.reports.study import Study
from gin_sim.simulator.engine.sums import HAND_BINS


def outcomes(study: Study, table: DataFrame) -> Chart:
    caption = "In a void hand nobody goes out, and nobody scores. Black lines are 95% intervals."
    labels = list(table["outcome"])
    chart = new_chart(study, "How hands end", caption, marks.bars_height(labels))
    axes = chart.subplots()
    marks.bars(axes, table, "share", NEUTRAL, "Hands (%)")
    marks.name_rows(axes, labels)
    return chart


def hands_played(study: Study, table: DataFrame) -> Chart:
    title, caption = "Hands won", "Black lines are 95% intervals."
    panels = {"won_share": "Won, of those\nplayed (%)"}
    if study.job.seats == 3:
        title, caption = f"{title} and sat out", f"The loser of a hand sits out the next. {caption}"
        panels["sat_out_share"] = "Sat out, of all\nhands (%)"
    chart = new_chart(study, title, caption, marks.bars_height(study.labels) + 0.15)
    marks.players_bars(study, chart, table, panels)
    return chart


def lengths(study: Study, quantiles: DataFrame, turns: DataFrame, hands: DataFrame) -> Chart:
    chart = new_chart(study, "How long hands and games last", marks.BOXES, 3.8)
    (upper, lower), (of_turns, of_hands) = chart.subplots(2), marks.rows_of(quantiles)
    marks.histograms(upper, [Histogram(turns["turns"], turns["hands"], of_turns, GREY)], "Hands")
    marks.histograms(lower, [Histogram(hands["hands"], hands["games"], of_hands, GREY)], "Games")
    upper.set_xlabel("Turns a hand, counting both players'")
    capped = max(hands["hands"]) == HAND_BINS - 1
    lower.set_xlabel("Hands a game" + f" ({HAND_BINS - 1:,} stands for that or more)" * capped)
    chart.align_ylabels()
    return chart
