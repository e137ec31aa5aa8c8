"""`equilibrium`: what to play when the others adapt.

A *line-up* is the entrants of one table, in which one entrant may have several seats. The job plays
every line-up, solves the game that their results make, and checks the answer on fresh deals.
"""

import itertools
import math
from collections.abc import Iterable, Sequence
from os import PathLike
from typing import TypedDict, Unpack

from msgspec.structs import replace

from gin_sim.commands.launch import launch
from gin_sim.job_kind import JobKind
from gin_sim.reports.equilibrium import LAYOUT
from gin_sim.request.defaults import DEFAULT_GAMES
from gin_sim.request.job_request import check_distinct_entrants, new_request
from gin_sim.request.options import Options, fixed_rules, refuse_ranges, takes_options
from gin_sim.request.specs import Spec, listed, with_folders_opened
from gin_sim.results import Results
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.job.manifest import Job, Player, Stage, Table, on_fresh_deals
from gin_sim.simulator.methods.equilibria import measured
from gin_sim.simulator.notation import written
from gin_sim.simulator.runner.stages import Stages
from gin_sim.simulator.stats.summaries import Rates, Summary

MOST_LINE_UPS = 5_000  # 30 entrants at a table for three, or 99 at one for two


class Opposed(Rates):
    against: list[str]
    """The opposition."""


class Entrant(TypedDict):
    name: str
    """The entrant."""
    worst: Opposed
    """Its lowest payoff, by the objective."""


class Payoff(Opposed):
    player: str
    """The entrant."""


class BestReply(TypedDict):
    against: list[str]
    """The opposition."""
    player: str
    """The entrant that did best against it."""
    contenders: list[str]
    """That entrant, and all that cannot be told from it."""


class Equilibrium(TypedDict):
    mix: dict[str, float]
    """Each entrant's share of the games, by name."""
    stable: bool
    """Whether a population that copies its winners comes back to it after a nudge."""
    regret: float | None
    """The most that one player gains by switching. Null until the fresh deals are played."""
    regret_high: float | None
    """An upper bound on that."""
    contenders: list[str]
    """The entrants outside the mix that may do as well against it."""
    beaten_by: str | None
    """An entrant outside the mix that clearly beat it on the fresh deals, or null."""


class EquilibriumSummary(Summary):
    players: list[Entrant]
    """The entrants, in the order given."""
    payoffs: list[Payoff]
    """Each entrant's result against each opposition."""
    best_replies: list[BestReply]
    """The best reply to each opposition."""
    equilibria: list[Equilibrium]
    """The ways to play from which nobody gains by switching."""
    searched_up_to: int
    """Every mix of at most this many entrants was considered. It is usually all of them."""


@takes_options
def equilibrium(
    specs: Sequence[Spec] | str | PathLike[str],
    *,
    objective: str = "wins",
    **options: Unpack[Options],
) -> Results[EquilibriumSummary]:
    """Find what players settle on when each adapts to the others.

    Args:
        specs: The entrants. Each may hold one range, such as `limit=0..9`, which enters every
            value. A folder stands for the strategy files in it.
        objective: What the players want: "wins", or net "points".

    Example:
        >>> results = gin_sim.equilibrium("simple:limit=3..9..3", games=900, seed=1)
        >>> results.summary["equilibria"][0]["mix"]
        {'simple:limit=9': 1.0}
    """
    given = with_folders_opened(listed(specs))
    seats = int(fixed_rules(options.get("rules"), options.get("rule"))["players"])
    _refuse_too_many(len(given), seats)  # before any of them is loaded
    job, strategies = new_request(
        "equilibrium",
        entrants=given,
        against=(),
        options=options,
        default_games=DEFAULT_GAMES["equilibrium"],
        objective=objective,
    )
    entrants = [each for place in range(len(given)) for each in _entrants_from(job, place)]
    _refuse_too_many(len(entrants), seats)
    return launch(KIND, (replace(job, entrants=entrants, axes=[]), strategies), options)


def _entrants_from(job: Job, place: int) -> list[Player]:
    """Return the entrants that one SPEC stands for: itself, or one for each value of its range."""
    player = job.entrants[place]
    axes = [axis for axis in job.axes if axis.player == place]
    if not axes:
        return [player]
    if len(axes) > 1:
        raise BadInput(
            f"{player.name} has {len(axes)} ranges, and a SPEC may hold one. "
            f"Give a SPEC for each value of {axes[1].key}."
        )
    (axis,) = axes
    entrants = []
    for value in axis.values:
        entrant = job.varied(player, {axis.key: value})
        if player.is_named:  # a name hides the value, so the value is added to it
            entrant = replace(entrant, name=f"{player.name} {written(value)}")
        entrants.append(entrant)
    return entrants


def _line_up_count(entrants: int, seats: int) -> int:
    return math.comb(entrants + seats - 1, seats)


def _refuse_too_many(entrants: int, seats: int) -> None:
    line_ups = _line_up_count(entrants, seats)
    if line_ups > MOST_LINE_UPS:
        most = next(n for n in itertools.count() if _line_up_count(n + 1, seats) > MOST_LINE_UPS)
        raise BadInput(
            f"{entrants:,} entrants make {line_ups:,} line-ups, and the limit is "
            f"{MOST_LINE_UPS:,}. Enter at most {most}: give a range a step, as in 0..90..10, or "
            "find the best few first with `compare --against`."
        )


def _check(job: Job) -> None:
    if len(job.entrants) < 2:
        raise BadInput(
            "equilibrium needs two strategies or more, or a range such as simple:limit=0..9."
        )
    if job.against or job.start:
        raise BadInput("equilibrium plays whole games among its entrants, and nobody else.")
    refuse_ranges(job.axes)
    _refuse_too_many(len(job.entrants), job.seats)
    check_distinct_entrants(job)


def _tables(job: Job, line_ups: Iterable[Sequence[int]]) -> list[Table]:
    return [Table([job.entrants[entrant] for entrant in line_up]) for line_up in line_ups]


def _plan(job: Job, stages: Stages) -> None:
    """Play every line-up, and then, on fresh deals, those that test each equilibrium."""
    line_ups = itertools.combinations_with_replacement(range(len(job.entrants)), job.seats)
    tally = stages.play(Stage("main", job.seed, _tables(job, line_ups)), job.games)
    to_check = measured.line_ups_to_check(job, tally)
    if to_check:
        stages.play(on_fresh_deals(job, _tables(job, to_check)), job.games)


KIND = JobKind(
    name="equilibrium",
    check=_check,
    plan=_plan,
    summarise=measured.summarise,
    margin=measured.margin,
    figures={"endings": measured.endings, "tipping_points": measured.tipping_points},
    layout=LAYOUT,
)
