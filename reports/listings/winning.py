"""Who won at one table: by player, by seat, and as the games went by."""

from gin_sim.reports.listings.columns import Listing, counts, names, rates, standings, words
from gin_sim.reports.study import Study
from gin_sim.reports.wording import lead
from gin_sim.simulator.analysis import statistics
from gin_sim.simulator.analysis.measures import Row, columns

SEATS = ("moves first", "deals", "sits out")
EVERYBODY = "(everybody)"


def players(study: Study) -> Listing:
    rows = study.summary["players"]
    shown = [words("Player", study.labels), counts("Wins", rows, "wins"), *standings(rows)]
    return Listing(rows, "Win rates", shown)


def seats(study: Study) -> Listing:
    held, blocks = study.job.seats, study.tally.group_blocks
    wins, games = (study.course[field][:, :held, :held].T for field in ("seat_wins", "seat_games"))
    pooled = wins.sum(axis=1)
    sitters = [(EVERYBODY, pooled, games.sum(axis=1))]
    sitters += [(label, wins[:, at], games[:, at]) for at, label in enumerate(study.labels)]
    rows: list[Row] = []
    for label, won, played in sitters:
        shares = statistics.share(won, played, blocks)
        rows += [
            {"player": label, "seat": seat}
            | {"games": int(played[seat].sum()), "wins": int(won[seat].sum())}
            | columns(shares, seat, "win_rate")
            for seat in range(held)
        ]
    gap = statistics.difference((pooled[0] - pooled[-1]) / study.games_per_block, blocks)
    shown = [
        names("Player", rows, "player"),
        words("In the first hand", (SEATS[row["seat"]] for row in rows)),
        counts("Games", rows, "games"),
        *rates("Win rate", rows),
    ]
    worth = lead(columns(gap, (), "difference"))
    note = f"The highest card's worth over the lowest, in percentage points: {worth.in_full}."
    return Listing(rows, "Win rates by seat", shown, note)


def settling(study: Study) -> Listing:
    looks = {blocks: wins for blocks, *wins in study.tally.history}
    looks[study.tally.blocks] = [player["wins"] for player in study.summary["players"]]
    so_far = {blocks * study.games_per_block: wins for blocks, wins in looks.items()}
    return Listing(
        [
            {"player": label, "games": games, "wins": wins[at], "win_rate": wins[at] / games}
            for at, label in enumerate(study.labels)
            for games, wins in so_far.items()
        ]
    )
