"""Describe a position to the network. rows.py says what each feature means."""

from enum import IntEnum

import numpy as np

from gin_sim.simulator.engine.cards import (
    ACES,
    DECK,
    Card,
    Cards,
    bit,
    count,
    each,
    has,
    same_ranks,
    turn_suits,
    value_of,
)
from gin_sim.simulator.engine.melds import (
    best_sets,
    deadwood_after_runs,
    discard_and_deadwood,
    in_runs,
)
from gin_sim.simulator.engine.rules import MOST_PLAYERS, MOST_TURNS, SEAT_SUM, STOCK_FLOOR, Tie
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.jit.decorators import inlined
from gin_sim.simulator.network import rows
from gin_sim.simulator.network.network import Sink, add_feature
from gin_sim.simulator.network.rows import CHANCES, PIPS, STAGES, VALUES, Bands
from gin_sim.simulator.network.tells import (
    FITS,
    INTERESTS,
    MELDS,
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
USUAL_GIN_BONUS = 25


class Kind(IntEnum):
    """The network values three kinds of option, each by the position just after it."""

    WAIT = 0  # I have discarded, and play on
    BLIND = 1  # I have left the top discard
    KNOCK = 2


@inlined
def band(bands: Bands, number: int) -> int:
    return int(bands[max(0, min(number, len(bands) - 1))])


@inlined
def _small_band(bands: Bands, number: int) -> int:
    """`band`, with no test, for a number that is from 0 to under SMALL."""
    return int(bands[number & rows.SMALL - 1])


@inlined
def _to_go(view: View, seat: int, more: int) -> int:
    points = view.rules.target - view.scores[seat % MOST_PLAYERS]
    return band(rows.TO_GO_OF, more + ((points + 1) // 2 if view.multiplier == 2 else points))


@inlined
def _describe_game(features: Sink, view: View) -> None:
    rules, three = view.rules, int(view.rules.players == 3)
    add_feature(features, rows.UNDERCUT_BONUS + band(rows.BONUS_OF, rules.undercut_bonus))
    if band(rows.BONUS_OF, rules.gin_bonus) != band(rows.BONUS_OF, USUAL_GIN_BONUS):
        add_feature(features, rows.GIN_BONUS + band(rows.BONUS_OF, rules.gin_bonus))
    switches = rules.knocker_lays_off, rules.tie == Tie.KNOCKER, rules.big_gin_bonus > 0
    for switch, is_on in enumerate(switches):
        if is_on:
            add_feature(features, rows.SWITCHES + switch)
    add_feature(features, rows.LIMIT + max(0, min(view.knock_limit, 10)))
    add_feature(features, rows.MY_TO_GO + three * rows.TO_GOS + _to_go(view, view.seat, 0))
    add_feature(features, rows.ITS_TO_GO + three * rows.TO_GOS + _to_go(view, view.opponent, 0))
    if three:
        add_feature(
            features, rows.RESTING_TO_GO + _to_go(view, SEAT_SUM - view.seat - view.opponent, 0)
        )
    add_feature(
        features, rows.TURN + 2 * max(0, min(view.turn, 16) - 1) + (view.dealer == view.seat)
    )


@inlined
def _kin(cards: Cards) -> Cards:
    """The cards that could share a meld of three with another among these."""
    suits = turn_suits(cards, 1) | turn_suits(cards, 2) | turn_suits(cards, 3)
    return (suits | beside(cards) | cards << 2 | cards >> 2) & DECK


@inlined
def _describe_opponent(features: Sink, view: View, reading: Tells) -> None:
    stage, threw = band(rows.STAGE_OF, view.turn), view.opponent_threw
    looked = dearest = just_took = 0
    related = threw & _kin(threw)
    for number in range(min(view.move_count, MOST_TURNS) - 1, -1, -1):
        move = view.moves[number]
        if move.seat != view.opponent or move.discard < 0:
            continue
        pips = value_of(move.discard) - 1
        if looked == 0:
            just_took, has_kin = int(move.taken >= 0), has(_kin(threw), move.discard)
            add_feature(features, rows.LAST_THROWN + 2 * (stage * VALUES + pips) + has_kin)
        elif looked == 1:
            add_feature(features, rows.THROWN_BEFORE + stage * VALUES + pips)
        looked, dearest = looked + 1, max(dearest, pips)
        if looked == 3:
            add_feature(features, rows.DEAREST_OF_THREE + stage * VALUES + dearest)
            break

    add_feature(features, rows.HOLDS + 2 * (5 * stage + min(count(reading.holds), 4)) + just_took)
    for card in each(reading.holds):
        add_feature(features, rows.HELD + 2 * (value_of(card) - 1) + (reading.can_meld >> card & 1))
    add_feature(features, rows.RELATED_THROWN + 6 * stage + min(count(related) // 2, 5))
    add_feature(features, rows.LOW_THROWN + 5 * stage + min(count(threw & up_to_value(5)), 4))
    lowest = 0
    for pips in range(1, 6):
        lowest += reading.shunned & up_to_value(pips) == 0
    add_feature(features, rows.LOWEST_SHUNNED + 6 * stage + lowest)
    possible = reading.unseen | reading.holds
    add_feature(features, rows.LOW_UNSEEN + count(possible & up_to_value(2)))
    add_feature(features, rows.MIDDLING_UNSEEN + count(possible & up_to_value(4) & ~up_to_value(2)))


@inlined
def describe_setting(features: Sink, view: View, reading: Tells) -> None:
    """Add what all the options of a decision have in common."""
    _describe_game(features, view)
    _describe_opponent(features, view, reading)


@inlined
def _around(cards: Cards, card: Card) -> int:
    """Five bits for the cards from two below this one to two above."""
    return cards << 2 >> card & 31


@inlined
def _mirrored(one: int, other: int) -> int:
    """The number of a pair, in either order."""
    return max(one, other) * (max(one, other) + 1) // 2 + min(one, other)


def _own_patterns() -> Bands:
    """By two bits for each of five cards in a row, which is gone, unseen, loose or melded."""
    bits = np.arange(1 << 10)
    lies = [(bits >> place & 1) + 2 * (bits >> place + 5 & 1) for place in range(5)]
    # Nothing counts that lies past a gone card.
    sides = [np.maximum(0, 4 * lies[near] - 3 + lies[far]) for near, far in ((1, 0), (3, 4))]
    low, high = np.sort(sides, axis=0)
    return (high * (high + 1) // 2 + low).astype(np.uint8)


OWN_PATTERN_OF = _own_patterns()


@inlined
def _their_card(reading: Tells, there: Cards) -> int:
    """Gone, shunned, unseen but unlikely, unseen, or likely to be held."""
    unseen = (there & reading.unseen != 0) * (3 - (there & reading.thrown_ranks != 0))
    held = 4 * (there & (reading.holds | reading.needed) != 0)
    return max(held, unseen, int(there & reading.shunned != 0))


@inlined
def _their_side(reading: Tells, near: Cards, far: Cards) -> int:
    first = _their_card(reading, near)
    return first + (first >= 2) * (4 * first - 8 + _their_card(reading, far))


@inlined
def _describe_thrown(features: Sink, reading: Tells, stage: int, card: Card) -> None:
    mates, pips = ACES << (card & 15) & ~(1 << card), value_of(card) - 1
    shunned = (mates & reading.shunned != 0) + (reading.thrown_ranks >> card & 1)
    held, unseen = min(count(mates & reading.holds), 2), count(mates & reading.unseen)
    add_feature(features, rows.THROWN_SET + 2 * (3 * (4 * held + unseen) + shunned) + (stage > 1))
    below = _their_side(reading, bit(card - 1), bit(card - 2))
    above = _their_side(reading, bit(card + 1), bit(card + 2))
    add_feature(features, rows.THROWN_RUN + _mirrored(below, above))
    danger = MELDS * fit(reading, card) + likely_melds(reading, card)
    add_feature(features, rows.THROWN_DANGER + FITS * MELDS * stage + danger)
    add_feature(features, rows.THROWN_FEEDS + FITS * MELDS * pips + danger)
    possible = ways_to_meld(card, reading.unseen | reading.holds)
    add_feature(features, rows.THROWN_MELDS + 7 * pips + possible)
    add_feature(features, rows.THROWN_VALUE + stage * VALUES + pips)


@inlined
def _describe_loose(features: Sink, reading: Tells, loose: Cards, melds: Cards) -> int:
    """Gives the value of the dearest."""
    dearest = 0
    for card in each(loose):
        mates, pips = ACES << (card & 15) & ~(1 << card), value_of(card) - 1
        owned = 2 * (mates & loose != 0) + (mates & melds != 0)
        add_feature(
            features, rows.SET_MATES + 16 * pips + 4 * owned + count(mates & reading.unseen)
        )
        row = _around(reading.unseen | melds, card) | _around(loose | melds, card) << 5
        add_feature(features, rows.RUN_MATES + pips // 2 * rows.OWN_PATTERNS + OWN_PATTERN_OF[row])
        danger = MELDS * fit(reading, card) + likely_melds(reading, card)
        add_feature(features, rows.FEEDS + FITS * MELDS * pips + danger)
        dearest = max(dearest, pips + 1)
    lone = loose & ~with_an_out(loose, reading.unseen)
    safe = loose & ~(reading.may_fit | reading.in_one)
    add_feature(features, rows.LONE_CARDS + 6 * min(count(lone), 6) + min(count(safe), 5))
    add_feature(features, rows.LONE_PIPS + _small_band(rows.PIPS_OF, deadwood_after_runs(lone)))
    return dearest


@inlined
def _describe_outs(
    features: Sink,
    view: View,
    reading: Tells,
    blind: int,
    kept: Cards,
    thrown: Cards,
    lengthening: Cards,
    now: int,
    dearest: int,
) -> None:
    live, known = outs(kept) & reading.unseen, kept & _taken(view)
    exposed, mine = same_ranks(known) | beside(known), view.own_threw | thrown
    baited = same_ranks(mine) | beside(mine)
    chances = promise = to_gin = 0
    # A low card can bring the hand within the limit without melding.
    to_knock = 4 * count(reading.unseen & ~live & up_to_value(view.knock_limit - now + dearest))
    for card in each(live):
        then, keen = discard_and_deadwood(kept | 1 << card, -1)[1], interest(reading, card)
        add_feature(features, rows.OUT_LEAVES + INTERESTS * _small_band(rows.PIPS_OF, then) + keen)
        add_feature(
            features, rows.OUT_DROPS + INTERESTS * _small_band(rows.DROP_OF, now - then) + keen
        )
        shown = 3 * (lengthening >> card & 1) + max(baited >> card & 1, 2 * (exposed >> card & 1))
        add_feature(features, rows.OUT_IS + 6 * (INTERESTS * (value_of(card) - 1) + keen) + shown)
        reach = REACH[keen]
        chances, promise = chances + reach, promise + reach * (now - then)
        to_knock += reach * (then <= view.knock_limit)
        to_gin += reach * (then == 0)
    add_feature(features, rows.OUTS + blind * CHANCES + band(rows.CHANCES_OF, chances))
    add_feature(features, rows.KNOCK_OUTS + blind * CHANCES + band(rows.CHANCES_OF, to_knock))
    add_feature(features, rows.GIN_OUTS + blind * CHANCES + band(rows.CHANCES_OF, to_gin))
    add_feature(
        features, rows.PROMISE + blind * rows.PROMISES + band(rows.PROMISE_OF, promise // 2)
    )
    add_feature(features, rows.LESS_DEAREST + _small_band(rows.PIPS_OF, now - dearest))


@inlined
def _taken(view: View) -> Cards:
    """My cards from the pile, with the one on offer in case I take it."""
    return view.own_took | bit(view.top_discard)


@inlined
def _describe_showdown(
    features: Sink, reading: Tells, kind: int, loose: Cards, openings: Cards, now: int
) -> None:
    """What could be laid off, either way."""
    knocks = int(kind == Kind.KNOCK)
    for card in each(openings):
        keen = INTERESTS if reading.holds >> card & 1 else interest(reading, card)
        pips = knocks * VALUES + value_of(card) - 1
        add_feature(features, rows.OPENING + (INTERESTS + 1) * pips + keen)
    for sure, fitting in enumerate((reading.may_fit, reading.should_fit)):
        left = _small_band(rows.PIPS_OF, now - deadwood_after_runs(loose & fitting))
        add_feature(features, rows.AFTER_LAYOFFS + (2 * kind + sure) * PIPS + left)
    for card in each(loose * knocks):
        place = FITS * (value_of(card) - 1) + fit(reading, card)
        add_feature(features, rows.KNOCK_CARD + 3 * place + min(likely_melds(reading, card), 2))


@inlined
def describe_option(
    features: Sink,
    view: View,
    reading: Tells,
    kind: int,
    kept: Cards,
    thrown: Card,
) -> None:
    """Add the features of keeping these ten cards."""
    sets = best_sets(kept)
    runs, now = in_runs(kept ^ sets), deadwood_after_runs(kept ^ sets)
    loose, stage = kept ^ sets ^ runs, band(rows.STAGE_OF, view.turn)
    lengthening = (same_ranks(sets) | beside(runs)) & DECK
    openings = lengthening & (reading.unseen | reading.holds)
    add_feature(features, rows.STOCK + kind * rows.STOCKS + band(rows.STOCK_OF, view.stock_size))
    add_feature(features, rows.DEADWOOD + kind * PIPS + _small_band(rows.PIPS_OF, now))
    add_feature(
        features, rows.WITHIN_LIMIT + 2 * (kind * STAGES + stage) + (now <= view.knock_limit)
    )
    add_feature(features, rows.LOOSE_CARDS + 11 * kind + count(loose))
    add_feature(features, rows.OPENINGS + 7 * kind + min(count(openings), 6))
    if now <= 14:
        _describe_showdown(features, reading, kind, loose, openings, now)
    if kind == Kind.KNOCK:
        add_feature(features, rows.TO_WIN + _to_go(view, view.seat, now))
        return

    blind, known = int(kind == Kind.BLIND), kept & _taken(view)
    add_feature(features, rows.TO_LOSE + _to_go(view, view.opponent, 10 - now))
    dearest = _describe_loose(features, reading, loose, sets | runs)
    _describe_outs(features, view, reading, blind, kept, bit(thrown), lengthening, now, dearest)
    add_feature(features, rows.KNOWN + 2 * min(count(known), 3) + (known & loose != 0))
    if not blind:
        _describe_thrown(features, reading, stage, thrown)
        if view.stock_size == STOCK_FLOOR and view.rules.last_discard:
            add_feature(features, rows.ENDS + 2)
    elif view.phase == Phase.OFFER:
        add_feature(features, rows.ENDS + (view.dealer == view.seat))
