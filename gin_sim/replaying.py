"""`replay`: find the table of a saved job, or of a command line, and play its games again."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from gin_sim import saved
from gin_sim.requests import Request
from gin_sim.simulator.driver import storage
from gin_sim.simulator.driver.job import MOST_GAMES, Table
from gin_sim.simulator.driver.tables import SeatedTable
from gin_sim.simulator.driver.transcripts import Transcript, replay
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.notation import read_value


def _numbers(text: str, flag: str, count: int) -> range:
    ends = [int(read_value(end, int, flag)) for end in text.split("..", 1)]
    if ends[0] > ends[-1]:
        raise BadInput(f"{flag} {text} runs backwards. Put the lower end first.")
    if ends[0] < 0 or ends[-1] >= count:
        there = f"They count from 0 to {count - 1}" if count else "None has been played"
        raise BadInput(f"There is no {flag.lstrip('-')} {text}. {there}.")
    return range(ends[0], ends[-1] + 1)


def from_folder(folder: Path, games: str, table: str, python: bool) -> Iterator[Transcript]:
    """Tables count on through the job's stages."""
    state = storage.load(folder)
    job = replace(state.job, python=python or state.job.python)
    tables = [(tally, each) for tally in state.tallies for each in tally.stage.tables]
    tally, chosen = tables[
        _numbers(str(read_value(table, int, "--table")), "--table", len(tables))[0]
    ]
    numbers = _numbers(games, "--game", tally.blocks * job.games_per_block(chosen))
    seated = SeatedTable(job, saved.same_strategies(job), tally.stage.seed, chosen)
    for game in replay(seated, numbers):
        # Not under --python, where a second playing would stop at each breakpoint again.
        if not python and game != next(replay(seated, range(game["game"], game["game"] + 1))):
            raise BadInput(
                "A strategy here plays differently each time, so the saved game cannot be shown. "
                "`gin-sim check` finds which."
            )
        yield game


def from_request(request: Request, games: str) -> Iterator[Transcript]:
    job, strategies = request
    numbers = _numbers(games, "--game", MOST_GAMES)
    return replay(SeatedTable(job, strategies, job.seed, Table(job.entrants)), numbers)
