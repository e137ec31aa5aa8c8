"""The opponent's hidden cards: watch the real ones, guess others, and fill in a forgotten pile."""

import numpy as np

from gin_sim.simulator.engine.blocks import Setup, begin_game
from gin_sim.simulator.engine.cards import DECK, Card, Cards, bit, count, each, same_ranks, value_of
from gin_sim.simulator.engine.melds import deadwood, discard_and_deadwood, melded, total_value
from gin_sim.simulator.engine.rules import Outcome
from gin_sim.simulator.engine.showdown import Showdown, multiplier, show_down
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.engine.step import choose_move, make_move, mover_and_rival
from gin_sim.simulator.engine.view import Phase, View, random_bits, random_card, random_float
from gin_sim.simulator.jit.decorators import compiled, inlined
from gin_sim.simulator.jit.intrinsics import copy_structure, scratch
from gin_sim.simulator.jit.records import Floats, Ints, Structure
from gin_sim.simulator.network.guesser import UNIT, Guesser, Odds, guess_hand, work_out_odds
from gin_sim.simulator.network.rows import PIPS, PIPS_OF
from gin_sim.simulator.network.tells import beside, outs, up_to_value

FEATURES, ROOTS = 19, np.sqrt(np.searchsorted(PIPS_OF, range(PIPS)) / 5)  # of a band of deadwood
BURIAL_KINDS = 5 * 2 * 2  # of card: by rank, and whether it would meld for each player
_scratch_showdown, _scratch_odds = scratch(Showdown), scratch(Odds)


class WatchedTurn(Structure):
    seen: View  # by the watcher, who is about to discard
    theirs: Cards
    has_waited: bool  # whether the watcher has passed up a knock


@compiled
def watch(setup: Setup, game: GameState, asked: View, hands: int, turns: list[WatchedTurn]) -> int:
    """Note player 0's turns in hands with the view's knock limit and multiplier, and count them."""
    hand, filled, number, stakes = game.hand, 0, 0, (asked.knock_limit, asked.multiplier)
    while hands:
        begin_game(game, setup, number)
        is_alike = (hand.knock_limit, multiplier(game.rules, hand.upcard)) == stakes
        number, hands, has_waited = number + 1, hands - is_alike, False
        while is_alike and hand.phase != Phase.OVER and filled < len(turns):
            move, (me, rival), turn = choose_move(game), mover_and_rival(game), turns[filled]
            if hand.phase == Phase.DISCARD and game.sheet.players[me.number] == 0:
                copy_structure(turn.seen, me.player_view)
                turn.theirs, turn.has_waited, filled = rival.cards, has_waited, filled + 1
                has_waited |= me.deadwood <= hand.knock_limit
            make_move(game, move)
    return filled


@compiled
def ten_kept(view: View) -> Cards:
    """Those that leave the least deadwood, with the top discard if it is on offer."""
    eleven = view.hand | bit(view.top_discard)
    return eleven ^ bit(discard_and_deadwood(eleven, view.taken)[0])


@inlined
def _features(view: View, mine: Cards, hand: Cards) -> tuple[tuple[float, ...], ...]:
    """The ways in which one opponent's hands may differ from another's. Pips count in fives."""
    holds, threw, left = view.opponent_holds, view.opponent_threw, deadwood(hand)
    loose, hidden, pile = hand & ~melded(hand), hand & ~holds, DECK & ~(view.unseen | mine | holds)
    last, showdown = view.move_count - 1 - (view.phase == Phase.KNOCK), _scratch_showdown()
    thrown = view.moves[last].discard if last >= 0 else -1
    dearer = ~up_to_value(value_of(thrown)) if threw & bit(thrown) else 0
    showdown.outcome = Outcome.VOID
    if deadwood(mine) <= view.knock_limit:
        show_down(showdown, mine, hand, view.rules, 0)
    pips = left / 5, min(left, 5) / 5, min(left, 10) / 5, min(left, 20) / 5, total_value(hidden) / 5
    knocks = left <= view.knock_limit, showdown.outcome == Outcome.UNDERCUT
    shape = count(loose), count(outs(loose) & ~pile), count(loose & dearer)
    took = count(loose & holds), count(hidden & same_ranks(holds)), count(hidden & beside(holds))
    shunned = count(outs(hand) & threw), count(outs(hand) & pile & ~threw)
    near = count(loose & same_ranks(threw)), count(loose & beside(threw))
    blocks = count(hidden & outs(mine)), count(hidden & outs(melded(mine)))
    return pips, knocks, shape + took + shunned + near + blocks


@compiled
def guess_hands(
    views: list[View], guesser: Guesser, pull: float, hands: Ints, features: Floats
) -> None:
    """Fill the empty places in each view's row of `hands`, and describe the whole row.

    These are `champion`'s guesses, less `pull` in log-odds for each unit of ROOTS.
    """
    odds = _scratch_odds()
    for row, view in enumerate(views):
        work_out_odds(odds, guesser, view)
        odds.of_whole[0] -= (pull * UNIT * ROOTS).astype(np.int64)
        mine = view.hand if view.phase == Phase.KNOCK else ten_kept(view)
        for at in range(hands.shape[1]):
            hands[row, at] = hands[row, at] or guess_hand(odds, view, random_bits(view))
            found = features[row, at]
            found[:5], found[5:7], found[7:] = _features(view, mine, hands[row, at])


@inlined
def _burial_kind(card: Card, mine: Cards, theirs: Cards) -> int:
    return 4 * min(card % 16 // 3, 4) + 2 * (outs(mine) >> card & 1) + (outs(theirs) >> card & 1)


@compiled
def count_burials(views: list[View], turns: list[WatchedTurn], counts: Ints) -> None:
    """By kind: how many unseen cards were really in the stock, and how many in the pile."""
    for view, turn in zip(views, turns):  # noqa: B905 (numba has no `strict`)
        for card in each(view.unseen & ~turn.theirs):
            counts[turn.seen.dead >> card & 1, _burial_kind(card, view.hand, turn.theirs)] += 1


@compiled
def _renamed(cards: Cards, names: Ints) -> Cards:
    renamed = 0
    for card in each(cards):
        renamed |= 1 << names[card]
    return renamed


@compiled
def fill_in(view: View, unseen: Cards, theirs: Cards, burial_rates: Floats) -> None:
    """Put cards that suit the opponent's hand in the places of the view's stand-ins."""
    names, most = np.arange(65), burial_rates.max()
    names[-1] = -1  # no card
    for stand_in in each(unseen & ~view.unseen):
        is_held, rate = view.opponent_holds >> stand_in & 1, -1.0
        while rate < most * random_float(view):
            card = random_card(view, unseen & (theirs if is_held else ~theirs))
            rate = most if is_held else burial_rates[_burial_kind(card, view.hand, theirs)]
        names[stand_in], unseen = card, unseen ^ 1 << card
    for move in view.moves:
        move.taken, move.discard = names[move.taken], names[move.discard]
    view.top_discard, view.upcard, view.unseen = names[view.top_discard], names[view.upcard], unseen
    view.dead, view.own_took = _renamed(view.dead, names), _renamed(view.own_took, names)
    view.own_refused = _renamed(view.own_refused, names)
    view.own_threw = _renamed(view.own_threw, names)
    view.opponent_holds = _renamed(view.opponent_holds, names)
    view.opponent_took = _renamed(view.opponent_took, names)
    view.opponent_refused = _renamed(view.opponent_refused, names)
    view.opponent_threw = _renamed(view.opponent_threw, names)
