"""Games as rows of whole numbers: one for each hand, and one for each turn.

A row's annotations say how each column is shown. Players are given by seat, unless by name. `Cards`
is a word with a bit for each card, and `bit(NO_CARD)` is the empty set.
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
    """Return the score of the player who sits out, or MISSING if only two play."""
    resting = SEAT_SUM - game.hand.first - game.hand.dealer
    return game.sheet.scores[resting] if resting < game.rules.players else MISSING


@compiled
def _note_hand(game: GameState, row: HandRow) -> None:
    """Fill in the row of a hand that has ended and is not yet scored, but for the game's winner."""
    hand = game.hand
    sheet = game.sheet
    row.game = sheet.number
    row.hand_number = sheet.hands + 1

    row.first = hand.first
    row.first_player = sheet.players[hand.first]
    row.first_score = sheet.scores[hand.first]
    row.first_cards = hand.first_cards
    row.first_deadwood = deadwood(hand.first_cards)

    row.dealer = hand.dealer
    row.dealer_player = sheet.players[hand.dealer]
    row.dealer_score = sheet.scores[hand.dealer]
    row.dealer_cards = hand.dealer_cards
    row.dealer_deadwood = deadwood(hand.dealer_cards)

    row.resting_score = _resting_score(game)
    row.upcard = hand.upcard
    row.turns = hand.turn_count
    row.outcome = hand.showdown.outcome
    row.points = hand.showdown.points
    row.winner = hand.winner
    if hand.winner == NOBODY:
        row.winner_player = row.knocker = row.knocker_deadwood = row.defender_deadwood = MISSING
    else:
        row.winner_player = sheet.players[hand.winner]
        row.knocker = hand.mover
        row.knocker_deadwood = hand.showdown.knocker.deadwood
        row.defender_deadwood = hand.showdown.defender.deadwood


@compiled
def _note_setting(game: GameState, seat: int, row: TurnRow) -> None:
    """Fill in the columns of a turn that are the same for all of this seat's turns in the hand."""
    hand = game.hand
    sheet = game.sheet
    row.game = sheet.number
    row.hand_number = sheet.hands + 1
    row.seat = seat
    row.player = sheet.players[seat]
    row.is_dealer = seat == hand.dealer
    row.score = sheet.scores[seat]
    row.opponent_score = sheet.scores[hand.first + hand.dealer - seat]
    row.resting_score = _resting_score(game)
    row.knock_limit = hand.knock_limit
    row.outcome = hand.showdown.outcome
    row.won_hand = hand.winner == seat
    row.points = hand.showdown.points if row.won_hand else -hand.showdown.points


@compiled
def _note_turns(game: GameState, rows: list[TurnRow]) -> None:
    """Fill in a row for each turn of the hand that has just ended, but for who won the game.

    Not every turn had a decision, so what each player saw is rebuilt from the list of turns.
    """
    hand = game.hand
    held, threw, refused = np.zeros((3, MOST_PLAYERS), np.int64)  # each is cards, by seat
    held[hand.first] = hand.first_cards
    held[hand.dealer] = hand.dealer_cards
    top = hand.upcard
    taken = 0  # the cards that either player has taken from the pile
    dead = 0  # the cards that lie under its top
    stock = UNDEALT if top == NO_CARD else UNDEALT - 1
    opening = hand.turns[0]
    if upcard_passes(opening.seat == hand.dealer, opening.taken == NO_CARD) == 1:
        refused[hand.first] = bit(top)  # two passes are counted below, with the first draw

    for number in range(hand.turn_count):
        turn = hand.turns[number]
        me = int(turn.seat)
        rival = hand.first + hand.dealer - me
        row = rows[number]
        _note_setting(game, me, row)

        # What the player saw as the turn began.
        row.turn = number // 2 + 1
        row.hand = held[me]
        row.deadwood = deadwood(held[me])
        row.stock_size = stock
        row.top_discard = top
        row.dead = dead
        row.opponent_holds = held[rival] & taken
        row.opponent_threw = threw[rival]
        row.opponent_refused = refused[rival]

        # Its draw.
        row.took = turn.taken != NO_CARD
        row.drew = turn.drew
        held[me] |= bit(row.drew)
        if row.took:
            taken |= bit(top)
        else:
            stock -= 1
            dead |= bit(top)
            refused[me] |= bit(top)
            if number == 0:  # both have passed any upcard
                refused[rival] |= bit(top)

        # Its discard.
        row.discard = turn.discard
        top = row.discard
        held[me] &= ~bit(top)
        threw[me] |= bit(top)
        row.deadwood_left = deadwood(held[me])
        row.may_knock = 0 < row.deadwood_left <= hand.knock_limit
        row.went_out = number == hand.turn_count - 1 and hand.winner != NOBODY


@compiled
def play_rows(
    setup: Setup, start: int, stop: int, game: GameState, hands: list[HandRow], turns: list[TurnRow]
) -> tuple[int, int, int]:
    """Play games from number `start` to `stop`, or until a batch is full, and fill in their rows.

    `turns` may be empty, if none is wanted. It returns the number of the next game, and how many
    rows of hands and of turns have been filled.
    """
    sheet = game.sheet
    number = start
    hand_count = turn_count = 0
    while number < stop and hand_count < BATCH_HANDS:
        first_hand = hand_count
        first_turn = turn_count
        begin_game(game, setup, number)
        while not is_over(sheet):
            play_hand(game)
            _note_hand(game, hands[hand_count])
            hand_count += 1
            if len(turns):
                _note_turns(game, turns[turn_count:])
                turn_count += game.hand.turn_count
            next_hand(game)

        # Only now is it known who won the game.
        winning_player = MISSING if sheet.winner == NOBODY else sheet.players[sheet.winner]
        for at in range(first_hand, hand_count):
            hands[at].game_winner = sheet.winner
            hands[at].game_winner_player = winning_player
        for at in range(first_turn, turn_count):
            turns[at].won_game = turns[at].seat == sheet.winner
        number += 1
    return number, hand_count, turn_count
