"""Games as rows of whole numbers: one for each hand, and one for each turn.

A row's annotations say how each column is shown. Players are given by seat, unless by name.
"""

from typing import Annotated

import numpy as np

from gin_sim.simulator.engine.blocks import Setup, begin_game
from gin_sim.simulator.engine.cards import NO_CARD, UNDEALT, Card, Cards, bit
from gin_sim.simulator.engine.melds import deadwood
from gin_sim.simulator.engine.rules import (
    MOST_HANDS,
    MOST_PLAYERS,
    MOST_TURNS,
    NOBODY,
    SEAT_SUM,
    Outcome,
)
from gin_sim.simulator.engine.scoresheet import is_over
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.engine.step import next_hand, play_hand
from gin_sim.simulator.history.walk import upcard_passes
from gin_sim.simulator.jit.decorators import compiled
from gin_sim.simulator.jit.records import Structure

Name = Annotated[int, "a player of the table, shown by name"]
Flag = Annotated[int, "true or false"]
Maybe = Annotated[int, "a number, or MISSING"]
MISSING = NOBODY

BATCH_HANDS = 4000  # a batch ends with the game that takes it this far
MOST_HAND_ROWS = BATCH_HANDS + MOST_HANDS
MOST_TURN_ROWS = MOST_HAND_ROWS * MOST_TURNS


class HandRow(Structure):
    game: int
    hand_number: int
    first: int
    dealer: int
    first_player: Name
    dealer_player: Name
    first_score: int
    dealer_score: int
    resting_score: Maybe
    first_cards: Cards
    dealer_cards: Cards
    first_deadwood: int
    dealer_deadwood: int
    upcard: Card
    turns: int
    outcome: Outcome
    points: int
    knocker: Maybe
    knocker_deadwood: Maybe
    defender_deadwood: Maybe
    winner: Maybe
    winner_player: Name
    game_winner: Maybe
    game_winner_player: Name


class TurnRow(Structure):
    game: int
    hand_number: int
    turn: int
    seat: int
    player: Name
    # What the player saw as the turn began.
    is_dealer: Flag
    score: int
    opponent_score: int
    resting_score: Maybe
    knock_limit: int
    stock_size: int
    hand: Cards
    deadwood: int
    top_discard: Card
    dead: Cards
    opponent_holds: Cards
    opponent_threw: Cards
    opponent_refused: Cards
    # What it did.
    took: Flag
    drew: Card
    discard: Card
    deadwood_left: int
    may_knock: Flag
    went_out: Flag
    # What came of it.
    outcome: Outcome
    points: int
    won_hand: Flag
    won_game: Flag


@compiled
def _resting_score(game: GameState) -> int:
    resting = SEAT_SUM - game.hand.first - game.hand.dealer
    return game.sheet.scores[resting] if resting < game.rules.players else MISSING


@compiled
def _note_hand(game: GameState, row: HandRow) -> None:
    hand, sheet, showdown = game.hand, game.sheet, game.hand.showdown
    row.game, row.hand_number = sheet.number, sheet.hands + 1
    row.first, row.dealer = hand.first, hand.dealer
    row.first_player, row.dealer_player = sheet.players[hand.first], sheet.players[hand.dealer]
    row.first_score, row.dealer_score = sheet.scores[hand.first], sheet.scores[hand.dealer]
    row.resting_score = _resting_score(game)
    row.first_cards, row.first_deadwood = hand.first_cards, deadwood(hand.first_cards)
    row.dealer_cards, row.dealer_deadwood = hand.dealer_cards, deadwood(hand.dealer_cards)
    row.upcard, row.turns = hand.upcard, hand.turn_count
    row.outcome, row.points, row.winner = showdown.outcome, showdown.points, hand.winner
    row.knocker = row.knocker_deadwood = row.defender_deadwood = row.winner_player = MISSING
    if hand.winner != NOBODY:
        row.knocker, row.winner_player = hand.mover, sheet.players[hand.winner]
        row.knocker_deadwood = showdown.knocker.deadwood
        row.defender_deadwood = showdown.defender.deadwood


@compiled
def _note_turns(game: GameState, rows: list[TurnRow]) -> None:
    """Go through the record of the hand that has just ended. Not every turn had a decision."""
    hand, sheet = game.hand, game.sheet
    held, threw, refused = np.zeros((3, MOST_PLAYERS), np.int64)
    held[hand.first], held[hand.dealer] = hand.first_cards, hand.dealer_cards
    top, taken, dead = hand.upcard, 0, 0
    stock = UNDEALT - (top != NO_CARD)
    passes = upcard_passes(hand.turns[0].seat == hand.dealer, hand.turns[0].taken == NO_CARD)
    refused[hand.first] = bit(top) if passes == 1 else 0  # two passes count with the first draw

    for number in range(hand.turn_count):
        turn, row = hand.turns[number], rows[number]
        me, rival = turn.seat, hand.first + hand.dealer - turn.seat
        row.game, row.hand_number, row.turn = sheet.number, sheet.hands + 1, number // 2 + 1
        row.seat, row.player, row.is_dealer = me, sheet.players[me], me == hand.dealer
        row.score, row.opponent_score = sheet.scores[me], sheet.scores[rival]
        row.resting_score, row.knock_limit = _resting_score(game), hand.knock_limit
        row.hand, row.deadwood = held[me], deadwood(held[me])
        row.stock_size, row.top_discard, row.dead = stock, top, dead
        row.opponent_holds = held[rival] & taken
        row.opponent_threw, row.opponent_refused = threw[rival], refused[rival]

        drew, discard = int(turn.drew), int(turn.discard)
        row.took, row.drew, row.discard = turn.taken != NO_CARD, drew, discard
        if row.took:
            taken |= bit(top)
        else:
            stock, dead = stock - 1, dead | bit(top)
            refused[me] |= bit(top)
            refused[rival] |= bit(top) if number == 0 else 0
        held[me] ^= bit(drew) ^ bit(discard)
        threw[me] |= bit(discard)
        top = discard
        row.deadwood_left = deadwood(held[me])
        row.may_knock = 0 < row.deadwood_left <= hand.knock_limit
        row.went_out = number + 1 == hand.turn_count and hand.winner != NOBODY

        row.outcome, row.won_hand = hand.showdown.outcome, hand.winner == me
        row.points = hand.showdown.points if row.won_hand else -hand.showdown.points


@compiled
def play_rows(
    setup: Setup, start: int, stop: int, game: GameState, hands: list[HandRow], turns: list[TurnRow]
) -> tuple[int, int, int]:
    """Play a batch of the games from `start` to `stop`. `turns` may be empty, if none is wanted.

    It returns the number of the next game, and the counts of hands and of turns.
    """
    number, hand_count, turn_count, sheet = start, 0, 0, game.sheet
    while number < stop and hand_count < BATCH_HANDS:
        begin_game(game, setup, number)
        first_hand, first_turn = hand_count, turn_count
        while not is_over(sheet):
            play_hand(game)
            _note_hand(game, hands[hand_count])
            hand_count += 1
            if len(turns):
                _note_turns(game, turns[turn_count:])
                turn_count += game.hand.turn_count
            next_hand(game)
        winner = MISSING if sheet.winner == NOBODY else sheet.players[sheet.winner]
        for at in range(first_hand, hand_count):
            hands[at].game_winner, hands[at].game_winner_player = sheet.winner, winner
        for at in range(first_turn, turn_count):
            turns[at].won_game = turns[at].seat == sheet.winner
        number += 1
    return number, hand_count, turn_count
