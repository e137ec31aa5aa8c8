"""Which cards go with which, worked out for a whole set of cards at once.

A set of cards is a word with bit 16 * suit + rank for each card. So `cards << 1` are the cards one
rank above these in their suits, and `cards >> 1` those one rank below.
"""

from gin_sim import DECK, bit, count, each, same_ranks, value_of


def _with_binary_digit(digit: int) -> int:
    """Return the cards whose value has this digit, when it is written in binary."""
    return sum(bit(card) for card in each(DECK) if value_of(card) & digit)


ACES = same_ranks(1)
ONES = _with_binary_digit(1)
TWOS = _with_binary_digit(2)
FOURS = _with_binary_digit(4)
EIGHTS = _with_binary_digit(8)


def pips(cards: int) -> int:
    """Return `total_value` without its loop, for code that runs millions of times."""
    return (
        count(cards & ONES)
        + 2 * count(cards & TWOS)
        + 4 * count(cards & FOURS)
        + 8 * count(cards & EIGHTS)
    )


def dearer_than(value: int) -> int:
    """Return the cards that count for more than this."""
    if value >= 10:
        return 0
    cheap_clubs = (1 << max(value, 0)) - 1
    return DECK & ~(ACES * cheap_clubs)  # the product repeats them in every suit


def next_suits(cards: int, places: int) -> int:
    """Return every card moved up by one to three suits, with spades going round to clubs."""
    shift = 16 * places
    low_suits = (1 << (64 - shift)) - 1  # which do not go round
    return ((cards & low_suits) << shift) | (cards >> (64 - shift))


def beside(cards: int, gap: int) -> int:
    """Return the cards that lie `gap` ranks above or below one of these, in its suit."""
    return (cards << gap | cards >> gap) & DECK


def run_outs(cards: int) -> int:
    """Return the cards that make a run with two of these."""
    above = cards << 1
    below = cards >> 1
    in_a_gap = above & below
    on_top_of_two = above & (cards << 2)
    under_two = below & (cards >> 2)
    return (in_a_gap | on_top_of_two | under_two) & DECK


def set_outs(cards: int) -> int:
    """Return all four cards of every rank of which there are two here."""
    # Of any two suits, one is a step or two on from the other.
    return same_ranks(cards & (next_suits(cards, 1) | next_suits(cards, 2)))


def outs(cards: int) -> int:
    """Return the other cards that would make or lengthen a meld among these."""
    return (run_outs(cards) | set_outs(cards)) & ~cards


def kin(cards: int) -> int:
    """Return the cards that could share a three-card meld with one of these."""
    return same_ranks(cards) | beside(cards, 1) | beside(cards, 2)


def ways_to_meld(card: int, cards: int) -> int:
    """Count the pairs of these cards that make a meld with this one."""
    alone = bit(card)
    mates = count(cards & same_ranks(alone) & ~alone)
    sets = mates * (mates - 1) // 2

    with_card = cards | alone
    middles = with_card & (with_card << 1) & (with_card >> 1)  # of the runs of three
    runs = count(middles & (alone | beside(alone, 1)))
    return sets + runs


def needed_by(out: int, cards: int) -> int:
    """Return the cards that `out` cannot meld without. It must make some meld with `cards`.

    A card is needed if it is in every pair of `cards` that makes a meld with `out`. So the result
    starts as the whole deck, and each such pair narrows it.
    """
    alone = bit(out)
    mates = cards & same_ranks(alone)
    needed = DECK
    if count(mates) >= 2:
        needed = mates if count(mates) == 2 else 0  # of three mates, any one can be spared
    two_below = alone >> 2 | alone >> 1
    either_side = alone >> 1 | alone << 1
    two_above = alone << 1 | alone << 2
    for pair in (two_below, either_side, two_above):
        is_held = count(cards & pair) == 2  # never true of a pair that runs past an ace or a king
        needed &= pair if is_held else DECK
    return needed
