"""What holds for every built-in. A new file in strategies/ is tested here unasked."""

import ast
import random

import pytest
from support import referee, scripts, solver

import gin_sim
from gin_sim.commands import check
from gin_sim.simulator.engine.step import play_hand
from gin_sim.simulator.plugins import catalogue

SOURCES = sorted([*catalogue.BUILT_INS.glob("*.py"), *catalogue.BUILT_INS.glob("_expert/*.py")])
every_built_in = pytest.mark.parametrize("name", catalogue.built_in_names())


@pytest.mark.slow
@every_built_in
def test_it_passes_check_and_then_comes_from_the_cache(cli, spawn, name, monkeypatch):
    monkeypatch.setattr(check, "GAMES", 60)
    monkeypatch.setattr(check, "LOOK_AHEAD_GAMES", 1)
    assert cli.json(f"check {name} --seed 1")["games_per_second"] > 0
    again = spawn(f"run {name} simple simple --games 1 --no-save")
    assert (again.communicate()[1], again.returncode) == ("", 0)


@every_built_in
def test_limit_and_until_hold_its_knock_back(cli, name):
    games = cli.games(f"{name}:limit=6,until=7 simple:limit=0 --rules eaai --seed 1 --game 0..2")
    for game in games:
        referee.check_game(game, cli.json("rules --rules eaai"))
        seat = game["seating"].index(0)
        for hand in game["hands"]:
            if hand["outcome"] in ("knock", "undercut") and hand["turns"][-1]["seat"] == seat:
                assert hand["knocker_deadwood"] <= 6
                assert sum(turn["seat"] == seat for turn in hand["turns"]) <= 7


@every_built_in
def test_cards_that_it_cannot_see_change_no_move(name):
    passive = {
        "draw": lambda view: False,
        "discard": lambda view: view.drawn,
        "knock": lambda view: False,
    }

    def moves(mine, theirs, stock):
        position = scripts.new_game(name, passive, {})
        scripts.deal(position, *map(" ".join, (mine, theirs, stock)))
        play_hand(position)
        return position.hand.turns[: min(position.hand.turn_count, len(stock))].tolist()

    for seed in range(5):
        deck = random.Random(seed).sample(sorted(solver.DECK), 52)
        mine, theirs, others, stock = deck[:10], deck[10:20], deck[20:30], deck[30:]
        assert moves(mine, theirs, stock) == moves(mine, others, stock)


@pytest.mark.parametrize("path", SOURCES, ids=lambda p: p.name)
def test_it_has_a_docstring_and_uses_only_public_helpers(path):
    tree = ast.parse(path.read_text("utf-8"))
    assert ast.get_docstring(tree)
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            assert {alias.name for alias in node.names} <= {"math", "numpy"}
        elif isinstance(node, ast.ImportFrom) and node.module == "gin_sim":
            assert {alias.name for alias in node.names} <= set(gin_sim.__all__)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            is_the_network = node.module.startswith(
                ("gin_sim.simulator.network.", "gin_sim.simulator.jit.vectors")
            )
            libraries = ("collections", "numpy", "pathlib", "typing")
            assert is_the_network or node.module.partition(".")[0] in libraries
