"""Charts of the course of play."""

from pandas import DataFrame

from reports.charts import marks
from reports.charts.canvas import COLOURS, GREY, Chart, new_chart
from reports.charts.scoring import BOXES
from reports.study import Study

NEUTRAL = COLOURS[-1]  # no player at one table has it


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
    chart = new_chart(study, "How long hands and games last", BOXES, 3.8)
    labels = ("Turns a hand, counting both players'", "Hands a game")
    for axes, counts, summary, label in zip(
        chart.subplots(2), (turns, hands), marks.rows_of(quantiles), labels, strict=True
    ):
        marks.histograms(axes, [(counts, summary, GREY)], counts.columns[1].title())
        axes.set_xlabel(label)
    chart.align_ylabels()
    return chart
