"""Describe to the network a decision's *setting*: what all of its candidate moves have in common.

`add_feature(sink, grid, *indices)` switches on one cell of a grid of features, which rows.py lists.
A count is capped to fit its axis, and a large number is first sorted into a *band*. "I" am the
player whose view it is. A set of cards is a word with bit 16 * suit + rank for each card, and the
*tells* are such sets, which sort the cards by what they may mean to the opponent.
`tells.holds` are the cards that the opponent took from the pile and still has, and `tells.shunned`
those that it threw or refused. A player's points *to go* are those that it needs to win the game.
"""

from gin_sim.simulator.engine.cards import DECK, Cards, count, each, has, turn_suits, value_of
from gin_sim.simulator.engine.rules import (
    MOST_DEADWOOD_TO_KNOCK,
    MOST_PLAYERS,
    MOST_TURNS,
    SEAT_SUM,
    Tie,
)
from gin_sim.simulator.engine.view import View
from gin_sim.simulator.jit.decorators import inlined
from gin_sim.simulator.network import rows
from gin_sim.simulator.network.layers import Sink, add_feature
from gin_sim.simulator.network.rows import band
from gin_sim.simulator.network.tells import Tells, beside, up_to_value

USUAL_GIN_BONUS = 25
LAST_TURN = 16  # later turns are described as this one
LOW_VALUE = 5  # a card that counts for no more than this is low


@inlined
def describe_setting(sink: Sink, view: View, tells: Tells) -> None:
    """Add the features of the rules, the scores and the opponent's moves."""
    _describe_game(sink, view)
    _describe_opponent(sink, view, tells)


@inlined
def to_go_band(view: View, seat: int, more: int) -> int:
    """Return the band of the points that a seat needs from this hand to win, plus `more`."""
    points = view.rules.target - view.scores[seat % MOST_PLAYERS]
    if view.multiplier == 2:
        points = (points + 1) // 2
    return band(rows.TO_GO_OF, more + points)


@inlined
def _describe_game(sink: Sink, view: View) -> None:
    """Add the rules, how far each player is from the target, and the turn."""
    rules = view.rules
    add_feature(sink, rows.UNDERCUT_BONUS, band(rows.BONUS_OF, rules.undercut_bonus))
    gin_bonus = band(rows.BONUS_OF, rules.gin_bonus)
    if gin_bonus != band(rows.BONUS_OF, USUAL_GIN_BONUS):  # the usual bonus has no feature
        add_feature(sink, rows.GIN_BONUS, gin_bonus)
    switches = rules.knocker_lays_off, rules.tie == Tie.KNOCKER, rules.big_gin_bonus > 0
    for switch, is_on in enumerate(switches):
        if is_on:
            add_feature(sink, rows.SWITCHES, switch)
    knock_limit = max(0, min(view.knock_limit, MOST_DEADWOOD_TO_KNOCK))
    add_feature(sink, rows.LIMIT, knock_limit)

    has_three = int(rules.players == 3)
    add_feature(sink, rows.MY_TO_GO, has_three, to_go_band(view, view.seat, 0))
    add_feature(sink, rows.ITS_TO_GO, has_three, to_go_band(view, view.opponent, 0))
    if has_three:
        resting_seat = SEAT_SUM - view.seat - view.opponent  # the third seat, which sits out
        add_feature(sink, rows.RESTING_TO_GO, to_go_band(view, resting_seat, 0))

    turn = max(0, min(view.turn, LAST_TURN) - 1)  # from 0, as an index
    add_feature(sink, rows.TURN, turn, int(view.dealer == view.seat))


@inlined
def _kin(cards: Cards) -> Cards:
    """Return the cards that could share a meld of three with another card among these."""
    same_rank = turn_suits(cards, 1) | turn_suits(cards, 2) | turn_suits(cards, 3)
    within_two = beside(cards) | cards << 2 | cards >> 2
    return (same_rank | within_two) & DECK


@inlined
def _describe_opponent(sink: Sink, view: View, tells: Tells) -> None:
    """Add the signs of how near the opponent is to going out."""
    stage = band(rows.STAGE_OF, view.turn)
    threw = view.opponent_threw
    kin_of_thrown = _kin(threw)

    # The opponent's last three discards, going back from the latest. In a move, a negative card
    # means none: no discard after a big gin, or nothing taken from the pile.
    discards_seen = 0
    dearest = 0
    just_took = 0
    # The view holds at most MOST_TURNS moves. This goes from the last of them down to move 0.
    for move_number in range(min(view.move_count, MOST_TURNS) - 1, -1, -1):
        move = view.moves[move_number]
        if move.seat != view.opponent or move.discard < 0:
            continue
        value = value_of(move.discard) - 1  # from 0, as an index
        if discards_seen == 0:
            just_took = int(move.taken >= 0)
            # No card is its own kin, so this asks whether it could meld with another discard.
            goes_with_earlier = int(has(kin_of_thrown, move.discard))
            add_feature(sink, rows.LAST_THROWN, stage, value, goes_with_earlier)
        elif discards_seen == 1:
            add_feature(sink, rows.THROWN_BEFORE, stage, value)
        discards_seen += 1
        dearest = max(dearest, value)
        if discards_seen == 3:
            add_feature(sink, rows.DEAREST_OF_THREE, stage, dearest)
            break

    # The cards that the opponent took from the pile.
    add_feature(sink, rows.HOLDS, stage, min(count(tells.holds), 4), just_took)
    for card in each(tells.holds):
        can_meld = (tells.can_meld >> card) & 1  # 1 if the card could be in a meld, and else 0
        add_feature(sink, rows.HELD, value_of(card) - 1, can_meld)

    # The pairs that the opponent broke up, and the low cards that it could spare.
    # Both cards of a thrown pair are kin of a discard, so half of such cards is roughly the pairs.
    pairs_thrown = count(threw & kin_of_thrown) // 2
    add_feature(sink, rows.RELATED_THROWN, stage, min(pairs_thrown, 5))
    low_thrown = count(threw & up_to_value(LOW_VALUE))
    add_feature(sink, rows.LOW_THROWN, stage, min(low_thrown, 4))
    # Find the value of the lowest shunned card, less 1, by counting the values below it. The count
    # is LOW_VALUE if no low card was shunned.
    below_lowest_shunned = 0
    for low_value in range(1, LOW_VALUE + 1):
        is_below_all_shunned = (tells.shunned & up_to_value(low_value)) == 0
        below_lowest_shunned += int(is_below_all_shunned)
    add_feature(sink, rows.LOWEST_SHUNNED, stage, below_lowest_shunned)

    # The low cards that the opponent could be holding.
    possible = tells.unseen | tells.holds
    aces_and_twos = up_to_value(2)
    threes_and_fours = up_to_value(4) & ~aces_and_twos
    add_feature(sink, rows.LOW_UNSEEN, count(possible & aces_and_twos))
    add_feature(sink, rows.MIDDLING_UNSEEN, count(possible & threes_and_fours))
