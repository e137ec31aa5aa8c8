"""The progress of games and of compiling: on a terminal's stderr, and nowhere else."""

import sys
from functools import cache
from typing import Self
from weakref import WeakSet

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TimeElapsedColumn, TimeRemainingColumn


@cache
def _console() -> Console:
    """Return the one console, on which rich can stack what is in progress at once."""
    return Console(stderr=True)


@cache
def _stop_for_the_debugger() -> "WeakSet[Bar]":
    """Return the set of bars that are stopped when a breakpoint's prompt opens."""
    bars: WeakSet[Bar] = WeakSet()

    def hook(event: str, _: object) -> None:
        if event == "pdb.Pdb":
            for bar in list(bars):
                bar.__exit__()

    sys.addaudithook(hook)
    return bars


class Bar:
    def __init__(self, wanted: bool, is_debuggable: bool) -> None:
        self._is_debuggable = is_debuggable
        self._progress = Progress(
            SpinnerColumn(),
            BarColumn(bar_width=24),
            "{task.completed:,.0f} {task.description}",
            "{task.fields[rate]}",
            TimeRemainingColumn(),
            "left",
            console=_console(),
            transient=True,
            refresh_per_second=5,
            redirect_stdout=False,
            disable=not (wanted and sys.stderr.isatty()),
        )
        self._task = self._progress.add_task("", total=None, visible=False, rate="")
        self._unit = ""

    def __enter__(self) -> Self:
        self._progress.start()
        if self._is_debuggable and not self._progress.disable:
            _stop_for_the_debugger().add(self)
        return self

    def __exit__(self, *_: object) -> None:
        if self._progress.live.is_started:
            self._progress.stop()

    def show(self, games: int, total: int, unit: str) -> None:
        if self._progress.disable:
            return
        if unit != self._unit:  # a resumed job's earlier games say nothing of the speed
            self._progress.reset(
                self._task, completed=games, visible=True, description=unit, rate=""
            )
            self._unit = unit
        (task,) = self._progress.tasks
        speed = task.speed
        rate = ""
        if speed:
            decimals = 1 if speed < 100 else 0
            rate = f"{speed:,.{decimals}f} a second"
        # The total stays ahead of the count, so that the bar never shows as finished.
        self._progress.update(self._task, completed=games, total=max(total, games + 1), rate=rate)


class CompilingLine:
    """A count of the functions that have been compiled, which shows only while one is."""

    def __init__(self) -> None:
        self._progress = Progress(
            SpinnerColumn(),
            "{task.completed} functions compiled in",
            TimeElapsedColumn(),
            console=_console(),
            transient=True,
            refresh_per_second=5,
            redirect_stdout=False,
        )
        self._task = self._progress.add_task("", total=None)
        self._under_way = 0

    def begin_function(self) -> None:
        self._under_way += 1
        if sys.stderr.isatty():
            self._progress.start()

    def end_function(self) -> None:
        self._under_way -= 1
        self._progress.advance(self._task)
        if not self._under_way and self._progress.live.is_started:
            self._progress.stop()
