"""The `gin-sim` command: parse, call, print.

Commands import the engine only when they run, so that `--help` is instant.
"""

import gc
import io
import os
import signal
import sys
from contextlib import suppress
from typing import Any

import click

from gin_sim.cli import advise, flags, games, jobs, play, review, strategies
from gin_sim.simulator.errors import BadInput, JobFailed, system_error
from gin_sim.simulator.notes import note

# The exit statuses.
FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130


class _Commands(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List the commands under the titles of their sections."""
        for title in flags.SECTIONS:
            rows = [
                (f"{command.name:10}", command.get_short_help_str(66))
                for command in self.commands.values()
                if vars(command)["section"] == title
            ]
            with formatter.section(title):
                formatter.write_dl(rows)

    def main(self, *args: Any, **kwargs: Any) -> Any:
        """Run a command. Every failure ends as a message and an exit status, never a traceback."""
        kwargs["standalone_mode"] = False  # click then raises its errors, and does not print them
        try:
            return super().main(*args, **kwargs)
        except click.exceptions.NoArgsIsHelpError as error:
            click.echo(error.format_message())
            sys.exit(0)
        except click.UsageError as error:
            command = error.ctx.command_path if error.ctx else "gin-sim"
            in_one_line = " ".join(error.format_message().split())
            note(f"Error: {in_one_line} See `{command} --help`.")
            sys.exit(BAD_INPUT)
        except (BadInput, JobFailed) as error:
            note(f"Error: {error}")
            sys.exit(BAD_INPUT if isinstance(error, BadInput) else FAILED)
        except OSError as error:
            note(f"Error: {system_error(error)}")
            sys.exit(FAILED)
        except click.Abort:
            sys.exit(INTERRUPTED)


@click.group(
    "gin-sim",
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="\b\nExample:\n  gin-sim run simple:limit=5 simple simple --games 1M",
)
@click.version_option(package_name="gin-sim")
def main() -> None:
    """Simulate Cutthroat (Round Robin) Gin Rummy, and find out which strategy wins.

    A SPEC is a strategy's name or a path to a .py file, with optional parameters:
    simple:limit=5,until=8. Dad=simple gives it a name. Cards are written As Td 7h.
    """


for _module in (play, review, advise, strategies, jobs, games):
    for _command in vars(_module).values():
        if isinstance(_command, click.Command):
            main.add_command(_command)


def start() -> None:
    """Run `main` as a program, which ends promptly whatever its threads are doing."""
    for number in (signal.SIGINT, signal.SIGTERM):
        # The handler exits directly, as the compiler's callbacks can swallow a KeyboardInterrupt.
        signal.signal(number, lambda *_: os._exit(INTERRUPTED))
    # Garbage is collected seldom, since numba's imports make many objects and free few.
    gc.set_threshold(50_000)
    pipe_settings = {} if sys.stdout.isatty() else {"encoding": "utf-8", "newline": "\n"}
    sys.stdout.reconfigure(errors="backslashreplace", **pipe_settings)  # type: ignore[union-attr]
    try:
        main(prog_name="gin-sim")
    except SystemExit as stop:
        if stop.code in (0, FAILED, BAD_INPUT, INTERRUPTED):
            with suppress(OSError):  # `main` has already reported any failure to write
                sys.stdout.flush()
            os._exit(stop.code)  # unlike sys.exit, this does not wait for other threads
        raise
    _flush_open_files()
    gc.freeze()  # or Python would spend half a second on collecting numba's objects as it ends


def _flush_open_files() -> None:
    """Write out what a strategy has logged. Compiled code holds on to it, so Python never would."""
    for held in gc.get_objects():
        if type(held) in (io.TextIOWrapper, io.BufferedWriter):
            with suppress(OSError, ValueError):  # it is closed, or has nowhere to go
                held.flush()
