"""`train`: learn a player, by self-play or as the best reply to an opposition.

The job has two stages. The first plays hands and learns from them. The second measures the old
player and the new one on fresh deals.

A *roster* collects strategies as their SPECs are read. A player names its strategy by an index
into the roster's list, or the job's. An *axis* is a range of values, such as `limit=0..9`.
"""

import math
from collections.abc import Sequence
from os import PathLike
from typing import Unpack

import msgspec
from msgspec.structs import replace

from gin_sim.commands.launch import launch
from gin_sim.job_kind import JobKind
from gin_sim.reports.train import LAYOUT
from gin_sim.request.defaults import DEFAULT_GAMES, TRAINING_HANDS
from gin_sim.request.job_request import check_one_against_others, new_request
from gin_sim.request.options import Options, RulesSource, fixed_rules, refuse_ranges, takes_options
from gin_sim.request.specs import Roster, Spec, listed
from gin_sim.results import Results
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.job.command_lines import origin_comment
from gin_sim.simulator.job.manifest import (
    MOST_GAMES,
    Job,
    Player,
    Saved,
    Stage,
    Table,
    derived_seed,
    on_fresh_deals,
)
from gin_sim.simulator.job.rulebook import RuleBook
from gin_sim.simulator.job.sources import written_file
from gin_sim.simulator.job.tally import JobState
from gin_sim.simulator.job.validation import check_job
from gin_sim.simulator.methods.training.course import Course, Fixture
from gin_sim.simulator.methods.training.curve import curve_of
from gin_sim.simulator.methods.training.descent import as_floats, as_integers, new_weights
from gin_sim.simulator.methods.training.practice import BLOCK_HANDS
from gin_sim.simulator.network.layers import Weights
from gin_sim.simulator.network.weights import as_bytes
from gin_sim.simulator.notation import as_list, read_count
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.runner.stages import Stages
from gin_sim.simulator.stats.improvement import IMPROVEMENT_FIGURES, before_and_after
from gin_sim.simulator.stats.summaries import Improvement, Rates, Row, Summary

SELF = "self"
MOST_FIXTURES = 100
FILE_TEXT = '''"""A player that `gin-sim train` learned. Keep {stem}.weights beside this file."""

{comment}

from pathlib import Path

from gin_sim import learned_player

draw, discard, knock = learned_player(Path(__file__).with_name("{stem}.weights"))
'''


class CurvePoint(Rates):
    """The trial games of one stretch of the learning, which ended after `hands`."""

    hands: int
    """The hands that had been learned when this stretch ended."""
    games: int
    """The games that measured it."""


class TrainSummary(Summary, Improvement):
    """What `gin-sim train --format json` prints."""

    against: list[str]
    """The opponents."""
    self_play: bool
    """Whether it learned against itself."""
    hands: int
    """The hands that it has learned from."""
    curve: list[CurvePoint]
    """The learning curve, with a result for each stretch of the learning."""
    strategy: str | None
    """The path of `learned.py`, or null until that is written."""


class Also(Saved, frozen=True):
    """One more table to practise at, as `--also` gives it."""

    typed: str  # the rules' name or file
    rules: RuleBook
    against: list[Player]  # none for self-play


class TrainSettings(Saved, frozen=True):
    """What a saved job keeps of the arguments that only `train` has."""

    hands: int
    self_play: bool
    from_scratch: bool
    also: list[Also]


@takes_options
def train(
    spec: Spec = "master",
    against: Spec | Sequence[Spec] = (),
    hands: int | float | str = TRAINING_HANDS,
    *,
    objective: str = "wins",
    self_play: bool = False,
    from_scratch: bool = False,
    also: Sequence[tuple[RulesSource, Spec]] = (),
    **options: Unpack[Options],
) -> Results[TrainSummary]:
    """Learn a player, and write it as a strategy file. Here `games` measure it, on fresh deals.

    Without `out`, the strategy alone is saved, in a new folder under runs/.

    Args:
        spec: The player to improve: `master`, or a file that `train` wrote.
        against: Learn the best reply to this opposition. One fills every other seat. With none,
            it learns by self-play, and is measured against `spec`.
        hands: How long to learn.
        objective: What to play for: "wins", or net "points".
        self_play: Learn by self-play, and only be measured by `against`.
        from_scratch: Start from random weights. Then `spec` may be any player, to compare with.
        also: More tables to practise at, each as (rules, opponent), where the opponent is "self", a
            built-in or a trained player. Each game is at one of these or at the job's own, with
            equal chances.

    Example:
        >>> results = gin_sim.train(against="simple", hands=500, games=30, seed=1)
        >>> results.summary["curve"][-1]["hands"]
        500
    """
    if options.get("cluster") is not None:
        raise BadInput("train learns on one machine. Leave out --cluster.")
    job, strategies = new_request(
        "train",
        entrants=[spec],
        against=against or [spec],
        options=options,
        default_games=DEFAULT_GAMES["train"],
        objective=objective,
    )
    also_roster = Roster()
    also_tables = [_read_also(pair, also_roster) for pair in as_list(also)]
    refuse_ranges(also_roster.axes)
    settings = TrainSettings(
        hands=read_count(str(hands), "--hands", MOST_GAMES),
        self_play=bool(self_play) or not listed(against),
        from_scratch=bool(from_scratch),
        also=also_tables,
    )

    # The strategies of `also` go at the front of the job's list, because the job expects the
    # strategy that it writes to come straight after those of its own players.
    added = len(also_roster.sources)
    job = replace(
        job,
        strategies=also_roster.sources + job.strategies,
        entrants=_renumbered(job.entrants, added),
        against=_renumbered(job.against, added),
        settings=msgspec.to_builtins(settings),
    )
    strategies = also_roster.strategies + strategies
    # This call is only a check. It refuses a player with no weights before any folder is made.
    _first_weights(job, strategies)
    return launch(KIND, (job, strategies), options)


def _renumbered(players: list[Player], added: int) -> list[Player]:
    """Return the players as they are once so many strategies are put before theirs."""
    return [replace(player, strategy=player.strategy + added) for player in players]


def _read_also(pair: tuple[RulesSource, Spec], roster: Roster) -> Also:
    """Read one table to practise at, and add its opponent to the roster."""
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise BadInput('Give `also` as pairs of rules and an opponent: [("club", "self")].')
    source, opponent = pair
    # Rules that were given as a dict have no name, so a command line shows a placeholder for them.
    typed = str(source) if isinstance(source, str | PathLike) else "RULES.toml"
    rules = fixed_rules(source, None)  # with no changes to single rules
    if isinstance(opponent, str) and opponent.strip().lower() == SELF:
        return Also(typed, rules, against=[])
    player = roster.add(opponent)
    strategy = roster.strategies[player.strategy]
    # A user's own code is refused here, since only the job's own table is checked for faults.
    if not strategy.is_built_in and _weights_in(strategy) is None:
        raise BadInput(
            f"--also takes self, a built-in or a file that `train` wrote. For the best reply to "
            f"{player.name}, write --against {player.spec}."
        )
    return Also(typed, rules, against=[player])


def _weights_in(strategy: Strategy) -> Weights | None:
    """Return the weights of the one network that makes all its decisions, if there is one."""
    functions = [code.functions[name] for name, code in strategy.decisions.items()]
    # `learned_player` leaves its weights on each function that it makes.
    first, *others = [getattr(function, "weights", None) for function in functions]
    return first if all(other is first for other in others) else None


def _first_weights(job: Job, strategies: Sequence[Strategy]) -> Weights:
    """Return the weights that the learning starts from, or refuse a player that has none."""
    if job.settings["from_scratch"]:
        return new_weights(derived_seed(job.seed, "weights"))
    start = job.entrants[0]
    weights = _weights_in(strategies[start.strategy])
    if weights is None:
        raise BadInput(
            f"{start.name} has no weights to go on from. Start from master or a file that `train` "
            f"wrote; or for the best reply to it, write --against {start.spec}."
        )
    return as_floats(weights)


def _check(job: Job) -> None:
    """Refuse a job, whether new or saved, that `train` cannot play."""
    check_one_against_others(job)
    refuse_ranges(job.axes)
    settings = msgspec.convert(job.settings, TrainSettings)
    read_count(str(settings.hands), "--hands", MOST_GAMES)
    if job.start or len(settings.also) > MOST_FIXTURES:
        raise BadInput(f"train plays whole games, with at most {MOST_FIXTURES} --also.")
    for also in settings.also:
        check_job(replace(job, rules=also.rules, against=also.against))


def _plan(job: Job, stages: Stages) -> None:
    """Learn, write the new player's two files, and measure it beside the old one."""
    old_table = Table(job.facing(job.entrants[0]))
    learned = _learn(job, stages, old_table)

    def files(stem: str) -> dict[str, bytes]:
        text = FILE_TEXT.format(stem=stem, comment=origin_comment(job, _flags(job)))
        return {f"{stem}.py": text.encode(), f"{stem}.weights": as_bytes(as_integers(learned))}

    new_player = stages.enlist("learned", files)
    new_table = Table(job.facing(new_player))
    stages.play(on_fresh_deals(job, [old_table, new_table]), job.games)


def _learn(job: Job, stages: Stages, table: Table) -> Weights:
    """Play the learning stage, and return the weights that it ends with."""
    settings = msgspec.convert(job.settings, TrainSettings)
    own_fixture = Fixture(job.rules, [] if settings.self_play else job.against)
    also_fixtures = [Fixture(also.rules, also.against) for also in settings.also]
    course = Course(
        job,
        stages.strategies,
        fixtures=[own_fixture, *also_fixtures],
        blocks=math.ceil(settings.hands / BLOCK_HANDS),
        first_weights=_first_weights(job, stages.strategies),
        from_scratch=settings.from_scratch,
    )
    stage = Stage("learning", job.seed, [table], hands_per_block=BLOCK_HANDS)
    return stages.play(stage, settings.hands, extra=course).extra["weights"]


def _summarise(state: JobState) -> Row:
    """Return the learning curve so far, and how the old and the new player compare."""
    job = state.job
    learning = state.counted[0]
    file = written_file(state)
    return {
        "against": [player.name for player in job.against],
        "self_play": job.settings["self_play"],
        "hands": learning.blocks * BLOCK_HANDS,
        "curve": curve_of(learning.extra["curve"]),
        "strategy": file,
        **before_and_after(state, job.entrants[0].spec, file),
    }


def _flags(job: Job) -> list[str]:
    """Return the flags of `train`'s own that would ask for this job again."""
    settings = msgspec.convert(job.settings, TrainSettings)
    flags = []
    if settings.self_play:
        flags.append("--self-play")
    if settings.from_scratch:
        flags.append("--from-scratch")
    for also in settings.also:
        opponent = also.against[0].as_typed if also.against else SELF
        flags += ["--also", also.typed, opponent]
    return [*flags, "--hands", str(settings.hands), "--games", str(job.games)]


KIND = JobKind(
    name="train",
    check=_check,
    plan=_plan,
    summarise=_summarise,
    flags=_flags,
    figures=IMPROVEMENT_FIGURES,
    layout=LAYOUT,
)
