"""A sweep's points, and the best of them.

A *point* is one value of each of the sweep's ranges, which are its *dimensions*. A dimension is the
player's *own* if it is that player's to choose, unlike a rule or an opponent's parameter. A
*contest* is the points with the same opposition and rules. One of them is the *highest*, and a
*contender* is the highest point or any point that is not clearly worse.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterable

from gin_sim.reports.listing import Column, Listing, both_objectives, standings, words
from gin_sim.reports.study import Dimension, Study
from gin_sim.reports.wording import listed
from gin_sim.simulator.notation import written
from gin_sim.simulator.stats.summaries import Row


def placed_points(study: Study) -> list[Row]:
    """Return the points, each with a plain column for every range."""
    columns = [dimension.column for dimension in study.dimensions]
    combinations = itertools.product(*(dimension.values for dimension in study.dimensions))
    return [
        dict(zip(columns, values, strict=True)) | point
        for values, point in zip(combinations, study.summary["points"], strict=True)
    ]


def _conditions(point: Row) -> tuple[object, ...]:
    """Return what the points of one contest have in common."""
    return *point["against"], *point["rules"].values()


def contests(study: Study) -> list[list[Row]]:
    """Return the points, gathered by opposition and rules."""
    by_conditions = defaultdict(list)
    for point in placed_points(study):
        by_conditions[_conditions(point)].append(point)
    return list(by_conditions.values())


def choices(study: Study) -> list[Dimension]:
    """Return the player's own dimensions."""
    return [dimension for dimension in study.dimensions if dimension.own]


def own_first(study: Study) -> list[Dimension]:
    return sorted(study.dimensions, key=lambda dimension: not dimension.own)


def place(point: Row, dimensions: Iterable[Dimension]) -> str:
    """Write where a point lies in these dimensions, such as `limit=3,until=8`."""
    return ",".join(
        f"{dimension.label}={written(point[dimension.column])}" for dimension in dimensions
    )


def places(points: list[Row], dimensions: list[Dimension]) -> str:
    """Write where some points lie. Along one range, neighbours are joined: `limit=3 to 7 and 9`."""
    if len(dimensions) > 1 or not points:
        return listed([place(point, dimensions) for point in points])
    (dimension,) = dimensions
    chosen = {point[dimension.column] for point in points}
    spans = []
    stretches = itertools.groupby(dimension.values, key=lambda value: value in chosen)
    for is_chosen, neighbours in stretches:
        if not is_chosen:
            continue
        run = [written(value) for value in neighbours]
        if len(run) > 2:
            spans.append(f"{run[0]} to {run[-1]}")
        else:
            spans += run
    return f"{dimension.label}={listed(spans)}"


def rivals(contest: list[Row]) -> list[Row]:
    """Return the points that cannot be told from the highest."""
    return [point for point in contest if point["contender"] and not point["highest"]]


def _place_columns(study: Study, rows: list[Row]) -> list[Column]:
    return [
        words(dimension.label, (written(row[dimension.column]) for row in rows))
        for dimension in study.dimensions
    ]


def _verdict(point: Row) -> str:
    if point["highest"]:
        return "best"
    return "close" if point["contender"] else ""


def points(study: Study) -> Listing:
    """List every point, with a verdict if the player has anything to choose."""
    rows = placed_points(study)
    shown = _place_columns(study, rows) + standings(rows)
    first_axis, *other_axes = study.job.axes
    if other_axes and first_axis.player is not None:
        # Each value of the first range is a player, whose lines come one after another.
        shown[0] = shown[0]._replace(is_players=True)
    if choices(study):
        shown.append(words("Verdict", map(_verdict, rows)))
    note = ""
    if rivals(rows):
        note = "A close setting cannot be told from the best under the same opposition and rules."
    return Listing(rows, "Every setting tried", shown, note)


def best(study: Study) -> Listing:
    """List each contest's highest point as it did on fresh deals, with those that were close."""
    all_contests = contests(study)
    by_conditions = {_conditions(contest[0]): contest for contest in all_contests}
    columns = [dimension.column for dimension in study.dimensions]
    rows = []
    close_points = []
    for fresh in study.summary["best"]:
        contest = by_conditions[_conditions(fresh)]
        same_point = next(point for point in contest if point["values"] == fresh["values"])
        # A fresh result has no column for each range, so those come from the original point.
        range_columns = {column: same_point[column] for column in columns}
        rows.append(range_columns | fresh)
        close_places = places(rivals(contest), choices(study))
        close_points.append(close_places or "none")

    shown = _place_columns(study, rows) + both_objectives(rows)
    # The keys name the table's columns, even if a job that was stopped early gives it no rows.
    any_point = all_contests[0][0]
    keys = [key for key in any_point if key not in ("highest", "contender")]
    if not choices(study):
        return Listing(rows, "Each setting again, on fresh deals", shown, keys=keys)
    shown.append(words("Cannot be told from", close_points))
    return Listing(rows, "The best, measured again on fresh deals", shown, keys=keys)
