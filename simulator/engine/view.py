"""All that a strategy is shown. The engine writes views, and never reads one back."""

from enum import IntEnum
from typing import Annotated

from gin_sim.simulator.engine.cards import DECK, Card, Cards, count, each
from gin_sim.simulator.engine.chance import advance, below, scramble
from gin_sim.simulator.engine.rules import MOST_PLAYERS, MOST_TURNS, Outcome, Rules
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.jit.decorators import inlined
from gin_sim.simulator.jit.intrinsics import cut_short, shift_down
from gin_sim.simulator.jit.records import Byte, Floats, Ints, Structure

MEMORY_SIZE = 64


class Phase(IntEnum):
    """The question being asked. `OFFER` is `draw` for the upcard, and `OVER` is `after_hand`."""

    OFFER = 0
    DRAW = 1
    DISCARD = 2
    KNOCK = 3
    OVER = 4


class Move(Structure):
    """A turn, as both players saw it."""

    seat: Byte
    taken: Byte
    discard: Byte


class View(Structure):
    """What one player can see, at one decision."""

    hand: Cards
    """Your cards: ten in `draw`, eleven in `discard`, and the ten left in `knock`."""
    deadwood: int
    """Your least deadwood. In `discard`, what the best legal discard leaves."""
    best_discard: Card
    """In `discard`, the legal card that leaves least deadwood (ties: higher rank, then suit)."""
    phase: Phase
    """What is asked: `Phase.OFFER` or `DRAW` (both ask `draw`), `DISCARD`, `KNOCK` or `OVER`."""
    turn: int
    """Your own turn in this hand, from 1. Passing the first upcard is not a turn."""
    top_discard: Card
    """The card on offer in `draw`, and your discard in `knock`. `NO_CARD` in `discard`."""
    drawn: Card
    """The card that you drew in this turn, from either place. `NO_CARD` in `draw`."""
    taken: Card
    """The card just taken from the pile, which you may not discard. Otherwise `NO_CARD`."""
    dead: Cards
    """The cards in the pile that nobody can take any more."""
    unseen: Cards
    """The cards that you cannot place: the stock, and the rest of the opponent's hand."""
    stock_size: int
    """The cards left in the stock. The hand is void if a turn ends with two."""
    opponent_holds: Cards
    """The cards that the opponent took from the pile and still has."""
    opponent_took: Cards
    """Every card that the opponent has taken from the pile in this hand."""
    opponent_refused: Cards
    """Every top discard that the opponent was offered and left."""
    opponent_threw: Cards
    """Every card that the opponent has discarded in this hand."""
    own_took: Cards
    """Every card that you have taken from the pile in this hand."""
    own_refused: Cards
    """Every top discard that you were offered and left."""
    own_threw: Cards
    """Every card that you have discarded in this hand."""
    move_count: int
    """How many turns have been played in this hand: the length of `moves`."""
    moves: Annotated[list[Move], MOST_TURNS]
    """This hand's turns in order, each with `seat`, `taken` (`NO_CARD`: the stock), `discard`."""
    upcard: Card
    """The card turned up after the deal, or `NO_CARD` if the rules turn up none."""
    knock_limit: int
    """The most deadwood with which you may knock in this hand."""
    multiplier: int
    """2 if this hand's points are doubled, otherwise 1."""
    seat: int
    """Your seat, kept all game: in the first hand, 0 moves first, 1 deals and 2 sits out."""
    opponent: int
    """The seat of your opponent in this hand."""
    who: Annotated[Ints, MOST_PLAYERS]
    """By seat, each player's place as the user named them. It is the same in every game."""
    dealer: int
    """The seat that dealt this hand."""
    hand_number: int
    """This hand's number in the game, from 1."""
    scores: Annotated[Ints, MOST_PLAYERS]
    """The scores by seat: yours is `view.scores[view.seat]`."""
    last_outcome: Outcome
    """`Outcome.KNOCK`, `UNDERCUT`, `GIN` or `VOID` for the last hand; `VOID` before the first."""
    last_winner: int
    """The seat that won the last hand, or -1."""
    last_points: int
    """The points scored in the last hand."""
    last_tabled: Annotated[Ints, MOST_PLAYERS]
    """The cards that each seat showed at the end of the last hand, if it was not void."""
    rules: Rules
    """The rules, by the names that `gin-sim rules` lists: `view.rules.undercut_bonus`."""
    memory: Annotated[Ints, MEMORY_SIZE]
    """64 whole numbers (or sets of cards) of your own, all 0 when a game begins."""
    float_memory: Annotated[Floats, MEMORY_SIZE]
    """64 floats of your own, all 0 when a game begins."""
    random_state: int
    """Your private random stream, which `random_below` and `random_float` move on."""


cut_short(View, "moves", "move_count")


@inlined
def random_bits(view: View) -> int:
    view.random_state = advance(view.random_state)
    return scramble(view.random_state)


@inlined
def random_below(view: View, bound: int) -> int:
    """A whole number from 0 to `bound` - 1, from your private stream.

    Args:
        view: Your view, whose stream moves on.
        bound: How many numbers to choose among, from 1 to 2**32.

    Example:
        >>> view = gin_sim.Game(seed=1).view()
        >>> gin_sim.random_below(view, 6) in range(6)
        True
    """
    if not 0 < bound <= 2**32:
        raise BadInput("random_below needs a bound from 1 to 2**32")
    view.random_state = advance(view.random_state)
    return below(view.random_state, bound)


@inlined
def random_float(view: View) -> float:
    """A number from 0 up to 1, from your private stream.

    Args:
        view: Your view, whose stream moves on.

    Example:
        >>> view = gin_sim.Game(seed=1).view()
        >>> 0 <= gin_sim.random_float(view) < 1
        True
    """
    return shift_down(random_bits(view), 11) / 2**53


@inlined
def random_card(view: View, cards: Cards) -> Card:
    """One of `cards`, from your private stream.

    Args:
        view: Your view, whose stream moves on.
        cards: A set of at least one card.

    Example:
        >>> view = gin_sim.Game(seed=1).view()
        >>> gin_sim.has(view.hand, gin_sim.random_card(view, view.hand))
        True
    """
    to_skip = random_below(view, max(1, count(cards & DECK)))
    for card in each(cards):
        if to_skip == 0:
            return card
        to_skip -= 1
    raise BadInput("random_card needs at least one card to choose from")
