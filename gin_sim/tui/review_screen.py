"""The review: your mistakes, the costliest first, each with the table as you saw it."""

from functools import partial

from rich.style import Style
from rich.text import Text
from textual import events

from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.notation import card_name
from gin_sim.simulator.store.played_game import Misplay
from gin_sim.tui import phrases
from gin_sim.tui.card_art import FAINT, move_text
from gin_sim.tui.coach import Coach
from gin_sim.tui.hints import SHOWN_ANYWAY, sentences
from gin_sim.tui.match import Decision, Match
from gin_sim.tui.phrases import Company
from gin_sim.tui.scenes import Scene
from gin_sim.tui.table_screen import Key, Panel, TableScreen, columns

WIDTHS = (4, 5, -2, -13, -23, 11)
POLL_SECONDS = 0.3


def summary(coach: Coach, hand: int | None) -> str:
    if waiting := len(coach.unjudged(hand)):
        return f"Reviewing {phrases.counted(waiting, 'more move')}…"
    mistakes = phrases.counted(len(coach.mistakes(hand)), "mistake")
    return f"{mistakes.capitalize()} in {'the game' if hand is None else 'this hand'}."


class Review(TableScreen):
    def __init__(
        self, match: Match, coach: Coach, who: Company, scene: Scene, hand: int | None
    ) -> None:
        """`scene` is shown if there is no mistake. `hand` is None for the whole game."""
        super().__init__(match.rules, who, scene)
        self._coach, self._objective, self._table = coach, match.record.objective, scene
        self._hand, self._at, self._waiting = hand, 0, -1
        self._mistakes: list[tuple[Decision, Misplay]] = []

    def on_mount(self) -> None:
        self._poll()
        self.set_interval(POLL_SECONDS, self._poll)

    def _poll(self) -> None:
        if (waiting := len(self._coach.unjudged())) != self._waiting:
            self._waiting = waiting
            self._show(self._at)
            self.draw()

    def _show(self, at: int) -> None:
        self._mistakes = self._coach.mistakes(self._hand)
        self._at = at % max(len(self._mistakes), 1)
        self.scene, self.chosen = self._table, None
        for decision, _ in self._mistakes[self._at :][:1]:
            self.scene = decision.scene
            if decision.view.phase == Phase.DISCARD:
                self.chosen = card_name(int(decision.move or 0))

    def _change_scope(self) -> None:
        self._hand = self._table.hand if self._hand is None else None
        self._show(0)

    def on_click(self, event: events.Click) -> None:
        if "row" in event.style.meta:
            self._show(event.style.meta["row"])
            self.draw()

    def notes(self) -> dict[str | None, str]:
        if not self.chosen:
            return super().notes()
        better = self._mistakes[self._at][1].better.split()[1]
        return super().notes() | {self.chosen: "yours", better: "best"}

    def prompt(self) -> str:
        if not self._mistakes:
            return ""
        mistake, objective = self._mistakes[self._at][1], self._objective
        yours, better = (phrases.worth(mistake.worth - by, objective) for by in (mistake.price, 0))
        what = "Chance in the game" if objective == "wins" else "Net points"
        return f"{what}: {yours} after your move, and {better} after the better one."

    def keys(self) -> list[Key]:
        steps = [
            Key("up", "", partial(self._show, self._at - 1)),
            Key("down", "Choose", partial(self._show, self._at + 1)),
        ]
        return [
            *steps * (len(self._mistakes) > 1),
            Key("g", "This hand" if self._hand is None else "Whole game", self._change_scope),
            Key("escape", "Back to the table", self.dismiss),
            Key("q", "Save and quit", self.app.exit),
        ]

    def panel(self, height: int) -> Panel:
        title = f"Review: {summary(self._coach, self._hand).lower().rstrip('.')}"
        if not self._mistakes:
            is_done = not self._coach.unjudged(self._hand)
            return Panel(
                title, [Text("No move of yours was clearly worse than the best.")] * is_done
            )
        unit = "price, %" if self._objective == "wins" else "price"
        lines = []
        for at, (decision, mistake) in enumerate(self._mistakes):
            cells: list[str | Text] = [
                f"{'▶' * (at == self._at):1}{decision.scene.hand + 1:3}",
                str(decision.view.turn),
                "",
                move_text(mistake.move),
                move_text(mistake.better),
                phrases.price(mistake.price, mistake.low, mistake.high, self._objective),
            ]
            lines.append(columns(WIDTHS, cells, Style(bold=at == self._at, meta={"row": at})))
        chosen = self._mistakes[self._at][1]
        kind = [f"{chosen.kind.capitalize()}."] if chosen.kind else []
        why = sentences([*kind, *chosen.reasons], height - 1 - min(len(lines), SHOWN_ANYWAY))
        height -= len(why)
        top = max(0, min(self._at - height // 2 + 1, len(lines) - height + 1))
        heading = columns(WIDTHS, ["hand", "turn", "", "your move", "better", unit], FAINT)
        return Panel(title, [heading, *lines[top : top + height - 1], *why])
