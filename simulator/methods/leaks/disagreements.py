"""Play a player's own games, and fork them wherever a stand-in would have moved otherwise.

The stand-in plays both lines out. Summed over a game, their differences have the mean of the
player's result less the stand-in's. So they can be filed by kind, and the parts add up.
"""

from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np

from gin_sim.simulator.engine.blocks import Setup, begin_game
from gin_sim.simulator.engine.chance import Stock, below, choose_top, draw_card, substream
from gin_sim.simulator.engine.lookahead import scratch_game
from gin_sim.simulator.engine.rules import MOST_HANDS, MOST_PLAYERS, MOST_TURNS
from gin_sim.simulator.engine.scoresheet import is_over, scratch_stock
from gin_sim.simulator.engine.state import DECISIONS, GameState, Policy, Seat
from gin_sim.simulator.engine.step import (
    choose_move,
    legal_moves,
    make_move,
    next_hand,
    play_hand,
    show,
)
from gin_sim.simulator.engine.sums import GROUPS
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.jit.decorators import compiled
from gin_sim.simulator.jit.intrinsics import copy_structure, field_copier, scratch
from gin_sim.simulator.jit.records import Ints, Structure, layout
from gin_sim.simulator.job.tally import Arrays
from gin_sim.simulator.methods.advice.mistake_kinds import MistakeKind, kind_of_mistake
from gin_sim.simulator.methods.forks import (
    HALVES,
    Valuation,
    add_worths_by_section,
    luck_of_sheets,
    seat_under_test,
    worth_of_fork,
)
from gin_sim.simulator.runner.seated_table import SeatedTable

LEAKS = (len(DECISIONS), len(MistakeKind))
COUNT, WORTH = range(2)
# Examples come from the first games, which are the quickest to replay.
SUSPECTS, SUSPECT_GAMES = 6, 300
_ORDERS = 2**40  # more than there are forks in those games

_scratch_seat = scratch(Seat)
_copy_private = field_copier(View, ("memory", "float_memory", "random_state"))


class Method(NamedTuple):
    valuation: Valuation
    play_outs: int  # of each move


class Suspect(Structure):
    """A fork in which the player's move did badly, which may have been mere bad luck."""

    rank: int  # below 0, by its cost and then by its place in the games; 0 for none
    game: int
    move: int
    better: int
    boxes: Annotated[Ints, MOST_PLAYERS]
    player_view: View


@compiled
def _change_places(game: GameState, seat: Seat, bench: Seat) -> None:
    """Swap the player and its stand-in, each with its own memory."""
    held = _scratch_seat()
    for target, source in ((held, seat), (seat, bench), (bench, held)):
        copy_structure(target.policy, source.policy)
        _copy_private(target.player_view, source.player_view)
    game.has_stand_in ^= 1


@compiled
def _bury_top(stock: Stock, key: int) -> None:
    """Put the top card at a random depth, and keep the order of the rest."""
    cards, places, left = scratch_stock(), scratch_stock(), stock.left
    copy_structure(cards, stock)
    for place in range(left):
        places.cards[place] = place
    choose_top(places, left, stock.shuffle)
    top, depth = draw_card(cards), below(key, left)
    for at in range(left):
        stock.cards[draw_card(places)] = top if at == depth else draw_card(cards)
    choose_top(stock, left, stock.shuffle)


@compiled
def _worth_of_move(
    game: GameState, move: int, method: Method, key: int, sign: int, by_section: Ints
) -> int:
    """Summed over the play-outs. They are played in `game`, where a strategy's fault is looked for.

    The first keeps the real stock. Its luck then cancels with that of the hand's other forks.
    `sign` times the worth by each section of the hands is added to `by_section`.
    """
    before, seat, stock, worth = scratch_game(), game.hand.mover, game.hand.stock, 0
    copy_structure(before, game)
    for number in range(method.play_outs):
        luck = substream(key, number)
        if number:
            choose_top(stock, stock.left, ~luck)
            if game.hand.phase == Phase.DRAW and move:  # so later draws match the other line's
                _bury_top(stock, luck)
        make_move(game, move)
        play_hand(game)
        worth += worth_of_fork(game, seat, method.valuation, luck)
        add_worths_by_section(game, seat, method.valuation, luck, sign, by_section)
        copy_structure(game, before)
    return worth


@compiled
def _keep(suspects: list[Suspect], rank: int, game: GameState, move: int, better: int) -> None:
    mildest = suspects[0]
    for suspect in suspects:
        if suspect.rank > mildest.rank:
            mildest = suspect
    if rank < mildest.rank:
        mildest.rank, mildest.game, mildest.move, mildest.better = (
            rank,
            game.sheet.number,
            move,
            better,
        )
        for seat in range(MOST_PLAYERS):
            mildest.boxes[seat] = game.sheet.boxes[seat]
        copy_structure(mildest.player_view, game.seats[game.hand.mover].player_view)


@compiled
def _tell_stand_in(game: GameState, seat: Seat, bench: Seat) -> None:
    before = scratch_game()
    copy_structure(before, game)
    _change_places(game, seat, bench)
    next_hand(game)
    _change_places(game, seat, bench)
    copy_structure(game, before)


@compiled
def _fork(
    game: GameState,
    move: int,
    method: Method,
    key: int,
    sums: Ints,
    section_sums: Ints,
    suspects: Any,
) -> None:
    """Ask the stand-in, who has the seat. If it differs, add to one group's sums."""
    better, hand = choose_move(game), game.hand
    if better == move:
        return
    show(game)
    kind = kind_of_mistake(game.seats[hand.mover].player_view, move, better).value
    decision = max(hand.phase - Phase.DRAW.value, 0)
    by_section = section_sums[decision, kind]
    gain = _worth_of_move(game, move, method, key, 1, by_section)
    gain -= _worth_of_move(game, better, method, key, -1, by_section)
    sums[decision, kind, COUNT] += 1
    sums[decision, kind, WORTH] += gain
    if game.sheet.number < SUSPECT_GAMES:
        order = (game.sheet.number * MOST_HANDS + game.sheet.hands) * (
            MOST_TURNS + 1
        ) + hand.turn_count
        _keep(
            suspects[decision, kind], gain // method.play_outs * _ORDERS + order, game, move, better
        )


@compiled
def _play_and_fork(
    setup: Setup,
    game: GameState,
    stand_in: Policy,
    games: tuple[int, int],
    method: Method,
    key: int,
    sums: Ints,
    section_sums: Ints,
    suspects: Any,
) -> None:
    """Add to `sums`, which are by decision, kind, kind of sum and group.

    `section_sums` are by decision, kind, half and section.
    """
    bench, hand = _scratch_seat(), game.hand
    copy_structure(bench.policy, stand_in)
    for number in range(games[0], games[1]):
        begin_game(game, setup, number)
        seat = game.seats[seat_under_test(game)]
        group = number // setup.games_per_block // setup.stretch % GROUPS
        half = number // setup.games_per_block % HALVES
        _copy_private(bench.player_view, seat.player_view)
        while not is_over(game.sheet):
            luck = substream(substream(key, number), game.sheet.hands)
            while hand.phase != Phase.OVER:
                move = choose_move(game)
                if hand.mover == seat.number and 0 <= move < 64 and legal_moves(game) >> move & 1:
                    _change_places(game, seat, bench)
                    _fork(
                        game,
                        move,
                        method,
                        luck,
                        sums[..., group],
                        section_sums[:, :, half],
                        suspects,
                    )
                    _change_places(game, seat, bench)
                make_move(game, move)
            if stand_in.after_hand:
                _tell_stand_in(game, seat, bench)
            next_hand(game)


def _new_arrays(method: Method, with_suspects: bool = True) -> Arrays:
    return {
        "sums": np.zeros((*LEAKS, 2, GROUPS), np.int64),
        "section_sums": np.zeros((*LEAKS, HALVES, len(method.valuation.sections)), np.int64),
        "suspects": np.zeros((*LEAKS, SUSPECTS * with_suspects), layout(Suspect)),
    }


@dataclass(frozen=True)
class Disagreements:
    """The games of a table that has a stand-in."""

    method: Method
    round_blocks = 0

    def start(self) -> Arrays:
        return _new_arrays(self.method)

    def player(self, state: Arrays) -> Any:
        return self._play

    def _play(self, seated: SeatedTable, games: range) -> Arrays:
        found, seated.is_replayable = (
            _new_arrays(self.method, games.start < SUSPECT_GAMES),
            not seated.job.has_state,
        )
        table = seated.setup, seated.game, seated.stand_in, (games.start, games.stop)
        _play_and_fork(*table, self.method, luck_of_sheets(seated), *found.values())
        return found

    def add(self, state: Arrays, played: Arrays, blocks: range) -> None:
        state["sums"] += played["sums"]
        if played["section_sums"].size:
            state["section_sums"] += played["section_sums"]
        if played["suspects"].size:
            both = np.concatenate([state["suspects"], played["suspects"]], axis=-1)
            worst = np.argsort(both["rank"], kind="stable")[..., :SUSPECTS]
            state["suspects"] = np.take_along_axis(both, worst, axis=-1)
