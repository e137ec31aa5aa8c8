"""The engine's game, kept in step with a record that has no deck and may hide cards.

A *record* is a game that was written down, and its *script* is the statements still to be played.
Before each move, the engine is given the cards that are known. A player who has hidden cards gets
one *placeholder* for them all: a card that melds with nothing. So the engine never declares a gin
for that player. A forgotten card on the pile gets a placeholder too, but only for the length of one
move, after which it is erased. No view has a placeholder, or depends on one.

Players are given by their places in the record's `players` line, and not by their seats.
"""

from typing import Any

from gin_sim.matches.decision_log import Decision, Gap, Unjudged
from gin_sim.matches.known_cards import KnownCards
from gin_sim.matches.script import Script
from gin_sim.reports.wording import listed
from gin_sim.request.record_heading import Heading
from gin_sim.request.statements import Verb
from gin_sim.simulator.engine import dictation
from gin_sim.simulator.engine.blocks import begin_game
from gin_sim.simulator.engine.cards import DECK, NO_CARD, UNDEALT, Card, Cards, bit, same_ranks
from gin_sim.simulator.engine.hand import begin_hand, clear_result, go_out
from gin_sim.simulator.engine.rules import NOBODY, SEAT_SUM, STOCK_FLOOR, Outcome
from gin_sim.simulator.engine.scoresheet import is_over
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.engine.step import make_move, show
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.history.transcripts import HandTranscript, Transcript, game_transcript
from gin_sim.simulator.jit.records import blank
from gin_sim.simulator.methods.advice.position import Position, position_of
from gin_sim.simulator.network.tells import outs
from gin_sim.simulator.notation import card_names
from gin_sim.simulator.runner.seated_table import new_setup

_LOOK_AHEAD = 3  # statements: two passes and a draw


def highest_card(cards: Cards) -> Card:
    """Return the card of the set's highest bit, or NO_CARD for an empty set."""
    return cards.bit_length() - 1 if cards else NO_CARD


class Board:
    """A game on the engine, which says whose turn it is. It logs each decision that it is given."""

    def __init__(
        self, names: list[str], heading: Heading, script: Script, first: int, dealer: int
    ) -> None:
        """Seat the players by who is dealt to in the record's first hand, and who deals."""
        self.names = names
        self.rules = heading.rules
        self._script = script
        resting = SEAT_SUM - first - dealer  # SEAT_SUM is 0 + 1 + 2, so this is the third player
        self._players = [first, dealer, resting]  # by seat
        everyone = tuple(range(len(names)))
        self._seats = [self._players.index(player) for player in everyone]  # by player

        # Any seed will do, since the record gives the cards and the seating.
        setup = new_setup(self.rules, seed=0, twins=everyone)
        # The engine cuts for one of `seatings`, so each of them is set to the record's seating.
        setup.seatings[...] = self._players
        setup.scores[: len(heading.scores)] = heading.scores
        setup.boxes[: len(heading.boxes)] = heading.boxes  # the hands that each player has won
        self._game: Any = blank(GameState)
        game_number = 0
        begin_game(self._game, setup, game_number)
        self._sheet = self._game.sheet
        self.hand = self._game.hand  # the engine's state of the hand; callers must not change it

        self.playing = self.next_pair()
        self.cards = KnownCards(names, self.playing)
        self.decisions: list[list[Decision]] = [[] for _ in names]
        self.unjudged: list[list[Unjudged]] = [[] for _ in names]

    # How the game stands.

    def next_pair(self) -> tuple[int, int]:
        """Return who is dealt to next under the rules, and who deals."""
        return self._players[self._game.first], self._players[self._game.dealer]

    def seat_of(self, player: int) -> int:
        return self._seats[player]

    def rival_of(self, player: int) -> int:
        first, dealer = self.playing
        return dealer if player == first else first

    @property
    def mover(self) -> int:
        return self._players[self.hand.mover]

    @property
    def last_to_discard(self) -> int | None:
        """The player whose turn has just ended, unless somebody has drawn since."""
        if self.hand.phase == Phase.DISCARD or not self.hand.turn_count:
            return None
        return self._players[self.hand.turns[self.hand.turn_count - 1].seat]

    @property
    def is_stock_spent(self) -> bool:
        """Whether the stock is down to the two cards that are never drawn."""
        return bool(self.hand.stock.left <= STOCK_FLOOR)

    @property
    def is_top_forgotten(self) -> bool:
        """Whether the mover is asked about a card on the pile that nobody remembers."""
        is_asked = self.hand.phase in (Phase.OFFER, Phase.DRAW, Phase.KNOCK)
        return bool(is_asked and self.hand.top_discard == NO_CARD)

    @property
    def lacks_upcard(self) -> bool:
        """Whether the rules turn up a card, and the record does not know which it was."""
        return bool(self.rules["opening"] == "offer" and self.hand.upcard == NO_CARD)

    @property
    def hand_winner(self) -> int | None:
        return self._player_in(self.hand.winner)

    @property
    def winner(self) -> int | None:
        return self._player_in(self._sheet.winner)

    @property
    def is_over(self) -> bool:
        return is_over(self._sheet)

    @property
    def scores(self) -> list[int]:
        """By player, with the closing bonuses once the game is over."""
        by_seat = self._sheet.final_scores if self.is_over else self._sheet.scores
        return [int(by_seat[seat]) for seat in self._seats]

    def _player_in(self, seat: int) -> int | None:
        return None if seat == NOBODY else self._players[seat]

    def transcript(self, hands: list[HandTranscript]) -> Transcript:
        """Return the game as it stands, with these for its hands."""
        names = [self.names[player] for player in self._players[: len(self.names)]]
        game = game_transcript(self._sheet, names, hands=())
        game["hands"] = hands
        if not self.is_over:
            game["final_scores"] = game["scores"]
        return game

    def position(self) -> Position:
        """Return what the mover can see."""
        self._tell_cards()
        show(self._game)
        view = self._game.seats[self.hand.mover].player_view
        # To the engine, a card that has been face up is placed. But it may since have strayed.
        view.unseen = DECK & ~(view.hand | view.dead | view.opponent_holds | bit(view.top_discard))
        position = position_of(view, self._sheet.boxes[: len(self.names)].tolist())
        takes = position.view["moves"]["taken"]  # type: ignore[index]
        takes[takes == dictation.FORGOTTEN_TAKE] = NO_CARD

        rival = self.rival_of(self.mover)
        if presumed := card_names(self.cards.presumed(rival)):
            assumption = (
                f"{self.names[rival]} took {listed(presumed)}, and is assumed not to have thrown "
                f"{'it' if len(presumed) == 1 else 'them'} as a forgotten discard."
            )
            return position._replace(assumed=[assumption])
        return position

    def gap(self) -> Gap | None:
        """Return what the record lacks for the mover's decision to be judged, if anything."""
        if self.cards.has_hidden(self.mover):
            return Gap.OWN_CARDS
        upcard_matters = self.rules["knock_limit"] == "upcard" or self.rules["spades_double"]
        if self.lacks_upcard and upcard_matters:
            return Gap.UPCARD
        return Gap.TOP_CARD if self.is_top_forgotten else None

    # The course of a hand.

    def gather_cards(self) -> None:
        """Make ready for the next deal, of which no card is known yet."""
        self.playing = self.next_pair()
        self.cards = KnownCards(self.names, self.playing)

    def deal(self) -> None:
        """Begin a hand with the cards that are known by now."""
        upcards = 1 if self.rules["opening"] == "offer" else 0
        dictation.size_stock(self._game, UNDEALT - upcards)
        dictation.put_on_stock(self._game, self._top_of_stock())
        first_cards, dealer_cards = map(self._cards_for_engine, self.playing)
        begin_hand(self._game, first_cards, dealer_cards, highest_card(self.cards.pile))

    def decide(self, move: int) -> None:
        """Log the mover's decision, and make the move."""
        self.log(move)
        self.step(move)

    def log(self, move: int) -> None:
        """Log the mover's decision, or else why it cannot be judged. A forgotten one is NO_CARD."""
        gap = self.gap() or (Gap.OWN_DISCARD if move == NO_CARD else None)
        if gap is None:
            self.decisions[self.mover].append(Decision(self.position(), int(move)))
            return
        hand_number = int(self._sheet.hands) + 1
        turn = int(self._game.seats[self.hand.mover].turn)
        self.unjudged[self.mover].append(Unjudged(hand_number, turn, Phase(self.hand.phase), gap))

    def step(self, move: int) -> None:
        """Make the mover's move on the engine, unless it is a discard."""
        self._tell_cards()
        if not self.is_top_forgotten:
            self._make(move, self.hand.top_discard)
            return
        placeholder = self._placeholder_for_pile()
        dictation.put_on_pile(self._game, placeholder)
        self._make(move, placeholder, is_forgotten=True)

    def discard(self, card: Cards) -> None:
        """Discard this card, which may be one that the mover had hidden until now."""
        player = self.mover
        self.log(highest_card(card))
        if self.cards.has_hidden(player):
            self.cards.reveal(player, card)
            dictation.forget_best_discard(self._game)
        self.cards.discard(player, card)
        self._throw(highest_card(card))

    def discard_forgotten(self, kept: Cards, lost: Cards) -> None:
        """Discard a card that is none of those `kept`. Those `lost` go in this or a later turn."""
        self.log(NO_CARD)
        self.cards.discard_forgotten(self.mover, kept, lost)
        dictation.forget_best_discard(self._game)
        self._throw(self._placeholder_for_pile(), is_forgotten=True)

    def _throw(self, card: Card, is_forgotten: bool = False) -> None:
        """Make a discard on the engine. The known cards are already as it leaves them."""
        self._tell_cards()
        eleven = self._cards_for_engine(self.mover) | bit(card)
        dictation.put_in_hand(self._game, self._seats[self.mover], eleven)
        self._make(card, card, is_forgotten)

    def _make(self, move: int, top: Card, is_forgotten: bool = False) -> None:
        """Make a move that throws, takes or leaves the card `top`, which may be a placeholder."""
        rival = self.rival_of(self.mover)
        if self.is_stock_spent and (is_forgotten or self.cards.has_hidden(rival)):
            # The last discard is offered only to a player who could go out with it. This one may.
            dictation.put_in_hand(self._game, self._seats[rival], same_ranks(bit(top)))
        dictation.put_on_stock(self._game, self._top_of_stock())
        make_move(self._game, int(move))
        if is_forgotten:
            dictation.erase(self._game, top)

    def show_down(self, knocker: int) -> None:
        """Have the engine score the hand from both players' cards, all of which are known."""
        self._tell_cards()
        seats = self._game.seats
        defender = self.rival_of(knocker)
        go_out(self._game, seats[self._seats[knocker]], seats[self._seats[defender]])

    def declare_result(self, winner: int, outcome: Outcome, points: int) -> None:
        dictation.declare_result(self._game, self._seats[winner], outcome, points)

    def clear_result(self) -> None:
        clear_result(self.hand)

    def close_hand(self) -> None:
        dictation.close_hand(self._game)

    # What the engine is told of the cards.

    def next_drawn(self) -> Cards:
        """Return the card of the script's next draw from the stock, or 0 if it is hidden."""
        for statement in self._script.peek(_LOOK_AHEAD):
            if statement.verb == Verb.DRAWS and statement.player in self.playing:
                return statement.cards
        return 0

    def _top_of_stock(self) -> Card:
        """Return the next card that the record draws, or else a placeholder for it."""
        if drawn := self.next_drawn():
            return highest_card(drawn)
        first, _ = self.playing
        return self._placeholder(self.mover if self.hand.phase == Phase.DRAW else first)

    def _placeholder(self, player: int, barred: Cards = 0) -> Card:
        """Choose an unnamed card, if possible one that melds with none that the player may get."""
        drawn = self.next_drawn()
        free = self.cards.unnamed() & ~(drawn | barred)
        within_reach = self._held_or_presumed(player) | drawn | bit(self.hand.top_discard) | barred
        loose = free & ~outs(within_reach)
        return highest_card(loose or free or DECK)

    def _placeholder_for_pile(self) -> Card:
        """Choose a card for the pile that the engine does not take the mover to hold."""
        return self._placeholder(self.mover, barred=self._cards_for_engine(self.mover))

    def _held_or_presumed(self, player: int) -> Cards:
        return self.cards.held[player] | self.cards.presumed(player)

    def _cards_for_engine(self, player: int) -> Cards:
        held = self._held_or_presumed(player)
        if self.cards.has_hidden(player):
            return held | bit(self._placeholder(player))
        return held

    def _tell_cards(self) -> None:
        for player in self.playing:
            dictation.put_in_hand(self._game, self._seats[player], self._cards_for_engine(player))
