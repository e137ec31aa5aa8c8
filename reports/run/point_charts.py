"""Charts of points: by the hand, by the game, and between the players."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter
from pandas import DataFrame

from gin_sim.reports import marks
from gin_sim.reports.figure import INK, Chart, colour, new_chart, players_key
from gin_sim.reports.study import Study
from gin_sim.simulator.stats.summaries import MEASURES, WAYS_TO_WIN

OUTCOME_GREYS = ("#c4c4c4", "#1a1a1a", "#777777")


def _by_player(
    study: Study, axes: Axes, counts: DataFrame, quantiles: DataFrame, unit: str
) -> None:
    """Draw a histogram of points for each player. `unit` is the column that has their counts."""
    drawn = []
    for row in marks.rows_of(quantiles):
        own = counts[counts["player"] == row["player"]]
        hue = colour(study, row["player"])
        drawn.append(marks.Histogram(own["points"], own[unit], row, hue))
    marks.histograms(axes, drawn, unit.title())


def hand_points(study: Study, quantiles: DataFrame, counts: DataFrame) -> Chart:
    """Draw histograms of the points that won a hand, with a panel for each way to win."""
    caption = f"What the winner of a hand scored, by how it was won. {marks.BOXES}"
    chart = new_chart(
        study, "Points for winning a hand", caption, height=5, legend=players_key(study)
    )
    panels = chart.subplots(3)
    for axes, outcome in zip(panels, WAYS_TO_WIN, strict=True):
        outcome_quantiles = quantiles[quantiles["outcome"] == outcome]
        axes.set_title(f"Won by {outcome}")
        if outcome_quantiles["count"].any():
            outcome_counts = counts[counts["outcome"] == outcome]
            _by_player(study, axes, outcome_counts, outcome_quantiles, unit="hands")
        else:
            marks.say_why_empty(axes, f"No hand was won by {outcome}.")
    panels[-1].set_xlabel("Points")
    chart.align_ylabels()
    return chart


def scores(study: Study, quantiles: DataFrame, final: DataFrame, margins: DataFrame) -> Chart:
    """Draw each player's final scores, above its winning margins."""
    title = "Final scores and winning margins"
    chart = new_chart(study, title, marks.BOXES, 4.2, players_key(study))
    labels = (
        "Final score, with closing bonuses (points)",
        "Winning margin over the runner-up,\nbefore closing bonuses (points)",
    )
    for axes, counts, measure, label in zip(
        chart.subplots(2), (final, margins), MEASURES.values(), labels, strict=True
    ):
        axes.set_xlabel(label)
        if counts.empty:
            marks.say_why_empty(axes, "Nobody won a game.")
        else:
            _by_player(study, axes, counts, quantiles[quantiles["measure"] == measure], "games")
    chart.align_ylabels()
    return chart


def point_flow(study: Study, flow: DataFrame) -> Chart:
    """Draw the points that each player won and conceded: by outcome, and by opponent if three play.

    `flow` has a row for each player, opponent and outcome.
    """
    caption = (
        "In an average game, the points that others scored against each player are to the left of "
        "the line, and the points that it won are to the right."
    )
    if not flow["won"].any():
        caption = "Nobody scored a point."
    # Each panel splits the points by one column of `flow`, with a colour for each value in it.
    outcome_hues = dict(zip(WAYS_TO_WIN, OUTCOME_GREYS, strict=True))
    splits = {"outcome": outcome_hues}
    legend = {f"by {way}": Patch(color=grey) for way, grey in outcome_hues.items()}
    if study.job.seats == 3:
        splits["opponent"] = {label: colour(study, label) for label in study.labels}
        legend |= {f"against {who}": Patch(color=hue) for who, hue in splits["opponent"].items()}
    height = len(splits) * marks.bars_height(study.labels) + 0.1
    chart = new_chart(study, "Where points come from and go to", caption, height, legend)

    grid = chart.subplots(len(splits), sharex=True, squeeze=False)  # a grid, even for one panel
    panels = grid[:, 0]
    for axes, (split_by, hues) in zip(panels, splits.items(), strict=True):
        _stacked_flow(study, axes, flow, split_by, hues)
    bottom = panels[-1]
    without_sign = FuncFormatter(lambda points, _: f"{abs(points):g}")
    bottom.xaxis.set_major_formatter(without_sign)
    bottom.set_xlabel("Points a game: ← conceded, won →")
    return chart


def _stacked_flow(
    study: Study, axes: Axes, flow: DataFrame, split_by: str, hues: dict[str, str]
) -> None:
    """Draw a bar each way from zero for each player, with a part for each value of `split_by`."""
    axes.use_sticky_edges = False  # this leaves a margin beyond the ends of the bars
    places = np.arange(len(study.labels))
    for column, direction in (("conceded", -1), ("won", 1)):
        totals = flow.groupby(["player", split_by])[column].sum()
        sums = totals.unstack(fill_value=0)  # a row for each player, a column for each value
        ends = np.zeros(len(places))  # where each player's bar has got to
        for value, hue in hues.items():
            lengths = direction * sums.loc[study.labels, value].to_numpy()
            axes.barh(places, lengths, marks.BAR_THICKNESS, left=ends, color=hue)
            ends = ends + lengths
    axes.axvline(0, color=INK, linewidth=1)
    axes.set_title(f"By {split_by}")
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")
    marks.name_rows(axes, study.labels)


def shutouts(study: Study, table: DataFrame) -> Chart:
    caption = (
        "How often each player won a game in which somebody scored nothing, and how often it "
        "scored nothing itself. Black lines are 95% intervals."
    )
    chart = new_chart(study, "Shutouts", caption, marks.bars_height(study.labels) + 0.15)
    panels = {
        "shutout_wins_rate": "Games won with\na shutout (%)",
        "shut_out_rate": "Games in which it\nwas shut out (%)",
    }
    marks.players_bars(study, chart, table, panels)
    return chart
