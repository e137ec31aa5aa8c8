"""Points: by the hand, by the game, and between the players."""

import itertools

from gin_sim.reports.listings.columns import Listing, counts, means, names, rates
from gin_sim.reports.listings.distributions import quantile_columns, quantiles, spelled_out
from gin_sim.reports.study import Study
from gin_sim.simulator.analysis import statistics
from gin_sim.simulator.analysis.measures import Row, columns
from gin_sim.simulator.engine.rules import Outcome
from gin_sim.simulator.engine.tally import SCORE_BINS, WINNING_OUTCOMES

WAYS_TO_WIN = [Outcome(number).name.lower() for number in range(WINNING_OUTCOMES)]
MEASURES = {"final_scores": "final score", "margins": "winning margin"}


def hand_points(study: Study) -> Listing:
    rows = []
    for label, histograms in zip(study.labels, study.details["hand_points"], strict=False):
        for outcome, histogram in zip(WAYS_TO_WIN, histograms, strict=True):
            rows += spelled_out(histogram, "points", "hands", player=label, outcome=outcome)
    return Listing(rows, keys=["player", "outcome", "points", "hands"])


def hand_quantiles(study: Study) -> Listing:
    rows = [
        {"outcome": outcome, "player": label} | quantiles(study.details["hand_points"][at, way])
        for way, outcome in enumerate(WAYS_TO_WIN)
        for at, label in enumerate(study.labels)
    ]
    shown = [names("Outcome", rows, "outcome"), names("Won by", rows, "player")]
    return Listing(rows, "Points a hand: quantiles", shown + quantile_columns(rows))


def _by_game(study: Study, field: str) -> Listing:
    rows = []
    for label, histogram in zip(study.labels, study.details[field], strict=False):
        rows += spelled_out(histogram, "points", "games", player=label)
    return Listing(rows, keys=["player", "points", "games"])


def final_scores(study: Study) -> Listing:
    return _by_game(study, "final_scores")


def margins(study: Study) -> Listing:
    return _by_game(study, "margins")


def score_quantiles(study: Study) -> Listing:
    rows = [
        {"measure": measure, "player": label} | quantiles(study.details[field][at])
        for field, measure in MEASURES.items()
        for at, label in enumerate(study.labels)
    ]
    shown = [names("Measure", rows, "measure"), names("Player", rows, "player")]
    note = "Final scores include the closing bonuses. A margin is over the runner-up, before them."
    if study.details["final_scores"][:, -1].any():
        note += f" Scores above {SCORE_BINS - 1:,} are counted as that."
    return Listing(rows, "Scores and margins: quantiles", shown + quantile_columns(rows), note)


def point_flow(study: Study) -> Listing:
    points = study.course["points"].transpose(1, 2, 3, 0) / study.games_per_block
    flow = statistics.mean(points, study.tally.group_blocks)
    rows: list[Row] = [
        {"player": study.labels[player], "opponent": study.labels[opponent], "outcome": outcome}
        | columns(flow, (player, opponent, way), "won", "won_")
        | columns(flow, (opponent, player, way), "conceded", "conceded_")
        for player, opponent in itertools.permutations(range(study.job.seats), 2)
        for way, outcome in enumerate(WAYS_TO_WIN)
    ]
    shown = [names(key.title(), rows, key) for key in ("player", "opponent", "outcome")]
    shown += [means("Won", rows, "won"), means("Conceded", rows, "conceded")]
    return Listing(rows, "Points a game, won and conceded", shown, "Closing bonuses are left out.")


def shutouts(study: Study) -> Listing:
    rows: list[Row] = [{"player": label} for label in study.labels]
    shown = [names("Player", rows, "player")]
    for field, heading in (("shutout_wins", "Won with a shutout"), ("shut_out", "Was shut out")):
        games, key = study.course[field].T, f"{field}_rate"
        shares = statistics.rate(games / study.games_per_block, study.tally.group_blocks)
        for at, row in enumerate(rows):
            row |= {field: int(games[at].sum())} | columns(shares, at, key, f"{key}_")
        shown += [counts(heading, rows, field), *rates("Of games", rows, key)]
    return Listing(rows, "Shutouts", shown, "A player is shut out who ends a game with no points.")
