"""The `play` command."""

import sys
from pathlib import Path
from typing import Any

import click

import gin_sim
from gin_sim.cli import flags
from gin_sim.cli.output import say, say_json, say_table
from gin_sim.request.defaults import OPPONENT
from gin_sim.simulator.notes import command_line

MISTAKES_SHOWN = 5


@flags.command(
    flags.PLAY,
    "play",
    "play Dad=simple:limit=5 Ann=expert --rules club",
    "play runs/2026-05-01-193000-play",
    help=f"""Sit at the table, with hints and a review of your mistakes.

    Give a SPEC for each other seat, or one for both. The default is {OPPONENT}. The game is saved
    after every move: give its folder to go on with it, or to review it.
    """,
)
@click.argument("against", nargs=-1, metavar="[SPEC... | DIR]")
@flags.together(flags.judged_by, flags.seed, flags.rules, flags.workers, flags.out)
@flags.formats("table", "json")
def play(against: tuple[str, ...], style: str, **options: Any) -> None:
    played = gin_sim.play(against, **options)
    if played and style == "json":
        say_json(played)
    elif played:
        _say_result(played)
    sys.exit(0)  # at once, though the coach may be at work


def _say_result(played: Any) -> None:
    from gin_sim.matches.match import Payment
    from gin_sim.reports.wording import price
    from gin_sim.tui.phrases import Company, counted, payments

    game, mistakes, objective = played["game"], played["mistakes"], played["objective"]
    scores = zip(game["players"], game["final_scores"], strict=True)
    stage = "Final scores" if played["over"] else "Scores so far"
    listed = ", ".join(f"{name} {score}" for name, score in scores)
    say(f"{stage}: {listed}. The seed is {played['seed']}.")
    who = Company(game["players"], played["seat"])
    if played["payments"]:
        say(payments([Payment(**payment) for payment in played["payments"]], who))
    waiting = f", with {counted(played['unreviewed'], 'move')} still to review"
    found = f"The review found {counted(len(mistakes), 'mistake')}"
    graded = f" Your grade: {played['grade']}." if played["grade"] else ""
    say(f"{found}{waiting if played['unreviewed'] else ''}.{graded}")
    if mistakes:
        heading = ["  hand", "turn", "your move", "better", "price" + ", %" * (objective == "wins")]
        rows = (
            [
                *(f"  {each['hand']}", str(each["turn"]), each["move"], each["better"]),
                price(each["price"], each["low"], each["high"], objective),
            ]
            for each in mistakes[:MISTAKES_SHOWN]
        )
        say_table([heading, *rows], words=4)
    wish = "try your mistakes again" if played["over"] else "go on"
    say(f"To {wish}: {command_line('play', Path(played['folder']))}")
    if game["hands"]:
        say(f"For the review as a page: {command_line('review', Path(played['folder']))}")
