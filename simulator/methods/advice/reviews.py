"""Sum up the verdicts on one player's games: the cost, the leaks, and each mistake."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, TypedDict, cast

import msgspec
import numpy as np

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
    view: View
    outlook: Outlook
    mistake: Mistake | None


class JudgedGame(NamedTuple):
    """Its lists are by player."""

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


def _mistakes(number: int, game: JudgedGame, objective: ObjectiveName) -> Iterator[ReviewedMistake]:
    for decision, (view, _, mistake) in enumerate(game.verdicts):
        if not mistake:
            continue
        drawn, top = (card_name(it) if it >= 0 else None for it in (view.drawn, view.top_discard))
        by_player = view.scores[np.argsort(view.who[: len(game.names)])].tolist()
        where = {"game": number, "hand": int(view.hand_number), "turn": int(view.turn)}
        seen = {
            "melds": list(map(card_names, melds(view.hand))),
            "unmelded": card_names(view.hand & ~melded(view.hand)),
            "drawn": drawn,
            "top_discard": top,
            "dead": card_names(view.dead),
            "stock": int(view.stock_size),
            "opponent": game.names[view.who[view.opponent]],
            "opponent_holds": card_names(view.opponent_holds),
            "scores": dict(zip(game.names, by_player, strict=True)),
        }
        judged = {"decision": decision, "size": grades.size_of(mistake, objective)}
        yield cast(ReviewedMistake, where | judged | msgspec.structs.asdict(mistake) | seen)


def _game(number: int, game: JudgedGame) -> Row:
    cost = sum((each.mistake.price for each in game.verdicts if each.mistake), 0.0)
    rate = grades.error_rate([each[1:] for each in game.verdicts])
    return {
        "game": number,
        "source": game.source,
        "rules": game.rules,
        "scores": dict(zip(game.names, game.scores, strict=True)),
        "won": None if game.winner is None else game.winner == game.player,
        "decisions": len(game.verdicts),
        "cost": cost,
        "error_rate": rate,
        "grade": grades.grade(rate),
        "chances": [
            {"hand": int(view.hand_number), "turn": int(view.turn), "chance": outlook.chance}
            for view, outlook, _ in game.verdicts
        ],
    }


def _leaks(mistakes: list[ReviewedMistake], games: int) -> list[Row]:
    prices = defaultdict[str, list[float]](list)
    for mistake in mistakes:
        prices[mistake["kind"]].append(mistake["price"])
    rows: list[Row] = [
        {"kind": kind, "count": len(its), "per_game": len(its) / games, "cost": sum(its) / games}
        for kind, its in prices.items()
    ]
    return sorted(rows, key=lambda row: -row["cost"])


def summarise(games: Sequence[JudgedGame], objective: ObjectiveName) -> Row:
    """The keys of a `Review` that do not just repeat the question."""
    rows = [_game(number, game) for number, game in enumerate(games, 1)]
    mistakes = [it for at, game in enumerate(games, 1) for it in _mistakes(at, game, objective)]
    keys = "cost", "error_rate", "decisions"
    costs, rates, decisions = (np.array([row[key] for row in rows]) for key in keys)
    cost = intervals.mean(costs, np.ones(len(games), int))
    return {
        "player": games[0].names[games[0].player],
        "games": len(games),
        "decisions": int(decisions.sum()),
        "cost": float(cost.value),
        "cost_low": max(float(cost.low), 0.0) if games[1:] else None,
        "cost_high": float(cost.high) if games[1:] else None,
        "error_rate": (rate := float(np.average(rates, weights=decisions))),
        "grade": grades.grade(rate),
        "leaks": _leaks(mistakes, len(games)),
        "mistakes": sorted(mistakes, key=lambda mistake: -mistake["price"]),
        "trend": grades.trend(rates, decisions),
        "by_game": rows,
    }
