"""A sweep's points, and the best of them."""

import itertools
from collections import defaultdict
from collections.abc import Iterable

from gin_sim.reports.listing import Column, Listing, both_objectives, standings, words
from gin_sim.reports.study import Dimension, Study
from gin_sim.reports.wording import listed
from gin_sim.simulator.notation import written
from gin_sim.simulator.stats.summaries import Row


def placed_points(study: Study) -> list[Row]:
    """The points, each with a plain column for every range."""
    keys = [dimension.column for dimension in study.dimensions]
    places = itertools.product(*(dimension.values for dimension in study.dimensions))
    return [
        dict(zip(keys, place, strict=True)) | point
        for place, point in zip(places, study.summary["points"], strict=True)
    ]


def _conditions(point: Row) -> tuple[object, ...]:
    return *point["against"], *point["rules"].values()


def contests(study: Study) -> list[list[Row]]:
    """The points, gathered by opposition and rules."""
    gathered = defaultdict(list)
    for point in placed_points(study):
        gathered[_conditions(point)].append(point)
    return list(gathered.values())


def choices(study: Study) -> list[Dimension]:
    return [dimension for dimension in study.dimensions if dimension.own]


def place(point: Row, dimensions: Iterable[Dimension]) -> str:
    return ",".join(f"{each.label}={written(point[each.column])}" for each in dimensions)


def places(points: list[Row], dimensions: list[Dimension]) -> str:
    """Along one range, a run of neighbours is given by its ends: `limit=3 to 7 and 9`."""
    if len(dimensions) > 1 or not points:
        return listed([place(point, dimensions) for point in points])
    (dimension,) = dimensions
    chosen, spans = {point[dimension.column] for point in points}, []
    for is_chosen, neighbours in itertools.groupby(dimension.values, chosen.__contains__):
        run = list(map(written, neighbours)) if is_chosen else []
        spans += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
    return f"{dimension.label}={listed(spans)}"


def rivals(contest: list[Row]) -> list[Row]:
    """The points that cannot be told from the highest."""
    return [point for point in contest if point["contender"] and not point["highest"]]


def _place_columns(study: Study, rows: list[Row]) -> list[Column]:
    return [
        words(each.label, (written(row[each.column]) for row in rows)) for each in study.dimensions
    ]


def points(study: Study) -> Listing:
    rows = placed_points(study)
    shown, note = _place_columns(study, rows) + standings(rows), ""
    if choices(study):
        verdicts = ("best" if row["highest"] else "close" * row["contender"] for row in rows)
        shown.append(words("Verdict", verdicts))
    if rivals(rows):
        note = "A close point cannot be told from the best under the same opposition and rules."
    return Listing(rows, "Points", shown, note)


def best(study: Study) -> Listing:
    gathered = contests(study)
    by_conditions = {_conditions(contest[0]): contest for contest in gathered}
    rows, close = [], []
    for fresh in study.summary["best"]:
        contest = by_conditions[_conditions(fresh)]
        point = next(point for point in contest if point["values"] == fresh["values"])
        rows.append({each.column: point[each.column] for each in study.dimensions} | fresh)
        close.append(places(rivals(contest), choices(study)) or "none")
    shown = _place_columns(study, rows) + both_objectives(rows)
    keys = [key for key in gathered[0][0] if key not in ("highest", "contender")]
    if not choices(study):
        return Listing(rows, "Each point again, on fresh deals", shown, keys=keys)
    shown.append(words("Cannot be told from", close))
    return Listing(rows, "The best, measured again on fresh deals", shown, keys=keys)
