"""Grant the best case for the worse move, which the player had in mind, and answer it."""

from gin_sim.simulator.engine.cards import bit, count, each
from gin_sim.simulator.engine.melds import melded
from gin_sim.simulator.methods.advice.reasons.phrases import (
    ONLY_GIN,
    any_of,
    counted,
    listed,
    named,
    number,
    percent,
)
from gin_sim.simulator.methods.advice.reasons.situation import CLEAR_GAP, Course, Known
from gin_sim.simulator.notation import spelled
from gin_sim.simulator.plugins.words.outs import outs_of

NOTABLE_RISK = 0.15  # of an undercut, or that a discard is taken
LARGE_GAP = 0.08  # between the shares of hands that end in gin
NEARLY_HOME = 12  # points from the target, which most wins of a hand would bring
FEW_DRAWS = 0.4  # of the unseen cards
WITHIN_REACH = 30  # points from the target, which one good hand would bring
LEAST_RISK = 0.05  # of feeding, that is worth setting against a gain
SLIM_HOPE = 0.15  # in one draw. A better chance is not one to wave away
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
    takes_a_meld = bad.leaves_top and count(melded(good.kept)) > count(melded(bad.kept))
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
        merits.append(f"bring an out {percent(count(move.outs) / count(known.unseen))} of the time")
    elif count(move.outs) > count(rival.outs):
        own_outs = named(move.outs & ~rival.outs, "the out")
        rivals_outs = rival.outs & ~move.outs
        instead = f" in place of {spelled(rivals_outs)}" if rivals_outs else ""
        merits.append(f"keep {own_outs}{instead}")

    ours = move.knock_draws
    theirs = rival.knock_draws
    if count(ours) > count(theirs) and rival.deadwood > known.view.knock_limit:
        if not theirs and count(ours) <= FEW_CARDS:
            merits.append(f"let you knock with {any_of(ours)}")
        else:
            against = number(count(theirs)) if theirs else "none"
            merits.append(f"leave {counted(count(ours), 'card')} for a knock against {against}")
    if _is_safer(move, rival):
        merits.append("shed the safer card")
    return merits


def _answer(good: Course, bad: Course, known: Known) -> str:
    """Say why the worse move's merits fall short: by the score, by the cards, or by the table."""
    gin_gap = good.gin_chance - bad.gin_chance
    win_gap = good.figures["win_chance"] - bad.figures["win_chance"]
    needed = known.points_needed(known.view.seat)
    scores_more = bad.figures["points"] > good.figures["points"]
    is_near_target = needed <= (WITHIN_REACH if scores_more else NEARLY_HOME)
    if is_near_target and win_gap >= CLEAR_GAP / 2:
        return f"it wins fewer hands, and you need only {counted(needed, 'point')} for the game"
    if gin_gap >= LARGE_GAP:
        return _fewer_gins(good, bad, known)
    if answer := _few_draws_as_good(good, bad, known) or _feeds_too_often(good, bad, known):
        return answer
    if gin_gap >= max(CLEAR_GAP, win_gap / 2):
        return _fewer_gins(good, bad, known)

    saves_only_deadwood = bad.deadwood < good.deadwood and not _has_other_merit(bad, good)
    if saves_only_deadwood and bad.thrown and not bad.thrown & melded(good.kept):
        return f"those points count only if the hand ends with {spelled(bad.thrown)} still unmelded"
    if win_gap >= CLEAR_GAP:
        return "it still wins fewer hands"
    if good.figures["points"] > bad.figures["points"]:
        return "it still scores less on average"
    return "that counts for less"


def _is_safer(move: Course, rival: Course) -> bool:
    return bool(move.thrown and rival.taken_chance >= move.taken_chance + NOTABLE_RISK)


def _has_other_merit(move: Course, rival: Course) -> bool:
    """Say whether a move is ahead of its rival in anything but deadwood."""
    has_more_outs = count(move.outs) > count(rival.outs)
    is_nearer_a_knock = count(move.knock_draws) > count(rival.knock_draws)
    return has_more_outs or is_nearer_a_knock or _is_safer(move, rival)


def _fewer_gins(good: Course, bad: Course, known: Known) -> str:
    is_far = bad.gin_chance <= min(FAR_LESS * good.gin_chance, good.gin_chance - LARGE_GAP)
    clause = f"it leads to gin {'far ' if is_far else ''}less often"
    if known.view.knock_limit == 0:
        return f"{clause}, {ONLY_GIN}"
    if known.gin_wins_game:
        return f"{clause}, and gin wins the game"
    return f"{clause}, and gin earns {known.gin_bonus} more" if known.gin_bonus else clause


def _few_draws_as_good(take: Course, leave: Course, known: Known) -> str:
    """Say how seldom the stock would do as much for the hand as the top discard does."""
    if not leave.draws_now or count(take.outs) <= count(leave.outs):
        return ""
    as_good = leave.outs
    for card in map(bit, each(known.unseen)):
        # No discard is made, which can only flatter the draw.
        if count(outs_of(leave.kept | card, known.unseen ^ card)) >= count(take.outs):
            as_good |= card
    if count(as_good) > FEW_DRAWS * count(known.unseen):
        return ""
    few = f"only {number(count(as_good))} of the {count(known.unseen)} unseen cards"
    return f"{few} would meld or bring as many outs as {spelled(known.top)}"


def _feeds_too_often(good: Course, bad: Course, known: Known) -> str:
    """Set the size of what the worse move gains beside its extra risk of feeding."""
    risk = bad.taken_chance - good.taken_chance
    if not (good.thrown and bad.thrown) or risk < LEAST_RISK:
        return ""
    of_risk = f"{percent(risk)} to the chance of feeding {known.opponent} at once"
    extra_draws = {"an out": count(bad.outs) - count(good.outs)}
    if good.deadwood > known.view.knock_limit:
        extra_draws["a knock"] = count(bad.knock_draws) - count(good.knock_draws)
    gain = max(extra_draws, key=extra_draws.__getitem__)
    hope = extra_draws[gain] / count(known.unseen)
    if hope > min(FAR_LESS * risk, SLIM_HOPE):
        return ""
    if hope > 0:
        return f"it adds only {percent(hope)} to the chance of {gain} in a draw, and {of_risk}"
    saved = counted(good.deadwood - bad.deadwood, "point")
    return f"it saves only {saved} at a showdown, and adds {of_risk}"
