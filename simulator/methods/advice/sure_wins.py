"""Prove that going out wins the game, whatever the hidden cards are. No deal is imagined.

The proof tries every choice of melds that the opponent could hold, and fills the rest of its hand
with the cheapest cards that it could have. A set of cards is a word with a bit for each card.
"""

import math
from collections.abc import Iterator

from gin_sim.simulator.engine.cards import ACES, HAND_SIZE, Card, Cards, each
from gin_sim.simulator.engine.melds import deadwood, in_runs, total_value
from gin_sim.simulator.engine.showdown import fitting, knockers_sets
from gin_sim.simulator.methods.advice.lines import Line
from gin_sim.simulator.methods.advice.position import Position

SUITS = 4
RANKS = 13
RUN_LENGTHS = (3, 4, 5)  # A longer run can be split into runs of these lengths.


def _all_melds() -> list[Cards]:
    """List every run and every set. Card number 16 * suit + rank has the bit of that number."""
    melds = []
    for length in RUN_LENGTHS:
        from_ace_of_clubs = (1 << length) - 1
        last_start = RANKS - length  # The run that starts at this rank ends with the king.
        for suit in range(SUITS):
            for lowest_rank in range(last_start + 1):
                melds.append(from_ace_of_clubs << (16 * suit + lowest_rank))
    for rank in range(RANKS):
        all_four = ACES << rank
        melds += [all_four ^ (1 << left_out) for left_out in each(all_four)]
        melds.append(all_four)
    return melds


MELDS = _all_melds()


def deadwoods(holds: Cards, unseen: Cards, laid_off: Cards) -> Iterator[int]:
    """Yield the least deadwood of a partly hidden hand, for each choice of melds that it allows.

    The hand has all of `holds`, and the rest of its ten cards are among the `unseen`. A card in
    `laid_off` adds no deadwood.
    """
    possible = holds | unseen
    # A card's cost is the deadwood that it adds if it is not melded.
    cost = {card: total_value((1 << card) & ~laid_off) for card in each(possible)}

    def held_then_cheapest(card: Card) -> tuple[bool, int]:
        is_optional = not holds >> card & 1
        return is_optional, cost[card]

    # The places outside the melds are filled in this order: first with the cards that the hand is
    # known to hold, and then with the cheapest of the others.
    fillers = sorted(cost, key=held_then_cheapest)

    def with_melds(melded: Cards, untried: list[Cards]) -> Iterator[int]:
        """Yield the deadwood with just these cards melded, and then with each further meld."""
        loose = [card for card in fillers if not melded >> card & 1]
        room = HAND_SIZE - melded.bit_count()
        yield sum(cost[card] for card in loose[:room])
        for place, meld in enumerate(untried):
            overlaps = meld & melded
            fits_in_hand = (melded | meld | holds).bit_count() <= HAND_SIZE
            if fits_in_hand and not overlaps:
                yield from with_melds(melded | meld, untried[place + 1 :])

    possible_melds = [meld for meld in MELDS if meld & possible == meld]
    return with_melds(0, possible_melds)


def is_sure_win(position: Position, line: Line) -> bool:
    """Say whether a line that knocks or goes gin reaches the target against every hidden hand."""
    view = position.view
    # The view may fill the place of a forgotten card with an unseen one, which proves nothing.
    holds = int(view.opponent_holds & ~position.unseen)
    to_go = int(view.rules.target - view.scores[view.seat])
    needed = math.ceil(to_go / int(view.multiplier))
    if line.ending == "gin":
        return _gin_scores(needed, position, line.kept, holds)
    return _knock_scores(needed, position, line.kept, holds)


def _gin_scores(needed: int, position: Position, kept: Cards, holds: Cards) -> bool:
    """Say whether gin is sure to score the points needed. Nothing is laid off against it."""
    view = position.view
    is_big = kept.bit_count() > HAND_SIZE
    bonus = view.rules.big_gin_bonus if is_big else view.rules.gin_bonus
    least_possible = 1 if view.opponent_threw else 0  # once it has moved, it holds no gin itself
    too_little = range(least_possible, needed - bonus)
    if not too_little:
        return True
    return not any(theirs in too_little for theirs in deadwoods(holds, position.unseen, 0))


def _knock_scores(needed: int, position: Position, kept: Cards, holds: Cards) -> bool:
    """Say whether a knock is sure to score the points needed, if all that may fit is laid off."""
    sets = knockers_sets(kept)
    runs = in_runs(kept ^ sets)
    laid_off = fitting(holds | position.unseen, sets, runs)
    enough = deadwood(kept) + needed
    return all(theirs >= enough for theirs in deadwoods(holds, position.unseen, laid_off))
