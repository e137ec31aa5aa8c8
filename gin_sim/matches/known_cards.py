"""Where the cards of one hand are, as far as a record of it has said.

A record is a game that was written down by somebody who may not have seen every card. So a player
holds some cards that are *known*, and perhaps some that are *hidden*.
"""

from collections.abc import Sequence

from gin_sim.simulator.engine.cards import DECK, HAND_SIZE, Cards
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.notation import spelled


class KnownCards:
    """The two hands and the pile. A card that is put in a second place is refused."""

    def __init__(self, names: Sequence[str], playing: Sequence[int]) -> None:
        """`playing` has the places in `names` of the two who were dealt cards."""
        self._names = names
        self.held: dict[int, Cards] = dict.fromkeys(playing, 0)  # by player
        self._sizes = dict.fromkeys(playing, HAND_SIZE)
        self.pile: Cards = 0

    def has_hidden(self, player: int) -> bool:
        return self.held[player].bit_count() != self._sizes[player]

    def has_drawn(self, player: int) -> bool:
        """Tell whether the player holds an eleventh card."""
        return self._sizes[player] > HAND_SIZE

    def unplaced(self) -> Cards:
        """Return the cards that may be in the stock, or hidden in a hand."""
        placed = self.pile | sum(self.held.values())
        return DECK & ~placed

    def check_unplaced(self, cards: Cards) -> None:
        """Refuse cards that are already known to be somewhere."""
        places = {f"{self._names[player]}'s hand": held for player, held in self.held.items()}
        places["the pile"] = self.pile
        for place, cards_there in places.items():
            if repeated := cards & cards_there:
                raise BadInput(f"{spelled(repeated)} is already in {place}. Check the cards.")

    def turn_up(self, card: Cards) -> None:
        self.check_unplaced(card)
        self.pile = card

    def reveal(self, player: int, cards: Cards) -> None:
        """Learn that these cards are among the player's."""
        self.check_unplaced(cards & ~self.held[player])
        self.held[player] |= cards

    def reveal_all(self, player: int, cards: Cards) -> None:
        """Learn that these are all of the player's cards."""
        name = self._names[player]
        size = self._sizes[player]
        if cards.bit_count() != size:
            raise BadInput(f"That is {cards.bit_count()} cards, and {name} has {size}. Check them.")
        if left_out := self.held[player] & ~cards:
            raise BadInput(f"{name} also has {spelled(left_out)}. Check the cards.")
        self.reveal(player, cards)

    def pick_up(self, player: int, card: Cards) -> None:
        """Give the player an eleventh card, from the pile or the stock. A hidden one is 0."""
        self.pile &= ~card
        self.held[player] |= card
        self._sizes[player] += 1

    def discard(self, player: int, card: Cards) -> None:
        self.held[player] &= ~card
        self._sizes[player] = HAND_SIZE
        self.pile |= card

    def forget(self, player: int) -> None:
        """Leave the player with ten hidden cards."""
        self.held[player] = 0
        self._sizes[player] = HAND_SIZE
