"""Every way to play the rest of a turn, found by making the moves in the engine.

A move is written as a strategy would answer: yes or no to a take or a knock, and a card to discard.
"""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from gin_sim.simulator.engine.blocks import Setup
from gin_sim.simulator.engine.cards import NO_CARD, Card, Cards, each
from gin_sim.simulator.engine.lookahead import imagine, sample_deal
from gin_sim.simulator.engine.melds import deadwood
from gin_sim.simulator.engine.rules import MOST_TURNS, STOCK_FLOOR, Outcome
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.engine.step import choose_move, legal_moves, make_move
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.jit.records import blank
from gin_sim.simulator.methods.advice.play_outs import seat_players
from gin_sim.simulator.methods.advice.position import copy_of
from gin_sim.simulator.notation import card_name

Moves = tuple[int, ...]


class Line(NamedTuple):
    """A move, and any that follow it in the same turn before a new card is seen."""

    question: str  # "draws", "discards" or "knocks"
    name: str
    moves: Moves
    kept: Cards
    thrown: Card = NO_CARD
    ending: Literal["", "knock", "gin"] = ""


def _is_big_gin(view: View) -> bool:
    """Say whether all of the eleven cards in hand are melded, under rules that pay for that."""
    return bool(
        view.phase == Phase.DISCARD and view.rules.big_gin_bonus and deadwood(view.hand) == 0
    )


def starting_view(view: View) -> View:
    """Return the view from which this one's lines are played, which is nearly always itself.

    The engine claims a big gin on the draw. So for a big gin, one card goes back on the pile.
    """
    if not _is_big_gin(view):
        return view
    before = copy_of(view)
    before.hand ^= 1 << view.best_discard
    before.top_discard = view.best_discard
    before.phase = Phase.DRAW
    return before


def may_draw(view: View) -> bool:
    """Say whether leaving the top discard means a draw from the stock, and not a pass."""
    return view.phase == Phase.DRAW and view.stock_size > STOCK_FLOOR


def may_draw_later(view: View) -> bool:
    """Say whether the stock has a card for the player's next turn, after one for the opponent's."""
    return view.stock_size > STOCK_FLOOR + 1


def voids_hand(view: View, line: Line) -> bool:
    """Say whether the hand ends with this line and no score, unless a last discard is taken."""
    if line.question == "draws":
        return view.phase == Phase.DRAW and not may_draw(view)
    turns_played = view.move_count if view.phase == Phase.KNOCK else view.move_count + 1
    is_last_turn = view.stock_size <= STOCK_FLOOR or turns_played >= MOST_TURNS
    return bool(is_last_turn and not line.ending)


def offers_last_discard(view: View) -> bool:
    """Say whether the opponent may still go out with the discard of a turn that voids the hand."""
    drew_from_stock = view.phase != Phase.DRAW and view.taken == NO_CARD
    return bool(view.rules.last_discard and view.stock_size <= STOCK_FLOOR and drew_from_stock)


def lines_from(view: View, setup: Setup) -> list[Line]:
    """List the lines of a view. At each choice, the move of the setup's first player comes first.

    Taking the top discard is no line of its own: it begins every line of "discards".
    """
    if _is_big_gin(view):
        return [Line("discards", "go big gin", (True,), view.hand, ending="gin")]
    if view.phase == Phase.KNOCK and view.deadwood == 0:
        return [Line("knocks", "go gin", (True,), view.hand, ending="gin")]
    return list(_Turn(view, setup).lines_after(moves=(), words=[], thrown=NO_CARD))


class _Turn:
    """The turn of a view, in one imagined deal. Any deal will do, as no line shows a new card."""

    def __init__(self, view: View, setup: Setup) -> None:
        self._view = view
        self._question = "knocks" if view.phase == Phase.KNOCK else "discards"
        self._deal = sample_deal(copy_of(view))
        self._game: Any = blank(GameState)
        seat_players(self._game, view, setup)

    def lines_after(self, moves: Moves, words: list[str], thrown: Card) -> Iterator[Line]:
        """Yield every line that begins with these moves.

        `words` are the parts of the line's name so far, such as ["discard 7h", "knock"]. `thrown`
        is the discard among the moves, or NO_CARD if they have none.
        """
        self._replay(moves)
        hand = self._game.hand  # This is the hand in play, and not a player's cards.
        cards_by_seat = self._game["seats"]["cards"]  # The game is a numpy record.
        kept = int(cards_by_seat[self._view.seat])
        is_turn_over = hand.phase == Phase.OVER or hand.mover != self._view.seat
        if is_turn_over:
            yield self._finished_line(moves, words, kept, thrown)
        elif hand.phase == Phase.DISCARD:
            for card in self._discards():
                word = f"discard {card_name(card)}"
                yield from self.lines_after((*moves, card), [*words, word], thrown=card)
        elif hand.phase == Phase.KNOCK:
            for knocks in self._answers():
                word = "knock" if knocks else "play on"
                yield from self.lines_after((*moves, knocks), [*words, word], thrown)
        else:  # The question is whether to take the top discard.
            yield from self._lines_of_draw(kept)

    def _lines_of_draw(self, held: Cards) -> Iterator[Line]:
        """Yield the lines that take the top discard, and the one that leaves it."""
        for takes in self._answers():
            if takes:
                yield from self.lines_after(moves=(True,), words=[], thrown=NO_CARD)
            else:
                name = "draw from the stock" if may_draw(self._view) else "pass"
                yield Line("draws", name, (False,), held)

    def _finished_line(self, moves: Moves, words: list[str], kept: Cards, thrown: Card) -> Line:
        """Return the line of a turn that has just ended. The engine goes gin without asking."""
        line = Line(self._question, " and ".join(words), moves, kept, thrown)
        if self._game.hand.showdown.outcome == Outcome.GIN:
            name = f"{line.name} and go gin" if words else "go big gin"
            return line._replace(name=name, ending="gin")
        if "knock" in words:
            return line._replace(ending="knock")
        return line

    def _replay(self, moves: Moves) -> None:
        """Set the game back to the view, and make these moves."""
        imagine(self._game, self._view, self._deal)
        for move in moves:
            make_move(self._game, int(move))

    def _discards(self) -> list[Card]:
        """Return the legal discards, with the player's own choice first."""
        own_choice = choose_move(self._game)
        return sorted(each(legal_moves(self._game)), key=lambda card: card != own_choice)

    def _answers(self) -> tuple[bool, bool]:
        """Return yes and no, with the player's own choice first."""
        own_choice = bool(choose_move(self._game))
        return own_choice, not own_choice
