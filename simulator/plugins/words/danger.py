"""The chance that a good opponent takes a discard, by a logistic model of `master`'s takes.

A discard has some *traits*, such as its rank. Each trait has a few *levels*, and each level has a
factor in danger_factors.py, which `python -m scripts.danger` fitted. The odds of a take are the
product of the factors. That needs no `exp`, so every processor gives the same bits.

"It" is the opponent. A set of cards is a word with bit 16 * suit + rank for each card.
"""

from typing import Any, NamedTuple

import numpy as np

from gin_sim.simulator.engine.cards import (
    ACES,
    Card,
    Cards,
    count,
    each,
    rank_of,
    same_ranks,
    turn_suits,
    value_of,
)
from gin_sim.simulator.engine.view import View
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.jit.decorators import compiled, inlined
from gin_sim.simulator.jit.extending import overload, register_jitable
from gin_sim.simulator.network.tells import (
    FITS,
    MELDS,
    Tells,
    beside,
    fit,
    likely_melds,
    outs,
    read_opponent,
)
from gin_sim.simulator.plugins.helpers import bit
from gin_sim.simulator.plugins.words.danger_factors import FACTORS

STAGES = 7  # of a hand
TURNS_A_STAGE = 2
HOLDINGS = 4  # it is known to hold 0, 1, 2, or more cards
USUAL_KNOCK_LIMIT = 10
# A card that it took may be in any of several melds, which are weighed against each other. These
# weights are rough, as they only sort discards into levels whose factors are then fitted.
MELD_WEIGHT = 8
SHUNNED_MELD_WEIGHT = 1  # it threw or refused a card that would lengthen the meld
TIMES_FOR_A_HELD_CARD = 8  # for each other card of the meld that it is known to hold
NO_MELD_WEIGHT = 1
NO_MELD_WEIGHT_IF_DOUBTED = 6  # the card is low, or it threw a card that goes with it
LOW_VALUE = 4
SHARES = 10  # a share of those weights is rounded up to tenths
WAYS = 4  # a card has 0 to 3 mates of its rank, and is in 0 to 3 runs of three
HELD_WAYS = 3  # of those, 0, 1 or more involve a card that it took
DISLIKES = 3  # it has shown no dislike of such cards, a slight one, or a clear one
LIMITS = 3  # only gin will do, the knock limit is low, or it is the usual one
# How many levels each trait has, in the order of `levels_of`.
TRAITS = {
    "sets": WAYS * HELD_WAYS * DISLIKES,
    "runs": WAYS * HELD_WAYS * DISLIKES,
    "ways": WAYS * WAYS * STAGES,
    "tells": 2 * FITS * MELDS,
    "rank": 13 * STAGES,
    "progress": STAGES * HOLDINGS * FITS,
    "value": 10 * 2 * LIMITS,
    "lengthening": (SHARES + 1) * LIMITS * 2,
    "lengthening by stage": (SHARES + 1) * STAGES,
    "table": 2 * MELDS * STAGES,
    "thrown back": 2,
}
_FACTORS = np.array([factor for trait in TRAITS for factor in FACTORS[trait]])
_FIRST_FACTORS = np.cumsum([0, *TRAITS.values()])  # each trait's place among those


class Clues(NamedTuple):
    """The fields of a view on which a danger depends."""

    unseen: Cards
    opponent_holds: Cards
    opponent_threw: Cards
    opponent_refused: Cards
    turn: int
    knock_limit: int
    players: int


PlainClues = tuple[Cards, Cards, Cards, Cards, int, int, int]


@register_jitable
def clues_in(view: View) -> PlainClues:
    """Return the clues as a plain tuple, which numba accepts far sooner than it does a view."""
    return (
        view.unseen,
        view.opponent_holds,
        view.opponent_threw,
        view.opponent_refused,
        view.turn,
        view.knock_limit,
        view.rules.players,
    )


def not_a_view(helper: str, given: object) -> BadInput:
    """Return the error for a helper that was given something else in place of the view."""
    return BadInput(f"{helper} cannot take {given!r:.30}. Give it the whole view.")


@inlined
def _for_sets(clues: Clues, card: Card) -> tuple[int, int]:
    """Return how many of the card's rank it could hold, and the card's level in "sets"."""
    mates = ACES << rank_of(card) & ~(1 << card)
    possible = count(mates & (clues.unseen | clues.opponent_holds))
    held = min(count(mates & clues.opponent_holds), HELD_WAYS - 1)
    dislike = 0
    if mates & clues.opponent_threw:
        dislike = 2
    elif mates & clues.opponent_refused:
        dislike = 1
    return possible, (possible * HELD_WAYS + held) * DISLIKES + dislike


@inlined
def _runs_with(alone: Cards, others: Cards) -> int:
    """Count the runs of three that a set of one card makes with two of the others."""
    cards = alone | others
    middles = cards & (cards << 1) & (cards >> 1)
    return count(middles & (alone | beside(alone)))


@inlined
def _for_runs(clues: Clues, card: Card) -> tuple[int, int]:
    """Return how many runs the card could make for it, and the card's level in "runs"."""
    alone = 1 << card
    possible = _runs_with(alone, clues.unseen | clues.opponent_holds)
    held = min(possible - _runs_with(alone, clues.unseen), HELD_WAYS - 1)
    dislike = 0
    if beside(alone) & clues.opponent_threw:
        dislike = 2
    elif beside(beside(alone)) & clues.opponent_threw:
        dislike = 1
    return possible, (possible * HELD_WAYS + held) * DISLIKES + dislike


@inlined
def _weight_of(meld: Cards, tells: Tells) -> int:
    """Weigh the chance that three cards, of which it took one, are a meld of its own."""
    if count(meld & (tells.unseen | tells.holds)) < 3:
        return 0
    weight = SHUNNED_MELD_WEIGHT if outs(meld) & tells.shunned else MELD_WEIGHT
    for _ in range(count(meld & tells.holds) - 1):
        weight *= TIMES_FOR_A_HELD_CARD
    return weight


@inlined
def _share_lengthened(clues: Clues, tells: Tells, held: Card, card: Card) -> int:
    """Return the share, in SHARES, of the melds round a held card that a discard would lengthen."""
    alone = 1 << held
    its_rank = ACES << rank_of(held)
    melds = (
        # The three runs of three that include the held card.
        alone >> 2 | alone >> 1 | alone,
        alone >> 1 | alone | alone << 1,
        alone | alone << 1 | alone << 2,
        # The three sets of three, each of which lacks one of the other suits.
        its_rank ^ turn_suits(alone, 1),
        its_rank ^ turn_suits(alone, 2),
        its_rank ^ turn_suits(alone, 3),
    )
    has_thrown_a_partner = clues.opponent_threw & (its_rank | beside(alone))
    may_be_loose = value_of(held) <= LOW_VALUE or has_thrown_a_partner != 0
    total = NO_MELD_WEIGHT_IF_DOUBTED if may_be_loose else NO_MELD_WEIGHT
    lengthened = 0
    for meld in melds:
        weight = _weight_of(meld, tells)
        total += weight
        if outs(meld) >> card & 1:
            lengthened += weight
    return (SHARES * lengthened + total - 1) // total  # rounded up


@inlined
def _likeliest_lengthening(clues: Clues, tells: Tells, card: Card) -> int:
    """Return the greatest such share, among the cards that it took."""
    alone = 1 << card
    within_reach = same_ranks(alone) | beside(alone | beside(alone | beside(alone)))
    greatest = 0
    for held in each(tells.holds & within_reach):
        greatest = max(greatest, _share_lengthened(clues, tells, held, card))
    return greatest


@inlined
def levels_of(clues: Clues, tells: Tells, card: Card) -> tuple[int, ...]:
    """Return a discard's level in each of the TRAITS. Each level numbers a mix of a few grades."""
    stage = min(max(clues.turn - 1, 0) // TURNS_A_STAGE, STAGES - 1)
    holding = min(count(tells.holds), HOLDINGS - 1)
    # The grade is 0 if only gin will do, 1 for a low knock limit, and 2 for the usual limit.
    limit = int(clues.knock_limit > 0) + int(clues.knock_limit >= USUAL_KNOCK_LIMIT)
    is_two_handed = int(clues.players == 2)

    mates, sets_level = _for_sets(clues, card)
    runs, runs_level = _for_runs(clues, card)
    could_meld = int(mates >= 2 or runs >= 1)
    melds_for_sure = outs(tells.holds) >> card & 1
    share = _likeliest_lengthening(clues, tells, card)  # from 0 to SHARES
    is_low = int(value_of(card) <= LOW_VALUE)
    return (
        # Grades are packed as digits are: (a * B + b) * C + c, where b < B and c < C.
        sets_level,
        runs_level,
        (mates * WAYS + runs) * STAGES + stage,
        (melds_for_sure * FITS + fit(tells, card)) * MELDS + likely_melds(tells, card),
        rank_of(card) * STAGES + stage,
        (stage * HOLDINGS + holding) * FITS + fit(tells, card),
        ((value_of(card) - 1) * 2 + could_meld) * LIMITS + limit,
        (share * LIMITS + limit) * 2 + is_low,
        share * STAGES + stage,
        (is_two_handed * MELDS + likely_melds(tells, card)) * STAGES + stage,
        clues.opponent_threw >> card & 1,
    )


@inlined
def tells_in(clues: Clues) -> Tells:
    """Work out the tells once, for any number of discards."""
    return read_opponent(clues)  # type: ignore[arg-type]


@inlined
def chance_of_a_take(clues: Clues, tells: Tells, card: Card) -> float:
    """Return the danger of one of the 52 cards."""
    odds = 1.0
    for trait, level in enumerate(levels_of(clues, tells, card)):
        odds *= _FACTORS[_FIRST_FACTORS[trait] + level]
    return odds / (1 + odds)


@compiled
def _danger_of(plain_clues: PlainClues, alone: Cards) -> float:
    """Return the danger of the card in a set of one, or 0 for the empty set."""
    if not alone:
        return 0.0
    clues = Clues(*plain_clues)
    card = count(alone - 1)
    return chance_of_a_take(clues, tells_in(clues), card)


def danger(view: View, card: Card) -> float:
    """The chance that a good opponent would take this discard, from what the view shows.

    Args:
        view: Your view.
        card: One card. `NO_CARD` has no danger.

    Example:
        >>> view = gin_sim.position("As 2s 3s 9h 9d 9c Jc Qc 4d 2h 7s", took="7h 7d", turn=5)
        >>> gin_sim.danger(view, gin_sim.card("7s")) > 0.5
        True
    """
    try:
        clues = clues_in(view)
    except AttributeError:
        raise not_a_view("danger", view) from None
    return _danger_of(clues, bit(card))


@inlined
def compiled_danger(view: View, card: Card) -> float:
    """Do as `danger` does, for compiled code."""
    return _danger_of(clues_in(view), bit(card))


@overload(danger, strict=False, jit_options={"forceinline": True})
def _danger(view: Any, card: Any) -> Any:
    return lambda view, card: compiled_danger(view, card)
