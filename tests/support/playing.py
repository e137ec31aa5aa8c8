"""Short runs whose numbers are compared."""

import gin_sim


def numbers(first, games=600, others=("simple", "simple"), **options):
    run = gin_sim.run([first, *others], games=games, seed=1, **options).summary
    return [player["wins"] for player in run["players"]], run["hands"]


def wins(first, games=3000, others=("simple", "simple"), **options):
    return numbers(first, games, others, **options)[0]
