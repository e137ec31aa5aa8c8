"""`tune`: search a strategy's parameters with CMA-ES."""

import math
from collections.abc import Sequence
from typing import Unpack

import msgspec
import numpy as np
from msgspec.structs import replace

from gin_sim.commands.launch import launch
from gin_sim.job_kind import JobKind
from gin_sim.reports.tune import LAYOUT
from gin_sim.request.defaults import DEFAULT_GAMES, GENERATIONS
from gin_sim.request.job_request import check_one_against_others, new_request
from gin_sim.request.options import Options, refuse_ranges, takes_options
from gin_sim.request.specs import Spec
from gin_sim.results import Results
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.jit.records import Floats
from gin_sim.simulator.job.command_lines import count_flags
from gin_sim.simulator.job.manifest import (
    MOST_TABLES,
    Axis,
    Job,
    Player,
    Saved,
    Stage,
    Table,
    derived_seed,
    on_fresh_deals,
    spec,
    table_at,
)
from gin_sim.simulator.job.tally import JobState
from gin_sim.simulator.job.validation import refuse_too_many
from gin_sim.simulator.notation import Value, read_count
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.runner.stages import Stages
from gin_sim.simulator.stats import sweeps
from gin_sim.simulator.stats.improvement import IMPROVEMENT_FIGURES, before_and_after
from gin_sim.simulator.stats.measures import Measure
from gin_sim.simulator.stats.summaries import Improvement, Rates, Row, Summary

FIRST_STEP = 0.2  # of each range
FINAL_CHECK = 10  # times a candidate's games
FEWEST_CANDIDATES = 4
FEW_VALUES = 3


class Generation(Rates):
    generation: int


class TuneSummary(Summary, Improvement):
    against: list[str]
    generations: list[Generation]
    spec: str | None


class TuneSettings(Saved, frozen=True):
    generations: int
    population: int
    centred: bool  # whether a range of few values is searched from its middle; not in format 1


@takes_options
def tune(
    spec: Spec,
    against: Spec | Sequence[Spec],
    generations: int | str = GENERATIONS,
    population: int | str | None = None,
    *,
    objective: str = "wins",
    **options: Unpack[Options],
) -> Results[TuneSummary]:
    """Search a strategy's parameters. Here `games` is for each candidate.

    Args:
        spec: The strategy. The parameters that are given a range, LOW..HIGH, are varied; or else
            all of its own that declare one.
        against: The opposition. One fills every other seat.
        generations: How many times the search tries new candidates.
        population: The candidates in each generation.
        objective: What to search for: "wins", or net "points".

    Example:
        >>> results = gin_sim.tune("simple:limit=0..9", "simple", generations=4, games=300, seed=1)
        >>> results.summary["spec"]
        'simple:limit=9'
    """
    games = DEFAULT_GAMES["tune"]
    job, strategies = new_request(
        "tune", [spec], against, options, games, objective, ends_only=True
    )
    check_one_against_others(job)
    axes = job.axes or _declared_ranges(job.entrants[0], strategies[job.entrants[0].strategy])
    usual = 2 * (4 + int(3 * math.log(len(axes))))  # twice CMA-ES's own, as results are noisy
    settings = TuneSettings(
        read_count(str(generations), "--generations", MOST_TABLES),
        read_count(str(population or usual), "--population", MOST_TABLES),
        centred=True,
    )
    job = replace(job, axes=axes, settings=msgspec.to_builtins(settings))
    return launch(KIND, (job, strategies), options)


def _declared_ranges(player: Player, strategy: Strategy) -> list[Axis]:
    """Of the strategy's own parameters that are not set. Those that it inherits are left alone."""
    free = [strategy.parameters[name] for name in strategy.own if name not in player.given]
    axes = [
        Axis(each.name, [each.kind(end) for end in each.bounds or (False, True)], 0)
        for each in free
        if (each.bounds and each.bounds[0] < each.bounds[1]) or each.kind is bool
    ]
    if not axes:
        example = f"{free[0].name if free else 'limit'}=0..9"
        raise BadInput(f"{player.name} has nothing to tune. Give a range, such as {example}.")
    return axes


def _check(job: Job) -> None:
    check_one_against_others(job)
    refuse_ranges([axis for axis in job.axes if axis.player != 0])
    if not job.axes or any(len(a.values) != 2 or a.values[0] >= a.values[1] for a in job.axes):
        raise BadInput("A tune needs ranges of the form LOW..HIGH.")
    settings = msgspec.convert(job.settings, TuneSettings)
    if settings.population < FEWEST_CANDIDATES:
        raise BadInput(f"--population must be at least 4, not {settings.population}.")
    read_count(str(settings.generations), "--generations", MOST_TABLES)
    refuse_too_many(settings.generations * settings.population)


def _plan(job: Job, stages: Stages) -> None:
    from cmaes import CMA  # slow to import

    settings = msgspec.convert(job.settings, TuneSettings)
    low, high = np.array([axis.values for axis in job.axes], float).T
    source = job.strategies[job.entrants[0].strategy]
    defaults = np.array([source.defaults[axis.key] for axis in job.axes], float)
    start = np.clip((defaults - low) / (high - low), 0, 1)
    # From one end, a step would seldom reach the other values of true or false, say.
    is_whole = np.array([not isinstance(axis.values[0], float) for axis in job.axes])
    few_values = is_whole & (high - low < FEW_VALUES) & settings.centred

    def table(position: Floats, digits: int = 4) -> Table:
        values: list[Value] = []
        for axis, value in zip(job.axes, low + (high - low) * position, strict=True):
            least, most = axis.values
            rounded = float(f"{value:.{digits}g}") if isinstance(least, float) else round(value)
            values.append(type(least)(min(max(rounded, least), most)))
        return table_at(job, values)

    optimiser = CMA(
        np.where(few_values, 0.5, start),
        FIRST_STEP,
        bounds=np.tile([0.0, 1.0], (len(start), 1)),
        seed=derived_seed(job.seed, "optimiser") % 2**32,
        population_size=settings.population,
    )
    for generation in range(settings.generations):
        positions = [optimiser.ask() for _ in range(settings.population)]
        seed = derived_seed(job.seed, f"generation {generation}")
        later = (settings.generations - generation - 1) * len(positions) + 2 * FINAL_CHECK
        stage = Stage("generation", seed, list(map(table, positions)))
        tally = stages.play(stage, job.games, later * job.games)
        losses = -sweeps.under_test(Measure(job, tally)).sum(axis=1)
        optimiser.tell(list(zip(positions, losses.round(6), strict=True)))
    tables = [table(start, digits=12), table(optimiser.mean)]
    stages.play(on_fresh_deals(job, tables), FINAL_CHECK * job.games)


def _summarise(state: JobState) -> Row:
    job, last = state.job, state.counted[-1].stage
    start, tuned = (table.players[0] for table in last.tables[:2])
    source, new = job.strategies[start.strategy], tuned.spec if last.purpose == "fresh" else None
    changed = {key: value for key, value in start.given.items() if value != source.defaults[key]}
    return {
        "against": [player.name for player in job.against],
        "generations": [
            {"generation": number} | sweeps.mean_of_tables(job, tally)
            for number, tally in enumerate(state.counted, 1)
            if tally.stage.purpose == "generation"
        ],
        "spec": new,
    } | before_and_after(state, spec(source.typed, changed), new)


KIND = JobKind(
    name="tune",
    check=_check,
    plan=_plan,
    summarise=_summarise,
    flags=lambda job: count_flags(job, "generations", "population"),
    figures=IMPROVEMENT_FIGURES,
    layout=LAYOUT,
)
