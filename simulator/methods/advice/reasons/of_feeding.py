"""The points about what the opponent could do with a discard.

A *safe* card is one that the opponent is unlikely to use, and a *wild* one is the opposite. The
play-outs say which discard is taken more often, and the cards on view say why. A *way* for a card
to meld is a pair of cards that makes a set or a run with it.
"""

from collections.abc import Callable
from functools import reduce
from operator import or_

from gin_sim.simulator.engine.cards import Cards, same_ranks
from gin_sim.simulator.engine.melds import total_value
from gin_sim.simulator.methods.advice.mistake_kinds import MistakeKind
from gin_sim.simulator.methods.advice.reasons.phrases import (
    are,
    counted,
    number,
    only,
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
from gin_sim.simulator.network.tells import beside

CLEARLY_SAFER = 0.08  # by this much, in the chance of being taken. A smaller gap explains little.
MUCH_SAFER = 0.2
LEAST_RISK = 0.15  # of being taken, that is held against a discard
LOW_VALUE = 4  # Such a card is worth taking for its count alone.
MORE_HARM = 5  # points of deadwood
MUCH_MORE = 1.4  # times as much
OFTEN = 0.5
MOSTLY = 0.7  # of the takes


def is_safer(move: Course, rival: Course, by: float = CLEARLY_SAFER) -> bool:
    """Say whether one move's discard is clearly less often taken than the other's."""
    both_discard = move.thrown and rival.thrown and move.plays_on and rival.plays_on
    least_risk = max(move.taken_chance + by, LEAST_RISK)
    return bool(both_discard and rival.taken_chance >= least_risk)


def of_feeding(contest: Contest, least_gap: float = CLEARLY_SAFER) -> Points:
    """Say how often each discard is taken and why, if the better move's is the safer."""
    good, bad, known, _ = contest
    if is_safer(good, bad, by=least_gap):
        kind = MistakeKind.FEEDING_THE_OPPONENT
        yield Point(_rate(bad) + _why_wild(bad, good.thrown, known), kind)
        yield Point(_rate(good, only) + _why_safe(good, bad.thrown, known), kind)


def of_feeding_in_brief(contest: Contest) -> Points:
    """Say the same in one sentence, for an argument that is chiefly about other things."""
    good, bad, known, _ = contest
    if is_safer(good, bad):
        words = f"{_rate(bad)}{_why_wild(bad, good.thrown, known)}; {_rate(good, only)}"
        is_minor = not is_safer(good, bad, by=MUCH_SAFER)
        yield Point(words, MistakeKind.FEEDING_THE_OPPONENT, is_minor)


def of_harm(contest: Contest) -> Points:
    """Say that one discard does the opponent more good when it is taken, if both often are."""
    good, bad, known, _ = contest
    fed = good.fortunes.was_taken, bad.fortunes.was_taken
    is_alike = bad.taken_chance >= max(good.taken_chance - CLEARLY_SAFER, LEAST_RISK)
    if not (contest.has_tales and is_alike and good.fortunes.are_many(*fed)):
        return
    less, more = (round(move.fortunes.gain_by_taking(move.thrown)) for move in (good, bad))
    if more >= max(less + MORE_HARM, MUCH_MORE * less):
        of_wild = f"{spelled(bad.thrown)} cuts {known.opponent}'s deadwood by {more} on average"
        words = f"when it is taken, {of_wild}, and {spelled(good.thrown)} by only {less}"
        if not is_safer(good, bad):  # Else the cause has been given.
            words += f"; {_rate(bad)}{_why_wild(bad, good.thrown, known)}, and {_rate(good)}"
        yield Point(words, MistakeKind.FEEDING_THE_OPPONENT)


def of_a_safe_card_in_reserve(contest: Contest) -> Points:
    """Say that the better move only throws two cards in another order, with the wilder first."""
    good, bad, known, _ = contest
    could_be_melded = ways(good.thrown, known.theirs_perhaps)
    if not (contest.has_tales and is_safer(bad, good) and could_be_melded):
        return
    next_turn = good.fortunes.throws_next(bad.thrown)
    if next_turn >= OFTEN:
        keeps = f"{spelled(bad.thrown)} is a safe card that will keep"
        goes = f"you throw it next turn {percent(next_turn)} of the time"
        first = f"the wilder {spelled(good.thrown)} goes before {known.opponent} can draw to it"
        yield Point(
            f"{keeps}: {good.afterwards}, {goes}, and {first}", MistakeKind.PLAYING_TOO_SAFE
        )


def of_a_forced_discard(take: Course, known: Known) -> Points:
    """Say that the discard which would follow a take is a wild one."""
    if take.plays_on and take.taken_chance >= 2 * LEAST_RISK:
        throw = f"{take.name} means throwing {spelled(take.thrown)}"
        yield Point(f"{throw}, and {_rate(take)}{_why_wild(take, 0, known)}")


def _rate(move: Course, written: Callable[[float], str] = percent) -> str:
    return f"{spelled(move.thrown)} is taken {written(move.taken_chance)} of the time"


def _cards_of(pairs: list[Cards]) -> Cards:
    return reduce(or_, pairs, 0)


def _likely_ways(move: Course, known: Known) -> list[Cards]:
    """List the ways for the opponent to meld a discard, of the sort that most of its takes are."""
    every_way = ways(move.thrown, known.theirs_perhaps)
    fortunes = move.fortunes
    melds_it = fortunes.holds_any(every_way) & fortunes.was_taken
    if fortunes.are_many(melds_it):
        sets = [pair for pair in every_way if pair & same_ranks(move.thrown)]
        runs = [pair for pair in every_way if pair not in sets]
        for sort in (sets, runs):
            if fortunes.holds_any(sort)[melds_it].mean() >= MOSTLY:
                return sort
    return every_way


def _why_wild(move: Course, safe: Cards, known: Known) -> str:
    """Return a clause that says what the opponent could want a discard for.

    `safe` is the discard that it is set against, which may be the empty set.
    """
    card = move.thrown
    who = known.opponent
    if taken := _cards_of(ways(card, known.holds)):
        return f", as it makes a meld with {spelled(taken)}, which {who} took"

    partners = _cards_of(_likely_ways(move, known))
    mates = same_ranks(card) & partners
    if taken := mates & known.holds:
        return f", as it could make a set with {spelled(taken)}, which {who} took"
    in_runs = _cards_of(ways(card, known.theirs_perhaps & ~same_ranks(card)))
    # The card may also be the fourth of a run, with the taken card at the far end.
    if taken := (in_runs | beside(in_runs)) & known.holds:
        words = f", as it could join a run with {spelled(taken)}, which {who} took"
        in_sets = _cards_of(ways(card, known.theirs_perhaps & same_ranks(card)))
        if mates_taken := in_sets & known.holds:  # This is what a player sees first.
            words += f", and it could make a set with {spelled(mates_taken)}, which {who} took"
        return words

    causes = []
    if unseen := partners & known.unseen:
        causes.append(f"it could meld with the unseen {spelled(unseen)}")
        shunned = known.threw | known.refused
        if known.threw and not shunned & (same_ranks(card) | beside(card)):
            causes.append(f"{who} has thrown nothing like it")
    is_lower = not safe or total_value(card) < total_value(safe)
    if is_lower and total_value(card) <= min(LOW_VALUE, known.view.knock_limit):
        causes[1:] = [f"it is low enough to help {who} knock"]
    return f", as {', and '.join(causes)}" if causes else ""


def _why_safe(move: Course, wild: Cards, known: Known) -> str:
    """Return a clause that says why the opponent has less use for a discard than for `wild`."""
    card = move.thrown
    who = known.opponent
    own_ways = ways(card, known.theirs_perhaps)
    blocked = _out_of_reach(partners_needed(card, known.theirs_perhaps), known)
    if not own_ways:
        return f", as it can make no meld for {who}{blocked}"

    akin = same_ranks(card) | beside(card)
    causes = []
    own_kin = akin & ~(same_ranks(wild) | beside(wild) | known.holds)
    if threw := own_kin & known.threw:
        causes.append(f"{who} threw {spelled(threw)}")
    elif refused := own_kin & known.refused:
        causes.append(f"{who} passed up {spelled(refused)}")
    wild_ways = len(ways(wild, known.theirs_perhaps))
    if len(own_ways) < wild_ways:
        few = f"only {counted(len(own_ways), 'way')} to {spelled(wild)}'s {number(wild_ways)}"
        causes.append(f"it can meld for {who} in {few}{blocked}")
    words = f", as {', and '.join(causes)}" if causes else ""

    # What the opponent took of its sort is the first thing that a player would object.
    if (taken := akin & known.holds) and move.fortunes.are_known and not causes:
        melds_it = only(move.fortunes.could_meld(card).mean())
        words += (
            f", and though {who} took {spelled(taken)}, {who} could meld it {melds_it} of the time"
        )
    return words


def _out_of_reach(needed: Cards, known: Known) -> str:
    """Say, in brackets, which of the cards that the opponent would need it cannot have."""
    places = []
    if mine := needed & (int(known.view.hand) | known.top):
        places.append(f"you hold {spelled(mine)}")
    if dead := needed & known.dead:
        places.append(f"{are(dead)} dead")
    return f" ({' and '.join(places)})" if places else ""


def of_a_layoff(contest: Contest) -> Points:
    """Say that the card which the better move keeps could be laid off on the opponent's meld."""
    good, bad, known, _ = contest
    may_lay_off = known.view.rules.knocker_lays_off if good.ending else known.view.knock_limit
    pairs = ways(bad.thrown, known.holds)
    fits_alone = pairs and not ways(good.thrown, known.holds)
    if may_lay_off and not good.voids and bad.thrown & good.loose and fits_alone:
        meld = f"if {known.opponent} has melded {spelled(pairs[0])}"
        yield Point(f"{good.name} keeps {spelled(bad.thrown)}, which you may lay off {meld}")
