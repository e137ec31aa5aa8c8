"""From a finished race to moves in order, each with its figures and their intervals.

A *line* is one way to play the rest of a turn, and is known by its number in the race. Lines are
numbered so that, at each choice, the move that `master` would make comes first. The race holds an
estimate of each `Figure` for each line, from each of several independent surveys of deals. Its
`values` are the estimates of the figure that moves are ranked by, by line and survey.
"""

from typing import NamedTuple, TypedDict, cast

import numpy as np

from gin_sim.simulator.engine.cards import NO_CARD, Cards
from gin_sim.simulator.engine.melds import deadwood
from gin_sim.simulator.jit.records import Ints
from gin_sim.simulator.methods.advice.lines import Line, voids_hand
from gin_sim.simulator.methods.advice.play_outs import RESULT, Figure
from gin_sim.simulator.methods.advice.race import SURVEYS, Race, errors_behind
from gin_sim.simulator.methods.advice.tales import NO_TALES, Tales
from gin_sim.simulator.methods.advice.verdicts import Outlook
from gin_sim.simulator.notation import card_name, card_names
from gin_sim.simulator.plugins.words.outs import outs_of
from gin_sim.simulator.stats import intervals
from gin_sim.simulator.stats.intervals import Estimate
from gin_sim.simulator.stats.measures import columns
from gin_sim.simulator.stats.summaries import Row

CLEAR_LEAD = 2.0  # standard errors. A smaller lead does not displace `master`'s own move

Merit = tuple[bool, bool, float, float]  # what lines are sorted by


class AdvisedMove(TypedDict):
    """One move. A pair of keys that end in `low` and `high` bounds the figure above it."""

    move: str
    """Its name."""
    contender: bool
    """Whether it is the best, or cannot be told from it."""
    dropped: bool
    """Whether it dropped out early, so that its figures are rough."""
    reasons: list[str]
    """Sentences that tell it from the move that it is `compared_with`."""
    compared_with: str | None
    """For a beaten move, the best. For the best, the move that a person would have in mind. For any
    other contender, null."""
    behind: float
    """The best move's lead over it in the same deals, by the objective."""
    behind_low: float
    behind_high: float
    game_chance: float
    """The chance of winning the game that it leaves you."""
    game_chance_low: float
    game_chance_high: float
    net_points: float
    """The net points of the game that it leaves you."""
    net_points_low: float
    net_points_high: float
    points: float
    """Your points less the opponent's in this hand."""
    low: float
    high: float
    win_chance: float
    """Your chance of winning the hand."""
    win_chance_low: float
    win_chance_high: float
    gin_chance: float
    """The chance that the hand ends in your gin."""
    undercut_risk: float | None
    """For a knock, the chance of an undercut. Otherwise null."""
    undercut_risk_low: float | None
    undercut_risk_high: float | None
    voids: bool
    """Whether the hand ends with it, and nobody scores."""
    deadwood: int
    """The deadwood of the ten cards that it leaves you."""
    outs: list[str]
    """Their outs."""
    taken_chance: float | None
    """The chance that the opponent takes the discard, or null if the move has none."""


class Ranked(NamedTuple):
    """A line, and what the judge found of it."""

    line: Line
    figures: AdvisedMove
    is_sure: bool  # to win the game
    tales: Tales = NO_TALES  # There are none if the race stopped short of the end of the hand.
    for_wins: bool = True  # It was ranked by the chance in the game, and not by net points.
    as_good: Cards = 0  # other discards that would do about as well. `with_equals` finds them.


class Ranking(NamedTuple):
    """The judge's answer to a position."""

    questions: dict[str, list[Ranked]]  # "draws", "discards" or "knocks": the moves, best first
    moves: list[Ranked]  # those of the first question, which is the decision itself
    opponent_cards: dict[str, float]  # the chance that it holds each unseen card, likeliest first
    doubt: str  # says so if the guess at the opponent's hand rests on little, and is else empty
    outlook: Outlook


def rank_lines(race: Race) -> dict[str, list[Ranked]]:
    """Return the moves of each question, best first.

    A decision to draw makes two questions. "draws" is whether to take the top discard, and
    "discards" is what to throw after taking it. The take has no line of its own, so the best line
    of "discards" stands for it. Any other decision is one question, and has no line of "draws".
    """
    draws = [number for number, line in enumerate(race.lines) if line.question == "draws"]
    others = [number for number, line in enumerate(race.lines) if line.question != "draws"]
    others = _best_first(race, others)
    best_other = others[0]
    # `master`'s choice may lead with a slightly lower estimate. No line is shown ahead of a leader.
    _level_with(race, others, leader=best_other)
    masters_choice_first = sorted([*draws, best_other])
    take_or_draw = _best_first(race, masters_choice_first)
    _level_with(race, draws + others, leader=take_or_draw[0])

    questions = {}
    if draws:
        questions["draws"] = _price_in_order(race, take_or_draw)
        # Under this question, the best discard's line is renamed for the take that begins it.
        place_of_take = take_or_draw.index(best_other)
        take = questions["draws"][place_of_take]
        take.figures["move"] = f"take {card_name(race.position.view.top_discard)}"
    other_question = race.lines[best_other].question  # "discards" or "knocks"
    questions[other_question] = _price_in_order(race, others)
    return questions


def _best_first(race: Race, numbers: list[int]) -> list[int]:
    """Return the numbers of some lines, best first. `numbers` must begin with `master`'s choice.

    The lines that dropped out early come last. A line that ends the hand never drops out, so it
    goes among those if it is worth less than one of them.
    """
    values = race.values.sum(axis=1)  # by line, summed over the surveys
    dropped = [number for number in numbers if race.left_early[number]]
    best_dropped = values[dropped].max(initial=-np.inf)

    def merit(number: int) -> Merit:
        was_spared = race.lines[number].ending and values[number] < best_dropped
        return _merit(race, number, is_in=not (race.left_early[number] or was_spared))

    leader = _leader(race, numbers)
    others = [number for number in numbers if number != leader]
    return [leader, *sorted(others, key=merit, reverse=True)]


def _leader(race: Race, numbers: list[int]) -> int:
    """Return a sure win, or else `master`'s choice, unless another line is clearly better."""

    def merit(number: int) -> Merit:
        return _merit(race, number, is_in=not race.left_early[number])

    by_merit = sorted(numbers, key=merit, reverse=True)
    masters_choice = numbers[0]
    if _settles_game(race, by_merit[0]) or race.left_early[masters_choice]:
        return by_merit[0]

    def beats_master(number: int) -> bool:
        values_of_pair = race.values[[masters_choice, number]]
        masters_lag, _ = errors_behind(values_of_pair)  # in standard errors
        return masters_lag > CLEAR_LEAD

    return next(filter(beats_master, by_merit), masters_choice)


def _merit(race: Race, number: int, is_in: bool) -> Merit:
    """Put a sure win first, and then a line that `is_in` the race. Points break a tie in value."""
    value = race.values[number].sum()
    points = race.means[number, :, Figure.POINTS].sum()
    return _settles_game(race, number), is_in, value, points


def _settles_game(race: Race, number: int) -> bool:
    """Say whether the line is sure to win the game, where winning it is the objective."""
    return race.for_wins and race.is_sure(number)


def _level_with(race: Race, numbers: list[int], leader: int) -> None:
    """Lower the race's values for any of these lines that is ahead of the leader, to make a tie."""
    values = race.values
    leads = (values[numbers] - values[leader]).mean(axis=1, keepdims=True)
    values[numbers] -= leads.clip(min=0)


def _price_in_order(race: Race, best_first: list[int]) -> list[Ranked]:
    return [price_line(race, number, against=best_first[0]) for number in best_first]


def price_line(race: Race, number: int, against: int) -> Ranked:
    """Return a line with all its figures, including how far it is behind the line `against`."""
    line = race.lines[number]
    is_sure = race.is_sure(number)
    behind = _gap(race, number, against)
    # Only another sure win is too close to call beside a sure win.
    is_contender = is_sure if _settles_game(race, against) else bool(behind.low <= 0)
    outs = outs_of(line.kept, race.position.unseen)
    figures = {
        "move": line.name,
        "contender": is_contender,
        "dropped": bool(race.left_early[number]),
        **columns(behind, 0, "behind", "behind_"),
        **_own_figures(race, number),
        "voids": voids_hand(race.position.view, line),
        "deadwood": deadwood(line.kept),
        "taken_chance": _taken_chance(race, number),
        "outs": card_names(outs),
        "reasons": [],
        "compared_with": None,
    }
    return Ranked(line, cast(AdvisedMove, figures), is_sure, race.tales[number], race.for_wins)


def _deals_by_survey(race: Race, number: int) -> Ints:
    return np.full(SURVEYS, race.deals[number])


def _gap(race: Race, number: int, against: int) -> Estimate:
    """Estimate how far a line is behind another, by the objective. Each part holds one number.

    The margin joins the noise of the deals with the doubt about the network, as independent errors.
    """
    deals = _deals_by_survey(race, number)
    gaps = race.values[against] - race.values[number]
    sums = (gaps * deals)[np.newaxis]  # one figure, by survey
    estimate = intervals.difference if race.for_wins else intervals.mean
    gap = estimate(sums, deals)
    are_both_sure = _settles_game(race, against) and race.is_sure(number)
    is_exact = number == against or are_both_sure
    margin = 0 if is_exact else np.hypot(gap.margin, race.doubt)
    return Estimate(gap.value, gap.value - margin, gap.value + margin)


def _own_figures(race: Race, number: int) -> Row:
    """Return a line's chances and points, each with the ends of its interval."""
    deals = _deals_by_survey(race, number)
    sums = race.means[number].T * deals  # by figure and survey
    # Every figure is estimated both as a rate and as an amount, and the fitting one is picked.
    rates = intervals.rate(sums.clip(0, deals), deals)
    amounts = intervals.mean(sums, deals)
    if race.is_sure(number):
        rates = Estimate(rates.value, low=rates.value, high=rates.value)
    risk = columns(rates, Figure.UNDERCUTS, "undercut_risk", "undercut_risk_")
    if race.lines[number].ending != "knock":
        risk = dict.fromkeys(risk, None)
    return {
        **columns(rates, Figure.GAMES, "game_chance", "game_chance_"),
        **columns(amounts, Figure.NET_POINTS, "net_points", "net_points_"),
        **columns(amounts, Figure.POINTS, "points"),
        **columns(rates, Figure.HANDS, "win_chance", "win_chance_"),
        "gin_chance": float(rates.value[Figure.GINS]),
        **risk,
    }


def _taken_chance(race: Race, number: int) -> float | None:
    """Return how often the opponent took the line's discard, if it has one."""
    if race.lines[number].thrown == NO_CARD:
        return None
    times_taken = race.sums[number, :, RESULT, Figure.TAKEN].sum()
    return float(times_taken / (SURVEYS * race.deals[number]))
