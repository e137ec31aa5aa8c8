"""What a gin book would call a mistake. It is compiled, so that forks can ask at every decision."""

from enum import IntEnum

from gin_sim.simulator.engine.cards import NO_CARD, Card, Cards, bit, count, each, value_of
from gin_sim.simulator.engine.melds import deadwood, discard_and_deadwood, melded
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.jit.decorators import compiled
from gin_sim.simulator.network.tells import fit, likely_melds, read_opponent, with_an_out

GIN_IN_REACH = 3  # outs


class MistakeKind(IntEnum):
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
def outs_of(kept: Cards, unseen: Cards) -> tuple[Cards, Cards]:
    """The unseen cards that would add no deadwood to these ten, and those that would give gin."""
    now, outs, for_gin = deadwood(kept), 0, 0
    for card in each(unseen):
        outs |= (deadwood(kept | 1 << card) <= now) << card
        for_gin |= (discard_and_deadwood(kept | 1 << card, NO_CARD)[1] == 0) << card
    return outs, for_gin


@compiled
def _of_draw(view: View, takes: bool) -> MistakeKind:
    top, eleven = view.top_discard, view.hand | bit(view.top_discard)
    left, melds = discard_and_deadwood(eleven, top)[1], melded(eleven) & bit(top)
    if takes:
        return MistakeKind.TAKING_A_NEEDLESS_MELD if melds else MistakeKind.TAKING_A_CARD_ON_SPEC
    if left == 0:
        return MistakeKind.A_MISSED_GIN
    return MistakeKind.LEAVING_A_CARD_THAT_MELDS if melds else MistakeKind.LEAVING_A_USEFUL_CARD


@compiled
def _of_discard(view: View, card: Card, better: Card) -> MistakeKind:
    kept, best, tells = view.hand ^ bit(card), view.hand ^ bit(better), read_opponent(view)
    danger = 2 * (fit(tells, card) - fit(tells, better))
    danger += likely_melds(tells, card) - likely_melds(tells, better)
    lost_outs = count(outs_of(best, view.unseen)[0]) - count(outs_of(kept, view.unseen)[0])
    loose = kept & ~melded(kept)
    hopeless = with_an_out(loose, view.dead) & ~with_an_out(loose, view.unseen)
    if deadwood(best) == 0:
        return MistakeKind.A_MISSED_GIN
    if count(melded(kept)) < count(melded(best)) and deadwood(kept) > deadwood(best):
        return MistakeKind.BREAKING_A_MELD
    if deadwood(best) <= view.knock_limit < deadwood(kept):
        return MistakeKind.A_MISSED_KNOCK
    if hopeless & bit(better) and not fit(tells, card):
        return MistakeKind.WAITING_FOR_DEAD_CARDS
    if lost_outs >= max(danger, 1):
        return MistakeKind.THROWING_AWAY_OUTS
    if value_of(better) > value_of(card) + (danger > 0) and danger < 2:
        return MistakeKind.HOLDING_HIGH_CARDS_TOO_LONG
    if danger > 0:
        return MistakeKind.FEEDING_THE_OPPONENT
    return MistakeKind.PLAYING_TOO_SAFE if danger < 0 else MistakeKind.KEEPING_THE_WEAKER_CARD


@compiled
def kind_of_mistake(view: View, move: int, better: int) -> MistakeKind:
    """Of a move against a better one, each as a strategy would answer this view."""
    if view.phase == Phase.DISCARD:
        return _of_discard(view, move, better)
    if view.phase != Phase.KNOCK:
        return _of_draw(view, move != 0)
    if not move:
        return MistakeKind.A_MISSED_KNOCK
    is_near = count(outs_of(view.hand, view.unseen)[1]) >= GIN_IN_REACH
    return MistakeKind.KNOCKING_WITH_GIN_IN_REACH if is_near else MistakeKind.A_RISKY_KNOCK
