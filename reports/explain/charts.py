"""The leaks as bars, whole and by stage of the hand.

Both charts draw the rows that people are shown, in which the unclear leaks are folded into one.
They are given their tables only because the page shows those under them.
"""

from matplotlib.axes import Axes
from matplotlib.patches import Patch
from pandas import DataFrame

from gin_sim.reports import marks
from gin_sim.reports.explain.tables import STAGE_TURNS, shown_leaks
from gin_sim.reports.figure import COLOURS, NEUTRAL, Chart, new_chart
from gin_sim.reports.study import Study
from gin_sim.simulator.notation import one_line
from gin_sim.simulator.stats.summaries import Row

HUES = {"worse": COLOURS[3], "better": COLOURS[0], "unclear": NEUTRAL}
WORDS = {"worse": "a loss", "better": "a gain", "unclear": "unclear"}
TITLE_HEIGHT = 0.45  # inches, for a panel's title of two lines


def _legend(rows: list[Row]) -> dict[str, Patch]:
    return {WORDS[row["verdict"]]: Patch(color=HUES[row["verdict"]]) for row in rows}


def _bars(study: Study, axes: Axes, rows: list[Row], hues: list[str], label: str) -> None:
    marks.bars(
        axes,
        DataFrame(rows),
        column="difference",
        colours=hues,
        label=label,
        read=lambda row, _: study.objective.lead(row),
    )
    axes.axvline(0, color=NEUTRAL, linewidth=0.8)


def leaks(study: Study, *tables: DataFrame) -> Chart:
    """Draw each leak's worth as a bar, coloured by its verdict."""
    name = one_line(study.summary["name"])
    versus = one_line(study.summary["versus"])
    caption = (
        f"The moves of {name} that {versus} would not have made, against {study.opposition}. "
        "The bars add up to the gap between the two, and those to the left of zero are losses. "
        "Black lines are 95% intervals. A bar is coloured only if luck is unlikely to have made "
        "it, even among so many."
    )
    rows = shown_leaks(study)
    labels = [row["label"] for row in rows]
    height = marks.bars_height(labels or [""])  # room for one bar, if there is none
    chart = new_chart(study, "What each kind of mistake costs", caption, height, _legend(rows))
    axes = chart.subplots()
    if not rows:
        marks.say_why_empty(axes, "No move has differed.")
        return chart
    hues = [HUES[row["verdict"]] for row in rows]
    _bars(study, axes, rows, hues, study.objective.gap_unit.capitalize())
    marks.name_rows(axes, labels)
    return chart


def stages(study: Study, *tables: DataFrame) -> Chart:
    """Draw a panel for each stage of the hand, with each leak's worth in it, all to one scale."""
    caption = (
        f"Each leak of {one_line(study.summary['name'])}, split by the player's own turn in the "
        "hand. The three bars of a row add up to the whole leak, and are coloured by the whole. "
        "Black lines are 95% intervals."
    )
    rows = shown_leaks(study)
    labels = [row["label"] for row in rows]
    hues = [HUES[row["verdict"]] for row in rows]
    height = marks.bars_height(labels) + TITLE_HEIGHT
    chart = new_chart(
        study, "When in the hand the mistakes are made", caption, height, _legend(rows)
    )
    panels = chart.subplots(1, len(STAGE_TURNS), sharey=True)
    for place, (stage, turns) in enumerate(STAGE_TURNS.items()):
        axes = panels[place]
        _bars(study, axes, [row["stages"][place] for row in rows], hues, label="")
        axes.set_title(f"{stage.capitalize()}\n{turns}", fontsize="medium")
        axes.locator_params(axis="x", nbins=2)

    left = min(axes.get_xlim()[0] for axes in panels)
    right = max(axes.get_xlim()[1] for axes in panels)
    for axes in panels:
        axes.set_xlim(left, right)
    panels[1].set_xlabel(study.objective.gap_unit.capitalize())
    marks.name_rows(panels[0], labels)
    return chart
