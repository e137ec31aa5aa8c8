"""What a player remembers of a hand, checked, and with the gaps filled in by stated assumptions."""

from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from gin_sim.requests import read_place, read_scores
from gin_sim.scoring import read_upcard
from gin_sim.simulator.driver.options import RuleBook
from gin_sim.simulator.driver.tables import rules_record
from gin_sim.simulator.engine.cards import DECK, HAND_SIZE, NO_CARD, Card, Cards, bit, each, rank_of
from gin_sim.simulator.engine.melds import deadwood, discard_and_deadwood
from gin_sim.simulator.engine.records import blank
from gin_sim.simulator.engine.rules import MOST_TURNS, NOBODY, STOCK_FLOOR, Outcome
from gin_sim.simulator.engine.showdown import knock_limit, multiplier
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.notation import cards, one_card, read_value, spelled

YOU, OPPONENT = 0, 1
UNDEALT = 52 - 2 * HAND_SIZE
ACE_WEIGHT = 3  # how often an ace is discarded, where each rank above it is one more


@dataclass(frozen=True)
class Remembered:
    """The options of `advise`, as typed."""

    hand: str
    top: str | None = None
    taken: str | None = None
    dead: str = ""
    took: str = ""
    threw: str = ""
    upcard: str | None = None
    turn: str | None = None
    stock: str | None = None
    dealer: str | None = None
    scores: str | None = None


class _Clock(NamedTuple):
    turn: int
    dealer: int
    moves: int
    stock: int


@dataclass(frozen=True)
class Recollection:
    view: View  # its unseen cards still include the forgotten discards
    forgotten: int
    last_thrown: Card  # by the opponent, if that is known
    assumed: list[str]

    def filled_in(self, random: np.random.Generator) -> View:
        """The view with a guess at the discards and who threw them, and its own random stream.

        Left blank, they would make the opponent's hand seem far worse than it is.
        """
        view = copy_of(self.view)
        view.random_state = int(random.integers(2**63))
        view.dead |= _likely_discards(view.unseen, self.forgotten, random)
        view.unseen &= ~view.dead
        moves = view.move_count - (view.phase == Phase.KNOCK)  # up to the opponent's last
        if moves:
            unnamed = (moves + 1) // 2 - int(view.opponent_threw).bit_count()
            for card in _shuffled(view.dead & ~view.opponent_threw, random)[: max(0, unnamed)]:
                view.opponent_threw |= bit(card)
            view.opponent_refused = view.dead & ~view.opponent_threw
            for card in _shuffled(bit(self.last_thrown) or view.opponent_threw, random)[:1]:
                last = view.moves[moves - 1]
                last.seat, last.taken, last.discard = OPPONENT, NO_CARD, card
        return view


def _shuffled(these: Cards, random: np.random.Generator) -> list[Card]:
    return random.permutation(list(each(these))).tolist()


def _likely_discards(unseen: Cards, how_many: int, random: np.random.Generator) -> Cards:
    options = list(each(unseen))
    weights = np.array([rank_of(card) + ACE_WEIGHT for card in options])
    return sum(map(bit, random.choice(options, how_many, False, weights / weights.sum()).tolist()))


def copy_of(view: View) -> View:
    return np.array([view]).view(np.recarray)[0]


def recollect(given: Remembered, rules: RuleBook) -> Recollection:
    hand, dead, took, threw = map(cards, (given.hand, given.dead, given.took, given.threw))
    top = NO_CARD if given.top is None else one_card(given.top, "--top")
    taken = NO_CARD if given.taken is None else one_card(given.taken, "--taken")
    _refuse_two_places({"your hand": hand, "--top": bit(top), "--dead": dead, "--took": took})
    phase, last_thrown = _phase(hand, top, taken, took), top if taken == NO_CARD else taken
    dead |= threw & ~(hand | took | bit(top))
    if phase == Phase.DISCARD:
        if NO_CARD not in (top, taken):
            raise BadInput("Give --top for a card that you left, or --taken for one that you took.")
        threw, dead, top = threw | bit(top) | bit(taken), dead | bit(top), NO_CARD

    assumed: list[str] = []
    pile = (dead | bit(top)).bit_count()
    clock = _clock(given, phase, pile, took.bit_count(), rules["opening"] == "offer", assumed)
    forgotten = UNDEALT - (hand.bit_count() - HAND_SIZE) - clock.stock - pile
    if forgotten:
        assumed.append(f"The discards that you did not name ({forgotten}) were more likely high.")
    if clock.moves > 1 and not took:
        assumed.append("The opponent holds nothing from the pile (--took).")
    is_offer = phase == Phase.DRAW and clock.moves == 0

    view = blank(View)
    view.rules = rules_record(rules)
    view.upcard = top if is_offer else read_upcard(given.upcard, rules)
    view.knock_limit = knock_limit(view.rules, view.upcard)
    view.multiplier = multiplier(view.rules, view.upcard)
    view.phase = Phase.OFFER if is_offer else phase
    view.hand, view.deadwood, view.best_discard = hand, deadwood(hand), NO_CARD
    if phase == Phase.DISCARD:
        view.best_discard, view.deadwood = discard_and_deadwood(hand, taken)
    view.top_discard, view.taken, view.drawn = top, taken, taken
    view.dead, view.unseen = dead, DECK & ~(hand | dead | took | bit(top))
    view.opponent_holds = view.opponent_took = took
    view.opponent_threw = threw | bit(top) if clock.moves else 0
    view.own_took = bit(taken) | threw & hand
    view.turn, view.dealer, view.move_count, view.stock_size = clock
    view.seat, view.opponent, view.hand_number = YOU, OPPONENT, 1
    view.last_outcome, view.last_winner = Outcome.VOID, NOBODY
    if given.scores is None:
        assumed.append("Nobody has scored yet (--scores).")
    else:
        view.scores[: int(rules["players"])] = read_scores(given.scores, rules)
    if phase == Phase.KNOCK and view.deadwood > view.knock_limit:
        raise BadInput(
            f"With {view.deadwood} deadwood you cannot knock, so these ten cards leave no choice. "
            "Add --top CARD to ask about the draw, or give all eleven to ask about the discard."
        )
    return Recollection(view, forgotten, last_thrown, assumed)


def _refuse_two_places(places: dict[str, Cards]) -> None:
    for (first, these), (second, those) in combinations(places.items(), 2):
        if these & those:
            raise BadInput(f"{spelled(these & those)} cannot be in both {first} and {second}.")


def _phase(hand: Cards, top: Card, taken: Card, took: Cards) -> Phase:
    size = hand.bit_count()
    if size not in (HAND_SIZE, HAND_SIZE + 1):
        raise BadInput(f"That is {size} cards. Give your 10 before the draw, or 11 after it.")
    if took.bit_count() > HAND_SIZE:
        raise BadInput(f"--took has {took.bit_count()} cards, and the opponent holds only 10.")
    if taken != NO_CARD and (size == HAND_SIZE or not hand & bit(taken)):
        raise BadInput("--taken must be one of eleven cards in your hand.")
    return Phase.DISCARD if size > HAND_SIZE else Phase.KNOCK if top == NO_CARD else Phase.DRAW


def _clock(
    given: Remembered, phase: Phase, pile: int, took: int, offer: bool, assumed: list[str]
) -> _Clock:
    """The earliest moment of a hand that fits. Each draw from the stock adds a card to the pile."""
    turns = _given_or(given.turn, "--turn", range(1, MOST_TURNS // 2 + 1))
    stocks = _given_or(given.stock, "--stock", range(STOCK_FLOOR, UNDEALT + 1))
    dealers = [OPPONENT, YOU] if given.dealer is None else [read_place(given.dealer, "--dealer", 2)]
    from_pile = given.taken is not None
    from_stock = phase == Phase.DISCARD and not from_pile
    for turn, dealer, stock in ((t, d, s) for t in turns for d in dealers for s in stocks):
        moves = 2 * (turn - 1) + (dealer == YOU) + (phase == Phase.KNOCK)
        laid = UNDEALT - stock - from_stock  # in the pile, with any card just taken from it
        fits = max(pile + from_pile, phase != Phase.DISCARD) <= laid <= offer + moves - took
        goes_on = stock + (phase != Phase.DRAW and not from_pile) > STOCK_FLOOR
        if fits and goes_on and took <= moves // 2 + (dealer == YOU and phase != Phase.KNOCK):
            break
    else:
        raise BadInput(
            f"No hand in play has that turn and stock, with {pile} in the pile and {took} taken by "
            "the opponent. Check --turn, --stock and the cards, or leave some out."
        )
    if given.turn is None:
        assumed.append(f"It is your turn {turn}, the earliest that fits (--turn).")
    if given.dealer is None:
        assumed.append(f"{'You' if dealer == YOU else 'The opponent'} dealt (--dealer).")
    if given.stock is None:
        assumed.append(f"The stock has {stock} cards (--stock).")
    return _Clock(turn, dealer, moves, stock)


def _given_or(text: str | None, flag: str, possible: range) -> range:
    if text is None:
        return possible
    number = int(read_value(text, int, flag))
    if number not in possible:
        raise BadInput(f"{flag} must be from {possible[0]} to {possible[-1]}, not {number}.")
    return range(number, number + 1)
