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
