"""Sum up the verdicts on one player's games: the cost, the leaks, and each mistake.

A game's *cost* is the sum of the prices of its mistakes, and a *leak* is all the mistakes of one
kind. A view lists scores by seat, and `view.who` says which player has each seat.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, TypedDict, cast

import msgspec
import numpy as np

from gin_sim.simulator.engine.cards import NO_CARD, Card
from gin_sim.simulator.engine.melds import melded, melds
from gin_sim.simulator.engine.view import View
from gin_sim.simulator.job.manifest import ObjectiveName
from gin_sim.simulator.job.rulebook import RuleBook
from gin_sim.simulator.methods.advice import grades
from gin_sim.simulator.methods.advice.grades import Trend
from gin_sim.simulator.methods.advice.verdicts import Mistake, Outlook
from gin_sim.simulator.notation import card_name, card_names
from gin_sim.simulator.stats import intervals
from gin_sim.simulator.stats.summaries import Row


class Verdict(NamedTuple):
    """What the player saw at one decision, and what the judge said of it."""

    view: View
    outlook: Outlook
    mistake: Mistake | None


class GameVerdicts(NamedTuple):
    """A game, with a verdict on each decision of one `player`. Names and scores are by player."""

    source: str
    rules: RuleBook
    names: list[str]
    scores: list[int]
    winner: int | None
    player: int
    verdicts: list[Verdict]


class ReviewedMistake(TypedDict):
    """Games, hands and turns count from 1. The keys after `reasons` are what the player saw."""

    game: int
    hand: int
    turn: int
    decision: int  # its place among the game's `chances`
    kind: str
    size: Literal["blunder", "slip"]
    move: str
    better: str
    worth: float  # of the better move
    price: float
    low: float
    high: float
    reasons: list[str]
    melds: list[list[str]]
    unmelded: list[str]
    drawn: str | None
    top_discard: str | None
    dead: list[str]
    stock: int
    opponent: str
    opponent_holds: list[str]
    scores: dict[str, int]


class Review(TypedDict):
    """What `gin-sim review --format json` prints. docs/review.md explains the keys."""

    player: str
    games: int
    decisions: int
    cost: float
    cost_low: float | None
    cost_high: float | None
    error_rate: float
    grade: str
    leaks: list[Row]
    mistakes: list[ReviewedMistake]
    trend: Trend
    by_game: list[Row]
    objective: ObjectiveName
    samples: int
    seed: int
    warnings: list[str]
    report: str | None


def summarise(games: Sequence[GameVerdicts], objective: ObjectiveName) -> Row:
    """Return the findings of a `Review`, which are its keys from "player" to "by_game"."""
    rows = []
    mistakes: list[ReviewedMistake] = []
    for number, game in enumerate(games, 1):
        rows.append(_game_row(number, game))
        mistakes += _mistakes(number, game)

    costs = np.array([row["cost"] for row in rows])
    rates = np.array([row["error_rate"] for row in rows])
    decisions = np.array([row["decisions"] for row in rows])
    # `intervals.mean` takes the sums and the sizes of groups. Here each game is a group of one.
    group_sizes = np.ones(len(games), int)
    cost = intervals.mean(costs, group_sizes)
    has_interval = len(games) > 1  # The interval comes from how the games differ.
    rate = float(np.average(rates, weights=decisions))
    first_game = games[0]
    return {
        "player": first_game.names[first_game.player],
        "games": len(games),
        "decisions": int(decisions.sum()),
        "cost": float(cost.value),
        "cost_low": max(float(cost.low), 0.0) if has_interval else None,
        "cost_high": float(cost.high) if has_interval else None,
        "error_rate": rate,
        "grade": grades.grade(rate),
        "leaks": _leaks(mistakes, len(games)),
        "mistakes": sorted(mistakes, key=lambda mistake: -mistake["price"]),
        "trend": grades.trend(rates, decisions),
        "by_game": rows,
    }


def _game_row(number: int, game: GameVerdicts) -> Row:
    """Return one game's result, its grade, and the player's chance at each decision."""
    prices = [verdict.mistake.price for verdict in game.verdicts if verdict.mistake]
    rate = grades.error_rate([(verdict.outlook, verdict.mistake) for verdict in game.verdicts])
    return {
        "game": number,
        "source": game.source,
        "rules": game.rules,
        "scores": dict(zip(game.names, game.scores, strict=True)),
        "won": None if game.winner is None else game.winner == game.player,
        "decisions": len(game.verdicts),
        "cost": sum(prices, 0.0),
        "error_rate": rate,
        "grade": grades.grade(rate),
        "chances": [
            {"hand": int(view.hand_number), "turn": int(view.turn), "chance": outlook.chance}
            for view, outlook, _ in game.verdicts
        ],
    }


def _mistakes(number: int, game: GameVerdicts) -> Iterator[ReviewedMistake]:
    """Yield each mistake of a game, with where it was made and what the player saw."""
    for decision, (view, outlook, mistake) in enumerate(game.verdicts):
        if mistake:
            row = {
                "game": number,
                "hand": int(view.hand_number),
                "turn": int(view.turn),
                "decision": decision,
                "size": grades.size_of(mistake, outlook),
                **msgspec.structs.asdict(mistake),
                **_what_was_seen(view, game.names),
            }
            yield cast(ReviewedMistake, row)


def _what_was_seen(view: View, names: list[str]) -> Row:
    """Return the cards and the scores that a view shows, by name."""
    seats_by_player = np.argsort(view.who[: len(names)])
    scores = view.scores[seats_by_player].tolist()
    return {
        "melds": [card_names(meld) for meld in melds(view.hand)],
        "unmelded": card_names(view.hand & ~melded(view.hand)),
        "drawn": _name_if_any(view.drawn),
        "top_discard": _name_if_any(view.top_discard),
        "dead": card_names(view.dead),
        "stock": int(view.stock_size),
        "opponent": names[view.who[view.opponent]],
        "opponent_holds": card_names(view.opponent_holds),
        "scores": dict(zip(names, scores, strict=True)),
    }


def _name_if_any(card: Card) -> str | None:
    return None if card == NO_CARD else card_name(card)


def _leaks(mistakes: list[ReviewedMistake], games: int) -> list[Row]:
    """Return a row for each kind of mistake, with its cost in a game. The dearest comes first."""
    prices_by_kind = defaultdict[str, list[float]](list)
    for mistake in mistakes:
        prices_by_kind[mistake["kind"]].append(mistake["price"])
    rows: list[Row] = [
        {
            "kind": kind,
            "count": len(prices),
            "per_game": len(prices) / games,
            "cost": sum(prices) / games,
        }
        for kind, prices in prices_by_kind.items()
    ]
    return sorted(rows, key=lambda row: -row["cost"])
