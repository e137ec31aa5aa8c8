"""Reply to what a player most often has against a better discard.

It may keep more deadwood, or fewer outs, or throw the wilder card.
"""

from gin_sim.simulator.methods.advice.reasons.diagnosis import CLEAR_GAP, taken_deals
from gin_sim.simulator.methods.advice.reasons.of_fates import of_fates
from gin_sim.simulator.methods.advice.reasons.of_feeding import is_safer
from gin_sim.simulator.methods.advice.reasons.of_holdings import breaks_a_meld
from gin_sim.simulator.methods.advice.reasons.phrases import number, only, percent, spelled
from gin_sim.simulator.methods.advice.reasons.situation import MUCH_HIGHER, Contest

FAR_FROM_A_KNOCK = 0.1  # as a chance in two draws
SELDOM = 0.35
MOSTLY = 0.6
TIME_ENOUGH = 4  # turns


def reply_in_cards(contest: Contest) -> str:
    """Reply to the first of the objections that can be made and has a direct reply, if any has."""
    return _to_less_deadwood(contest) or _to_more_outs(contest) or _to_a_safer_card(contest)


def _to_less_deadwood(contest: Contest) -> str:
    """Say why the count matters little: a knock is far off, or the hand will be won by gin."""
    good, bad, known, _ = contest
    saved = good.deadwood - bad.deadwood
    if saved < MUCH_HIGHER:
        return ""
    if known.is_gin_only:
        return "only gin goes out in this hand"
    if not contest.has_tales:
        return ""
    ours = good.fortunes
    theirs = bad.fortunes
    limit = known.view.knock_limit

    if theirs.are_many(theirs.wins) and theirs.gins.sum() >= MOSTLY * theirs.wins.sum():
        by_gin = percent(theirs.gins.sum() / theirs.wins.sum())
        return f"{by_gin} of your wins would still be gins, for which low cards are no help"
    turns = round(theirs.tales["turns"].mean() / 2)
    is_far = bad.deadwood > limit and not bad.knock_draws and bad.knock_in_two < FAR_FROM_A_KNOCK
    if is_far and turns >= TIME_ENOUGH and not breaks_a_meld(good, bad):
        far = f"at {bad.deadwood} it is still far from a knock at {limit}"
        lasts = (
            f"the hand lasts about {number(turns)} more turns, so melds matter more than the count"
        )
        return f"{far}, and {lasts}"
    if ours.are_many(ours.losses, theirs.losses):
        more, less = ours.points(ours.losses), theirs.points(theirs.losses)
        if more != less and more - less <= SELDOM * saved:
            costs = f"a lost hand costs you {less} on average, against {more}"
            return f"the extra points are seldom paid: {costs} {good.afterwards}"
    return ""


def _to_more_outs(contest: Contest) -> str:
    """Say how seldom the worse move's outs come to anything."""
    good, bad, _, _ = contest
    if not (contest.has_tales and bad.has_more_outs_than(good) and good.thrown & bad.loose):
        return ""
    often = bad.fortunes.melds(good.thrown)
    if often > SELDOM or any(of_fates(contest)):  # The points may have said it.
        return ""
    return f"{spelled(good.thrown)} ends in a meld {only(often)} of the time"


def _to_a_safer_card(contest: Contest) -> str:
    """Say that the safer discard only puts the wilder one off, or that feeding it does no harm."""
    good, bad, known, _ = contest
    if not (contest.has_tales and is_safer(bad, good)):
        return ""
    wild = spelled(good.thrown)
    next_turn = bad.fortunes.throws_next(good.thrown)
    if next_turn >= 1 / 2:
        return f"{wild} then goes next turn anyway {percent(next_turn)} of the time"
    fed = taken_deals(good.fortunes, bad.fortunes)
    if len(fed) and good.fortunes.wins[fed].mean() >= bad.fortunes.wins[fed].mean() - CLEAR_GAP:
        return f"feeding {known.opponent} {wild} costs you next to no hands"
    return ""
