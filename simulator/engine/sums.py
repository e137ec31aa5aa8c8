"""What is counted. Every field is an int64, so tallies add up exactly, in any order.

Arrays are by player, in the table's order, unless they say otherwise. Whatever needs an error bar
is kept apart for each *group* of blocks, where a *block* is the games that share one set of decks.
A game's own state goes by *seat*, and `sheet.players` gives the player in each seat. A truth value
that is added to a count adds 1 or 0.
"""

from typing import Annotated

from gin_sim.simulator.engine.rules import (
    MOST_BONUS,
    MOST_DEADWOOD_TO_KNOCK,
    MOST_PLAYERS as PLAYERS,
    MOST_TURNS,
    NOBODY,
    Outcome,
)
from gin_sim.simulator.engine.scoresheet import is_shut_out, net_points
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.jit.decorators import inlined
from gin_sim.simulator.jit.records import Ints, Structure

GROUPS = 256  # block n belongs to group n % GROUPS, unless blocks go in stretches
WINNING_OUTCOMES = 3  # all but VOID
POINT_BINS = 2 * (MOST_BONUS + 100)
OWN_TURN_BINS = MOST_TURNS // 2 + 1
# The last of each of these also holds all that is larger.
SCORE_BINS = 4096
HAND_BINS = 1024


class Totals(Structure):
    """One group's results. Every job keeps these for each of its tables."""

    wins: Annotated[Ints, PLAYERS]
    final_scores: Annotated[Ints, PLAYERS]
    unfinished: int
    net_points: Annotated[Ints, PLAYERS]
    checksums: int  # the sum of the games' own


class GroupCounts(Structure):
    """How one group's games went."""

    seat_games: Annotated[Ints, PLAYERS, PLAYERS]  # player, seat
    seat_wins: Annotated[Ints, PLAYERS, PLAYERS]
    seat_net_points: Annotated[Ints, PLAYERS, PLAYERS]
    hands: Annotated[Ints, PLAYERS, PLAYERS, WINNING_OUTCOMES]  # winner, loser, outcome
    points: Annotated[Ints, PLAYERS, PLAYERS, WINNING_OUTCOMES]
    void_hands: Annotated[Ints, PLAYERS]  # for both who played it
    turns: int
    shutouts: int  # games in which anybody was shut out
    shutout_wins: Annotated[Ints, PLAYERS]
    shut_out: Annotated[Ints, PLAYERS]


class Knocks(Structure):
    hands: int
    undercuts: int
    points: int  # the knocker's, less those lost to undercuts
    squared_points: int


class Details(Structure):
    """The rest, which only a job of one table keeps."""

    groups: Annotated[list[GroupCounts], GROUPS]
    # player, deadwood before any layoff (0 is gin), own turn
    knocks: Annotated[list[Knocks], PLAYERS, MOST_DEADWOOD_TO_KNOCK + 1, OWN_TURN_BINS]
    hand_points: Annotated[Ints, PLAYERS, WINNING_OUTCOMES, POINT_BINS]  # by the hand's winner
    hand_turns: Annotated[Ints, PLAYERS, MOST_TURNS + 1]  # for both who played it
    game_hands: Annotated[Ints, HAND_BINS]
    final_scores: Annotated[Ints, PLAYERS, SCORE_BINS]
    margins: Annotated[Ints, PLAYERS, SCORE_BINS]  # over the runner-up, before closing bonuses


@inlined
def tally_hand(game: GameState, details: Details, counts: GroupCounts) -> None:
    """Count a finished hand: its turns, who won it from whom and how, and the knock."""
    hand = game.hand
    players = game.sheet.players
    first = players[hand.first]
    dealer = players[hand.dealer]
    counts.turns += hand.turn_count
    details.hand_turns[first, hand.turn_count] += 1
    details.hand_turns[dealer, hand.turn_count] += 1
    if hand.winner == NOBODY:
        counts.void_hands[first] += 1
        counts.void_hands[dealer] += 1
        return

    winner = players[hand.winner]
    outcome = hand.showdown.outcome
    points = hand.showdown.points
    loser = first + dealer - winner  # whichever of the two did not win
    counts.hands[winner, loser, outcome] += 1
    counts.points[winner, loser, outcome] += points
    details.hand_points[winner, outcome, points] += 1

    knocker = game.seats[hand.mover]  # the last to move is the one who went out
    undercut = outcome == Outcome.UNDERCUT
    knocks = details.knocks[players[hand.mover], knocker.deadwood, knocker.turn]  # type: ignore[call-overload]
    knocks.hands += 1
    knocks.undercuts += undercut
    knocks.points += -points if undercut else points
    knocks.squared_points += points * points


@inlined
def tally_game(game: GameState, totals: Totals, details: Details, counts: GroupCounts) -> None:
    """Count a finished game: each seat's scores, and then the winner's figures if it has one."""
    sheet = game.sheet
    totals.checksums += sheet.checksum  # a hash of the game's turns, by which a replay is checked
    details.game_hands[min(sheet.hands, HAND_BINS - 1)] += 1
    best_losing_score = 0
    shutout = False  # whether any loser has scored nothing
    for seat in range(game.rules.players):
        player = sheet.players[seat]
        counts.seat_games[player, seat] += 1
        counts.shut_out[player] += is_shut_out(sheet, seat)
        net = net_points(sheet, game.rules, seat)
        totals.net_points[player] += net
        counts.seat_net_points[player, seat] += net
        totals.final_scores[player] += sheet.final_scores[seat]
        details.final_scores[player, min(sheet.final_scores[seat], SCORE_BINS - 1)] += 1
        shutout |= is_shut_out(sheet, seat)
        losing_score = 0 if seat == sheet.winner else sheet.scores[seat]
        best_losing_score = max(best_losing_score, losing_score)
    if sheet.winner == NOBODY:
        totals.unfinished += 1
        return

    winner = sheet.players[sheet.winner]
    totals.wins[winner] += 1
    counts.seat_wins[winner, sheet.winner] += 1
    counts.shutouts += shutout
    counts.shutout_wins[winner] += shutout
    margin = sheet.scores[sheet.winner] - best_losing_score
    details.margins[winner, margin] += 1
