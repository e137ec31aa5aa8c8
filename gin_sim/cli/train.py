"""The command that learns a player."""

from typing import Any

import click

from gin_sim.cli import flags
from gin_sim.cli.launching import start_job
from gin_sim.defaults import DEFAULT_GAMES, TRAINING_HANDS


@click.command(
    epilog=flags.examples(
        "train --against simple",
        "train --rules house.toml --objective points --hands 5M",
        "train runs/mine/learned.py --also club self --also eaai marjj",
    )
)
@click.argument("spec", default="master")
@flags.job(
    flags.against,
    click.option(
        "--hands",
        metavar="N",
        default=str(TRAINING_HANDS),
        help=f"How long to learn, such as 200k or 5M.  [default: {TRAINING_HANDS:,}]",
    ),
    flags.objective,
    click.option("--self-play", is_flag=True, help="Only be measured by --against."),
    click.option(
        "--from-scratch", is_flag=True, help="Start from random weights; only compare with SPEC."
    ),
    click.option(
        "--also",
        nargs=2,
        metavar="RULES SPEC|self",
        multiple=True,
        help="Practise at this table too. May be repeated.",
    ),
    flags.games(DEFAULT_GAMES["train"], "To measure the old and the new player"),
    flags.seating,
)
def train(spec: str, **options: Any) -> None:
    """Learn a player, by self-play or as the best reply to --against.

    It goes on from SPEC, which is master or a file that it wrote before, and writes a strategy
    file with its weights.
    """
    start_job("train", spec, **options)


COMMANDS = [train]
