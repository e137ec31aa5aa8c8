"""Charts of the course of play."""

from pandas import DataFrame

from gin_sim.reports import marks
from gin_sim.reports.figure import GREY, NEUTRAL, Chart, new_chart
from gin_sim.reports.marks import Histogram
from gin_sim.reports.study import Study
from gin_sim.simulator.engine.sums import HAND_BINS


def outcomes(study: Study, table: DataFrame) -> Chart:
    caption = (
        "A hand is void, and nobody scores, if it ends before anybody knocks or goes gin. "
        "Black lines are 95% intervals."
    )
    labels = list(table["outcome"])
    chart = new_chart(study, "How hands end", caption, marks.bars_height(labels))
    axes = chart.subplots()
    marks.bars(axes, table, "share", NEUTRAL, "Hands (%)")
    marks.name_rows(axes, labels)
    return chart


def hands_played(study: Study, table: DataFrame) -> Chart:
    """Draw the share of its hands that each player won, and if three play the share it sat out."""
    title = "Hands won"
    caption = "Black lines are 95% intervals."
    panels = {"won_share": "Won, of the hands\nit played (%)"}
    if study.job.seats == 3:
        title += " and sat out"
        caption = f"The loser of a hand sits out the next. {caption}"
        panels["sat_out_share"] = "Sat out, of all\nhands (%)"
    chart = new_chart(study, title, caption, marks.bars_height(study.labels) + 0.15)
    marks.players_bars(study, chart, table, panels)
    return chart


def lengths(study: Study, quantiles: DataFrame, turns: DataFrame, hands: DataFrame) -> Chart:
    """Draw two histograms: the turns in a hand above, and the hands in a game below.

    `turns` counts the hands of each length, and `hands` counts the games of each length.
    """
    caption = marks.BOXES  # it explains the box plot that is drawn over each histogram
    chart = new_chart(study, "How long hands and games last", caption, height=3.6)
    upper, lower = chart.subplots(2)
    quantiles_of_turns, quantiles_of_hands = marks.rows_of(quantiles)

    turns_a_hand = Histogram(
        values=turns["turns"], counts=turns["hands"], quantiles=quantiles_of_turns, hue=GREY
    )
    marks.histograms(upper, [turns_a_hand], unit="Hands")
    upper.set_xlabel("Turns in a hand, of both players together")

    hands_a_game = Histogram(
        values=hands["hands"], counts=hands["games"], quantiles=quantiles_of_hands, hue=GREY
    )
    marks.histograms(lower, [hands_a_game], unit="Games")
    label = "Hands in a game"
    last_bin = HAND_BINS - 1  # the engine counts any longer game as having this many hands
    if max(hands["hands"]) == last_bin:
        label += f"\n({last_bin:,} stands for that or more)"
    lower.set_xlabel(label)
    chart.align_ylabels()
    return chart
