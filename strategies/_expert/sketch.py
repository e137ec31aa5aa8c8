"""`expert` at three times the speed, for imagined hands: its outs are counted, not tried."""

import math

from gin_sim import View, best_discard, bit, count, each, melded, same_ranks, value_of

from .knock_edge import PATIENCE, knock_edge
from .outs import beside, dearer_than, kin, outs, pips, run_outs
from .reads import feeding_of, urgency
from .worths import DISCARD, haste, worth_at_once

WILL_KNOCK = 0  # the slot of memory that saves weighing a knock twice


def quick_discard(view: View) -> int:
    best, most = view.best_discard, -math.inf
    goes_out = view.deadwood == 0 or (
        view.deadwood <= view.knock_limit
        and 100 * knock_edge(view, view.hand ^ bit(best)) > PATIENCE
    )
    view.memory[WILL_KNOCK] = goes_out
    melds = melded(view.hand)
    loose = view.hand ^ melds
    if goes_out or count(loose) < 2:
        return best

    wanted, limit = kin(view.opponent_holds), view.knock_limit
    reach, knock_out_worth = 32 / count(view.unseen), DISCARD.knock_out_worth * haste(view)
    lengthening = view.unseen & (run_outs(melds) | same_ranks(melds & ~beside(melds, 1)))
    dearest, total = best_discard(loose)[0], pips(loose)
    runner_up = best_discard(loose ^ bit(dearest))[0]
    feeding, late = feeding_of(view), urgency(view)
    last_meld = count(loose) <= 4  # one more meld and a discard leave nothing loose
    for card in each(loose & ~bit(view.taken)):
        # After any out, the dearest card goes. An out that makes a meld also sheds two like itself.
        left, shed = total - value_of(card), value_of(runner_up if card == dearest else dearest)
        making, excess = outs(loose ^ bit(card)) & view.unseen, left - shed - limit
        knocking = making if last_meld else making & dearer_than((excess - 1) // 2)
        makes, lengthens = coming(making, wanted), coming(lengthening, wanted)
        worth = worth_at_once(card, left, limit, late, feeding, DISCARD) + reach * (
            DISCARD.drop_worth * (shed * (makes + lengthens) + 1.8 * pips(making))
            + knock_out_worth * (coming(knocking, wanted) + lengthens * (excess <= 0))
            + DISCARD.gin_out_worth * makes * last_meld
        )
        if worth > most:
            best, most = card, worth
    return best


def quick_knock(view: View) -> bool:
    return view.memory[WILL_KNOCK] == 1 or 100 * knock_edge(view, view.hand) > PATIENCE


def coming(cards: int, wanted: int) -> float:
    """How many cards these are, when one that the opponent wants is only half."""
    return count(cards) - 0.5 * count(cards & wanted)
