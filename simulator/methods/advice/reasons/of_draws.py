"""The points about taking the top discard or leaving it."""

from collections.abc import Callable
from statistics import fmean
from typing import Any

from gin_sim.simulator.engine.cards import Cards, bit, count, each
from gin_sim.simulator.engine.melds import best_discard, meldable
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.methods.advice.reasons import roads
from gin_sim.simulator.methods.advice.reasons.of_fates import of_fates
from gin_sim.simulator.methods.advice.reasons.of_feeding import of_a_forced_discard
from gin_sim.simulator.methods.advice.reasons.of_holdings import new_layout
from gin_sim.simulator.methods.advice.reasons.of_nearness import how_far, of_nearness
from gin_sim.simulator.methods.advice.reasons.of_outs import of_outs
from gin_sim.simulator.methods.advice.reasons.phrases import counted, number, spelled
from gin_sim.simulator.methods.advice.reasons.situation import Contest, Course, Known, Point, Points
from gin_sim.simulator.plugins.words.outs import outs_of

FEW_AS_GOOD = 0.45  # of the unseen cards


def for_taking(contest: Contest) -> Points:
    """Say what the top discard does for the hand, and how seldom the stock would do as much."""
    take, leave, known, _ = contest
    layout = new_layout(take, leave.kept)
    cut = f"cuts your deadwood from {leave.deadwood} to {take.deadwood}"
    is_lower = take.deadwood < leave.deadwood and not known.is_gin_only and take.ending != "gin"
    outs = list(of_outs(contest)) if take.will_draw and leave.will_draw else []
    if layout:
        yield Point(f"{layout}; it {cut}" if is_lower else layout)
        if count(take.loose) >= count(leave.loose):  # A new meld would speak for itself.
            yield from outs
    elif outs:
        yield Point(f"{outs[0].words}; it {cut}" if is_lower else outs[0].words)
    elif is_lower:
        yield Point(f"{take.full_name} {cut}")
    if take.ending:
        return
    if take.will_draw and leave.will_draw:
        yield from of_nearness(contest)
    yield from _of_leaving(contest)
    yield from of_fates(contest)


def _of_leaving(contest: Contest) -> Points:
    """Say what the player gets in place of the top discard."""
    _, leave, known, _ = contest
    view = known.view
    top = spelled(known.top)
    if view.phase == Phase.OFFER and view.dealer == view.seat:
        yield Point(f"passing gets you no card in place of {top}, as {known.opponent} draws next")
        return
    few = _few_as_good(contest)
    if view.phase == Phase.OFFER:
        offers = f"passing offers {top} to {known.opponent}"
        yield Point(f"{offers}, and {few}" if few else offers)
    elif few and leave.draws_now:
        yield Point(few)


def _few_as_good(contest: Contest) -> str:
    """Count the unseen cards that would do as much as the top discard, if they are few.

    Each is measured with the eleven cards that it makes, so that no choice of discard comes in.
    """
    _, leave, known, _ = contest

    def nearness(card: Cards) -> tuple[int, int]:
        return roads.to_gin(leave.kept | card, known.unseen & ~card).nearness

    def lowness(card: Cards) -> int:
        return -best_discard(leave.kept | card)[1]

    def outs(card: Cards) -> tuple[bool, int]:
        return bool(card & leave.outs), count(outs_of(leave.kept | card, known.unseen & ~card))

    measures: dict[str, Callable[[Cards], Any]] = {}
    if contest.is_for_gin and contest.has_tales:  # This is too slow for a quick look.
        measures["bring gin as near"] = nearness
    if not known.is_gin_only:
        measures["cut your deadwood as far"] = lowness
    if not known.top & meldable(leave.kept | known.top):
        measures["meld or bring as many outs"] = outs
    for gain, measure in measures.items():
        of_top = measure(known.top)
        as_good = sum(measure(bit(card)) >= of_top for card in each(known.unseen))
        if as_good <= FEW_AS_GOOD * count(known.unseen):
            few = f"only {number(as_good)}" if as_good else "none"
            return (
                f"{few} of the {count(known.unseen)} unseen cards would {gain}, if you drew instead"
            )
    return ""


def for_leaving(contest: Contest) -> Points:
    """Say how little the top discard does for the hand, and what the stock may bring instead."""
    leave, take, known, _ = contest
    if take.ending or take.voids:
        return
    yield Point(_little_use(take, leave, known))
    if leave.draws_now:
        yield from _for_drawing(contest)
    if leave.will_draw and take.will_draw:
        yield from of_outs(contest)
    yield from of_a_forced_discard(take, known)


def _little_use(take: Course, leave: Course, known: Known) -> str:
    top = spelled(known.top)
    if take.deadwood < leave.deadwood:
        effect = f"only cuts your deadwood from {leave.deadwood} to {take.deadwood}"
    elif take.deadwood > leave.deadwood:
        effect = f"raises your deadwood from {leave.deadwood} to {take.deadwood}"
    else:
        effect = f"leaves your deadwood at {take.deadwood}"
    if layout := new_layout(take, leave.kept):
        return f"{layout}; it {effect}"
    use = "is left loose" if meldable(leave.kept | known.top) & known.top else "makes no meld"
    no_out = " and adds no out" if take.will_draw and not take.outs & ~leave.outs else ""
    return f"{top} {use}{no_out}, and {take.full_name} {effect}"


def _for_drawing(contest: Contest) -> Points:
    """Say what the card from the stock may bring, which a take goes without."""
    draw, take, known, _ = contest
    if draw.outs:
        among = f"{counted(count(draw.outs), 'out')} among {count(known.unseen)} unseen cards"
        words = f"{take.name} gives up a draw at {among} ({spelled(draw.outs)})"
        if draw.gin_outs:
            words += f"; {draw.afterwards}, {how_far('gin', draw.roads_to_gin)}"
        elif draw.knock_draws and take.deadwood > known.view.knock_limit:
            words += f"; {draw.afterwards}, {how_far('a knock', draw.roads_to_a_knock)}"
        yield Point(words)

    mean = round(fmean(draw.after_draw.values()))
    if mean < take.deadwood and not known.is_gin_only:
        on_average = f"drawing leaves {mean} deadwood on average"
        yield Point(f"{on_average}, where {take.full_name} leaves {take.deadwood}")
