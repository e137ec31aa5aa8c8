"""A tournament: its entrants are admitted in other processes, and any that fails is dropped."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import closing
from typing import TypedDict

from msgspec.structs import replace

from gin_sim.simulator.errors import BadInput, JobFailed
from gin_sim.simulator.faults import Cause, Fault, StrategyFailed, fault_of
from gin_sim.simulator.job.manifest import Job, Player, Source, Table
from gin_sim.simulator.job.tally import JobState, Tally
from gin_sim.simulator.notes import note
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.runner import worker_process
from gin_sim.simulator.runner.processes import Processes
from gin_sim.simulator.runner.signals import noting_signals
from gin_sim.simulator.runner.threads import Threads
from gin_sim.simulator.runner.watchdog import POLL_SECONDS
from gin_sim.simulator.runner.workers import WorkerPool
from gin_sim.simulator.store.folder import refuse_unsaveable

LONGEST_REASON, LONGEST_DETAILS = 200, 4_000

Entry = tuple[Player, Source]  # all that a job needs to know of a player, with none of its code
ReadEntry = Callable[[str], tuple[Player, Source, Strategy]]


class Dropped(TypedDict):
    name: str
    """The entrant."""
    reason: str
    """Why it was dropped, in one line."""
    details: str
    """The whole message, with the position and how to replay it."""


def seating_order(entrants: list[Player]) -> list[int]:
    """Order the entrants by SPEC, so that no number depends on the order they were typed in."""
    return sorted(range(len(entrants)), key=lambda at: entrants[at].spec)


def _dropped(name: str, fault: Fault, announce: bool) -> Dropped:
    """Return what is saved of an entrant that is dropped."""
    name = _as_unicode(name)
    reason = _as_unicode(fault.reason()[:LONGEST_REASON])
    details = _as_unicode(fault.message()[:LONGEST_DETAILS])
    if announce:
        note(f"Dropped {name}. {reason}")
    return {"name": name, "reason": reason, "details": details}


def _as_unicode(text: str) -> str:
    """Replace any byte of a file's name that is no Unicode, which a manifest cannot hold."""
    return text.encode(errors="replace").decode()


def with_entrants(
    job: Job,
    entrants: list[tuple[str, str]],
    against: list[str],
    read: ReadEntry,
    pool: WorkerPool,
    announce: bool,
) -> Job:
    """Return the job with those of its players that load. Each entrant is a name and a SPEC."""
    with closing(Threads(pool.processes_for(job))) as threads, noting_signals() as stop:

        def start_loading(spec: str) -> Future[Entry]:
            return threads.submit(_entry, job, spec, read, pool.processes)

        loading_opponents = [start_loading(spec) for spec in against]
        loading_entrants = [start_loading(spec) for _, spec in entrants]
        while wait([*loading_opponents, *loading_entrants], POLL_SECONDS).not_done:
            if stop.is_set():
                raise KeyboardInterrupt

    opponents = [loading.result() for loading in loading_opponents]
    entries = []
    dropped = []
    for (name, _), loading in zip(entrants, loading_entrants, strict=True):
        try:
            entries.append(loading.result())
        except (BadInput, StrategyFailed) as error:
            dropped.append(_dropped(name, fault_of(error), announce))
    job = _with_players(job, entries, opponents, dropped)
    _refuse_too_few(job, BadInput)
    return job


def _entry(job: Job, spec: str, read: ReadEntry, processes: Processes) -> Entry:
    """Load and admit one player. It has a second try if it is killed, which may be no fault."""
    try:
        return _admitted_entry(job, spec, read, processes)
    except StrategyFailed as error:
        if error.fault.cause is not Cause.KILLED:
            raise
    return _admitted_entry(job, spec, read, processes)


def _admitted_entry(job: Job, spec: str, read: ReadEntry, processes: Processes) -> Entry:
    with processes.one() as process:
        player, source = process.call(_load, read, spec, job=job, is_loading=True)
        alone = _with_players(job, [(player, source)], against=[], dropped=[])
        refuse_unsaveable(alone)
        (source,) = process.call(worker_process.admit_all, alone).strategies
        process.loaded.add(worker_process.key_of(source))
        return player, source


def _load(read: ReadEntry, spec: str) -> Entry:
    player, source, strategy = read(spec)
    worker_process.keep(source, strategy)
    return player, source


def _with_players(
    job: Job, entrants: list[Entry], against: list[Entry], dropped: list[Dropped]
) -> Job:
    """Return the job with these players alone, and with each of their strategies once."""
    sources = {source.typed: source for _, source in entrants + against}
    players = [
        replace(player, strategy=list(sources).index(source.typed))
        for player, source in entrants + against
    ]
    entered, opponents = players[: len(entrants)], players[len(entrants) :]
    settings = {"order": seating_order(entered), "keep_going": True, "dropped": dropped}
    return replace(
        job, strategies=[*sources.values()], entrants=entered, against=opponents, settings=settings
    )


def drop(state: JobState, fault: Fault, announce: bool) -> None:
    """Make the job one that never had this entrant. The tables without it keep their sums."""
    job = state.job
    if any(player.name == fault.player for player in job.against):
        why = fault.message()
        raise JobFailed(f"{fault.player} is the opposition, and cannot be dropped. {why}")

    def staying(players: list[Player]) -> list[Entry]:
        others = [player for player in players if player.name != fault.player]
        return [(player, job.strategies[player.strategy]) for player in others]

    dropped = [*job.settings["dropped"], _dropped(fault.player, fault, announce)]
    smaller = _with_players(job, staying(job.entrants), staying(job.against), dropped)
    _refuse_too_few(smaller, JobFailed)
    # No sums can be kept if a player with state may have learnt from the dropped entrant, or if
    # the job stops at a precision, which the smaller job might have reached sooner.
    starts_again = job.has_state or job.may_stop_early
    narrowed = [] if starts_again else [_narrowed(tally, smaller) for tally in state.counted]
    state.job = smaller
    state.tallies = [tally for tally in narrowed if tally.stage.tables]


def _narrowed(tally: Tally, job: Job) -> Tally:
    """Return the sums of those tables whose players are all still in the job."""
    by_name = {player.name: player for player in job.players}
    places = []
    tables = []
    for place, table in enumerate(tally.stage.tables):
        if all(player.name in by_name for player in table.players):
            places.append(place)
            tables.append(Table([by_name[player.name] for player in table.players]))
    return Tally(
        stage=replace(tally.stage, tables=tables),
        totals=tally.totals[places],
        details=tally.details,
        blocks=tally.blocks,
        seconds=tally.seconds,
        lap_end=tally.blocks,
    )


def _refuse_too_few(job: Job, kind: type[Exception]) -> None:
    if len(job.entrants) < 2:
        reasons = [f"  {one['name']}: {one['reason']}" for one in job.settings["dropped"]]
        headline = "Fewer than two entrants are left to rank. Mend those that were dropped:"
        raise kind("\n".join([headline, *reasons]))
