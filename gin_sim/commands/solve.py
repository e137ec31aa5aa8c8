"""`solve`: find when to knock, by policy iteration over a knock card."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, TypedDict, Unpack

import numpy as np
from msgspec.structs import replace

from gin_sim.commands.launch import launch
from gin_sim.job_kind import JobKind
from gin_sim.reports.solve import LAYOUT
from gin_sim.request.defaults import DEFAULT_GAMES, SOLVED_FOR
from gin_sim.request.job_request import check_one_against_others, new_request
from gin_sim.request.options import Numbers, Options, refuse_ranges, takes_options
from gin_sim.request.specs import Spec
from gin_sim.results import Results
from gin_sim.simulator.engine.rules import MOST_DEADWOOD_TO_KNOCK
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.job.command_lines import origin_comment
from gin_sim.simulator.job.manifest import (
    Job,
    Player,
    Stage,
    Table,
    derived_seed,
    on_fresh_deals,
    spec,
)
from gin_sim.simulator.job.sources import written_file
from gin_sim.simulator.job.tally import JobState, Tally
from gin_sim.simulator.methods import position_values
from gin_sim.simulator.methods.forks import HALVES, measure_valuation
from gin_sim.simulator.methods.knock_cards.card import (
    KnockCard,
    always,
    cell_rows,
    choices_of,
    fit,
    line_rows,
)
from gin_sim.simulator.methods.knock_cards.rounds import CELLS, SHEET_GAMES, Forks, saved_as
from gin_sim.simulator.methods.knock_cards.strategy_file import strategy_file
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.runner.batch import IMAGINED
from gin_sim.simulator.runner.stages import Stages
from gin_sim.simulator.stats import sweeps
from gin_sim.simulator.stats.improvement import IMPROVEMENT_FIGURES, before_and_after, gain
from gin_sim.simulator.stats.measures import Measure
from gin_sim.simulator.stats.summaries import Gain, Improvement, Point, Row, Summary

ROUNDS = (1, 1, 2, 4)  # their shares of the games: the first ones need only a rough answer
KEPT = 0.5  # the weight of earlier rounds, which were played by other cards
AT_ONCE = 2  # the table of the fresh deals at which the same card play always knocks

Call = Literal["clear", "close", "thin"]


class Cell(TypedDict):
    turn: int
    deadwood: int
    gin_outs: int
    knock: bool
    call: Call
    chances: int
    gain: float | None
    low: float | None
    high: float | None


class Turns(TypedDict):
    first_turn: int
    last_turn: int


class CardLine(Turns):
    fewest_outs: int
    most_outs: int
    least_deadwood: int
    most_deadwood: int
    calls: list[Call]


class OpponentsCard(TypedDict):
    against: str
    card: list[Cell]
    lines: list[CardLine]
    keep_low: Turns | None


class SolveSummary(Summary, Improvement):
    against: list[str]
    strategy: str | None
    cards: list[OpponentsCard]  # one for each different opponent
    card: list[Cell]  # this and the next two are those of the first
    lines: list[CardLine]
    keep_low: Turns | None
    at_once: Point | None  # the same card play, knocking as soon as it may
    gain_over_at_once: Gain | None


@takes_options
def solve(
    spec: Spec = SOLVED_FOR,
    against: Spec | Sequence[Spec] = (),
    *,
    objective: str = "wins",
    scores: Numbers | None = None,
    dealer: int | str | None = None,
    resting: int | str | None = None,
    boxes: Numbers | None = None,
    **options: Unpack[Options],
) -> Results[SolveSummary]:
    """Find when to knock, and write a strategy that does. Here `games` is for the whole search.

    Without `out`, the strategy alone is saved, in a new folder under runs/.

    Args:
        spec: Whose draws and discards to keep: a name or a file.
        against: The opposition. One fills every other seat, and two different ones get a card each.
        objective: What to play for: "wins", or net "points".
        scores: Start in mid-game, with these. The player under test is 0, and `against` 1 and 2.
        dealer: Who deals the next hand, in that order.
        resting: Who sits it out, if three play.
        boxes: The hands that each has won so far.

    Example:
        >>> results = gin_sim.solve("simple", against="simple", rules="club", games=2000, seed=1)
        >>> results.summary["gain"]["verdict"]
        'better'
    """
    games, position = DEFAULT_GAMES["solve"], (scores, dealer, resting, boxes)
    job, strategies = new_request("solve", [spec], against, options, games, objective, position)
    settings = {"at_once": True, "card_each": len(set(map(job.identity, job.against))) > 1}
    return launch(KIND, (replace(job, settings=settings), strategies), options)


def _check(job: Job) -> None:
    check_one_against_others(job)
    refuse_ranges(job.axes)
    if job.rules["knock_limit"] == 0:
        raise BadInput("These rules allow only gin, so there is no knock to find. Choose others.")
    if not job.strategies[job.entrants[0].strategy].source:
        raise BadInput("The solved file must name whose card play it keeps. Put that in a file.")


def _to_play_on(strategy: Strategy) -> dict[str, int]:
    """A built-in that means to knock discards for least deadwood, unless `until` has passed."""
    code = strategy.decisions["discard"]
    is_told = code.built_in and "until" in [each.name for each in code.parameters["discard"]]
    return {"until": 0} if is_told else {}


def _opponents(job: Job) -> list[str]:
    """Whom each card is for. A job that release 1.1.0 began has one card for both."""
    names = [player.name for player in job.against]
    return names if job.settings.get("card_each") else [" and ".join(dict.fromkeys(names))]


def _plan(job: Job, stages: Stages) -> None:
    (player,), limit = job.entrants, job.rules["knock_limit"]
    limit = limit if isinstance(limit, int) else MOST_DEADWOOD_TO_KNOCK
    before, to_play_on = Table(job.facing(player)), _to_play_on(stages.strategies[player.strategy])
    playing_on = Table(job.facing(job.varied(player, dict(to_play_on))))

    hands = min(position_values.HANDS, job.games)
    valuation = measure_valuation(job, stages, before, hands, SHEET_GAMES)

    each = range(len(_opponents(job)))
    cards, sums, later = [always(limit) for _ in each], np.zeros(()), 2 * job.games
    for number, share in enumerate(ROUNDS):
        games = -(-job.games * share // sum(ROUNDS))
        later -= games
        stage = Stage(IMAGINED, derived_seed(job.seed, f"round {number}"), [playing_on])
        found = stages.play(stage, games, later, Forks(choices_of(cards), valuation)).extra
        sums = KEPT * sums + np.array([found[saved_as("sums", at)] for at in each])
        if "card" not in found:  # one that was saved stays, however a later release would fit it
            for at in each:
                found |= fit(sums[at], limit).as_arrays(at)
        cards = [KnockCard.of_arrays(found, at) for at in each]

    source = job.strategies[player.strategy].source
    if Path(source).is_absolute():  # so that the two can be moved together
        source = os.path.relpath(source, stages.folder.resolve())
    comment = origin_comment(job, KIND.flags(job))
    named = list(zip(_opponents(job), cards, strict=True))
    text = strategy_file(named, spec(source, player.given), to_play_on, comment)
    solved = stages.enlist("solved", lambda stem: {f"{stem}.py": text.encode()})
    tables = [before, Table(job.facing(solved))]
    if job.settings:  # a job of format 2 has no such table
        name = spec(solved.name, at_once := {"at_once": True})
        tables.append(Table(job.facing(Player(name, name, solved.strategy, dict(at_once)))))
    stages.play(on_fresh_deals(job, tables), -(-job.games // 2))


def _card_in(tally: Tally, number: int) -> Row:
    lines, (first, until) = KnockCard.of_arrays(tally.extra, number)
    no_sections = np.zeros((*CELLS, HALVES, 0), np.int64)
    section_sums = tally.extra.get(saved_as("section_sums", number), no_sections)
    judged = lines, tally.extra[saved_as("sums", number)], section_sums, tally.group_blocks
    keep_low = {"first_turn": first, "last_turn": until} if until else None
    return {"card": cell_rows(*judged), "lines": line_rows(*judged), "keep_low": keep_low}


def _summarise(state: JobState) -> Row:
    job, last = state.job, state.counted[-1]
    summary: Row = {"against": [player.name for player in job.against]}
    summary |= {"cards": [], "card": [], "lines": [], "keep_low": None}
    summary |= {"at_once": None, "gain_over_at_once": None}
    for tally in [each for each in state.tallies if "card" in each.extra][-1:]:
        cards = [_card_in(tally, at) for at in range(len(_opponents(job)))]
        named = zip(_opponents(job), cards, strict=True)
        summary |= cards[0] | {"cards": [{"against": name} | card for name, card in named]}
    if last.stage.tables[AT_ONCE:]:
        summary["at_once"] = sweeps.points(job, last)[AT_ONCE]
        summary["gain_over_at_once"] = gain(Measure(job, last), over=AT_ONCE)
    file = summary["strategy"] = written_file(state)
    return summary | before_and_after(state, job.entrants[0].spec, file)


KIND = JobKind(
    name="solve",
    check=_check,
    plan=_plan,
    summarise=_summarise,
    figures=IMPROVEMENT_FIGURES,
    layout=LAYOUT,
)
