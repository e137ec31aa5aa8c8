"""`explain`: where one player loses to another.

The player plays its own games, and `versus` is asked at each of its decisions too. Where they
differ the game is *forked*: `versus` plays the hand out after each move, and each ending is valued
by finishing the game on paper. A *leak* is the forks of one kind of mistake. The job has three
stages: single hands that value the score sheet, the games with their forks, and examples of the
worst leaks.
"""

import math
from collections.abc import Sequence
from typing import Annotated, Any, Literal, TypedDict, Unpack

import msgspec
from msgspec.structs import replace

from gin_sim.commands.launch import compile_ahead_for, launch
from gin_sim.job_kind import JobKind
from gin_sim.reports import narration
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
from gin_sim.simulator.methods.advice.rehearsals import JUDGES_REHEARSALS
from gin_sim.simulator.methods.forks import measure_valuation
from gin_sim.simulator.methods.leaks.disagreements import SUSPECTS, Disagreements, Method
from gin_sim.simulator.methods.leaks.examples import Examples, examples_in, suspects_of
from gin_sim.simulator.methods.leaks.shares import SHEET_GAMES, shares, taken_together
from gin_sim.simulator.notation import read_count, read_value
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.runner.batch import TRIAL, Batch, play_batch
from gin_sim.simulator.runner.stages import TRIAL_GAMES, Stages, for_its_players
from gin_sim.simulator.stats.summaries import Difference, Gain, Row, Summary

MOST_PLAY_OUTS = 1024
HANDS_A_GAME = 5  # that value the scores, for each play-out of a game's forks
MOST_HANDS = 480_000
FORK_COST = 2  # about how many games it takes to play one game's forks out once
# A job is refused if both its games and the whole of it would take more seconds of one core.
SLOW_GAME = 0.01
LONGEST_JOB = 1200


class Gap(Gain):
    per_game: float
    """How often in a game the two would move differently."""


class DecisionShare(Gap):
    decision: Literal["draw", "discard", "knock"]
    """`draw`, `discard` or `knock`."""


class StageShare(Difference):
    stage: Literal["early", "middle", "late"]
    """`early`, `middle` or `late`."""
    per_game: float
    """How often in a game the leak shows in this stage."""


class Leak(DecisionShare):
    kind: str
    """The kind of mistake."""
    stages: list[StageShare] | None
    """Its parts, by the stage of the hand. Null in a job that release 1.2.0 began."""


class RankedMove(TypedDict):
    move: str
    """The move."""
    behind: float
    """The best move's lead over it."""
    low: float
    high: float
    contender: bool
    """Whether it is the best, or cannot be told from it."""
    dropped: bool
    """Whether it dropped out early, so that its figures are mostly noise."""
    reasons: list[str]
    """Why the best move beats it. For the best, why it beats its rival."""


class Seen(TypedDict):
    """More of the position. Each is None in an example that release 1.2.0 saved."""

    ranking: list[RankedMove] | None
    """The judge's ranking of every legal move, best first. This key and all that follow are null in
    an example that release 1.2.0 saved."""
    doubts: list[str] | None
    """Why the figures may be off by more than their intervals."""
    melds: list[list[str]] | None
    """The player's melds."""
    unmelded: list[str] | None
    """Its other cards."""
    drawn: str | None
    """The card that it drew in this turn, or null."""
    taken: str | None
    """That card if it came from the pile, or null."""
    dead: list[str] | None
    """The cards that are buried in the pile."""
    stock: int | None
    """How many cards the stock has."""
    upcard: str | None
    """The first upcard, or null."""
    knock_limit: int | None
    """The most deadwood for a knock in this hand."""
    multiplier: int | None
    """2 if the hand counts double, and otherwise 1."""
    is_dealer: bool | None
    """Whether the player dealt."""
    opponent: int | None
    """The opponent's place in `scores`."""
    opponent_holds: list[str] | None
    """The cards that the opponent took and still has."""
    opponent_took: list[str] | None
    """All the cards that it took."""
    opponent_refused: list[str] | None
    """The top discards that it left."""
    opponent_threw: list[str] | None
    """Its discards."""
    own_took: list[str] | None
    """The cards that the player took."""
    own_refused: list[str] | None
    """The top discards that it left."""
    own_threw: list[str] | None
    """Its discards."""


class Example(Seen):
    """A real position. Its price is what the move cost against the better one."""

    decision: str
    """The decision of the leak that it shows."""
    kind: str
    """The kind of that leak."""
    game: int
    """The game, from 0."""
    hand: int
    """The hand, from 1."""
    turn: int
    """The player's own turn, from 1."""
    cards: list[str]
    """The player's cards."""
    top_discard: str | None
    """The top discard, or null."""
    scores: list[int]
    """The player's score, and then the opposition's."""
    move: str
    """The player's move."""
    better: str
    """The move of `--versus`."""
    price: float
    """What the player's move cost against that one, by the judge."""
    low: float
    high: float
    reasons: list[str]
    """Sentences that tell the two moves apart."""
    replay: str
    """The command that shows the hand."""
    record: str | None
    """The game up to this decision, as a record. Null in a job that release 1.2.0 began."""


class ExplainSummary(Summary):
    name: str
    """The player that is explained."""
    versus: str
    """The player that it is set beside."""
    against: list[str]
    """The opponents."""
    play_outs: int
    """How often each fork was played out."""
    gap: Gap | None
    """The player's result less that of `versus`. Null until its games have begun."""
    decisions: list[DecisionShare]
    """Each decision's part of the gap."""
    leaks: list[Leak]
    """The part of each decision and kind of mistake, the costliest first."""
    examples: list[Example]
    """Real positions that show the largest leaks."""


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
    job, strategies = new_request(
        "explain",
        entrants=[spec, versus],  # so that both are loaded. Only the first stays an entrant
        against=listed(against) or [FIELD],
        options=options,
        default_games=DEFAULT_GAMES["explain"],
        objective=objective,
    )
    player, other_player = job.entrants
    job = replace(job, entrants=[player], versus=other_player)
    check_job(job)
    compile_ahead_for(job, options, *JUDGES_REHEARSALS)
    job = admitted(job, strategies)  # which finds out who is compiled, and who keeps state

    plays_as_python = bool(job.strategies[player.strategy].in_python)
    is_slow = plays_as_python or strategies[player.strategy].looks_ahead
    if is_slow and options.get("games") is None:
        job = replace(job, games=SLOW_GAMES)
    usual_play_outs = SLOW_PLAY_OUTS if is_slow else 1
    job = replace(job, settings=_read_settings(play_outs or usual_play_outs, examples))

    KIND.refuse_nonsense(job)
    _try_the_forks(job, strategies)
    return launch(KIND, (job, strategies), options)


def _read_settings(play_outs: int | str, examples: int | str) -> dict[str, Any]:
    play_outs_wanted = read_count(str(play_outs), "--play-outs", MOST_PLAY_OUTS)
    examples_wanted = read_value(str(examples), int, "--examples")
    if not 0 <= examples_wanted <= SUSPECTS:
        raise BadInput(f"--examples must be from 0 to {SUSPECTS}, not {examples_wanted}.")
    return {"play_outs": play_outs_wanted, "examples": examples_wanted}


def _table_of_forks(job: Job) -> Table:
    """Return the players who play the forks out: `versus` and the opposition."""
    assert job.versus
    return Table(job.facing(job.versus))


def _try_the_forks(job: Job, strategies: Sequence[Strategy]) -> None:
    """Play a few games, to refuse at the start any players who keep state or are far too slow."""
    table = _table_of_forks(job)
    trial = Stage(TRIAL, ~job.seed, [table])  # with deals of its own

    def seconds_to_play(blocks: range) -> float:
        played = play_batch(job, strategies, Batch(trial, blocks), {})
        _check(job.with_sources(played.found))  # with any state that has shown in play
        return played.seconds[0]

    seconds_to_play(range(1))  # the first game may compile, or load a model
    seconds_a_game = seconds_to_play(range(1, 1 + TRIAL_GAMES)) / TRIAL_GAMES
    seconds_a_forked_game = seconds_a_game * FORK_COST * job.settings["play_outs"]
    seconds_in_all = seconds_a_forked_game * job.games
    if seconds_a_game > SLOW_GAME and seconds_in_all > LONGEST_JOB:
        names = " and ".join(dict.fromkeys(player.name for player in table.players))
        games_well_within = max(1, int(LONGEST_JOB / seconds_a_forked_game / 2))
        raise BadInput(
            f"Each fork is played out by {names}, which would take about "
            f"{seconds_in_all / 60:,.0f} minutes of one core. Choose a quicker --versus or "
            f"--against, or give --games {games_well_within}."
        )


def _check(job: Job) -> None:
    """Refuse a job that makes no sense, whether it is new or comes from a saved folder."""
    check_one_against_others(job)
    refuse_ranges(job.axes)
    msgspec.convert(job.settings, ExplainSettings)  # which refuses bad ones
    if not job.versus or job.start:
        raise BadInput("explain sets a player beside another, in whole games. Give --versus.")
    for player in job.versus, *job.against:
        if job.strategies[player.strategy].state:
            raise BadInput(
                f"{player.name} keeps state outside view.memory, so its games cannot be forked. "
                "It can be the player that is explained, but not --versus or --against."
            )


def _plan(job: Job, stages: Stages) -> None:
    """Play the job's three stages."""
    _check(job)  # a state may show only in play
    play_outs = job.settings["play_outs"]
    examples_wanted = job.settings["examples"]

    hands = min(HANDS_A_GAME * job.games * play_outs, MOST_HANDS)
    valuation = measure_valuation(job, stages, _table_of_forks(job), hands, SHEET_GAMES)

    table = Table(job.facing(job.entrants[0]), stand_in=job.versus)
    blocks = math.ceil(job.games / job.games_per_block(table))
    stage = for_its_players(job, Stage("main", job.seed, [table]), blocks)
    games = stages.play(stage, job.games, extra=Disagreements(Method(valuation, play_outs)))

    leaks = shares(job, games, play_outs)["leaks"]
    large_leaks = suspects_of(leaks, games)  # each with the positions that might show it
    if large_leaks and examples_wanted:
        # This stage's unit of work is one leak, which the runner counts as a hand.
        stage = Stage("examples", job.seed, [_table_of_forks(job)], hands_per_block=1)
        search = Examples(large_leaks, examples_wanted, games.extra.get("briefs"))
        stages.play(stage, len(large_leaks), extra=search)


def _summarise(state: JobState) -> Row:
    """Return the keys that `explain` adds to a job's JSON, from as many stages as have results."""
    job = state.job
    assert job.versus
    summary: Row = {
        "name": job.entrants[0].name,
        "versus": job.versus.name,
        "against": [player.name for player in job.against],
        "play_outs": job.settings["play_outs"],
        "gap": None,
        "decisions": [],
        "leaks": [],
        "examples": [],
    }
    tallies = {tally.stage.purpose: tally for tally in state.counted}
    if "main" in tallies:
        summary |= shares(job, tallies["main"], job.settings["play_outs"])
    if "examples" in tallies:
        (table,) = tallies["main"].stage.tables
        saved_examples = examples_in(tallies["examples"].extra)
        summary["examples"] = [_with_its_game(job, table, example) for example in saved_examples]
    return summary


def _with_its_game(job: Job, table: Table, saved: Row) -> Row:
    """Return a saved example with its `replay` command and its `record`, in place of its past."""
    example = dict(saved)
    past = example.pop("past", None)
    for key in Seen.__annotations__:
        example.setdefault(key, None)
    example["replay"] = replay_command(job, job.seed, table, example["game"])
    example["record"] = None
    if past:  # an earlier release's example keeps the command that it was given
        if example["replay"]:
            example["replay"] += f" --hand {example['hand']}"
        players = [player.name for player in table.players]
        lines = narration.record_to_decision(job.rules, players, **past)
        example["record"] = "".join(f"{line}\n" for line in lines)
    return example


def _unclear_leaks(state: JobState) -> Row:
    """Return the leaks that cannot be told from noise, taken together."""
    job = state.job
    play_outs = job.settings["play_outs"]
    (games,) = (tally for tally in state.counted if tally.stage.purpose == "main")
    leaks = shares(job, games, play_outs)["leaks"]
    unclear = [leak for leak in leaks if leak["verdict"] == "unclear"]
    return taken_together(job, games, play_outs, unclear)


KIND = JobKind(
    name="explain",
    check=_check,
    plan=_plan,
    summarise=_summarise,
    flags=lambda job: count_flags(job, "play_outs", "examples"),
    figures={"unclear_leaks": _unclear_leaks},
    layout=LAYOUT,
)
