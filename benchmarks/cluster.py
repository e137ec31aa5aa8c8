"""Two one-thread Dask workers beside two local threads, on jobs of about 20 seconds."""

import click
from distributed import Client, LocalCluster

import gin_sim
from benchmarks.speed import TABLE, rate, ratio


@click.command(help=__doc__)
@click.option("--rounds", default=3, show_default=True)
def main(rounds: int) -> None:
    games = round(20 * rate(gin_sim.run(TABLE, games="1M", workers=2)))
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        ratio(
            "two workers / two threads",
            lambda: rate(gin_sim.run(TABLE, games=games, cluster=client)),
            lambda: rate(gin_sim.run(TABLE, games=games, workers=2)),
            rounds,
        )


if __name__ == "__main__":
    main()
