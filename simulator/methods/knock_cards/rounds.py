"""Play games by a knock card, and at every chance to knock, play the hand out each way.

A *cell* is the outs for gin, the deadwood and the player's own turn. The last of the outs and of
the turns stands for all that are higher.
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

MOST_OUTS, LAST_TURN = 5, 12
CELLS = (MOST_OUTS + 1, MOST_DEADWOOD_TO_KNOCK, LAST_TURN)  # outs, deadwood - 1, turn - 1
CELL_GROUPS = 32  # of blocks, for the error bars
SHEET_GAMES = 8  # finished on paper, to value each ending

CHANCES, KNOCKING, KEEPING_LOW = range(3)  # a cell's sums: the last two are gains

KnockGrid = NDArray[np.bool_]  # by cell


class Choices(NamedTuple):
    """By card. There is one for each opponent, or one for both."""

    knocks: KnockGrid
    # And by turn: whether to wait with the least deadwood, for an undercut, or discard as usual.
    keeps_low: NDArray[np.bool_]


@compiled
def _cell(game: GameState, kept: Cards, choices: Choices) -> tuple[int, int, int, int]:
    """With the number of its card in front."""
    (me, rival), outs = mover_and_rival(game), 0
    for card in each(DECK & ~(game.hand.seen | me.cards)):
        outs += discard_and_deadwood(kept | bit(card), NO_CARD)[1] == 0
    number = min(game.sheet.players[rival.number], len(choices.knocks)) - 1
    return number, min(outs, MOST_OUTS), me.deadwood - 1, min(me.turn, LAST_TURN) - 1


@compiled
def _could_knock(game: GameState, seat: int) -> bool:
    """Whether the seat is to discard, and its best discard would leave it the choice."""
    hand = game.hand
    is_due = hand.mover == seat and hand.phase == Phase.DISCARD
    return is_due and 0 < game.seats[seat].deadwood <= hand.knock_limit


@compiled
def _cell_after_best_discard(game: GameState, choices: Choices) -> tuple[int, int, int, int]:
    return _cell(game, game.seats[game.hand.mover].cards ^ bit(game.hand.best_discard), choices)


@compiled
def _move_by_card(game: GameState, seat: int, choices: Choices) -> int:
    """As the written strategy file plays."""
    hand, me = game.hand, game.seats[seat]
    if hand.mover == seat and hand.phase == Phase.KNOCK:
        return int(choices.knocks[_cell(game, me.cards, choices)])
    if hand.mover == seat and hand.phase == Phase.DISCARD and me.deadwood == 0:
        return hand.best_discard
    if _could_knock(game, seat):
        cell = _cell_after_best_discard(game, choices)
        if choices.knocks[cell] or choices.keeps_low[cell[0], cell[3]]:
            return hand.best_discard
    return choose_move(game)


@compiled
def _worth_of_move(
    game: GameState, card: int, knock: bool, choices: Choices, valuation: Valuation, key: int
) -> int:
    """Discard, knock or not, and play the hand out."""
    seat = game.hand.mover
    make_move(game, card)
    if game.hand.phase == Phase.KNOCK:
        make_move(game, int(knock))
    while game.hand.phase != Phase.OVER:
        make_move(game, _move_by_card(game, seat, choices))
    return worth_of_fork(game, seat, valuation, key)


@compiled
def _fork(
    game: GameState,
    choices: Choices,
    valuation: Valuation,
    key: int,
    sums: Ints,
    section_sums: Ints,
) -> None:
    """Add to the sums of the position's cell, and leave `game` as it was.

    The forks are played in `game` itself, where a strategy's fault is looked for.
    """
    before, cell, best = (
        scratch_game(),
        _cell_after_best_discard(game, choices),
        game.hand.best_discard,
    )
    copy_structure(before, game)
    seat, by_section = game.hand.mover, section_sums[cell]
    keeps_low = choices.keeps_low[cell[0], cell[3]]
    card = choose_move(game)
    as_usual = kept_low = _worth_of_move(game, card, False, choices, valuation, key)
    if card == best or not keeps_low:
        add_worths_by_section(game, seat, valuation, key, -1, by_section)
    if card != best:
        copy_structure(game, before)
        kept_low = _worth_of_move(game, best, False, choices, valuation, key)
        if keeps_low:
            add_worths_by_section(game, seat, valuation, key, -1, by_section)
    copy_structure(game, before)
    knocked = _worth_of_move(game, best, True, choices, valuation, key)
    add_worths_by_section(game, seat, valuation, key, 1, by_section)
    copy_structure(game, before)

    sums[cell][CHANCES] += 1
    sums[cell][KNOCKING] += knocked - (kept_low if keeps_low else as_usual)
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
    """Add to `sums`, which are by card, cell, kind of sum and group.

    `section_sums` are the gains from knocking, by card, cell, half and section.
    """
    for number in range(start, stop):
        begin_game(game, setup, number)
        group, luck = number // setup.games_per_block % CELL_GROUPS, substream(key, number)
        seat = seat_under_test(game)
        while not is_over(game.sheet):
            while game.hand.phase != Phase.OVER:
                if _could_knock(game, seat):
                    luck = substream(luck, 0)
                    _fork(
                        game,
                        choices,
                        valuation,
                        luck,
                        sums[..., group],
                        section_sums[..., group % HALVES, :],
                    )
                make_move(game, _move_by_card(game, seat, choices))
            next_hand(game)


def saved_as(name: str, number: int) -> str:
    """The key of one card's array, in a checkpoint."""
    return f"{name}{number + 1}" if number else name


@dataclass(frozen=True)
class Forks:
    """A round of games, in which the table's first player follows `choices`."""

    choices: Choices
    valuation: Valuation
    round_blocks = 0

    def start(self) -> Arrays:
        return self._by_card(*self._new_sums())

    def _new_sums(self) -> tuple[Ints, Ints]:
        cells = self.choices.knocks.shape
        sums = np.zeros((*cells, 3, CELL_GROUPS), np.int64)
        section_sums = np.zeros((*cells, HALVES, len(self.valuation.sections)), np.int64)
        return sums, section_sums

    def _by_card(self, sums: Ints, section_sums: Ints) -> Arrays:
        """Return each card's part of the sums, under its key in a checkpoint."""
        arrays = {}
        for number in range(len(sums)):
            arrays[saved_as("sums", number)] = sums[number]
            if section_sums.size:
                arrays[saved_as("section_sums", number)] = section_sums[number]
        return arrays

    def player(self, state: Arrays) -> Any:
        return self._play

    def _play(self, seated: SeatedTable, games: range) -> Arrays:
        sums, by_card = self._new_sums(), (self.choices, self.valuation, luck_of_sheets(seated))
        _play_and_fork(seated.setup, seated.game, games.start, games.stop, *by_card, *sums)
        return self._by_card(*sums)

    def add(self, state: Arrays, played: Arrays, blocks: range) -> None:
        for key, sums in played.items():
            state[key] += sums
