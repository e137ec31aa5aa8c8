"""The facts about taking the top discard or leaving it. `good` is the move that they favour."""

from statistics import fmean

from gin_sim.simulator.engine.cards import Cards, count, each
from gin_sim.simulator.engine.melds import best_discard, in_runs, meldable, melded, melds
from gin_sim.simulator.engine.showdown import fitting
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.methods.advice.reasons.phrases import any_of, counted, number
from gin_sim.simulator.methods.advice.reasons.situation import Course, Fact, Facts, Known
from gin_sim.simulator.network.tells import ways_to_meld
from gin_sim.simulator.notation import card_name, spelled

# The weights of the facts. Those that begin with PER are for each card.
NEW_MELD = 25
KNOCK_NOW = 22
NO_MELD = 10
SMALL_GAIN = 6
PER_OUT = 1
PER_KNOCK_DRAW = 1.5
PER_GIN_OUT = 3.0
PASS = 2

SHORTEST_MELD = 3
SMALL_CUT = 5  # points of deadwood
FEW_BETTER = 1 / 3  # of the unseen cards


def of_draws(good: Course, bad: Course, known: Known) -> Facts:
    """Yield what favours a move, where one of the two takes the top discard and one leaves it."""
    if bad.leaves_top:
        yield from _for_taking(good, bad, known)
    elif good.leaves_top:
        yield from _against_taking(bad, good, known)
        if good.draws_now:
            yield from _for_drawing(good, bad, known)


def _exchange(take: Course, known: Known) -> str:
    """Name a take with its discard. A big gin has none."""
    taking = f"taking {spelled(known.top)}"
    return f"{taking} and throwing {spelled(take.thrown)}" if take.thrown else taking


def _for_taking(take: Course, leave: Course, known: Known) -> Facts:
    top = spelled(known.top)
    for meld in melds(take.kept):
        if meld & known.top:
            unmelded = melded(leave.kept) & ~melded(take.kept)
            broken = next((old for old in melds(leave.kept) if old & unmelded), 0)
            if broken:  # One meld only replaces another, so the gain lies elsewhere.
                swap = f"taking {top} makes the meld {spelled(meld)} in place of {spelled(broken)}"
                yield Fact(PASS, swap)
            else:
                yield Fact(NEW_MELD, f"taking {top} makes the meld {spelled(meld)}")

    cut = leave.deadwood - take.deadwood
    if cut > 0 and take.ending != "gin":
        clause = f"{_exchange(take, known)} cuts your deadwood from {leave.deadwood}"
        clause += f" to {take.deadwood}"
        weight: float = cut
        better_draws = count(leave.draws_leaving(take.deadwood - 1))
        unseen = count(known.unseen)
        if take.knocks and leave.deadwood > known.view.knock_limit:
            weight = KNOCK_NOW
            clause += ", and lets you knock"
            yield from _of_a_knock_left_to_luck(leave, known)
        elif leave.draws_now and better_draws <= FEW_BETTER * unseen:
            few = f"only {number(better_draws)}" if better_draws else "none"
            clause += f", and {few} of the {unseen} unseen cards would do better"
        yield Fact(weight, clause)

    view = known.view
    if view.phase == Phase.OFFER and view.dealer == view.seat:
        yield Fact(
            PASS, f"passing gets you no card in place of {top}, as {known.opponent} draws next"
        )
    elif view.phase == Phase.OFFER:
        yield Fact(PASS, f"passing offers {top} to {known.opponent}")


def _of_a_knock_left_to_luck(leave: Course, known: Known) -> Facts:
    """Say how few cards of the stock would allow the knock that the top discard makes sure of."""
    knock_draws = count(leave.knock_draws)
    unseen = count(known.unseen)
    if leave.draws_now and 2 * knock_draws <= unseen:
        few = f"only {number(knock_draws)}" if knock_draws else "none"
        yield Fact(NO_MELD, f"drawing lets you knock with {few} of the {unseen} unseen cards")


def _against_taking(take: Course, leave: Course, known: Known) -> Facts:
    """Say how little the top discard does for the hand."""
    if take.ending or take.voids:
        return
    top = spelled(known.top)
    best_thrown, least = best_discard(leave.kept | known.top, known.view.top_discard)
    cut = leave.deadwood - least
    from_to = f"from {leave.deadwood} to {least}"
    if cut > 0:
        effect = f"cuts your deadwood only {from_to}"
    elif cut < 0:
        effect = f"raises your deadwood {from_to}"
    else:
        effect = f"leaves your deadwood at {least}"
    exchange = (
        f"even if you throw {card_name(best_thrown)} for the lowest count, taking it {effect}"
    )

    if not meldable(leave.kept | known.top) & known.top:
        clause = f"{top} makes no meld"
        if take.will_draw and not take.outs & ~leave.outs:
            clause += " and adds no out"
        yield Fact(NO_MELD, f"{clause}, and {exchange}" if cut <= SMALL_CUT else clause)
        return

    needed = (meld for meld in melds(leave.kept) if _is_broken_by_take(meld, leave, known))
    broken = next(needed, 0)
    if broken:
        clause = f"{top} melds only at the cost of {spelled(broken)}"
        yield Fact(NO_MELD, f"{clause}, and {exchange}" if cut <= SMALL_CUT else clause)
    elif cut <= SMALL_CUT:
        yield Fact(SMALL_GAIN, f"{top} could meld, but {exchange}")


def _is_broken_by_take(meld: Cards, leave: Course, known: Known) -> bool:
    """Say whether the top discard needs a card of this meld of three, and would strand another."""
    eleven = leave.kept | known.top
    melds_without = meldable(eleven & ~meld) & known.top
    run = in_runs(meld)
    lengthens = fitting(eleven, meld ^ run, run) & known.top
    has_only_this_meld = any(ways_to_meld(card, eleven) == 1 for card in each(meld))
    return count(meld) == SHORTEST_MELD and has_only_this_meld and not (melds_without or lengthens)


def _for_drawing(draw: Course, take: Course, known: Known) -> Facts:
    """Say what the card from the stock may bring, which a take goes without."""
    if take.ending:
        return
    gives_up = f"{take.name} gives up a draw"
    gin_outs = draw.gin_outs
    knock_draws = draw.knock_draws
    if gin_outs:
        weight = PER_GIN_OUT * count(gin_outs)
        yield Fact(weight, f"drawing {any_of(gin_outs)} would give you gin at once")
    elif knock_draws and take.deadwood > known.view.knock_limit:
        weight = PER_KNOCK_DRAW * count(knock_draws)
        at_once = f"would let you knock at once, which {take.name} does not"
        yield Fact(weight, f"drawing {any_of(knock_draws)} {at_once}")

    outs = draw.outs
    if outs and outs != gin_outs:
        among = f"{counted(count(outs), 'out')} among {count(known.unseen)} unseen cards"
        weight = min(PER_OUT * count(outs) + SMALL_CUT, NO_MELD - 1)
        yield Fact(weight, f"{gives_up} at {among}: {spelled(outs)}")

    mean = round(fmean(draw.after_draw.values()), 1)
    _, least = best_discard(draw.kept | known.top, known.view.top_discard)
    if mean + 1 <= least:
        on_average = f"drawing leaves {mean} deadwood on average over the unseen cards"
        weight = min(SMALL_GAIN + least - mean, NO_MELD - 0.5)
        yield Fact(weight, f"{on_average}, where {take.name} leaves at least {least}")
