"""Sum up the verdicts on one player's games: the cost, the leaks, and each mistake.

A game's *cost* is the sum of the prices of its mistakes, and a *leak* is all the mistakes of one
kind. A *find* is a move that is as good as the best, where the obvious move is clearly worse. A
view lists scores by seat, and `view.who` says which player has each seat.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, TypedDict, cast

import msgspec
import numpy as np

from gin_sim.simulator.engine.cards import NO_CARD, Card, bit
from gin_sim.simulator.engine.melds import deadwood, melded, melds
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.job.manifest import ObjectiveName
from gin_sim.simulator.job.rulebook import RuleBook
from gin_sim.simulator.methods.advice import grades
from gin_sim.simulator.methods.advice.grades import Trend
from gin_sim.simulator.methods.advice.lines import may_draw
from gin_sim.simulator.methods.advice.position import Position
from gin_sim.simulator.methods.advice.verdicts import Judgement, Mistake, PlayedOut
from gin_sim.simulator.notation import card_name, card_names
from gin_sim.simulator.stats import intervals
from gin_sim.simulator.stats.summaries import Row


class Verdict(NamedTuple):
    """What the player saw and did at one decision, and what the judge said of it."""

    position: Position
    move: int
    played: str  # the move in words
    judgement: Judgement

    @property
    def mistake(self) -> Mistake | None:
        """Return the mistake as it was played. The judge cannot know whether a knock followed."""
        if not (mistake := self.judgement.mistake):
            return None
        reasons = [*self.caveats, *mistake.reasons]
        return msgspec.structs.replace(mistake, move=self.played, reasons=reasons)

    @property
    def doubts(self) -> list[str]:
        return self.judgement.ranking.doubts if self.judgement.ranking else []

    @property
    def caveats(self) -> list[str]:
        """Say so if a discard was priced with another answer to the knock than the player gave."""
        moves = self.judgement.ranking.moves if self.judgement.ranking else []
        priced_as = next((priced.name for priced in moves if priced.move == self.move), "")
        if (mistake := self.judgement.mistake) and mistake.played_out:
            priced_as = mistake.played_out[-1]["move"]  # which the closer look may have changed
        has_knocked = self.played.endswith(" and knock")
        if has_knocked and priced_as.endswith(" and play on"):
            return ["The discard is priced as if you had played on. The knock is judged apart."]
        if priced_as.endswith(" and knock") and not has_knocked:
            return ["The discard is priced as if you had knocked. Playing on is judged apart."]
        return []


class GameVerdicts(NamedTuple):
    """A game, with a verdict on each decision of one `player`. Names and scores are by player."""

    source: str
    rules: RuleBook
    names: list[str]
    scores: list[int]
    winner: int | None
    player: int
    verdicts: list[Verdict]


class PricedMistake(TypedDict):
    """A mistake, as `review` and `play` both give it."""

    hand: int
    """The hand, from 1."""
    turn: int
    """Your own turn, from 1."""
    kind: str
    """The kind of mistake. Empty for a move that release 1.1.0 judged."""
    move: str
    """Your move."""
    better: str
    """The better move."""
    worth: float
    """Your chance of winning the game after the better move, or your net points."""
    price: float
    """How much less your move was worth."""
    low: float
    high: float
    reasons: list[str]
    """Sentences that tell the two moves apart. Empty where `kind` is."""
    played_out: list[PlayedOut]
    """The better turn, and then yours. Empty for a move that a release before 1.3.0 judged."""


class ReviewedMistake(PricedMistake):
    """A mistake in a review. The keys from `melds` on are what the player saw."""

    game: int
    """The game, from 1."""
    decision: int
    """Its place in the game's `chances`, from 0."""
    size: Literal["blunder", "slip"]
    """`blunder` or `slip`."""
    doubts: list[str]
    """Why the price may be off by more than its interval."""
    melds: list[list[str]]
    """Your melds."""
    unmelded: list[str]
    """Your other cards."""
    drawn: str | None
    """The card that you drew in this turn, or null."""
    top_discard: str | None
    """The top discard, or null."""
    dead: list[str]
    """The cards that are buried in the pile."""
    stock: int
    """How many cards the stock has."""
    opponent: str
    """Your opponent in this hand."""
    opponent_holds: list[str]
    """The cards that it took and still has."""
    scores: dict[str, int]
    """The scores, by name."""


class Find(TypedDict):
    """A good move that was hard to find."""

    game: int
    """The game, from 1."""
    hand: int
    """The hand, from 1."""
    turn: int
    """Your own turn, from 1."""
    decision: int
    """Its place in the game's `chances`, from 0."""
    move: str
    """Your move."""
    obvious: str
    """The best of the moves that need little thought, which is clearly worse."""


class Leak(TypedDict):
    kind: str
    """The kind of mistake."""
    count: int
    """How many there were."""
    per_game: float
    """How many a game."""
    cost: float
    """What they cost a game."""


class Chance(TypedDict):
    hand: int
    """The hand, from 1."""
    turn: int
    """Your own turn, from 1."""
    chance: float
    """Your chance of winning the game, after the best move."""


class ReviewedGame(TypedDict):
    game: int
    """Its number, from 1."""
    source: str
    """Where it was read from."""
    rules: RuleBook
    """Every rule's value, by name."""
    scores: dict[str, int]
    """The scores, by name."""
    won: bool | None
    """Whether you won, or null if the game did not end."""
    decisions: int
    """How many of your decisions were judged."""
    cost: float
    """The sum of its mistakes' prices."""
    error_rate: float
    """Its error rate."""
    grade: str
    """Its grade."""
    chances: list[Chance]
    """How you stood at each decision."""


class Review(TypedDict):
    """What `gin-sim review --format json` prints."""

    player: str
    """Who was judged."""
    games: int
    """How many games."""
    decisions: int
    """How many decisions."""
    cost: float
    """What was given away in a game. With only one game, its interval is null."""
    cost_low: float | None
    cost_high: float | None
    error_rate: float
    """The share of a decision's stake that was given away, on average."""
    grade: str
    """`master`, `expert`, `intermediate` or `beginner`."""
    leaks: list[Leak]
    """The mistakes by kind, the costliest first."""
    mistakes: list[ReviewedMistake]
    """Every mistake, the costliest first."""
    finds: list[Find]
    """The good finds, in the order of play."""
    trend: Trend
    """The later half of the games against the earlier."""
    by_game: list[ReviewedGame]
    """Each game."""
    objective: ObjectiveName
    """`wins` or `points`."""
    samples: int
    """The deals that were asked for."""
    seed: int
    """The seed. It is 0 unless you give one, so a review does not change from day to day."""
    warnings: list[str]
    """What could not be read or judged, or is in doubt."""
    report: str | None
    """The path of the page, or null."""


def verdicts_of(
    decisions: Sequence[tuple[Position, int]], judgements: Sequence[Judgement]
) -> list[Verdict]:
    """Join each of a player's decisions, in order, to what the judge said of it."""
    rows = zip(decisions, moves_in_words(decisions), judgements, strict=True)
    return [Verdict(*decision, played, judgement) for decision, played, judgement in rows]


def moves_in_words(decisions: Sequence[tuple[Position, int]]) -> list[str]:
    """Name each of a player's moves in one game. A discard's name tells of a knock after it."""
    knocks = {
        _turn_of(position.view)
        for position, move in decisions
        if position.view.phase == Phase.KNOCK and move
    }
    return [
        _in_words(position.view, move, knocks=_turn_of(position.view) in knocks)
        for position, move in decisions
    ]


def _turn_of(view: View) -> tuple[int, int]:
    return int(view.hand_number), int(view.turn)


def _in_words(view: View, move: int, knocks: bool) -> str:
    """Name a move as the judge does. `knocks` is whether the player knocked in the same turn."""
    if view.phase == Phase.KNOCK:
        return "knock" if move else "play on"
    if view.phase == Phase.DISCARD:
        discard = f"discard {card_name(move)}"
        if deadwood(view.hand ^ bit(move)) == 0:
            return f"{discard} and go gin"
        return f"{discard} and knock" if knocks else discard
    if move:
        return f"take {card_name(view.top_discard)}"
    return "draw from the stock" if may_draw(view) else "pass"


def summarise(games: Sequence[GameVerdicts]) -> Row:
    """Return the findings of a `Review`, which are its keys from "player" to "by_game"."""
    rows = []
    mistakes: list[ReviewedMistake] = []
    finds: list[Find] = []
    for number, game in enumerate(games, 1):
        rows.append(_game_row(number, game))
        mistakes += _mistakes(number, game)
        finds += _finds(number, game)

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
        "finds": finds,
        "trend": grades.trend(rates, decisions),
        "by_game": rows,
    }


def _game_row(number: int, game: GameVerdicts) -> ReviewedGame:
    """Return one game's result, its grade, and the player's chance at each decision."""
    judgements = [verdict.judgement for verdict in game.verdicts]
    prices = [judgement.mistake.price for judgement in judgements if judgement.mistake]
    rate = grades.error_rate([(judgement.outlook, judgement.mistake) for judgement in judgements])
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
        "chances": list(map(_chance, game.verdicts)),
    }


def _chance(verdict: Verdict) -> Chance:
    hand, turn = _turn_of(verdict.position.view)
    return {"hand": hand, "turn": turn, "chance": verdict.judgement.outlook.chance}


def _when(verdict: Verdict) -> Row:
    hand, turn = _turn_of(verdict.position.view)
    return {"hand": hand, "turn": turn}


def _mistakes(number: int, game: GameVerdicts) -> Iterator[ReviewedMistake]:
    """Yield each mistake of a game, with where it was made and what the player saw."""
    for decision, verdict in enumerate(game.verdicts):
        if mistake := verdict.mistake:
            row = {
                "game": number,
                **_when(verdict),
                "decision": decision,
                "size": grades.size_of(mistake, verdict.judgement.outlook),
                **msgspec.structs.asdict(mistake),
                "doubts": verdict.doubts,
                **_what_was_seen(verdict.position.view, game.names),
            }
            yield cast(ReviewedMistake, row)


def _finds(number: int, game: GameVerdicts) -> Iterator[Find]:
    """Yield each move of a game that was as good as the best, where the best was hard to find."""
    for decision, verdict in enumerate(game.verdicts):
        ranking = verdict.judgement.ranking
        if verdict.judgement.mistake or not (ranking and ranking.obvious):
            continue
        if any(priced.contender and priced.move == verdict.move for priced in ranking.moves):
            row = {"game": number, **_when(verdict), "decision": decision}
            yield cast(Find, row | {"move": verdict.played, "obvious": ranking.obvious})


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


def _leaks(mistakes: list[ReviewedMistake], games: int) -> list[Leak]:
    """Return a row for each kind of mistake, with its cost in a game. The dearest comes first."""
    prices_by_kind = defaultdict[str, list[float]](list)
    for mistake in mistakes:
        prices_by_kind[mistake["kind"]].append(mistake["price"])
    rows: list[Leak] = [
        {
            "kind": kind,
            "count": len(prices),
            "per_game": len(prices) / games,
            "cost": sum(prices) / games,
        }
        for kind, prices in prices_by_kind.items()
    ]
    return sorted(rows, key=lambda row: -row["cost"])
