"""The Python API. The commands are thin calls to these functions."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Unpack

from gin_sim import playing, requests, saved
from gin_sim.defaults import GENERATIONS, LINE_UP, LINE_UP_GAMES
from gin_sim.options import Options
from gin_sim.reports.results import Results
from gin_sim.requests import Request
from gin_sim.simulator.driver import storage
from gin_sim.simulator.driver.tallies import JobState
from gin_sim.specs import Spec


def run(specs: Sequence[Spec] = (), **options: Unpack[Options]) -> Results:
    """Play one table, with a strategy for each seat."""
    if not specs:
        seats = requests.fixed_rules(options.get("rules"), options.get("rule"))["players"]
        specs = LINE_UP[: int(seats)]
        if options.get("games") is None and options.get("precision") is None:
            options["games"] = LINE_UP_GAMES
    return _start(requests.run(specs, options), options)


def compare(
    specs: Sequence[Spec], against: Spec | Sequence[Spec] = (), **options: Unpack[Options]
) -> Results:
    """Rank strategies: at every table of them, or each in turn `against` a fixed field."""
    return _start(requests.compare(specs, against, options), options)


def sweep(spec: Spec, against: Spec | Sequence[Spec], **options: Unpack[Options]) -> Results:
    """Play every value of one range or two, such as `"simple:limit=0..9"`."""
    return _start(requests.sweep(spec, against, options), options)


def tune(
    spec: Spec,
    against: Spec | Sequence[Spec],
    generations: int | str = GENERATIONS,
    population: int | str | None = None,
    **options: Unpack[Options],
) -> Results:
    """Search the parameters for the best win rate. `games` is for each candidate."""
    return _start(requests.tune(spec, against, generations, population, options), options)


def odds(
    specs: Sequence[Spec],
    scores: Sequence[int] | str,
    dealer: int | str,
    resting: int | str | None = None,
    **options: Unpack[Options],
) -> Results:
    """Each player's chance from mid-game. All three follow the order of `specs`, from 0."""
    return _start(requests.odds(specs, scores, dealer, resting, options), options)


def load(folder: str | Path) -> Results:
    """Saved results. No strategy's code is run."""
    return Results(storage.load(Path(folder).expanduser()))


def resume(
    folder: str | Path,
    games: int | float | str | None = None,
    *,
    workers: int | str | None = None,
    cluster: Any = None,
    report: bool = True,
    progress: bool = False,
) -> Results:
    """Finish a saved job, or extend it to `games`. This runs its strategies' code."""
    path = Path(folder).expanduser()
    storage.load(path)  # before the lock, which would leave a file in just any folder
    with storage.sole_use(path):
        state = storage.load(path)
        if games is not None:
            saved.extend(state, games)
        if not state.finished:
            saved.check_games_file(state)
            strategies = saved.same_strategies(state.job)
            with playing.start_workers(state.job, strategies, workers, cluster) as pool:
                playing.play(state, pool, progress)
    return _results(state, report)


def _start(request: Request, options: Options) -> Results:
    job, strategies = request
    state, out = JobState(job), options.get("out")
    named = Path(out).expanduser() if out and out is not True else None
    if named:
        storage.refuse_overwriting(named)
    with ExitStack() as stack:
        pool = stack.enter_context(
            playing.start_workers(job, strategies, options.get("workers"), options.get("cluster"))
        )
        if out:
            state.folder = storage.new_folder(named, job.kind)
            stack.enter_context(storage.sole_use(state.folder))
            storage.refuse_overwriting(state.folder)  # somebody may have come first
        playing.play(state, pool, options.get("progress", False))
    return _results(state, options.get("report", True))


def _results(state: JobState, report: bool) -> Results:
    results = Results(state)
    if report and state.folder:
        results.write_report()
    return results
