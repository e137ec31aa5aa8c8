"""The points about how near each of two hands is to gin, or to a knock."""

from gin_sim.simulator.engine.cards import count
from gin_sim.simulator.methods.advice.mistake_kinds import MistakeKind
from gin_sim.simulator.methods.advice.reasons.diagnosis import CLEAR_GAP
from gin_sim.simulator.methods.advice.reasons.phrases import (
    MOST_NAMED,
    any_of,
    counted,
    number,
    spelled,
)
from gin_sim.simulator.methods.advice.reasons.roads import Roads
from gin_sim.simulator.methods.advice.reasons.situation import Contest, Point, Points

CLEARLY_MORE = 1.2  # times as many roads
FARTHEST = 4  # cards from gin. Nobody plans for a longer road.
FEW_PAIRS = 6  # So few pairs of cards for a knock are no hope worth naming.
RICHER = 4  # points less deadwood, after the best draw


def of_nearness(contest: Contest) -> Points:
    """Say how many cards each hand is from gin, or from a knock, if the better one is nearer."""
    good, bad, _, _ = contest
    if not (nearer := nearer_goal(contest)):
        return
    goal, ours, theirs = nearer
    words = f"{good.afterwards}, {how_far(goal, ours)}"
    if ours.distance == theirs.distance:
        words += f", against {number(theirs.ways)}{_named_if_few(theirs)} {bad.afterwards}"
    else:
        words += f"; {bad.afterwards}, {how_far(goal, theirs, is_brief=True)}"
    yield Point(words, MistakeKind.THROWING_AWAY_OUTS if good.outs & ~bad.outs else None)


def nearer_goal(contest: Contest) -> tuple[str, Roads, Roads] | None:
    """Return the goal that the better move is clearly nearer to, with each move's roads to it.

    The goal is "gin" or "a knock", and counts only if the play-outs bear it out.
    """
    good, bad, known, _ = contest
    has_a_knock = min(good.deadwood, bad.deadwood) <= known.view.knock_limit
    aims_at_gin = contest.is_for_gin or has_a_knock
    if not aims_at_gin:
        ours = good.roads_to_a_knock
        is_a_hope = ours.distance == 1 or ours.ways >= FEW_PAIRS
        if is_a_hope and _is_nearer(ours, bad.roads_to_a_knock):
            return "a knock", ours, bad.roads_to_a_knock
    gins_more = good.figures["gin_chance"] >= bad.figures["gin_chance"] + CLEAR_GAP
    if (aims_at_gin or gins_more) and _is_nearer(good.roads_to_gin, bad.roads_to_gin):
        return "gin", good.roads_to_gin, bad.roads_to_gin
    return None


def _is_nearer(ours: Roads, theirs: Roads) -> bool:
    is_ahead = ours.distance < theirs.distance
    has_more = ours.distance == theirs.distance and ours.ways >= CLEARLY_MORE * theirs.ways
    return ours.distance <= FARTHEST and (is_ahead or has_more)


def how_far(goal: str, roads: Roads, is_brief: bool = False) -> str:
    """Say how many cards "gin" or "a knock" is away, and which they are if they are few."""
    if not roads.sets:
        return (
            "gin needs more draws than are left"
            if goal == "gin"
            else "no knock is within two draws"
        )
    if roads.distance == 1:
        gain = "give you gin" if goal == "gin" else "let you knock"
        return f"{counted(roads.ways, 'card')}{_named_if_few(roads)} would {gain}"
    words = f"{goal} is {number(roads.distance)} cards away"
    if is_brief:
        return words
    words += f", by {counted(roads.ways, 'combination')}"
    if roads.distance == 2:
        firsts, seconds = roads.chief_pairs()
        if count(firsts | seconds) <= MOST_NAMED:
            such_as = "" if count(firsts) * count(seconds) == roads.ways else "such as "
            words += f" ({such_as}{any_of(firsts)} with {any_of(seconds)})"
    return words


def _named_if_few(roads: Roads) -> str:
    """Return, in brackets, the cards that get there in one draw, if there are few enough."""
    is_few = roads.distance == 1 and roads.ways <= MOST_NAMED
    return f" ({spelled(sum(roads.sets))})" if is_few else ""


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
