"""The points about the outs that two moves keep, and about the melds that those would make."""

from functools import reduce
from operator import or_
from statistics import fmean

from gin_sim.simulator.engine.cards import DECK, Cards, bit, count, each, same_ranks
from gin_sim.simulator.engine.melds import deadwood, melded, melds, total_value
from gin_sim.simulator.methods.advice.mistake_kinds import MistakeKind
from gin_sim.simulator.methods.advice.reasons.of_fates import of_fates
from gin_sim.simulator.methods.advice.reasons.of_nearness import of_nearness
from gin_sim.simulator.methods.advice.reasons.phrases import (
    any_of,
    are,
    counted,
    listed,
    number,
    percent,
    spelled,
)
from gin_sim.simulator.methods.advice.reasons.situation import (
    Contest,
    Course,
    Known,
    Point,
    Points,
    partners_needed,
    ways,
)

SHORTEST_MELD = 3
LOW_CARD = 4  # points
LARGER = 4  # points more in a meld
LIKELIER = 0.08  # by this much, an out is clearly more often in the opponent's hand


def of_outs(contest: Contest) -> Points:
    """Name the outs that only the better move has, and those that only the worse one has."""
    good, bad, known, _ = contest
    gained = good.outs & ~bad.outs
    lost = bad.outs & ~good.outs
    if not gained:
        return
    edge = ""  # what makes the outs that are gained better, where they are no more in number
    if count(gained) <= count(lost):
        larger = "" if contest.is_for_gin else _larger_melds(good, bad)  # Gin counts no points.
        edge = _likely_held(lost, gained, contest) or larger
        if not (edge or _are_borne_out(contest)):
            return

    ours = good.name_outs(gained) + _spare_card(good, gained)
    theirs = bad.name_outs(lost) if lost else "no out"
    if 0 < count(lost) < count(gained):
        theirs = f"only {theirs}"
    kind = MistakeKind.THROWING_AWAY_OUTS
    if good.leaves_top:
        words = f"{bad.full_name} gives up {ours}, and opens {theirs}"
    elif bad.leaves_top or count(melded(bad.kept) & ~melded(good.kept)) > 1:
        # These outs are due to what the better move brings or frees, and not to the other discard.
        words = f"{good.full_name} opens {ours}, and gives up {theirs}"
    else:
        cause = edge or why_so_few_outs(good, bad, known)
        words = f"{bad.name} gives up {ours}, where {good.name} gives up {theirs}{cause}"
        if contest.is_for_gin and not lost and _keeps_a_low_card(bad, good):
            words += f", and a loose {spelled(good.thrown)} blocks gin as surely as a king"
        if "dead" in cause and (lost or count(gained) == 1):
            kind = MistakeKind.WAITING_FOR_DEAD_CARDS
    yield Point(words, kind)


def _are_borne_out(contest: Contest) -> bool:
    """Say whether the better move's outs, which are no more in number, show to be the better."""
    if contest.bad.has_more_outs_than(contest.good):
        return contest.is_for_gin and any(of_nearness(contest))
    return any(of_nearness(contest)) or any(of_fates(contest))


def _keeps_a_low_card(move: Course, rival: Course) -> bool:
    """Say whether a move keeps a loose low card that its rival throws, in place of a high one."""
    is_low = total_value(rival.thrown) <= LOW_CARD
    return bool(rival.thrown & move.loose) and is_low and move.throws_higher_than(rival)


def _larger_melds(good: Course, bad: Course) -> str:
    """Where one move only swaps some outs for as many others, say which would meld more points."""
    gained = good.outs & ~bad.outs
    lost = bad.outs & ~good.outs
    if count(gained) != count(lost):
        return ""
    least = min(good.deadwood - deadwood(good.kept | bit(out)) for out in each(gained))
    most = max(bad.deadwood - deadwood(bad.kept | bit(out)) for out in each(lost))
    if least < most + LARGER:
        return ""
    return f"; the first would meld {least} points or more, and the second {most} at most"


def _likely_held(outs: Cards, others: Cards, contest: Contest) -> str:
    """Say that some outs are more often in the opponent's hand than others, if they clearly are."""
    if not contest.has_tales:
        return ""
    fortunes = contest.good.fortunes
    often, seldom = (
        fmean(fortunes.holds_any([bit(card)]).mean() for card in each(cards))
        for cards in (outs, others)
    )
    if count(outs) * (1 - often) > count(others) * (1 - seldom - LIKELIER):
        return ""
    holds = f"{contest.known.opponent} is likelier to hold {any_of(outs)} ({percent(often)})"
    return f", and {holds} than {any_of(others)} ({percent(seldom)})"


def _spare_card(move: Course, outs: Cards) -> str:
    """Say that a long meld can lend a card, if some of these outs rely on that."""
    for out in map(bit, each(outs)):
        new_meld = move.meld_with(out)
        for long_meld in melds(move.kept):
            lent = long_meld & new_meld
            if count(lent) == 1 and deadwood(long_meld ^ lent) == 0:
                return f", as {spelled(long_meld)} can spare {spelled(lent)}"
    return ""


def why_so_few_outs(thrower: Course, keeper: Course, known: Known) -> str:
    """Say why one move's discard does little for the move that keeps it, if there is a cause."""
    card = thrower.thrown
    if not card & keeper.loose:
        return ""

    def joining(held: Cards) -> Cards:
        """Return the cards that would make a meld of three with the card and one that is held."""
        pairs = (pair for pair in ways(card, DECK) if count(pair & held) == 1)
        return reduce(or_, pairs, 0) & ~(keeper.kept | keeper.thrown)

    with_loose = joining(keeper.loose)
    causes = [gone] if (gone := _where_gone(with_loose, known)) else []
    if not keeper.outs & ~thrower.outs:
        live = joining(keeper.kept) & known.unseen
        if shared := live & thrower.outs:
            causes.append(f"{any_of(shared)} would meld without {spelled(card)}")
        elif live and not with_loose:
            causes.append(f"{any_of(live)} would meld {spelled(card)} only by breaking a meld")
        elif not (live or causes):
            causes.append(f"no one card would meld {spelled(card)}")
    return f", as {', and '.join(causes)}" if causes else ""


def of_combinations(contest: Contest) -> Points:
    """Say what the card that only the better move keeps would build: by its own outs, or others."""
    good, bad, _, _ = contest
    outs = list(of_outs(contest))
    yield from outs
    if richer := richer_shared_out(good, bad):
        yield _of_a_longer_meld(richer, contest)
    elif not outs:
        yield from _of_a_second_use(good, bad)


def richer_shared_out(move: Course, rival: Course) -> Cards:
    """Return an out of both moves that melds more for one, by a card that only that move keeps."""

    def lead(out: Cards) -> int:
        if not melded(move.kept | out) & move.loose & ~rival.kept or not rival.meld_with(out):
            return 0
        shed, rival_shed = (it.deadwood - deadwood(it.kept | out) for it in (move, rival))
        return shed - rival_shed

    best = max(map(bit, each(move.outs & rival.outs)), key=lead, default=0)
    return best if best and lead(best) > 0 else 0


def own_meld(out: Cards, move: Course, rival: Course) -> Cards:
    """Return the meld, after an out is drawn, of the card that only one of the moves keeps."""
    return sum(meld for meld in melds(move.kept | out) if meld & move.kept & ~rival.kept)


def _of_a_longer_meld(out: Cards, contest: Contest) -> Point:
    good, bad, _, _ = contest
    meld = own_meld(out, good, bad)
    if not meld & out:
        return Point(
            f"{good.afterwards}, {spelled(out)} would also free a card for {spelled(meld)}"
        )
    rival_meld = spelled(bad.meld_with(out))
    if count(bad.meld_with(out)) < count(meld):
        rival_meld = f"only {rival_meld}"
    words = f"{good.afterwards}, {spelled(out)} would make {spelled(meld)}"
    words += f"; {bad.afterwards}, it would make {rival_meld}"
    has_only_threes = all(count(meld) == SHORTEST_MELD for meld in melds(bad.kept | out))
    if contest.is_for_gin and has_only_threes and count(meld) > SHORTEST_MELD:
        words += ", and gin needs a meld of four or more"
    return Point(words)


def _of_a_second_use(good: Course, bad: Course) -> Points:
    """Name the melds that outs could make with the card that is kept, though they meld anyway."""
    card = good.loose & ~bad.kept
    if not card:
        return
    pairs = ways(card, good.loose | good.outs)
    uses = [spelled(card | pair) for pair in pairs if count(pair & good.outs) == 1]
    if uses:
        yield Point(
            f"{good.full_name} keeps {spelled(card)}, one card short of {listed(uses, 'or')}"
        )


def of_later_melds(contest: Contest) -> Points:
    """Compare two loose cards by the melds that more than one draw could still put them in."""
    good, bad, known, _ = contest
    if not (bad.thrown & good.loose and good.thrown & bad.loose) or bad.outs & ~good.outs:
        return
    more = len(ways(bad.thrown, good.loose | known.unseen))
    fewer = len(ways(good.thrown, bad.loose | known.unseen))
    if contest.has_tales and good.fortunes.melds(bad.thrown) <= bad.fortunes.melds(good.thrown):
        return
    if more > fewer:
        of_kept = f"{spelled(bad.thrown)} can still grow into a meld in {counted(more, 'way')}"
        of_thrown = f"{spelled(good.thrown)} in {f'only {number(fewer)}' if fewer else 'none'}"
        needed = partners_needed(good.thrown, bad.kept | known.unseen)
        gone = _where_gone(needed & ~same_ranks(bad.thrown), known)
        words = f"{of_kept}, and {of_thrown}"
        if gone:
            yield Point(f"{words}, as {gone}", MistakeKind.WAITING_FOR_DEAD_CARDS)
        else:
            yield Point(words)


def _where_gone(cards: Cards, known: Known) -> str:
    """Say which of these cards are in the pile, and which the opponent has."""
    places = []
    if dead := cards & known.dead:
        places.append(f"{are(dead)} dead")
    if held := cards & known.holds:
        places.append(f"{known.opponent} has {spelled(held)}")
    return ", and ".join(places)
