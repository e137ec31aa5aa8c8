"""List the legal discards, with what a card player would ask about each.

One compiled function works out every figure, for Python and for compiled strategies alike. It gives
each option as a plain tuple, called a *row*, since numba is slow to hand Python a named one.
A set of cards is a word with a bit for each card.
"""

from itertools import repeat
from typing import Any, NamedTuple

from gin_sim.simulator.engine.cards import DECK, NO_CARD, Card, Cards, bit, count, each
from gin_sim.simulator.engine.melds import deadwood, discard_and_deadwood, melded
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.jit.decorators import compiled, inlined
from gin_sim.simulator.jit.extending import overload
from gin_sim.simulator.plugins.words.danger import (
    Clues,
    PlainClues,
    chance_of_a_take,
    clues_in,
    not_a_view,
    tells_in,
)
from gin_sim.simulator.plugins.words.outs import outs_of


class Option(NamedTuple):
    """A legal discard, and what it would leave."""

    card: Card
    """The discard."""
    kept: Cards
    """The set of the ten cards that are left."""
    deadwood: int
    """The deadwood of those ten."""
    breaks_meld: bool
    """Whether fewer cards are melded in those ten than in the eleven."""
    outs: int
    """How many of `view.unseen` are `outs_of` those ten."""
    knock_outs: int
    """How many of those outs would allow a knock or give gin, with the best discard after."""
    gin_outs: int
    """How many of them would give gin."""
    promise: float
    """The deadwood that each out would shed with that discard, summed, over the unseen cards."""
    danger: float
    """`danger(view, card)`: the chance that a good opponent would take it."""


Row = tuple[Card, Cards, int, bool, int, int, int, float, float]
_BLANK_ROW: Row = (NO_CARD, 0, 0, False, 0, 0, 0, 0.0, 0.0)


@inlined
def _eleven_and_legal(phase: int, hand: Cards, top: Card, taken: Card) -> tuple[Cards, Cards]:
    """Return the cards that a discard would be made from, and those of them that may be thrown."""
    if phase == Phase.DISCARD:
        return hand, hand & ~bit(taken)
    if phase <= Phase.DRAW and bit(top):
        return hand | bit(top), hand & ~bit(top)
    return hand, 0


@inlined
def _prospects(kept: Cards, outs: Cards, knock_limit: int) -> tuple[int, int, int]:
    """Count the outs for a knock and those for gin, and sum the deadwood that the outs shed."""
    deadwood_now = deadwood(kept)
    knock_outs = 0
    gin_outs = 0
    shed = 0
    for out in each(outs):
        _, deadwood_after = discard_and_deadwood(kept | 1 << out, NO_CARD)
        knock_outs += deadwood_after <= knock_limit
        gin_outs += deadwood_after == 0
        shed += deadwood_now - deadwood_after
    return knock_outs, gin_outs, shed


@compiled
def _rows(phase: int, hand: Cards, top: Card, taken: Card, plain_clues: PlainClues) -> list[Row]:
    """Return a row for each legal discard, given those fields of a view."""
    clues = Clues(*plain_clues)
    tells = tells_in(clues)  # what the opponent's moves show of its hand
    eleven, legal = _eleven_and_legal(phase, hand & DECK, top, taken)
    melded_before = count(melded(eleven))
    unseen_count = max(count(tells.unseen), 1)  # never 0, as it is a divisor
    rows = [_BLANK_ROW] * count(legal)  # to append would move the list several times
    for place, card in enumerate(each(legal)):
        kept = eleven ^ (1 << card)
        outs = outs_of(kept, tells.unseen)
        knock_outs, gin_outs, shed = _prospects(kept, outs, clues.knock_limit)
        rows[place] = (  # in the order of the fields of `Option`
            card,
            kept,
            deadwood(kept),
            count(melded(kept)) < melded_before,
            count(outs),
            knock_outs,
            gin_outs,
            shed / unseen_count,
            chance_of_a_take(clues, tells, card),
        )
    return rows


def options(view: View) -> list[Option]:
    """A list with an `Option` for each legal discard, in the order of `each`.

    In `draw`, they are the discards that would follow taking the top card. The list is empty if
    there is no top card, and in `knock` and `after_hand`.

    Args:
        view: Your view.

    Example:
        >>> view = gin_sim.position("As 2s 3s 9h 9d 9c Jc Qc 4d 2h 7s")
        >>> best = min(gin_sim.options(view), key=lambda option: option.deadwood - 2 * option.outs)
        >>> gin_sim.card_name(best.card), best.deadwood, best.outs
        ('7s', 26, 4)
    """
    try:
        rows = _rows(view.phase, view.hand, view.top_discard, view.taken, clues_in(view))
    except AttributeError:
        raise not_a_view("options", view) from None
    return list(map(tuple.__new__, repeat(Option), rows))  # `Option._make` is a call in Python


@inlined
def option_rows(view: View) -> list[Row]:
    """Do as `options` does, for translated code, which holds a named tuple as a plain one."""
    return _rows(view.phase, view.hand, view.top_discard, view.taken, clues_in(view))


@compiled
def _named_options(view: View) -> list[Option]:
    """Do as `options` does, for code that numba reads for itself."""
    return [Option(*row) for row in option_rows(view)]


@overload(options, strict=False, jit_options={"forceinline": True})
def _options(view: Any) -> Any:
    return lambda view: _named_options(view)
