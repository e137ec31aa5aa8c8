"""Measures the table in docs/evidence.md: solved cards against the best plain thresholds."""

from pathlib import Path
from tempfile import TemporaryDirectory

import gin_sim
from scripts.pages import SEED, Row, percent, points, table, write

TEST_SEED = SEED + 1
SWEEP_GAMES, TEST_GAMES = 3_000, 30_000
CASES = [
    ("expert:judge=false", "simple", "cutthroat", "wins"),
    ("expert:judge=false", "simple", "club", "wins"),
    ("expert:judge=false", "greedy", "club", "points"),
    ("greedy", "greedy:limit=3", "oklahoma", "wins"),
    ("greedy", "eaai", "eaai", "wins"),
    ("simple", "greedy", "cutthroat", "points"),
]


def _case(spec: str, against: str, rules: str, objective: str, folder: Path) -> list[str]:
    def measured(row: Row) -> str:
        return percent(row) if objective == "wins" else points(row)

    ranges = f"{spec}{',' if ':' in spec else ':'}limit=1..10..3,until=2..17..3"
    sweep = gin_sim.sweep(
        ranges, against, rules=rules, objective=objective, games=SWEEP_GAMES, seed=SEED
    )
    card = gin_sim.solve(
        spec, against, rules=rules, objective=objective, seed=SEED, out=folder, report=False
    )
    best = sweep.summary["best"][0]
    entrants = [f"card={card.summary['strategy']}", f"swept={best['name']}"]
    test = gin_sim.compare(
        entrants, against, rules=rules, objective=objective, games=TEST_GAMES, seed=TEST_SEED
    ).summary
    found, (gap,) = {row["name"]: dict(row) for row in test["players"]}, test["pairs"]
    lead = (
        percent(dict(gap), "difference", "+")
        if objective == "wins"
        else points(dict(gap), "difference", "")
    )
    values = ", ".join(map(str, best["values"].values()))
    names = [f"`{each}`" for each in (spec, against, rules)]
    return [*names, objective, values, measured(found["swept"]), measured(found["card"]), lead]


def cases() -> str:
    with TemporaryDirectory() as folder:
        rows = [_case(*case, Path(folder, str(at))) for at, case in enumerate(CASES)]
    header = ["Card play", "Against", "Rules", "For", "Best `limit`, `until`", "They make"]
    return table([*header, "The card makes", "Its lead"], rows)


if __name__ == "__main__":
    write("evidence.md", cases)
