"""Which cards go with which, worked out for a whole set of cards at once."""

from gin_sim import DECK, bit, count, each, same_ranks, value_of

ACES = same_ranks(1)
ONES, TWOS, FOURS, EIGHTS = (
    sum(bit(card) for card in each(DECK) if value_of(card) & place) for place in (1, 2, 4, 8)
)


def pips(cards: int) -> int:
    """`total_value` without its loop, for code that runs millions of times."""
    return (
        count(cards & ONES)
        + 2 * count(cards & TWOS)
        + 4 * count(cards & FOURS)
        + 8 * count(cards & EIGHTS)
    )


def dearer_than(value: int) -> int:
    """The cards that count for more than this."""
    return DECK & ~(ACES * ((1 << max(value, 0)) - 1)) if value < 10 else 0


def next_suits(cards: int, places: int) -> int:
    """Every card moved up by one to three suits, spades going round to clubs."""
    staying = (1 << 64 - 16 * places) - 1
    return (cards & staying) << 16 * places | cards >> 64 - 16 * places


def beside(cards: int, gap: int) -> int:
    """The cards that lie `gap` ranks above or below one of these, in its suit."""
    return (cards << gap | cards >> gap) & DECK


def run_outs(cards: int) -> int:
    """The cards that make a run with two of these."""
    above, below = cards << 1, cards >> 1
    return (above & below | above & cards << 2 | below & cards >> 2) & DECK


def set_outs(cards: int) -> int:
    """All four cards of every rank of which there are two here."""
    return same_ranks(cards & (next_suits(cards, 1) | next_suits(cards, 2)))


def outs(cards: int) -> int:
    """The other cards that would make or lengthen a meld among these."""
    return (run_outs(cards) | set_outs(cards)) & ~cards


def kin(cards: int) -> int:
    """The cards that could share a three-card meld with one of these."""
    return same_ranks(cards) | beside(cards, 1) | beside(cards, 2)


def ways_to_meld(card: int, cards: int) -> int:
    """How many pairs of these cards make a meld with this one."""
    alone = bit(card)
    others, with_it = count(cards & same_ranks(alone) & ~alone), cards | alone
    middles = with_it & with_it << 1 & with_it >> 1
    return others * (others - 1) // 2 + count(middles & (alone | beside(alone, 1)))


def needed_by(out: int, cards: int) -> int:
    """Those of the cards without which this out would meld no longer."""
    alone = bit(out)
    mates = cards & same_ranks(alone)
    needed = DECK if count(mates) < 2 else mates * (count(mates) == 2)
    for pair in (alone >> 2 | alone >> 1, alone >> 1 | alone << 1, alone << 1 | alone << 2):
        needed &= pair if count(cards & pair) == 2 else DECK
    return needed
