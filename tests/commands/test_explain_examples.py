"""The examples of `explain`, against the views that a player really had."""

import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import gin_sim
from gin_sim.commands import explain as command
from gin_sim.commands.position import read_position
from gin_sim.simulator.jit.records import layout
from gin_sim.simulator.methods.leaks import examples
from gin_sim.simulator.methods.leaks.shares import place_of
from gin_sim.simulator.plugins.python_view import python_view

GAMES = 12
PRIVATE = {"memory", "float_memory", "random_state"}  # which no record has
DECISION_OF_PHASE = ["draw", "draw", "discard", "knock"]


@pytest.fixture
def every_suspect(monkeypatch):
    """Make an example of each suspect, with no judge, and note the view that its player had."""
    views = []
    boxes = []

    def price(position, *_):
        views.append(position.view)
        boxes.append(position.boxes)
        words = {"kind": "any", "move": "", "better": "", "reasons": []}
        return SimpleNamespace(price=1.0, low=0.5, high=1.5, **words)

    def of_every_leak(leaks, games):
        return [(leak, games.extra["suspects"][place_of(leak)]) for leak in leaks]

    judge = SimpleNamespace(rank=lambda *_, **__: None, price=price)
    monkeypatch.setattr(examples, "_judge_against", lambda *_, **__: judge)
    monkeypatch.setattr(examples, "_every_move", lambda *_: {})
    monkeypatch.setattr(command, "suspects_of", of_every_leak)

    def explain(spec, **options):
        options |= {"games": GAMES, "examples": 6, "workers": 1, "seed": 1}
        results = gin_sim.explain(spec, "Other=greedy", "Dad=eaai", **options)
        last = max(range(len(boxes)), key=lambda place: sum(boxes[place]))
        loaded, _ = read_position(None, {}, results.summary["examples"][last]["record"], None, None)
        assert loaded.boxes == boxes[last][: len(loaded.boxes)]  # which the judge needs too
        return results, list(zip(results.summary["examples"], views, strict=True))

    return explain


def differing_fields(loaded, real):
    def field(view, name):
        return view["moves"][: view["move_count"]] if name == "moves" else view[name]

    names = set(layout(gin_sim.View).names) - PRIVATE
    return {name for name in names if not np.array_equal(field(loaded, name), field(real, name))}


def cards_in(text):
    return gin_sim.cards(" ".join(set(re.findall(r"\b[A2-9TJQK][cdhs]\b", text))))


@pytest.mark.parametrize(
    ("rules", "rule"),
    [
        ("cutthroat", {}),
        ("club", {}),
        ("standard", {"gin_boxes": 2, "undercut_boxes": 1, "last_discard": True, "target": 40}),
        ("oklahoma", {}),
        ("eaai", {}),
    ],
)
def test_a_record_gives_the_players_own_view_and_no_hidden_card(every_suspect, rules, rule):
    results, shown = every_suspect("Me=simple:limit=3", rules=rules, rule=rule)
    assert {example["decision"] for example, _ in shown} == {"draw", "discard", "knock"}
    for example, real in shown:
        loaded = gin_sim.position(record=example["record"])
        assert example["decision"] == DECISION_OF_PHASE[loaded.phase]
        assert not differing_fields(loaded, real)

        *_, this_hand = example["record"].split("deals to")
        assert cards_in(this_hand) == gin_sim.DECK & ~int(real.unseen)
        assert not cards_in(str(example | {"record": ""})) & int(real.unseen)
        assert example["record"].count("shows") <= 2  # of the last hand, which the view has too

    # The words have every card that the player could place.
    stories = results._listings["examples"].columns[1].cells
    for story, (_, real) in zip(stories, shown, strict=True):
        assert cards_in(story) == gin_sim.DECK & ~int(real.unseen)


def test_an_example_has_the_fields_of_the_view_in_a_real_game(every_suspect):
    asked = {}

    class Timid:
        def knock(self, view):
            asked[view.hand, view.hand_number, view.turn] = python_view(view)
            return view.deadwood <= 3

    _, shown = every_suspect(Timid(), play_outs=1, rules="club")
    knocks = [example for example, _ in shown if example["decision"] == "knock"]
    assert knocks
    for example in knocks:
        view = asked[gin_sim.cards(example["cards"]), example["hand"], example["turn"]]
        assert not differing_fields(gin_sim.position(record=example["record"]), view)
        for key in "dead", "opponent_holds", "opponent_threw", "opponent_refused", "own_threw":
            assert gin_sim.cards(example[key]) == getattr(view, key)
        assert example["drawn"] == gin_sim.card_name(view.drawn)
        assert example["stock"] == view.stock_size
        assert example["scores"][example["opponent"]] == view.scores[view.opponent]


@pytest.mark.slow
def test_advise_loads_a_record_and_prices_the_same_moves(cli):
    line = "explain simple --versus greedy --against simple --games 900 --seed 1 --no-save"
    example = cli.json(line)["examples"][0]
    Path("example.gin").write_text(example["record"])
    advice = cli.json("advise --record example.gin --samples 50")
    assert sorted(advice["hand"]) == sorted(example["cards"])
    assert gin_sim.advise(record=example["record"], samples=50, seed=advice["seed"]) == advice
