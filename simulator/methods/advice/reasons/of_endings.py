"""The facts about gin, knocks and void hands. `good` is the move that they favour."""

import math

from gin_sim.simulator.engine.cards import HAND_SIZE, Cards, count
from gin_sim.simulator.engine.melds import in_runs, melded
from gin_sim.simulator.engine.rules import STOCK_FLOOR
from gin_sim.simulator.engine.showdown import fitting, knockers_sets
from gin_sim.simulator.methods.advice.lines import offers_last_discard
from gin_sim.simulator.methods.advice.mistake_kinds import GIN_IN_REACH, MistakeKind
from gin_sim.simulator.methods.advice.reasons.phrases import any_of, are, counted, number, percent
from gin_sim.simulator.methods.advice.reasons.situation import Course, Fact, Facts, Known
from gin_sim.simulator.notation import spelled

# The weights of facts that either hold or do not.
SURE_WIN = 100
VOID = 60
GIN = 50
ONLY_KNOCK = 20
LAST_DRAW = 15
NEAR_TARGET = 14
SAFE_KNOCK = 12
FEW_GIN_OUTS = 10
GIN_WINS = 9
BIG_HAND = 6
TRAP = 5
TIME_TO_GO_OUT = 4
TIME_TO_WAIT = 3.5
LOWER_KNOCK = 3
# The weights of facts that have a size: for each card, or for a chance of 1.
PER_GIN_OUT = 4
PER_LAYOFF = 1.5
PER_UNDERCUT_RISK = 50

SMALL_RISK = 0.15  # of an undercut. Below this, a knock is called safe
LEAST_RISK = 0.05  # that is held against a knock
LEAST_RISK_GAP = 0.03
ONE_KNOCK = 10  # points, which most knocks score
FAR_BEHIND = 50  # points from the target
MANY_DRAWS = 4
FEW_LAYOFFS = 2
EARLY_TURNS = 5  # After so many turns, a hand has usually shed its high loose cards.


def of_endings(good: Course, bad: Course, known: Known) -> Facts:
    """Yield what favours a move, where it or its rival ends the hand."""
    if good.is_sure and not bad.is_sure:
        yield Fact(SURE_WIN, f"{good.name} wins the game, whatever {known.opponent} holds")
    yield from _of_the_stock(good, bad, known)

    if good.ending == "gin" and bad.ending != "gin":
        yield from _for_gin(good, bad, known)
    elif good.knocks and bad.knocks:
        yield from _of_two_knocks(good, bad, known)
    elif good.knocks and not bad.ending:
        yield from _for_knocking(good, bad, known)
        yield from _against_waiting(bad, known)
    elif bad.knocks and not good.ending:
        yield from _against_knocking(bad, known)
        yield from _for_waiting(good, bad, known)
    if not good.ending and bad.ending != "gin":
        yield from _of_the_score(good, bad, known)


def _of_the_score(good: Course, bad: Course, known: Known) -> Facts:
    """Say why gin is worth more than usual at these scores, where one move is nearer to it."""
    if count(good.gin_outs) <= count(bad.gin_outs):
        return
    view = known.view
    needed = known.points_needed(view.seat)
    they_need = known.points_needed(view.opponent)
    need = f"you need {counted(needed, 'point')}"
    if known.gin_wins_game and needed > ONE_KNOCK and not bad.knocks:
        yield Fact(GIN_WINS, f"{need}, so gin is sure to win the game, and a knock is not")
    elif they_need <= ONE_KNOCK and needed >= FAR_BEHIND:
        behind = f"{need} and {known.opponent} only {number(they_need)}"
        yield Fact(BIG_HAND, f"{behind}, so you must play for gin rather than a small win")


def _of_the_stock(good: Course, bad: Course, known: Known) -> Facts:
    """Say that one of the moves voids the hand, or leaves no draw to hope for."""
    for move, rival in ((good, bad), (bad, good)):
        if move.voids and not rival.voids:
            clause = f"{move.name} voids the hand, as no card is left to draw, so nobody scores"
            if not move.leaves_top and offers_last_discard(known.view):
                clause += f" unless {known.opponent} can go out with your discard"
            yield Fact(VOID, clause)

    stock = known.view.stock_size
    if good.ending and bad.draws_now and stock == STOCK_FLOOR + 1:
        yield Fact(LAST_DRAW, "drawing uses up the stock, so you must go out with that one card")
    elif good.ending and bad.plays_on and not bad.will_draw:
        last_draw = f"{known.opponent}'s next draw is the last"
        yield Fact(LAST_DRAW, f"{bad.name} leaves you no draw to hope for, as {last_draw}")


def _for_gin(good: Course, bad: Course, known: Known) -> Facts:
    rules = known.view.rules
    is_big = count(good.kept) > HAND_SIZE
    bonus = (rules.big_gin_bonus if is_big else rules.gin_bonus) * known.view.multiplier
    move = f"throwing {spelled(good.thrown)}" if good.name == "going gin" else good.name
    gains = f"a bonus of {bonus} and no layoffs" if bonus else "no layoffs"
    yield Fact(GIN, f"{move} gives you gin, with {gains}")


def _layoffs(knock: Course, known: Known) -> Cards:
    """Return the cards that the opponent may hold, and that would fit straight onto a meld."""
    sets = knockers_sets(knock.kept)
    runs = in_runs(knock.kept ^ sets)
    ends = (runs << 1) | (runs >> 1)
    return fitting(known.theirs_perhaps, sets, 0) | (ends & known.theirs_perhaps)


def _of_two_knocks(good: Course, bad: Course, known: Known) -> Facts:
    """Compare two knocks by what can be laid off against them, and by their risks."""
    open_to_good = _layoffs(good, known)
    open_to_bad = _layoffs(bad, known)
    extra = open_to_bad & ~open_to_good
    lets = f"{bad.name} lets {known.opponent} lay off"
    if count(open_to_bad) > count(open_to_good):
        weight = PER_LAYOFF * (count(open_to_bad) - count(open_to_good))
        yield Fact(weight, f"{lets} {any_of(extra)}, which {good.name} does not")

    extra_risk = bad.undercut_risk - good.undercut_risk
    if extra_risk >= LEAST_RISK_GAP:
        of_bad = f"{bad.name} is undercut {percent(bad.undercut_risk)} of the time"
        of_good = f"{good.name} {percent(good.undercut_risk)}"
        yield Fact(PER_UNDERCUT_RISK * extra_risk, f"{of_bad}, and {of_good}")


def _undercut(knock: Course, known: Known, adverb: str = "") -> str:
    """Say how often a knock is undercut."""
    how_often = f"{adverb}{percent(knock.undercut_risk)}".replace("only under", "under")
    with_what = f"with {knock.deadwood} deadwood on turn {known.view.turn}"
    return f"{knock.name} {with_what} is undercut {how_often} of the time"


def _deadwood_to_catch(knock: Course, known: Known) -> int:
    """Return the deadwood that the opponent must be left with, for a knock to win the game."""
    needed = known.points_needed(known.view.seat)
    return knock.deadwood + math.ceil(needed / int(known.view.multiplier))


def _for_knocking(knock: Course, wait: Course, known: Known) -> Facts:
    """Say that a knock is there to be had, that it is safe, and that it may win the game."""
    limit = known.view.knock_limit
    if wait.deadwood > limit and not wait.leaves_top:
        of_wait = f"{wait.name} leaves {wait.deadwood}, over the limit of {limit}"
        lets = f"throwing {spelled(knock.thrown)} lets you knock with {knock.deadwood} deadwood"
        yield Fact(ONLY_KNOCK, f"{lets}, where {of_wait}")

    if knock.undercut_risk < SMALL_RISK:
        layoffs = _layoffs(knock, known)
        clause = _undercut(knock, known, adverb="only ")
        if count(layoffs) <= FEW_LAYOFFS:
            fits = f"only {any_of(layoffs)} fits" if layoffs else "no card can be laid off"
            clause += f", and {fits} on your melds"
        yield Fact(SAFE_KNOCK, clause)

    needed = known.points_needed(known.view.seat)
    if needed <= knock.figures["points"] and not knock.is_sure:
        caught = f"{known.opponent} is left with {_deadwood_to_catch(knock, known)} deadwood"
        wins = f"{knock.name} wins the game if {caught} or more"
        yield Fact(NEAR_TARGET, f"you need only {counted(needed, 'point')}, so {wins}")


def _own_draws(known: Known) -> int:
    """Return the draws that are left to the player after this turn, if both always draw."""
    return int(known.view.stock_size - STOCK_FLOOR) // 2


def _against_waiting(wait: Course, known: Known) -> Facts:
    """Say that gin is far off, and that the opponent gains by the time."""
    if not wait.will_draw or wait.deadwood > known.view.knock_limit:
        return  # Such a move gives up the knock, and cannot be said to wait with it.
    gin_outs = wait.gin_outs
    unseen = f"the {count(known.unseen)} unseen cards"
    if not gin_outs:
        loose = wait.kept & ~melded(wait.kept)
        no_gin = f"{wait.afterwards}, no one card gives gin"
        yield Fact(FEW_GIN_OUTS, f"{no_gin}, as {are(loose)} still unmelded")
    elif count(gin_outs) <= GIN_IN_REACH:
        weight = FEW_GIN_OUTS - count(gin_outs)
        yield Fact(weight, f"{wait.afterwards}, only {any_of(gin_outs)} of {unseen} gives gin")

    gives = f"{wait.name} gives {known.opponent}"
    if wait.leaves_top:  # The card that is drawn may yet allow a knock in this turn.
        return
    draws = _own_draws(known)
    if draws < MANY_DRAWS:
        only = f"the stock has only {counted(draws, 'more draw')} for you"
        yield Fact(FEW_GIN_OUTS - draws, f"{wait.afterwards}, {only} before the hand is void")
    if known.holds:
        has_taken = f"who has taken {spelled(known.holds)}"
        weight = TIME_TO_GO_OUT * min(count(known.holds), 2)
        yield Fact(weight, f"{gives}, {has_taken}, time to meld more or go out first")
    elif known.view.turn <= EARLY_TURNS:
        yield Fact(TIME_TO_GO_OUT, f"{gives} time to shed the deadwood that a knock now catches")
    else:
        yield Fact(TIME_TO_GO_OUT, f"{gives} time to go out first")


def _against_knocking(knock: Course, known: Known) -> Facts:
    """Say that a knock is risky, and why."""
    risk = knock.undercut_risk
    if risk < LEAST_RISK:
        return
    clause = _undercut(knock, known)
    signs = [f"has taken {spelled(known.holds)}"] if known.holds else []
    if layoffs := _layoffs(knock, known):
        signs.append(f"could lay off {any_of(layoffs)}")
    if signs:
        clause += f", and {known.opponent} {' and '.join(signs)}"
    yield Fact(PER_UNDERCUT_RISK * risk, clause, MistakeKind.A_RISKY_KNOCK)

    view = known.view
    needed = known.points_needed(view.opponent)
    if needed <= view.rules.undercut_bonus * view.multiplier:
        needs = f"{known.opponent} needs only {counted(needed, 'point')}"
        yield Fact(
            PER_UNDERCUT_RISK * risk / 2, f"{needs}, so a knock that is undercut loses the game"
        )


def _of_time_to_wait(wait: Course, known: Known) -> Facts:
    """Say that the stock is deep, and that the knock is only put off."""
    view = known.view
    own_draws = _own_draws(known)
    if own_draws >= MANY_DRAWS and wait.deadwood <= view.knock_limit and not wait.leaves_top:
        draws = f"the stock has {counted(own_draws, 'more draw')} for you"
        yield Fact(TIME_TO_WAIT, f"{wait.name} keeps the knock for any later turn, and {draws}")


def _for_waiting(wait: Course, knock: Course, known: Known) -> Facts:
    """Say that gin or a lower count is near, and that the opponent's own knock would fail."""
    view = known.view
    if gin_outs := wait.gin_outs:
        how_many = f"{counted(count(gin_outs), 'out')} for gin"
        clause = f"{wait.name} has {how_many} among {count(known.unseen)} unseen cards"
        clause += f": {spelled(gin_outs)}"
        if known.gin_wins_game:
            needed = counted(known.points_needed(view.seat), "point")
            clause += f", and gin wins the game, as you need {needed}"
        elif known.gin_bonus:
            clause += f", and gin earns {known.gin_bonus} more with no layoffs"
        yield Fact(PER_GIN_OUT * count(gin_outs), clause, MistakeKind.KNOCKING_WITH_GIN_IN_REACH)
        yield from _of_time_to_wait(wait, known)

    lowering = wait.draws_leaving(knock.deadwood - 1) & ~gin_outs
    if count(lowering) >= GIN_IN_REACH:
        lower = f"would let you knock with less than {knock.deadwood}"
        yield Fact(LOWER_KNOCK, f"{wait.afterwards}, {any_of(lowering)} {lower}")

    if wait.will_draw and not wait.leaves_top and 2 * wait.deadwood <= view.knock_limit:
        trap = f"{wait.name} with only {wait.deadwood} deadwood undercuts {known.opponent}"
        clause = f"{trap} on any knock that counts more"
        if view.rules.undercut_bonus:
            clause += f", for a bonus of {view.rules.undercut_bonus * view.multiplier}"
        yield Fact(TRAP, clause)
