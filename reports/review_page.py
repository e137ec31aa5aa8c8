"""The page of `review`, which steps through every decision of each game.

A `review` is the command's JSON, and `games` have the positions and the rankings too. So that the
page of a large folder stays small, only so many puzzles are *written out*. The others are *packed*:
they are the same HTML, compressed, and the page's script unpacks a game's when it is opened.
"""

import base64
import gzip
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from gin_sim.reports import review as sentences
from gin_sim.reports.page import render
from gin_sim.reports.puzzles.answers import Answer, answers_of, with_mistake, with_sound_move
from gin_sim.reports.puzzles.puzzle import Puzzle
from gin_sim.reports.puzzles.sights import sight_of
from gin_sim.reports.terms import Terms
from gin_sim.simulator.stats.summaries import Row

if TYPE_CHECKING:
    from gin_sim.simulator.methods.advice.reviews import GameVerdicts, Verdict

MOST_WRITTEN_OUT = 200  # puzzles, which is more than nearly any one game has

Place = tuple[int, int]  # a game's number, and a decision's place in that game


class _Game(NamedTuple):
    """One game of the page. Its mistakes and finds are rows of the review."""

    row: Row
    written_out: list[Puzzle]
    packed: str
    mistakes: list[Row]
    finds: list[Row]


def page(review: Row, games: Sequence["GameVerdicts"]) -> str:
    """Return the page, as one file of HTML."""
    puzzles = _puzzles(review, games)
    mistakes = list(map(_place_of, review["mistakes"]))
    finds = list(map(_place_of, review["finds"]))
    by_importance = list(dict.fromkeys([*mistakes, *finds, *puzzles]))
    written_out = set(by_importance[:MOST_WRITTEN_OUT])

    worst = [
        puzzles[place]._replace(anchor=f"worst-{step + 1}", step=step)
        for step, place in enumerate(mistakes[: sentences.WORST])
    ]
    reasons = {reason for mistake in review["mistakes"] for reason in mistake["reasons"]}
    return render(
        "review.html",
        review=review,
        finding=sentences.finding(review),
        trend=sentences.trend(review),
        credit=sentences.credit(review),
        grades=sentences.GRADES,
        leaks=sentences.leaks(review),
        table_of_games=sentences.games(review),
        games=[_game(review, row, puzzles, written_out) for row in review["by_game"]],
        worst=worst,
        terms=Terms()(sentences.finding(review), "± deadwood", *reasons),
        standing=sentences.standing,
        price=partial(sentences.price_of, review),
    )


def _place_of(row: Row) -> Place:
    return row["game"], row["decision"]


def _game(review: Row, row: Row, puzzles: dict[Place, Puzzle], written_out: set[Place]) -> _Game:
    number = row["game"]
    places = [(number, decision) for decision in range(row["decisions"])]
    return _Game(
        row=row,
        written_out=[puzzles[place] for place in places if place in written_out],
        packed=_packed([puzzles[place] for place in places if place not in written_out]),
        mistakes=[mistake for mistake in review["mistakes"] if mistake["game"] == number],
        finds=[find for find in review["finds"] if find["game"] == number],
    )


def _packed(puzzles: list[Puzzle]) -> str:
    if not puzzles:
        return ""
    html = render("puzzles.html", puzzles=puzzles)
    return base64.b64encode(gzip.compress(html.encode(), mtime=0)).decode()


def _puzzles(review: Row, games: Sequence["GameVerdicts"]) -> dict[Place, Puzzle]:
    """Return a puzzle for every decision, in the order of play."""
    mistakes = {_place_of(mistake): mistake for mistake in review["mistakes"]}
    finds = {_place_of(find): find for find in review["finds"]}
    puzzles = {}
    for number, game in enumerate(games, 1):
        names = list(game.names)
        if names[game.player].casefold() in sentences.ONESELF:
            names[game.player] = "You"  # so that no picture says "Me drew"
        for decision, verdict in enumerate(game.verdicts):
            place = number, decision
            puzzle = _puzzle(review, place, verdict, names)
            if place in mistakes:
                puzzles[place] = _as_mistake(puzzle, review, mistakes[place])
                continue
            puzzle = _as_find(puzzle, finds[place]) if place in finds else _as_sound(puzzle)
            # A mistake has these among its reasons.
            puzzles[place] = puzzle._replace(verdict=" ".join([puzzle.verdict, *verdict.caveats]))
    return puzzles


def _puzzle(review: Row, place: Place, verdict: "Verdict", names: list[str]) -> Puzzle:
    """Return a decision with its ranking, and as yet with no verdict on the move."""
    number, decision = place
    view = verdict.position.view
    ranking = verdict.judgement.ranking
    answers: list[Answer] = []
    if ranking:
        answers = answers_of(msgspec.to_builtins(ranking.moves), review["objective"])
    return Puzzle(
        title=sentences.where(
            review, {"game": number, "hand": view.hand_number, "turn": view.turn}
        ),
        sight=sight_of(verdict.position, names),
        answers=answers,
        verdict=f"Played: {verdict.played}.",
        objective=review["objective"],
        played=verdict.played,
        doubts=verdict.doubts,
        anchor=f"at-{number}-{decision}",
        step=decision,
    )


def _as_mistake(puzzle: Puzzle, review: Row, mistake: Row) -> Puzzle:
    verdict = (
        f"{puzzle.verdict} Better: {mistake['better']}, by {sentences.price_of(review, mistake)}."
    )
    if mistake["kind"]:
        verdict += f" The mistake is {mistake['kind']}."
    return puzzle._replace(
        answers=with_mistake(puzzle.answers, mistake, review["objective"]),
        verdict=verdict,
        compared=mistake["move"],
        mark=mistake["size"],
    )


def _as_find(puzzle: Puzzle, find: Row) -> Puzzle:
    praise = f"Well found: the obvious move, {find['obvious']}, is clearly worse."
    return puzzle._replace(
        verdict=f"{puzzle.verdict} {praise}", compared=find["obvious"], mark="find"
    )


def _as_sound(puzzle: Puzzle) -> Puzzle:
    if not puzzle.answers:
        remark = "That was no mistake. The release that saved this game kept no ranking."
        answers = [Answer(puzzle.played, "close")]
        return puzzle._replace(answers=answers, verdict=f"{puzzle.verdict} {remark}")
    is_best = "played" in puzzle.roles_of(puzzle.answers[0].tap)
    kind = "discard" if puzzle.sight.decision == "discard" else "move"
    remark = f"That was the best {kind}." if is_best else f"No other {kind} was better by much."
    return puzzle._replace(
        answers=with_sound_move(puzzle.answers, puzzle.played),
        verdict=f"{puzzle.verdict} {remark}",
        compared=puzzle.answers[0].name,
    )
