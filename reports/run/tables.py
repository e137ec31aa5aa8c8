"""The tables of one line-up: who won, how they knocked, their points, and how hands went."""

from gin_sim.reports.listing import (
    Column,
    Listing,
    both_objectives,
    counts,
    means,
    names,
    player_names,
    quantile_columns,
    rates,
    standings,
    words,
)
from gin_sim.reports.objectives import WINS
from gin_sim.reports.study import Study
from gin_sim.simulator.engine.sums import HAND_BINS, SCORE_BINS
from gin_sim.simulator.stats.summaries import Row

SEATS = ("moves first", "deals", "sits out")


def players(study: Study) -> Listing:
    rows = study.summary["players"]
    shown = [words("Player", study.labels), counts("Wins", rows, "wins"), *standings(rows)]
    return Listing(rows, "Win rates", shown)


def seats(study: Study) -> Listing:
    return _by_seat(study, study.summary["seats"])


def seats_of_everybody(study: Study) -> Listing:
    """List the results by seat, whoever sat there. Those are the first of the rows."""
    return _by_seat(study, study.summary["seats"][: study.job.seats])


def _by_seat(study: Study, rows: list[Row]) -> Listing:
    shown = [
        player_names("Player", rows),
        words("In the first hand", (SEATS[row["seat"]] for row in rows)),
        counts("Games", rows, "games"),
        *both_objectives(rows),
    ]
    worth = WINS.lead(study.figure("cut"))
    note = (
        "Cutting the highest card, rather than the lowest, changes the win rate by "
        f"{worth.figure} percentage points ({worth.interval})."
    )
    return Listing(rows, "Win rates by seat", shown, note)


def settling(study: Study) -> Listing:
    return Listing(study.figure("settling"))


_KEYS = {"deadwood": "Deadwood", "turn": "Own turn"}
_ESTIMATES = ("share", "undercut_rate", "mean_points")


def _listing(study: Study, title: str, *keys: str) -> Listing:
    """List each player's knocks by these keys: "deadwood", "turn" or both."""
    rows = study.figure("knocks by " + " and ".join(keys))
    shown = [
        player_names("Player", rows),
        *(Column(_KEYS[key], [str(row[key] or "gin") for row in rows]) for key in keys),
        counts("Hands", rows, "hands"),
        *rates("Undercut", rows, "undercut_rate"),
        means("Mean points", rows, "mean_points"),
        words("Sample", ("thin" if row["thin"] else "" for row in rows)),
    ]
    note = (
        "Mean points are the knocker's average score, with points lost to an undercut counted as "
        f"negative. A thin row has under {study.figure('fewest_knocks')} hands, too few to trust."
    )
    estimates = [f"{name}{end}" for name in _ESTIMATES for end in ("", "_low", "_high")]
    every_key = ["player", *keys, "hands", "undercuts", *estimates, "thin"]
    return Listing(rows, title, shown, note, every_key)


def knock_deadwood(study: Study) -> Listing:
    return _listing(study, "Knocks by deadwood", "deadwood")


def knock_turns(study: Study) -> Listing:
    return _listing(study, "Knocks by turn, without gins", "turn")


def knock_grid(study: Study) -> Listing:
    return _listing(study, "Knocks by deadwood and turn", "deadwood", "turn")


def hand_points(study: Study) -> Listing:
    rows = study.figure("hand_points")
    return Listing(rows, keys=["player", "outcome", "points", "hands"])


def hand_quantiles(study: Study) -> Listing:
    rows = study.figure("hand_quantiles")
    shown = [names("Outcome", rows, "outcome"), names("Won by", rows, "player")]
    return Listing(rows, "Points for winning a hand", shown + quantile_columns(rows))


def _by_game(study: Study, field: str) -> Listing:
    rows = study.figure(field)
    return Listing(rows, keys=["player", "points", "games"])


def final_scores(study: Study) -> Listing:
    return _by_game(study, "final_scores")


def margins(study: Study) -> Listing:
    return _by_game(study, "margins")


def score_quantiles(study: Study) -> Listing:
    rows = study.figure("score_quantiles")
    shown = [names("Measure", rows, "measure"), player_names("Player", rows)]
    note = (
        "Final scores include the closing bonuses. A winning margin is the lead over the "
        "runner-up, before those bonuses."
    )
    if study.tally.details["final_scores"][..., -1].any():
        note += f" Any higher score is counted as {SCORE_BINS - 1:,}."
    return Listing(rows, "Final scores and winning margins", shown + quantile_columns(rows), note)


def point_flow(study: Study) -> Listing:
    rows = study.figure("point_flow")
    shown = [names(key.title(), rows, key) for key in ("player", "opponent", "outcome")]
    shown += [means("Won", rows, "won"), means("Conceded", rows, "conceded")]
    return Listing(rows, "Points a game, won and conceded", shown, "Closing bonuses are left out.")


def shutouts(study: Study) -> Listing:
    rows = study.figure("shutouts")
    shown = [player_names("Player", rows)]
    for field, heading in (("shutout_wins", "Won with a shutout"), ("shut_out", "Was shut out")):
        shown += [counts(heading, rows, field), *rates("Of games", rows, f"{field}_rate")]
    return Listing(rows, "Shutouts", shown)


def outcomes(study: Study) -> Listing:
    rows = study.figure("outcomes")
    shown = [
        names("Outcome", rows, "outcome"),
        counts("Hands", rows, "hands"),
        *rates("Share", rows, "share"),
        means("Mean points", rows, "mean_points"),
    ]
    return Listing(rows, "How hands ended", shown)


def hands_played(study: Study) -> Listing:
    rows = study.figure("hands_played")
    shown = [
        player_names("Player", rows),
        counts("Played", rows, "played"),
        *rates("Won", rows, "won_share"),
    ]
    if study.job.seats == 3:
        shown += rates("Sat out", rows, "sat_out_share")
    return Listing(rows, "Hands by player", shown)


def hand_turns(study: Study) -> Listing:
    return Listing(study.figure("hand_turns"))


def game_hands(study: Study) -> Listing:
    return Listing(study.figure("game_hands"))


def lengths(study: Study) -> Listing:
    rows = study.figure("lengths")
    shown = [names("Measure", rows, "measure"), means("Mean", rows, "mean")]
    note = "A turn is one player's draw and discard."
    if study.tally.details["game_hands"][0, -1]:
        note += f" Except in the mean, any longer game is counted as {HAND_BINS - 1:,} hands."
    return Listing(rows, "Length of hands and games", shown + quantile_columns(rows), note)
