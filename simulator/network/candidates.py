"""The options of a decision, each with its value, and the best of them."""

from typing import Annotated

from gin_sim.simulator.engine.cards import (
    DECK,
    HAND_SIZE,
    NO_CARD,
    Card,
    Cards,
    bit,
    count,
    each,
    same_ranks,
    value_of,
)
from gin_sim.simulator.engine.melds import discard_and_deadwood, meldable, melded
from gin_sim.simulator.engine.rules import STOCK_FLOOR
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.engine.step import make_move
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.jit.decorators import compiled, inlined
from gin_sim.simulator.jit.intrinsics import scratch
from gin_sim.simulator.jit.records import Structure
from gin_sim.simulator.jit.vectors import load, store
from gin_sim.simulator.network.features import Kind, describe_option, describe_setting
from gin_sim.simulator.network.network import Head, Network, scratch_sums, value
from gin_sim.simulator.network.tells import beside, outs, read_opponent, up_to_value, with_an_out

MOST_OPTIONS = HAND_SIZE + 3  # a blind draw, every discard, and a knock
EARLY = 6  # turns


class Candidate(Structure):
    """A way to end the turn: leave the top discard, or throw a card and then knock or wait."""

    kind: int
    kept: Cards
    thrown: Card
    value: int


class Candidates(Structure):
    count: int
    each: Annotated[list[Candidate], MOST_OPTIONS]


scratch_options = scratch(Candidates)


@inlined
def _offer(options: Candidates, kind: int, kept: Cards, thrown: Card) -> None:
    option = options.each[options.count]
    option.kind, option.kept, option.thrown = kind, kept, thrown
    options.count += 1


@inlined
def _fair_discards(view: View, melds: Cards) -> Cards:
    choices = loose = view.hand ^ melds
    if count(loose) <= 3:  # so near to gin, a long meld may be the place to throw from
        for card in each(melds):
            if meldable(melds ^ 1 << card) == melds ^ 1 << card:
                choices |= 1 << card
    elif view.turn <= EARLY and view.knock_limit:  # no low card goes while a dear one is idle
        holds = view.opponent_holds
        idle = loose & ~(with_an_out(loose, view.unseen) | same_ranks(holds) | beside(holds))
        if idle := idle & ~bit(view.taken):
            choices &= ~up_to_value(min(value_of(discard_and_deadwood(idle, NO_CARD)[0]) - 5, 4))
    return choices


@inlined
def _two_discards(loose: Cards, others: Cards, unseen: Cards) -> Cards:
    """The dearest of the others, those with no out first. They are enough to judge a draw by."""
    lone, left = ~with_an_out(loose, unseen), others
    for _ in range(min(count(others), 2)):
        left ^= 1 << discard_and_deadwood(left & lone or left, NO_CARD)[0]
    return others ^ left


@inlined
def _offer_discards(
    options: Candidates, view: View, cards: Cards, barred: Card, limit: int
) -> None:
    best, least = discard_and_deadwood(cards, barred)
    if least <= limit:
        _offer(options, Kind.KNOCK.value, cards ^ bit(best), best)
    if least == 0:
        return
    melds = melded(cards)
    if view.phase == Phase.DISCARD:
        choices = _fair_discards(view, melds)
    else:
        loose = cards ^ melds
        choices = _two_discards(loose, loose & ~(bit(best) | bit(barred)), view.unseen)
    for card in each((choices | bit(best)) & ~bit(barred)):
        _offer(options, Kind.WAIT.value, cards ^ 1 << card, card)


@inlined
def _is_tempting(view: View) -> bool:
    """Whether the top discard is worth weighing at all."""
    hand, top = view.hand, bit(view.top_discard)
    pips, more_outs = value_of(view.top_discard), outs(hand | top) & ~outs(hand) & view.unseen
    return (
        top & outs(hand) != 0
        or pips <= 4
        or count(more_outs) >= 2
        or discard_and_deadwood(hand | top, view.top_discard)[1] <= view.knock_limit < view.deadwood
    )


@compiled
def list_options(options: Candidates, view: View, limit: int) -> None:
    """Those worth weighing, for a player who knocks with at most `limit`."""
    hand, top = view.hand, view.top_discard
    if count(hand & DECK) != HAND_SIZE + (view.phase == Phase.DISCARD) or hand & ~DECK:
        raise ValueError("the view's hand has the wrong number of cards for this decision")
    options.count, limit = 0, max(0, min(limit, view.knock_limit))
    if view.phase == Phase.DISCARD:
        _offer_discards(options, view, hand, view.taken, limit)
    elif view.phase == Phase.KNOCK:
        if view.deadwood <= limit:
            _offer(options, Kind.KNOCK.value, hand, top)
        _offer(options, Kind.WAIT.value, hand, top)
    else:
        is_last = view.stock_size == STOCK_FLOOR  # to leave it would only void the hand
        if is_last or _is_tempting(view):
            _offer_discards(options, view, hand | bit(top), top, limit)
        is_gin = options.count == 1 and options.each[0].kind == Kind.KNOCK
        if not (is_last or is_gin):
            _offer(options, Kind.BLIND.value, hand, NO_CARD)


@inlined
def head_for(option: Candidate) -> int:
    return Head.KNOCK.value if option.kind == Kind.KNOCK else Head.PLAY_ON.value


@compiled
def _weigh(options: Candidates, network: Network, view: View, any_take_will_do: bool) -> int:
    reading, sums = read_opponent(view), scratch_sums()
    store(sums.row, 0, load(network.first_bias, 0))
    describe_setting((network, sums), view, reading)
    setting, best = load(sums.row, 0), options.count - 1
    for at in range(options.count - 1, -1, -1):  # so that a blind draw comes first
        option = options.each[at]
        store(sums.row, 0, setting)
        describe_option((network, sums), view, reading, option.kind, option.kept, option.thrown)
        option.value = value(network, head_for(option), load(sums.row, 0))
        if option.value >= options.each[best].value:
            best = at
        if any_take_will_do and options.each[best].kind != Kind.BLIND:
            break
    return best


@inlined
def weigh(options: Candidates, network: Network, view: View) -> int:
    """Give each option its value, and return the place of the best: the first, among equals."""
    return _weigh(options, network, view, False)


@inlined
def move_for(option: Candidate, phase: Phase) -> int:
    if phase == Phase.DISCARD:
        return option.thrown
    return int(option.kind == Kind.KNOCK if phase == Phase.KNOCK else option.kind != Kind.BLIND)


@inlined
def limit_now(view: View, limit: int, until: int) -> int:
    return limit if view.turn <= until else 0


@compiled
def best_move(network: Network, view: View, limit: int, until: int) -> int:
    options = scratch_options()
    list_options(options, view, limit_now(view, limit, until))
    best = _weigh(options, network, view, view.phase <= Phase.DRAW) if options.count > 1 else 0
    return move_for(options.each[best], view.phase)


@compiled
def make_option(game: GameState, option: Candidate) -> None:
    """Make the option's move. After a discard, answer any question of a knock too."""
    phase = game.hand.phase
    make_move(game, move_for(option, phase))
    if phase == Phase.DISCARD and game.hand.phase == Phase.KNOCK:
        make_move(game, move_for(option, Phase.KNOCK))
