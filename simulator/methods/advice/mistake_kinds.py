"""What a gin book would call a mistake. It is compiled, so that forks can ask at every decision.

Nothing here decides whether a move is worse than another. The caller knows that already. The worse
move is checked for some plain faults in turn, and the first fault that it has is its kind.

A set of cards is a word with a bit for each card. *Loose* cards are those outside a hand's melds,
and *dead* cards lie buried in the pile. An *out* is a card that would meld if it were drawn. The
*tells* are what the opponent's takes and discards suggest about its hand.
"""

from enum import IntEnum

from gin_sim.simulator.engine.cards import NO_CARD, Card, Cards, bit, count, each, value_of
from gin_sim.simulator.engine.melds import deadwood, discard_and_deadwood, melded
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.jit.decorators import compiled
from gin_sim.simulator.network.tells import fit, likely_melds, read_opponent, with_an_out
from gin_sim.simulator.plugins.words.outs import outs_of

GIN_IN_REACH = 3  # with at least this many outs for gin
# Here a discard's *danger* is a grade: 1 for each new meld that it could well give the opponent,
# and this much for each degree of its fit with the melds that the opponent seems to have.
DANGER_OF_A_FIT = 2


class MistakeKind(IntEnum):
    """The kinds of mistake. Their names, in words, are shown to the player."""

    A_MISSED_GIN = 0
    A_MISSED_KNOCK = 1
    A_RISKY_KNOCK = 2
    KNOCKING_WITH_GIN_IN_REACH = 3
    LEAVING_A_CARD_THAT_MELDS = 4
    LEAVING_A_USEFUL_CARD = 5
    TAKING_A_CARD_ON_SPEC = 6
    TAKING_A_NEEDLESS_MELD = 7
    BREAKING_A_MELD = 8
    FEEDING_THE_OPPONENT = 9
    WAITING_FOR_DEAD_CARDS = 10
    THROWING_AWAY_OUTS = 11
    HOLDING_HIGH_CARDS_TOO_LONG = 12
    PLAYING_TOO_SAFE = 13
    KEEPING_THE_WEAKER_CARD = 14

    @property
    def words(self) -> str:
        return self.name.lower().replace("_", " ")


@compiled
def outs_for_gin(kept: Cards, unseen: Cards) -> Cards:
    """Return the unseen cards that would give these ten gin."""
    gin_outs = 0
    for card in each(unseen):
        _, after_discard = discard_and_deadwood(kept | (1 << card), NO_CARD)
        if after_discard == 0:
            gin_outs |= 1 << card
    return gin_outs


@compiled
def _of_draw(view: View, takes: bool) -> MistakeKind:
    """Return the kind of mistake that it is to take the top discard, or to leave it."""
    eleven = view.hand | bit(view.top_discard)
    would_meld = melded(eleven) & bit(view.top_discard)
    if takes and would_meld:
        return MistakeKind.TAKING_A_NEEDLESS_MELD
    if takes:
        return MistakeKind.TAKING_A_CARD_ON_SPEC
    barred = view.top_discard  # A card that is taken may not be thrown in the same turn.
    _, deadwood_after_take = discard_and_deadwood(eleven, barred)
    if deadwood_after_take == 0:
        return MistakeKind.A_MISSED_GIN
    if would_meld:
        return MistakeKind.LEAVING_A_CARD_THAT_MELDS
    return MistakeKind.LEAVING_A_USEFUL_CARD


@compiled
def _of_discard(view: View, thrown: Card, better: Card) -> MistakeKind:
    """Return the kind of mistake that it is to throw one card, where another was better."""
    kept = view.hand ^ bit(thrown)
    better_kept = view.hand ^ bit(better)
    if deadwood(better_kept) == 0:
        return MistakeKind.A_MISSED_GIN
    melds_fewer = count(melded(kept)) < count(melded(better_kept))
    if melds_fewer and deadwood(kept) > deadwood(better_kept):
        return MistakeKind.BREAKING_A_MELD
    if deadwood(better_kept) <= view.knock_limit < deadwood(kept):
        return MistakeKind.A_MISSED_KNOCK

    tells = read_opponent(view)
    loose = kept & ~melded(kept)
    with_dead_outs = with_an_out(loose, view.dead)
    with_live_outs = with_an_out(loose, view.unseen)
    kept_a_hopeless_card = bit(better) & with_dead_outs & ~with_live_outs
    # `fit` grades, from 0 to 2, how likely a card is to lengthen one of the opponent's melds.
    fit_of_thrown = fit(tells, thrown)
    if kept_a_hopeless_card and fit_of_thrown == 0:
        return MistakeKind.WAITING_FOR_DEAD_CARDS

    # Each "extra" is how much more the move has of something than the better move has.
    extra_fit = fit_of_thrown - fit(tells, better)
    extra_melds = likely_melds(tells, thrown) - likely_melds(tells, better)
    extra_danger = DANGER_OF_A_FIT * extra_fit + extra_melds
    outs = outs_of(kept, view.unseen)
    better_outs = outs_of(better_kept, view.unseen)
    lost_outs = count(better_outs) - count(outs)
    if lost_outs > 0 and lost_outs >= extra_danger:
        return MistakeKind.THROWING_AWAY_OUTS

    extra_points = value_of(better) - value_of(thrown)  # These points stay in the hand.
    is_danger_slight = extra_danger < DANGER_OF_A_FIT
    points_outweigh_danger = extra_points > max(extra_danger, 0)
    if is_danger_slight and points_outweigh_danger:
        return MistakeKind.HOLDING_HIGH_CARDS_TOO_LONG
    if extra_danger > 0:
        return MistakeKind.FEEDING_THE_OPPONENT
    if extra_danger < 0:
        return MistakeKind.PLAYING_TOO_SAFE
    return MistakeKind.KEEPING_THE_WEAKER_CARD


@compiled
def kind_of_mistake(view: View, move: int, better: int) -> MistakeKind:
    """Return the kind of a move against a better one. Each is as a strategy would answer."""
    if view.phase == Phase.DISCARD:
        return _of_discard(view, move, better)
    if view.phase != Phase.KNOCK:
        return _of_draw(view, move != 0)
    if not move:
        return MistakeKind.A_MISSED_KNOCK
    gin_outs = outs_for_gin(view.hand, view.unseen)
    if count(gin_outs) >= GIN_IN_REACH:
        return MistakeKind.KNOCKING_WITH_GIN_IN_REACH
    return MistakeKind.A_RISKY_KNOCK
