"""Look ahead by the network: judge a guess at the opponent's hand, and play a candidate on in it.

A *candidate* is a whole way to end the turn: a BLIND draw, or a discard and then a knock or a wait.
Values are on a scale where a usual win of the hand is ONE. A set of cards is a word with a bit for
each card.
"""

from gin_sim.simulator.engine.cards import NO_CARD, Cards, bit
from gin_sim.simulator.engine.chance import Stock, draw_card
from gin_sim.simulator.engine.rules import MOST_PLAYERS, NOBODY, STOCK_FLOOR
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.engine.step import make_move, show
from gin_sim.simulator.engine.view import Phase, View, random_below
from gin_sim.simulator.jit.decorators import compiled, inlined
from gin_sim.simulator.jit.intrinsics import clear_structure, copy_structure, scratch
from gin_sim.simulator.network.candidates import (
    Candidate,
    list_candidates,
    play_candidate,
    scratch_candidates,
    weigh,
)
from gin_sim.simulator.network.features import Kind
from gin_sim.simulator.network.layers import ONE, Network
from gin_sim.simulator.network.stakes import Stakes, ending_value, stakes_for

SLIP = ONE // 9  # a hand in which its last discard threw away this much is half as likely
GREATEST_BOUND = 2**32  # that `random_below` takes
TAKE = 1  # the move that takes the top discard

scratch_view = scratch(View)


@inlined
def _view_at_discard(theirs: View, mine: View, their_hand: Cards, move_number: int) -> None:
    """Write to `theirs` roughly what the opponent saw when it chose an earlier move's discard.

    `mine` is my view now, and `their_hand` is a guess at the opponent's ten cards after that move.
    In `theirs`, the `own_` fields describe the opponent, and the `opponent_` fields describe me.
    """
    move = mine.moves[move_number]
    thrown = bit(move.discard)
    copy_structure(theirs, mine)
    theirs.seat = mine.opponent
    theirs.opponent = mine.seat
    theirs.phase = Phase.DISCARD
    theirs.move_count = move_number
    theirs.turn = move_number // 2 + 1  # the players alternate, and each counts its turns from 1

    theirs.hand = their_hand | thrown
    theirs.taken = move.taken
    theirs.top_discard = NO_CARD
    my_hidden_cards = mine.hand & ~mine.own_took
    theirs.unseen = (mine.unseen & ~their_hand) | my_hidden_cards

    # The card was not yet thrown, so I had neither taken nor refused it.
    theirs.opponent_holds = mine.hand & mine.own_took & ~thrown
    theirs.opponent_refused = mine.own_refused & ~thrown
    theirs.opponent_threw = mine.own_threw
    theirs.own_took = mine.opponent_took
    theirs.own_threw = mine.opponent_threw & ~thrown


@inlined
def is_believed(network: Network, view: View, their_hand: Cards) -> bool:
    """Decide at random whether to keep a guess at the opponent's hand.

    A guess is kept less often if the opponent's last discard would have been a poor one from that
    hand. The chance is SLIP / (SLIP + loss), where the loss is the network's value of the best
    discard from that hand, less its value of the real discard.
    """
    my_moves_since = int(view.phase == Phase.KNOCK)  # at a knock, I have already discarded
    their_last_move = view.move_count - 1 - my_moves_since
    thrown = view.moves[their_last_move].discard if their_last_move >= 0 else NO_CARD
    # There is nothing to judge if the opponent has not discarded, or holds the thrown card again.
    if (bit(thrown) & ~their_hand) == 0:
        return True
    theirs = scratch_view()
    _view_at_discard(theirs, view, their_hand, their_last_move)
    candidates = scratch_candidates()
    list_candidates(candidates, theirs, 0)  # a knock limit of 0, as the opponent did not knock
    best_place = weigh(candidates, network, theirs)  # which also stores every candidate's value
    best = candidates.listed[best_place]
    loss = SLIP  # for a discard that the network would not even weigh
    for place in range(candidates.count):
        if candidates.listed[place].thrown == thrown:
            loss = best.value - candidates.listed[place].value
    bound = min(SLIP + loss, GREATEST_BOUND)
    return random_below(view, bound) < SLIP


@inlined
def stakes_in(network: Network, game: GameState, view: View) -> Stakes:
    """Give an imagined hand the view's score sheet, and return what is at stake in it."""
    if not 2 <= view.rules.players <= MOST_PLAYERS:
        raise ValueError("the view's rules have been overwritten")
    clear_structure(game.sheet)
    game.sheet.winner = NOBODY
    game.first = game.hand.first
    game.dealer = game.hand.dealer
    for seat in range(MOST_PLAYERS):
        game.sheet.scores[seat] = view.scores[seat]
    return stakes_for(network, game, view.seat, False)


@inlined
def _bury_top(stock: Stock) -> None:
    """Shuffle in the card that was not drawn, so that later draws match other candidates' ones."""
    card = draw_card(stock)
    stock.cards[stock.left & 63] = card
    stock.left += 1


@inlined
def _play_with_take(game: GameState, candidate: Candidate) -> None:
    """Make a candidate's moves. At a draw, any but a blind one begins by taking the top discard."""
    hand = game.hand
    if hand.phase <= Phase.DRAW and candidate.kind != Kind.BLIND:
        if hand.stock.left > STOCK_FLOOR:
            _bury_top(hand.stock)
        make_move(game, TAKE)
    if hand.phase != Phase.OVER:
        play_candidate(game, candidate)


@compiled
def value_ahead(
    network: Network, game: GameState, stakes: Stakes, candidate: Candidate, last_turn: int
) -> int:
    """Play a candidate, let the network play on for both sides, and return the value reached.

    The value is for the player in `stakes.seat`. If the hand ends before that player's `last_turn`,
    the ending is valued. Otherwise the network values the player's best discard in that turn.
    """
    hand = game.hand
    candidates = scratch_candidates()
    while True:
        _play_with_take(game, candidate)
        if hand.phase == Phase.OVER:
            return ending_value(network, game, stakes, hand.winner, hand.showdown)
        show(game)  # brings the mover's view up to date
        view = game.seats[hand.mover].player_view
        is_last_turn = hand.mover == stakes.seat and view.turn >= last_turn
        list_candidates(candidates, view, view.knock_limit)
        # Weighing is needed to choose among several candidates, or to get the value to return.
        # A blind draw's value is never returned: play goes on to the discard that follows it.
        best = 0
        if candidates.count > 1 or (is_last_turn and candidates.listed[0].kind != Kind.BLIND):
            best = weigh(candidates, network, view)
        candidate = candidates.listed[best]
        if is_last_turn and candidate.kind != Kind.BLIND:
            return candidate.value
