"""One step of the game: whose decision it is, which moves are legal, and what a move does.

A *move* is a strategy's answer: 0 or 1 for a draw or a knock, and a card for a discard. Every way
of playing, from a batch of games to a single move in Python, goes through `_apply`.
"""

import numpy as np

from gin_sim.simulator.engine.decisions import ask_seat, show_decision, tell_ending
from gin_sim.simulator.engine.hand import answer_offer, deal, discard, draw, knock, legal_discards
from gin_sim.simulator.engine.rules import MOST_TURNS
from gin_sim.simulator.engine.scoresheet import (
    add_closing_bonuses,
    is_over,
    next_shuffle,
    settle_hand,
)
from gin_sim.simulator.engine.state import GameState, Seat
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.jit.decorators import compiled, inlined
from gin_sim.simulator.jit.intrinsics import as_number

NO_OR_YES = 0b11
FNV_PRIME = 16_777_619
USUAL_TURNS = 24  # of both players, between players who knock
_FACTORS = np.array([pow(FNV_PRIME, 1 + number, 2**31) for number in range(MOST_TURNS)])


@inlined
def mover_and_rival(game: GameState) -> tuple[Seat, Seat]:
    """The player whose decision it is, and the other one who holds cards."""
    hand = game.hand
    return game.seats[hand.mover], game.seats[hand.first + hand.dealer - hand.mover]


@compiled
def legal_moves(game: GameState) -> int:
    """A word with a bit set for each move that is legal."""
    if game.hand.phase == Phase.DISCARD:
        return legal_discards(game.hand, game.seats[game.hand.mover])
    return 0 if game.hand.phase == Phase.OVER else NO_OR_YES


@compiled
def show(game: GameState) -> None:
    """Bring the mover's view up to date."""
    me, rival = mover_and_rival(game)
    show_decision(game.hand.phase, game.hand, me, rival)


@compiled
def choose_move(game: GameState) -> int:
    """The move that the mover's own policy would make."""
    me, rival = mover_and_rival(game)
    return ask_seat(game.hand.phase, game.hand, me, rival)


@inlined
def _apply(game: GameState, me: Seat, rival: Seat, phase: Phase, move: int) -> None:
    if phase == Phase.OFFER:
        answer_offer(game, me, rival, move != 0)
    elif phase == Phase.DRAW:
        draw(game, me, rival, move != 0)
    elif phase == Phase.DISCARD:
        discard(game, me, rival, move)
    elif phase == Phase.KNOCK:
        knock(game, me, rival, move != 0)


@compiled
def make_move(game: GameState, move: int) -> None:
    """Play up to the next decision, or to the end of the hand."""
    me, rival = mover_and_rival(game)
    _apply(game, me, rival, game.hand.phase, move)


@inlined
def _play_if_due(game: GameState, me: Seat, rival: Seat, phase: Phase) -> None:
    if game.hand.phase == phase:
        _apply(game, me, rival, phase, ask_seat(phase, game.hand, me, rival))


@inlined
def play_hand(game: GameState) -> None:
    """Let the policies play the hand to its end, from whichever decision it stands at.

    This is `make_move(game, choose_move(game))` in a loop. With each phase a constant, the
    compiler keeps only that phase's code at each call.
    """
    hand = game.hand
    while hand.phase == Phase.OFFER:
        me, rival = mover_and_rival(game)
        _play_if_due(game, me, rival, Phase.OFFER)
    me, rival = mover_and_rival(game)
    while hand.phase != Phase.OVER:
        _play_if_due(game, me, rival, Phase.DRAW)
        _play_if_due(game, me, rival, Phase.DISCARD)
        _play_if_due(game, me, rival, Phase.KNOCK)
        me, rival = rival, me


@inlined
def _add_to_checksum(game: GameState) -> None:
    """Mix the hand's turns into the game's checksum.

    Each turn is read as one number, and multiplied by a factor for its place. Most hands fit in the
    first loop, whose fixed length lets the processor take all its turns at once.
    """
    turn_count = game.hand.turn_count
    turns = game.hand.turns
    total = turn_count
    for number in range(USUAL_TURNS):
        total += as_number(turns[number]) * _FACTORS[number] if number < turn_count else 0
    for number in range(USUAL_TURNS, turn_count):
        total += as_number(turns[number]) * _FACTORS[number]
    folded = total ^ total >> 32
    game.sheet.checksum = (game.sheet.checksum ^ folded) * FNV_PRIME & 0xFFFF_FFFF


@inlined
def next_hand(game: GameState) -> None:
    """Score the hand that has ended, and tell its players. Then deal another, or close the game."""
    if game.has_checksum:
        _add_to_checksum(game)
    settle_hand(game)
    first, dealer = game.seats[game.hand.first & 3], game.seats[game.hand.dealer & 3]
    if first.policy.after_hand | dealer.policy.after_hand:
        tell_ending(game, first, dealer)
        tell_ending(game, dealer, first)
    if is_over(game.sheet):
        add_closing_bonuses(game.sheet, game.rules)
    else:
        deal(game, next_shuffle(game))
