"""What the opponent's moves say of each card, worked out for whole sets of cards at once.

A set of cards is a word with bit 16 * suit + rank for each card. So `cards << 1` are the cards one
rank above these in their suits, `cards >> 1` those one rank below, and `turn_suits` moves every
card on to another suit. `cards >> card & 1` is 1 if the set has the card, and else 0. A run of
three is often marked by its *middle* card.
"""

from typing import NamedTuple

from gin_sim.simulator.engine.cards import ACES, DECK, Card, Cards, count, same_ranks, turn_suits
from gin_sim.simulator.engine.melds import in_runs, in_sets, meldable
from gin_sim.simulator.engine.view import View
from gin_sim.simulator.jit.decorators import inlined

# How many answers each of `interest`, `fit` and `likely_melds` can give.
INTERESTS = 6
FITS = 3
MELDS = 4


class Tells(NamedTuple):
    """Sets of cards, by what they may mean to the opponent."""

    unseen: Cards
    holds: Cards  # it took them from the pile, and still has them
    shunned: Cards  # it threw or refused them
    thrown_ranks: Cards  # of a rank that it threw
    wanted: Cards  # unseen, and could be in a meld with a card that it took
    needed: Cards  # the same, where that card can be in only a set or only a run
    may_fit: Cards  # would lengthen a meld that it may have round a card that it took
    should_fit: Cards  # the same, where that card can be in only a set or only a run
    can_meld: Cards  # with two cards that it could hold
    # These meld with pairs of cards that it has shown no dislike of, in at least so many ways.
    in_one: Cards
    in_two: Cards
    in_three: Cards


@inlined
def beside(cards: Cards) -> Cards:
    """Return the cards that are one rank above or below any of these, in its suit."""
    return (cards << 1 | cards >> 1) & DECK


@inlined
def up_to_value(value: int) -> Cards:
    """Return the cards that count for at most this."""
    if value >= 10:
        return DECK
    low_clubs = (1 << max(value, 0)) - 1
    return ACES * low_clubs  # which repeats them in every suit


@inlined
def outs(cards: Cards) -> Cards:
    """Return the other cards that would make or lengthen a meld among these."""
    above = cards << 1
    below = cards >> 1
    in_a_gap = above & below
    on_top_of_two = above & (cards << 2)
    under_two = below & (cards >> 2)
    # Of any two suits, one is a step or two on from the other.
    paired = cards & (turn_suits(cards, 1) | turn_suits(cards, 2))
    return (in_a_gap | on_top_of_two | under_two | same_ranks(paired)) & DECK & ~cards


@inlined
def with_an_out(cards: Cards, live: Cards) -> Cards:
    """Return those of the cards that would be in a meld, given one more from among the `live`."""
    paired = cards & (turn_suits(cards, 1) | turn_suits(cards, 2) | turn_suits(cards, 3))
    for_sets = paired & same_ranks(live)

    above = cards << 1
    below = cards >> 1
    # The middles of the runs that lack only a live card: the middle itself, the top or the bottom.
    lack_middle = live & above & below
    lack_top = above & (live >> 1)
    lack_bottom = below & (live << 1)
    middles = lack_middle | (cards & (lack_top | lack_bottom))
    for_runs = cards & (middles | beside(middles))
    return for_sets | for_runs


@inlined
def ways_to_meld(card: Card, cards: Cards) -> int:
    """Count the pairs of these cards that make a meld with this one: 0 to 6."""
    alone = 1 << card
    its_rank = ACES << (card & 15)
    mates = count(cards & its_rank & ~alone)
    sets = mates * (mates - 1) // 2

    with_card = cards | alone
    middles = with_card & (with_card << 1) & (with_card >> 1)
    runs = count(middles & (alone | alone << 1 | alone >> 1))
    return sets + runs


@inlined
def _runs_through(taken: Cards, possible: Cards) -> Cards:
    """Return the cards of every run of three `possible` cards that has one of those `taken`."""
    all_middles = possible & (possible << 1) & (possible >> 1)
    middles = all_middles & (taken | beside(taken))
    return middles | beside(middles)


@inlined
def _in_melds_with(for_sets: Cards, for_runs: Cards) -> tuple[Cards, Cards, Cards]:
    """Return three sets: the cards that meld in at least one way, in two ways, and in three.

    A *way* is a pair of `for_sets` that makes a set with the card, or a pair of `for_runs` that
    makes a run with it.
    """
    above = for_runs << 1
    below = for_runs >> 1
    as_top = above & (for_runs << 2)
    as_middle = above & below
    as_bottom = below & (for_runs >> 2)
    one_run = as_top | as_middle | as_bottom
    two_runs = (as_top & as_middle) | (as_bottom & as_middle)
    three_runs = as_top & as_bottom  # such a card has both neighbours, so it is a middle too

    # A card's *mates* are the three others of its rank. Each line marks the cards for which one
    # particular mate is in `for_sets`. Two mates make one pair, and three mates make three pairs.
    first_mate = turn_suits(for_sets, 1)
    second_mate = turn_suits(for_sets, 2)
    third_mate = turn_suits(for_sets, 3)
    one_set = (first_mate & second_mate) | (third_mate & (first_mate | second_mate))
    three_sets = first_mate & second_mate & third_mate

    one_way = one_run | one_set
    two_ways = two_runs | (one_run & one_set) | three_sets
    three_ways = three_runs | (two_runs & one_set) | three_sets
    return one_way, two_ways, three_ways


@inlined
def read_opponent(view: View) -> Tells:
    """Work out the tells, on the assumption that the opponent takes only cards that it melds."""
    unseen = view.unseen & DECK
    holds = view.opponent_holds & DECK
    threw = view.opponent_threw
    shunned = threw | view.opponent_refused
    possible = unseen | holds

    # Sort the cards that the opponent took by the kind of meld that they can be in.
    for_sets = holds & in_sets(possible)
    for_runs = holds & in_runs(possible)
    # Assume that two taken cards of a rank are in a set, and that two within two ranks of each
    # other in a suit are in a run.
    paired = for_sets & (turn_suits(holds, 1) | turn_suits(holds, 2) | turn_suits(holds, 3))
    close = for_runs & (beside(holds) | holds << 2 | holds >> 2)

    # Widen the taken cards to all the cards that could share their melds. A meld is *sure* if its
    # taken card can be in no other kind of meld, or is `paired` or `close`.
    # A card that is assumed to be in a run suggests no set, and one in a set suggests no run.
    maybe_sets = same_ranks(for_sets & ~close)
    maybe_runs = _runs_through(for_runs & ~paired, possible)
    sure_sets = same_ranks((for_sets & ~for_runs) | paired)
    sure_runs = _runs_through((for_runs & ~for_sets) | close, possible)
    # A card that is both `paired` and `close` suggests neither "maybe", so the sure melds are
    # added here and in `may_fit`.
    wanted = unseen & (maybe_sets | maybe_runs | sure_sets | sure_runs)

    # The opponent is unlikely to collect a rank that it shunned, or the neighbours of its discards.
    liked_for_sets = (unseen & ~same_ranks(shunned)) | holds | wanted
    liked_for_runs = (unseen & ~beside(threw)) | holds | wanted
    in_one, in_two, in_three = _in_melds_with(liked_for_sets, liked_for_runs)
    return Tells(
        unseen=unseen,
        holds=holds,
        shunned=shunned,
        thrown_ranks=same_ranks(threw),
        wanted=wanted,
        needed=unseen & (sure_sets | sure_runs),
        # A set is lengthened by a card of its own rank, and a run by a card beside it.
        may_fit=maybe_sets | beside(maybe_runs) | sure_sets | beside(sure_runs),
        should_fit=sure_sets | beside(sure_runs),
        can_meld=meldable(possible),
        in_one=in_one,
        in_two=in_two,
        in_three=in_three,
    )


@inlined
def interest(tells: Tells, card: Card) -> int:
    """Grade how likely the opponent is to hold or keep an unseen card.

    It is 0 to 3 by the melds that the card could be in, 4 if it is wanted, and 5 if it is needed.
    """
    by_melds = (tells.can_meld >> card & 1) + (tells.in_one >> card & 1)
    by_melds += tells.in_two >> card & 1
    by_takes = 4 * (tells.wanted >> card & 1) + (tells.needed >> card & 1)
    return max(by_melds, by_takes)


@inlined
def fit(tells: Tells, card: Card) -> int:
    """Grade how likely a card of mine is to lengthen one of the opponent's melds, from 0 to 2."""
    return (tells.may_fit >> card & 1) + (tells.should_fit >> card & 1)


@inlined
def likely_melds(tells: Tells, card: Card) -> int:
    """Count the melds, up to 3, that a card of mine could well make for the opponent."""
    up_to_two = (tells.in_one >> card & 1) + (tells.in_two >> card & 1)
    return up_to_two + (tells.in_three >> card & 1)
