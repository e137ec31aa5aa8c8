"""`expert` at three times the speed, for imagined hands: its outs are counted, not tried.

A set of cards is a word with a bit for each card. *Loose* cards are those outside the melds, a
*dear* card counts for many points, and an *out* is an unseen card that would meld. DISCARD holds
`expert`'s own weights for a discard. `pips` is the total value of some cards. `knock_edge` is what
a knock adds to my chance in the game, and a knock is wise if that is over PATIENCE percent.
"""

import math

from gin_sim import View, best_discard, bit, count, each, melded, same_ranks, value_of

from .knock_edge import PATIENCE, knock_edge
from .outs import beside, dearer_than, kin, outs, pips, run_outs
from .reads import feeding_of, urgency
from .worths import DISCARD, haste, worth_at_once

WILL_KNOCK = 0  # the slot of memory that saves weighing a knock twice
USUAL_UNSEEN = 32  # with so many cards unseen, an out has the usual chance of coming
WANTED_LOSS = 0.5  # of an out's chance, if the opponent may want it
PAIR_VALUE = 1.8  # the two cards that an out would meld count for about this many times its own
LAST_MELD = 4  # with so few loose cards, one more meld and a discard leave none


def quick_discard(view: View) -> int:
    """Return the discard for a knock if one is wise, and else the loose card best thrown."""
    best = view.best_discard
    # At a discard, `view.deadwood` is what the best discard would leave, so 0 is gin.
    goes_out = view.deadwood == 0 or (
        view.deadwood <= view.knock_limit
        and 100 * knock_edge(view, view.hand ^ bit(best)) > PATIENCE
    )
    view.memory[WILL_KNOCK] = goes_out  # for `quick_knock` to read
    melds = melded(view.hand)
    loose = view.hand ^ melds
    if goes_out or count(loose) < 2:
        return best

    # Work out what is the same for every discard.
    limit = view.knock_limit
    late = urgency(view)  # how near the hand is to its end, from 0 to 1
    feeding = feeding_of(view)  # which cards could make melds for the opponent
    wanted = kin(view.opponent_holds)  # the cards that could meld with those the opponent took
    chance_of_an_out = USUAL_UNSEEN / count(view.unseen)  # as a multiple of the usual chance
    knock_out_worth = DISCARD.knock_out_worth * haste(view)  # of an out that allows a knock
    in_sets = melds & ~beside(melds, 1)  # a melded card with no neighbour in its suit is in a set
    lengthening = view.unseen & (run_outs(melds) | same_ranks(in_sets))
    lengthening_outs = coming(lengthening, wanted)
    # Among loose cards alone, the card that `best_discard` returns first is the dearest.
    dearest = best_discard(loose)[0]
    runner_up = best_discard(loose ^ bit(dearest))[0]
    loose_pips = pips(loose)
    is_last_meld = count(loose) <= LAST_MELD

    best_worth = -math.inf
    for card in each(loose & ~bit(view.taken)):
        deadwood = loose_pips - value_of(card)
        # `drop` totals the deadwood that the outs would shed. After any out, I throw my dearest
        # loose card. An out that makes a new meld also melds two loose cards of about its value.
        next_discard = value_of(runner_up if card == dearest else dearest)
        melding = outs(loose ^ bit(card)) & view.unseen
        melding_outs = coming(melding, wanted)
        drop = next_discard * (melding_outs + lengthening_outs) + PAIR_VALUE * pips(melding)

        # After the next discard, my deadwood would still be `over_limit` too high to knock. An out
        # that makes a new meld allows a knock if twice its value covers that excess.
        over_limit = deadwood - next_discard - limit
        knocking = melding if is_last_meld else melding & dearer_than((over_limit - 1) // 2)
        knock_outs = coming(knocking, wanted)
        if over_limit <= 0:
            knock_outs += lengthening_outs

        worth_of_outs = DISCARD.drop_worth * drop + knock_out_worth * knock_outs
        if is_last_meld:
            worth_of_outs += DISCARD.gin_out_worth * melding_outs
        worth = worth_at_once(card, deadwood, limit, late, feeding, DISCARD)
        worth += chance_of_an_out * worth_of_outs
        if worth > best_worth:
            best = card
            best_worth = worth
    return best


def quick_knock(view: View) -> bool:
    """Knock if the discard was chosen for that, or if it is wise with the cards now held."""
    return view.memory[WILL_KNOCK] == 1 or 100 * knock_edge(view, view.hand) > PATIENCE


def coming(cards: int, wanted: int) -> float:
    """Count these cards, where one that the opponent may want counts for less."""
    return count(cards) - WANTED_LOSS * count(cards & wanted)
