"""The screen on which you play. It draws the state of a `Sitting`, and passes your keys on to it.

The game moves on another thread, so that the screen never freezes. A timer *ticks* several times a
second, and the screen is then drawn again if anything on it has changed.

A *scene* is the table at one moment, and is None until the table has been set. `decision` is the
decision that you face, if any. The *coach* judges your moves in the background.
"""

import asyncio
from collections.abc import Callable
from functools import partial

from rich.text import Text

from gin_sim.matches.sitting import Sitting, TableState
from gin_sim.matches.visit import Visit
from gin_sim.player import Choice
from gin_sim.simulator.runner.threads import on_a_thread
from gin_sim.tui import phrases
from gin_sim.tui.card_art import FAINT
from gin_sim.tui.hints import hint_panel, sentences
from gin_sim.tui.move_screen import MoveScreen
from gin_sim.tui.phrases import Company
from gin_sim.tui.replay_screen import ReplayScreen
from gin_sim.tui.review_screen import ReviewScreen, summary
from gin_sim.tui.table_screen import Key, Panel

TICK_SECONDS = 0.2
TICKS_A_TURN = 5  # how long each of the others' turns is shown, in a hand that you sit out
TICKS_BEFORE_A_NOTE = 15  # which says that the wait is for compiling
SPINNER = "◐◓◑◒"


class PlayScreen(MoveScreen):
    sitting: Sitting  # from when the table has been set

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit.rules, Company([]))
        self._visit = visit
        self.is_busy = True
        self._wants_hint = False
        self._state: TableState | None = None  # the one on the screen
        self._ticks = 0  # since the last thing that happened
        self._last_drawn: object = None

    def on_mount(self) -> None:
        self.run_worker(self._set_the_table())
        self.set_interval(TICK_SECONDS, self._tick)

    # Following the game.

    async def _set_the_table(self) -> None:
        self.sitting = await asyncio.wrap_future(on_a_thread(self._visit.begin))
        self.who = Company(self.sitting.match.names, self.sitting.match.you)
        self._stop_waiting()

    def _start(self, step: Callable[[], None]) -> None:
        """Take a step of the game on a thread. No move is offered until it is done."""

        async def wait_for_step() -> None:
            await asyncio.wrap_future(on_a_thread(step))
            self._stop_waiting()

        self.is_busy = True
        self._wants_hint = False
        self._ticks = 0
        self.run_worker(wait_for_step())

    def _stop_waiting(self) -> None:
        self.is_busy = False
        self._ticks = 0
        self._catch_up()
        self.draw()

    def _catch_up(self) -> None:
        """Take over the sitting's state, if that has changed."""
        state = self.sitting.state
        if state is not self._state:
            self._state = state
            self.scene = state.scene
            self.decision = state.decision
            self.chosen = self._first_choice()

    def _tick(self) -> None:
        """Follow the game, and draw the screen again if its contents have changed."""
        self._ticks += 1
        if self._state:  # the table has been set
            is_uncovered = self.is_current  # no other screen, such as the review, is on top
            is_watching = self._sits_out and is_uncovered
            if is_watching and self._ticks >= TICKS_A_TURN:
                self.sitting.watch_next_turn()
                self._ticks = 0
            self._catch_up()
            self.sitting.coach.raise_any_failure()
        # This panel is only compared and never drawn, so it need not have the real height.
        contents = (self.scene, self.prompt(), self.panel(height=1))
        if contents != self._last_drawn:
            self._last_drawn = contents
            self.draw()

    @property
    def _sits_out(self) -> bool:
        """Whether there is more to watch of a hand that the others play."""
        return bool(self._state and self._state.scenes_to_come) and not self.is_busy

    @property
    def _is_end_of_game(self) -> bool:
        return bool(self._state and self._state.is_end_of_game)

    # What the keys do.

    def _play(self, move: Choice) -> None:
        self._start(partial(self.sitting.move, move))

    def _skip(self) -> None:
        self.sitting.skip_to_end()
        self._catch_up()

    def _toggle_hint(self) -> None:
        self._wants_hint = not self._wants_hint
        self._ticks = 0

    def _toggle_order(self) -> None:
        self.by_suit = not self.by_suit

    def _review(self) -> None:
        self.app.push_screen(ReviewScreen(self.sitting, self.who))

    def _watch(self) -> None:
        game = self.sitting.match.ended_hands()
        self.app.push_screen(ReplayScreen([game], self.rules, self.who))

    # What is drawn.

    def draw(self) -> None:
        has_just_moved = self.is_busy and not self._ticks and self.scene
        if not has_just_moved:  # so a quick reply shows no wait
            super().draw()

    def _waiting(self, what: str) -> str:
        return f"{SPINNER[self._ticks % len(SPINNER)]} {what}"

    def prompt(self) -> str:
        """Say what is being waited for, or after a hand how the review of your moves stands."""
        if not self.scene:
            return self._waiting("Setting the table")
        if self.is_busy:
            return self._waiting("Waiting for the others")
        if self._sits_out:
            return "You sit this hand out."
        if self._is_end_of_game:
            return summary(self.sitting.coach, hand=None)  # of the whole game
        you_sat_out = self.who.you not in self.scene.holdings  # only two seats hold cards
        if self.decision or you_sat_out:
            return ""
        return summary(self.sitting.coach, self.scene.hand)

    def moves(self) -> list[Key]:
        if self.is_busy or not self.scene:
            return []
        if self._sits_out:
            return [Key("enter", "Skip to its end", self._skip)]
        if self._is_end_of_game:
            return [Key("r", "Review", self._review), Key("w", "See every card", self._watch)]
        if not self.decision:
            # Not Enter, which pressed once too often would sweep the showdown away.
            return [Key("n", "Next hand", partial(self._start, self.sitting.next_hand))]
        return super().moves()

    def keys(self) -> list[Key]:
        """Return the keys that are on offer besides the moves."""
        if not self.scene:
            return [Key("q", "Quit", self.app.exit)]
        keys = []
        if self.decision and not self.is_busy:
            keys.append(Key("h", "Hide hint" if self._wants_hint else "Hint", self._toggle_hint))
        if not self._is_end_of_game:
            keys.append(Key("r", "Review", self._review))
        other_order = "rank" if self.by_suit else "suit"
        keys.append(Key("s", f"Sort by {other_order}", self._toggle_order))
        keys.append(Key("q", "Save and quit", self.app.exit))
        return keys

    def panel(self, height: int) -> Panel:
        """Return a title and the lines under it: the game's ending, the hint, or the play."""
        if not self.scene:
            return Panel("", self._note_on_compiling())
        if self._is_end_of_game:
            payments = phrases.payments(self.sitting.match.payments(), self.who)
            story_lines = phrases.story(self.scene, self.who)
            payment_lines = sentences([payments], room=height)
            lines = [*story_lines, *payment_lines]
            return Panel("", lines[-height:])  # the earliest lines are dropped if room is short
        if not (self._wants_hint and self.decision):
            return super().panel(height)
        advice = self.sitting.hint()  # None until the coach has ranked the moves
        if advice:
            return hint_panel(advice, self.sitting.coach, height)
        waiting = Text(self._waiting("Playing out your moves"))
        return Panel("Hint", [waiting, *self._note_on_compiling()])

    def _note_on_compiling(self) -> list[Text]:
        if self._ticks > TICKS_BEFORE_A_NOTE:
            return [Text(phrases.COMPILING, FAINT)]
        return []
