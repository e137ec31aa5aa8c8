"""Close an argument: tie its cards to the result, and answer what speaks for the worse move.

Whatever the table of moves shows in the worse move's favour is admitted here.
"""

from typing import Literal

import numpy as np

from gin_sim.simulator.engine.cards import count, each
from gin_sim.simulator.jit.records import Bools
from gin_sim.simulator.methods.advice.reasons.diagnosis import CLEAR_GAP, Gain
from gin_sim.simulator.methods.advice.reasons.of_feeding import is_safer
from gin_sim.simulator.methods.advice.reasons.phrases import (
    counted,
    listed,
    named,
    number,
    percent,
    spelled,
)
from gin_sim.simulator.methods.advice.reasons.situation import Contest, Course

Column = Literal["win_chance", "gin_chance", "points"]
MORE, LESS = 1, -1  # the signs of a gap that is a gain

NEARLY_ALWAYS = 0.8
OFTEN = 0.5
A_FEW_POINTS = 2
ONE_WIN = 25  # points from the target. Further off, the score is no news unless it decides.
WITHOUT_GIN = (Gain.KNOCKS, Gain.UNDERCUTS, Gain.BIGGER_WINS)
DEFENCES = (Gain.VOIDS, Gain.FEWER_GINS_AGAINST, Gain.SMALLER_LOSSES)


def closing(contest: Contest, is_about_feeding: bool, has_named_outs: bool) -> str:
    """Return the last sentence of an argument, or "" if there is nothing to add."""
    good, bad, _, _ = contest
    if good.ending == "gin" or good.is_sure:
        return ""
    merits = [*_merits_in_cards(contest, has_named_outs), *_merits_in_the_table(bad, good)]
    answers = [_why_safety_is_no_gain(contest), _answer(contest, is_about_feeding)]
    answer = "; ".join(filter(None, answers))
    if not merits:
        return answer
    granted = f"{bad.name} does {listed(merits)}"
    return f"{granted}, but {answer}" if answer else f"{granted}, so the gap is a narrow one"


def _leads_in(column: Column, move: Course, rival: Course, by: int = 1) -> bool:
    """Say whether a table shows one move ahead, by so many of the last digit that it prints."""
    scale = 10 if column == "points" else 100
    return round(scale * move.figures[column]) >= round(scale * rival.figures[column]) + by


def _merits_in_the_table(move: Course, rival: Course) -> list[str]:
    """List the columns in which a move is ahead of its rival, each beginning with a bare verb."""
    merits = []
    if _leads_in("win_chance", move, rival):
        merits.append("win more hands")
    if _leads_in("gin_chance", move, rival, by=2) and not rival.ending:
        merits.append("go gin more often")
    if _leads_in("points", move, rival):
        merits.append("score more on average")
    return merits


def _merits_in_cards(contest: Contest, has_named_outs: bool) -> list[str]:
    """List what the worse move's cards do better, each beginning with a bare verb."""
    good, bad, known, _ = contest
    if not (good.plays_on and bad.plays_on) or good.leaves_top:
        return []
    merits = []
    if bad.deadwood + A_FEW_POINTS <= good.deadwood:
        merits.append(f"hold {good.deadwood - bad.deadwood} less deadwood")
    if bad.has_more_outs_than(good) and not (has_named_outs or bad.leaves_top):
        merits.append(f"keep {named(bad.outs & ~good.outs, 'the out')}")
    ours = count(bad.knock_draws)
    theirs = count(good.knock_draws)
    if ours > theirs and good.deadwood > known.view.knock_limit > 0 and not bad.leaves_top:
        against = number(theirs) if theirs else "none"
        merits.append(f"have more draws to a knock ({number(ours)} against {against})")
    if is_safer(bad, good):
        merits.append("shed the safer card")
    return merits


def _answer(contest: Contest, is_about_feeding: bool) -> str:
    """Say what outweighs the worse move's merits. Those in the table come first."""
    good, bad, _, _ = contest
    wins_more = _leads_in("win_chance", good, bad)
    wins_fewer = _leads_in("win_chance", bad, good)
    gins_more = _leads_in("gin_chance", good, bad)
    if _leads_in("points", bad, good) and good.for_wins:
        if wins_more and not contest.is_for_gin:
            return f"{good.name} wins more hands, and {_why_winning_counts(contest)}"
        if gins_more:
            return _more_gins(contest, in_the_game=True)
    if is_about_feeding and not wins_fewer and (cost := _cost_of_feeding(contest)):
        return cost
    if good.ending or good.voids:
        return _better_on_average(good, bad) if _merits_in_the_table(bad, good) else ""
    if gins_more and contest.is_for_gin:
        return _more_gins(contest, in_the_game=_leads_in("win_chance", bad, good, by=3))

    gains = _gains(contest, is_about_feeding)
    if _leads_in("gin_chance", good, bad, by=2) and not (gains and contest.gain in WITHOUT_GIN):
        return _more_gins(contest, in_the_game=wins_fewer)
    if not gains:
        return _better_on_average(good, bad)
    if wins_more and _leads_in("gin_chance", bad, good, by=2):
        return f"{good.name} wins more hands in all, and {gains}"
    return f"after {good.name}, {gains}"


def _better_on_average(good: Course, bad: Course) -> str:
    """Name a column of the table in which the better move is ahead, where no more can be said."""
    if _leads_in("win_chance", good, bad):
        return f"{good.name} wins more hands"
    return f"{good.name} scores more on average" if _leads_in("points", good, bad) else ""


def _why_safety_is_no_gain(contest: Contest) -> str:
    """Say that the safer discard only puts the wilder one off, if it mostly does."""
    good, bad, _, _ = contest
    if not (contest.has_tales and is_safer(bad, good)):
        return ""
    next_turn = float(np.mean(bad.fortunes.tales["next_discard"] == next(each(good.thrown))))
    if next_turn < OFTEN:
        return ""
    return f"{spelled(good.thrown)} then goes next turn anyway {percent(next_turn)} of the time"


def _cost_of_feeding(contest: Contest) -> str:
    """Compare the two moves in just those deals in which the worse one's discard is taken."""
    good, bad, known, _ = contest
    deals = min(len(good.fortunes.tales), len(bad.fortunes.tales))
    fed = np.flatnonzero(bad.fortunes.was_taken[:deals])
    if not (contest.has_tales and bad.fortunes.are_many(bad.fortunes.was_taken[:deals])):
        return ""
    where = f"in the deals where {known.opponent} takes {spelled(bad.thrown)}"
    seldom, often = (move.fortunes.losses[fed].mean() for move in (good, bad))
    if often >= seldom + 3 * CLEAR_GAP:
        loses = f"you lose {percent(often)} of the hands, against {percent(seldom)}"
        return f"{where}, {loses} {good.afterwards}"
    cost = round(np.mean(good.fortunes.net_points[fed] - bad.fortunes.net_points[fed]))
    if cost >= A_FEW_POINTS:
        return f"{where}, you end {cost} points a hand worse off than {good.afterwards}"
    return ""


def _gains(contest: Contest, is_about_feeding: bool) -> str:
    """Give the figures, which the table lacks, for the one or two chief gains other than gin."""
    good, bad, known, chief = contest
    clauses = _clear_gains(contest) if contest.has_tales else {}
    # Only a discard plainly bears on the opponent's gins, so else they need a figure beside them.
    is_remote = chief == Gain.FEWER_GINS_AGAINST and not is_about_feeding
    is_defence = chief in DEFENCES and not is_remote

    def how_far_from_chief(gain: Gain) -> tuple[bool, bool]:
        return gain != chief, (gain in DEFENCES) != is_defence

    how_many = 2 if is_remote or _leads_in("win_chance", bad, good) else 1
    said = sorted(clauses, key=how_far_from_chief)[:how_many]
    words = ", and ".join(clauses[gain] for gain in said)
    least_needed = min(map(known.points_needed, (known.view.seat, known.view.opponent)))
    if said == [Gain.KNOCKS] and least_needed <= ONE_WIN and (score := _only_wins_count(contest)):
        return f"{words}; {score}"
    return words


def _clear_gains(contest: Contest) -> dict[Gain, str]:
    """Return a clause for each gain but gin in which the better move is clearly ahead."""
    who = contest.known.opponent
    ours = contest.good.fortunes
    theirs = contest.bad.fortunes

    def shares(what: str, own: Bools, rivals: Bools, sign: int = MORE) -> str:
        if sign * (own.mean() - rivals.mean()) < CLEAR_GAP:
            return ""
        return f"{what} in {percent(own.mean())} of the hands, against {percent(rivals.mean())}"

    def points(what: str, own: Bools, rivals: Bools, sign: int = MORE) -> str:
        if not ours.are_many(own, rivals):
            return ""
        if sign * (ours.points(own) - theirs.points(rivals)) < A_FEW_POINTS:
            return ""
        return f"{what} {ours.points(own)} on average, against {theirs.points(rivals)}"

    gins_against = ours.gins_against, theirs.gins_against
    clauses = {
        Gain.KNOCKS: shares("you win by a knock", ours.knocks, theirs.knocks),
        Gain.BIGGER_WINS: points("a won hand scores", ours.wins, theirs.wins),
        Gain.SMALLER_LOSSES: points("a lost hand costs you", ours.losses, theirs.losses, LESS),
        Gain.VOIDS: shares("you escape with a void", ours.voids, theirs.voids),
        Gain.FEWER_GINS_AGAINST: shares(f"{who} goes gin", *gins_against, LESS),
        Gain.UNDERCUTS: shares(f"you undercut {who}", ours.undercuts, theirs.undercuts),
    }
    return {gain: clause for gain, clause in clauses.items() if clause}


def _more_gins(contest: Contest, in_the_game: bool) -> str:
    """Say that the better move makes more gins, and why that is what counts."""
    good, bad, known, _ = contest
    if known.is_gin_only:
        return f"only gin goes out in this hand, and {good.name} goes gin more often"
    words = f"{good.name} goes gin more often"
    if bad.ending:
        words = f"{good.name} ends in gin {percent(good.figures['gin_chance'])} of the time"
    worth = _what_gin_is_worth(contest, in_the_game or bool(bad.ending))
    return f"{words}, and {worth}" if worth else words


def _what_gin_is_worth(contest: Contest, in_the_game: bool) -> str:
    """Set a gin beside the knocks of the worse move, in points and if need be in the game."""
    good, bad, known, _ = contest
    ours = good.fortunes
    theirs = bad.fortunes
    if not (contest.has_tales and ours.are_many(ours.gins, theirs.knocks)):
        return f"gin earns a bonus of {known.gin_bonus}" if known.gin_bonus else ""
    gin_ends_game = ours.ends_game(ours.gins) >= NEARLY_ALWAYS
    if good.for_wins and gin_ends_game and theirs.ends_game(theirs.knocks) < OFTEN:
        needed = counted(known.points_needed(known.view.seat), "point")
        return f"you need {needed}, which gin nearly always brings and most knocks do not"
    words = f"a gin here scores {ours.points(ours.gins)} on average"
    words += f" to a knock's {theirs.points(theirs.knocks)}"
    if in_the_game and good.for_wins and ours.are_many(ours.losses):
        after_gin = percent(ours.game_chance(ours.gins))
        after_knock = percent(theirs.game_chance(theirs.knocks))
        after_loss = percent(ours.game_chance(ours.losses))
        words += f": at these scores your chance of the game is {after_gin} after a gin"
        words += f", {after_knock} after a knock and {after_loss} after a loss"
    return words


def _only_wins_count(contest: Contest) -> str:
    """Say that this hand will end the game whatever it scores, if it probably will."""
    good, _, known, _ = contest
    fortunes = good.fortunes
    view = known.view
    if not good.for_wins:
        return ""
    if fortunes.are_many(fortunes.wins) and fortunes.ends_game(fortunes.wins) >= OFTEN:
        needed = counted(known.points_needed(view.seat), "point")
        return f"you need only {needed} for the game, which most wins bring"
    if fortunes.are_many(fortunes.losses) and fortunes.ends_game(fortunes.losses) >= NEARLY_ALWAYS:
        needed = counted(known.points_needed(view.opponent), "point")
        needs = f"{known.opponent} needs only {needed}"
        return f"{needs}, so most losses end the game whatever their size"
    return ""


def _why_winning_counts(contest: Contest) -> str:
    """Say why it matters more who wins this hand than by how much."""
    if decisive := _only_wins_count(contest):
        return decisive
    view = contest.known.view
    if view.rules.players > 2:
        return "the loser of this hand sits out the next, with no chance to score"
    scores = f"at {view.scores[view.seat]} to {view.scores[view.opponent]}"
    return f"{scores} that does more for your chance of the game"
