"""The opponent's hidden cards: watch the real ones, guess others, and fill in a forgotten pile.

This is the compiled half of opponent_model.py. A set of cards is a word with a bit for each card.
A hand's *loose* cards are those outside its melds, and the *outs* of some cards are the others that
would make or lengthen a meld among them. A *placeholder* is an unseen card that a view holds in the
place of a card that the player has forgotten.

The *watcher* is a strategy that plays against the opponent, so that the opponent's real hands can
be recorded. The *guesser* is `champion`'s model of the hidden hand, which makes up hands to fit a
view. A card's *burial rate* is the chance that it lies in the pile and not in the stock, given that
it is unseen and outside the opponent's hand.
"""

from typing import Any

import numpy as np

from gin_sim.simulator.engine.blocks import Setup, begin_game
from gin_sim.simulator.engine.cards import (
    DECK,
    NO_CARD,
    Card,
    Cards,
    bit,
    count,
    each,
    rank_of,
    same_ranks,
    value_of,
)
from gin_sim.simulator.engine.melds import deadwood, discard_and_deadwood, melded, total_value
from gin_sim.simulator.engine.rules import Outcome
from gin_sim.simulator.engine.showdown import Showdown, multiplier, show_down
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.engine.step import choose_move, make_move, mover_and_rival
from gin_sim.simulator.engine.view import Phase, View, random_bits, random_card, random_float
from gin_sim.simulator.jit.decorators import compiled, inlined
from gin_sim.simulator.jit.intrinsics import copy_structure, scratch
from gin_sim.simulator.jit.records import Floats, Ints, Structure
from gin_sim.simulator.network.guesser import (
    DEADWOOD_MEASURE,
    UNIT,
    Guesser,
    Odds,
    guess_hand,
    work_out_odds,
)
from gin_sim.simulator.network.rows import PIPS, PIPS_OF
from gin_sim.simulator.network.tells import beside, outs, up_to_value

# A hand's features are five amounts of points, then two facts, and then twelve counts of cards.
DEADWOOD_FEATURE = 0
FIRST_FACT = 5
FIRST_COUNT = 7
FEATURES = 19
POINTS_A_UNIT = 5  # so that the amounts are about as large as the counts

# The guesser sorts deadwood into bands. By band, this is the square root of the band's least
# deadwood, where deadwood is counted in units of POINTS_A_UNIT.
BAND_ROOTS = np.sqrt(np.searchsorted(PIPS_OF, range(PIPS)) / POINTS_A_UNIT)

RANK_BANDS = 5  # Four bands have three ranks each, and the last has the king.
# A card's kind is its band of ranks, and whether it would meld for each of the two players.
BURIAL_KINDS = RANK_BANDS * 2 * 2

WATCHING_PLAYER = 0  # the watcher's number at the table
EMPTY_PLACE = 0  # in an array of hands: the set of no cards

_scratch_showdown = scratch(Showdown)
_scratch_odds = scratch(Odds)


class WatchedTurn(Structure):
    """A turn of the watcher, who plays the opponent so that its real hands can be seen."""

    seen: View  # by the watcher, who is about to discard
    theirs: Cards  # the opponent's hand
    has_waited: bool  # whether the watcher has passed up a knock


@compiled
def watch(setup: Setup, game: GameState, asked: View, hands: int, turns: list[WatchedTurn]) -> int:
    """Play so many hands, write the watcher's turns into `turns`, and return how many there are.

    Each hand is the first of a new game. The upcard may set a hand's knock limit and multiplier,
    and a hand is skipped unless both are the same as in the `asked` view.
    """
    hand = game.hand
    filled = 0
    game_number = 0
    while hands:
        begin_game(game, setup, game_number)
        game_number += 1
        has_same_limit = hand.knock_limit == asked.knock_limit
        has_same_multiplier = multiplier(game.rules, hand.upcard) == asked.multiplier
        if not (has_same_limit and has_same_multiplier):
            continue
        hands -= 1
        has_waited = False
        while hand.phase != Phase.OVER and filled < len(turns):
            # This comes first because it also brings the mover's view up to date, for the copy.
            move = choose_move(game)
            mover, rival = mover_and_rival(game)
            is_watcher = game.sheet.players[mover.number] == WATCHING_PLAYER
            if is_watcher and hand.phase == Phase.DISCARD:
                turn = turns[filled]
                copy_structure(turn.seen, mover.player_view)
                turn.theirs = rival.cards
                turn.has_waited = has_waited
                filled += 1
                # This flag is stored with the watcher's later turns. A knock would end the hand, so
                # any later turn means that the watcher passed up the knock that it could make now.
                could_knock = mover.deadwood <= hand.knock_limit
                has_waited |= could_knock
            make_move(game, move)
    return filled


@compiled
def ten_kept(view: View) -> Cards:
    """Return the ten cards that leave the least deadwood, of the hand and any card on offer."""
    eleven = view.hand | bit(view.top_discard)
    discard, _ = discard_and_deadwood(eleven, view.taken)
    return eleven ^ bit(discard)


@inlined
def _features(view: View, mine: Cards, theirs: Cards) -> tuple[tuple[float, ...], ...]:
    """Describe a hand of the opponent's, in the ways that one opponent may differ from another.

    `mine` are the ten cards of the view's player. The result is three tuples of features: amounts
    of points, facts that are true or false, and counts of cards.
    """
    taken = view.opponent_holds
    thrown = view.opponent_threw
    hidden = theirs & ~taken
    loose = theirs & ~melded(theirs)
    pile = DECK & ~(view.unseen | mine | taken)

    their_deadwood = deadwood(theirs)
    amounts = (
        their_deadwood / POINTS_A_UNIT,
        # These capped copies let a weighted sum of the features change its slope at each cap.
        min(their_deadwood, 5) / POINTS_A_UNIT,
        min(their_deadwood, 10) / POINTS_A_UNIT,
        min(their_deadwood, 20) / POINTS_A_UNIT,
        total_value(hidden) / POINTS_A_UNIT,
    )

    my_knock = _scratch_showdown()
    my_knock.outcome = Outcome.VOID  # It stays void if my deadwood is too high for a knock.
    if deadwood(mine) <= view.knock_limit:
        any_upcard = 0  # The upcard can change the points, but not the outcome.
        show_down(my_knock, mine, theirs, view.rules, any_upcard)
    could_have_knocked = their_deadwood <= view.knock_limit
    would_undercut = my_knock.outcome == Outcome.UNDERCUT
    facts = could_have_knocked, would_undercut

    my_moves_since = 1 if view.phase == Phase.KNOCK else 0  # At a knock, my turn is already listed.
    their_last_move = view.move_count - 1 - my_moves_since
    last_discard = view.moves[their_last_move].discard if their_last_move >= 0 else NO_CARD
    is_last_known = thrown & bit(last_discard)  # `thrown` lacks the discards that were forgotten.
    dearer_than_last = ~up_to_value(value_of(last_discard)) if is_last_known else 0
    counts = (
        # The shape of the opponent's hand.
        count(loose),
        count(outs(loose) & ~pile),
        count(loose & dearer_than_last),
        # How the cards that the opponent took fit into that hand.
        count(loose & taken),
        count(hidden & same_ranks(taken)),
        count(hidden & beside(taken)),
        # The cards that would have melded, and that the opponent threw or left in the pile.
        count(outs(theirs) & thrown),
        count(outs(theirs) & pile & ~thrown),
        # The loose cards that the opponent kept while it threw their neighbours.
        count(loose & same_ranks(thrown)),
        count(loose & beside(thrown)),
        # The opponent's hidden cards that would meld with mine.
        count(hidden & outs(mine)),
        count(hidden & outs(melded(mine))),
    )
    return amounts, facts, counts


@inlined
def copy_items(target: Floats, start: int, items: Any) -> None:
    """Write the items into an array. To assign to a slice would take three seconds to compile."""
    for offset, item in enumerate(items):
        target[start + offset] = item


@compiled
def guess_hands(
    views: list[View], guesser: Guesser, pull: float, hands: Ints, features: Floats
) -> None:
    """Fill the empty places in each view's row of `hands`, and write every hand's features.

    `hands` has the shape (views, places), and `features` (views, places, FEATURES). The guesses
    are the guesser's, except that `pull` times the square root of a hand's deadwood is taken off
    the hand's log-odds. So a positive pull gives hands with less deadwood.
    """
    odds = _scratch_odds()
    for row, view in enumerate(views):
        work_out_odds(odds, guesser, view)
        # The guesser keeps log-odds as integers, in which UNIT stands for 1.
        penalty_by_band = (pull * UNIT * BAND_ROOTS).astype(np.int64)
        odds.of_whole[DEADWOOD_MEASURE] -= penalty_by_band
        mine = view.hand if view.phase == Phase.KNOCK else ten_kept(view)
        for place in range(hands.shape[1]):
            if hands[row, place] == EMPTY_PLACE:
                hands[row, place] = guess_hand(odds, view, random_bits(view))
            amounts, facts, counts = _features(view, mine, hands[row, place])
            of_hand = features[row, place]
            copy_items(of_hand, 0, amounts)
            copy_items(of_hand, FIRST_FACT, facts)
            copy_items(of_hand, FIRST_COUNT, counts)


@inlined
def _burial_kind(card: Card, mine: Cards, theirs: Cards) -> int:
    """Return the kind of a card, by what makes it more or less likely to lie in the pile."""
    rank_band = min(rank_of(card) // 3, RANK_BANDS - 1)
    melds_for_me = outs(mine) >> card & 1
    melds_for_them = outs(theirs) >> card & 1
    return 4 * rank_band + 2 * melds_for_me + melds_for_them


@compiled
def count_burials(views: list[View], turns: list[WatchedTurn], counts: Ints) -> None:
    """Count where the unseen cards outside the opponent's hand really were.

    Each view is that of its turn, with some of the pile forgotten. `counts` has a row for the
    stock and a row for the pile, and a column for each kind of card.
    """
    for view, turn in zip(views, turns):  # noqa: B905 (numba has no `strict`)
        for card in each(view.unseen & ~turn.theirs):
            is_in_pile = turn.seen.dead >> card & 1
            counts[is_in_pile, _burial_kind(card, view.hand, turn.theirs)] += 1


@compiled
def _replaced(cards: Cards, replacements: Ints) -> Cards:
    """Return the set that has each card's replacement."""
    replaced = 0
    for card in each(cards):
        replaced |= 1 << replacements[card]
    return replaced


@compiled
def fill_in(view: View, unseen: Cards, theirs: Cards, burial_rates: Floats) -> None:
    """Replace the view's placeholders with cards that suit `theirs`, a guess at the other hand.

    `unseen` are the cards that the player really cannot place, and include the placeholders. A
    placeholder in the opponent's hand becomes any unseen card of `theirs`. A placeholder in the
    pile becomes a card outside `theirs`, which is picked in proportion to its burial rate.
    """
    # By card number, which is under 64, this is the card's replacement: at first, the card itself.
    # NO_CARD is -1, so it indexes the one extra entry at the end.
    replacements = np.arange(64 + 1)
    replacements[NO_CARD] = NO_CARD
    highest_rate = max(burial_rates)  # The array's own method takes a second to compile.
    placeholders = unseen & ~view.unseen
    for placeholder in each(placeholders):
        is_held = view.opponent_holds >> placeholder & 1
        choices = unseen & theirs if is_held else unseen & ~theirs
        # This is rejection sampling: a pick is accepted with a chance of `rate / highest_rate`.
        rate = -1.0  # A negative rate makes the loop run at least once.
        while rate < highest_rate * random_float(view):
            card = random_card(view, choices)
            rate = highest_rate if is_held else burial_rates[_burial_kind(card, view.hand, theirs)]
        replacements[placeholder] = card
        unseen ^= 1 << card  # No card may replace two placeholders.

    for move in view.moves:
        move.taken = replacements[move.taken]
        move.discard = replacements[move.discard]
    view.unseen = unseen
    view.top_discard = replacements[view.top_discard]
    view.upcard = replacements[view.upcard]
    view.dead = _replaced(view.dead, replacements)
    view.own_took = _replaced(view.own_took, replacements)
    view.own_refused = _replaced(view.own_refused, replacements)
    view.own_threw = _replaced(view.own_threw, replacements)
    view.opponent_holds = _replaced(view.opponent_holds, replacements)
    view.opponent_took = _replaced(view.opponent_took, replacements)
    view.opponent_refused = _replaced(view.opponent_refused, replacements)
    view.opponent_threw = _replaced(view.opponent_threw, replacements)
