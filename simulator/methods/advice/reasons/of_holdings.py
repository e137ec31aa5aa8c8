"""The points about the cards that two discards keep, and which of them come first."""

from gin_sim.simulator.engine.cards import Cards, count
from gin_sim.simulator.engine.melds import melds
from gin_sim.simulator.methods.advice.mistake_kinds import MistakeKind
from gin_sim.simulator.methods.advice.reasons.diagnosis import Gain
from gin_sim.simulator.methods.advice.reasons.of_nearness import of_a_richer_draw, of_nearness
from gin_sim.simulator.methods.advice.reasons.of_outs import (
    of_combinations,
    of_later_melds,
    why_so_few_outs,
)
from gin_sim.simulator.methods.advice.reasons.phrases import spelled
from gin_sim.simulator.methods.advice.reasons.situation import (
    MUCH_HIGHER,
    Contest,
    Course,
    Point,
    Points,
)

NEAR_A_KNOCK = 20  # deadwood. Above this, a point or two hardly matters.


def of_holdings(contest: Contest) -> Points:
    """Yield what favours the ten cards that one move keeps, and first what causes its gain."""
    good, bad, _, gain = contest
    lower = list(of_deadwood(contest))
    if not (good.will_draw and bad.will_draw):
        yield from lower
        return
    is_slight = bad.deadwood < good.deadwood + MUCH_HIGHER and good.deadwood > NEAR_A_KNOCK
    much_lower = [] if is_slight else lower
    built = list(of_combinations(contest))
    chief, others = built[:1], built[1:]
    nearness = [] if gain == Gain.VOIDS else list(of_nearness(contest))
    is_all_in_nearness = good.gin_outs or bad.has_more_outs_than(good)
    if nearness and is_all_in_nearness and not good.has_more_outs_than(bad):
        points = nearness[:1] + chief + nearness[1:] + much_lower
    elif contest.is_for_gin:
        points = chief + nearness + others
    elif gain == Gain.SMALLER_LOSSES or not good.has_more_outs_than(bad):
        points = much_lower + chief + others + nearness
    else:
        points = chief + (nearness or others or list(of_a_richer_draw(contest))) + much_lower
    if not (built or nearness):
        points += list(of_a_richer_draw(contest)) or of_later_melds(contest)
    yield from points or lower


def of_deadwood(contest: Contest) -> Points:
    """Say that the better move holds less deadwood, unless that can be no way to win the hand."""
    good, bad, known, gain = contest
    if good.deadwood >= bad.deadwood or (known.is_gin_only and gain != Gain.SMALLER_LOSSES):
        return
    words = f"{good.name} leaves {good.deadwood} deadwood, where {bad.name} leaves {bad.deadwood}"
    if good.will_draw and good.thrown & bad.loose and not bad.outs & ~good.outs:
        words += f"; {good.name} gives up no out{why_so_few_outs(good, bad, known)}"
    is_high = good.throws_higher_than(bad) and not good.ending
    yield Point(words, MistakeKind.HOLDING_HIGH_CARDS_TOO_LONG if is_high else None)


def new_layout(move: Course, held: Cards) -> str:
    """Say how a move changes the melds of the cards that are `held`, if it does."""
    before = melds(held)
    after = melds(move.kept)
    old = [meld for meld in before if meld not in after]
    new = [meld for meld in after if meld not in before]
    if not (old or new):
        return ""
    if len(old) == len(new) == 1 and new[0] | move.thrown == old[0]:
        return f"{move.full_name} still leaves the meld {spelled(new[0])}"
    if old and new and sum(old) & ~sum(new):
        change = f"swaps {_melds(old)} for {_melds(new)}"
    else:
        change = f"makes {_melds(new)}" if new else f"breaks up {_melds(old)}"
    loose = f", and leaves {spelled(move.loose)} loose" if move.loose else ""
    return f"{move.full_name} {change}{loose}"


def _melds(some: list[Cards]) -> str:
    return " and ".join(map(spelled, some))


def breaks_a_meld(move: Course, rival: Course) -> bool:
    """Say whether a move has fewer cards melded than its rival, and more deadwood for it."""
    return count(move.loose) > count(rival.loose) and move.deadwood > rival.deadwood
