"""Measures the ladder in docs/ladder.md."""

from gin_sim.simulator.job.rulebook import PRESETS
from gin_sim.simulator.plugins.catalogue import built_in_module, built_in_names
from scripts.pages import Commands, percent, points, table, write

SLOW = {  # and their games against each field
    "champion": {"simple": 3000, "expert": 30000, "eaai": 3000, "marjj": 6000},
    "search": {"simple": 1000, "expert": 4000, "eaai": 1000, "marjj": 4000},
}
FAST = [name for name in built_in_names() if name not in SLOW]
# `master` never practised under any of these values.
UNSEEN = {
    "Knock with 5; gin pays 40, and an undercut 15": "knock_limit=5 gin_bonus=40 undercut_bonus=15",
    "Game to 250, and the winner moves first": "target=250 next_dealer=loser_seat",
    "Two players, game to 50, and an undercut pays 35": "players=2 target=50 undercut_bonus=35",
}


def _ladder(weak: str, strong: str, others: int, flags: str = "") -> str:
    play, shares = Commands(), {}
    for field in weak, strong:
        rows = play(f"compare {' '.join(FAST)} --against {field} --games 30000{flags}").summary[
            "players"
        ]
        shares[field] = {row["name"]: row for row in rows}
        for name, games in SLOW.items():
            run = play(f"run {name}{f' {field}' * others} --games {games[field]}{flags}")
            shares[field][name] = run.summary["players"][0]
    order = sorted(shares[strong], key=lambda name: -shares[strong][name]["win_rate"])
    cells = [[f"`{name}`", *(percent(shares[field][name]) for field in shares)] for name in order]
    return f"{table(['Wins, %', *(f'Against `{field}`' for field in shares)], cells)}\n\n{play}"


def three_players() -> str:
    return _ladder("simple", "expert", 2)


def two_players() -> str:
    return _ladder("eaai", "marjj", 1, " --rules eaai")


def ratings() -> str:
    """Rate the fast players. `random` wins no game, so its rating would be only a bound."""
    play, rated = Commands(), []
    entrants = " ".join(name for name in FAST if name != "random")
    for flags in "", " --rules eaai":
        players = play(f"compare {entrants} --games 12000{flags}").summary["players"]
        rated.append({row["name"]: points(row, "rating", "rating_") for row in players})
    of_three, of_two = rated
    rows = [[f"`{name}`", of_three[name], of_two[name]] for name in of_three]
    return f"{table(['Rating', 'Three players', 'Two players'], rows)}\n\n{play}"


def other_rules() -> str:
    houses = {f"`{name}`": f"--rules {name}" for name in PRESETS if name != "cutthroat"}
    houses |= {name: " ".join(f"--rule {one}" for one in UNSEEN[name].split()) for name in UNSEEN}
    play, rows = Commands(), []
    for house, flags in houses.items():
        found = play(f"compare master expert --against expert {flags} --games 12000").summary
        rates = {row["name"]: percent(row) for row in found["players"]}
        rows.append([house, rates["master"], f"{100 / found['rules']['players']:.1f}"])
    return f"{table(['Rules', '`master` wins, %', 'Par'], rows)}\n\n{play}"


def exploits() -> str:
    play, rows = Commands(), []
    for name in ("simple", "expert", "master"):
        found = play(f"train --against {name}").summary
        over_par = f"{100 * (found['after']['win_rate'] - 1 / 3):+.1f}"
        rows.append([f"`{name}`s", percent(found["before"]), percent(found["after"]), over_par])
    header = ["Against two", "`master` wins, %", "A trained reply wins, %", "Its gain over par"]
    return f"{table(header, rows)}\n\n{play}"


def search_effort() -> str:
    play, rows, usual = Commands(), [], built_in_module("search")["SAMPLES"]
    for samples in (usual // 4, usual, usual * 4):
        spec = "search" if samples == usual else f"search:samples={samples}"
        run = play(f"run {spec} expert expert --games {SLOW['search']['expert']}")
        rows.append([f"{samples:,}", percent(run.summary["players"][0])])
    return f"{table(['`samples`', 'Wins against two `expert`s, %'], rows)}\n\n{play}"


if __name__ == "__main__":
    write("ladder.md", three_players, two_players, ratings, other_rules, exploits, search_effort)
