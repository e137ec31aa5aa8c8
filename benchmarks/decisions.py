"""Real decisions, and what a player might tell `advise` about them."""

import itertools
from collections.abc import Iterator
from typing import Any

from gin_sim.request.remembered_hand import Remembered
from gin_sim.simulator.engine.blocks import begin_game
from gin_sim.simulator.engine.cards import NO_CARD
from gin_sim.simulator.engine.scoresheet import is_over
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.engine.step import choose_move, make_move, next_hand, show
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.jit.decorators import compiled
from gin_sim.simulator.methods.advice.position import Position, position_of
from gin_sim.simulator.notation import card_names
from gin_sim.simulator.runner.seated_table import SeatedTable

EVERY_PHASE = Phase.OFFER, Phase.DRAW, Phase.DISCARD, Phase.KNOCK


@compiled
def _play_until(game: GameState, phases: int) -> bool:
    """Whether player 0 comes to a decision in one of these phases, before the hand ends."""
    while game.hand.phase != Phase.OVER:
        if game.sheet.players[game.hand.mover] == 0 and phases >> game.hand.phase & 1:
            show(game)
            return True
        make_move(game, choose_move(game))
    return False


def decisions(seated: SeatedTable, *phases: Phase) -> Iterator[View]:
    """Player 0's views in the first hands of games. `seated.game` stands at each in its turn."""
    game: Any = seated.game
    for number in itertools.count():
        begin_game(game, seated.setup, number)
        while _play_until(game, sum(1 << phase for phase in phases)):
            game["seats"]["player_view"]["who"] = 0  # or a judge would measure each seating anew
            yield game.seats[game.hand.mover].player_view
            make_move(game, choose_move(game))


def positions(seated: SeatedTable, *phases: Phase, games: int | None = None) -> Iterator[Position]:
    """The same through whole games, and so at all scores. By default the games have no end."""
    game: Any = seated.game
    for number in itertools.islice(itertools.count(), games):
        begin_game(game, seated.setup, number)
        while not is_over(game.sheet):
            while _play_until(game, sum(1 << phase for phase in phases)):
                view = game.seats[game.hand.mover].player_view
                yield position_of(view, game.sheet.boxes.tolist())
                make_move(game, choose_move(game))
            next_hand(game)


def everything_in(view: Any) -> Remembered:
    """All that `advise` can be told."""
    has_discarded = view.phase == Phase.KNOCK
    return {
        "top": NO_CARD if has_discarded else view.top_discard,
        "taken": view.taken if view.phase == Phase.DISCARD else NO_CARD,
        "dead": card_names(view.dead | (1 << view.top_discard if has_discarded else 0)),
        "took": card_names(view.opponent_holds),
        "threw": card_names(view.opponent_threw),
        "upcard": view.upcard,
        "turn": view.turn,
        "stock": view.stock_size,
        "dealer": int(view.dealer != view.seat),
    }
