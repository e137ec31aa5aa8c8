"""The screen on which you play. The game moves on another thread, so that this never freezes."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

from rich.text import Text

from gin_sim.match import Match
from gin_sim.player import Choice
from gin_sim.simulator.history.scenes import Scene
from gin_sim.simulator.job.rulebook import RuleBook
from gin_sim.simulator.runner.threads import on_a_thread
from gin_sim.tui import phrases
from gin_sim.tui.card_art import FAINT
from gin_sim.tui.coach import Coach
from gin_sim.tui.hints import hint, sentences
from gin_sim.tui.move_screen import MoveScreen
from gin_sim.tui.phrases import Company
from gin_sim.tui.replay_screen import ReplayScreen
from gin_sim.tui.review_screen import ReviewScreen, summary
from gin_sim.tui.table_screen import Key, Panel

TICK_SECONDS = 0.2
TICKS_A_TURN = 5  # of the others, while you rest
TICKS_BEFORE_A_NOTE = 15
SPINNER = "◐◓◑◒"


async def _in_a_thread(work: Callable[..., Any], *arguments: Any) -> Any:
    return await asyncio.wrap_future(on_a_thread(work, *arguments))


class Play(MoveScreen):
    match: Match
    coach: Coach

    def __init__(self, rules: RuleBook, sit_down: Callable[[], tuple[Match, Coach]]) -> None:
        super().__init__(rules, Company([]))
        self._sit_down = sit_down
        self.is_busy, self.wants_hint = True, False
        self._to_come: list[Scene] = []  # of a hand that you sit out
        self._ticks = 0  # since the last thing that happened
        self._told: object = None

    def on_mount(self) -> None:
        self._start(self._open())
        self.set_interval(TICK_SECONDS, self._tick)

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        self.is_busy, self.wants_hint, self._ticks = True, False, 0
        self.run_worker(work)

    async def _open(self) -> None:
        self.match, self.coach = await _in_a_thread(self._sit_down)
        self.who = Company(self.match.names, self.match.you)
        await self._go_on(self.match.hand - self.match.over)

    async def _answer(self, hand: int, move: Choice) -> None:
        await _in_a_thread(self.match.answer, move)
        self.coach.wake()
        self.decision, self.chosen = None, None
        self.scene = (await _in_a_thread(self.match.scenes, hand))[-1]
        await self._go_on(hand)

    async def _go_on(self, hand: int) -> None:
        match, was_over = self.match, self.match.over
        await _in_a_thread(match.let_others_play, hand)
        scenes: list[Scene] = await _in_a_thread(match.scenes, hand)
        decision = await _in_a_thread(match.decision)
        self.coach.wake()
        rests = match.you not in scenes[0].holdings and not was_over
        shown = [each for each in scenes if each.just_drawn is None] if rests else scenes[-1:]
        self.scene, *self._to_come = shown
        self.decision = decision if match.hand == hand else None
        self.chosen, self.is_busy, self._ticks = self._first_choice(), False, 0
        self.draw()

    def _tick(self) -> None:
        self._ticks += 1
        if self._to_come and self._ticks >= TICKS_A_TURN and self.is_current:
            self.scene, self._ticks = self._to_come.pop(0), 0
        if self.scene and self.coach.work.done():
            self.coach.work.result()  # it ends only by failing
        state = self.scene, self.prompt(), self.panel(1)
        if state != self._told:
            self._told = state
            self.draw()

    def draw(self) -> None:
        if not self.is_busy or self._ticks or not self.scene:  # a quick move shows no wait
            super().draw()

    def _play(self, move: Choice) -> None:
        assert self.scene
        self._start(self._answer(self.scene.hand, move))

    def _skip(self) -> None:
        self.scene, self._to_come = self._to_come[-1], []

    def _toggle_hint(self) -> None:
        self.wants_hint, self.coach.urgent, self._ticks = not self.wants_hint, self.decision, 0

    def _toggle_order(self) -> None:
        self.by_suit = not self.by_suit

    def _review(self) -> None:
        assert self.scene
        has_just_ended = self.scene.ending and not self._has_ended
        hand = self.scene.hand if has_just_ended and self.match.you in self.scene.holdings else None
        self.app.push_screen(ReviewScreen(self.match, self.coach, self.who, self.scene, hand))

    def _watch(self) -> None:
        self.app.push_screen(ReplayScreen([self.match.ended_hands()], self.rules, self.who))

    @property
    def _has_ended(self) -> bool:
        """Whether the screen shows the end of the game."""
        if not (self.scene and self.scene.ending):
            return False
        return self.match.over and self.scene.hand + 1 == self.match.hand

    def _waiting(self, what: str) -> str:
        return f"{SPINNER[self._ticks % len(SPINNER)]} {what}"

    def prompt(self) -> str:
        if not self.scene:
            return self._waiting("Setting the table")
        if self.is_busy:
            return self._waiting("Waiting for the others")
        if self._to_come:
            return "You sit this hand out."
        if self.decision:
            return ""
        if self._has_ended:
            return summary(self.coach, None)
        return summary(self.coach, self.scene.hand) if self.who.you in self.scene.holdings else ""

    def moves(self) -> list[Key]:
        if self.is_busy or not self.scene:
            return []
        if self._to_come:
            return [Key("enter", "Skip to its end", self._skip)]
        if self._has_ended:
            return [Key("r", "Review", self._review), Key("w", "See every card", self._watch)]
        if not self.decision:
            deal = partial(self._go_on, self.scene.hand + 1)
            # Not Enter, which pressed once too often would sweep the showdown away.
            return [Key("n", "Next hand", lambda: self._start(deal()))]

        return super().moves()

    def keys(self) -> list[Key]:
        keys = [Key("q", "Save and quit" if self.scene else "Quit", self.app.exit)]
        if self.scene:
            order = Key("s", f"Sort by {'rank' if self.by_suit else 'suit'}", self._toggle_order)
            keys = [*[Key("r", "Review", self._review)] * (not self._has_ended), order, *keys]
        if self.decision and not self.is_busy:
            keys.insert(0, Key("h", "Hide hint" if self.wants_hint else "Hint", self._toggle_hint))
        return keys

    def panel(self, height: int) -> Panel:
        note = [Text(phrases.COMPILING, FAINT)] * (self._ticks > TICKS_BEFORE_A_NOTE)
        if not self.scene:
            return Panel("", note)
        if self._has_ended:
            owing = [phrases.payment(*each, self.who) for each in self.match.payments()]
            return Panel(
                "",
                [*phrases.story(self.scene, self.who), *sentences([" ".join(owing)], height)][
                    -height:
                ],
            )
        if not (self.wants_hint and self.decision):
            return super().panel(height)
        if not self.decision.advice:
            return Panel("Hint", [Text(self._waiting("Playing out your moves")), *note])
        return hint(self.decision.advice, self.match.record.objective, self.coach, height)
