"""What `sweep` shows."""

from gin_sim.reports.findings import by_other_objective, more_games, still_possible
from gin_sim.reports.layout import MOST_LINES_AT_A_GLANCE, ChartEntry, Layout
from gin_sim.reports.listing import Listing
from gin_sim.reports.study import Study
from gin_sim.reports.sweep import tables
from gin_sim.reports.sweep.tables import choices, contests, place, placed_points, places, rivals
from gin_sim.simulator.stats.summaries import Row


def which_is_best(study: Study) -> str:
    if not choices(study):
        return _conditions_only(study)
    gathered = contests(study)
    text = _best_replies(study, gathered) if gathered[1:] else _best_point(study, gathered[0])
    if overturned := study.figure("by_other_objective"):
        table, lead = overturned[0]
        where = place(placed_points(study)[table], study.dimensions)
        text += by_other_objective(study, where, lead)
        if overturned[1:]:
            text += f" The two objectives differ in {len(overturned):,} of {len(gathered):,} cases."
    return text


def close_points(study: Study) -> list[str]:
    """Where the finding has too many best points to name those that are close to each."""
    gaps = contests(study)[1:] and study.figure("open_gaps")
    if not gaps:
        return []
    possible = still_possible(study, gaps, more_games(study))
    return [f"Some points cannot be told from the best. {possible}"]


def _against(study: Study) -> str:
    return f"Against {study.opposition}{' from this position' * bool(study.job.start)}"


def _conditions_only(study: Study) -> str:
    points, objective = placed_points(study), study.objective
    first, last = (place(point, study.dimensions) for point in (points[0], points[-1]))
    end = f", and {objective.of(points[-1])} at {last}" if points[1:] else ""
    par = study.par_in_words(objective)
    return f"{_against(study)}, {study.labels[0]} {objective.makes(points[0])} at {first}{end}." + (
        par and f" An even share is {par}."
    )


def _best_point(study: Study, points: list[Row]) -> str:
    top, objective = next(point for point in points if point["highest"]), study.objective
    fresh = [point for point in study.summary["best"] if point["values"] == top["values"]]
    figure = f"{objective.of(fresh[0] if fresh else top).in_full} {objective.of_what}"
    figure += " on fresh deals" if fresh else ", not yet checked on fresh deals"
    who, where = f"{_against(study)}, {study.swept}", place(top, study.dimensions)
    if close := rivals(points):
        gaps = study.figure("open_gaps")
        return (
            f"{who} {objective.past} most at {where}: {figure}, but that cannot be told from "
            f"{places(close, study.dimensions)}. {still_possible(study, gaps, more_games(study))}"
        )
    if len(points) == 1:
        return f"{who} at {where} {objective.verb} {figure}."
    return (
        f"{who} does best at {where}, {objective.doing} {figure}. "
        "Every other point tried is clearly worse."
    )


def _best_replies(study: Study, gathered: list[list[Row]]) -> str:
    own, other = sorted(study.dimensions, key=lambda dimension: not dimension.own)
    safe = [row[0] for row in zip(*gathered, strict=True) if all(p["contender"] for p in row)]
    everywhere = f"at every {other.label} tried"
    if not safe:
        ends = [next(p for p in gathered[at] if p["highest"]) for at in (0, -1)]
        first, last = (f"{place(top, [own])} when {place(top, [other])}" for top in ends)
        text = (
            f"No one {own.label} was among the best {everywhere}: {study.swept} "
            f"{study.objective.past} most with {first}, and with {last}."
        )
    elif any(map(rivals, gathered)):
        text = (
            f"For {study.swept}, {places(safe, [own])} did best {everywhere}, or could not be "
            "told from the best."
        )
    else:
        text = f"{study.swept} does best with {places(safe, [own])} {everywhere}."
    return text + _own_best_replies(study, gathered[0])


def _own_best_replies(study: Study, contest: list[Row]) -> str:
    def those(clear: bool) -> str:
        values = [r["values"] for r in study.summary["own_best_replies"] if r["clear"] == clear]
        return places([point for point in contest if point["values"] in values], choices(study))

    surely, perhaps = those(True), those(False)
    said = list(filter(None, [surely, perhaps and f"perhaps {perhaps}"]))
    return f" Its own best reply: {', and '.join(said)}." if said else ""


def _at_a_glance(study: Study) -> list[Listing]:
    points, best = tables.points(study), tables.best(study)
    if not (tables.choices(study) and best.length):
        return [points]
    return [points, best] if points.length <= MOST_LINES_AT_A_GLANCE else [best]


def _charts(study: Study) -> list[ChartEntry]:
    from gin_sim.reports.sweep import charts

    if study.job.axes[1:]:
        return [ChartEntry("grid", charts.grid, ("points",))]
    return [ChartEntry("curve", charts.curve, ("points", "best"))]


LAYOUT = Layout(
    finding=which_is_best,
    remarks=close_points,
    tables=(tables.points, tables.best),
    at_a_glance=_at_a_glance,
    charts=_charts,
)
