"""Take up a saved job again, to resume or replay it, only if it would play the same games."""

from msgspec.structs import replace

from gin_sim import catalogue
from gin_sim.reports.summary import summarise
from gin_sim.simulator.driver import storage
from gin_sim.simulator.driver.job import MOST_GAMES, Job
from gin_sim.simulator.driver.tallies import JobState
from gin_sim.simulator.engine import BEHAVIOUR
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.notation import read_count
from gin_sim.simulator.plugins.strategy import Strategy


def same_strategies(job: Job) -> list[Strategy]:
    if job.engine != BEHAVIOUR:
        raise BadInput(
            f"The engine's behaviour has changed since this job was played, so its games would "
            f"differ. Use gin-sim {job.version}, or start a new job."
        )
    strategies = []
    for saved in job.strategies:
        if not saved.source:
            raise BadInput(
                f"The strategy {saved.typed} was given as plain functions, which are not saved. "
                "Put it in a file, and start a new job."
            )
        strategy = catalogue.find(saved.source)
        for what, then, now in (
            ("code", saved.code_digest, strategy.code_digest),
            ("data", saved.data_digest, strategy.data_digest),
        ):
            if then != now:
                raise BadInput(
                    f"The {what} of the strategy {saved.typed} has changed since this job was "
                    "played, so its games would differ. Restore it, or start a new job."
                )
        strategies.append(strategy)
    return strategies


def extend(state: JobState, games: int | float | str) -> None:
    job, wanted = state.job, read_count(str(games), "--games", MOST_GAMES)
    if job.kind == "tune":
        raise BadInput("A tune cannot be extended. Resume it without --games, or start a new one.")
    for tally in state.tallies:
        per_block = max(map(job.games_per_block, tally.stage.tables))
        if wanted <= (tally.lap_end - 1) * per_block:
            begun = tally.lap_end * per_block
            raise BadInput(f"This job is already past {wanted:,} games. Give {begun:,} or more.")
    reached = job.precision and state.finished and summarise(state)["precision"]["reached"]
    state.job = replace(job, games=wanted, precision=None if reached else job.precision)
    state.finished = False


def check_games_file(state: JobState) -> None:
    assert state.folder
    path = state.folder / storage.GAMES
    if state.games_file_bytes > (path.stat().st_size if path.exists() else 0):
        raise BadInput(f"{path} has lost rows, so it cannot be added to. Restore it from a copy.")
