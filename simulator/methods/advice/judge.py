"""The judge behind `advise`, the hint and the review. It sees a player's view and nothing else.

The *asker* is the player whose decision is judged, and a *line* is one way to play the rest of the
asker's turn. Every line is played out in the same imagined deals, in a *race* from which those that
fall behind drop out. The work is done in surveys that share nothing, so that their spread holds
all of the noise. Each `Survey` keeps its own measurements of the table.

A move's *price* is how much less it is worth than a better move. A *contender* is a move that
cannot be told from the best. A play-out's *horizon* is the number of the asker's turns after which
it stops, and is valued by a network. The network does not know the opponent, and can halve a gap.
So it serves only a review's search for mistakes against `master`, and every other race is played to
the hand's end.
"""

import math
import time
from collections.abc import Callable, Container, Sequence
from concurrent.futures import wait
from functools import partial

import numpy as np
from msgspec.structs import replace

from gin_sim.simulator.engine.cards import Cards, each
from gin_sim.simulator.engine.rules import MOST_PLAYERS, MOST_TURNS, SEAT_SUM
from gin_sim.simulator.jit.records import Floats
from gin_sim.simulator.methods.advice.comparisons import give_reasons, played_out, with_equals
from gin_sim.simulator.methods.advice.grades import TRIFLE
from gin_sim.simulator.methods.advice.lines import Line, lines_from
from gin_sim.simulator.methods.advice.opponent_model import LINE_UP, Guess, card_flags
from gin_sim.simulator.methods.advice.position import Position, with_whole_pile
from gin_sim.simulator.methods.advice.prices import Ranked, Ranking, price_line, rank_lines
from gin_sim.simulator.methods.advice.race import SURVEYS, Race, figure_for
from gin_sim.simulator.methods.advice.reasons import kind_by_reasons, reasons
from gin_sim.simulator.methods.advice.short_rankings import short_ranking
from gin_sim.simulator.methods.advice.survey import Survey
from gin_sim.simulator.methods.advice.verdicts import Judgement, Mistake, Outlook
from gin_sim.simulator.methods.position_values import log_hands
from gin_sim.simulator.notation import card_name
from gin_sim.simulator.runner.seated_table import SeatedTable
from gin_sim.simulator.runner.threads import Result, on_a_thread

STRONG_PLAYER = "master"  # who plays on for the asker
EVERY_MOVE = range(64)  # a move is 0, 1 or a card
HORIZON = 2  # the asker's turns that a review's quick race looks ahead
# A review clears a move once it cannot be this share of the stake behind any other. A closer look
# could seldom tell so small a price from none.
CLEARED = 0.02  # python -m benchmarks.filters

# The deals that a line has had by the end of each round of a race, as shares of `samples`.
ROUNDS = (0.12, 0.3, 0.6, 1.0, 1.5, 2.0, 3.0, 4.0)
QUICK_ROUNDS = (0.05, 0.12, 0.3, 0.6, 1.0)  # those of a review's search for a better move
CLOSER_LOOK = (0.5, 1.0, 2.0)  # those in which two moves are set against each other
# A race goes past `samples` deals only until it has played this many turns for each sample.
TURNS_A_SAMPLE = 50

# Each survey measures one hand for every so many samples, within these limits.
SAMPLES_A_HAND = 12
LEAST_HANDS = 120
MOST_HANDS = 20_000
MIXED_TABLE_FACTOR = 8  # it measures this many times more where anyone but `master` is at the table
# Each survey guesses this many hands for the opponent, and one more for every so many samples.
LEAST_GUESSES = 100
SAMPLES_A_GUESS = 5
# The guess for a quick race has this many times fewer hands, and shorter line-ups.
QUICK_SAVING = 3
QUICK_LINE_UP = 3

ENOUGH_ALIKE = 50  # watched turns like the position. With fewer, the guess is in doubt

HANDS_TIMED = 20  # between two readings of the clock
LEAST_TIMED = 0.04  # seconds, as Windows' clock for threads ticks only 64 times in one
HANDS_A_SAMPLE = 4  # the play-outs of one sample are taken to last as long as this many hands


class Judge:
    """Prices moves at one table: the one who plays on for the asker, the opponent, and any third.

    What it measures is kept for as long as the score sheet stands.
    """

    def __init__(self, seated: SeatedTable, for_wins: bool, samples: int, workers: int) -> None:
        self.seated = seated
        self.for_wins = for_wins  # and not for net points
        self.samples = SURVEYS * math.ceil(samples / SURVEYS)
        self.guesses = LEAST_GUESSES + samples // SAMPLES_A_GUESS
        self.surveys: list[Survey] = []
        self._surveyed_at = b""  # the scores and stakes that the surveys were measured at
        # `twins` names, for each player, the first who plays just as it does. Player 0 is `master`.
        twins = seated.job.twins(seated.table)
        self._faces_master = twins[1] == 0
        self._hands = _hands_to_measure(samples, is_mixed=any(twins))
        self._workers = workers
        opponent = seated.table.players[1]
        self.opponent = opponent.name if opponent.is_named else "the opponent"

    def rank(self, position: Position, among: Container[int] = EVERY_MOVE) -> Ranking:
        """Price the legal moves, or only those `among` some, and put them in order."""
        guesses = self.guess(position)
        lines = [line for line in self._lines(position) if line.moves[0] in among]
        race = self._race(position, lines, ROUNDS, horizon=MOST_TURNS)
        return self._ranking(race, guesses, self._stake(position))

    def judgement(self, position: Position, move: int) -> Judgement:
        """Return all that a review says of one move, and spend deals only while it is in doubt."""
        ranking, is_cleared = self.screen(position, move)
        mistake = None if is_cleared else self.verdict(position, ranking, move)
        return Judgement(ranking.outlook, mistake, short_ranking(position.view, ranking))

    def screen(self, position: Position, move: int) -> tuple[Ranking, bool]:
        """Look for a better move in a quick race, which stops as soon as this move is cleared.

        Return the ranking, and whether it was. GNU Backgammon's move filters are the model.
        """
        guesses = self.guess(position, is_quick=True)
        lines = self._lines(position)
        stake = self._stake(position)
        # A knock shows the guessed hand, so what it is set against must reach a showdown too.
        may_end_now = any(line.ending for line in lines)
        horizon = HORIZON if self._faces_master and not may_end_now else MOST_TURNS

        def is_cleared(race: Race) -> bool:
            return race.most_behind(move) < CLEARED * stake

        race = self._race(position, lines, QUICK_ROUNDS, horizon, is_enough=is_cleared)
        was_cleared = is_cleared(race)  # Ask first, as ranking the lines may level their values.
        return self._ranking(race, guesses, stake), was_cleared

    def verdict(self, position: Position, ranking: Ranking, move: int) -> Mistake | None:
        """Return the mistake that a move makes.

        Return None if the move is the best, is a contender, or costs next to nothing.
        """
        best_line = ranking.moves[0].line
        best_move = best_line.moves[0]  # A line's first move answers the decision itself.
        if move == best_move:
            return None
        mistake = self.price(position, ranking, move, best_move)
        is_clearly_worse = bool(mistake.kind)  # `price` gives a kind only to such a move.
        if is_clearly_worse and mistake.price >= TRIFLE * ranking.outlook.stake:
            return mistake
        return None

    def price(self, position: Position, ranking: Ranking, move: int, better: int) -> Mistake:
        """Return what `move` costs against `better`. A move is worth the best line that it begins.

        The result has a kind and reasons only if `move` is clearly the worse.
        """
        better_line, *_ = lines_begun_by(ranking, better)
        # A discard may begin a knock too, and a ranking is too rough to choose between the two.
        lines = lines_begun_by(ranking, move)
        looks = [self.closer_look(position, better_line, line) for line in lines]
        good, bad = min(looks, key=lambda pair: pair[1].figures["behind"])
        mistake = Mistake(
            move=bad.line.name.partition(" and ")[0],  # "discard 7h", of "discard 7h and knock"
            better=good.line.name,
            worth=good.figures["game_chance"] if self.for_wins else good.figures["net_points"],
            price=bad.figures["behind"],
            low=bad.figures["behind_low"],
            high=bad.figures["behind_high"],
        )
        if bad.figures["contender"] or mistake.price < 0:
            return mistake
        kind = kind_by_reasons(good, bad, position)
        why = reasons(with_equals(good, bad, ranking.questions), bad, position, self.opponent)
        return replace(
            mistake, kind=kind.words, reasons=why, played_out=[played_out(good), played_out(bad)]
        )

    def closer_look(self, position: Position, better: Line, worse: Line) -> tuple[Ranked, Ranked]:
        """Play two lines in fresh deals, to the end of the hand, and price both against the first.

        A line that came first among many was probably lucky in the ranking's deals.
        """
        # The surveys keep these guesses and deal from them. The ranking's deals came from look 0.
        self.guess(position, look=1)
        race = self._race(position, [better, worse], CLOSER_LOOK, MOST_TURNS, Race.is_a_rout)
        return price_line(race, 0, against=0), price_line(race, 1, against=0)

    def guess(self, position: Position, look: int = 0, is_quick: bool = False) -> list[Guess]:
        """Return each survey's guess at the hidden hand, which the survey keeps for its deals.

        Each number of `look` gives other guesses and deals for the same position.
        """
        self.surveys_for(position)  # This brings `self.surveys` up to date.
        hands = self.guesses // QUICK_SAVING if is_quick else self.guesses
        line_up = QUICK_LINE_UP if is_quick else LINE_UP
        return self._in_each_survey(lambda survey: survey.guess(position, hands, look, line_up))

    def surveys_for(self, position: Position) -> list[Survey]:
        """Return the surveys, which are measured again if the scores or the stakes have changed."""
        self._copy_score_sheet(position)
        view = position.view
        setup = self.seated.setup
        stakes = view.knock_limit, view.multiplier
        score_sheet = setup.scores, setup.boxes, setup.who  # `who` says which player is which.
        conditions = np.concatenate([stakes, *score_sheet]).tobytes()  # Bytes compare as a whole.
        if conditions != self._surveyed_at:
            # If the measuring is interrupted, the unfinished surveys must match no conditions.
            self._surveyed_at = b""
            self.surveys = [Survey(self.seated, number) for number in range(SURVEYS)]
            self._in_each_survey(lambda survey: survey.measure(view, self._hands))
            self._surveyed_at = conditions
        return self.surveys

    def seconds_needed(self) -> float:
        """Estimate the processor time that these players need for a first answer at some scores."""
        measured_and_watched = 2 * SURVEYS * self._hands
        hands = measured_and_watched + HANDS_A_SAMPLE * self.samples
        return hands * self.seated.guarded(self._time_one_hand)

    def _time_one_hand(self) -> float:
        """Return the mean processor time of a hand at this table, in seconds."""
        setup = self.seated.setup
        game = self.seated.game
        # `log_hands` plays a hand for each row of the log, and writes four numbers in that row.
        log = np.zeros((HANDS_TIMED, 4), np.int64)
        # A call for no hands loads the machine code, so that the loading is not timed.
        log_hands(setup, game, log[:0])
        start = time.thread_time()
        seconds = 0.0
        hands = 0
        while seconds < LEAST_TIMED:
            log_hands(setup, game, log)
            hands += HANDS_TIMED
            seconds = time.thread_time() - start
        return seconds / hands

    def _copy_score_sheet(self, position: Position) -> None:
        """Make the table's games start from the position's score sheet.

        The view lists things by seat, and the table by player: asker, opponent, resting player.
        """
        view = position.view
        resting_seat = SEAT_SUM - view.seat - view.opponent
        seats = [view.seat, view.opponent, resting_seat]
        boxes = np.zeros(MOST_PLAYERS, np.int64)
        boxes[: len(position.boxes)] = position.boxes
        setup = self.seated.setup
        setup.scores = view.scores[seats]
        setup.who = view.who[seats]
        setup.boxes = boxes[seats]

    def _lines(self, position: Position) -> list[Line]:
        view = with_whole_pile(position.view)
        return self.seated.guarded(partial(lines_from, view, self.seated.setup))

    def _race(
        self,
        position: Position,
        lines: list[Line],
        rounds: Sequence[float],
        horizon: int,
        is_enough: Callable[[Race], bool] = lambda race: False,
    ) -> Race:
        """Play the lines out round by round, and drop those that are beaten after each round."""
        race = Race(position, lines, self.for_wins)
        for share in rounds:
            deals_due = math.ceil(share * self.samples / SURVEYS)  # in each survey
            deals_played = race.deals.max()  # Every line that is still racing has had this many.
            new_deals = deals_due - deals_played
            if new_deals:
                race.add(self._play_round(race, new_deals, horizon))
                race.add_tales(np.array([survey.tales for survey in self.surveys]))
            is_early = share < 1  # The lines have had fewer than `samples` deals so far.
            is_costly = race.turns_played >= TURNS_A_SAMPLE * self.samples
            if not is_early and (race.is_decided() or is_costly):
                break
            race.drop_beaten(is_early)
            if is_enough(race):
                break
        return race

    def _play_round(self, race: Race, deals: int, horizon: int) -> Floats:
        """Return the notes of so many new deals, by survey, line that is still racing, and deal."""
        lines = [race.lines[number] for number in race.racing]

        def play(survey: Survey) -> Floats:
            return survey.play(race.position, lines, survey.deal(deals), horizon)

        return np.array(self._in_each_survey(play))

    def _ranking(self, race: Race, guesses: list[Guess], stake: float) -> Ranking:
        """Put the lines of a finished race in order, with their figures and reasons."""
        questions = rank_lines(race)
        give_reasons(questions, race.position, self.opponent)
        decision = next(iter(questions.values()))
        return Ranking(
            questions=questions,
            moves=decision,
            opponent_cards=_chances_of_holding(race.position.unseen, guesses),
            doubt=_doubt_about(guesses),
            outlook=Outlook(chance=decision[0].figures["game_chance"], stake=stake),
        )

    def _stake(self, position: Position) -> float:
        """Return how much hangs on this hand, in the units of a price."""
        stakes = np.mean([survey.stake(position) for survey in self.surveys], axis=0)
        return max(float(stakes[figure_for(self.for_wins)]), 0)

    def _in_each_survey(self, work: Callable[[Survey], Result]) -> list[Result]:
        """Do the work in every survey, and return the results in the surveys' order.

        It is done on daemon threads, so that Ctrl-C is heard even if a strategy never returns. A
        table with a player in Python gets one thread.
        """

        def work_through(share: list[Survey]) -> list[Result]:
            return [survey.seated.guarded(partial(work, survey)) for survey in share]

        in_python = any(source.in_python for source in self.seated.job.strategies)
        threads = 1 if in_python else self._workers
        size = math.ceil(SURVEYS / threads)
        shares = [self.surveys[start : start + size] for start in range(0, SURVEYS, size)]
        futures = [on_a_thread(work_through, share) for share in shares]
        wait(futures)
        return [result for future in futures for result in future.result()]


def _hands_to_measure(samples: int, is_mixed: bool) -> int:
    """Return how many hands each survey plays to learn what scores are worth."""
    factor = MIXED_TABLE_FACTOR if is_mixed else 1
    hands = factor * samples // SAMPLES_A_HAND
    return min(max(hands, LEAST_HANDS), MOST_HANDS)


def lines_begun_by(ranking: Ranking, first_move: int) -> list[Line]:
    """Return the lines that begin with this move, best first and named as in the ranking."""
    moves = [move for move in ranking.moves if move.line.moves[0] == first_move]
    return [move.line._replace(name=move.figures["move"]) for move in moves]


def _doubt_about(guesses: list[Guess]) -> str:
    """Return a warning if few of the watched turns were like the position, and else nothing."""
    alike = sum(guess.alike for guess in guesses)
    if alike >= ENOUGH_ALIKE:
        return ""
    few = "Only 1 watched position was" if alike == 1 else f"Only {alike} watched positions were"
    if alike == 0:
        few = "No watched positions were"
    return f"{few} like this one, so the guess at the hidden hand may be off."


def _chances_of_holding(unseen: Cards, guesses: list[Guess]) -> dict[str, float]:
    """Return the chance that the opponent holds each unseen card, likeliest first."""
    by_survey = [guess.chances @ card_flags(guess.hands) for guess in guesses]
    by_card = np.mean(by_survey, axis=0)
    likeliest_first = sorted(each(unseen), key=lambda card: -by_card[card])
    # Rounding can take a sum of chances just past 1.
    return {card_name(card): min(float(by_card[card]), 1) for card in likeliest_first}
