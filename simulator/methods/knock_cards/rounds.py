"""Play games by a knock card, and at every chance to knock, play the hand out each way.

A *knock card* says in which cells to knock. A *cell* is the outs for gin, the deadwood and the
player's own turn, where *outs* are the unseen cards that would give gin. More than MOST_OUTS count
as MOST_OUTS, and turns after LAST_TURN as LAST_TURN. A player who does not knock waits, in one of
two ways: with its usual discard, or *keeping low*, with the *best discard*, which leaves the least
deadwood. The `deadwood` of a seat that holds eleven cards is the deadwood after that discard.

Each way of playing on is a *fork*. Its ending is valued by finishing the game *on paper*, with
results that are drawn from a sample of measured hands.

The error bars have two sources. For the luck of the deals, the gains are summed by *group* of
deals. For the error of the sample, each ending is valued again by each *section* of the sample
alone, and those sums are kept apart for two *halves* of the deals.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gin_sim.simulator.engine.blocks import Setup, begin_game
from gin_sim.simulator.engine.cards import DECK, NO_CARD, Cards, bit, each
from gin_sim.simulator.engine.chance import substream
from gin_sim.simulator.engine.lookahead import scratch_game
from gin_sim.simulator.engine.melds import discard_and_deadwood
from gin_sim.simulator.engine.rules import MOST_DEADWOOD_TO_KNOCK
from gin_sim.simulator.engine.scoresheet import is_over
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.engine.step import choose_move, make_move, mover_and_rival, next_hand
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.jit.decorators import compiled
from gin_sim.simulator.jit.intrinsics import copy_structure
from gin_sim.simulator.jit.records import Ints
from gin_sim.simulator.job.tally import Arrays
from gin_sim.simulator.methods.forks import (
    HALVES,
    Valuation,
    add_worths_by_section,
    luck_of_sheets,
    seat_under_test,
    worth_of_fork,
)
from gin_sim.simulator.runner.seated_table import SeatedTable

MOST_OUTS = 5
LAST_TURN = 12
CELLS = (MOST_OUTS + 1, MOST_DEADWOOD_TO_KNOCK, LAST_TURN)  # outs, deadwood - 1, turn - 1
CELL_GROUPS = 32  # of blocks, for the error bars
SHEET_GAMES = 8  # finished on paper, to value each ending

# A cell's sums: its chances to knock, the gain from knocking over waiting as the card says, and the
# gain from keeping low over the usual discard.
CHANCES, KNOCKING, KEEPING_LOW = _KINDS_OF_SUM = range(3)

# The answers to a chance to knock.
KNOCK = True
WAIT = False
# The signs with which the worth of a fork goes into a sum.
ADD = 1
SUBTRACT = -1

KnockGrid = NDArray[np.bool_]  # by cell
Cell = tuple[int, int, int, int]  # the number of a knock card, and an index into its CELLS


class Choices(NamedTuple):
    """What the knock cards say. There is one for each opponent, or one for both."""

    knocks: KnockGrid  # by card and cell
    keeps_low: NDArray[np.bool_]  # by card and turn - 1


@compiled
def _cell(game: GameState, kept: Cards, choices: Choices) -> Cell:
    """Return the mover's cell, if it keeps these ten cards, which are its best."""
    me, rival = mover_and_rival(game)
    unseen = DECK & ~(game.hand.seen | me.cards)
    outs = 0
    for card in each(unseen):
        _, deadwood_with_card = discard_and_deadwood(kept | bit(card), NO_CARD)
        outs += deadwood_with_card == 0
    opponent = game.sheet.players[rival.number]  # 1 or 2
    knock_card = min(opponent, len(choices.knocks)) - 1
    return knock_card, min(outs, MOST_OUTS), me.deadwood - 1, min(me.turn, LAST_TURN) - 1


@compiled
def _could_knock(game: GameState, seat: int) -> bool:
    """Say whether the seat is to discard, and its best discard would leave it the choice."""
    hand = game.hand
    is_to_discard = hand.mover == seat and hand.phase == Phase.DISCARD
    return is_to_discard and 0 < game.seats[seat].deadwood <= hand.knock_limit


@compiled
def _cell_after_best_discard(game: GameState, choices: Choices) -> Cell:
    kept = game.seats[game.hand.mover].cards & ~bit(game.hand.best_discard)
    return _cell(game, kept, choices)


@compiled
def _move_by_card(game: GameState, seat: int, choices: Choices) -> int:
    """Return the mover's move: by the knock card for the player in `seat`, or else by its policy.

    The strategy file that `solve` writes from the card makes the same moves.
    """
    hand = game.hand
    me = game.seats[seat]
    if hand.mover == seat and hand.phase == Phase.KNOCK:
        cell = _cell(game, me.cards, choices)
        return int(choices.knocks[cell])  # A move of 1 is a knock, and 0 plays on.
    if hand.mover == seat and hand.phase == Phase.DISCARD and me.deadwood == 0:
        return hand.best_discard  # for gin
    if _could_knock(game, seat):
        cell = _cell_after_best_discard(game, choices)
        knock_card, _, _, turn = cell
        if choices.knocks[cell] or choices.keeps_low[knock_card, turn]:
            return hand.best_discard
    return choose_move(game)


@compiled
def _play_out(game: GameState, discard: int, knock: bool, choices: Choices) -> None:
    """Discard, knock or not, and play the rest of the hand by the card."""
    seat = game.hand.mover
    make_move(game, discard)
    if game.hand.phase == Phase.KNOCK:
        make_move(game, int(knock))
    while game.hand.phase != Phase.OVER:
        make_move(game, _move_by_card(game, seat, choices))


@compiled
def _fork(
    game: GameState,
    choices: Choices,
    valuation: Valuation,
    key: int,
    sums: Ints,
    section_sums: Ints,
) -> None:
    """Play a chance to knock out in each way, add to its cell's sums, and leave `game` as it was.

    The forks are played in `game` itself and not in a copy, because the report of a strategy that
    fails is made from `game`. `key` is the seed that gives every fork the same luck on paper.
    """
    seat = game.hand.mover
    cell = _cell_after_best_discard(game, choices)
    knock_card, _, _, turn = cell
    card_keeps_low = choices.keeps_low[knock_card, turn]
    # By section, this sums the gain from knocking. The worth of the knock is added to it, and the
    # worth of the way of waiting that the card chooses is subtracted.
    by_section = section_sums[cell]
    before = scratch_game()
    copy_structure(before, game)
    best_discard = game.hand.best_discard
    usual_discard = choose_move(game)

    # Wait with the usual discard.
    _play_out(game, usual_discard, WAIT, choices)
    as_usual = worth_of_fork(game, seat, valuation, key)
    if not card_keeps_low:
        add_worths_by_section(game, seat, valuation, key, SUBTRACT, by_section)

    # Keep low. If the best discard is the usual discard, `game` holds this fork's ending already.
    kept_low = as_usual
    if best_discard != usual_discard:
        copy_structure(game, before)
        _play_out(game, best_discard, WAIT, choices)
        kept_low = worth_of_fork(game, seat, valuation, key)
    if card_keeps_low:
        add_worths_by_section(game, seat, valuation, key, SUBTRACT, by_section)

    # Knock.
    copy_structure(game, before)
    _play_out(game, best_discard, KNOCK, choices)
    knocked = worth_of_fork(game, seat, valuation, key)
    add_worths_by_section(game, seat, valuation, key, ADD, by_section)

    copy_structure(game, before)
    waited = kept_low if card_keeps_low else as_usual
    sums[cell][CHANCES] += 1
    sums[cell][KNOCKING] += knocked - waited
    sums[cell][KEEPING_LOW] += kept_low - as_usual


@compiled
def _play_and_fork(
    setup: Setup,
    game: GameState,
    start: int,
    stop: int,
    choices: Choices,
    valuation: Valuation,
    key: int,
    sums: Ints,
    section_sums: Ints,
) -> None:
    """Play games `start` to `stop` by the cards, and fork at each chance to knock.

    `sums` are by card, cell, kind of sum and group. `section_sums` are the gains from knocking, by
    card, cell, half and section. `key` is the seed of the games on paper.
    """
    for number in range(start, stop):
        block = number // setup.games_per_block  # a set of deals, which is played in each seating
        sums_of_group = sums[..., block % CELL_GROUPS]
        sums_of_half = section_sums[..., block % HALVES, :]
        paper_key = substream(key, number)  # `substream` derives a new seed from a seed.

        begin_game(game, setup, number)
        seat = seat_under_test(game)  # The player in this seat follows the cards.
        while not is_over(game.sheet):
            while game.hand.phase != Phase.OVER:
                if _could_knock(game, seat):
                    paper_key = substream(paper_key, 0)  # Each chance to knock gets a new seed.
                    _fork(game, choices, valuation, paper_key, sums_of_group, sums_of_half)
                make_move(game, _move_by_card(game, seat, choices))
            next_hand(game)


def saved_as(name: str, number: int) -> str:
    """Return the key of one card's array in a checkpoint: "sums", and then "sums2"."""
    return f"{name}{number + 1}" if number else name


@dataclass(frozen=True)
class Forks:
    """A round of games, in which the table's first player follows `choices`.

    It is an `Extra` of runner/batch.py.
    """

    choices: Choices
    valuation: Valuation
    round_blocks = 0

    def start(self) -> Arrays:
        return self._by_card(*self._new_sums())

    def _new_sums(self) -> tuple[Ints, Ints]:
        cells = self.choices.knocks.shape
        sums = np.zeros((*cells, len(_KINDS_OF_SUM), CELL_GROUPS), np.int64)
        section_sums = np.zeros((*cells, HALVES, len(self.valuation.sections)), np.int64)
        return sums, section_sums

    def _by_card(self, sums: Ints, section_sums: Ints) -> Arrays:
        """Return each card's part of the sums, under its key in a checkpoint."""
        arrays = {}
        for number in range(len(sums)):
            arrays[saved_as("sums", number)] = sums[number]
            if section_sums.size:  # a job that an earlier release began has none
                arrays[saved_as("section_sums", number)] = section_sums[number]
        return arrays

    def player(self, state: Arrays) -> Any:
        return self._play

    def _play(self, seated: SeatedTable, games: range) -> Arrays:
        sums, section_sums = self._new_sums()
        _play_and_fork(
            seated.setup,
            seated.game,
            games.start,
            games.stop,
            self.choices,
            self.valuation,
            luck_of_sheets(seated),
            sums,
            section_sums,
        )
        return self._by_card(sums, section_sums)

    def add(self, state: Arrays, played: Arrays, blocks: range) -> None:
        for key, sums in played.items():
            state[key] += sums
