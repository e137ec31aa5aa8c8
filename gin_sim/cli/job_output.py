"""Call a job's function, print what it found, and write its report."""

from typing import Any

import click

import gin_sim
from gin_sim.cli import flags
from gin_sim.cli.output import say_json, working
from gin_sim.simulator.errors import JobFailed
from gin_sim.simulator.notes import note


def _show(results: Any, style: str) -> None:
    if style == "json":
        say_json(results.summary)
    elif style == "csv":
        click.echo(results.to_csv(), nl=False)
    else:
        results._show()


def show_and_write(results: Any, style: str, no_report: bool = False, svg: bool = False) -> None:
    try:
        _show(results, style)
    finally:  # a reader such as `head` may have closed the pipe
        if results.folder:
            _write(results, no_report, svg)


def _write(results: Any, no_report: bool, svg: bool) -> None:
    from gin_sim.simulator.runner.threads import usable_cores

    try:
        if no_report:
            results.write_tables()
        else:
            note(f"Report: {results._write_report(None, svg, usable_cores())}")
    except OSError as error:
        raise JobFailed(
            f"Cannot write the report in {results.folder}: {error.strerror}. The results are safe, "
            "and `gin-sim report` makes it again."
        ) from None
    if no_report:
        note(f"Saved in {results.folder}")


def play_job(command: str, *arguments: Any, style: str, no_report: bool, **options: Any) -> None:
    """Call the function `gin_sim.<command>`, print its results, and then write their report."""
    from gin_sim.commands.resume import kind_of
    from gin_sim.reports.preload import import_libraries
    from gin_sim.simulator.runner.stages import Interrupted
    from gin_sim.simulator.runner.threads import on_a_thread
    from gin_sim.simulator.runner.workers import PLAYERS_SEATED

    def prepare_for_the_report() -> None:
        """Import the report's libraries while the games are being played."""
        PLAYERS_SEATED.wait()  # or a strategy's own imports would have to wait for these
        import_libraries()

    # `out` is a folder, True for a new folder, or None to save nothing. Only `resume` has no such
    # option, since it always saves in the job's own folder.
    is_resumed = "out" not in options
    is_saved = is_resumed or bool(options["out"])
    if is_saved and not no_report:
        on_a_thread(prepare_for_the_report)
    job_function = getattr(gin_sim, command)
    try:
        with working():
            results = job_function(*arguments, **options, report=False, progress=True)
    except Interrupted as stop:
        stages_with_results = stop.state.counted
        if stages_with_results:
            kind = kind_of(stop.state.job)
            _show(gin_sim.Results(stop.state, kind), style)
        note(f"Interrupted, so these results are partial. {stop}")
        raise click.Abort from None
    show_and_write(results, style, no_report)


def start_job(
    command: str, *arguments: Any, out: str | None, no_save: bool, **options: Any
) -> None:
    play_job(command, *arguments, out=flags.where(out, no_save), **options)
