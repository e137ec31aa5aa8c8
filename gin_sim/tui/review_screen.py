"""The review: your mistakes, the costliest first. You may try each again before the answer."""

from collections.abc import Mapping
from concurrent.futures import Future
from functools import partial
from typing import Any

from rich.style import Style
from rich.text import Text

from gin_sim.match import Decision, Match
from gin_sim.player import Choice
from gin_sim.reports import wording
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.history.scenes import Scene
from gin_sim.simulator.methods.advice import grades
from gin_sim.simulator.methods.advice.verdicts import Mistake
from gin_sim.simulator.notation import card_name
from gin_sim.tui import phrases
from gin_sim.tui.card_art import FAINT, move_text
from gin_sim.tui.coach import Coach
from gin_sim.tui.hints import SHOWN_ANYWAY, sentences
from gin_sim.tui.move_screen import MoveScreen
from gin_sim.tui.phrases import Company
from gin_sim.tui.table_screen import Key, Panel, columns

WIDTHS = (4, 5, -2, -13, -23, 11)
POLL_SECONDS = 0.3


def summary(coach: Coach, hand: int | None) -> str:
    if waiting := len(coach.unjudged(hand)):
        return f"Reviewing {phrases.counted(waiting, 'more move')}…"
    mistakes = phrases.counted(len(coach.mistakes(hand)), "mistake").capitalize()
    if hand is not None:
        return f"{mistakes} in this hand."
    return f"{mistakes} in the game" + (
        f"; grade: {grade}." if (grade := coach.grade()[1]) else "."
    )


class ReviewScreen(MoveScreen):
    def __init__(
        self, match: Match, coach: Coach, who: Company, scene: Scene, hand: int | None
    ) -> None:
        """`scene` is shown if there is no mistake. `hand` is None for the whole game."""
        super().__init__(match.rules, who, scene)
        self._coach, self._objective, self._table = coach, match.record.objective, scene
        self._hand, self._at, self._told = hand, 0, object()
        self._mistakes: list[tuple[Decision, Mistake]] = []
        self._answered: dict[int, Future[Mistake | None] | None] = {}  # by place: any second try

    def on_mount(self) -> None:
        self._poll()
        self.set_interval(POLL_SECONDS, self._poll)

    def _poll(self) -> None:
        news = len(self._coach.unjudged()), [it and it.done() for it in self._answered.values()]
        if news != self._told:
            self._told, showing, chosen = news, self._mistakes[self._at :][:1], self.chosen
            self._mistakes = self._coach.mistakes(self._hand)
            self._show(self._mistakes.index(showing[0]) if showing else 0)
            self.chosen = chosen if showing and self.decision else self.chosen
            self.draw()

    def _show(self, at: int) -> None:
        self._at = at % max(len(self._mistakes), 1)
        self.scene, self.chosen, self.decision = self._table, None, None
        for decision, _ in self._mistakes[self._at :][:1]:
            self.scene = decision.scene
            self.decision = None if decision.place in self._answered else decision
            if decision.view.phase == Phase.DISCARD:
                self.chosen = card_name(int(decision.move or 0))

    def _change_scope(self) -> None:
        self._hand = self._table.hand if self._hand is None else None
        self._mistakes = self._coach.mistakes(self._hand)
        self._show(0)

    def _play(self, move: Choice | None) -> None:
        """Try this move in place of the mistake, or none, and then see the answer."""
        assert self.decision
        tried = None if move is None else self._coach.try_again(self.decision, move)
        self._answered[self.decision.place] = tried
        self._show(self._at)
        self.draw()

    def clicked(self, target: Mapping[str, Any]) -> None:
        if target["row"] is None:
            super().clicked(target)
        else:
            self._show(target["row"])
            self.draw()

    def notes(self) -> dict[str | None, str]:
        if not self.chosen or self.decision:
            return super().notes()
        better = self._mistakes[self._at][1].better.split()[1]
        return super().notes() | {self.chosen: "yours", better: "best"}

    def prompt(self) -> str:
        if not self._mistakes or self.decision:
            return "Try again:" if self.decision else ""
        (decision, mistake), objective = self._mistakes[self._at], self._objective
        if tried := self._answered[decision.place]:
            if not tried.done():
                return "Judging your second try…"
            if not (again := tried.result()):
                return "Right: your second try is the best move, or as good."
            price = wording.price(again.price, again.low, again.high, objective)
            return f"Your second try, {again.move}, costs {price}."
        yours, better = (phrases.worth(mistake.worth - by, objective) for by in (mistake.price, 0))
        what = "Chance in the game" if objective == "wins" else "Net points"
        return f"{what}: {yours} after your move, and {better} after the better one."

    def keys(self) -> list[Key]:
        keys = [
            Key("g", "This hand" if self._hand is None else "Whole game", self._change_scope),
            Key("escape", "Back", self.dismiss),
            Key("q", "Save and quit", self.app.exit),
        ]
        if self.decision:
            keys.insert(0, Key("a", "Answer", partial(self._play, None)))
        if self._mistakes[1:]:
            keys.insert(0, Key("down", "Mistakes", partial(self._show, self._at + 1)))
            keys.insert(0, Key("up", "", partial(self._show, self._at - 1)))
        return keys

    def panel(self, height: int) -> Panel:
        title = f"Review: {summary(self._coach, self._hand).lower().rstrip('.')}"
        if not self._mistakes:
            is_done = not self._coach.unjudged(self._hand)
            return Panel(
                title, [Text("No move of yours was clearly worse than the best.")] * is_done
            )
        lines = []
        for at, (decision, mistake) in enumerate(self._mistakes):
            cells: list[str | Text] = [
                f"{'▶' * (at == self._at):1}{decision.scene.hand + 1:3}",
                str(decision.view.turn),
                "",
                move_text(mistake.move),
                move_text(mistake.better) if decision.place in self._answered else "?",
                wording.price(mistake.price, mistake.low, mistake.high, self._objective),
            ]
            lines.append(columns(WIDTHS, cells, Style(bold=at == self._at, meta={"row": at})))
        chosen = self._mistakes[self._at][1]
        size = f"A {grades.size_of(chosen, self._objective)}"
        said = [f"{size}: {chosen.kind}." if chosen.kind else f"{size}.", *chosen.reasons]
        said = [f"{size}. Find a better move, or see the answer."] if self.decision else said
        why = sentences(said, height - 1 - min(len(lines), SHOWN_ANYWAY))
        height -= len(why)
        top = max(0, min(self._at - height // 2 + 1, len(lines) - height + 1))
        unit = "price, %" if self._objective == "wins" else "price"
        heading = columns(WIDTHS, ["hand", "turn", "", "your move", "better", unit], FAINT)
        return Panel(title, [heading, *lines[top : top + height - 1], *why])
