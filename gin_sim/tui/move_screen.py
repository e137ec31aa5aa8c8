"""A screen on which you choose a move, by keys or by the mouse."""

from functools import partial

from rich.text import Text

from gin_sim.matches.match import YourDecision
from gin_sim.player import Choice
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.methods.advice.lines import may_draw
from gin_sim.simulator.plugins.helpers import card
from gin_sim.tui.card_art import chip
from gin_sim.tui.table_screen import Key, TableScreen


class MoveScreen(TableScreen):
    """A subclass sets the `decision`, and is told of the move."""

    decision: YourDecision | None = None
    is_busy = False

    def _play(self, move: Choice) -> None:
        raise NotImplementedError

    def _discards(self) -> list[str]:
        """The cards that you may discard, from left to right."""
        if not self.decision or not self.decision.leaves:
            return []
        cards = (card for group in self.groups(self.decision.view.seat) for card in group.cards)
        return [card for card in cards if card in self.decision.leaves]

    def _first_choice(self) -> str | None:
        """The card just drawn, unless it was taken or has joined a meld."""
        if not (self.scene and self.decision and (cards := self._discards())):
            return None
        drawn, loose = self.scene.just_drawn, self.scene.holdings[self.decision.view.seat].loose
        return drawn if drawn in cards and drawn in loose else cards[-1]

    def _shift(self, by: int) -> None:
        cards = self._discards()
        self.chosen = cards[(cards.index(self.chosen or "") + by) % len(cards)]

    def point_at(self, name: str, is_click: bool) -> None:
        if not self.is_busy and name in self._discards():
            was, self.chosen = self.chosen, name
            if is_click:
                self._play(card(name))
            elif was != name:
                self.draw()

    def moves(self) -> list[Key]:
        if not (self.decision and self.scene):
            return []
        view, no, yes = self.decision.view, partial(self._play, False), partial(self._play, True)
        if view.phase == Phase.KNOCK:
            return [Key("k", f"Knock with {view.deadwood}", yes), Key("p", "Play on", no)]
        if self.chosen:
            left = self.decision.leaves[self.chosen]
            leaving = f", leaving {left} deadwood" if left else " for gin"
            label = Text.assemble("Discard ", chip(self.chosen), leaving)
            return [
                Key("left", "", partial(self._shift, -1)),
                Key("right", "Choose", partial(self._shift, 1)),
                Key("enter", label, partial(self._play, card(self.chosen))),
            ]
        leave = Key("d", "Draw from the stock", no) if may_draw(view) else Key("p", "Pass", no)
        return [leave, Key("t", Text.assemble("Take ", chip(self.scene.pile[-1])), yes)]
