"""The points about taking the top discard or leaving it."""

from statistics import fmean

from gin_sim.simulator.engine.cards import Cards, bit, count, each
from gin_sim.simulator.engine.melds import best_discard, meldable
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.methods.advice.reasons import roads
from gin_sim.simulator.methods.advice.reasons.of_fates import of_fates
from gin_sim.simulator.methods.advice.reasons.of_feeding import of_a_forced_discard
from gin_sim.simulator.methods.advice.reasons.of_holdings import new_layout
from gin_sim.simulator.methods.advice.reasons.of_nearness import (
    LET_KNOCK,
    how_far,
    of_nearness,
    would,
)
from gin_sim.simulator.methods.advice.reasons.of_outs import of_combinations, of_outs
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
    outs = list(of_combinations(contest)) if take.will_draw and leave.will_draw else []
    if layout:
        yield Point(f"{layout}; it {cut}" if is_lower else layout)
        if count(take.loose) >= count(leave.loose):  # A new meld would speak for itself.
            yield from outs[:1]
    elif outs:
        yield Point(f"{outs[0].words}; it {cut}" if is_lower else outs[0].words)
    elif is_lower:
        yield Point(f"{take.full_name} {cut}")
    if take.ending:
        return
    nearness = list(of_nearness(contest)) if take.will_draw and leave.will_draw else []
    yield from (point for point in nearness if not point.is_minor)
    yield from _of_leaving(contest)
    for point in of_fates(contest, names_the_meld=not outs):
        yield point._replace(is_minor=bool(outs))
    yield from (point for point in nearness if point.is_minor)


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
    """Count the unseen cards that would do as much as the take does, if they are few.

    For gin and for outs, a draw is measured before any discard, which can only flatter it.
    """
    take, leave, known, _ = contest

    def is_as_near(card: Cards) -> bool:
        after_draw = roads.to_gin(leave.kept | card, known.unseen ^ card)
        return after_draw.nearness >= take.roads_to_gin.nearness

    def is_as_low(card: Cards) -> bool:
        return bool(card & leave.outs) or leave.after_draw[card] <= take.deadwood

    def has_as_many_outs(card: Cards) -> bool:
        outs = outs_of(leave.kept | card, known.unseen ^ card)
        return bool(card & leave.outs) or count(outs) >= count(take.outs)

    if not (take.will_draw and leave.will_draw):
        return ""
    tests = {}
    if contest.is_for_gin and contest.has_tales:  # This one is too slow for a quick look.
        tests["bring gin as near"] = is_as_near
    if not known.is_gin_only:
        tests["meld or cut your deadwood as far"] = is_as_low
    if take.has_more_outs_than(leave):
        tests["meld or bring as many outs"] = has_as_many_outs
    unseen = count(known.unseen)
    for gain, is_as_good in tests.items():
        as_good = sum(is_as_good(bit(card)) for card in each(known.unseen))
        if as_good <= FEW_AS_GOOD * unseen:
            few = f"only {number(as_good)}" if as_good else "none"
            return f"{few} of the {unseen} unseen cards would {gain}, if you drew instead"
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
    """Say what the top discard does for the melds, and the most that it does for the count."""
    top = spelled(known.top)
    if layout := new_layout(take, leave.kept):
        if take.deadwood == leave.deadwood:
            return f"{layout}; it leaves your deadwood at {take.deadwood}"
        verb = "only cuts" if take.deadwood < leave.deadwood else "raises"
        return f"{layout}; it {verb} your deadwood from {leave.deadwood} to {take.deadwood}"
    use = "is left loose" if meldable(leave.kept | known.top) & known.top else "makes no meld"
    no_out = " and adds no out" if take.will_draw and not take.outs & ~leave.outs else ""
    return f"{top} {use}{no_out}, and {_at_best(take, leave, known)}"


def _least_after_take(leave: Course, known: Known) -> int:
    return best_discard(leave.kept | known.top, known.view.top_discard)[1]


def _at_best(take: Course, leave: Course, known: Known) -> str:
    return f"{take.name} leaves {_least_after_take(leave, known)} deadwood at best"


def _for_drawing(contest: Contest) -> Points:
    """Say what the card from the stock may bring, which a take goes without."""
    draw, take, known, _ = contest
    if draw.outs:
        among = f"{counted(count(draw.outs), 'out')} among {count(known.unseen)} unseen cards"
        words = f"{take.name} gives up a draw at {among} ({spelled(draw.outs)})"
        if draw.gin_outs:
            words += f"; {draw.afterwards}, {how_far(draw.roads_to_gin)}"
        elif draw.knock_draws and take.deadwood > known.view.knock_limit:
            words += f"; {draw.afterwards}, {would(draw.knock_draws, LET_KNOCK)}"
        yield Point(words)

    mean = round(fmean(draw.after_draw.values()))
    if mean < _least_after_take(draw, known) and not known.is_gin_only:
        on_average = f"drawing leaves {mean} deadwood on average"
        yield Point(f"{on_average}, where {_at_best(take, draw, known)}")
