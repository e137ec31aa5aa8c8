"""Grant the best case for the worse move, which the player had in mind, and answer it."""

from gin_sim.simulator.engine.cards import count
from gin_sim.simulator.engine.melds import melded
from gin_sim.simulator.methods.advice.reasons.phrases import (
    any_of,
    counted,
    listed,
    named,
    number,
    percent,
)
from gin_sim.simulator.methods.advice.reasons.situation import CLEAR_GAP, Course, Known

NOTABLE_RISK = 0.15  # of an undercut, or that a discard is taken
FAR_LESS = 2 / 3  # as often
FEW_CARDS = 4  # More draws for a knock than this are counted, and not named.


def concession(good: Course, bad: Course, known: Known) -> str:
    """Return a clause that grants what speaks for the worse move, or "" if nothing does."""
    wins_more = bad.figures["win_chance"] >= good.figures["win_chance"] + CLEAR_GAP
    if good.knocks and bad.plays_on and good.undercut_risk >= NOTABLE_RISK:
        risk = f"{good.name} is undercut {percent(good.undercut_risk)} of the time"
        return f"it is true that {risk}, but waiting does worse still"
    if bad.knocks and good.plays_on and wins_more and good.gin_outs:
        loss = "it gives up the chance of gin"
        if bad.figures["points"] < good.figures["points"]:
            loss += ", and so scores less on average"
        return f"{bad.name} does win the hand more often, but {loss}"
    takes_a_meld = bad.leaves_top and known.top & melded(good.kept)  # which needs no excuse
    if not (good.plays_on and bad.plays_on) or good.leaves_top or takes_a_meld:
        return ""
    merits = _merits(bad, good, known)
    return f"{bad.name} does {listed(merits)}, but {_answer(good, bad, known)}" if merits else ""


def _merits(move: Course, rival: Course, known: Known) -> list[str]:
    """List what a move does better than its rival, each beginning with a bare verb."""
    merits = []
    if move.deadwood < rival.deadwood:
        merits.append(f"hold {rival.deadwood - move.deadwood} less deadwood")
    if move.draws_now:
        merits.append(f"give a {percent(count(move.outs) / count(known.unseen))} chance of an out")
    elif count(move.outs) > count(rival.outs):
        merits.append(f"keep {named(move.outs & ~rival.outs, 'the out')}")

    ours = move.knock_draws
    theirs = rival.knock_draws
    if count(ours) > count(theirs) and rival.deadwood > known.view.knock_limit:
        if not theirs and count(ours) <= FEW_CARDS:
            merits.append(f"let you knock with {any_of(ours)}")
        else:
            against = number(count(theirs)) if theirs else "none"
            merits.append(f"leave {counted(count(ours), 'card')} for a knock against {against}")
    if move.thrown and rival.taken_chance >= move.taken_chance + NOTABLE_RISK:
        merits.append("shed the safer card")
    return merits


def _answer(good: Course, bad: Course, known: Known) -> str:
    """Say where the worse move loses what it gains, by the figures of the table."""
    gin_gap = good.gin_chance - bad.gin_chance
    win_gap = good.figures["win_chance"] - bad.figures["win_chance"]
    if gin_gap >= max(CLEAR_GAP, win_gap / 2):
        far = "far " if bad.gin_chance <= FAR_LESS * good.gin_chance else ""
        worth = f", and gin earns {known.gin_bonus} more" if known.gin_bonus else ""
        return f"it leads to gin {far}less often{worth}"
    if win_gap >= CLEAR_GAP:
        return "it still wins fewer hands"
    return "that counts for less"
