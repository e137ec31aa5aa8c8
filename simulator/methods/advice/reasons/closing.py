"""Close an argument: tie its cards to the result, and answer what speaks for the worse move.

Whatever the table of moves shows in the worse move's favour is admitted here.
"""

from typing import Literal

import numpy as np

from gin_sim.simulator.engine.cards import count
from gin_sim.simulator.jit.records import Bools
from gin_sim.simulator.methods.advice.reasons.diagnosis import CLEAR_GAP, Gain, taken_deals
from gin_sim.simulator.methods.advice.reasons.of_feeding import is_safer
from gin_sim.simulator.methods.advice.reasons.of_outs import own_meld, richer_shared_out
from gin_sim.simulator.methods.advice.reasons.phrases import (
    counted,
    listed,
    named,
    number,
    percent,
    spelled,
)
from gin_sim.simulator.methods.advice.reasons.replies import reply_in_cards
from gin_sim.simulator.methods.advice.reasons.situation import Contest, Course

Column = Literal["win_chance", "gin_chance", "points"]
MORE, LESS = 1, -1  # the signs of a gap that is a gain

NEARLY_ALWAYS = 0.8
OFTEN = 0.5
A_FEW_POINTS = 2
ONE_WIN = 25  # points from the target. Further off, the score is no news unless it decides.
MOST_MERITS = 3  # in the cards. More would bury the answer.
CLEAR_POINTS = 15  # tenths of a point
CLEARLY_PAYS = 1.04  # times its cost
DEFENCES = (Gain.VOIDS, Gain.FEWER_GINS_AGAINST, Gain.SMALLER_LOSSES)


def closing(contest: Contest, is_about_feeding: bool, has_named_outs: bool) -> list[str]:
    """Return the last sentences of an argument, which are two at most."""
    good, bad, _, _ = contest
    if good.ending == "gin" or good.is_sure:
        return []
    in_cards = _merits_in_cards(contest, has_named_outs)[:MOST_MERITS]
    in_the_table = _merits_in_the_table(bad, good)
    result = _trade_for_gins(contest) or _answer(contest, is_about_feeding)

    def granted(merits: list[str], answer: str) -> str:
        if not merits:
            return answer
        words = f"{bad.name} does {listed(merits)}"
        return f"{words}, but {answer}" if answer else f"{words}, so the gap is a narrow one"

    reply = "" if is_about_feeding or not in_cards else reply_in_cards(contest)
    if reply:
        result = result.removeprefix(f"{reply}, and ")  # Both may rest on one rule.
        last = [granted(in_cards, reply), granted(in_the_table, result)]
    else:
        last = [granted(in_cards + in_the_table, result)]
    only_repeats_the_table = ("", _better_on_average(good, bad))
    return [words for words in last if words not in only_repeats_the_table]


def _shown(column: Column, move: Course) -> int:
    """Return a figure as a table rounds it: a chance in hundredths, or points in tenths."""
    return round(move.figures[column] * (10 if column == "points" else 100))


def _leads_in(column: Column, move: Course, rival: Course, by: int = 1) -> bool:
    return _shown(column, move) >= _shown(column, rival) + by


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
    if not bad.leaves_top and (richer := richer_shared_out(bad, good)):
        merits.append(f"get more from {spelled(richer)} ({spelled(own_meld(richer, bad, good))})")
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
    good, bad, known, _ = contest
    wins_more = _leads_in("win_chance", good, bad)
    wins_fewer = _leads_in("win_chance", bad, good)
    gins_more = _leads_in("gin_chance", good, bad)
    if _leads_in("points", bad, good) and wins_more:
        return f"{good.name} wins more hands, and {_why_winning_counts(contest)}"
    if is_about_feeding and not wins_fewer and (cost := _cost_of_feeding(contest)):
        return cost
    if good.ending or good.voids:
        return _better_on_average(good, bad) if _merits_in_the_table(bad, good) else ""
    if gins_more and known.is_gin_only:
        return f"only gin goes out in this hand, and {_more_gins(good, bad)}"

    has_many_more_gins = _leads_in("gin_chance", good, bad, by=2)
    gains = _gains(contest, is_about_feeding, beside_gins=has_many_more_gins)
    if (contest.is_for_gin and gins_more) or (has_many_more_gins and not gains):
        if _leads_in("win_chance", good, bad, by=2) and not bad.ending:
            return f"{_more_gins(good, bad)}, and wins more hands"
        words = _more_gins(good, bad) + _what_gin_is_worth(contest)
        # These gins do not pay for the hands that are lost, or they would be told as a trade.
        return f"{words}; {gains}" if wins_fewer and gains else words
    if not gains:
        return _better_on_average(good, bad)
    if wins_more and _leads_in("gin_chance", bad, good, by=2):
        return f"{good.name} wins more hands in all; {gains}"
    if has_many_more_gins:
        return f"{_more_gins(good, bad)}; {gains}"
    return f"after {good.name}, {gains}"


def _better_on_average(good: Course, bad: Course) -> str:
    """Name a column of the table in which the better move is ahead, where no more can be said."""
    if _leads_in("win_chance", good, bad):
        return f"{good.name} wins more hands"
    return f"{good.name} scores more on average" if _leads_in("points", good, bad) else ""


def _cost_of_feeding(contest: Contest) -> str:
    """Compare the two moves in just those deals in which the worse one's discard is taken."""
    good, bad, known, _ = contest
    fed = taken_deals(bad.fortunes, good.fortunes)
    if not (contest.has_tales and len(fed)):
        return ""
    when = f"when {known.opponent} takes {spelled(bad.thrown)}"
    seldom, often = (move.fortunes.losses[fed].mean() for move in (good, bad))
    if often >= seldom + 3 * CLEAR_GAP:
        same_deals = f"{good.name} loses {percent(seldom)} of those same deals"
        return f"{when} you lose {percent(often)} of the hands, where {same_deals}"
    cost = _points_lost_by_feeding(bad, good)
    if cost >= A_FEW_POINTS and cost > _points_lost_by_feeding(good, bad):
        return f"{when} you end {cost} points a hand worse off than {good.afterwards}"
    return ""


def _points_lost_by_feeding(feeder: Course, rival: Course) -> int:
    """Return how far a move falls behind its rival, in the deals where its discard is taken."""
    fed = np.flatnonzero(feeder.fortunes.was_taken[: len(rival.fortunes.tales)])
    gaps = rival.fortunes.net_points[fed] - feeder.fortunes.net_points[fed]
    return round(gaps.mean()) if len(fed) else 0


def _gains(contest: Contest, is_about_feeding: bool, beside_gins: bool) -> str:
    """Give the figures, which the table lacks, for the one or two chief gains other than gin."""
    good, bad, known, chief = contest
    clauses = _clear_gains(contest) if contest.has_tales else {}
    if beside_gins and chief != Gain.BIGGER_WINS:  # The gins are what makes the wins bigger.
        clauses.pop(Gain.BIGGER_WINS, None)
    if bad.ending:  # The points for waiting have told of undercuts.
        clauses.pop(Gain.UNDERCUTS, None)
    # Only a discard plainly bears on the opponent's gins. What they cost shows in the losses too.
    if not is_about_feeding and len(clauses) > 1:
        clauses.pop(Gain.FEWER_GINS_AGAINST, None)
    is_defence = chief in DEFENCES

    def how_far_from_chief(gain: Gain) -> tuple[bool, bool]:
        return gain != chief, (gain in DEFENCES) != is_defence

    how_many = 2 if _leads_in("win_chance", bad, good) else 1
    said = sorted(clauses, key=how_far_from_chief)[:how_many]
    words = "; ".join(clauses[gain] for gain in said)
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
        Gain.VOIDS: shares("the hand ends void, at no cost to you,", ours.voids, theirs.voids),
        Gain.FEWER_GINS_AGAINST: shares(f"{who} goes gin", *gins_against, LESS),
        Gain.UNDERCUTS: shares(f"you undercut {who}", ours.undercuts, theirs.undercuts),
    }
    return {gain: clause for gain, clause in clauses.items() if clause}


def _more_gins(good: Course, bad: Course) -> str:
    if bad.ending:
        return f"{good.name} ends in gin {percent(good.figures['gin_chance'])} of the time"
    return f"{good.name} goes gin more often"


def _what_gin_is_worth(contest: Contest) -> str:
    """Return a clause that sets a gin beside the knocks of the worse move."""
    good, bad, known, _ = contest
    ours = good.fortunes
    theirs = bad.fortunes
    if not (contest.has_tales and ours.are_many(ours.gins, theirs.knocks)):
        return f", and gin earns a bonus of {known.gin_bonus}" if known.gin_bonus else ""
    if needs_gin := _needs_gin(contest):
        return f", and {needs_gin}"
    gin = f"a gin here scores {ours.points(ours.gins)} on average"
    return f", and {gin} to a knock's {theirs.points(theirs.knocks)}"


def _needs_gin(contest: Contest) -> str:
    """Say that gin would win the game and a knock would not, if that is mostly so."""
    good, bad, known, _ = contest
    gin_ends_game = good.fortunes.ends_game(good.fortunes.gins) >= NEARLY_ALWAYS
    if good.for_wins and gin_ends_game and bad.fortunes.ends_game(bad.fortunes.knocks) < OFTEN:
        needed = counted(known.points_needed(known.view.seat), "point")
        return f"you need {needed}, which gin nearly always brings and most knocks do not"
    return ""


def _trade_for_gins(contest: Contest) -> str:
    """Show that the better move's gins pay for what the table holds against it, if they do.

    A reader may well multiply the figures out, so they must add up as they are written.
    """
    good, bad, _, _ = contest
    ours = good.fortunes
    theirs = bad.fortunes
    is_clear_in_points = _leads_in("points", good, bad, by=CLEAR_POINTS)
    is_in_doubt = _leads_in("win_chance", bad, good) or not is_clear_in_points or bad.ending
    more_gins = _shown("gin_chance", good) - _shown("gin_chance", bad)
    fewer_small_wins = more_gins + _shown("win_chance", bad) - _shown("win_chance", good)
    if bad.ending and not contest.is_for_gin:  # Any hand that is played on makes some gins.
        return ""
    is_a_trade = is_in_doubt and more_gins > 2 and fewer_small_wins > 0 and good.for_wins
    if not (
        is_a_trade and contest.has_tales and ours.are_many(ours.gins, theirs.knocks, ours.losses)
    ):
        return ""
    gin = ours.game_chance(ours.gins)
    knock = theirs.game_chance(theirs.knocks)
    loss = ours.game_chance(ours.losses)
    gained = more_gins * (round(gin, 2) - round(loss, 2))
    if gained < CLEARLY_PAYS * fewer_small_wins * (round(knock, 2) - round(loss, 2)):
        return ""
    chances = f"at these scores your chance of the game is {percent(gin)} after a gin"
    chances += f", {percent(knock)} after a knock and {percent(loss)} after a loss"
    trade = f"{counted(fewer_small_wins, 'small win')} for {counted(more_gins, 'gin')}"
    return f"in 100 hands {good.name} trades {trade}, which pays: {chances}"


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
    if not contest.good.for_wins:
        bonuses = ", with its bonuses," if view.rules.game_bonus or view.rules.box_bonus else ""
        return f"over the whole game{bonuses} that earns more points"
    if view.rules.players > 2:
        return "the loser of this hand sits out the next, with no chance to score"
    scores = f"at {view.scores[view.seat]} to {view.scores[view.opponent]}"
    return f"{scores} that does more for your chance of the game"
