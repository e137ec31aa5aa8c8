"""The judge behind `advise`, the hint and the review. It sees a player's view and nothing else.

Every move is played out in the same imagined deals, and those that fall behind drop out. The work
is done in batches that share nothing, so that their spread holds all of the noise.
"""

import copy
import time
from collections.abc import Callable, Container
from concurrent.futures import wait
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from gin_sim.simulator.engine.cards import each
from gin_sim.simulator.engine.rules import MOST_TURNS, SEAT_SUM
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.engine.view import View
from gin_sim.simulator.jit.records import Floats, Ints, blank, blanks
from gin_sim.simulator.job.manifest import derived_seed
from gin_sim.simulator.methods.advice import opponent_model, play_outs
from gin_sim.simulator.methods.advice.hidden_hands import WatchedTurn, watch
from gin_sim.simulator.methods.advice.lines import Line, lines_from, starting_view
from gin_sim.simulator.methods.advice.mistake_kinds import MistakeKind, kind_of_mistake
from gin_sim.simulator.methods.advice.play_outs import RESULT, Deals, Figure, Values
from gin_sim.simulator.methods.advice.position import Position, copy_of
from gin_sim.simulator.methods.advice.prices import BATCHES, Race, Ranked, errors_behind
from gin_sim.simulator.methods.advice.reasons import reasons
from gin_sim.simulator.methods.advice.verdicts import Mistake, Outlook
from gin_sim.simulator.methods.position_values import log_hands, measure_hands, starting_with
from gin_sim.simulator.notation import card_name
from gin_sim.simulator.plugins import catalogue
from gin_sim.simulator.plugins.policies import fill_policy
from gin_sim.simulator.runner.seated_table import SeatedTable
from gin_sim.simulator.runner.threads import Result, on_a_thread

STRONG_PLAYER = "master"  # who plays on for the asker
HORIZON, BEATEN = 2, 3.0  # the player's own turns; standard errors behind
ROUNDS = np.array([0.12, 0.3, 0.6, 1, 1.5, 2, 3, 4, 6])  # the deals so far, as shares of `samples`
CLOSER_LOOK = np.array([2.0])  # the same, for two moves alone
TURNS_A_SAMPLE = 25  # once so many are played, no more than `samples` deals are
SAMPLES_A_HAND, LEAST_HANDS, MOST_HANDS, MOST_WATCHED = 12, 120, 20_000, 800  # in a batch
TRIFLE = 0.005  # of what is at stake: an eighth of a point in an even game, or half a net point
OTHERS = 8  # times the hands, where anyone but `master` is at the table
WATCHER, TURNS_A_HAND, HANDS_TIMED = "expert", 16, 20  # it is quick, and can be told not to knock
LEAST_TIMED = 0.04  # seconds, as Windows' clock for threads ticks only 64 times in one


class Ranking(NamedTuple):
    questions: dict[str, list[Ranked]]  # "draws", "discards" or "knocks": the moves, best first
    moves: list[Ranked]  # those of the first question, which is the decision itself
    opponent_cards: dict[str, float]  # the chance that it holds each unseen card, likeliest first
    alike: int  # the watched turns that were like this one
    outlook: Outlook


class Survey:
    """One batch's own measurements of the table, at one score."""

    def __init__(self, seated: SeatedTable, number: int) -> None:
        self.seated, self._seed = copy.copy(seated), derived_seed(seated.seed, f"batch {number}")
        self._game = self.seated.game = blank(GameState)

    def measure(self, view: View, hands: int) -> None:
        """Learn what scores are worth, and watch the opponent against a player who never knocks."""
        self._results = measure_hands(self.seated, hands, self._seed, self._game, borrowing=4)
        self._watched, filled = min(hands, MOST_WATCHED), 0
        turns: Any = np.asarray(blanks(WatchedTurn, self._watched * TURNS_A_HAND))
        for first in (0, 1):
            setup: Any = starting_with(self.seated.setup, first, 1 - first, self._seed)
            watcher = setup.policies.view(np.recarray)[0]
            fill_policy(watcher, catalogue.find(WATCHER), {"limit": 0}, False)
            filled += watch(setup, self._game, view, self._watched // 2, turns[filled:])
        self._turns = turns[:filled]

    def guess(self, position: Position, hands: int, look: int) -> opponent_model.Guess:
        self._random = random = np.random.default_rng([self._seed, position.view.hand, look])
        self._worths = np.zeros(play_outs.ENDINGS)
        self._guess = opponent_model.guess(self._turns, position, self._watched // 2, hands, random)
        return self._guess

    def deal(self, how_many: int) -> Ints:
        """Hands for the opponent, evenly spaced through the last guess by their chances."""
        marks = (np.arange(how_many) + self._random.random()) / how_many
        return self._guess.hands[np.searchsorted(self._guess.chances.cumsum()[:-1], marks)]

    def play(self, position: Position, lines: list[Line], hands: Ints, horizon: int) -> Floats:
        """The notes of each line against each hand."""
        view, shuffles = starting_view(position.view), self._random.integers(2**63, size=len(hands))
        moves = np.array([(*line.moves, -1, -1, -1)[:3] for line in lines])
        rates = self._guess.burial_rates
        deals = Deals(hands, shuffles, position.unseen, rates, view.turn + horizon)
        return play_outs.play_lines(moves, view, deals, self._values(view), self._game)

    def stake(self, position: Position) -> Floats:
        return play_outs.hand_stake(copy_of(position.view), self._values(position.view), self._game)

    def _values(self, view: View) -> Values:
        play_outs.seat_players(self._game, view, self.seated.setup)
        return Values(play_outs.NETWORK, self._results, self._seed, self._worths)


class Judge:
    """For one table: the one who plays on for the asker, the opponent, and whoever rests.

    What it measures is kept for as long as the score sheet stands.
    """

    def __init__(self, seated: SeatedTable, for_wins: bool, samples: int, workers: int) -> None:
        self.seated, self.for_wins, self._workers = seated, for_wins, workers
        self.samples, self.guesses = BATCHES * -(-samples // BATCHES), 100 + samples // 5
        more = OTHERS if any(seated.job.twins(seated.table)) else 1
        self._hands = min(max(more * samples // SAMPLES_A_HAND, LEAST_HANDS), MOST_HANDS)
        self._stakes, self.surveys, opponent = b"", list[Survey](), seated.table.players[1]
        self.opponent = opponent.name if opponent.is_named else "the opponent"

    def seconds_needed(self) -> float:
        """Roughly the processor time that these players need for a first answer at some scores."""
        setup, game, log = self.seated.setup, self.seated.game, np.zeros((HANDS_TIMED, 4), np.int64)

        def timed() -> float:
            log_hands(setup, game, log[:0])  # which loads it
            start, hands = time.thread_time(), 0
            while (seconds := time.thread_time() - start) < LEAST_TIMED:
                log_hands(setup, game, log)
                hands += HANDS_TIMED
            return seconds / hands

        return (2 * BATCHES * self._hands + 4 * self.samples) * self.seated.guarded(timed)

    def rank(self, position: Position, among: Container[int] = range(64)) -> Ranking:
        """Price every legal move, or only those `among` some."""
        guesses = self.guess(position)
        lines = self.seated.guarded(partial(lines_from, position.view, self.seated.setup))
        lines = [line for line in lines if line.moves[0] in among]
        # A knock shows the guessed hand, so what it is set against must reach a showdown too.
        horizon = MOST_TURNS if any(line.ending for line in lines) else HORIZON
        questions = self._race(position, lines, ROUNDS, horizon).rank()
        for best, *others in questions.values():
            for move in reversed([move for move in others if not move.figures["contender"]]):
                said = reasons(best, move, position, self.opponent)
                best.figures["reasons"] = move.figures["reasons"] = said
        held = np.mean([it.chances @ opponent_model.spread(it.hands) for it in guesses], axis=0)
        cards = sorted(each(position.unseen), key=lambda card: -held[card])
        chances = {card_name(card): min(float(held[card]), 1) for card in cards}
        moves, alike = next(iter(questions.values())), sum(it.alike for it in guesses)
        stakes = np.mean([survey.stake(position) for survey in self.surveys], axis=0)
        stake = float(stakes[Figure.GAMES if self.for_wins else Figure.NET_POINTS])
        outlook = Outlook(moves[0].figures["game_chance"], max(stake, 0))
        return Ranking(questions, moves, chances, alike, outlook)

    def price(self, position: Position, ranking: Ranking, move: int, better: int) -> Mistake:
        """What a move costs against another, where each is worth the best line that it begins.

        The best of many looks better than it is, so the two are played in fresh deals, to the end.
        There is a kind, and there are reasons, only if the move is clearly the worse.
        """
        self.guess(position, look=1)
        begun = {it.moves[0]: it._replace(name=row["move"]) for it, row, _ in ranking.moves[::-1]}
        race = self._race(position, [begun[better], begun[move]], CLOSER_LOOK, MOST_TURNS)
        good, bad = race.ranked(0, 0), race.ranked(1, 0)
        worth = good.figures["game_chance"] if self.for_wins else good.figures["net_points"]
        price = bad.figures["behind"], bad.figures["behind_low"], bad.figures["behind_high"]
        found = bad.line.name.partition(" and ")[0], good.line.name, worth, *price
        if bad.figures["contender"] or bad.figures["behind"] < 0:
            return Mistake(*found)
        kind = MistakeKind(kind_of_mistake(position.view, int(move), int(better)))
        return Mistake(*found, kind.words, reasons(good, bad, position, self.opponent))

    def verdict(self, position: Position, ranking: Ranking, move: int) -> Mistake | None:
        """None if the move is the best, cannot be told from it, or costs next to nothing."""
        if move == (best := ranking.moves[0].line.moves[0]):
            return None
        found = self.price(position, ranking, move, best)
        at_stake = found.worth * (1 - found.worth) if self.for_wins else position.view.rules.target
        return found if found.kind and found.price >= TRIFLE * at_stake else None

    def guess(self, position: Position, look: int = 0) -> list[opponent_model.Guess]:
        """Each batch's guess at the opponent's hand."""
        self.surveys_for(position)
        return self._on_threads(lambda survey: survey.guess(position, self.guesses, look))

    def surveys_for(self, position: Position) -> list[Survey]:
        view, setup = position.view, self.seated.setup
        seats = [view.seat, view.opponent, SEAT_SUM - view.seat - view.opponent]
        setup.scores, setup.who = view.scores[seats], view.who[seats]
        setup.boxes = np.array([*position.boxes, 0, 0, 0])[seats]
        facts = view.knock_limit, view.multiplier
        if (stakes := np.r_[facts, setup.scores, setup.boxes, setup.who].tobytes()) != self._stakes:
            self._stakes, self.surveys = b"", [Survey(self.seated, n) for n in range(BATCHES)]
            self._on_threads(lambda survey: survey.measure(view, self._hands))
            self._stakes = stakes
        return self.surveys

    def _race(self, position: Position, lines: list[Line], rounds: Floats, horizon: int) -> Race:
        race, racing = Race(position, lines, self.for_wins), np.arange(len(lines))
        ends = np.array([bool(line.ending) for line in lines])
        follows = np.array([line.question != "draws" for line in lines])

        def play(deals: int, survey: Survey) -> Floats:
            return survey.play(position, [lines[at] for at in racing], survey.deal(deals), horizon)

        for share in rounds:
            if deals := int(np.ceil(share * self.samples / BATCHES)) - race.deals.max():
                race.add(racing, np.array(self._on_threads(partial(play, deals))))
            stays = errors_behind(race.values) < BEATEN
            turns = race.sums[..., RESULT, Figure.TURNS].sum()
            if share < 1:  # a draw, and the best two of the other lines, get all of `samples`
                rest = np.flatnonzero(follows)
                stays[rest] = errors_behind(race.values[rest]) < BEATEN
                stays[rest[np.argsort(-race.values[rest].sum(axis=1))[:2]]] = stays[~follows] = True
            elif stays[racing].sum() < 2 or turns >= TURNS_A_SAMPLE * self.samples:
                break
            racing = racing[(stays | ends)[racing]] if stays[racing].any() else racing
        return race

    def _on_threads(self, work: Callable[[Survey], Result]) -> list[Result]:
        """In daemon threads, so that Ctrl-C is heard even if a strategy never returns."""

        def work_through(share: list[Survey]) -> list[Result]:
            return [survey.seated.guarded(partial(work, survey)) for survey in share]

        in_python = any(source.in_python for source in self.seated.job.strategies)
        size = BATCHES if in_python else -(-BATCHES // self._workers)
        shares = [self.surveys[at : at + size] for at in range(0, BATCHES, size)]
        wait(futures := [on_a_thread(work_through, share) for share in shares])
        return [result for future in futures for result in future.result()]
