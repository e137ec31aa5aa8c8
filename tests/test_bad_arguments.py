"""From Python, a bad argument is a `BadInput`, whichever it is."""

import inspect

import pytest

import gin_sim
from gin_sim.request.options import Options

HAND = "As 2s 3s 9h 9d 9c Jc Qc Kc 8d"
SET, CARD = gin_sim.cards(HAND), gin_sim.card("As")
JUNK = [5, 2.5, "??", [5], {5: 5}, object(), b"x"]
TABLE, FEW = ["simple"] * 3, {"games": 3, "report": False}


def good_arguments():
    view = gin_sim.Game(seed=1).view()
    return {
        "run": {"specs": TABLE, **FEW},
        "compare": {"specs": ["simple", "eaai"], "against": "simple", **FEW},
        "equilibrium": {"specs": ["simple", "eaai"], **FEW},
        "sweep": {"spec": "simple:limit=1..2", "against": "simple", **FEW},
        "odds": {"specs": TABLE, "scores": [1, 2, 3], "dealer": 0, "resting": 1, **FEW},
        "tune": {"spec": "simple", "against": "simple", "generations": 1, "population": 4, **FEW},
        # These would take long if the junk were good, so each has another fault too.
        "solve": {"spec": "simple", "against": "simple", "rule": "knock_limit=0", "precision": 1},
        "train": {"against": "simple", "precision": 1},
        "explain": {"spec": "simple", "versus": "simple", "against": "simple", "precision": 1},
        "advise": {"cards": HAND, "turn": 99},
        "review": {"sources": "none"},
        "check": {"spec": "nobody"},
        "play": {},
        "resume": {"folder": "none"},
        "load": {"folder": "none"},
        "replay": {"source": TABLE, "seed": 1},
        "position": {"cards": HAND},
        "Game": {},
        "env": {},
        "ask": {"spec": "simple", "view": view},
        "decision_of": {"spec": "simple", "decision": "knock"},
        "learned_player": {"weights": "none"},
        "make_card": {"rank": 1, "suit": 1},
        "has": {"cards": SET, "card": CARD},
        "best_discard": {"cards": SET},
        "layoffs": {"knocker": SET, "defender": 0},
        "outs_of": {"cards": SET, "among": SET},
        "danger": {"view": view, "card": CARD},
        "random_below": {"view": view, "bound": 3},
        "random_card": {"view": view, "cards": SET},
        **{name: {"view": view} for name in ("random_float", "sample_deal", "options")},
        **{name: {"text": "As"} for name in ("card", "cards")},
        **{name: {"card": CARD} for name in ("rank_of", "suit_of", "value_of", "bit", "card_name")},
        **{
            name: {"cards": SET}
            for name in (
                "count",
                "each",
                "same_ranks",
                "total_value",
                "card_names",
                "deadwood",
                "meldable",
                "melded",
                "melds",
            )
        },
        "score": {},
        "play_out": {
            "view": view,
            "deal": None,
            "move": 0,
            "draw": bool,
            "discard": bool,
            "knock": bool,
        },
    }


@pytest.mark.slow
@pytest.mark.parametrize("name", [it for it in gin_sim.__all__ if it.islower() or it == "Game"])
def test_junk_is_taken_or_refused_and_breaks_nothing(name):
    function, good, escaped = getattr(gin_sim, name), good_arguments()[name], []
    keys = set(inspect.signature(function).parameters)
    keys |= Options.__optional_keys__ - {"cluster"} if "options" in keys else set()
    if "remembered" in keys:
        keys |= {
            "top",
            "taken",
            "dead",
            "took",
            "threw",
            "upcard",
            "turn",
            "stock",
            "dealer",
            "scores",
            "boxes",
        }
    for key in sorted(keys - {"options", "remembered", "changes", "keep_going", "python"}):
        for junk in JUNK:
            try:
                if name == "score":
                    function(junk) if key == "cards" else function(HAND, **{key: junk})
                else:
                    function(**good | {key: junk})
            except gin_sim.BadInput:
                pass
            except Exception as error:
                escaped.append(f"{key}={junk!r}: {error!r:.80}")
    assert escaped == []


def test_helpers_give_what_their_lines_say():
    assert gin_sim.card_names(gin_sim.cards("Ks 2c Ac")) == ["Ac", "2c", "Ks"]
    assert "list" in gin_sim.card_names.__doc__.splitlines()[0]
    with pytest.raises(gin_sim.BadInput, match="whole numbers"):
        gin_sim.deadwood(HAND)
