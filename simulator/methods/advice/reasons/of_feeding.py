"""The facts about what the opponent could do with a discard. `good` is the move that they favour.

A *safe* card is one that the opponent is unlikely to use, and a *wild* one is the opposite. The
judge's play-outs say which discard is taken more often. The cards on view say why, and a *clue* is
one such cause. A *way* for a card to meld is a pair of cards that makes a set or a run with it.
"""

from collections.abc import Iterator
from functools import reduce
from itertools import combinations
from operator import or_

from gin_sim.simulator.engine.cards import Cards, bit, count, each, same_ranks
from gin_sim.simulator.engine.melds import deadwood, melded, total_value
from gin_sim.simulator.methods.advice.mistake_kinds import MistakeKind
from gin_sim.simulator.methods.advice.reasons.phrases import are, counted, number, percent
from gin_sim.simulator.methods.advice.reasons.situation import (
    Course,
    Fact,
    Facts,
    Known,
    partners_needed,
)
from gin_sim.simulator.network.tells import beside
from gin_sim.simulator.notation import spelled

PER_TAKEN_CHANCE = 40
SECOND_CLUE = 2.9  # at most, so that it gives way to a fact of another sort
LAYOFF = 2
FEEDS = MistakeKind.FEEDING_THE_OPPONENT

LEAST_GAP = 0.03  # between the chances that two discards are taken
LEAST_BARE_GAP = 0.1  # where no clue bears the gap out
LIKELY_TAKEN = 0.2
LOW_VALUE = 3  # Such a card is worth taking for its count alone.


def of_feeding(good: Course, bad: Course, known: Known) -> Facts:
    """Yield what makes the worse move's discard the one that helps the opponent more."""
    if good.thrown == bad.thrown or not bad.thrown:
        return
    if good.thrown and good.ending == bad.ending:
        yield from _of_a_layoff(good, bad, known)
    if good.ending or bad.ending:
        return
    if good.leaves_top:
        yield from _of_a_forced_discard(bad, known)
    elif bad.taken_chance >= good.taken_chance + LEAST_GAP:
        weight = PER_TAKEN_CHANCE * (bad.taken_chance - good.taken_chance)
        of_wild = f"{spelled(bad.thrown)} is taken {percent(bad.taken_chance)} of the time"
        of_safe = f"{spelled(good.thrown)} {percent(good.taken_chance)}"
        rates = f"{of_wild}, and {of_safe}"
        if good.taken_chance >= LEAST_GAP and not _ways(good.thrown, known.theirs_perhaps):
            rates += ", and then only to be held unmelded"
        clues = list(_clues(good.thrown, bad.thrown, known))
        if clues:
            yield Fact(weight, f"{clues[0]}: {rates}", FEEDS)
        elif bad.taken_chance >= good.taken_chance + LEAST_BARE_GAP:
            yield Fact(weight / 2, f"{rates}, though no one card on view shows why", FEEDS)
        if len(clues) > 1:
            yield Fact(min(SECOND_CLUE, weight / 2), clues[1])


def _ways(card: Cards, among: Cards) -> list[Cards]:
    """List the pairs among some cards that make a meld with one card."""
    near = same_ranks(card) | beside(card | beside(card))
    partners = map(bit, each(near & among & ~card))
    pairs = (one | other for one, other in combinations(partners, 2))
    return [pair for pair in pairs if deadwood(pair | card) == 0]


def _melds_with_taken(card: Cards, known: Known) -> Cards:
    """Return the cards that the opponent took, and that make a whole meld with this one."""
    return reduce(or_, _ways(card, known.holds), 0)


def _taken_for_a_set(card: Cards, known: Known) -> Cards:
    """Return the cards that the opponent took, and that could be in a set with this one."""
    mates = same_ranks(card) & known.theirs_perhaps
    return mates & known.holds if count(mates) >= 2 else 0


def _taken_for_a_run(card: Cards, known: Known) -> Cards:
    """Return the cards that the opponent took, and that could be in a short run with this one."""
    pairs = _ways(card, known.theirs_perhaps & ~same_ranks(card))
    in_runs_of_three = reduce(or_, pairs, 0)
    # The card may also be the fourth of a run, with the taken card at the far end.
    return (in_runs_of_three | beside(in_runs_of_three)) & known.holds


def _sign_of_a_wild_card(wild: Cards, safe: Cards, known: Known) -> str:
    """Say what the opponent took that goes with one card in a way that it does not with the other.

    `safe` may be the empty set. The result is empty if there is no such sign.
    """
    signs = (
        (_melds_with_taken, "makes a meld"),
        (_taken_for_a_set, "could make a set"),
        (_taken_for_a_run, "could join a run"),
    )
    for taken_with, use in signs:
        if taken_with(safe, known):
            return ""  # Any weaker sign would count for less than this one of the safe card's.
        if taken := taken_with(wild, known):
            return f"{spelled(wild)} {use} with {spelled(taken)}, which {known.opponent} took"
    return ""


def _sign_of_a_safe_card(safe: Cards, wild: Cards, known: Known) -> str:
    """Say what the opponent did not want, of a sort that bears on one card and not on the other."""
    if known.holds & (same_ranks(safe) | beside(safe)):
        return ""  # What the opponent has kept says more than what it did not want.
    threw = known.threw & ~known.holds
    if safe & threw and not wild & threw:
        return f"{known.opponent} has already thrown {spelled(safe)} once"

    signs = []
    for verb, shunned in (("threw", threw), ("passed up", known.refused & ~known.threw)):
        telling = 0
        for akin in (same_ranks, beside):
            if not akin(wild) & (shunned | threw):
                telling |= akin(safe) & shunned
        telling &= ~(same_ranks(wild) | beside(wild))  # One card may be akin to both.
        if telling:
            signs.append(f"{verb} {spelled(telling)}")
    if not signs:
        return ""
    return f"{spelled(safe)} is the safer card, as {known.opponent} {' and '.join(signs)}"


def _no_set_yet(safe: Cards, wild: Cards, known: Known) -> str:
    """Say why a card is safer than it looks, where the opponent took one of its rank."""
    mates = same_ranks(safe) & ~safe
    taken = mates & known.holds
    gone = mates & ~known.theirs_perhaps
    if count(taken) != 1 or not gone or same_ranks(wild) & known.holds:
        return ""
    if not (where := _where(gone | safe, known)):
        return ""
    no_set = f"{known.opponent} cannot have taken {spelled(taken)} to complete a set{where}"
    return f"{spelled(safe)} is safer than it looks, for {no_set}"


def _clues(safe: Cards, wild: Cards, known: Known) -> Iterator[str]:
    """Yield the causes for which one card is safer than another, the most telling first."""
    sign_of_wild = _sign_of_a_wild_card(wild, safe, known)
    sign_of_safe = _sign_of_a_safe_card(safe, wild, known)
    if sign_of_wild:
        yield sign_of_wild
    if doubt_allayed := _no_set_yet(safe, wild, known):
        yield doubt_allayed

    safe_ways = len(_ways(safe, known.theirs_perhaps))
    wild_ways = len(_ways(wild, known.theirs_perhaps))
    blockers = partners_needed(safe, known.theirs_perhaps)
    if safe_ways == 0 < wild_ways:
        yield f"{spelled(safe)} can make no meld for {known.opponent}{_where(blockers, known)}"
    elif sign_of_safe:
        yield sign_of_safe

    least_lead = 2 if sign_of_wild or sign_of_safe else 1  # Beside a sign, one way adds nothing.
    if safe_ways and wild_ways >= safe_ways + least_lead:
        of_wild = f"{spelled(wild)} could make a meld for {known.opponent}"
        own_blockers = blockers & ~(wild | partners_needed(wild, known.theirs_perhaps))
        of_safe = f"{spelled(safe)} in only {number(safe_ways)}{_where(own_blockers, known)}"
        yield f"{of_wild} in {counted(wild_ways, 'way')}, and {of_safe}"

    is_low = total_value(wild) <= min(LOW_VALUE, known.view.knock_limit)
    if is_low and total_value(safe) > LOW_VALUE:
        yield f"{spelled(wild)} is low enough to help {known.opponent} knock without melding"


def _where(needed: Cards, known: Known) -> str:
    """Say which of the cards that the opponent would need are out of its reach, as a clause."""
    places = []
    if mine := needed & (int(known.view.hand) | known.top):
        places.append(f"you hold {spelled(mine)}")
    if dead := needed & known.dead:
        places.append(f"{are(dead)} dead")
    return f", as {', and '.join(places)}" if places else ""


def _of_a_forced_discard(take: Course, known: Known) -> Facts:
    """Say that the discard which would follow a take is a wild one."""
    sign = _sign_of_a_wild_card(take.thrown, 0, known)
    if sign and take.taken_chance >= LIKELY_TAKEN:
        clause = f"{take.name} means throwing {spelled(take.thrown)}, and {sign}"
        yield Fact(PER_TAKEN_CHANCE * take.taken_chance / 2, clause)


def _of_a_layoff(good: Course, bad: Course, known: Known) -> Facts:
    """Say that the card which the better move keeps could be laid off on the opponent's meld."""
    may_lay_off = known.view.rules.knocker_lays_off if good.ending else known.view.knock_limit
    is_loose = not bad.thrown & melded(good.kept)
    pairs = _ways(bad.thrown, known.holds)
    fits_alone = pairs and not _ways(good.thrown, known.holds)
    if may_lay_off and not good.voids and is_loose and fits_alone:
        meld = f"if {known.opponent} has melded {spelled(pairs[0])}"
        yield Fact(LAYOFF, f"{good.name} keeps {spelled(bad.thrown)}, which you may lay off {meld}")
