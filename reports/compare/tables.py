"""A comparison: the ranking, its pairs, and each table's own result."""

from gin_sim.reports.listing import (
    Column,
    Listing,
    both_objectives,
    player_names,
    standings,
    with_intervals,
    words,
)
from gin_sim.reports.study import Study
from gin_sim.reports.wording import reading
from gin_sim.simulator.notation import one_line
from gin_sim.simulator.stats.summaries import Row

MANY_PAIRS = (
    "A lead counts as clear only if luck is unlikely to have made it, even among so many pairs."
)


def ranked_pairs(study: Study) -> list[Row]:
    """Return the pairs in the ranking's order, each turned so that `a` is the higher of the two."""
    rank_of = {player["name"]: rank for rank, player in enumerate(study.summary["players"])}
    higher_first = [
        pair if rank_of[pair["a"]] < rank_of[pair["b"]] else _turned(pair)
        for pair in study.summary["pairs"]
    ]
    return sorted(higher_first, key=lambda pair: (rank_of[pair["a"]], rank_of[pair["b"]]))


def _turned(pair: Row) -> Row:
    """Swap the entrants of a pair in which `b` ranks higher, and so has any clear verdict."""
    return pair | {
        "a": pair["b"],
        "b": pair["a"],
        "verdict": "unclear" if pair["verdict"] == "unclear" else "a",
        "difference": -pair["difference"],
        "low": -pair["high"],
        "high": -pair["low"],
    }


def players(study: Study) -> Listing:
    rows = study.summary["players"]
    is_close = sum(row["contender"] for row in rows) > 1  # the leader is always a contender
    ranks = [
        f"*{rank}" if is_close and row["contender"] else str(rank)
        for rank, row in enumerate(rows, 1)
    ]
    shown = [Column("Rank", ranks), player_names("Player", rows, "name"), *standings(rows)]
    note = "* The leader, and all that cannot be told from it." if is_close else ""
    return Listing(rows, "Ranking", shown, note)


def ratings(study: Study) -> Listing:
    """List the ratings, which only a round robin has."""
    keys = ["name", "rating", "rating_low", "rating_high"]
    rated = [player for player in study.summary["players"] if "rating" in player]
    rows = [{key: player[key] for key in keys} for player in rated]
    rows.sort(key=lambda row: -row["rating"])
    readings = [reading(row, "rating", sign="+") for row in rows]
    shown = [player_names("Player", rows, "name"), *with_intervals("Rating", readings)]
    note = "A player who is rated 120 above another wins about twice as often when they meet."
    return Listing(rows, "Ratings", shown, note, keys)


def dropped(study: Study) -> Listing:
    rows = study.summary["dropped"]
    shown = [
        player_names("Entrant", rows, "name"),
        words("Reason", (one_line(row["reason"]) for row in rows)),
    ]
    note = "Each whole message is in tables/dropped.csv, and in --format json."
    return Listing(rows, "Dropped", shown, note, keys=["name", "reason", "details"])


def pairs(study: Study) -> Listing:
    ranked = ranked_pairs(study)
    unclear = [pair["verdict"] == "unclear" for pair in ranked]
    shown = [
        player_names("Ahead", ranked, "a"),
        player_names("Behind", ranked, "b"),
        *with_intervals("Lead", list(map(study.objective.lead, ranked))),
        words("Verdict", ("unclear" if doubt else "clear" for doubt in unclear)),
    ]
    note = f"Leads are in {study.objective.gap_unit}. {MANY_PAIRS}"
    if any(unclear):
        note += (
            " An unclear pair may still differ by as much as either end of its interval; about "
            f"{study.games_to_halve:,} games a table would halve the intervals."
        )
    return Listing(study.summary["pairs"], "Pairs", shown, note)


def tables(study: Study) -> Listing:
    rows = [
        {"table": number, "games": table["games"]} | player
        for number, table in enumerate(study.summary["tables"])
        for player in table["players"]
    ]
    # A table's number is shown only in the row of its first player.
    numbers = ["" if at % study.job.seats else str(row["table"]) for at, row in enumerate(rows)]
    shown = [Column("Table", numbers), player_names("Player", rows, "name"), *both_objectives(rows)]
    return Listing(rows, "Each table's own result", shown, together=study.job.seats)


def reversals(study: Study) -> Listing:
    rows = study.summary["reversals"]
    roles = ("ahead", "behind", "third")
    shown = [player_names(role.title(), rows, role) for role in roles]
    shown += with_intervals("Lead", list(map(study.objective.lead, rows)))
    title = "Where the third player turns a pair's order round"
    return Listing(rows, title, shown, keys=[*roles, "difference", "low", "high"])
