"""Where the cards of one hand are, as far as a record of it has said.

A record is a game that was written down by somebody who may not have seen, or may not remember,
every card. So a player holds some cards that are *known*, and perhaps some that are *hidden*. A
known card *strays* when its player makes a forgotten discard, as it may have been that card.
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
        self.has_upcard = False  # whether the record tells of one, even as a forgotten card
        self._strays: dict[int, Cards] = dict.fromkeys(playing, 0)  # by who last held them
        self._taken: Cards = 0  # from the pile, and not known to have been thrown since
        self._took_forgotten: set[int] = set()  # the players who may so have got a rival's stray

    def has_hidden(self, player: int) -> bool:
        return self.held[player].bit_count() != self._sizes[player]

    def size_of(self, player: int) -> int:
        return self._sizes[player]

    def has_drawn(self, player: int) -> bool:
        """Tell whether the player holds an eleventh card."""
        return self._sizes[player] > HAND_SIZE

    def presumed(self, player: int) -> Cards:
        """Return the strays that the player was seen to take, and is presumed to hold still.

        A player seldom throws such a card, and whoever sees that happen seldom forgets it.
        """
        presumed = self._strays[player] & self._taken
        has_room = (presumed | self.held[player]).bit_count() < self._sizes[player]
        return presumed if has_room else 0

    def unplaced(self) -> Cards:
        """Return the cards that may be in the stock, hidden in a hand, or forgotten in the pile."""
        placed = self.pile | sum(self.held.values())
        return DECK & ~placed

    def unnamed(self) -> Cards:
        """Return the cards that the record has not spoken of."""
        return self.unplaced() & ~sum(self._strays.values())

    def check_unplaced(self, cards: Cards, holder: int | None = None) -> None:
        """Refuse cards that cannot be in the stock, or else hidden in the hand of `holder`."""
        places = {f"{self._names[player]}'s hand": held for player, held in self.held.items()}
        places["the pile"] = self.pile
        for player, strays in self._strays.items():
            if holder != player and holder not in self._took_forgotten:
                places[f"{self._names[player]}'s hand or the pile"] = strays
        for place, cards_there in places.items():
            if repeated := cards & cards_there:
                raise BadInput(f"{spelled(repeated)} is already in {place}. Check the cards.")

    def turn_up(self, card: Cards) -> None:
        """Begin the pile with this card. A forgotten one is 0."""
        self.check_unplaced(card)
        self.pile = card
        self.has_upcard = True

    def reveal(self, player: int, cards: Cards) -> None:
        """Learn that these cards are among the player's."""
        self.check_unplaced(cards & ~self.held[player], player)
        if (self.held[player] | cards).bit_count() > self._sizes[player]:
            left_out = self.held[player] & ~cards
            raise BadInput(f"{self._names[player]} also has {spelled(left_out)}. Check the cards.")
        self.held[player] |= cards
        self._place(cards)

    def reveal_all(self, player: int, cards: Cards, forgotten: int) -> None:
        """Learn that these are all of the player's cards, but for so many that are forgotten."""
        name = self._names[player]
        size = self._sizes[player]
        count = cards.bit_count() + forgotten
        if count != size:
            advice = "Check them, and write ? for each that is forgotten."
            raise BadInput(f"That is {count} cards, and {name} has {size}. {advice}")
        self.reveal(player, cards)

    def draw(self, player: int, card: Cards) -> None:
        """Give the player an eleventh card. A hidden one is 0."""
        self.held[player] |= card
        self._sizes[player] += 1

    def take(self, player: int, card: Cards) -> None:
        """Give the player the top card of the pile. A forgotten one is 0."""
        self.pile &= ~card
        self._taken |= card
        if not card:
            self._took_forgotten.add(player)
        self.draw(player, card)

    def discard(self, player: int, card: Cards) -> None:
        self.held[player] &= ~card
        self._sizes[player] = HAND_SIZE
        self.pile |= card
        self._taken &= ~card

    def discard_forgotten(self, player: int, kept: Cards, lost: Cards) -> None:
        """Take a card from the player that is not among `kept`. Those `lost` go now or later."""
        if (self.held[player] & kept).bit_count() > HAND_SIZE:
            name = self._names[player]
            raise BadInput(f"{name} later has all eleven of these cards. Check the later lines.")
        self._strays[player] |= self.held[player] & ~kept
        self.held[player] &= kept
        self._sizes[player] = HAND_SIZE
        self._taken &= ~lost

    def forget(self, player: int) -> None:
        """Leave the player with ten hidden cards."""
        self.held[player] = 0
        self._sizes[player] = HAND_SIZE

    def _place(self, cards: Cards) -> None:
        for player in self._strays:
            self._strays[player] &= ~cards
