"""Take an entrant out of a job, and say why."""

import re
from typing import TypedDict

from msgspec.structs import replace

from gin_sim.simulator.errors import BadInput, OutOfTime
from gin_sim.simulator.job.manifest import Player, Table
from gin_sim.simulator.job.tally import JobState, Tally

LONGEST_REASON, LONGEST_DETAILS = 200, 4_000
_PLACE = re.compile(r", line (\d+):(?:\n    .*)?\s(.*)")


class Dropped(TypedDict):
    name: str
    reason: str  # in one line
    details: str  # the whole message, with the position and how to replay it


def dropped(name: str, error: Exception) -> Dropped:
    # A file's name may be no Unicode, which a manifest cannot hold.
    name, details = (text.encode(errors="replace").decode() for text in (name, str(error)))
    details = details.replace(", so the job has stopped", "")
    headline, places = details.partition("\n")[0], _PLACE.findall(details)
    line, problem = places[-1] if places else (None, headline)
    where = f" at line {line}" if line else ""
    if isinstance(error, OutOfTime):
        reason = f"It {headline[headline.rfind('passed') : -1]}{where}."
    elif headline.startswith(who := f"The strategy {name} "):
        reason = f"It {headline[len(who) : -1]}{where}: {problem}"
    elif isinstance(error, BadInput):
        reason = f"It did not load{where}: {problem}"
    else:
        reason = headline
    return {"name": name, "reason": reason[:LONGEST_REASON], "details": details[:LONGEST_DETAILS]}


def seating_order(entrants: list[Player]) -> list[int]:
    """By SPEC, so that neither the typed order nor an edit to a file changes a number."""
    return sorted(range(len(entrants)), key=lambda at: entrants[at].spec)


def without(state: JobState, gone: Player, why: Dropped) -> JobState:
    """The job that never had this entrant, with the sums of the tables that it did not sit at."""
    job = state.job
    entrants = [player for player in job.entrants if player != gone]
    used = list(dict.fromkeys(player.strategy for player in entrants + job.against))

    def renumbered(players: list[Player]) -> list[Player]:
        return [replace(player, strategy=used.index(player.strategy)) for player in players]

    settings = {"order": seating_order(entrants), "dropped": [*job.settings["dropped"], why]}
    job = replace(
        job,
        strategies=[job.strategies[at] for at in used],
        entrants=renumbered(entrants),
        against=renumbered(job.against),
        settings=job.settings | settings,
    )
    after = JobState(job, folder=state.folder, manifests=state.manifests)
    for tally in state.counted:
        kept = [at for at, table in enumerate(tally.stage.tables) if gone not in table.players]
        if kept:
            tables = [Table(renumbered(tally.stage.tables[at].players)) for at in kept]
            stage, blocks = replace(tally.stage, tables=tables), tally.blocks
            sums = tally.totals[kept], tally.details
            after.tallies.append(Tally(stage, *sums, blocks, tally.seconds, lap_end=blocks))
    return after
