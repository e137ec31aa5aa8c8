"""Describe to the network the position that a candidate move would leave.

`add_feature(sink, grid, *indices)` switches on one cell of a grid of features, which rows.py lists.
A count is capped to fit its axis, and a large number is first sorted into a *band*. "I" am the
player whose view it is. A set of cards is a word with bit 16 * suit + rank for each card, and
`cards >> card & 1` is 1 if it has the card.

My *loose* cards are those outside my melds, and an *out* is a card that would meld with mine. A
card's *mates* are the others of its rank. The *tells* sort the cards by what they may mean to the
opponent: `interest` grades its liking for an unseen card, `fit` how likely a card of mine is to
lengthen one of its melds, and `likely_melds` counts the new melds that mine could make for it.
`tells.holds` are the cards that the opponent took from the pile and still has. A *dear* card counts
for many points. A number that caps a count is the last index of that axis in rows.py.
"""

from enum import IntEnum

from gin_sim.simulator.engine.cards import (
    ACES,
    DECK,
    NO_CARD,
    Card,
    Cards,
    bit,
    count,
    each,
    same_ranks,
    value_of,
)
from gin_sim.simulator.engine.melds import (
    best_sets,
    deadwood_after_runs,
    discard_and_deadwood,
    in_runs,
)
from gin_sim.simulator.engine.rules import MOST_DEADWOOD_TO_KNOCK, STOCK_FLOOR
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.jit.decorators import inlined
from gin_sim.simulator.network import rows
from gin_sim.simulator.network.layers import Sink, add_feature
from gin_sim.simulator.network.patterns import own_pattern, their_pattern
from gin_sim.simulator.network.rows import band, small_band
from gin_sim.simulator.network.setting import to_go_band
from gin_sim.simulator.network.tells import (
    INTERESTS,
    Tells,
    beside,
    fit,
    interest,
    likely_melds,
    outs,
    up_to_value,
    ways_to_meld,
    with_an_out,
)

REACH = (6, 5, 4, 4, 3, 1)  # how likely an out is to come my way, by the opponent's interest in it
USUAL_REACH = 4  # for a card whose interest is not worked out
NEAR_SHOWDOWN = 14  # with more deadwood than this, layoffs are not described
LAST_DISCARD = 2  # the cell of rows.ENDS that follows the two for passing the upcard


class Kind(IntEnum):
    """The network values three kinds of candidate move, each by the position just after it."""

    WAIT = 0  # I have discarded, and play on
    BLIND = 1  # I have left the top discard
    KNOCK = 2


@inlined
def describe_candidate(
    sink: Sink, view: View, tells: Tells, kind: int, kept: Cards, thrown: Card
) -> None:
    """Add the features of keeping these ten cards, by a move of this `Kind`.

    For a blind move, `thrown` is NO_CARD, whose `bit` is the empty set.
    """
    sets = best_sets(kept)
    runs = in_runs(kept ^ sets)
    deadwood = deadwood_after_runs(kept ^ sets)
    loose = kept ^ sets ^ runs
    stage = band(rows.STAGE_OF, view.turn)
    # The *openings* are the cards that the opponent may have, and could lay off on my melds.
    lengthening = (same_ranks(sets) | beside(runs)) & DECK
    openings = lengthening & (tells.unseen | tells.holds)

    add_feature(sink, rows.STOCK, kind, band(rows.STOCK_OF, view.stock_size))
    add_feature(sink, rows.DEADWOOD, kind, small_band(rows.PIPS_OF, deadwood))
    add_feature(sink, rows.WITHIN_LIMIT, kind, stage, int(deadwood <= view.knock_limit))
    add_feature(sink, rows.LOOSE_CARDS, kind, count(loose))
    add_feature(sink, rows.OPENINGS, kind, min(count(openings), 6))
    if deadwood <= NEAR_SHOWDOWN:
        _describe_showdown(sink, tells, kind, loose, openings, deadwood)
    if kind == Kind.KNOCK:
        # A knock scores the opponent's deadwood less mine. So this knock wins the game if the
        # opponent's deadwood is at least the points that I still need, plus my own deadwood.
        winning_deadwood_band = to_go_band(view, view.seat, deadwood)
        add_feature(sink, rows.TO_WIN, winning_deadwood_band)
        return

    # The hand goes on. An opponent that knocks with the most deadwood allowed scores my deadwood
    # less that most. So the feature is the points that it would still need after such a knock.
    cushion = MOST_DEADWOOD_TO_KNOCK - deadwood
    add_feature(sink, rows.TO_LOSE, to_go_band(view, view.opponent, cushion))
    is_blind = int(kind == Kind.BLIND)
    dearest = _describe_loose(sink, tells, loose, sets | runs)
    _describe_outs(
        sink,
        view,
        tells,
        is_blind=is_blind,
        kept=kept,
        thrown=bit(thrown),
        lengthening=lengthening,
        deadwood=deadwood,
        dearest=dearest,
    )
    shown = kept & _seen_taken(view)
    has_shown_loose = int((shown & loose) != 0)
    add_feature(sink, rows.KNOWN, min(count(shown), 3), has_shown_loose)
    if not is_blind:
        _describe_thrown(sink, tells, stage, thrown)
        if view.stock_size == STOCK_FLOOR and view.rules.last_discard:
            add_feature(sink, rows.ENDS, LAST_DISCARD)
    elif view.phase == Phase.OFFER:
        # I pass the first upcard, which is cell 0 for the first player and cell 1 for the dealer.
        passing_cell = int(view.dealer == view.seat)
        add_feature(sink, rows.ENDS, passing_cell)


@inlined
def _seen_taken(view: View) -> Cards:
    """Return the cards that I took from the pile, with the one on offer in case I take it."""
    return view.own_took | bit(view.top_discard)


@inlined
def _describe_showdown(
    sink: Sink, tells: Tells, kind: int, loose: Cards, openings: Cards, deadwood: int
) -> None:
    """Add what could be laid off: the opponent's cards on my melds, and my cards on its melds."""
    is_knock = int(kind == Kind.KNOCK)
    for card in each(openings):
        is_held = tells.holds >> card & 1
        grade = INTERESTS if is_held else interest(tells, card)  # a held card is above every grade
        add_feature(sink, rows.OPENING, is_knock, value_of(card) - 1, grade)
    # My deadwood is counted twice: without the cards that may fit the opponent's melds (`is_sure`
    # is 0), and without only those that should fit (1). Loose cards have no runs, so
    # `deadwood_after_runs` gives their total value.
    for is_sure, fitting in enumerate((tells.may_fit, tells.should_fit)):
        after_layoffs = deadwood - deadwood_after_runs(loose & fitting)
        deadwood_band = small_band(rows.PIPS_OF, after_layoffs)
        add_feature(sink, rows.AFTER_LAYOFFS, kind, is_sure, deadwood_band)
    if is_knock:
        for card in each(loose):
            melds_joined = min(likely_melds(tells, card), 2)
            add_feature(sink, rows.KNOCK_CARD, value_of(card) - 1, fit(tells, card), melds_joined)


@inlined
def _describe_loose(sink: Sink, tells: Tells, loose: Cards, melds: Cards) -> int:
    """Add each loose card's chances to meld, and its danger as a discard.

    Return the value of the dearest loose card.
    """
    dearest = 0
    for card in each(loose):
        value = value_of(card) - 1  # from 0, as an index
        mates = (ACES << (card & 15)) & ~(1 << card)
        has_loose_mate = int((mates & loose) != 0)
        has_melded_mate = int((mates & melds) != 0)
        unseen_mates = count(mates & tells.unseen)
        add_feature(sink, rows.SET_MATES, value, has_loose_mate, has_melded_mate, unseen_mates)
        neighbours = own_pattern(card, tells.unseen, loose, melds)  # how they lie, in its suit
        add_feature(sink, rows.RUN_MATES, value // 2, neighbours)  # two values share each cell
        add_feature(sink, rows.FEEDS, value, fit(tells, card), likely_melds(tells, card))
        dearest = max(dearest, value + 1)

    lone = loose & ~with_an_out(loose, tells.unseen)  # no unseen card would meld these
    # A safe card would neither lengthen a meld of the opponent's nor make it a likely new one.
    safe_to_throw = loose & ~(tells.may_fit | tells.in_one)
    add_feature(sink, rows.LONE_CARDS, min(count(lone), 6), min(count(safe_to_throw), 5))
    add_feature(sink, rows.LONE_PIPS, small_band(rows.PIPS_OF, deadwood_after_runs(lone)))
    return dearest


@inlined
def _describe_outs(
    sink: Sink,
    view: View,
    tells: Tells,
    is_blind: int,
    kept: Cards,
    thrown: Cards,
    lengthening: Cards,
    deadwood: int,
    dearest: int,
) -> None:
    """Add what each unseen out would do for the ten cards kept, and then the totals of them all.

    In the totals, an out counts by its REACH. `lengthening` are the cards that would lengthen one
    of my melds, and `dearest` is the value of my dearest loose card.
    """
    live_outs = outs(kept) & tells.unseen
    # An out is *exposed* if it goes with a card that the opponent saw me take, so the opponent may
    # hold it back. It is *baited* if it goes with a discard of mine, so it looks safe to throw.
    shown = kept & _seen_taken(view)
    exposed = same_ranks(shown) | beside(shown)
    my_discards = view.own_threw | thrown
    baited = same_ranks(my_discards) | beside(my_discards)

    # A low card that melds nothing can still allow a knock, by replacing my dearest loose card.
    # `to_knock`, `to_gin` and `to_meld` total the reach of the cards that would let me do each.
    low_enough = up_to_value(view.knock_limit - deadwood + dearest)
    to_knock = USUAL_REACH * count(tells.unseen & ~live_outs & low_enough)
    to_gin = 0
    to_meld = 0
    promise = 0  # the deadwood that the outs would shed
    for card in each(live_outs):
        _, after = discard_and_deadwood(kept | (1 << card), NO_CARD)
        drop = deadwood - after
        grade = interest(tells, card)
        add_feature(sink, rows.OUT_LEAVES, small_band(rows.PIPS_OF, after), grade)
        add_feature(sink, rows.OUT_DROPS, small_band(rows.DROP_OF, drop), grade)
        lengthens = lengthening >> card & 1
        is_baited = baited >> card & 1
        is_exposed = exposed >> card & 1
        signal = max(is_baited, 2 * is_exposed)  # 2 if exposed, 1 if only baited, and else 0
        add_feature(sink, rows.OUT_IS, value_of(card) - 1, grade, lengthens, signal)

        reach = REACH[grade]
        to_meld += reach
        promise += reach * drop
        to_knock += reach if after <= view.knock_limit else 0
        to_gin += reach if after == 0 else 0

    add_feature(sink, rows.OUTS, is_blind, band(rows.CHANCES_OF, to_meld))
    add_feature(sink, rows.KNOCK_OUTS, is_blind, band(rows.CHANCES_OF, to_knock))
    add_feature(sink, rows.GIN_OUTS, is_blind, band(rows.CHANCES_OF, to_gin))
    add_feature(sink, rows.PROMISE, is_blind, band(rows.PROMISE_OF, promise // 2))
    add_feature(sink, rows.LESS_DEAREST, small_band(rows.PIPS_OF, deadwood - dearest))


@inlined
def _describe_thrown(sink: Sink, tells: Tells, stage: int, card: Card) -> None:
    """Add what the opponent could do with my discard, at this stage of the hand."""
    value = value_of(card) - 1  # from 0, as an index
    mates = (ACES << (card & 15)) & ~(1 << card)
    mates_held = min(count(mates & tells.holds), 2)
    mates_unseen = count(mates & tells.unseen)
    # `dislike` is 2 if the opponent has thrown a card of this rank, and 1 if it only refused one.
    dislike = int((mates & tells.shunned) != 0) + (tells.thrown_ranks >> card & 1)
    is_late = int(stage > 1)  # the stages count from 0, so the first two are early
    add_feature(sink, rows.THROWN_SET, mates_held, mates_unseen, dislike, is_late)
    neighbours = their_pattern(tells, card)  # how they lie for the opponent, in the card's suit
    add_feature(sink, rows.THROWN_RUN, neighbours)

    fits = fit(tells, card)
    melds_made = likely_melds(tells, card)
    add_feature(sink, rows.THROWN_DANGER, stage, fits, melds_made)
    add_feature(sink, rows.THROWN_FEEDS, value, fits, melds_made)
    add_feature(sink, rows.THROWN_MELDS, value, ways_to_meld(card, tells.unseen | tells.holds))
    add_feature(sink, rows.THROWN_VALUE, stage, value)
