"""The progress bar: on a terminal's stderr, and nowhere else."""

import sys
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TimeRemainingColumn


class Bar:
    def __init__(self, wanted: bool, is_debuggable: bool) -> None:
        self._is_debuggable = is_debuggable
        self._progress = Progress(
            SpinnerColumn(),
            BarColumn(bar_width=24),
            "{task.completed:,.0f} games",
            "{task.fields[rate]}",
            TimeRemainingColumn(),
            "left",
            console=Console(stderr=True),
            transient=True,
            refresh_per_second=5,
            redirect_stdout=False,
            disable=not (wanted and sys.stderr.isatty()),
        )
        self._task = self._progress.add_task("", total=None, rate="")
        self._has_begun = False

    def __enter__(self) -> Self:
        self._progress.start()
        if self._is_debuggable and not self._progress.disable:
            # The bar would write over a breakpoint's prompt.
            sys.addaudithook(lambda event, _: self.__exit__() if event == "pdb.Pdb" else None)
        return self

    def __exit__(self, *_: object) -> None:
        if self._progress.live.is_started:
            self._progress.stop()

    def show(self, games: int, total: int) -> None:
        if self._progress.disable:
            return
        if not self._has_begun:  # a resumed job's earlier games say nothing of the speed
            self._progress.reset(self._task, completed=games, rate="")
            self._has_begun = True
        speed = self._progress.tasks[0].speed
        rate = f"{speed:,.{1 if speed < 100 else 0}f} a second" if speed else ""
        self._progress.update(self._task, completed=games, total=max(total, games + 1), rate=rate)
