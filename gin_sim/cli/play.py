"""The `play` command, and the summary that it prints when you leave the table.

Its helpers import what they need only when they run, so that `--help` stays quick.
"""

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
    result = gin_sim.play(against, **options)
    if result and style == "json":
        say_json(result)
    elif result:
        _say_scores(result)
        _say_review(result)
        _say_next_steps(result)
    sys.exit(0)  # at once, though the coach may be at work


def _say_scores(result: Any) -> None:
    """Print the scores, and who pays whom if the game has been won."""
    from gin_sim.matches.match import Payment
    from gin_sim.tui.phrases import Company, payments

    names = result["game"]["players"]
    scores = zip(names, result["game"]["final_scores"], strict=True)
    stage = "Final scores" if result["over"] else "Scores so far"
    listed = ", ".join(f"{name} {score}" for name, score in scores)
    say(f"{stage}: {listed}. The seed is {result['seed']}.")
    if owing := [Payment(**payment) for payment in result["payments"]]:
        say(payments(owing, Company(names, you=result["seat"])))


def _say_review(result: Any) -> None:
    """Print the number of mistakes and the grade, and then list the costliest mistakes."""
    from gin_sim.tui.phrases import counted

    mistakes = result["mistakes"]  # the costliest come first
    sentence = f"The review found {counted(len(mistakes), 'mistake')}"
    if result["unreviewed"]:
        sentence += f", with {counted(result['unreviewed'], 'move')} still to review"
    sentence += "."
    if result["grade"]:
        sentence += f" Your grade: {result['grade']}."
    say(sentence)
    if mistakes:
        _say_mistakes(mistakes[:MISTAKES_SHOWN], result["objective"])


def _say_mistakes(mistakes: list[Any], objective: Any) -> None:
    from gin_sim.reports import wording

    unit = "price, %" if objective == "wins" else "price"
    rows = [["  hand", "turn", "your move", "better", unit]]
    for mistake in mistakes:
        price = wording.price(mistake["price"], mistake["low"], mistake["high"], objective)
        hand = f"  {mistake['hand']}"
        rows.append([hand, str(mistake["turn"]), mistake["move"], mistake["better"], price])
    say_table(rows, words=4)


def _say_next_steps(result: Any) -> None:
    folder = Path(result["folder"])
    wish = "try your mistakes again" if result["over"] else "go on"
    say(f"To {wish}: {command_line('play', folder)}")
    if result["game"]["hands"]:
        say(f"For the review as a page: {command_line('review', folder)}")
