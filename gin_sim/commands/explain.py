"""`explain`: where one player loses to another."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Literal, TypedDict, Unpack

import msgspec
from msgspec.structs import replace

from gin_sim.commands.launch import launch
from gin_sim.job_kind import JobKind
from gin_sim.reports.explain import LAYOUT
from gin_sim.request.defaults import (
    DEFAULT_GAMES,
    EXAMPLES,
    FIELD,
    OPPONENT,
    SLOW_GAMES,
    SLOW_PLAY_OUTS,
)
from gin_sim.request.job_request import check_one_against_others, new_request
from gin_sim.request.options import Options, refuse_ranges, takes_options
from gin_sim.request.specs import Spec, listed
from gin_sim.results import Results
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.job.command_lines import count_flags, replay_command
from gin_sim.simulator.job.manifest import Job, Saved, Stage, Table
from gin_sim.simulator.job.sources import admitted
from gin_sim.simulator.job.tally import JobState
from gin_sim.simulator.job.validation import check_job
from gin_sim.simulator.methods.forks import measure_valuation
from gin_sim.simulator.methods.leaks.disagreements import SUSPECTS, Disagreements, Method
from gin_sim.simulator.methods.leaks.examples import Examples, examples_in, suspects_of
from gin_sim.simulator.methods.leaks.shares import SHEET_GAMES, shares
from gin_sim.simulator.notation import read_count, read_value
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.runner.batch import TRIAL, Batch, play_batch
from gin_sim.simulator.runner.stages import TRIAL_GAMES, Stages, for_its_players
from gin_sim.simulator.stats.summaries import Gain, Row, Summary

MOST_PLAY_OUTS = 1024
HANDS_A_GAME, MOST_HANDS = 5, 480_000  # that value the scores, for each play-out of a game's forks
FORK_COST = 2  # about how many games it takes to play one game's forks out once
SLOW_GAME, LONGEST_JOB = 0.01, 1200  # seconds on one core


class Gap(Gain):
    per_game: float  # how often the two would move differently


class DecisionShare(Gap):
    decision: Literal["draw", "discard", "knock"]


class Leak(DecisionShare):
    kind: str


class Example(TypedDict):
    """A real position. Its price is what the move cost against the better one."""

    decision: str
    kind: str
    game: int
    hand: int
    turn: int
    cards: list[str]
    top_discard: str | None
    scores: list[int]  # the player's own, and then the opposition's
    move: str
    better: str
    price: float
    low: float
    high: float
    reasons: list[str]
    replay: str


class ExplainSummary(Summary):
    name: str
    versus: str
    against: list[str]
    play_outs: int
    gap: Gap | None
    decisions: list[DecisionShare]
    leaks: list[Leak]
    examples: list[Example]


class ExplainSettings(Saved, frozen=True):
    play_outs: Annotated[int, msgspec.Meta(ge=1, le=MOST_PLAY_OUTS)]
    examples: Annotated[int, msgspec.Meta(ge=0, le=SUSPECTS)]


@takes_options
def explain(
    spec: Spec,
    versus: Spec = OPPONENT,
    against: Spec | Sequence[Spec] = (),
    *,
    objective: str = "wins",
    play_outs: int | str | None = None,
    examples: int | str = EXAMPLES,
    **options: Unpack[Options],
) -> Results[ExplainSummary]:
    """Split the gap between two players into leaks, by decision and by kind of mistake.

    Args:
        spec: The player to explain. It is asked only in its own games, so it may be slow.
        versus: The player to set it beside, in the same seat.
        against: The opposition, `expert` by default. One fills every other seat.
        objective: What to count: "wins", or net "points".
        play_outs: How often each disagreement is played out. The default is once; or 64 times, in
            fewer games, for a player that looks ahead or plays as Python.
        examples: The most to give for each large leak.

    Example:
        >>> results = gin_sim.explain("simple:limit=3", "simple", "simple", games=300, seed=1)
        >>> results.summary["leaks"][0]["kind"]
        'a missed knock'
    """
    field, games = listed(against) or [FIELD], DEFAULT_GAMES["explain"]
    job, strategies = new_request("explain", [spec, versus], field, options, games, objective)
    job = replace(job, entrants=job.entrants[:1], versus=job.entrants[1])
    check_job(job)
    job, own = admitted(job, strategies), job.entrants[0].strategy
    is_slow = bool(job.strategies[own].in_python) or strategies[own].looks_ahead
    if is_slow and options.get("games") is None:
        job = replace(job, games=SLOW_GAMES)
    usual = SLOW_PLAY_OUTS if is_slow else 1
    count = read_count(str(play_outs or usual), "--play-outs", MOST_PLAY_OUTS)
    if not 0 <= (wanted := read_value(str(examples), int, "--examples")) <= SUSPECTS:
        raise BadInput(f"--examples must be from 0 to {SUSPECTS}, not {wanted}.")
    job = replace(job, settings={"play_outs": count, "examples": wanted})
    KIND.refuse_nonsense(job)
    _try_the_forks(job, strategies)
    return launch(KIND, (job, strategies), options)


def _table_of_forks(job: Job) -> Table:
    assert job.versus
    return Table(job.facing(job.versus))


def _try_the_forks(job: Job, strategies: Sequence[Strategy]) -> None:
    """Refuse at the start the players with whom they cannot be played."""
    table = _table_of_forks(job)
    for games in range(1), range(1, 1 + TRIAL_GAMES):  # the first may compile, or load a model
        played = play_batch(job, strategies, Batch(Stage(TRIAL, ~job.seed, [table]), games), {})
        _check(job.with_sources(played.found))
    each = played.seconds[0] / TRIAL_GAMES
    needed = each * FORK_COST * job.settings["play_outs"]
    if each > SLOW_GAME and needed * job.games > LONGEST_JOB:
        names = " and ".join(dict.fromkeys(player.name for player in table.players))
        raise BadInput(
            f"Each fork is played out by {names}, which would take about "
            f"{needed * job.games / 60:,.0f} minutes of one core. Choose a quicker --versus or "
            f"--against, or give --games {max(1, int(LONGEST_JOB / needed / 2))}."
        )


def _check(job: Job) -> None:
    check_one_against_others(job)
    refuse_ranges(job.axes)
    msgspec.convert(job.settings, ExplainSettings)
    if not job.versus or job.start:
        raise BadInput("explain sets a player beside another, in whole games. Give --versus.")
    for player in job.versus, *job.against:
        if job.strategies[player.strategy].state:
            raise BadInput(
                f"{player.name} keeps state outside view.memory, so its games cannot be forked. "
                "It can be the player that is explained, but not --versus or --against."
            )


def _plan(job: Job, stages: Stages) -> None:
    _check(job)  # a state may show only in play
    play_outs = job.settings["play_outs"]
    hands = min(HANDS_A_GAME * job.games * play_outs, MOST_HANDS)
    valuation = measure_valuation(job, stages, _table_of_forks(job), hands, SHEET_GAMES)
    table = Table(job.facing(job.entrants[0]), stand_in=job.versus)
    blocks = -(-job.games // job.games_per_block(table))
    stage = for_its_players(job, Stage("main", job.seed, [table]), blocks)
    games = stages.play(stage, job.games, extra=Disagreements(Method(valuation, play_outs)))
    leaks = suspects_of(shares(job, games, play_outs)["leaks"], games)
    if leaks and (wanted := job.settings["examples"]):
        stage = Stage("examples", job.seed, [_table_of_forks(job)], hands_per_block=1)
        stages.play(stage, len(leaks), extra=Examples(leaks, wanted))


def _summarise(state: JobState) -> Row:
    job, play_outs = state.job, state.job.settings["play_outs"]
    assert job.versus
    summary: Row = {"name": job.entrants[0].name, "versus": job.versus.name}
    summary |= {"against": [player.name for player in job.against], "play_outs": play_outs}
    summary |= {"gap": None, "decisions": [], "leaks": [], "examples": []}
    for tally in state.counted[1:2]:
        summary |= shares(job, tally, play_outs)
    for tally in state.counted[2:]:
        replay = partial(replay_command, job, job.seed, state.counted[1].stage.tables[0])
        summary["examples"] = [
            it | {"replay": replay(it["game"])} for it in examples_in(tally.extra)
        ]
    return summary


KIND = JobKind(
    name="explain",
    check=_check,
    plan=_plan,
    summarise=_summarise,
    flags=lambda job: count_flags(job, "play_outs", "examples"),
    layout=LAYOUT,
)
