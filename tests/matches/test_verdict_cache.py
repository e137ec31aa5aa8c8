"""A review judges only what is new, and gives the same result with the cache as without."""

import os
import shutil
from pathlib import Path

import pytest

import gin_sim
from gin_sim.matches import verdict_cache
from gin_sim.matches.reviewer import Reviewer
from gin_sim.simulator.methods.advice.verdicts import Judgement, Outlook

GAME = """
    players Me, Dad
    Dad deals to Me
    Me holds As 2s 3s 9h 9d 9c Jc Qc Kc 8d
    Me draws {}, discards 9h
    """
CAREFUL = """
    LIMIT = {}

    def knock(view, until=20):
        return view.deadwood <= LIMIT and view.turn < until
    """


@pytest.fixture(autouse=True)
def entries(monkeypatch):
    """Give the test a cache of its own, and return a function that lists its files."""
    monkeypatch.setenv("GIN_SIM_VERDICTS", "cache")
    return lambda: sorted(Path("cache").iterdir()) if Path("cache").exists() else []


@pytest.fixture
def count_judged(monkeypatch):
    """Put a counter in the judge's place. The result reviews, and says how much was judged."""
    asked = []

    def judgement(reviewer, position, move):
        asked.append(move)
        return Judgement(Outlook(0.5, 0.2), None)

    def count_judged(sources, **options):
        asked.clear()
        gin_sim.review(sources, **options)
        return len(asked)

    monkeypatch.setattr(Reviewer, "judgement", judgement)
    monkeypatch.setattr("gin_sim.commands.review.new_judge", lambda *_: None)  # it would compile
    return count_judged


def test_the_result_is_the_same_with_the_cache_and_wherever_a_game_stands(write, monkeypatch):
    def review():
        found = gin_sim.review("games", samples=20, workers=1, out=True)
        return found | {"report": Path(found["report"]).read_bytes()}

    write("games/2.gin", GAME.format("4s"))
    review()
    write("games/1.gin", GAME.format("Tc"))  # so that the cache has game 2 as it was judged first
    partly_kept = review()
    with monkeypatch.context() as patch:
        patch.setattr(Reviewer, "judgement", None)
        all_kept = review()
    monkeypatch.setenv("GIN_SIM_VERDICTS", "off")
    assert partly_kept == all_kept == review()
    assert {mistake["game"] for mistake in all_kept["mistakes"]} == {1, 2}


def test_only_a_new_or_changed_game_is_judged(write, count_judged):
    write("games/1.gin", GAME.format("4s"))
    write("games/2.gin", GAME.format("5s"))
    assert [count_judged("games"), count_judged("games")] == [2, 0]
    write("games/3.gin", GAME.format("6s"))
    assert count_judged("games") == 1
    write("games/1.gin", GAME.format("4s").replace("discards 9h", "discards 9d"))
    assert count_judged("games") == 1
    write("games/2.gin", GAME.format("5s") + "# The kettle boiled.")
    Path("games").rename("moved")
    assert count_judged("moved", workers=3) == 0
    shutil.rmtree("cache")
    assert count_judged("moved") == 3


def test_all_that_a_verdict_depends_on_is_in_its_key(write, count_judged, monkeypatch):
    game = write("a.gin", GAME.format("4s"))
    questions = [
        {},
        {"samples": 50},
        {"seed": 1},
        {"objective": "points"},
        {"rule": "undercut_bonus=11"},
        {"against": "simple"},
        {"against": "simple:limit=3"},
    ]
    assert [count_judged(game, **question) for question in questions] == [1] * len(questions)
    assert [count_judged(game, **question) for question in questions] == [0] * len(questions)
    assert count_judged(write("b.gin", GAME.format("4s").replace("Dad", "Ann"))) == 1

    monkeypatch.setattr(verdict_cache, "digest_of", lambda: "another release")
    monkeypatch.setattr(
        verdict_cache, "_digest_of_gin_sim", verdict_cache._digest_of_gin_sim.__wrapped__
    )
    assert count_judged(game) == 1


def fingerprints(spec):
    opposition = verdict_cache.opposition_of([spec], gin_sim.Game().rules)
    return opposition and opposition.fingerprints


def test_an_opponents_file_is_known_by_what_is_in_it(write):
    before = fingerprints(write("careful.py", CAREFUL.format(5)))
    assert before and fingerprints("careful.py") == before != fingerprints("careful.py:until=9")
    assert fingerprints(write("careful.py", CAREFUL.format(4))) != before
    assert fingerprints("gone.py") is None


@pytest.mark.parametrize(
    "code",
    [
        "import time\ndef knock(view):\n    return time.time() % 2 < 1",
        "seen = []\ndef knock(view):\n    seen.append(1)\n    return len(seen) > 9",
        "import threading\nLOCK = threading.Lock()\ndef knock(view):\n    return LOCK.locked()",
    ],
    ids=["the clock", "a state", "no fingerprint"],
)
def test_nothing_is_kept_against_an_opponent_that_may_play_otherwise(
    code, write, count_judged, entries
):
    game = write("a.gin", GAME.format("4s"))
    opponent = write("moody.py", code)
    assert [count_judged(game, against=opponent) for _ in range(2)] == [1, 1]
    assert entries() == []


def test_a_stand_in_is_kept_with_its_warning_unless_the_opponent_failed(
    write, count_judged, entries, monkeypatch
):
    game = write("a.gin", GAME.format("4s"))
    monkeypatch.setattr(Reviewer, "has_stand_in", True)
    assert count_judged(game) == 1 and entries() == []
    assert count_judged(game, against="champion") == 1
    monkeypatch.setattr(Reviewer, "judgement", None)
    assert "master stands in" in gin_sim.review(game, against="champion")["warnings"][0]


def test_a_damaged_entry_is_judged_again(write, count_judged, entries):
    count_judged(write("other.gin", GAME.format("5s")))
    (other,) = entries()
    game = write("a.gin", GAME.format("4s"))
    count_judged(game)
    (entry,) = set(entries()) - {other}
    whole = entry.read_bytes()
    flipped = whole[:-12] + bytes([whole[-12] ^ 1]) + whole[-11:]
    for damaged in b"", whole[:-9], flipped, b"no entry", other.read_bytes():
        entry.write_bytes(damaged)
        assert [count_judged(game), count_judged(game)] == [1, 0]


def test_a_cache_that_cannot_be_written_is_no_error(write, count_judged):
    write("cache", "A file is in the way.")
    game = write("a.gin", GAME.format("4s"))
    assert [count_judged(game), count_judged(game)] == [1, 1]


def test_the_cache_drops_the_entry_that_was_used_longest_ago(
    write, count_judged, entries, monkeypatch
):
    monkeypatch.setattr(verdict_cache, "MOST_ENTRIES", 2)
    first, second, third = (write(f"{card}.gin", GAME.format(card)) for card in ("4s", "5s", "6s"))
    count_judged([first, second])
    for entry in entries():
        os.utime(entry, (0, 0))
    assert count_judged([first, third]) == 1
    assert len(entries()) == 2
    assert [count_judged(game) for game in (first, third, second)] == [0, 0, 1]
