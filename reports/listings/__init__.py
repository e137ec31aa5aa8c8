"""Every table of a report, as plain rows. These need no pandas, so the terminal is quick."""

from collections.abc import Callable

from gin_sim.reports.listings import course, knocking, ranking, scoring, varying, winning
from gin_sim.reports.listings.columns import Listing
from gin_sim.reports.study import Study

_PLAY = (
    winning.settling,
    knocking.knock_deadwood,
    knocking.knock_turns,
    knocking.knock_grid,
    scoring.hand_points,
    scoring.hand_quantiles,
    scoring.final_scores,
    scoring.margins,
    scoring.score_quantiles,
    scoring.point_flow,
    scoring.shutouts,
    course.outcomes,
    course.hands_played,
    course.hand_turns,
    course.game_hands,
    course.lengths,
)
# A table takes its function's name. A job's main table comes first.
_BY_KIND: dict[str, tuple[Callable[[Study], Listing], ...]] = {
    "run": (winning.players, winning.seats, *_PLAY),
    "odds": (winning.players, *_PLAY),
    "compare": (ranking.players, ranking.pairs, ranking.reversals, ranking.tables),
    "sweep": (varying.points, varying.best),
    "tune": (varying.tuning, varying.generations),
}
MOST_LINES_AT_A_GLANCE = 30


def every_listing(study: Study) -> dict[str, Listing]:
    return {make.__name__: make(study) for make in _BY_KIND[study.job.kind]}


def at_a_glance(study: Study) -> list[Listing]:
    """The few that a terminal or a notebook shows."""
    match study.job.kind:
        case "run":
            chosen = [winning.players(study), course.outcomes(study)]
        case "odds":
            chosen = [winning.players(study)]
        case "compare":
            chosen = [ranking.players(study), ranking.pairs(study), ranking.reversals(study)]
            chosen += [] if study.job.against else [ranking.tables(study)]
        case "sweep":
            points = varying.points(study)
            chosen = [varying.best(study)] if varying.choices(study) else []
            if points.length <= MOST_LINES_AT_A_GLANCE or not (chosen and chosen[0].length):
                chosen.insert(0, points)
        case "tune":
            chosen = [
                varying.tuning(study) if study.summary["spec"] else varying.generations(study)
            ]
    return [listing for listing in chosen if listing.length]
