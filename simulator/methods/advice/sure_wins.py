"""Whether going out wins the game, whatever the hidden cards are. No deal is imagined for this."""

from collections.abc import Iterator

from gin_sim.simulator.engine.cards import ACES, HAND_SIZE, Cards, each
from gin_sim.simulator.engine.melds import deadwood, in_runs, total_value
from gin_sim.simulator.engine.showdown import fitting, knockers_sets
from gin_sim.simulator.methods.advice.lines import Line
from gin_sim.simulator.methods.advice.position import Position

_RUNS = [(1 << length) - 1 << low for length in (3, 4, 5) for low in range(64 - length)]
_SETS = [(ACES & ~(1 << 16 * suit)) << rank for suit in range(5) for rank in range(13)]


def deadwoods(holds: Cards, unseen: Cards, laid_off: Cards) -> Iterator[int]:
    """For each choice of melds: the deadwood with the cards held, and the cheapest of the rest."""
    pips = {card: total_value(1 << card & ~laid_off) for card in each(holds | unseen)}
    cheapest = sorted(pips, key=lambda card: (not holds >> card & 1, pips[card]))

    def with_melds(melded: Cards, melds: list[Cards]) -> Iterator[int]:
        loose = [card for card in cheapest if not melded >> card & 1]
        yield sum(pips[card] for card in loose[: HAND_SIZE - melded.bit_count()])
        for at, meld in enumerate(melds):
            if not meld & melded and (melded | meld | holds).bit_count() <= HAND_SIZE:
                yield from with_melds(melded | meld, melds[at + 1 :])

    return with_melds(0, [meld for meld in _RUNS + _SETS if not meld & ~(holds | unseen)])


def is_sure_win(position: Position, line: Line) -> bool:
    view, rules, mine = position.view, position.view.rules, deadwood(line.kept)
    holds, unseen = int(view.opponent_holds & ~position.unseen), position.unseen
    needed = -(-int(rules.target - view.scores[view.seat]) // int(view.multiplier))
    if line.ending == "gin":
        needed -= rules.big_gin_bonus if line.kept.bit_count() > HAND_SIZE else rules.gin_bonus
        least = int(view.opponent_threw != 0)  # once it has moved, it holds no gin itself
        too_few = range(least, needed)
        return not (too_few and any(left in too_few for left in deadwoods(holds, unseen, 0)))
    sets, least = knockers_sets(line.kept), mine + needed
    laid_off = fitting(holds | unseen, sets, in_runs(line.kept ^ sets))
    return all(left >= least for left in deadwoods(holds, unseen, laid_off))
