"""The answer to a puzzle: the moves in order, each with how far it is behind, and why.

The functions here take a *ranking*, which is a list of rows, best first. A row has the keys of a
`PricedMove`, though it may lack those that are false or empty. A *mistake* has a `Mistake`'s.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from gin_sim.reports.wording import price
from gin_sim.simulator.stats.summaries import Row

Standing = Literal["best", "better", "close", "worse", "dropped"]
_ORDER: list[Standing] = ["best", "better", "close", "worse", "dropped"]


class Answer(NamedTuple):
    """One move of a puzzle's answer. A move is only "better" if the others were never ranked."""

    name: str
    standing: Standing
    behind: float = 0.0
    figure: str = ""  # `behind` as it is shown. There is none where it would mislead
    reasons: Sequence[str] = ()  # why it is beaten; for the best move, how it beats its rival
    note: str = ""
    repeats_a_void: bool = False  # so it needs no row of its own

    @property
    def tap(self) -> str:
        return tap_of(self.name)


def tap_of(move: str) -> str:
    """Return what the reader taps to begin this move: a card's name, "yes" or "no"."""
    verb, *rest = move.split()
    if verb == "discard":
        return rest[0]
    return "yes" if verb in ("take", "knock", "go") else "no"


def answers_of(ranking: Sequence[Row], objective: str) -> list[Answer]:
    """Return an answer for each move of a ranking."""
    if not ranking:
        return []
    best, *others = ranking
    answers = [
        Answer(best["name"], "best", reasons=best.get("reasons", ()), note=best.get("note", ""))
    ]
    answers += [_beaten(move, objective) for move in others]
    return _in_order(answers)


def _beaten(move: Row, objective: str) -> Answer:
    reasons = move.get("reasons", ())
    if move.get("dropped"):
        return Answer(move["name"], "dropped", reasons=reasons)
    behind = max(move["behind"], 0.0)  # rounding can put a tie just ahead of the best
    return Answer(
        name=move["name"],
        standing="close" if move.get("contender") else "worse",
        behind=behind,
        figure=price(behind, move["low"], move["high"], objective),
        reasons=reasons,
        note=move.get("note", ""),
        repeats_a_void=move.get("repeats_a_void", False),
    )


def with_mistake(answers: Sequence[Answer], mistake: Row, objective: str) -> list[Answer]:
    """Return the answers with a mistake's own price and reasons, which come from a closer look.

    If there is no ranking, or one that the mistake belies, they are only the mistake's two moves.
    """
    turns = mistake.get("played_out")  # which an example of `explain` and an old game lack
    better_note, played_note = map(_how_it_went, turns) if turns else ("", "")
    played = Answer(
        name=mistake["move"],
        standing="worse",
        behind=mistake["price"],
        figure=price(mistake["price"], mistake["low"], mistake["high"], objective),
        reasons=mistake["reasons"],
        note=played_note,
    )
    if not answers or answers[0].tap == played.tap:
        return [Answer(mistake["better"], "better", note=better_note), played]
    best, *others = answers
    if best.tap == tap_of(mistake["better"]):
        best = best._replace(reasons=(), note=better_note)  # the mistake's reasons serve for both
    else:  # the price is not how far the move is behind the best
        ranked = next(answer for answer in others if answer.tap == played.tap)
        played = played._replace(behind=max(ranked.behind, played.behind), figure="")
    return _replaced([best, *others], played)


def _how_it_went(turn: Row) -> str:
    wins = f"Wins the hand {turn['win_chance']:.0%}"
    return f"{wins} · by gin {turn['gin_chance']:.0%} · {turn['points']:+z.1f} points"


def with_sound_move(answers: Sequence[Answer], move: str) -> list[Answer]:
    """Return the answers for a move that was no mistake, even if the ranking had it beaten."""
    for answer in answers:
        if answer.tap == tap_of(move) and answer.standing in ("worse", "dropped"):
            return _replaced(answers, Answer(answer.name, "close"))
    return list(answers)


def _replaced(answers: Sequence[Answer], new: Answer) -> list[Answer]:
    others = [answer for answer in answers if answer.tap != new.tap]
    return _in_order([*others, new])


def _in_order(answers: list[Answer]) -> list[Answer]:
    return sorted(answers, key=lambda answer: (_ORDER.index(answer.standing), answer.behind))
