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
    """Draw each leak's worth as a bar, coloured by its verdict. Only the page shows `examples`."""
    name = one_line(study.summary["name"])
    versus = one_line(study.summary["versus"])
    caption = (
        f"The moves of {name} that {versus} would not have made, against {study.opposition}. "
        "The bars add up to the gap between the two. Black lines are 95% intervals, and "
        "the colours allow for the number of bars."
    )
    labels = [label(leak) for leak in marks.rows_of(table)]
    legend = {WORDS[verdict]: Patch(color=HUES[verdict]) for verdict in table["verdict"]}
    height = marks.bars_height(labels or [""])  # room for one bar, if there is none
    chart = new_chart(study, "Where the games go", caption, height, legend)
    axes = chart.subplots()
    if table.empty:
        marks.say_why_empty(axes, "No move has differed.")
        return chart
    marks.bars(
        axes,
        table,
        column="difference",
        colours=[HUES[verdict] for verdict in table["verdict"]],
        label=study.objective.gap_unit.capitalize(),
        read=lambda leak, _: study.objective.lead(leak),
    )
    axes.axvline(0, color=NEUTRAL, linewidth=0.8)
    marks.name_rows(axes, labels)
    return chart
