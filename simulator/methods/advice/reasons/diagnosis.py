"""Read from the play-outs how the hand goes after a move, and how one move gains on another.

The tales of two moves are in pairs: the first of each was played in the same deal, and so on.
"""

from collections import Counter
from enum import Enum, auto
from statistics import fmean

import numpy as np

from gin_sim.simulator.engine.cards import Cards, each
from gin_sim.simulator.engine.melds import best_discard, deadwood, melds
from gin_sim.simulator.engine.rules import Outcome
from gin_sim.simulator.jit.records import Bools, Ints
from gin_sim.simulator.methods.advice.prices import Ranked
from gin_sim.simulator.plugins.words.outs import outs_of

ENOUGH_TALES = 200  # With fewer, a share could be several points off, and none is quoted.
ENOUGH_OF_A_KIND = 15  # for the mean of the hands that end in one way
MANY_GINS = 0.12  # of the hands
CLEAR_GAP = 0.02  # between the shares of hands that end in some way after two moves


class Gain(Enum):
    """What a better move chiefly gains by."""

    GINS = auto()
    KNOCKS = auto()  # It goes out first more often.
    UNDERCUTS = auto()  # of the opponent's knocks
    BIGGER_WINS = auto()
    FEWER_GINS_AGAINST = auto()
    SMALLER_LOSSES = auto()
    VOIDS = auto()


class Fortunes:
    """How the hand went in the play-outs of one move. Each array has an entry for each deal."""

    def __init__(self, move: Ranked) -> None:
        tales = np.asarray(move.tales)
        self.are_known = len(tales) >= ENOUGH_TALES
        self.tales = tales
        self.worth = tales["games" if move.for_wins else "net_points"]
        self.was_taken = tales["was_taken"]

        outcomes = tales["outcome"]
        self.wins = tales["won"]
        self.voids = outcomes == Outcome.VOID
        self.losses = ~(self.wins | self.voids)
        self.net_points = np.where(self.wins, tales["points"], -tales["points"])  # in this hand
        self.gins = self.wins & (outcomes == Outcome.GIN)
        self.knocks = self.wins & (outcomes == Outcome.KNOCK)  # those that were not undercut
        self.undercuts = self.wins & (outcomes == Outcome.UNDERCUT)
        self.gins_against = self.losses & (outcomes == Outcome.GIN)

    def are_many(self, *kinds: Bools) -> bool:
        """Say whether there are enough deals of each of these kinds to quote their means."""
        return self.are_known and all(deals.sum() >= ENOUGH_OF_A_KIND for deals in kinds)

    def points(self, deals: Bools) -> int:
        """Return what the winner of these deals scored, on average."""
        return round(self.tales["points"][deals].mean())

    def game_chance(self, deals: Bools) -> float:
        """Return the chance of winning the game after these deals, on average."""
        return float(self.tales["games"][deals].mean())

    def ends_game(self, deals: Bools) -> float:
        """Return the share of these deals after which the game was won, or lost, beyond doubt."""
        return float(np.mean(self.tales["games"][deals] == self.wins[deals]))

    def melds(self, cards: Cards) -> float:
        """Return how often the player had any of these cards in a meld when the hand ended."""
        return float(np.mean(self.tales["melded"] & cards != 0))

    def throws_next(self, card: Cards) -> float:
        """Return how often the player threw this card in the next turn."""
        return float(np.mean(self.tales["next_discard"] == next(each(card))))

    def usual_meld(self, card: Cards) -> Cards:
        """Return the meld that this card was in most often at the end. There must be one."""
        endings = Counter(self.tales["melded"].tolist())
        times = Counter[Cards]()
        for cards, deals in endings.items():
            times.update({meld: deals for meld in melds(cards) if meld & card})
        return times.most_common(1)[0][0]

    def could_meld(self, card: Cards) -> Bools:
        """Mark the deals in which this card was an out for the opponent's hand."""
        hands, places = np.unique(self.tales["theirs"], return_inverse=True)
        return np.array([bool(outs_of(hand, card)) for hand in hands.tolist()], bool)[places]

    def gain_by_taking(self, card: Cards) -> float:
        """Return how much deadwood the opponent could shed by the discard, where it took that."""
        hands = self.tales["theirs"][self.was_taken].tolist()
        taken = next(each(card))
        shed = {hand: deadwood(hand) - best_discard(hand | card, taken)[1] for hand in set(hands)}
        return fmean(shed[hand] for hand in hands)

    def holds_any(self, groups: list[Cards]) -> Bools:
        """Mark the deals in which the opponent began with the whole of any of these groups."""
        wanted = np.array(groups, np.int64)
        return np.any(self.tales["theirs"][:, np.newaxis] & wanted == wanted, axis=1)


def chief_gain(good: Ranked, bad: Ranked) -> Gain:
    """Return the largest part of the gap between two moves.

    The gap is split exactly into more wins, more void hands, better wins and better losses. Each of
    those is then put down to gin, if gin accounts for it.
    """
    ours = Fortunes(good)
    theirs = Fortunes(bad)
    more_gins = good.figures["gin_chance"] - bad.figures["gin_chance"]
    more_wins = good.figures["win_chance"] - bad.figures["win_chance"]
    wins_by = Gain.GINS if more_gins >= max(CLEAR_GAP, more_wins / 2) else Gain.KNOCKS
    if not (ours.are_many(ours.wins | ours.voids) and theirs.are_known):
        return wins_by

    def more(kind: str) -> float:
        return float(getattr(ours, kind).mean() - getattr(theirs, kind).mean())

    def mean_worth(kind: str) -> float:
        worths = [move.worth[getattr(move, kind)] for move in (ours, theirs)]
        return float(np.concatenate(worths).sum() / max(sum(map(len, worths)), 1))

    def better(kind: str) -> float:
        """Return what the better move gains by having the better deals of one kind."""
        usual = mean_worth(kind)
        ours_ahead, theirs_ahead = (
            np.mean((move.worth - usual) * getattr(move, kind)) for move in (ours, theirs)
        )
        return float(ours_ahead - theirs_ahead)

    if wins_by == Gain.KNOCKS and more("undercuts") > max(more("knocks"), more_gins, CLEAR_GAP):
        wins_by = Gain.UNDERCUTS
    elif more_gins > max(more("knocks"), CLEAR_GAP / 2):
        wins_by = Gain.GINS
    # Any move that plays on makes some gins that a knock does not, so a few of them prove nothing.
    least_gins = MANY_GINS if bad.line.ending else CLEAR_GAP
    bigger_by = Gain.GINS if more_gins >= least_gins else Gain.BIGGER_WINS
    is_spared_gins = more("gins_against") <= -CLEAR_GAP
    smaller_by = Gain.FEWER_GINS_AGAINST if is_spared_gins else Gain.SMALLER_LOSSES

    parts = dict.fromkeys(Gain, 0.0)
    parts[wins_by] += max(more("wins"), 0) * (mean_worth("wins") - mean_worth("losses"))
    parts[Gain.VOIDS] += more("voids") * (mean_worth("voids") - mean_worth("losses"))
    parts[bigger_by] += better("wins")
    parts[smaller_by] += better("losses")
    return max(parts, key=parts.__getitem__)


def share_of_feeding(good: Fortunes, bad: Fortunes) -> float:
    """Return the share of the gap that would be gone if the two discards were taken alike."""
    deals = min(len(good.tales), len(bad.tales))
    gaps = good.worth[:deals] - bad.worth[:deals]
    alike = good.was_taken[:deals] == bad.was_taken[:deals]
    if not alike.any() or gaps.mean() <= 0:
        return 1.0
    return float(1 - gaps[alike].mean() / gaps.mean())


def taken_deals(feeder: Fortunes, other: Fortunes) -> Ints:
    """Return two moves' deals in which the first one's discard was taken, if there are many."""
    fed = np.flatnonzero(feeder.was_taken[: len(other.tales)])
    return fed if len(fed) >= ENOUGH_OF_A_KIND and other.are_known else fed[:0]
