"""What it costs to add one game to a folder that has been reviewed, beside that game alone.

Each figure is processor time, with the page written. The cache is a temporary one.
"""

import os
import tempfile
import time
from pathlib import Path

import click

import gin_sim
from gin_sim.matches import verdict_cache
from gin_sim.request.defaults import ADVICE_SAMPLES

TABLE = ("Me=greedy", "Dad=master", "Ann=expert")


def timed_review(what: str, source: Path, samples: int) -> None:
    with tempfile.TemporaryDirectory() as out:
        start = time.process_time()
        found = gin_sim.review(source, samples=samples, workers=1, out=out)
        seconds = time.process_time() - start
        megabytes = Path(out, "report.html").stat().st_size / 1e6
    print(f"{what:<28}{found['decisions']:6,} decisions{seconds:8.1f} s{megabytes:7.2f} MB")


@click.command(help=__doc__)
@click.option("--games", default=20, help="In the folder, before one is added.")
@click.option("--samples", default=ADVICE_SAMPLES)
@click.option("--seed", default=1)
def main(games: int, samples: int, seed: int) -> None:
    replay = gin_sim.replay(TABLE, range(games + 1), seating="cut", seed=seed)
    *earlier, latest = replay.records()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ[verdict_cache.SETTING] = str(Path(scratch, "cache"))
        folder = Path(scratch, "games")
        folder.mkdir()
        for number, record in enumerate(earlier, 1):
            (folder / f"{number}.gin").write_text(record, "utf-8")
        timed_review("The folder", folder, samples)
        timed_review("The folder again", folder, samples)
        added = folder / f"{games + 1}.gin"
        added.write_text(latest, "utf-8")
        timed_review("The folder with one more", folder, samples)
        os.environ[verdict_cache.SETTING] = "off"
        timed_review("That game alone", added, samples)


if __name__ == "__main__":
    main()
