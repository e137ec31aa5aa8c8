"""Cut a ranking down to what a review keeps of it, and say whether the best move was hard to find.

An *obvious* move is one that a player would make with little thought. The best move is hard to find
if each of those is clearly worse.
"""

from gin_sim.simulator.engine.cards import NO_CARD, Card, bit, each, rank_of
from gin_sim.simulator.engine.melds import meldable, melded
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.methods.advice.grades import TRIFLE
from gin_sim.simulator.methods.advice.prices import Ranked, Ranking
from gin_sim.simulator.methods.advice.verdicts import PricedMove, ShortRanking
from gin_sim.simulator.plugins.words.outs import outs_of


def short_ranking(view: View, ranking: Ranking) -> ShortRanking:
    """Return the best line of each legal move, best first."""
    by_first_move: dict[int, PricedMove] = {}
    for ranked in ranking.moves:
        by_first_move.setdefault(int(ranked.line.moves[0]), _priced_move(ranked))
    easy_moves = obvious_moves(view)
    obvious = [priced for move, priced in by_first_move.items() if move in easy_moves]
    least_cost = TRIFLE * ranking.outlook.stake
    is_hard = obvious and all(not move.contender and move.low > least_cost for move in obvious)
    return ShortRanking(
        moves=list(by_first_move.values()),
        obvious=obvious[0].name if is_hard else "",
        doubts=[ranking.doubt] if ranking.doubt else [],
    )


def obvious_moves(view: View) -> set[int]:
    """Return the moves that need little thought.

    They are to take a card only if it melds, and to knock at once. For a discard there are two: the
    card that leaves the least deadwood, and the highest card that no draw would meld.
    """
    if view.phase == Phase.DISCARD:
        return {int(view.best_discard), _highest_lone_card(view)} - {NO_CARD}
    if view.phase == Phase.KNOCK:
        return {1}
    is_an_out = outs_of(view.hand, bit(view.top_discard))  # which breaks up no better meld
    return {1 if is_an_out else 0}


def _highest_lone_card(view: View) -> Card:
    """Return the highest legal discard that no unseen card would meld, or else NO_CARD."""
    unmelded = int(view.hand & ~melded(view.hand))
    lone = unmelded if view.taken == NO_CARD else unmelded & ~bit(view.taken)
    for draw in each(view.unseen):
        lone &= ~meldable(unmelded | bit(draw))
    return int(max(each(lone), key=rank_of, default=NO_CARD))


def _priced_move(ranked: Ranked) -> PricedMove:
    figures = ranked.figures
    return PricedMove(
        move=int(ranked.line.moves[0]),
        name=figures["move"],
        behind=figures["behind"],
        low=figures["behind_low"],
        high=figures["behind_high"],
        contender=figures["contender"],
        dropped=figures["dropped"],
        reasons=figures["reasons"],
    )
