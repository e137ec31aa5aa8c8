"""The points about what became of a card in the play-outs: how often it ended in a meld."""

from gin_sim.simulator.engine.cards import Cards, bit, each, rank_of, same_ranks
from gin_sim.simulator.engine.melds import meldable, total_value
from gin_sim.simulator.methods.advice.reasons.phrases import only, percent, spelled
from gin_sim.simulator.methods.advice.reasons.situation import (
    MUCH_HIGHER,
    Contest,
    Point,
    Points,
    ways,
)

MELDS_MORE = 0.04  # of the hands, by which one card ends in a meld more often than another
OFTEN_MELDED = 0.15
WILD = 0.2  # of the opponent's likely hands, in which a card would meld


def of_fates(contest: Contest) -> Points:
    """Say how often the card that each move keeps ends in a meld, if that favours the better."""
    good, bad, known, _ = contest
    kept = (known.top if bad.leaves_top else bad.thrown) & good.loose
    if not (contest.has_tales and kept and good.thrown and good.plays_on and bad.plays_on):
        return
    often = good.fortunes.melds(kept)
    words = f"played out, {spelled(kept)} ends in a meld {percent(often)} of the time"
    if often >= OFTEN_MELDED and not good.outs & ~bad.outs:  # No out has been named for it.
        words += f" (most often {spelled(good.fortunes.usual_meld(kept))})"
    if not good.thrown & bad.loose:
        if often >= OFTEN_MELDED:
            yield Point(words)
    elif often >= (seldom := bad.fortunes.melds(good.thrown)) + MELDS_MORE:
        words += f", and {spelled(good.thrown)} {only(seldom)}"
        yield Point(words + _why_not_a_third(contest, kept, seldom))


def _why_not_a_third(contest: Contest, kept: Cards, seldom: float) -> str:
    """Say why the better move keeps a high lone card, which a player would sooner throw."""
    good, _, known, _ = contest
    lone = good.loose & ~kept & ~known.top & ~int(bit(known.view.taken))
    for out in each(good.outs):
        lone &= ~meldable(good.kept | bit(out))
    card = bit(max(each(lone), key=rank_of)) if lone else 0
    if total_value(card) < total_value(good.thrown) + MUCH_HIGHER:
        return ""
    if (often := good.fortunes.melds(card)) >= seldom + MELDS_MORE:
        melds_it = f"it ends in a meld {percent(often)} of the time"
        return f"; the lone {spelled(card)} stays too, as {melds_it}"
    if (wild := good.fortunes.holds_any(ways(card, known.theirs_perhaps)).mean()) >= WILD:
        melds_it = f"{known.opponent} could meld it {percent(wild)} of the time"
        return f"; the lone {spelled(card)} is no safe throw, as {melds_it}"
    return ""


def of_bait(contest: Contest) -> Points:
    """Say that the better discard draws out a card that either hand wants, as it looks safe."""
    good, bad, known, _ = contest
    akin = same_ranks(good.thrown) & ~same_ranks(bad.thrown)
    wanted = list(map(bit, each(akin & good.outs & bad.outs)))
    if not (wanted and contest.has_tales):
        return
    card = max(wanted, key=lambda out: good.fortunes.melds(out) - bad.fortunes.melds(out))
    often = good.fortunes.melds(card)
    seldom = bad.fortunes.melds(card)
    if often >= seldom + MELDS_MORE:
        bait = f"{good.name} is bait for {good.name_outs(card)}"
        comes = f"you get that card into a meld {percent(often)} of the time"
        looks_safe = f"which then looks safe to {known.opponent}"
        yield Point(f"{bait}, {looks_safe}: {comes}, against {percent(seldom)}")
