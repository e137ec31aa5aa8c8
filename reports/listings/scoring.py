"""Points: by the hand, by the game, and between the players."""

from gin_sim.reports.listings.columns import Listing, counts, means, names, quantile_columns, rates
from gin_sim.reports.study import Study
from gin_sim.simulator.analysis.details import points
from gin_sim.simulator.engine.tally import SCORE_BINS


def hand_points(study: Study) -> Listing:
    rows = points.hand_points(study.counts)
    return Listing(rows, keys=["player", "outcome", "points", "hands"])


def hand_quantiles(study: Study) -> Listing:
    rows = points.hand_quantiles(study.counts)
    shown = [names("Outcome", rows, "outcome"), names("Won by", rows, "player")]
    return Listing(rows, "Points a hand: quantiles", shown + quantile_columns(rows))


def _by_game(study: Study, field: str) -> Listing:
    rows = points.by_game(study.counts, field)
    return Listing(rows, keys=["player", "points", "games"])


def final_scores(study: Study) -> Listing:
    return _by_game(study, "final_scores")


def margins(study: Study) -> Listing:
    return _by_game(study, "margins")


def score_quantiles(study: Study) -> Listing:
    rows = points.score_quantiles(study.counts)
    shown = [names("Measure", rows, "measure"), names("Player", rows, "player")]
    note = "Final scores include the closing bonuses. A margin is over the runner-up, before them."
    if study.counts.details["final_scores"][:, -1].any():
        note += f" Scores above {SCORE_BINS - 1:,} are counted as that."
    return Listing(rows, "Scores and margins: quantiles", shown + quantile_columns(rows), note)


def point_flow(study: Study) -> Listing:
    rows = points.point_flow(study.counts)
    shown = [names(key.title(), rows, key) for key in ("player", "opponent", "outcome")]
    shown += [means("Won", rows, "won"), means("Conceded", rows, "conceded")]
    return Listing(rows, "Points a game, won and conceded", shown, "Closing bonuses are left out.")


def shutouts(study: Study) -> Listing:
    rows = points.shutouts(study.counts)
    shown = [names("Player", rows, "player")]
    for field, heading in (("shutout_wins", "Won with a shutout"), ("shut_out", "Was shut out")):
        shown += [counts(heading, rows, field), *rates("Of games", rows, f"{field}_rate")]
    return Listing(rows, "Shutouts", shown, "A player is shut out who ends a game with no points.")
