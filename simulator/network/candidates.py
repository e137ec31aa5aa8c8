"""List the candidate moves of a decision, value each by the network, and pick the best.

A *candidate* is a whole way to end the turn, of one of three kinds: leave the top discard and draw
BLIND; or throw a card, and then KNOCK or WAIT. At a draw, the candidates that throw a card begin by
taking the top discard. Only those that could be the best are listed, as each costs a pass through
the network.

A set of cards is a word with a bit for each card. *Loose* cards are those outside the melds, a
*dear* card counts for many points, and an *out* is a card that would meld with some in hand.
`discard_and_deadwood(cards, barred)` returns the discard that leaves least deadwood, other than the
barred card, and that deadwood. Among loose cards alone, that discard is the dearest.
"""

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
from gin_sim.simulator.network.features import Kind, describe_candidate
from gin_sim.simulator.network.layers import Head, Network, scratch_sums, value
from gin_sim.simulator.network.setting import describe_setting
from gin_sim.simulator.network.tells import beside, outs, read_opponent, up_to_value, with_an_out

MOST_CANDIDATES = HAND_SIZE + 3  # a blind draw, every discard, and a knock
NEAR_GIN = 3  # loose cards, among eleven
EARLY = 6  # turns
LOW_VALUE = 4  # a card that counts for no more than this is low
MUCH_DEARER = 5  # points
TEMPTING_OUTS = 2  # a top discard that would add so many outs is weighed
DISCARDS_FOR_A_DRAW = 2  # that are weighed after a take, besides the one that leaves least deadwood


class Candidate(Structure):
    """A way to end the turn."""

    kind: int
    kept: Cards
    thrown: Card
    value: int  # once it has been weighed


class Candidates(Structure):
    """Those of one decision. A knock is always the first, and a blind draw the last."""

    count: int
    listed: Annotated[list[Candidate], MOST_CANDIDATES]


scratch_candidates = scratch(Candidates)


@inlined
def _add(candidates: Candidates, kind: int, kept: Cards, thrown: Card) -> None:
    candidate = candidates.listed[candidates.count]
    candidate.kind = kind
    candidate.kept = kept
    candidate.thrown = thrown
    candidates.count += 1


@inlined
def _plausible_discards(view: View, melds: Cards) -> Cards:
    """Return the cards that are worth weighing as the discard, which are mostly the loose ones."""
    loose = view.hand ^ melds
    choices = loose
    if count(loose) <= NEAR_GIN:
        # The hand is near gin, so also weigh each melded card that the melds can do without.
        for card in each(melds):
            rest = melds ^ (1 << card)
            if meldable(rest) == rest:
                choices |= 1 << card
    elif view.turn <= EARLY and view.knock_limit:
        # Early in the hand, unless only gin may go out, keep the low cards if a much dearer card is
        # idle. An *idle* card has no out, and goes with no card that the opponent has taken.
        hopeful = with_an_out(loose, view.unseen)
        dangerous = same_ranks(view.opponent_holds) | beside(view.opponent_holds)
        idle = loose & ~(hopeful | dangerous) & ~bit(view.taken)
        if idle:
            dearest_idle, _ = discard_and_deadwood(idle, NO_CARD)
            highest_kept_value = min(value_of(dearest_idle) - MUCH_DEARER, LOW_VALUE)
            choices &= ~up_to_value(highest_kept_value)
    return choices


@inlined
def _few_discards(loose: Cards, choices: Cards, unseen: Cards) -> Cards:
    """Return the dearest few of the choices, taking first those that have no out."""
    without_out = ~with_an_out(loose, unseen)
    remaining = choices
    for _ in range(min(count(choices), DISCARDS_FOR_A_DRAW)):
        preferred = remaining & without_out
        dearest, _ = discard_and_deadwood(preferred or remaining, NO_CARD)
        remaining ^= 1 << dearest
    return choices ^ remaining


@inlined
def _add_discards(
    candidates: Candidates, view: View, eleven: Cards, barred: Card, limit: int
) -> None:
    """Add the knock and the discards that eleven cards allow, knocking with at most `limit`.

    At a draw, `eleven` is the hand that taking the top discard would give. The `barred` card is the
    one taken from the pile, which may not be thrown in the same turn.
    """
    best, least_deadwood = discard_and_deadwood(eleven, barred)
    if least_deadwood <= limit:
        _add(candidates, Kind.KNOCK.value, eleven ^ bit(best), best)
    if least_deadwood == 0:  # no move can be better than gin
        return
    melds = melded(eleven)
    if view.phase == Phase.DISCARD:
        choices = _plausible_discards(view, melds)
    else:
        # This is a draw, and a few discards are enough to show whether the take is good.
        loose = eleven ^ melds
        others = loose & ~(bit(best) | bit(barred))
        choices = _few_discards(loose, others, view.unseen)
    discards = (choices | bit(best)) & ~bit(barred)
    for card in each(discards):
        _add(candidates, Kind.WAIT.value, eleven ^ (1 << card), card)


@inlined
def _is_tempting(view: View) -> bool:
    """Say whether the top discard melds, is low, adds outs or allows a knock."""
    top = bit(view.top_discard)
    eleven = view.hand | top
    outs_now = outs(view.hand)
    if top & outs_now or value_of(view.top_discard) <= LOW_VALUE:
        return True
    new_outs = outs(eleven) & ~outs_now & view.unseen
    if count(new_outs) >= TEMPTING_OUTS:
        return True
    _, after_taking = discard_and_deadwood(eleven, view.top_discard)
    return after_taking <= view.knock_limit < view.deadwood


@compiled
def list_candidates(candidates: Candidates, view: View, limit: int) -> None:
    """List the moves worth weighing, for a player who knocks with at most `limit` deadwood."""
    hand = view.hand
    top = view.top_discard
    cards_due = HAND_SIZE + 1 if view.phase == Phase.DISCARD else HAND_SIZE
    stray_bits = hand & ~DECK  # a strategy may have written anything to its view
    if count(hand & DECK) != cards_due or stray_bits:
        raise ValueError("the view's hand has the wrong number of cards for this decision")
    limit = max(0, min(limit, view.knock_limit))
    candidates.count = 0
    if view.phase == Phase.DISCARD:
        _add_discards(candidates, view, hand, view.taken, limit)
    elif view.phase == Phase.KNOCK:  # the player has just thrown `top`
        if view.deadwood <= limit:
            _add(candidates, Kind.KNOCK.value, hand, top)
        _add(candidates, Kind.WAIT.value, hand, top)
    else:  # a draw, or the offer of the first upcard
        # Once the stock is closed, leaving the top discard would end the hand with no score.
        is_last_discard = view.stock_size == STOCK_FLOOR
        if is_last_discard or _is_tempting(view):
            _add_discards(candidates, view, hand | bit(top), top, limit)
        # `_add_discards` lists a knock alone only if that knock is gin.
        is_gin = candidates.count == 1 and candidates.listed[0].kind == Kind.KNOCK
        if not (is_last_discard or is_gin):
            _add(candidates, Kind.BLIND.value, hand, NO_CARD)


@inlined
def head_for(candidate: Candidate) -> int:
    """Return the `Head` of the network that values this candidate."""
    return Head.KNOCK.value if candidate.kind == Kind.KNOCK else Head.PLAY_ON.value


@compiled
def _weigh(candidates: Candidates, network: Network, view: View, any_take_will_do: bool) -> int:
    """Value the candidates from the last to the first, and return the place of the best.

    A *feature* is a fact about the position, and an input of the network. The features that all the
    candidates share are summed only once. With `any_take_will_do`, the caller asks only whether to
    take the top discard, so the work stops at the first take that is as good as the blind draw.
    """
    tells = read_opponent(view)  # what the opponent's moves say of each card
    # `sums.row` holds the sums of the network's first layer as a single vector, at index 0, which
    # `load` and `store` read and write whole. The `describe_` functions add their features' weights
    # to those sums, through `sink`.
    sums = scratch_sums()
    sink = network, sums
    store(sums.row, 0, load(network.first_bias, 0))
    describe_setting(sink, view, tells)
    shared_sums = load(sums.row, 0)

    best = candidates.count - 1
    for place in range(candidates.count - 1, -1, -1):
        candidate = candidates.listed[place]
        store(sums.row, 0, shared_sums)
        describe_candidate(sink, view, tells, candidate.kind, candidate.kept, candidate.thrown)
        candidate.value = value(network, head_for(candidate), load(sums.row, 0))
        if candidate.value >= candidates.listed[best].value:
            best = place
        if any_take_will_do and candidates.listed[best].kind != Kind.BLIND:
            break
    return best


@inlined
def weigh(candidates: Candidates, network: Network, view: View) -> int:
    """Give each candidate its value, and return the place of the best: the first, among equals."""
    return _weigh(candidates, network, view, False)


@inlined
def move_for(candidate: Candidate, phase: Phase) -> int:
    """Return the candidate's answer to one question of the turn: a card, or 1 for yes."""
    if phase == Phase.DISCARD:
        return candidate.thrown
    if phase == Phase.KNOCK:
        return int(candidate.kind == Kind.KNOCK)
    return int(candidate.kind != Kind.BLIND)


@inlined
def limit_now(view: View, limit: int, until: int) -> int:
    """Return the most deadwood to knock with, for a player who plays for gin after turn `until`."""
    return limit if view.turn <= until else 0


@compiled
def best_move(network: Network, view: View, limit: int, until: int) -> int:
    """Return the network's answer to a view. `limit` and `until` hold its knock back."""
    candidates = scratch_candidates()
    list_candidates(candidates, view, limit_now(view, limit, until))
    best = 0
    if candidates.count > 1:
        is_draw = view.phase <= Phase.DRAW
        best = _weigh(candidates, network, view, is_draw)
    return move_for(candidates.listed[best], view.phase)


@compiled
def play_candidate(game: GameState, candidate: Candidate) -> None:
    """Make the candidate's move. After a discard, answer any question of a knock too."""
    phase = game.hand.phase
    make_move(game, move_for(candidate, phase))
    if phase == Phase.DISCARD and game.hand.phase == Phase.KNOCK:
        make_move(game, move_for(candidate, Phase.KNOCK))
