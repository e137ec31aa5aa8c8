"""The chart of a player before and after."""

from pandas import DataFrame

from gin_sim.reports import marks
from gin_sim.reports.figure import COLOURS, NEUTRAL, Chart, new_chart
from gin_sim.reports.study import Study
from gin_sim.simulator.notation import one_line


def gain(study: Study, tuning: DataFrame, title: str) -> Chart:
    caption = f"Against {study.opposition}, on fresh deals. Black lines are 95% intervals."
    labels = [
        f"{row['stage'].replace('_', ' ')}: {one_line(row['name'])}"
        for row in marks.rows_of(tuning)
    ]
    height, legend = marks.bars_height(labels) + 0.2, marks.par_key(study)
    chart = new_chart(study, title, caption, height, legend)
    marks.both_objectives(
        study, chart, tuning, [NEUTRAL, COLOURS[0], NEUTRAL][: len(labels)], labels
    )
    return chart


def progress(
    study: Study, table: DataFrame, title: str, caption: str, across: tuple[str, str]
) -> Chart:
    """`across` is the column that runs along the bottom, and its label."""
    objective, caption = study.objective, f"{caption} The band is the 95% interval."
    chart = new_chart(study, title, caption, 3, marks.par_key(study))
    axes = chart.subplots()
    marks.par_line(axes.axhline, study, objective)
    marks.band(axes, table[across[0]], table, objective.key, COLOURS[0], objective.scale)
    axes.set(xlabel=across[1], ylabel=objective.axis, xlim=(0, None))
    marks.whole_numbers(axes.xaxis, 6)
    return chart
