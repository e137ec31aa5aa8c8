"""Every way to play the rest of a turn, found by the engine's step."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from gin_sim.simulator.engine.blocks import Setup
from gin_sim.simulator.engine.cards import NO_CARD, Card, Cards, each
from gin_sim.simulator.engine.lookahead import imagine, sample_deal
from gin_sim.simulator.engine.melds import deadwood
from gin_sim.simulator.engine.rules import STOCK_FLOOR, Outcome
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.engine.step import choose_move, legal_moves, make_move
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.jit.records import blank
from gin_sim.simulator.methods.advice.play_outs import seat_players
from gin_sim.simulator.methods.advice.position import copy_of
from gin_sim.simulator.notation import card_name


class Line(NamedTuple):
    """A move, and any that follow it in the same turn before a new card is seen."""

    question: str  # "draws", "discards" or "knocks"
    name: str
    moves: tuple[int, ...]  # as a strategy would answer
    kept: Cards
    thrown: Card = NO_CARD
    ending: Literal["", "knock", "gin"] = ""


def starting_view(view: View) -> View:
    """The engine claims a big gin on the draw, so there one card is given back."""
    if view.phase == Phase.DISCARD and view.rules.big_gin_bonus and not deadwood(view.hand):
        view = copy_of(view)
        view.hand ^= 1 << view.best_discard
        view.top_discard, view.phase = view.best_discard, Phase.DRAW
    return view


def may_draw(view: View) -> bool:
    """Whether leaving the top discard means a draw from the stock, and not a pass."""
    return view.phase == Phase.DRAW and view.stock_size > STOCK_FLOOR


def lines_from(view: View, setup: Setup) -> list[Line]:
    """At each choice, the move of the setup's first player comes first.

    Taking the top discard is no line of its own: it begins every line of "discards".
    """
    if starting_view(view) is not view:
        return [Line("discards", "go big gin", (True,), view.hand, ending="gin")]
    if view.phase == Phase.KNOCK and view.deadwood == 0:
        return [Line("knocks", "go gin", (True,), view.hand, ending="gin")]
    game: Any = blank(GameState)
    deal = sample_deal(copy_of(view))
    question = "knocks" if view.phase == Phase.KNOCK else "discards"
    seat_players(game, view, setup)

    def after(moves: tuple[int, ...], words: list[str], card: Card) -> Iterator[Line]:
        imagine(game, view, deal)
        for move in moves:
            make_move(game, int(move))
        kept = int(game["seats"]["cards"][view.seat])
        phase, line = game.hand.phase, Line(question, " and ".join(words), moves, kept, card)
        if game.hand.showdown.outcome == Outcome.GIN:
            name = " and ".join([*words, "go gin"]) if words else "go big gin"
            yield line._replace(name=name, ending="gin")
        elif phase == Phase.OVER or game.hand.mover != view.seat:
            yield line._replace(ending="knock" if "knock" in words else "")
        elif phase == Phase.DISCARD:
            own = choose_move(game)
            for move in sorted(each(legal_moves(game)), key=lambda move: move != own):
                yield from after((*moves, move), [f"discard {card_name(move)}"], move)
        else:
            for yes in (True, False) if choose_move(game) else (False, True):
                if phase == Phase.KNOCK:
                    yield from after((*moves, yes), [*words, "knock" if yes else "play on"], card)
                elif yes:
                    yield from after((yes,), [], card)
                else:
                    name = "draw from the stock" if may_draw(view) else "pass"
                    yield Line("draws", name, (yes,), kept)

    return list(after((), [], NO_CARD))
