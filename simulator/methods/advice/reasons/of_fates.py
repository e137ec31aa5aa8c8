"""The points about what became of a card in the play-outs: how often it ended in a meld."""

from gin_sim.simulator.engine.cards import bit, each, rank_of, same_ranks
from gin_sim.simulator.engine.melds import meldable, total_value
from gin_sim.simulator.methods.advice.reasons.phrases import only, percent, spelled
from gin_sim.simulator.methods.advice.reasons.situation import Contest, Point, Points

MELDS_MORE = 0.04  # of the hands, by which one card ends in a meld more often than another
OFTEN_MELDED = 0.15
WILDER = 0.08  # by this share of the opponent's likely hands, in which a card would meld
HIGHER = 2  # points, for which a player would sooner throw one lone card than another


def of_fates(contest: Contest, names_the_meld: bool = False) -> Points:
    """Say how often the card that each move keeps ends in a meld, if that favours the better."""
    good, bad, known, _ = contest
    kept = (known.top if bad.leaves_top else bad.thrown) & good.loose
    if not (contest.has_tales and kept and good.thrown and good.plays_on and bad.plays_on):
        return
    often = good.fortunes.melds(kept)
    words = f"played out, {spelled(kept)} ends in a meld {percent(often)} of the time"
    words += " if you keep it"
    if names_the_meld and often >= MELDS_MORE:
        meld = good.fortunes.usual_meld(kept)
        held = meld & known.holds
        throws = f", as {known.opponent} often throws back {spelled(held)}" if held else ""
        words += f" (such as {spelled(meld)}{throws})"
    if not good.thrown & bad.loose:
        if often >= OFTEN_MELDED:
            yield Point(words)
    elif often >= (seldom := bad.fortunes.melds(good.thrown)) + MELDS_MORE:
        words += f", and {spelled(good.thrown)} {only(seldom)}"
        yield Point(words)


def of_a_third_card(contest: Contest) -> Points:
    """Say why the better move keeps a high lone card, which a player would sooner throw."""
    good, bad, known, _ = contest
    if not (good.thrown and good.plays_on) or good.thrown == bad.thrown:
        return
    lone = good.loose & bad.kept & ~int(bit(known.view.taken))
    for out in each(good.outs):
        lone &= ~meldable(good.kept | bit(out))
    card = bit(max(each(lone), key=rank_of)) if lone else 0
    if total_value(card) < total_value(good.thrown) + HIGHER:
        return
    third = f"the lone {spelled(card)}"
    thrown = spelled(good.thrown)
    if card & good.as_good:
        point = f"the point is to have {spelled(good.kept & ~bad.kept)}"
        yield Point(f"{third} is about as good a throw as {thrown}; {point}")
    elif contest.has_tales:
        sooner = f"you might sooner throw {third} than {thrown}, but"
        wild, safe = (good.fortunes.could_meld(it).mean() for it in (card, good.thrown))
        often = good.fortunes.melds(card)
        seldom = bad.fortunes.melds(good.thrown)
        if wild >= safe + WILDER:
            melds_it = f"{known.opponent} could meld it {percent(wild)} of the time"
            yield Point(f"{sooner} {melds_it}, against {percent(safe)}")
        elif often >= seldom + MELDS_MORE:
            melds_it = f"it ends in a meld {percent(often)} of the time"
            yield Point(f"{sooner} {melds_it}, against {percent(seldom)}")


def of_bait(contest: Contest) -> Points:
    """Say that the better discard draws out a card that either hand wants, as it looks safe."""
    good, bad, _, _ = contest
    akin = same_ranks(good.thrown) & ~same_ranks(bad.thrown)
    wanted = list(map(bit, each(akin & good.outs & bad.outs)))
    if not (wanted and contest.has_tales):
        return
    card = max(wanted, key=lambda out: good.fortunes.melds(out) - bad.fortunes.melds(out))
    often = good.fortunes.melds(card)
    seldom = bad.fortunes.melds(card)
    if often >= seldom + MELDS_MORE:
        bait = f"{good.name} is bait, which makes {good.name_outs(card)} look safe to throw"
        comes = f"you meld it {percent(often)} of the time, against {percent(seldom)}"
        yield Point(f"{bait}: {comes}")
