"""The `review` command."""

from typing import Any

import click

import gin_sim
from gin_sim.cli import flags
from gin_sim.cli.output import say_json, working
from gin_sim.request.defaults import OPPONENT
from gin_sim.simulator.notes import note


@flags.command(
    flags.PLAY,
    "review tonight.gin",
    "review games/ --player Ann",
    "review runs/2026-05-01-193000-play",
)
@click.argument("sources", nargs=-1, required=True, metavar="FILE_OR_FOLDER...")
@click.option("--player", metavar="NAME", help="Whom to judge.  [default: the first who is named]")
@click.option(
    "--against",
    metavar="SPEC",
    multiple=True,
    help=f"How the others play, in order.  [default: {OPPONENT}, or as in `play`]",
)
@flags.together(flags.judged_by, flags.samples, flags.rules)
@click.option("--seed", metavar="S", default="0", help="Of the imagined deals.  [default: 0]")
@flags.together(flags.workers, flags.saving, flags.formats("table", "json"))
def review(
    sources: tuple[str, ...], style: str, out: str | None, no_save: bool, **options: Any
) -> None:
    """Grade the games that you played, and explain your mistakes.

    Give records, games that `play` saved, or folders of them. A record is a text file with the
    cards that you saw, and lines like these:

    \b
      rules club
      players Me, Dad, Ann
      Dad deals to Me
      Me holds Ac 4c Kc 3d 3h 5h 8h 3s 6s Js
      Ad is turned up
      Me takes Ad, discards Kc
      Dad draws, discards 8s and knocks
      Dad scores 23
    """
    from gin_sim.reports.review import print_review
    from gin_sim.reports.terminal import terminal

    with working():
        findings: Any = gin_sim.review(
            sources, out=flags.where(out, no_save), progress=True, **options
        )
    if style == "json":
        say_json(findings)
    else:
        print_review(findings, terminal())
    if findings["report"]:
        note(f"Report: {findings['report']}")
