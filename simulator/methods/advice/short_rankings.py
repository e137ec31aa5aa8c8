"""Cut a ranking down to what a review keeps of it, and say whether the best move was hard to find.

The *obvious* move is the one that counts nothing but deadwood, as `simple` does.
"""

from gin_sim.simulator.engine.cards import bit
from gin_sim.simulator.engine.melds import meldable
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.methods.advice.grades import TRIFLE
from gin_sim.simulator.methods.advice.prices import Ranked, Ranking
from gin_sim.simulator.methods.advice.verdicts import PricedMove, ShortRanking


def short_ranking(view: View, ranking: Ranking) -> ShortRanking:
    """Return the best line of each legal move, best first."""
    by_first_move: dict[int, PricedMove] = {}
    for ranked in ranking.moves:
        by_first_move.setdefault(int(ranked.line.moves[0]), _priced_move(ranked))
    obvious = by_first_move.get(obvious_move(view))
    least_cost = TRIFLE * ranking.outlook.stake
    return ShortRanking(
        moves=list(by_first_move.values()),
        is_hard=bool(obvious and not obvious.contender and obvious.low > least_cost),
        doubts=[ranking.doubt] if ranking.doubt else [],
    )


def obvious_move(view: View) -> int:
    """Take a card that melds, throw the card that leaves the least deadwood, and knock at once."""
    if view.phase == Phase.DISCARD:
        return int(view.best_discard)
    if view.phase == Phase.KNOCK:
        return 1
    top = bit(view.top_discard)
    return 1 if meldable(view.hand | top) & top else 0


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
