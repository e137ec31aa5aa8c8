"""`tune`: search a strategy's parameters with CMA-ES.

Each parameter that is varied has a range, which is an `Axis` of the job. CMA-ES works on
*positions*, with a number from 0 to 1 for each range. In each *generation* it proposes some
candidates, which all play the same deals, and it moves towards those that did best. Its answer is
checked on fresh deals, and written as a strategy file.
"""

import math
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import msgspec
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from gin_sim.commands.launch import launch
from gin_sim.job_kind import JobKind
from gin_sim.reports.tune import LAYOUT
from gin_sim.request.defaults import DEFAULT_GAMES, GENERATIONS
from gin_sim.request.job_request import check_one_against_others, new_request
from gin_sim.request.options import Options, refuse_ranges, takes_options
from gin_sim.request.specs import Spec
from gin_sim.request.tuning_ranges import axes_to_tune
from gin_sim.results import Results
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.jit.records import Floats
from gin_sim.simulator.job.command_lines import count_flags, origin_comment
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
from gin_sim.simulator.job.sources import places
from gin_sim.simulator.job.tally import JobState
from gin_sim.simulator.job.validation import refuse_too_many
from gin_sim.simulator.methods.tuned_file import tuned_file
from gin_sim.simulator.notation import Value, read_count
from gin_sim.simulator.notes import note
from gin_sim.simulator.runner.stages import Stages
from gin_sim.simulator.stats import sweeps
from gin_sim.simulator.stats.improvement import AFTER, BEFORE, IMPROVEMENT_FIGURES, before_and_after
from gin_sim.simulator.stats.measures import TIE_DECIMALS, Measure
from gin_sim.simulator.stats.summaries import Improvement, Rates, Row, Summary

if TYPE_CHECKING:
    from cmaes import CMA

FIRST_STEP = 0.2  # of each range
FINAL_CHECK = 10  # the old and the new player each play so many times a candidate's games
FEWEST_CANDIDATES = 4
FEW_VALUES = 3  # a range of whole numbers with no more is searched from its middle
DIGITS = 4  # that a candidate's fractions keep
START_DIGITS = 12  # enough for the defaults to come back from their position as they were


class Generation(Rates):
    generation: int
    """Its number, from 1."""


class TuneSummary(Summary, Improvement):
    against: list[str]
    """The opponents."""
    generations: list[Generation]
    """The mean result of each generation's candidates."""
    spec: str | None
    """The SPEC with the tuned values, or null until the search has ended."""
    strategy: str | None
    """The path of `tuned.py`, or null if none was written."""


class TuneSettings(Saved, frozen=True):
    generations: int
    population: int
    centred: bool  # whether a range of few values is searched from its middle; not in format 1
    # The values to start from, where those are not the defaults.
    start: dict[str, Value] = msgspec.field(default_factory=dict)
    writes_file: bool = True  # a job that is not saved writes none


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

    With `out`, the answer is also written there as the strategy file tuned.py.

    Args:
        spec: The strategy. The parameters that are given a range, LOW..HIGH, are varied; or else
            all of its own that declare one and are not set; or else those that are set.
        against: The opposition. One fills every other seat.
        generations: How many times the search tries new candidates.
        population: The candidates in each generation.
        objective: What to search for: "wins", or net "points".

    Example:
        >>> results = gin_sim.tune("simple:limit=0..9", "simple", generations=4, games=300, seed=1)
        >>> results.summary["spec"]
        'simple:limit=9'
    """
    job, strategies = new_request(
        "tune",
        entrants=[spec],
        against=against,
        options=options,
        default_games=DEFAULT_GAMES["tune"],
        objective=objective,
        ends_only=True,
    )
    check_one_against_others(job)
    player = job.entrants[0]
    axes = job.axes
    start = {}
    if not axes:
        axes = axes_to_tune(player, strategies[player.strategy])
        start = {axis.key: player.given[axis.key] for axis in axes if axis.key in player.given}
    population = population or _usual_population(len(axes))
    settings = TuneSettings(
        generations=read_count(str(generations), "--generations", MOST_TABLES),
        population=read_count(str(population), "--population", MOST_TABLES),
        centred=True,
        start=start,
        writes_file=bool(options.get("out")),
    )
    job = replace(job, axes=axes, settings=msgspec.to_builtins(settings))
    return launch(KIND, (job, strategies), options)


def _usual_population(parameters: int) -> int:
    """Return twice CMA-ES's own default, as our results are noisy."""
    return 2 * (4 + int(3 * math.log(parameters)))


def _is_low_to_high(axis: Axis) -> bool:
    return len(axis.values) == 2 and axis.values[0] < axis.values[1]


def _check(job: Job) -> None:
    """Refuse a search that makes no sense, whether it is new or comes from a saved folder."""
    check_one_against_others(job)
    refuse_ranges([axis for axis in job.axes if axis.player != sweeps.UNDER_TEST])
    if not job.axes or not all(map(_is_low_to_high, job.axes)):
        raise BadInput("A tune needs ranges of the form LOW..HIGH.")
    settings = msgspec.convert(job.settings, TuneSettings)
    if settings.population < FEWEST_CANDIDATES:
        raise BadInput(f"--population must be at least 4, not {settings.population}.")
    read_count(str(settings.generations), "--generations", MOST_TABLES)  # which refuses a bad one
    refuse_too_many(settings.generations * settings.population)


class _Ranges:
    """A job's ranges, which turn positions into parameters. Each array has an entry for each."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._lows, highs = np.array([axis.values for axis in job.axes], float).T
        self._widths = highs - self._lows

    def starting_position(self, settings: TuneSettings) -> Floats:
        """Return the position of the values to start from, or the nearest within the ranges."""
        source = self._job.strategies[self._job.entrants[0].strategy]
        by_name = source.defaults | settings.start
        values = np.array([by_name[axis.key] for axis in self._job.axes], float)
        return np.clip((values - self._lows) / self._widths, 0, 1)

    def have_few_values(self) -> NDArray[np.bool_]:
        is_whole = np.array([not isinstance(axis.values[0], float) for axis in self._job.axes])
        return is_whole & (self._widths < FEW_VALUES)

    def table(self, position: Floats, digits: int = DIGITS) -> Table:
        """Return the table of the candidate at a position, with fractions of so many digits."""
        unrounded = self._lows + self._widths * position
        values: list[Value] = []
        for axis, value in zip(self._job.axes, unrounded, strict=True):
            least, most = axis.values
            kind = type(least)  # float, int or bool
            rounded = float(f"{value:.{digits}g}") if kind is float else round(value)
            within_range = min(max(rounded, least), most)
            values.append(kind(within_range))
        return table_at(self._job, values)


def _optimiser(job: Job, ranges: _Ranges, settings: TuneSettings) -> "CMA":
    """Return CMA-ES, ready to search from the values that the player has now."""
    from cmaes import CMA  # slow to import

    start = ranges.starting_position(settings)
    if settings.centred:
        # From one end, a step would seldom reach the other values of true or false, say.
        start[ranges.have_few_values()] = 0.5
    return CMA(
        mean=start,
        sigma=FIRST_STEP,
        bounds=np.array([[0.0, 1.0] for _ in job.axes]),
        seed=derived_seed(job.seed, "optimiser") % 2**32,
        population_size=settings.population,
    )


def _plan(job: Job, stages: Stages) -> None:
    """Play each generation, then the old and the new player on fresh deals, and write the new."""
    settings = msgspec.convert(job.settings, TuneSettings)
    ranges = _Ranges(job)
    optimiser = _optimiser(job, ranges, settings)
    games_of_check = FINAL_CHECK * job.games  # at each of its two tables

    for generation in range(settings.generations):
        positions = [optimiser.ask() for _ in range(settings.population)]
        tables = [ranges.table(position) for position in positions]
        stage = Stage("generation", derived_seed(job.seed, f"generation {generation}"), tables)
        candidates_later = (settings.generations - generation - 1) * settings.population
        games_later = candidates_later * job.games + 2 * games_of_check
        tally = stages.play(stage, job.games, games_later)

        totals = sweeps.under_test(Measure(job, tally)).sum(axis=1)
        losses = -totals.round(TIE_DECIMALS)  # CMA-ES looks for the least
        optimiser.tell(list(zip(positions, losses, strict=True)))

    before = ranges.table(ranges.starting_position(settings), START_DIGITS)
    after = ranges.table(optimiser.mean)
    stages.play(on_fresh_deals(job, [before, after]), games_of_check)

    can_be_named = bool(job.strategies[job.entrants[0].strategy].source)  # functions cannot
    if settings.writes_file and can_be_named:
        _write_file(job, stages, after.players[0])


def _write_file(job: Job, stages: Stages, tuned: Player) -> None:
    """Write the strategy file that plays as the new player does."""
    source = job.strategies[tuned.strategy].source
    if Path(source).is_absolute():  # so that the two files can be moved together
        source = os.path.relpath(source, stages.folder.resolve())
    text = tuned_file(
        base=spec(source, tuned.given),
        ranges={axis.key: (axis.values[0], axis.values[1]) for axis in job.axes},
        comment=origin_comment(job, KIND.flags(job)),
    )
    try:
        stages.enlist("tuned", lambda stem: {f"{stem}.py": text.encode()})
    except BadInput as error:  # its base may have been edited meanwhile, and the results stand
        note(f"The tuned file has been written, but does not load. {error}")


def _written_file(state: JobState) -> str | None:
    """Return the path of the tuned file, which is the one strategy that no player was given."""
    job = state.job
    last = len(job.strategies) - 1
    if any(player.strategy == last for player in job.players):
        return None
    return places(job.strategies[last], state.folder)[0]


def _shortest_spec(job: Job, player: Player) -> str:
    """Return a player's SPEC without the parameters that are at their defaults."""
    source = job.strategies[player.strategy]
    changed = {key: value for key, value in player.given.items() if value != source.defaults[key]}
    return spec(source.typed, changed)


def _summarise(state: JobState) -> Row:
    job = state.job
    generations = [
        {"generation": number, **sweeps.mean_of_tables(job, tally)}
        for number, tally in enumerate(state.counted, 1)
        if tally.stage.purpose == "generation"
    ]
    last_stage = state.counted[-1].stage
    # These are the two players only if the job has reached its fresh deals, and are unused if not.
    old_spec = _shortest_spec(job, last_stage.tables[BEFORE].players[0])
    new_spec = last_stage.tables[AFTER].players[0].spec if last_stage.purpose == "fresh" else None
    return {
        "against": [player.name for player in job.against],
        "generations": generations,
        "spec": new_spec,
        "strategy": _written_file(state),
        **before_and_after(state, old_spec, new_spec),
    }


KIND = JobKind(
    name="tune",
    check=_check,
    plan=_plan,
    summarise=_summarise,
    flags=lambda job: count_flags(job, "generations", "population"),
    figures=IMPROVEMENT_FIGURES,
    layout=LAYOUT,
)
