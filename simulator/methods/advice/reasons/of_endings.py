"""The points about gin, knocks and void hands."""

from collections.abc import Callable
from math import comb
from statistics import fmean

from gin_sim.simulator.engine.cards import HAND_SIZE, Cards, bit, count, each, value_of
from gin_sim.simulator.engine.melds import deadwood, in_runs
from gin_sim.simulator.engine.rules import STOCK_FLOOR
from gin_sim.simulator.engine.showdown import fitting, knockers_sets
from gin_sim.simulator.methods.advice.lines import offers_last_discard
from gin_sim.simulator.methods.advice.mistake_kinds import MistakeKind
from gin_sim.simulator.methods.advice.reasons.of_holdings import of_deadwood
from gin_sim.simulator.methods.advice.reasons.of_nearness import (
    LET_KNOCK,
    how_far,
    some_pairs,
    would,
)
from gin_sim.simulator.methods.advice.reasons.phrases import (
    any_of,
    counted,
    number,
    only,
    percent,
    spelled,
)
from gin_sim.simulator.methods.advice.reasons.roads import to_gin
from gin_sim.simulator.methods.advice.reasons.situation import Contest, Course, Known, Point, Points

SMALL_RISK = 0.15  # of an undercut. Below this, a knock is called safe
LEAST_RISK_GAP = 0.02
NOTABLE = 0.1  # of the hands
FEW_LAYOFFS = 3
LOW_DISCARD = 6  # A player who throws such cards has seldom any high ones left.
MOST_OF_THE_GAME = 0.4  # of a knock's deals, that win the game on the spot


def of_the_stock(contest: Contest) -> Points:
    """Say that one of the moves voids the hand, or leaves no draw to hope for."""
    good, bad, known, _ = contest
    for move, rival in ((good, bad), (bad, good)):
        if move.voids and not rival.voids:
            words = f"{move.name} voids the hand, as no card is left to draw, so nobody scores"
            if not move.leaves_top and offers_last_discard(known.view):
                words += f" unless {known.opponent} can go out with your discard"
            yield Point(words)

    if good.ending and bad.draws_now and known.view.stock_size == STOCK_FLOOR + 1:
        yield Point("drawing uses up the stock, so you must go out with that one card")
    elif good.ending and bad.plays_on and not bad.will_draw:
        last_draw = f"{known.opponent}'s next draw is the last"
        yield Point(f"{bad.name} leaves you no draw to hope for, as {last_draw}")


def for_gin(contest: Contest) -> Points:
    good, _, known, _ = contest
    rules = known.view.rules
    is_big = count(good.kept) > HAND_SIZE
    bonus = (rules.big_gin_bonus if is_big else rules.gin_bonus) * known.view.multiplier
    move = f"throwing {spelled(good.thrown)}" if good.name == "going gin" else good.name
    gains = f"a bonus of {bonus} and no layoffs" if bonus else "no layoffs"
    yield Point(f"{move} gives you gin, with {gains}")


def _layoffs(knock: Course, known: Known) -> Cards:
    """Return the cards that the opponent may hold, and that would fit straight onto a meld."""
    sets = knockers_sets(knock.kept)
    runs = in_runs(knock.kept ^ sets)
    ends = (runs << 1) | (runs >> 1)
    return fitting(known.theirs_perhaps, sets, 0) | (ends & known.theirs_perhaps)


def of_two_knocks(contest: Contest) -> Points:
    """Compare two knocks by their counts, by what can be laid off, and by their risks."""
    good, bad, known, _ = contest
    yield from of_deadwood(contest)
    open_to_good = _layoffs(good, known)
    open_to_bad = _layoffs(bad, known)
    if count(open_to_bad) > count(open_to_good):
        extra = any_of(open_to_bad & ~open_to_good)
        yield Point(f"only {bad.name} lets {known.opponent} lay off {extra}")
    if bad.undercut_risk >= good.undercut_risk + LEAST_RISK_GAP:
        yield Point(f"{_risk(bad, percent)}, where {_risk(good, only)}")


def _risk(knock: Course, written: Callable[[float], str] = percent) -> str:
    how_often = written(knock.undercut_risk)
    return f"{knock.name} with {knock.deadwood} deadwood is undercut {how_often} of the time"


def _usual_scores(knock: Course) -> str:
    """Return a clause that says what a knock scores if it stands, and costs if it does not."""
    fortunes = knock.fortunes
    parts = []
    if fortunes.are_many(fortunes.wins):
        parts.append(f"it wins {fortunes.points(fortunes.wins)} on average when it stands")
    if fortunes.are_many(fortunes.losses) and knock.undercut_risk >= NOTABLE:
        parts.append(f"it loses {fortunes.points(fortunes.losses)} when it is undercut")
    return ", and ".join(parts)


def for_knocking(contest: Contest) -> Points:
    """Say what a knock is worth now, and how much can go wrong in waiting."""
    knock, wait, known, _ = contest
    limit = known.view.knock_limit
    if wait.deadwood > limit and not wait.leaves_top:
        lets = f"throwing {spelled(knock.thrown)} lets you knock"
        yield Point(f"{lets}, where {wait.name} leaves {wait.deadwood}, over the limit of {limit}")

    words = _risk(knock, only if knock.undercut_risk < SMALL_RISK else percent)
    layoffs = _layoffs(knock, known)
    if knock.undercut_risk < SMALL_RISK and count(layoffs) <= FEW_LAYOFFS:
        words += f", as {f'only {any_of(layoffs)}' if layoffs else 'no card'} can be laid off"
    if scores := _usual_scores(knock):
        words += f"; {scores}"
    yield Point(words, MistakeKind.A_MISSED_KNOCK)

    fortunes = knock.fortunes
    if knock.for_wins and fortunes.are_many(fortunes.wins) and not knock.is_sure:
        at_once = fortunes.ends_game(fortunes.wins) * fortunes.wins.mean()
        if at_once >= MOST_OF_THE_GAME:
            needed = counted(known.points_needed(known.view.seat), "point")
            wins = f"{knock.name} wins the game on the spot {percent(at_once)} of the time"
            yield Point(f"you need only {needed}, so {wins}")
    if wait.draws_now and wait.deadwood <= limit:
        yield Point(_against_a_free_draw(wait, knock, known))
    elif wait.will_draw:
        yield Point(_against_waiting(wait, known))


def _against_a_free_draw(draw: Course, knock: Course, known: Known) -> str:
    """Say how seldom a draw would better a take, where the player may knock after either."""
    as_low = count(draw.outs | draw.draws_leaving(knock.deadwood))
    few = f"only {number(as_low)}" if as_low else "none"
    words = (
        f"{few} of the {count(known.unseen)} unseen cards would meld or cut your deadwood as far"
    )
    words += ", if you drew instead"
    if draw.gin_outs:
        words += f"; {how_far(draw.roads_to_gin)}"
    if knock.fortunes.are_known and knock.deadwood < draw.deadwood:
        often, seldom = (_as_low(knock, move.deadwood) for move in (draw, knock))
        of_draw = f"{known.opponent} has {draw.deadwood} or less {percent(often)} of the time"
        words += f", but a bad draw leaves you at {draw.deadwood}: {of_draw}"
        words += f", and {knock.deadwood} or less {only(seldom)}"
    return words


def _as_low(move: Course, points: int) -> float:
    """Return the share of the opponent's likely hands that have at most so much deadwood."""
    return fmean(deadwood(hand) <= points for hand in move.fortunes.tales["theirs"].tolist())


def _against_waiting(wait: Course, known: Known) -> str:
    """Say how far gin is, and how often the opponent gets there first."""
    if wait.deadwood > known.view.knock_limit:
        words = f"{wait.afterwards}, {would(wait.knock_draws, LET_KNOCK)}"
    else:
        words = f"{wait.afterwards}, {how_far(wait.roads_to_gin, is_brief=True)}"
    fortunes = wait.fortunes
    if fortunes.are_known and fortunes.losses.mean() >= NOTABLE:
        who = known.opponent
        words += f", but {who} wins {percent(fortunes.losses.mean())} of the hands while you wait"
        if fortunes.gins_against.mean() >= NOTABLE:
            words += f", {percent(fortunes.gins_against.mean())} by gin"
    if fortunes.are_known and fortunes.voids.mean() >= NOTABLE:
        words += f", and {percent(fortunes.voids.mean())} of the hands are void"
    return words


def for_waiting(contest: Contest) -> Points:
    """Say what is wrong with a knock and what there is to wait for, with the greater first."""
    wait, knock, known, _ = contest
    risk = list(_against_knocking(knock, known))
    hopes = [*_of_gin_in_reach(wait, known), *_of_a_trap(wait, known)]
    if not contest.is_for_gin:
        hopes = [*_of_a_lower_knock(wait, knock), *reversed(hopes)]
    yield from risk + hopes if knock.undercut_risk >= SMALL_RISK else hopes + risk


def _against_knocking(knock: Course, known: Known) -> Points:
    """Say that a knock is risky and why, and what it stands to win and to lose."""
    if knock.undercut_risk < NOTABLE:
        return
    who = known.opponent
    causes = []
    if knock.fortunes.are_known:
        as_low = _as_low(knock, knock.deadwood)
        if as_low >= NOTABLE / 2:
            waits = f"by turn {known.view.turn} {who} is waiting with {knock.deadwood} or less"
            likely = f"{percent(as_low)} of the hands that fit the play"
            causes.append(f"{waits} in {likely}{_signs_of_a_low_hand(known)}")
    if layoffs := _layoffs(knock, known):
        causes.append(f"{who} could {'also ' if causes else ''}lay off {any_of(layoffs)}")
    words = _risk(knock) + (f", as {', and '.join(causes)}" if causes else "")
    yield Point(words, MistakeKind.A_RISKY_KNOCK, is_minor=knock.undercut_risk < SMALL_RISK)
    if knock.undercut_risk >= SMALL_RISK and (scores := _usual_scores(knock)):
        yield Point(scores.replace("it", knock.name, 1))


def _signs_of_a_low_hand(known: Known) -> str:
    """Return, in brackets, what the opponent has shown of a hand that is nearly made."""
    signs = [f"has taken {spelled(known.holds)}"] if known.holds else []
    low = sum(bit(card) for card in each(known.threw) if value_of(card) <= LOW_DISCARD)
    if count(low) > 1:
        signs.append(f"has thrown cards as low as {spelled(low)}")
    return f" ({known.opponent} {' and '.join(signs)})" if signs else ""


def _later_knocks(wait: Course) -> str:
    """Say where the hands go that do not last until gin, if most are won all the same."""
    fortunes = wait.fortunes
    if not fortunes.are_known or fortunes.knocks.mean() <= fortunes.gins.mean():
        return ""
    return f"; a later knock wins {percent(fortunes.knocks.mean())} of the hands first"


def _of_gin_in_reach(wait: Course, known: Known) -> Points:
    """Say which cards give gin, and how likely they are over the draws that are left."""
    roads = wait.roads_to_gin
    if not wait.will_draw or roads.distance > 2:
        return
    words = f"{wait.afterwards}, {how_far(roads)}"
    draws = known.draws_left
    if draws > 1 and not wait.leaves_top:
        words += f", and the stock has {number(draws)} more draws for you"
        if roads.distance == 1:
            unseen = count(known.unseen)
            chance = 1 - comb(unseen - roads.ways, draws) / comb(unseen, draws)
            if chance >= wait.figures["gin_chance"]:
                words += f", enough to find one {percent(chance)} of the time if the hand lasts"
                words += _later_knocks(wait)
            elif (others := to_gin(wait.kept, known.unseen & ~wait.gin_outs)).distance == 2:
                pairs = f"{counted(others.ways, 'pair')} of other cards"
                words += f"; {pairs} would give you gin too{some_pairs(others)}"
    yield Point(words, MistakeKind.KNOCKING_WITH_GIN_IN_REACH)


def _of_a_lower_knock(wait: Course, knock: Course) -> Points:
    if draws := wait.draws_leaving(knock.deadwood - 1):
        lower = f"would let you knock with less than {knock.deadwood}"
        yield Point(f"{wait.afterwards}, {any_of(draws)} {lower}")


def _of_a_trap(wait: Course, known: Known) -> Points:
    """Say that the opponent's own knock would often fail."""
    fortunes = wait.fortunes
    is_low = wait.deadwood <= known.view.knock_limit and not wait.leaves_top
    if is_low and fortunes.are_known and fortunes.undercuts.mean() >= NOTABLE:
        often = f"{percent(fortunes.undercuts.mean())} of the hands"
        words = f"{wait.name} with {wait.deadwood} deadwood also lies in wait"
        words += f": you undercut a knock by {known.opponent} in {often}"
        bonus = known.view.rules.undercut_bonus * known.view.multiplier
        yield Point(f"{words}, for a bonus of {bonus}" if bonus else words)
