"""The chart of a search."""

from pandas import DataFrame

from gin_sim.reports import marks
from gin_sim.reports.figure import COLOURS, Chart, new_chart
from gin_sim.reports.study import Study


def search(study: Study, generations: DataFrame) -> Chart:
    objective = study.objective
    caption = (
        f"The mean {objective.noun} of each generation's candidates for {study.swept}, against "
        f"{study.opposition}. The band is the 95% interval."
    )
    chart = new_chart(study, "How the search went", caption, 3, marks.par_key(study))
    axes = chart.subplots()
    marks.par_line(axes.axhline, study, objective)
    places = generations["generation"]
    marks.band(axes, places, generations, objective.key, COLOURS[0], objective.scale)
    axes.set(xlabel="Generation", ylabel=objective.axis)
    marks.whole_numbers(axes.xaxis)
    return chart
