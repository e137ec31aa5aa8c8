"""The facts about the cards that two moves keep. `good` is the move that they favour.

A *way* for a card to meld is a pair of other cards that makes a set or a run with it.
"""

from gin_sim.simulator.engine.cards import Cards, bit, count, each
from gin_sim.simulator.engine.melds import deadwood, meldable, melded, melds
from gin_sim.simulator.methods.advice.mistake_kinds import MistakeKind
from gin_sim.simulator.methods.advice.reasons.phrases import (
    MOST_NAMED,
    ONLY_GIN,
    any_of,
    are,
    counted,
    named,
    number,
)
from gin_sim.simulator.methods.advice.reasons.situation import (
    CLEAR_GAP,
    Course,
    Fact,
    Facts,
    Known,
    partners_needed,
)
from gin_sim.simulator.network.tells import ways_to_meld
from gin_sim.simulator.notation import spelled
from gin_sim.simulator.plugins.words.outs import outs_of

BROKEN_MELD = 99
PER_OUT = 3
PER_DEAD_OUT = 2
HOPELESS_CARD = 2.5
PER_GIN_OUT = 5
PER_KNOCK_OUT = 2.5
PER_LOW_CARD = 0.7  # that would allow a knock without melding
PER_POINT_SHED = 0.2  # by an out
LONE_CARDS = 2.8
PER_WAY = 0.5
ECHO = 1  # a fact that mostly says again what another has said
LATE_DEADWOOD = 1.5  # for each point, where the opponent may knock soon

LEAST_LEAD = 4  # in the deadwood that one out would leave
CLEARLY_MORE = 1.3  # times as many cards for a knock
LOSES_OUTS = MistakeKind.THROWING_AWAY_OUTS
DEAD_WAIT = MistakeKind.WAITING_FOR_DEAD_CARDS
HIGH_CARD = 3  # points more than the card that was thrown
MOSTLY = 0.8  # of a move's wins
LATE_TURN = 7
MANY_TAKEN = 2  # cards that the opponent holds from the pile


def of_holdings(good: Course, bad: Course, known: Known) -> Facts:
    """Yield what favours the ten cards that one move keeps over those of the other."""
    if good.kept == bad.kept or good.voids or bad.voids:
        return
    yield from _of_a_broken_meld(good, bad)
    both_discard = good.thrown and bad.thrown
    if both_discard and good.ending == bad.ending:
        yield from _of_deadwood(good, bad, known)
    if good.will_draw and bad.will_draw:
        yield from _of_outs(good, bad)
        if not good.draws_now:  # The facts about draws say what this draw may bring.
            going_out = list(_of_going_out(good, bad, known))
            yield from going_out
            # One lucky draw is no fair case against a draw from the stock, or a pass.
            if not bad.leaves_top:
                yield from _of_richer_outs(good, bad, most_weight=ECHO if going_out else PER_OUT)
        if both_discard:
            yield from _of_lone_cards(good, bad)
            yield from _of_higher_outs(good, bad)
            yield from _of_dead_outs(good, bad, known)
            yield from _of_later_melds(good, bad, known)


def _of_a_broken_meld(good: Course, bad: Course) -> Facts:
    melds_fewer = count(melded(bad.kept)) < count(melded(good.kept))
    if melds_fewer and bad.deadwood > good.deadwood:
        for meld in melds(good.kept):
            if meld & bad.thrown:
                yield Fact(BROKEN_MELD, f"throwing {spelled(bad.thrown)} breaks up {spelled(meld)}")


def change_of_melds(good: Course, bad: Course, known: Known) -> str:
    """Say what becomes of a meld that the better move throws a card from, or return "".

    That is no reason, but it is the first thing that a player would ask about the move.
    """
    old = sum(meld for meld in melds(bad.kept) if meld & good.thrown)
    if not old or good.voids or bad.voids:
        return ""
    throwing = f"throwing {spelled(good.thrown)}"
    heirs = [meld for meld in melds(good.kept) if meld & old]
    if not heirs:
        clause = f"{throwing} breaks up {spelled(old)} on purpose"
    elif heirs[0] & ~old:
        clause = f"{throwing} gives up {spelled(old)} to make {spelled(heirs[0])}"
    else:
        return f"{throwing} still leaves you the meld {spelled(heirs[0])}"
    return f"{clause}, {ONLY_GIN}" if known.view.knock_limit == 0 else clause


def _of_deadwood(good: Course, bad: Course, known: Known) -> Facts:
    saved = bad.deadwood - good.deadwood
    clause = f"{good.name} leaves {good.deadwood} deadwood, where {bad.name} leaves {bad.deadwood}"
    weight: float = saved
    # Where even the lower count may give the opponent the game, it is no comfort to lose by less.
    may_be_caught = good.plays_on and known.points_needed(known.view.opponent) > good.deadwood
    if may_be_caught and count(known.holds) >= MANY_TAKEN:
        weight *= LATE_DEADWOOD
        clause += f", and {known.opponent}, who has taken {spelled(known.holds)}, may knock soon"
    elif may_be_caught and known.view.turn >= LATE_TURN:
        weight *= LATE_DEADWOOD
        clause += f", and by turn {known.view.turn} {known.opponent} may go out at any time"
    elif good.will_draw and not bad.outs & ~good.outs:
        clause += " and keeps no other out"
    is_high = saved >= HIGH_CARD and not good.ending
    yield Fact(weight, clause, MistakeKind.HOLDING_HIGH_CARDS_TOO_LONG if is_high else None)


def _partners(outs: Cards, kept: Cards) -> Cards:
    """Return the cards in hand that these outs would meld with."""
    partners = 0
    for out in map(bit, each(outs)):
        partners |= sum(meld for meld in melds(kept | out) if meld & out)
    return partners & kept


def _of_outs(good: Course, bad: Course) -> Facts:
    """Name the outs that only one of the moves has."""
    gained = good.outs & ~bad.outs
    lost = bad.outs & ~good.outs
    lead = count(gained) - count(lost)
    if lead <= 0:
        return
    outs = named(gained, "the out")
    partners = _partners(gained, good.kept)
    others = f"only {spelled(lost)}" if lost else "none"
    if bad.leaves_top:
        exchange = f"{good.name} and throwing {spelled(good.thrown)}"
        in_all = f"{number(count(good.outs))} in all, against {number(count(bad.outs))}"
        losing = f" and loses {spelled(lost)}" if lost else ""
        clause = f"{exchange} adds {outs} to go with {spelled(partners)}{losing}"
        clause += f", which makes {in_all}"
    elif good.leaves_top:
        clause = f"{bad.name} and throwing {spelled(bad.thrown)} loses {outs}, and adds {others}"
    elif not partners & bad.thrown or good.thrown & melded(bad.kept):
        # The outs are due to what the better move frees, and not to the card that the other throws.
        clause = f"{good.name} opens {outs}, where {bad.name} opens {others}"
    else:
        loose = partners & ~melded(good.kept)
        splits = f"splits {spelled(loose)} and " if loose & bad.thrown and count(loose) > 1 else ""
        clause = f"{bad.name} {splits}loses {outs}, where {good.name} loses {others}"
    yield Fact(PER_OUT * lead, clause, LOSES_OUTS)


def _of_lone_cards(good: Course, bad: Course) -> Facts:
    """Say why one move leads to gin more often: it keeps no card that no draw would meld."""

    def lone_cards(move: Course) -> Cards:
        may_meld = meldable(move.kept)
        for out in each(move.outs):
            may_meld |= meldable(move.kept | bit(out))
        return move.kept & ~may_meld

    fewer = lone_cards(good)
    more = lone_cards(bad)
    if good.gin_chance >= bad.gin_chance + CLEAR_GAP and more and not fewer:
        of_good = f"{good.afterwards}, every loose card has an out"
        yield Fact(
            LONE_CARDS, f"{of_good}; {bad.name} leaves {spelled(more)} with none", LOSES_OUTS
        )


def _of_higher_outs(good: Course, bad: Course) -> Facts:
    """Where one move only swaps some outs for as many others, say which would meld more points."""
    gained = good.outs & ~bad.outs
    lost = bad.outs & ~good.outs
    if not lost or count(gained) != count(lost):
        return
    least = min(good.deadwood - deadwood(good.kept | bit(out)) for out in each(gained))
    most = max(bad.deadwood - deadwood(bad.kept | bit(out)) for out in each(lost))
    if least > most:
        of_good = f"{good.name} plays for {any_of(gained)}, to meld {least} points or more"
        of_bad = f"{bad.name} plays for {any_of(lost)}, to meld {most} at most"
        yield Fact(PER_POINT_SHED * (least - most) + ECHO, f"{of_good}, where {of_bad}", LOSES_OUTS)


def _of_richer_outs(good: Course, bad: Course, most_weight: float) -> Facts:
    """Name the outs that would do far more for one move's cards than for the other's."""

    def leads(move: Course, rival: Course) -> dict[Cards, int]:
        """Return, by each out of a move, how much less deadwood it leaves than with the rival."""
        outs = map(bit, each(move.outs))
        return {out: max(rival.after_draw[out] - move.after_draw[out], 0) for out in outs}

    ours = leads(good, bad)
    theirs = leads(bad, good)
    greatest = max(ours.values(), default=0)
    head_start = max(bad.deadwood - good.deadwood, 0)  # which any draw would keep
    if greatest < head_start + LEAST_LEAD or greatest <= max(theirs.values(), default=0):
        return
    left = min(good.after_draw[out] for out, lead in ours.items() if lead == greatest)
    richest = sum(out for out in ours if (ours[out], good.after_draw[out]) == (greatest, left))
    clause = f"drawing {any_of(richest)} would leave {left} deadwood {good.afterwards}"
    weight = PER_POINT_SHED * (sum(ours.values()) - sum(theirs.values()))
    yield Fact(min(weight, most_weight), f"{clause}, but {left + greatest} {bad.afterwards}")


def _of_going_out(good: Course, bad: Course, known: Known) -> Facts:
    """Name the draws that would give gin, or allow a knock, after only one of the moves."""
    lead = count(good.gin_outs) - count(bad.gin_outs)
    if lead > 0:
        clause = _more_draws(good, good.gin_outs, bad, bad.gin_outs, "give you gin")
        yield Fact(PER_GIN_OUT * lead, clause, LOSES_OUTS)

    plays_for_gin = good.gin_chance >= MOSTLY * good.figures["win_chance"] and lead > 0
    if plays_for_gin or not 0 < known.view.knock_limit < min(good.deadwood, bad.deadwood):
        return
    ours = good.knock_draws
    theirs = bad.knock_draws
    is_news = ours & ~theirs & ~(good.gin_outs if lead > 0 else 0)
    if count(ours) > CLEARLY_MORE * count(theirs) and is_news:
        outs_lead = count(ours & good.outs) - count(theirs & bad.outs)
        low_cards_lead = count(ours) - count(theirs) - outs_lead
        weight = PER_KNOCK_OUT * outs_lead + PER_LOW_CARD * low_cards_lead + 1
        yield Fact(weight, _more_draws(good, ours, bad, theirs, "let you knock"), LOSES_OUTS)
    elif (knock_outs := is_news & good.outs) and bad.thrown and good.thrown and not theirs & ~ours:
        loses = f"{bad.name} loses the knock that {any_of(knock_outs)} would give you"
        yield Fact(PER_OUT, f"{loses} {good.afterwards}", LOSES_OUTS)


def _more_draws(good: Course, ours: Cards, bad: Course, theirs: Cards, gain: str) -> str:
    """Say that more draws bring some gain after one move than after the other."""
    if not theirs:
        return f"{good.afterwards}, {any_of(ours)} would {gain}; {bad.afterwards}, no card would"
    counts = f"{number(count(ours))} cards would {gain}, against {number(count(theirs))}"
    clause = f"{good.afterwards}, {counts} {bad.afterwards}"
    gained = ours & ~theirs
    lost = theirs & ~ours
    if count(gained | lost) > MOST_NAMED:
        return clause
    losing = f", and lose {spelled(lost)}" if lost else ""
    return f"{clause}: you gain {spelled(gained)}{losing}"


def _where_gone(cards: Cards, known: Known) -> str:
    """Say which of these cards are in the pile, and which the opponent has."""
    places = []
    if dead := cards & known.dead:
        places.append(f"{are(dead)} dead")
    if held := cards & known.holds:
        places.append(f"{known.opponent} has {spelled(held)}")
    return " and ".join(places)


def _of_dead_outs(good: Course, bad: Course, known: Known) -> Facts:
    """Say that the card which the worse move keeps is waiting for cards that cannot come."""
    gone = known.dead | known.holds
    in_vain = outs_of(bad.kept, gone) & ~outs_of(good.kept, gone)
    also_in_vain = outs_of(good.kept, gone) & ~outs_of(bad.kept, gone)
    still_live = bad.outs & ~good.outs
    waiting = _partners(in_vain, bad.kept)
    is_worse_off = count(in_vain) > count(also_in_vain) and count(still_live) <= count(in_vain)
    if not (is_worse_off and waiting & good.thrown):
        return
    left = f"only {any_of(still_live)} can come" if still_live else "no out is left"
    clause = f"{bad.name} keeps {spelled(waiting)}, but {_where_gone(in_vain, known)}, so {left}"
    yield Fact(PER_DEAD_OUT * count(in_vain) - count(still_live) + 1, clause, DEAD_WAIT)


def _of_later_melds(good: Course, bad: Course, known: Known) -> Facts:
    """Compare two loose cards by the melds that more than one draw could still put them in."""
    loose = good.kept & ~melded(good.kept)
    rivals_loose = bad.kept & ~melded(bad.kept)
    if not (bad.thrown & loose and good.thrown & rivals_loose) or bad.outs & ~good.outs:
        return
    # A card may also meld by way of one that is melded now, so those count for a hopeless card.
    to_be_had = good.kept | known.unseen
    is_hopeless = not ways_to_meld(next(each(good.thrown)), to_be_had)
    more = ways_to_meld(next(each(bad.thrown)), loose | known.unseen)
    fewer = ways_to_meld(next(each(good.thrown)), rivals_loose | known.unseen)
    of_kept = f"{spelled(bad.thrown)} has {counted(more, 'way')} to grow into a meld of yours"
    gone = _where_gone(partners_needed(good.thrown, to_be_had), known)
    if is_hopeless and more and gone:
        never = f"{spelled(good.thrown)} has no meld left to join, as {gone}"
        yield Fact(HOPELESS_CARD, f"{never}, but {of_kept}", DEAD_WAIT)
    elif good.outs == bad.outs and fewer:
        of_thrown = f"{spelled(good.thrown)} only {number(fewer)}"
        yield Fact(PER_WAY * (more - fewer), f"{of_kept}, and {of_thrown}")
