"""The leaks as bars."""

from matplotlib.patches import Patch
from pandas import DataFrame

from gin_sim.reports import marks
from gin_sim.reports.explain.tables import label
from gin_sim.reports.figure import COLOURS, NEUTRAL, Chart, new_chart
from gin_sim.reports.study import Study
from gin_sim.simulator.notation import one_line

HUES = {"worse": COLOURS[3], "better": COLOURS[0], "unclear": NEUTRAL}
WORDS = {"worse": "a loss", "better": "a gain", "unclear": "unclear"}


def leaks(study: Study, table: DataFrame, examples: DataFrame) -> Chart:
    name, versus = (one_line(study.summary[key]) for key in ("name", "versus"))
    caption = (
        f"The moves of {name} that {versus} would not have made, against {study.opposition}. "
        "The bars add up to the gap between the two. Black lines are 95% intervals, and "
        "the colours allow for the number of bars."
    )
    labels = list(map(label, marks.rows_of(table)))
    legend = {
        WORDS[verdict]: Patch(color=HUES[verdict]) for verdict in dict.fromkeys(table["verdict"])
    }
    chart = new_chart(
        study, "Where the games go", caption, marks.bars_height(labels or [""]), legend
    )
    axes = chart.subplots()
    if table.empty:
        marks.say_why_empty(axes, "No move has differed.")
        return chart
    hues, unit = [HUES[verdict] for verdict in table["verdict"]], study.objective.gap_unit
    marks.bars(
        axes, table, "difference", hues, unit.capitalize(), lambda row, _: study.objective.lead(row)
    )
    axes.axvline(0, color=NEUTRAL, linewidth=0.8)
    marks.name_rows(axes, labels)
    return chart
