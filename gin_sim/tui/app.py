"""Put a screen on the terminal, and give the terminal back however that ends."""

import os
import sys
from typing import ClassVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.worker import WorkerFailed

from gin_sim.simulator.errors import BadInput, JobFailed
from gin_sim.simulator.runner.signals import on_stop
from gin_sim.tui.table_screen import TableScreen


class GinApp(App[None]):
    TITLE = "gin-sim"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "interrupt", priority=True)]

    def __init__(self, table: TableScreen) -> None:
        # Under NO_COLOR, Textual would otherwise paint in greys.
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self.table = table
        self.failure: BaseException | None = None

    def on_mount(self) -> None:
        self.push_screen(self.table)

    def action_interrupt(self) -> None:
        self.failure = KeyboardInterrupt()
        self.exit()

    def _handle_exception(self, error: Exception) -> None:
        """Keep a failure that has a message for the user, to raise once the screen has closed."""
        cause = error.error if isinstance(error, WorkerFailed) else error
        if isinstance(cause, BadInput | JobFailed | OSError):
            self.failure = cause
            self.exit()
        else:
            super()._handle_exception(error)


def need_terminal(instead: str) -> None:
    """Refuse to go on without a terminal, and say what to do `instead`.

    Textual reads stdin and draws on stderr, so the results may still be sent to a file.
    """
    is_there = all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))
    if not is_there or os.environ.get("TERM") == "dumb":
        raise BadInput(f"The table needs a terminal. Run this in one, or {instead}.")


def show(table: TableScreen) -> None:
    """Run this screen until the user leaves it, and then raise whatever failure ended it."""
    app = GinApp(table)
    with on_stop(lambda: app.call_later(app.action_interrupt)):
        app.run()
    if app.failure:
        raise app.failure
    if app.return_code:
        raise JobFailed("The screen failed, as is shown above.")
