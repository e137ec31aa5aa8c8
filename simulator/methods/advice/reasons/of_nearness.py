"""The points about how near each of two hands is to gin, or to a knock."""

from collections.abc import Iterator

from gin_sim.simulator.engine.cards import Cards, count
from gin_sim.simulator.methods.advice.mistake_kinds import MistakeKind
from gin_sim.simulator.methods.advice.reasons.diagnosis import CLEAR_GAP
from gin_sim.simulator.methods.advice.reasons.phrases import (
    MOST_NAMED,
    any_of,
    counted,
    number,
    percent,
    spelled,
)
from gin_sim.simulator.methods.advice.reasons.roads import Roads
from gin_sim.simulator.methods.advice.reasons.situation import Contest, Course, Point, Points

GIVE_GIN = "give you gin"
LET_KNOCK = "let you knock"

CLEARLY_MORE = 1.2  # times as many ways
FARTHEST = 4  # draws from gin. Nobody plans for a longer road.
FEW_ROADS = 4  # To count fewer, of several draws each, would only make them look hopeless.
LEAST_HOPE = 0.02  # of a knock in two draws
RICHER = 4  # points less deadwood, after the best draw


def of_nearness(contest: Contest) -> Points:
    """Say that the better move is nearer to gin or to a knock, and first what one draw would do."""
    good, bad, known, _ = contest
    has_own_outs = good.outs & ~bad.outs and not bad.has_more_outs_than(good)
    kind = MistakeKind.THROWING_AWAY_OUTS if has_own_outs else None
    has_a_knock = min(good.deadwood, bad.deadwood) <= known.view.knock_limit
    is_for_a_knock = not (has_a_knock or known.is_gin_only)
    gins_more = good.figures["gin_chance"] >= bad.figures["gin_chance"] + CLEAR_GAP
    wins_more = good.figures["win_chance"] > bad.figures["win_chance"]

    said = []
    if _has_more(good.gin_outs, bad.gin_outs):
        said.append(_one_draw(good, good.gin_outs, bad, bad.gin_outs, GIVE_GIN))
    elif is_for_a_knock and wins_more and _has_more(good.knock_draws, bad.knock_draws):
        said.append(_one_draw(good, good.knock_draws, bad, bad.knock_draws, LET_KNOCK))
    elif is_for_a_knock and not contest.is_for_gin:
        said += _of_two_draws(good, bad)
    yield from (Point(words, kind) for words in said)

    wants_gin = contest.is_for_gin or has_a_knock or gins_more
    if wants_gin and not good.gin_outs and _is_nearer(good.roads_to_gin, bad.roads_to_gin):
        is_minor = bool(said) or good.roads_to_gin.distance > 2
        yield Point(_of_roads(good, bad), kind, is_minor)


def _has_more(ours: Cards, theirs: Cards) -> bool:
    return bool(ours) and count(ours) >= CLEARLY_MORE * count(theirs)


def _one_draw(good: Course, ours: Cards, bad: Course, theirs: Cards, gain: str) -> str:
    against = f"{number(count(theirs))}{_named_if_few(theirs)}" if theirs else "none"
    return f"{good.afterwards}, {would(ours, gain)}, against {against} {bad.afterwards}"


def would(draws: Cards, gain: str) -> str:
    """Say how many cards would GIVE_GIN or LET_KNOCK in one draw, and which if they are few."""
    return f"{counted(count(draws), 'card')}{_named_if_few(draws)} would {gain}"


def _named_if_few(cards: Cards) -> str:
    return f" ({spelled(cards)})" if 0 < count(cards) <= MOST_NAMED else ""


def _of_two_draws(good: Course, bad: Course) -> Iterator[str]:
    often = good.knock_in_two
    seldom = bad.knock_in_two
    if often >= max(CLEARLY_MORE * seldom, seldom + LEAST_HOPE):
        of_good = f"your next two draws would let you knock {percent(often)} of the time"
        yield f"{good.afterwards}, {of_good}, against {percent(seldom)} {bad.afterwards}"


def _is_nearer(ours: Roads, theirs: Roads) -> bool:
    is_ahead = ours.distance < theirs.distance
    has_more = ours.ways >= max(CLEARLY_MORE * theirs.ways, FEW_ROADS)
    is_level = ours.distance == theirs.distance
    return ours.distance <= FARTHEST and (is_ahead or (is_level and has_more))


def _of_roads(good: Course, bad: Course) -> str:
    ours = good.roads_to_gin
    theirs = bad.roads_to_gin
    if ours.distance == theirs.distance:
        against = f"against {number(theirs.ways)} {bad.afterwards}"
        return f"{good.afterwards}, {how_far(ours)}, {against}"
    of_good = how_far(ours, is_brief=ours.distance > 2)
    return f"{good.afterwards}, {of_good}; {bad.afterwards}, {how_far(theirs, is_brief=True)}"


def how_far(roads: Roads, is_brief: bool = False) -> str:
    """Say how many draws gin is away, and which cards they are if they are few."""
    if not roads.sets:
        return "gin needs more draws than are left"
    if roads.distance == 1:
        return would(sum(roads.sets), GIVE_GIN)
    words = f"gin is {number(roads.distance)} draws away"
    if is_brief:
        return words
    return f"{words}, by {counted(roads.ways, 'combination')}{some_pairs(roads)}"


def some_pairs(roads: Roads) -> str:
    """Name, in brackets, the chief roads of two cards, if they have few cards in all."""
    if roads.distance != 2:
        return ""
    firsts, seconds = roads.chief_pairs()
    if count(firsts | seconds) > MOST_NAMED:
        return ""
    such_as = "" if count(firsts) * count(seconds) == roads.ways else "such as "
    return f" ({such_as}{any_of(firsts)} with {any_of(seconds)})"


def of_a_richer_draw(contest: Contest) -> Points:
    """Name the best draws after one move, if they beat the best after the other by far."""
    good, bad, _, _ = contest
    least = min(good.after_draw.values())
    rivals_least = min(bad.after_draw.values())
    head_start = max(bad.deadwood - good.deadwood, 0)  # which any draw would keep
    if good.outs and least + head_start + RICHER <= rivals_least:
        of_good = f"drawing {any_of(good.draws_leaving(least))} cuts your deadwood to {least}"
        of_bad = f"no draw cuts it below {rivals_least}"
        words = f"{good.afterwards}, {of_good}; {bad.afterwards}, {of_bad}"
        yield Point(words, MistakeKind.THROWING_AWAY_OUTS)
