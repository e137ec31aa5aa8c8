"""The review: your mistakes, the costliest first. You may try each again before the answer.

One mistake is *selected*, and the table is drawn as you saw it then. The coach judges your moves in
the background, so the list may grow while it is open.
"""

from collections.abc import Mapping
from concurrent.futures import Future
from functools import partial
from typing import Any

from rich.style import Style
from rich.text import Text

from gin_sim.matches.coach import Coach
from gin_sim.matches.match import YourDecision
from gin_sim.matches.sitting import Sitting
from gin_sim.player import Choice
from gin_sim.reports import wording
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.methods.advice import grades
from gin_sim.simulator.methods.advice.verdicts import Mistake
from gin_sim.simulator.notation import card_name
from gin_sim.tui import phrases
from gin_sim.tui.card_art import FAINT, move_text
from gin_sim.tui.hints import SHOWN_ANYWAY, sentences
from gin_sim.tui.move_screen import MoveScreen
from gin_sim.tui.phrases import Company
from gin_sim.tui.table_screen import Key, Panel, columns

WIDTHS = (4, 5, -2, -13, -23, 11)  # of the list's columns. With a minus, text stands to the left
POLL_SECONDS = 0.3


def summary(coach: Coach, hand: int | None) -> str:
    """Say how the review of one hand stands, or that of the whole game."""
    if waiting := coach.unjudged(hand):
        return f"Reviewing {phrases.counted(len(waiting), 'more move')}…"
    mistakes = phrases.counted(len(coach.mistakes(hand)), "mistake").capitalize()
    if hand is not None:
        return f"{mistakes} in this hand."
    if grade := coach.grade():
        return f"{mistakes} in the game; grade: {grade}."
    return f"{mistakes} in the game."


class ReviewScreen(MoveScreen):
    """Its `decision` is that of the selected mistake, for as long as the answer is hidden."""

    def __init__(self, sitting: Sitting, who: Company) -> None:
        self._present_scene = sitting.state.scene  # which is drawn if there is no mistake
        super().__init__(sitting.match.rules, who, self._present_scene)
        self._sitting = sitting
        self._coach = sitting.coach
        self._objective = sitting.coach.objective
        self._hand = sitting.hand_to_review()  # None for the whole game
        self._mistakes: list[tuple[YourDecision, Mistake]] = []
        self._selected = 0
        # The decisions whose answers are shown. Each has the verdict on your second try, or None if
        # you asked for the answer without trying again.
        self._answered: dict[YourDecision, Future[Mistake | None] | None] = {}
        self._progress: object = None

    def on_mount(self) -> None:
        self._poll()
        self.set_interval(POLL_SECONDS, self._poll)

    def _poll(self) -> None:
        """Draw the screen again if the coach has reached another verdict."""
        tries_done = [tried and tried.done() for tried in self._answered.values()]
        progress = len(self._coach.unjudged()), tries_done
        if progress != self._progress:
            self._progress = progress
            self._refresh_list()
            self.draw()

    def _refresh_list(self) -> None:
        """Fetch the mistakes again. The same one stays selected, and the same card chosen."""
        selected = self._mistakes[self._selected] if self._mistakes else None
        chosen = self.chosen
        self._mistakes = self._coach.mistakes(self._hand)
        self._select(self._mistakes.index(selected) if selected else 0)
        if selected and self.decision:
            self.chosen = chosen

    def _select(self, row: int) -> None:
        """Select the mistake in this row. The rows go round, from the last to the first."""
        self.chosen = None
        self.decision = None
        if not self._mistakes:
            self._selected = 0
            self.scene = self._present_scene
            return
        self._selected = row % len(self._mistakes)
        decision, _ = self._mistakes[self._selected]
        self.scene = decision.scene
        if decision not in self._answered:
            self.decision = decision  # with a decision set, the screen offers its moves again
        if decision.view.phase == Phase.DISCARD:
            assert decision.move is not None
            self.chosen = card_name(decision.move)  # highlights the card that you discarded

    def _change_scope(self) -> None:
        self._hand = self._present_scene.hand if self._hand is None else None
        self._mistakes = self._coach.mistakes(self._hand)
        self._select(0)

    def _play(self, move: Choice) -> None:
        """Try this move in place of the mistake."""
        assert self.decision
        self._show_answer(self._sitting.try_again(self.decision, move))

    def _show_answer(self, second_try: Future[Mistake | None] | None = None) -> None:
        assert self.decision
        self._answered[self.decision] = second_try
        self._select(self._selected)
        self.draw()

    def clicked(self, target: Mapping[str, Any]) -> None:
        if target["row"] is None:
            super().clicked(target)
        else:
            self._select(target["row"])
            self.draw()

    # What is drawn.

    def notes(self) -> dict[str | None, str]:
        if not self.chosen or self.decision:
            return super().notes()
        _, mistake = self._mistakes[self._selected]
        better_card = mistake.better.split()[1]  # of "discard 7h and knock"
        return super().notes() | {self.chosen: "yours", better_card: "best"}

    def prompt(self) -> str:
        """Invite a second try, or judge that try, or compare your move with the better move."""
        if self.decision:
            return "Try again:"
        if not self._mistakes:
            return ""
        decision, mistake = self._mistakes[self._selected]
        if second_try := self._answered[decision]:
            return self._verdict_on(second_try)
        measure = "Chance in the game" if self._objective == "wins" else "Net points"
        # `mistake.worth` is the value of the better move, and `price` is what your move lost.
        worth_of_your_move = mistake.worth - mistake.price
        yours = phrases.worth(worth_of_your_move, self._objective)
        better = phrases.worth(mistake.worth, self._objective)
        return f"{measure}: {yours} after your move, and {better} after the better one."

    def _verdict_on(self, second_try: Future[Mistake | None]) -> str:
        if not second_try.done():
            return "Judging your second try…"
        mistake = second_try.result()
        if not mistake:
            return "Right: your second try is the best move, or as good."
        return f"Your second try, {mistake.move}, costs {self._price(mistake)}."

    def _price(self, mistake: Mistake) -> str:
        return wording.price(mistake.price, mistake.low, mistake.high, self._objective)

    def keys(self) -> list[Key]:
        keys = []
        if len(self._mistakes) > 1:
            keys.append(Key("up", "", partial(self._select, self._selected - 1)))
            keys.append(Key("down", "Mistakes", partial(self._select, self._selected + 1)))
        if self.decision:
            keys.append(Key("a", "Answer", self._show_answer))
        return [
            *keys,
            Key("g", "This hand" if self._hand is None else "Whole game", self._change_scope),
            Key("escape", "Back", self.dismiss),
            Key("q", "Save and quit", self.app.exit),
        ]

    def panel(self, height: int) -> Panel:
        """List as many mistakes as fit around the selected one, and explain that one below."""
        progress = summary(self._coach, self._hand)
        title = f"Review: {progress.lower().rstrip('.')}"
        if not self._mistakes and self._coach.unjudged(self._hand):  # a mistake may yet be found
            return Panel(title, [])
        if not self._mistakes:
            return Panel(title, [Text("No move of yours was clearly worse than the best.")])

        unit = "price, %" if self._objective == "wins" else "price"
        column_names = ["hand", "turn", "", "your move", "better", unit]  # "" is over a gap
        heading = columns(WIDTHS, column_names, FAINT)
        rows = [self._row(row) for row in range(len(self._mistakes))]
        room = height - 1  # under the heading
        fewest_rows = min(len(rows), SHOWN_ANYWAY)  # the explanation may not crowd out these rows
        explanation = sentences(self._explanation(), room=room - fewest_rows)
        rows_shown = room - len(explanation)

        # Scroll the selected row to the middle, but not past either end of the list.
        centred_top = self._selected - (rows_shown - 1) // 2
        last_top = len(rows) - rows_shown
        top = max(0, min(centred_top, last_top))
        visible_rows = rows[top : top + rows_shown]
        return Panel(title, [heading, *visible_rows, *explanation])

    def _row(self, row: int) -> Text:
        decision, mistake = self._mistakes[row]
        is_selected = row == self._selected
        pointer = "▶" if is_selected else " "
        cells: list[str | Text] = [
            f"{pointer}{decision.scene.hand + 1:3}",
            str(decision.view.turn),
            "",
            move_text(mistake.move),
            move_text(mistake.better) if decision in self._answered else "?",
            self._price(mistake),
        ]
        return columns(WIDTHS, cells, Style(bold=is_selected, meta={"row": row}))

    def _explanation(self) -> list[str]:
        decision, mistake = self._mistakes[self._selected]
        judgement = self._coach.judgement(decision)
        size = f"A {grades.size_of(mistake, judgement.outlook)}" if judgement else "A mistake"
        if self.decision:
            return [f"{size}. Find a better move, or see the answer."]
        naming = f"{size}: {mistake.kind}." if mistake.kind else f"{size}."
        doubts = judgement.ranking.doubts if judgement and judgement.ranking else []
        return [naming, *doubts, *mistake.reasons]
