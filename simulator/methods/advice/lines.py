"""Every way to play the rest of a turn, found by the engine's step, and played out."""

from collections.abc import Iterator
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from gin_sim.simulator.engine.blocks import Setup
from gin_sim.simulator.engine.cards import each
from gin_sim.simulator.engine.chance import substream
from gin_sim.simulator.engine.lookahead import imagine, sample_deal
from gin_sim.simulator.engine.melds import deadwood
from gin_sim.simulator.engine.rules import NOBODY, STOCK_FLOOR, Outcome
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.engine.step import legal_moves, make_move, play_hand
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.jit.decorators import compiled
from gin_sim.simulator.jit.intrinsics import copy_record
from gin_sim.simulator.jit.records import Floats, Ints, blank
from gin_sim.simulator.methods.advice.position import copy_of
from gin_sim.simulator.methods.position_values import HandResults, worth_of_ending
from gin_sim.simulator.notation import card_name

SHEETS = 16  # the games finished on paper after each imagined hand
NO_MOVE, MOST_MOVES = -1, 3


class Line(NamedTuple):
    """A move, and any that follow it in the same turn before a new card is seen."""

    question: str  # "draws", "discards" or "knocks"
    name: str
    moves: tuple[int, ...]
    knocks: bool = False


class Deals(NamedTuple):
    """Imagined deals. Each has its own view, since the forgotten discards are guessed too."""

    views: Any
    hands: Ints  # the opponent's
    shuffles: Ints


class Figure(IntEnum):
    """What is summed over the deals, for each line."""

    GAMES = 0
    NET_POINTS = 1
    POINTS = 2
    HANDS = 3
    UNDERCUTS = 4


def _is_big_gin(view: View) -> bool:
    return view.phase == Phase.DISCARD and view.rules.big_gin_bonus > 0 and not deadwood(view.hand)


def may_draw(view: View) -> bool:
    """Whether leaving the top discard means a draw from the stock, and not a pass."""
    return view.phase == Phase.DRAW and view.stock_size > STOCK_FLOOR


def lines_from(view: View) -> list[Line]:
    """Taking the top discard is no line of its own: it begins every line of "discards"."""
    if _is_big_gin(view):
        return [Line("discards", "go big gin", (True,))]
    if view.phase == Phase.KNOCK and view.deadwood == 0:
        return [Line("knocks", "go gin", (True,))]
    game, deal = blank(GameState), sample_deal(copy_of(view))
    question = "knocks" if view.phase == Phase.KNOCK else "discards"

    def after(moves: tuple[int, ...], words: tuple[str, ...]) -> Iterator[Line]:
        imagine(game, view, deal)
        for move in moves:
            make_move(game, int(move))
        phase, goes_gin = game.hand.phase, game.hand.showdown.outcome == Outcome.GIN
        if goes_gin:
            yield Line(question, " and ".join([*words, "go gin"]) if words else "go big gin", moves)
        elif phase == Phase.OVER or game.hand.mover != view.seat:
            yield Line(question, " and ".join(words), moves, "knock" in words)
        elif phase == Phase.DISCARD:
            for card in each(legal_moves(game)):
                yield from after((*moves, card), (f"discard {card_name(card)}",))
        elif phase == Phase.KNOCK:
            yield from after((*moves, True), (*words, "knock"))
            yield from after((*moves, False), (*words, "play on"))
        else:
            yield Line("draws", "draw from the stock" if may_draw(view) else "pass", (False,))
            yield from after((True,), ())

    return list(after((), ()))


def play_lines(
    lines: list[Line], deals: Deals, setup: Setup, results: HandResults, game: GameState
) -> Floats:
    """Play every line in every deal, and sum each `Figure`: [line, figure].

    The players of `setup` are the one who asks, the opponent, and whoever rests.
    """
    views = deals.views
    if _is_big_gin(views[0]):  # the engine claims it on the draw, so give one card back
        views = views.copy()
        views.hand ^= 1 << views.best_discard
        views.top_discard, views.phase = views.best_discard, Phase.DRAW
    moves = np.array([(*line.moves, NO_MOVE, NO_MOVE)[:MOST_MOVES] for line in lines], np.int64)
    sums = np.zeros((len(lines), len(Figure)))
    _play_lines(moves, views, deals.hands, deals.shuffles, setup, results, game, sums)
    return sums


@compiled
def _seat_players(game: GameState, view: View, setup: Setup) -> None:
    sheet = game.sheet
    sheet.hands, sheet.winner = 0, NOBODY
    for seat in range(view.rules.players):
        player = 0 if seat == view.seat else 1 if seat == view.opponent else 2
        sheet.players[seat], sheet.scores[seat] = player, setup.scores[player]
        sheet.boxes[seat] = setup.boxes[player]
        copy_record(game.seats[seat].policy, setup.policies[player])


@compiled
def _play_lines(
    lines: Ints,
    views: list[View],
    hands: Ints,
    shuffles: Ints,
    setup: Setup,
    results: HandResults,
    game: GameState,
    sums: Floats,
) -> None:
    _seat_players(game, views[0], setup)
    for deal in range(len(hands)):
        view, luck = views[deal], substream(~shuffles[deal], 3)  # the seats have streams 0 to 2
        for line in range(len(lines)):
            imagine(game, view, (hands[deal], shuffles[deal]))
            for step in range(MOST_MOVES):
                if lines[line, step] != NO_MOVE:
                    make_move(game, lines[line, step])
            play_hand(game)

            winner, showdown = game.hand.winner, game.hand.showdown
            wins, net_points = worth_of_ending(game, view.seat, results, luck, SHEETS)
            sums[line, Figure.GAMES.value] += wins
            sums[line, Figure.NET_POINTS.value] += net_points
            sums[line, Figure.POINTS.value] += showdown.points * (1 if winner == view.seat else -1)
            sums[line, Figure.HANDS.value] += winner == view.seat
            sums[line, Figure.UNDERCUTS.value] += showdown.outcome == Outcome.UNDERCUT
