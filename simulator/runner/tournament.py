"""A tournament: its entrants are admitted in other processes, and any that fails is dropped."""

from collections.abc import Callable
from concurrent.futures import wait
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
    reason: str  # in one line
    details: str  # the whole message, with the position and how to replay it


def seating_order(entrants: list[Player]) -> list[int]:
    """By SPEC, so that neither the typed order nor an edit to a file changes a number."""
    return sorted(range(len(entrants)), key=lambda at: entrants[at].spec)


def _dropped(name: str, fault: Fault, announce: bool) -> Dropped:
    # A file's name may be no Unicode, which a manifest cannot hold.
    texts = name, fault.reason()[:LONGEST_REASON], fault.message()[:LONGEST_DETAILS]
    name, reason, details = (text.encode(errors="replace").decode() for text in texts)
    if announce:
        note(f"Dropped {name}. {reason}")
    return {"name": name, "reason": reason, "details": details}


def with_entrants(
    job: Job,
    entrants: list[tuple[str, str]],
    against: list[str],
    read: ReadEntry,
    pool: WorkerPool,
    announce: bool,
) -> Job:
    """The job with those of its players that load. An entrant is given as its name and its SPEC."""
    with closing(Threads(pool.processes_for(job))) as threads, noting_signals() as stop:
        specs = [*against, *(spec for _, spec in entrants)]
        futures = [threads.submit(_entry, job, spec, read, pool.processes) for spec in specs]
        while wait(futures, POLL_SECONDS).not_done:
            if stop.is_set():
                raise KeyboardInterrupt
    opponents, entries, failed = [each.result() for each in futures[: len(against)]], [], []
    for (name, _), future in zip(entrants, futures[len(against) :], strict=True):
        try:
            entries.append(future.result())
        except (BadInput, StrategyFailed) as error:
            failed.append(_dropped(name, fault_of(error), announce))
    job = _with_players(job, entries, opponents, failed)
    _refuse_too_few(job, BadInput)
    return job


def _entry(job: Job, spec: str, read: ReadEntry, processes: Processes, tries: int = 2) -> Entry:
    try:
        with processes.one() as process:
            player, source = process.call(_load, read, spec, job=job, is_loading=True)
            refuse_unsaveable(alone := _with_players(job, [(player, source)], [], []))
            (source,) = process.call(worker_process.admit_all, alone).strategies
            process.loaded.add(worker_process.key_of(source))
            return player, source
    except StrategyFailed as error:
        if error.fault.cause is not Cause.KILLED or tries == 1:
            raise
    return _entry(job, spec, read, processes, tries - 1)


def _load(read: ReadEntry, spec: str) -> Entry:
    player, source, strategy = read(spec)
    worker_process.keep(source, strategy)
    return player, source


def _with_players(
    job: Job, entrants: list[Entry], against: list[Entry], dropped: list[Dropped]
) -> Job:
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
    entrants, against = (
        [(each, job.strategies[each.strategy]) for each in players if each.name != fault.player]
        for players in (job.entrants, job.against)
    )
    dropped = [*job.settings["dropped"], _dropped(fault.player, fault, announce)]
    after = _with_players(job, entrants, against, dropped)
    _refuse_too_few(after, JobFailed)
    named = {player.name: player for player in after.players}
    tallies, state.job, state.tallies = state.counted, after, []
    # A state has met that entrant, and without it a precision may be reached sooner.
    for tally in [] if job.has_state or job.may_stop_early else tallies:
        tables = [[named.get(each.name) for each in it.players] for it in tally.stage.tables]
        if kept := [at for at, players in enumerate(tables) if all(players)]:
            stage = replace(tally.stage, tables=[Table([*filter(None, tables[at])]) for at in kept])
            sums, blocks = (tally.totals[kept], tally.details), tally.blocks
            state.tallies.append(Tally(stage, *sums, blocks, tally.seconds, lap_end=blocks))


def _refuse_too_few(job: Job, kind: type[Exception]) -> None:
    if len(job.entrants) < 2:
        reasons = [f"  {one['name']}: {one['reason']}" for one in job.settings["dropped"]]
        headline = "Fewer than two entrants are left to rank. Mend those that were dropped:"
        raise kind("\n".join([headline, *reasons]))
