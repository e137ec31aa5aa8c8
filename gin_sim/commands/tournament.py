"""Hold a tournament: admit the entrants, then play, and go on without any that fails."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from os import PathLike, fspath
from typing import Any

from msgspec.structs import replace

from gin_sim.commands.launch import finish, free_folder, results_of, saving
from gin_sim.job_kind import JobKind
from gin_sim.request.options import Options
from gin_sim.request.specs import Spec, split_name
from gin_sim.results import Results
from gin_sim.simulator.errors import BadInput, JobFailed
from gin_sim.simulator.job.manifest import Job
from gin_sim.simulator.job.tally import JobState
from gin_sim.simulator.job.validation import check_job
from gin_sim.simulator.notation import printable
from gin_sim.simulator.runner import worker_process
from gin_sim.simulator.runner.dropped import Dropped, dropped, seating_order, without
from gin_sim.simulator.runner.pool import read_workers
from gin_sim.simulator.runner.process import Killed
from gin_sim.simulator.runner.processes import Attempt, Failure, Processes, load_seconds
from gin_sim.simulator.runner.scheduler import POLL_SECONDS
from gin_sim.simulator.runner.stages import noting_signals
from gin_sim.simulator.runner.watchdog import to_stderr
from gin_sim.simulator.runner.worker_process import Entry
from gin_sim.simulator.runner.workers import usable_cores
from gin_sim.simulator.store.folder import refuse_unsaveable

USUAL_PROCESSES = 16  # at most, since each compiles every entrant


def hold(
    kind: JobKind, job: Job, entrants: Sequence[Spec], against: Sequence[Spec], options: Options
) -> Results[Any]:
    """`job` has all but its players."""
    specs, field = list(map(_text, entrants)), list(map(_text, against))
    out, progress = options.get("out"), options.get("progress", False)
    check_job(job)
    named = free_folder(out)
    with closing(_processes(job, options.get("workers"), options.get("cluster"))) as processes:
        opponents, errors = _admit_all(job, field, processes)
        for _, error in errors:
            raise error
        entries, errors = _admit_all(job, specs, processes)
        failed = [_announced(dropped(name, error), progress) for name, error in errors]

        job = _with_players(job, entries, opponents)
        settings = {"order": seating_order(job.entrants), "keep_going": True, "dropped": failed}
        state = JobState(replace(job, settings=settings))
        _refuse_too_few(state.job, BadInput)
        check_job(state.job)
        kind.refuse_nonsense(state.job)
        stateful = {entry.source.typed for entry in entries + opponents if entry.keeps_state}
        with saving(state, out, named):
            state = _play(kind, state, stateful, processes, progress)
    return results_of(kind, state, options.get("report", True))


def go_on(kind: JobKind, state: JobState, workers: Any, cluster: Any, progress: bool) -> JobState:
    with closing(_processes(state.job, workers, cluster)) as processes:
        with processes.one() as process:
            state.job, stateful = process.call(worker_process.recognise, state)
        return _play(kind, state, stateful, processes, progress)


def _text(spec: Spec) -> str:
    if not isinstance(spec, str | PathLike):
        raise BadInput(
            "With keep_going, each strategy is loaded in another process, so it must be a name or "
            "a path. Put your functions in a file."
        )
    return fspath(spec).strip()


def _processes(job: Job, workers: Any, cluster: Any) -> Processes:
    if cluster is not None:
        raise BadInput("--keep-going plays on this machine. Leave out --cluster.")
    usual = 1 if job.python else min(usable_cores(), USUAL_PROCESSES)
    return Processes(read_workers(workers, usual))


def _with_players(job: Job, entrants: list[Entry], against: list[Entry]) -> Job:
    sources = {entry.source.typed: entry.source for entry in entrants + against}
    players = [
        replace(entry.player, strategy=list(sources).index(entry.source.typed))
        for entry in entrants + against
    ]
    return replace(
        job,
        strategies=list(sources.values()),
        entrants=players[: len(entrants)],
        against=players[len(entrants) :],
    )


def _admit_all(
    job: Job, specs: list[str], processes: Processes
) -> tuple[list[Entry], list[tuple[str, Exception]]]:
    """Those that are sound, and the name and the error of each of the others."""
    names = [split_name(spec)[0] for spec in specs]
    threads = ThreadPoolExecutor(processes.count)
    with noting_signals() as stop:  # so that no process outlives a Ctrl-C
        futures = [threads.submit(_admit, job, spec, processes) for spec in specs]
        threads.shutdown(wait=False)
        while wait(futures, POLL_SECONDS).not_done:
            if stop.is_set():
                raise KeyboardInterrupt
    found = [(name, future.result()) for name, future in zip(names, futures, strict=True)]
    errors = [(name, each) for name, each in found if isinstance(each, Exception)]
    return [each for _, each in found if isinstance(each, Entry)], errors


def _admit(job: Job, spec: str, processes: Processes, tries: int = 2) -> Entry | Exception:
    """Load and check a player as any job does, or else give the error."""
    with processes.one() as process:
        try:
            entry = process.call(worker_process.read, spec, seconds=load_seconds(job))
            alone = _with_players(job, [entry], [])
            refuse_unsaveable(alone)
            if not process.call(worker_process.check, alone, time_limit=job.time_limit):
                process.kill()
        except (BadInput, JobFailed) as error:
            if not (isinstance(error, Killed) and tries > 1):
                return error
        else:
            process.loaded.add(entry.source.typed)
            return entry
    return _admit(job, spec, processes, tries - 1)


def _play(
    kind: JobKind, state: JobState, stateful: set[str], processes: Processes, progress: bool
) -> JobState:
    warned: set[str] = set()
    while True:
        job = state.job
        typed = {source.typed for source in job.strategies}
        attempt: Any = Attempt(job, bool(typed & stateful), processes)
        try:
            finish(kind, state, attempt, progress)
            return state
        except Failure as failure:
            player, error = failure.player, failure.error
        attempt.close()

        if isinstance(error, Killed) and player.name not in warned:
            warned.add(player.name)
        elif player in job.against:
            raise JobFailed(f"{player.name} is the opposition, and cannot be dropped. {error}")
        else:
            state = without(state, player, _announced(dropped(player.name, error), progress))
            _refuse_too_few(state.job, JobFailed)

        # These remember their games, and without that entrant a precision may be reached sooner.
        typed = {source.typed for source in state.job.strategies}
        remembering = typed if job.python else typed & stateful
        processes.forget(remembering)
        if remembering or job.precision:
            state.tallies = []


def _announced(one: Dropped, progress: bool) -> Dropped:
    if progress:
        to_stderr(printable(f"Dropped {one['name']}. {one['reason']}"))
    return one


def _refuse_too_few(job: Job, kind: type[Exception]) -> None:
    if len(job.entrants) < 2:
        reasons = [f"  {one['name']}: {one['reason']}" for one in job.settings["dropped"]]
        headline = "Fewer than two entrants are left to rank. Mend those that were dropped:"
        raise kind("\n".join([headline, *reasons]))
