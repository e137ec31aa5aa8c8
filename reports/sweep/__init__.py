"""What `sweep` shows.

A *point* is one value of each of the sweep's ranges, which are its *dimensions*. A dimension is the
player's *own* if it is that player's to choose, unlike a rule or an opponent's parameter. A
*contest* is the points with the same opposition and rules. One of them is the *highest*, and a
*contender* is the highest point or any point that is not clearly worse.

`choices` gives the player's own dimensions, and `rivals` a contest's contenders but for the
highest. `place` and `places` write where points lie, such as `limit=3`. `study.swept` is the name
of the player under test. The *objective* is wins or net points, and puts a result into words.
"""

from gin_sim.reports.findings import by_other_objective, more_games, still_possible
from gin_sim.reports.layout import MOST_LINES_AT_A_GLANCE, ChartEntry, Layout
from gin_sim.reports.listing import Listing
from gin_sim.reports.study import Dimension, Study
from gin_sim.reports.sweep import tables
from gin_sim.reports.sweep.tables import (
    choices,
    contests,
    own_first,
    place,
    placed_points,
    places,
    rivals,
)
from gin_sim.simulator.notation import one_line, written
from gin_sim.simulator.stats.summaries import Row


def which_is_best(study: Study) -> str:
    """Return the finding, and add to it if the other objective would choose otherwise."""
    if not choices(study):
        return _conditions_only(study)
    all_contests = contests(study)
    if len(all_contests) == 1:
        text = _best_point(study, all_contests[0])
    else:
        text = _best_replies(study, all_contests)

    # There is an entry for each contest in which the other objective prefers another point.
    overturned = study.figure("by_other_objective")
    if overturned:
        point_number, lead = overturned[0]
        preferred_point = placed_points(study)[point_number]
        where = place(preferred_point, study.dimensions)
        text += by_other_objective(study, where, lead)
    if len(overturned) > 1:
        text += f" The two objectives differ in {len(overturned):,} of {len(all_contests):,} cases."
    return text


def remarks(study: Study) -> list[str]:
    at_ends = [remark for own in choices(study) for remark in _best_at_an_end(study, own)]
    return [*_meanings(study), *at_ends, *_close_points(study)]


def _meanings(study: Study) -> list[str]:
    """Say what each range means. One that both sides have is explained once."""
    meanings = {
        (axis.key, one_line(dimension.meaning).rstrip(".")): None
        for axis, dimension in zip(study.job.axes, study.dimensions, strict=True)
        if dimension.meaning
    }
    return [f"What {key} means: {meaning}." for key, meaning in meanings]


def _best_at_an_end(study: Study, dimension: Dimension) -> list[str]:
    """Say where the best value is the least or the greatest that was tried."""
    if len(dimension.values) == 1 or isinstance(dimension.values[0], bool):
        return []
    best_values = [_highest(contest)[dimension.column] for contest in contests(study)]
    ends = {"lower": min(dimension.values), "higher": max(dimension.values)}
    sentences = []
    for beyond, end in ends.items():
        cases = best_values.count(end)
        if not cases:
            continue
        best = f"The best value of {dimension.label}, {written(end)},"
        sentence = f"{best} is at the end of the range"
        if len(best_values) > 1:
            sentence += f" in {cases:,} of {len(best_values):,} cases"
        if end in dimension.bounds:
            sentences.append(f"{sentence}, and {study.swept} allows none {beyond}.")
        else:
            sentences.append(f"{sentence}. This sweep cannot say how a {beyond} one would do.")
    return sentences


def _close_points(study: Study) -> list[str]:
    """Return a remark on close points, where there are too many contests for the finding to."""
    if len(contests(study)) == 1:
        return []
    gaps = study.figure("open_gaps")
    if not gaps:
        return []
    possible = still_possible(study, gaps, more_games(study))
    return [f"Some settings cannot be told from the best. {possible}"]


def _against(study: Study) -> str:
    if study.job.start:
        return f"Against {study.opposition} from this position"
    return f"Against {study.opposition}"


def _conditions_only(study: Study) -> str:
    """Give the first and last points of a sweep in which the player has nothing to choose."""
    objective = study.objective
    points = placed_points(study)
    first = points[0]
    last = points[-1]
    text = f"{_against(study)}, {study.labels[0]} {objective.makes(first)}"
    text += f" at {place(first, study.dimensions)}"
    if len(points) > 1:
        text += f", and {objective.of(last)} at {place(last, study.dimensions)}"
    par = study.par_in_words(objective)
    return f"{text}. An even share is {par}." if par else f"{text}."


def _highest(contest: list[Row]) -> Row:
    return next(point for point in contest if point["highest"])


def _result_of_best(study: Study, best: Row) -> str:
    """Write the best point's result, as it was measured again if the job has got so far."""
    objective = study.objective
    for fresh in study.summary["best"]:
        if fresh["values"] == best["values"]:
            return f"{objective.of(fresh).in_full} {objective.of_what} on fresh deals"
    return f"{objective.of(best).in_full} {objective.of_what}, not yet checked on fresh deals"


def _best_point(study: Study, contest: list[Row]) -> str:
    """Name the best point of a sweep's only contest, and any that are close to it."""
    objective = study.objective
    best = _highest(contest)
    who = f"{_against(study)}, {study.swept}"
    where = place(best, study.dimensions)
    result = _result_of_best(study, best)
    close = rivals(contest)
    if close:
        leads_over_close = study.figure("open_gaps")
        doubt_sentence = still_possible(study, leads_over_close, more_games(study))
        return (
            f"{who} {objective.past} most at {where}: {result}, but that cannot be told from "
            f"{places(close, study.dimensions)}. {doubt_sentence}"
        )
    if len(contest) == 1:
        return f"{who} at {where} {objective.verb} {result}."
    return (
        f"{who} does best at {where}, {objective.doing} {result}. "
        "All the other settings tried are clearly worse."
    )


def _best_replies(study: Study, all_contests: list[list[Row]]) -> str:
    """Say which of the player's own values do well at every value of the other range."""
    own, other = own_first(study)  # a sweep has at most two dimensions
    # Every contest lists the player's own values in the same order, so this groups them by value.
    by_own_value = zip(*all_contests, strict=True)
    # Only a point's own value is written below, so the first point stands for its whole group.
    always_good = [
        points[0] for points in by_own_value if all(point["contender"] for point in points)
    ]
    everywhere = f"at every {other.label} tried"

    def best_reply_in(contest: list[Row]) -> str:
        best = _highest(contest)
        return f"{place(best, [own])} when {place(best, [other])}"

    if not always_good:
        text = (
            f"No one value of {own.label} was among the best {everywhere}: {study.swept} "
            f"{study.objective.past} most with {best_reply_in(all_contests[0])}, and with "
            f"{best_reply_in(all_contests[-1])}."
        )
    elif any(rivals(contest) for contest in all_contests):
        text = (
            f"For {study.swept}, {places(always_good, [own])} did best {everywhere}, or could not "
            "be told from the best."
        )
    else:
        text = f"{study.swept} does best with {places(always_good, [own])} {everywhere}."
    return text + _own_best_replies(study, all_contests[0])


def _own_best_replies(study: Study, contest: list[Row]) -> str:
    """Name each value that is the best reply to opponents who use that same value.

    `contest` may be any contest, since each has a point for every one of the player's own values.
    """

    def named(clear: bool) -> str:
        """Write the values that are clearly their own best reply, or else those that may be."""
        replies = study.summary["own_best_replies"]
        values = [reply["values"] for reply in replies if reply["clear"] == clear]
        points = [point for point in contest if point["values"] in values]
        return places(points, choices(study))

    surely = named(clear=True)
    perhaps = named(clear=False)
    if not (surely or perhaps):
        return ""
    values = ", and ".join(filter(None, [surely, perhaps and f"perhaps {perhaps}"]))
    return f" Best against opponents who use the same value: {values}."


def _at_a_glance(study: Study) -> list[Listing]:
    points = tables.points(study)
    best = tables.best(study)
    if not (choices(study) and best.length):
        return [points]
    return [points, best] if points.length <= MOST_LINES_AT_A_GLANCE else [best]


def _charts(study: Study) -> list[ChartEntry]:
    from gin_sim.reports.sweep import charts

    if len(study.job.axes) > 1:
        return [ChartEntry("grid", charts.grid, ("points",))]
    return [ChartEntry("curve", charts.curve, ("points", "best"))]


LAYOUT = Layout(
    finding=which_is_best,
    remarks=remarks,
    tables=(tables.points, tables.best),
    at_a_glance=_at_a_glance,
    charts=_charts,
)
