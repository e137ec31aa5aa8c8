"""A job's results as the plain data that `--format json` prints."""

from collections.abc import Iterator

from gin_sim.reports import comparison, sweeping
from gin_sim.simulator.analysis import statistics
from gin_sim.simulator.analysis.measures import Row, per_game, standing
from gin_sim.simulator.driver.job import Job
from gin_sim.simulator.driver.tallies import JobState, Tally
from gin_sim.simulator.engine.rules import Outcome
from gin_sim.simulator.errors import BadInput


def counted(state: JobState) -> list[Tally]:
    """The stages that have results to show."""
    return [tally for tally in state.tallies if tally.blocks]


def summarise(state: JobState) -> Row:
    job, tallies = state.job, counted(state)
    if not tallies:
        raise BadInput(
            "The job stopped before it had any results. `gin-sim resume` goes on with it."
        )
    summary = {
        "seed": job.seed,
        "rules": job.rules,
        "games": sum(sum(state.games(tally)) for tally in tallies),
        "unfinished": sum(int(tally.totals["unfinished"].sum()) for tally in tallies),
        "seconds": sum(tally.seconds for tally in tallies),
        "partial": not state.finished,
    }
    if job.precision:
        widest = 100 * max(widest_margin(job, tally) for tally in tallies)
        reached = state.finished and widest <= job.precision
        summary["precision"] = {"wanted": job.precision, "widest": widest, "reached": reached}
    match job.kind:
        case "run" | "odds":
            return summary | _run(job, tallies[0])
        case "compare":
            return summary | comparison.summarise(job, tallies[0])
        case "sweep":
            return summary | sweeping.summarise_sweep(job, tallies)
        case "tune":
            return summary | sweeping.summarise_tune(job, tallies)


def _run(job: Job, tally: Tally) -> Row:
    rates = statistics.rate(per_game(job, tally, "wins")[0], tally.group_blocks)
    scores = statistics.mean(per_game(job, tally, "final_scores")[0], tally.group_blocks)
    wins, course = tally.totals["wins"][0].sum(axis=0), tally.details["groups"][0]
    outcomes = [*course["hands"].sum(axis=(0, 1, 2)).tolist(), int(course["void_hands"].sum()) // 2]
    return {
        "shutouts": int(course["shutouts"].sum()),
        "players": [
            {"name": player.name, "wins": int(wins[at])} | standing(rates, scores, at)
            for at, player in enumerate(job.entrants)
        ],
        "hands": {
            "total": sum(outcomes),
            "turns": int(course["turns"].sum()),
            "points": int(course["points"].sum()),
        }
        | {outcome.name.lower(): outcomes[outcome] for outcome in Outcome},
    }


def widest_margin(job: Job, tally: Tally) -> float:
    """The widest half-interval of any win rate, or difference of two, that the stage reports."""

    def rows() -> Iterator[Row]:
        if job.kind == "compare":
            found = comparison.summarise(job, tally)
            yield from found["players"] + found["pairs"]
            yield from (player for table in found["tables"] for player in table["players"])
        else:
            yield from sweeping.points(job, tally) if job.axes else _run(job, tally)["players"]

    return max(
        abs(row[end] - row.get("win_rate", row.get("difference")))
        for row in rows()
        for end in ("low", "high")
    )
