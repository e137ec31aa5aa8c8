"""Charts of `train`."""

from pandas import DataFrame

from gin_sim.reports import marks
from gin_sim.reports.figure import COLOURS, Chart, new_chart
from gin_sim.reports.study import Study


def curve(study: Study, curve: DataFrame) -> Chart:
    objective = study.objective
    caption = (
        f"Its {objective.noun} against {study.opposition}, in trial games played since the point "
        "before. The band is the 95% interval."
    )
    chart = new_chart(study, "How the learning went", caption, 3, marks.par_key(study))
    axes = chart.subplots()
    marks.par_line(axes.axhline, study, objective)
    marks.band(axes, curve["hands"], curve, objective.key, COLOURS[0], objective.scale)
    axes.set(xlabel="Hands learned from", ylabel=objective.axis, xlim=(0, None))
    marks.whole_numbers(axes.xaxis, 6)
    return chart
