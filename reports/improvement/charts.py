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
    chart = new_chart(study, title, caption, marks.bars_height(labels), marks.par_key(study))
    hues = [COLOURS[0] if stage == "after" else NEUTRAL for stage in tuning["stage"]]
    marks.both_objectives(study, chart, tuning, hues, labels)
    return chart


def progress(
    study: Study, table: DataFrame, title: str, caption: str, across: tuple[str, str]
) -> Chart:
    """Draw the result as a job went on. `across` is the column along the bottom, and its label."""
    objective = study.objective
    column, label = across
    caption += " The band is the 95% interval."
    chart = new_chart(study, title, caption, 2.6, marks.par_key(study))
    axes = chart.subplots()
    marks.par_line(axes.axhline, study, objective)
    marks.band(axes, table[column], table, objective.key, COLOURS[0], objective.scale)
    axes.set(xlabel=label, ylabel=objective.axis, xlim=(0, None))
    marks.whole_numbers(axes.xaxis, most=4)
    return chart
