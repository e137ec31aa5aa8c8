"""`solve`: find when to knock, by policy iteration over a knock card.

A *knock card* says when to knock, by outs for gin, deadwood and turn. The job first measures how
single hands end, to value the score sheet. In each *round* it then plays by the present card, tries
both answers at every chance to knock, and fits the next card to what they gained. Last, it writes a
strategy file that plays the card, and measures that file on fresh deals.

Each of those steps is a *stage* of the job, and a stage's *tally* holds its sums. A *valuation*
says what the end of a hand is worth to the game. `Forks` tries both answers, and adds up the gains.
"""

import math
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
from gin_sim.simulator.methods.forks import HALVES, Valuation, measure_valuation
from gin_sim.simulator.methods.knock_cards.card import (
    NEVER,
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
    """Your own turn. 12 stands for all that are later too."""
    deadwood: int
    """What your best discard leaves."""
    gin_outs: int
    """Your outs for gin. 5 stands for more too."""
    knock: bool
    """Whether the card says to knock."""
    call: Call
    """`clear`, `close` or `thin`."""
    chances: int
    """How many such chances to knock were met."""
    gain: float | None
    """The gain from knocking, in the job's objective. A thin cell has null for its interval."""
    low: float | None
    high: float | None


class Turns(TypedDict):
    first_turn: int
    """The first of the turns."""
    last_turn: int
    """The last of them, or 0 if there are none."""


class CardLine(Turns):
    fewest_outs: int
    """The fewest outs for gin that the line covers."""
    most_outs: int
    """The most."""
    least_deadwood: int
    """The least deadwood that it covers."""
    most_deadwood: int
    """The most."""
    calls: list[Call]
    """For each turn: `clear`, `close` or `thin`."""


class OpponentsCard(TypedDict):
    against: str
    """The opponent."""
    card: list[Cell]
    """Its cells."""
    lines: list[CardLine]
    """Its lines."""
    keep_low: Turns | None
    """Its turns to keep low, or null."""


class SolveSummary(Summary, Improvement):
    against: list[str]
    """The opponents."""
    strategy: str | None
    """The path of `solved.py`, or null until that is written."""
    card: list[Cell]
    """The cells of the first opponent's card."""
    lines: list[CardLine]
    """That card as the terminal shows it. Each line has the turns on which to knock."""
    keep_low: Turns | None
    """The turns on which to keep low, or null."""
    cards: list[OpponentsCard]
    """The card for each different opponent."""
    at_once: Point | None
    """The same card play on the fresh deals, knocking as soon as it may."""
    gain_over_at_once: Gain | None
    """The card's lead over that."""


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
    job, strategies = new_request(
        "solve",
        entrants=[spec],
        against=against,
        options=options,
        default_games=DEFAULT_GAMES["solve"],
        objective=objective,
        position=(scores, dealer, resting, boxes),
    )
    different_opponents = {job.identity(opponent) for opponent in job.against}
    settings = {"at_once": True, "card_each": len(different_opponents) > 1}
    return launch(KIND, (replace(job, settings=settings), strategies), options)


def _check(job: Job) -> None:
    check_one_against_others(job)
    refuse_ranges(job.axes)
    if job.rules["knock_limit"] == 0:
        raise BadInput("These rules allow only gin, so there is no knock to find. Choose others.")
    if not job.strategies[job.entrants[0].strategy].source:
        raise BadInput("The solved file must name whose card play it keeps. Put that in a file.")


def _to_play_on(strategy: Strategy) -> dict[str, int]:
    """Return the parameters with which a strategy discards as one that does not mean to knock.

    A built-in that means to knock discards for least deadwood, unless its turn `until` has passed.
    """
    code = strategy.decisions["discard"]
    if not code.built_in:
        return {}
    names = [parameter.name for parameter in code.parameters["discard"]]
    return {"until": 0} if "until" in names else {}


def _opponents(job: Job) -> list[str]:
    """Return whom each card is for. A job that release 1.1.0 began has one card for both."""
    names = [player.name for player in job.against]
    if job.settings.get("card_each"):
        return names
    return [" and ".join(dict.fromkeys(names))]


def _plan(job: Job, stages: Stages) -> None:
    """Value the score sheet, search for knock cards, write their strategy, and measure it."""
    (player,) = job.entrants
    as_given = Table(job.facing(player))  # the unchanged player, with the job's opposition
    hands = min(position_values.HANDS, job.games)
    valuation = measure_valuation(job, stages, as_given, hands=hands, times=SHEET_GAMES)

    to_play_on = _to_play_on(stages.strategies[player.strategy])
    patient_player = job.varied(player, dict(to_play_on))  # it discards as if it will not knock
    search_table = Table(job.facing(patient_player))
    cards = _search(job, stages, search_table, valuation)

    text = _file_text(job, stages.folder, cards, to_play_on)
    # `enlist` writes the file under a free name, and adds its strategy to the job as a player.
    solved = stages.enlist("solved", lambda stem: {f"{stem}.py": text.encode()})

    tables = [as_given, Table(job.facing(solved))]
    if job.settings.get("at_once"):  # only a job saved in an older format lacks this setting
        eager_player = _knocking_at_once(solved)
        tables.append(Table(job.facing(eager_player)))
    stages.play(on_fresh_deals(job, tables), games=math.ceil(job.games / 2))


def _search(job: Job, stages: Stages, table: Table, valuation: Valuation) -> list[KnockCard]:
    """Play the rounds, starting from cards that always knock, and return the last cards."""
    limit = job.rules["knock_limit"]
    if not isinstance(limit, int):  # each hand's upcard sets the limit, so allow for the highest
        limit = MOST_DEADWOOD_TO_KNOCK
    card_numbers = range(len(_opponents(job)))
    cards = [always(limit) for _ in card_numbers]
    pooled_sums = np.zeros(())  # a plain zero, until the first round makes it an array by card
    games_later = 2 * job.games  # about how many games are still to come, for the progress bar

    for round_number, share in enumerate(ROUNDS):
        games = math.ceil(job.games * share / sum(ROUNDS))
        games_later -= games
        seed = derived_seed(job.seed, f"round {round_number}")
        stage = Stage(purpose=IMAGINED, seed=seed, tables=[table])
        forks = Forks(choices_of(cards), valuation)
        tally = stages.play(stage, games, games_later, extra=forks)

        saved = tally.extra  # this round's arrays by name, which are saved with the job
        sums = np.array([saved[saved_as("sums", number)] for number in card_numbers])
        pooled_sums = KEPT * pooled_sums + sums
        # A resumed job keeps the cards that it saved, even if this release would fit other ones.
        if "card" not in saved:
            for number in card_numbers:
                fitted_card = fit(pooled_sums[number], limit)
                saved.update(fitted_card.as_arrays(number))
        cards = [KnockCard.of_arrays(saved, number) for number in card_numbers]
    return cards


def _file_text(job: Job, folder: Path, cards: list[KnockCard], to_play_on: dict[str, int]) -> str:
    """Return the strategy file that plays the cards, as it is to be written in `folder`."""
    (player,) = job.entrants
    source = job.strategies[player.strategy].source
    if Path(source).is_absolute():  # so that the two files can be moved together
        source = os.path.relpath(source, folder.resolve())
    return strategy_file(
        cards=list(zip(_opponents(job), cards, strict=True)),
        base=spec(source, player.given),
        to_play_on=to_play_on,
        comment=origin_comment(job, KIND.flags(job)),
    )


def _knocking_at_once(solved: Player) -> Player:
    """Return the written strategy with its card set aside, so that it knocks as soon as it may."""
    name = spec(solved.name, {"at_once": True})
    return Player(name=name, spec=name, strategy=solved.strategy, given={"at_once": True})


def _card_in(tally: Tally, number: int) -> Row:
    """Return one of a round's cards, with what that round's games say of it."""
    card = KnockCard.of_arrays(tally.extra, number)
    sums = tally.extra[saved_as("sums", number)]
    no_sections = np.zeros((*CELLS, HALVES, 0), np.int64)  # as in a job of an earlier release
    section_sums = tally.extra.get(saved_as("section_sums", number), no_sections)
    keep_low = None
    if card.keeps_low != NEVER:
        first_turn, last_turn = card.keeps_low
        keep_low = {"first_turn": first_turn, "last_turn": last_turn}
    return {
        "card": cell_rows(card.lines, sums, section_sums, tally.group_blocks),
        "lines": line_rows(card.lines, sums, section_sums, tally.group_blocks),
        "keep_low": keep_low,
    }


def _summarise(state: JobState) -> Row:
    """Return the keys that `solve` adds to a job's JSON, from as many stages as have results."""
    job = state.job
    summary: Row = {
        "against": [player.name for player in job.against],
        "cards": [],
        "card": [],
        "lines": [],
        "keep_low": None,
        "at_once": None,
        "gain_over_at_once": None,
        "strategy": written_file(state),
    }

    finished_rounds = [tally for tally in state.tallies if "card" in tally.extra]
    if finished_rounds:
        for number, name in enumerate(_opponents(job)):
            card = _card_in(finished_rounds[-1], number)
            summary["cards"].append({"against": name, **card})
            if number == 0:  # the first card's keys are repeated in the summary itself
                summary |= card

    last = state.counted[-1]  # the tally of the latest stage that has results
    has_at_once_table = len(last.stage.tables) > AT_ONCE
    if has_at_once_table:
        results_by_table = sweeps.points(job, last)
        summary["at_once"] = results_by_table[AT_ONCE]
        summary["gain_over_at_once"] = gain(Measure(job, last), over=AT_ONCE)
    return summary | before_and_after(state, old=job.entrants[0].spec, new=summary["strategy"])


KIND = JobKind(
    name="solve",
    check=_check,
    plan=_plan,
    summarise=_summarise,
    figures=IMPROVEMENT_FIGURES,
    layout=LAYOUT,
)
