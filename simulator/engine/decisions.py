"""Where the engine meets a strategy: it copies out what the player may see, and asks.

`me` is the seat whose decision it is, and `rival` is the other seat that holds cards. A set of
cards is a word with a bit for each card. `hand` is the deal in play, and not a player's cards:
`hand.seen` has every card that has been face up, and `hand.dead` those buried in the discard pile.
"""

from gin_sim.simulator.engine.cards import DECK, NO_CARD, Card, Cards, bit, has
from gin_sim.simulator.engine.melds import meldable
from gin_sim.simulator.engine.rules import MOST_PLAYERS, STOCK_FLOOR, Rules
from gin_sim.simulator.engine.showdown import multiplier
from gin_sim.simulator.engine.state import PLAIN, GameState, Hand, Policy, Seat
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.jit.decorators import compiled, inlined
from gin_sim.simulator.jit.intrinsics import (
    call_address,
    clear_structure,
    copy_structure,
    rarely_called,
)


@inlined
def show_new_game(seat: Seat, rules: Rules, stream: int) -> None:
    clear_structure(seat.player_view)
    copy_structure(seat.player_view.rules, rules)
    seat.player_view.random_state = stream


@inlined
def show_last_hand(view: View, hand: Hand) -> None:
    view.last_outcome = hand.showdown.outcome
    view.last_winner = hand.winner
    view.last_points = hand.showdown.points
    for seat in range(MOST_PLAYERS):
        view.last_tabled[seat] = hand.tabled[seat]


@inlined
def show_new_hand(game: GameState, me: Seat, rival: Seat) -> None:
    """Write to a player's view all that stays the same throughout a hand."""
    view, hand = me.player_view, game.hand
    view.seat = me.number
    view.opponent = rival.number
    view.dealer = hand.dealer
    view.upcard = hand.upcard
    view.knock_limit = hand.knock_limit
    view.multiplier = multiplier(game.rules, hand.upcard)
    view.hand_number = game.sheet.hands + 1
    for seat in range(MOST_PLAYERS):
        view.scores[seat] = game.sheet.scores[seat]


@inlined
def show_turn(view: View, number: int, seat: int, taken: Card, discard: Card) -> None:
    move = view["moves"][number & 127]  # type: ignore[index]
    move.seat, move.taken, move.discard = seat, taken, discard


@inlined
def show_decision(phase: Phase, hand: Hand, me: Seat, rival: Seat) -> None:
    """Write to the mover's view all that changes from one decision to the next."""
    view = me.player_view
    view.turn = me.turn
    view.opponent_holds = rival.cards & hand.seen
    view.opponent_took = rival.took
    view.opponent_refused = rival.refused
    view.opponent_threw = rival.threw
    view.phase = phase
    view.hand = me.cards
    view.deadwood = me.deadwood
    view.best_discard = hand.best_discard
    view.top_discard = hand.top_discard
    view.drawn = hand.drawn
    view.taken = hand.taken
    view.dead = hand.dead
    view.unseen = DECK & ~(hand.seen | me.cards)
    view.stock_size = hand.stock.left
    view.own_took = me.took
    view.own_refused = me.refused
    view.own_threw = me.threw
    view.move_count = hand.turn_count


@compiled
def show_ending(game: GameState, me: Seat, rival: Seat) -> None:
    """Bring a view up to the showdown of a hand that has been scored."""
    view, hand = me.player_view, game.hand
    show_decision(Phase.OVER, hand, me, rival)
    show_last_hand(view, hand)
    view.drawn = view.taken = view.best_discard = NO_CARD
    view.turn = 0
    for number in range(hand.turn_count):
        view.turn += hand.turns[number].seat == me.number
    for seat in range(MOST_PLAYERS):
        view.scores[seat] = game.sheet.scores[seat]


@compiled
def tell_ending(game: GameState, me: Seat, rival: Seat) -> None:
    rarely_called()
    if me.policy.after_hand:
        show_ending(game, me, rival)
        game.being_told = 1 + me.number
        call_address(me.policy.after_hand, me)
        game.being_told = 0


@inlined
def _address(phase: Phase, policy: Policy) -> int:
    if phase == Phase.DISCARD:
        return policy.discard
    return policy.knock if phase == Phase.KNOCK else policy.draw


@inlined
def _plain_move(phase: Phase, cards: Cards, top: Card, best_discard: Card, stock_size: int) -> int:
    """Take a card that melds, or the last discard; and throw the one that leaves least deadwood."""
    if phase == Phase.DISCARD:
        return best_discard
    return has(meldable(cards | bit(top)), top) | (stock_size == STOCK_FLOOR)


@inlined
def ask_policy(phase: Phase, me: Seat) -> int:
    """Return the seat's answer to its view as that stands."""
    view, address = me.player_view, _address(phase, me.policy)
    if phase == Phase.OVER:
        return call_address(me.policy.after_hand, me) if me.policy.after_hand else 0
    if address == PLAIN:
        return _plain_move(phase, view.hand, view.top_discard, view.best_discard, view.stock_size)
    return call_address(address, me)


@inlined
def ask_seat(phase: Phase, hand: Hand, me: Seat, rival: Seat) -> int:
    address = _address(phase, me.policy)
    if phase != Phase.KNOCK and address == PLAIN:
        return _plain_move(phase, me.cards, hand.top_discard, hand.best_discard, hand.stock.left)
    show_decision(phase, hand, me, rival)
    return call_address(address, me)
