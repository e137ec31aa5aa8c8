"""What the opponent's moves say of each card, worked out for whole sets of cards at once."""

from typing import NamedTuple

from gin_sim.simulator.engine.cards import ACES, DECK, Card, Cards, count, same_ranks, turn_suits
from gin_sim.simulator.engine.melds import in_runs, in_sets, meldable
from gin_sim.simulator.engine.view import View
from gin_sim.simulator.jit.decorators import inlined

INTERESTS, FITS, MELDS = 6, 3, 4


class Tells(NamedTuple):
    unseen: Cards
    holds: Cards
    shunned: Cards  # thrown or refused
    thrown_ranks: Cards
    wanted: Cards  # unseen, and could be in a meld with a card that it took
    needed: Cards  # the same, where that card can be in only a set or only a run
    may_fit: Cards  # would lengthen such a meld
    should_fit: Cards
    can_meld: Cards  # with two that it could hold
    in_one: Cards  # of the melds with two that it has shown no dislike of
    in_two: Cards
    in_three: Cards


@inlined
def beside(cards: Cards) -> Cards:
    return (cards << 1 | cards >> 1) & DECK


@inlined
def up_to_value(value: int) -> Cards:
    """The cards that count for at most this."""
    return DECK if value >= 10 else ACES * ((1 << max(value, 0)) - 1)


@inlined
def outs(cards: Cards) -> Cards:
    """The other cards that would make or lengthen a meld among these."""
    above, below = cards << 1, cards >> 1
    runs = above & below | above & cards << 2 | below & cards >> 2
    sets = same_ranks(cards & (turn_suits(cards, 1) | turn_suits(cards, 2)))
    return (runs | sets) & DECK & ~cards


@inlined
def with_an_out(cards: Cards, live: Cards) -> Cards:
    """Those of the cards that one of the `live` would meld."""
    pairs = cards & (turn_suits(cards, 1) | turn_suits(cards, 2) | turn_suits(cards, 3))
    above, below = cards << 1, cards >> 1
    middles = live & above & below | cards & (above & live >> 1 | below & live << 1)
    return pairs & same_ranks(live) | cards & (middles | beside(middles))


@inlined
def ways_to_meld(card: Card, cards: Cards) -> int:
    """How many pairs of these cards make a meld with this one: 0 to 6."""
    alone = 1 << card
    mates, with_it = count(cards & ACES << (card & 15) & ~alone), cards | alone
    middles = with_it & with_it << 1 & with_it >> 1
    return mates * (mates - 1) // 2 + count(middles & (alone | alone << 1 | alone >> 1))


@inlined
def _runs_through(taken: Cards, possible: Cards) -> Cards:
    middles = possible & possible << 1 & possible >> 1 & (taken | beside(taken))
    return middles | beside(middles)


@inlined
def _in_melds_with(for_sets: Cards, for_runs: Cards) -> tuple[Cards, Cards, Cards]:
    """The cards that pairs of these would meld in at least one way, two ways and three."""
    above, below = for_runs << 1, for_runs >> 1
    top, middle, bottom = above & for_runs << 2, above & below, below & for_runs >> 2
    one_run, two_runs = top | middle | bottom, top & middle | bottom & middle
    second, third = turn_suits(for_sets, 1), turn_suits(for_sets, 2)
    fourth = turn_suits(for_sets, 3)
    one_set, three_sets = second & third | fourth & (second | third), second & third & fourth
    return (
        one_run | one_set,
        two_runs | one_run & one_set | three_sets,
        top & bottom | two_runs & one_set | three_sets,
    )


@inlined
def read_opponent(view: View) -> Tells:
    unseen, holds, threw = view.unseen & DECK, view.opponent_holds & DECK, view.opponent_threw
    possible = unseen | holds
    for_sets, for_runs = holds & in_sets(possible), holds & in_runs(possible)
    # Two taken cards of a rank are in a set, and two that are close in a suit are in a run.
    paired = for_sets & (turn_suits(holds, 1) | turn_suits(holds, 2) | turn_suits(holds, 3))
    close = for_runs & (beside(holds) | holds << 2 | holds >> 2)
    sets, runs = same_ranks(for_sets & ~close), _runs_through(for_runs & ~paired, possible)
    sure_sets = same_ranks(for_sets & ~for_runs | paired)
    sure_runs = _runs_through(for_runs & ~for_sets | close, possible)
    wanted, shunned = unseen & (sets | runs | sure_sets | sure_runs), threw | view.opponent_refused
    in_one, in_two, in_three = _in_melds_with(
        unseen & ~same_ranks(shunned) | holds | wanted, unseen & ~beside(threw) | holds | wanted
    )
    return Tells(
        unseen,
        holds,
        shunned,
        same_ranks(threw),
        wanted,
        unseen & (sure_sets | sure_runs),
        sets | beside(runs) | sure_sets | beside(sure_runs),
        sure_sets | beside(sure_runs),
        meldable(possible),
        in_one,
        in_two,
        in_three,
    )


@inlined
def interest(reading: Tells, card: Card) -> int:
    """How likely the opponent is to hold or keep an unseen card, from 0 to 5."""
    plain = (reading.can_meld >> card & 1) + (reading.in_one >> card & 1)
    plain += reading.in_two >> card & 1
    return max(plain, 4 * (reading.wanted >> card & 1) + (reading.needed >> card & 1))


@inlined
def fit(reading: Tells, card: Card) -> int:
    """How likely a card of mine is to lengthen one of its melds, from 0 to 2."""
    return (reading.may_fit >> card & 1) + (reading.should_fit >> card & 1)


@inlined
def likely_melds(reading: Tells, card: Card) -> int:
    """The melds, up to 3, that a card of mine could well make for it."""
    some = (reading.in_one >> card & 1) + (reading.in_two >> card & 1)
    return some + (reading.in_three >> card & 1)
