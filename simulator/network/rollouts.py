"""Look ahead by the network: judge a guess at the opponent's hand, and play an option on in it."""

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
    list_options,
    make_option,
    scratch_options,
    weigh,
)
from gin_sim.simulator.network.features import Kind
from gin_sim.simulator.network.network import ONE, Network
from gin_sim.simulator.network.stakes import Stakes, ending_value, stakes_for

SLIP = ONE // 9  # a hand in which its last discard threw away this much is half as likely

scratch_view = scratch(View)


@inlined
def _as_it_discarded(theirs: View, mine: View, cards: Cards, number: int) -> None:
    """Near enough the opponent's view in that turn, if it was left with these cards."""
    move = mine.moves[number]
    thrown = bit(move.discard)
    copy_structure(theirs, mine)
    theirs.seat, theirs.opponent, theirs.phase = mine.opponent, mine.seat, Phase.DISCARD
    theirs.hand, theirs.taken, theirs.top_discard = cards | thrown, move.taken, NO_CARD
    theirs.move_count, theirs.turn = number, number // 2 + 1
    theirs.unseen = mine.unseen & ~cards | mine.hand & ~mine.own_took
    theirs.opponent_holds = mine.hand & mine.own_took & ~thrown
    theirs.opponent_threw, theirs.opponent_refused = mine.own_threw, mine.own_refused & ~thrown
    theirs.own_took, theirs.own_threw = mine.opponent_took, mine.opponent_threw & ~thrown


@inlined
def is_believed(network: Network, view: View, cards: Cards) -> bool:
    """Keep a guess by chance: the worse it makes the opponent's last discard, the less often."""
    number = view.move_count - 1 - (view.phase == Phase.KNOCK)
    thrown = view.moves[number].discard if number >= 0 else NO_CARD
    if bit(thrown) & ~cards == 0:
        return True
    theirs, options, loss = scratch_view(), scratch_options(), SLIP
    _as_it_discarded(theirs, view, cards, number)
    list_options(options, theirs, 0)
    best = options.each[weigh(options, network, theirs)]
    for at in range(options.count):
        if options.each[at].thrown == thrown:
            loss = best.value - options.each[at].value
    return random_below(view, min(SLIP + loss, 2**32)) < SLIP


@inlined
def stakes_in(network: Network, game: GameState, view: View) -> Stakes:
    """Give an imagined hand the view's score sheet, and see what is at stake in it."""
    if not 2 <= view.rules.players <= MOST_PLAYERS:
        raise ValueError("the view's rules have been overwritten")
    clear_structure(game.sheet)
    game.sheet.winner, game.first, game.dealer = NOBODY, game.hand.first, game.hand.dealer
    for seat in range(MOST_PLAYERS):
        game.sheet.scores[seat] = view.scores[seat]
    return stakes_for(network, game, view.seat, False)


@inlined
def _bury_top(stock: Stock) -> None:
    """Shuffle in the card that was not drawn, so that later draws match those of other options."""
    card = draw_card(stock)
    stock.cards[stock.left & 63] = card
    stock.left += 1


@inlined
def _make(game: GameState, option: Candidate) -> None:
    hand = game.hand
    if hand.phase <= Phase.DRAW and option.kind != Kind.BLIND:
        if hand.stock.left > STOCK_FLOOR:
            _bury_top(hand.stock)
        make_move(game, 1)
    if hand.phase != Phase.OVER:
        make_option(game, option)


@compiled
def value_ahead(
    network: Network, game: GameState, stakes: Stakes, option: Candidate, until: int
) -> int:
    """Let the network play on from the option, and value the player's discard in turn `until`."""
    hand, options = game.hand, scratch_options()
    while True:
        _make(game, option)
        if hand.phase == Phase.OVER:
            return ending_value(network, game, stakes, hand.winner, hand.showdown)
        show(game)
        view = game.seats[hand.mover].player_view
        is_due = hand.mover == stakes.seat and view.turn >= until
        list_options(options, view, view.knock_limit)
        needs_weighing = options.count > 1 or (is_due and options.each[0].kind != Kind.BLIND)
        option = options.each[weigh(options, network, view) if needs_weighing else 0]
        if is_due and option.kind != Kind.BLIND:
            return option.value
