"""Measures the ladder in docs/ladder.md."""

from gin_sim.catalogue import built_in_module, built_in_names
from scripts.pages import Commands, percent, table, write

HEURISTICS = [name for name in built_in_names() if name != "search"]
SAMPLES = built_in_module("search")["SAMPLES"]


def _ladder(weak: str, strong: str, others: int, flags: str = "") -> str:
    play, shares = Commands(), {}
    for field, search_games in ((weak, 1000), (strong, 4000)):
        ranking = play(f"compare {' '.join(HEURISTICS)} --against {field} --games 30000{flags}")
        searching = play(f"run search{f' {field}' * others} --games {search_games}{flags}")
        rows = [searching.summary["players"][0], *ranking.summary["players"]]
        shares[field] = {row["name"]: row for row in rows}
    order = sorted(shares[strong], key=lambda name: -shares[strong][name]["win_rate"])
    cells = [[f"`{name}`", *(percent(shares[field][name]) for field in shares)] for name in order]
    return f"{table(['Wins, %', *(f'Against `{field}`' for field in shares)], cells)}\n\n{play}"


def three_players() -> str:
    return _ladder("simple", "expert", 2)


def two_players() -> str:
    return _ladder("eaai", "marjj", 1, " --rules eaai")


def effort() -> str:
    play, rows = Commands(), []
    for samples in (SAMPLES // 4, SAMPLES, SAMPLES * 4):
        run = play(f"run search:samples={samples} expert expert --games 4000")
        rows.append([f"{samples:,}", percent(run.summary["players"][0])])
    return f"{table(['`samples`', 'Wins against two `expert`s, %'], rows)}\n\n{play}"


if __name__ == "__main__":
    write("ladder.md", three_players, two_players, effort)
