"""Take up a saved job again, to resume or replay it, only if it would play the same games."""

from msgspec.structs import replace

from gin_sim import catalogue
from reports.summary import summarise
from simulator.driver import storage
from simulator.driver.job import MOST_GAMES, Job
from simulator.driver.tallies import Ledger
from simulator.engine import BEHAVIOUR
from simulator.errors import BadInput
from simulator.notation import read_count
from simulator.plugins.strategy import Strategy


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


def extend(ledger: Ledger, games: int | float | str) -> None:
    job, wanted = ledger.job, read_count(str(games), "--games", MOST_GAMES)
    if job.kind == "tune":
        raise BadInput("A tune cannot be extended. Resume it without --games, or start a new one.")
    for tally in ledger.tallies:
        per_block = max(map(job.games_per_block, tally.stage.tables))
        if wanted <= (tally.lap_end - 1) * per_block:
            begun = tally.lap_end * per_block
            raise BadInput(f"This job is already past {wanted:,} games. Give {begun:,} or more.")
    reached = job.precision and ledger.finished and summarise(ledger)["precision"]["reached"]
    ledger.job = replace(job, games=wanted, precision=None if reached else job.precision)
    ledger.finished = False


def check_games_file(ledger: Ledger) -> None:
    assert ledger.folder
    path = ledger.folder / storage.GAMES
    if ledger.games_file_bytes > (path.stat().st_size if path.exists() else 0):
        raise BadInput(f"{path} has lost rows, so it cannot be added to. Restore it from a copy.")
