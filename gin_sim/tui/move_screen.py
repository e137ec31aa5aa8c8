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
        """Return the cards that you may discard, from left to right."""
        if not self.decision or not self.decision.leaves:
            return []
        groups = self.groups(self.decision.view.seat)
        return [card for group in groups for card in group.cards if card in self.decision.leaves]

    def _first_choice(self) -> str | None:
        """Choose the card just drawn if it is loose and may go, or else the last on the right."""
        discards = self._discards()
        if not (self.scene and self.decision and discards):
            return None
        drawn = self.scene.just_drawn
        loose = self.scene.holdings[self.decision.view.seat].loose
        return drawn if drawn in discards and drawn in loose else discards[-1]

    def _shift(self, by: int) -> None:
        """Choose the card so many places to the right, going round at the ends."""
        assert self.chosen
        discards = self._discards()
        place = discards.index(self.chosen) + by
        self.chosen = discards[place % len(discards)]

    def point_at(self, name: str, is_click: bool) -> None:
        """Choose the card under the mouse, and discard it on a click."""
        if self.is_busy or name not in self._discards():
            return
        is_new_choice = name != self.chosen
        self.chosen = name
        if is_click:
            self._play(card(name))
        elif is_new_choice:
            self.draw()

    def moves(self) -> list[Key]:
        """Return the keys for the decision's moves, each with its label and its action."""
        if not (self.decision and self.scene):
            return []
        if self.chosen:  # a card is highlighted only when the decision is a discard
            deadwood_left = self.decision.leaves[self.chosen]
            return self._discard_keys(self.chosen, deadwood_left)
        view = self.decision.view
        yes = partial(self._play, True)
        no = partial(self._play, False)
        if view.phase == Phase.KNOCK:
            return [Key("k", f"Knock with {view.deadwood}", yes), Key("p", "Play on", no)]
        leave = Key("d", "Draw from the stock", no) if may_draw(view) else Key("p", "Pass", no)
        top_discard = self.scene.pile[-1]
        take_label = Text.assemble("Take ", chip(top_discard))  # a chip is a card drawn small
        take = Key("t", take_label, yes)
        return [leave, take]

    def _discard_keys(self, chosen: str, deadwood: int) -> list[Key]:
        outcome = f", leaving {deadwood} deadwood" if deadwood else " for gin"
        label = Text.assemble("Discard ", chip(chosen), outcome)
        return [
            Key("left", "", partial(self._shift, -1)),
            Key("right", "Choose", partial(self._shift, 1)),
            Key("enter", label, partial(self._play, card(chosen))),
        ]
