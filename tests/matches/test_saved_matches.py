"""A saved game goes on only against the opponents that it began with."""

import errno
import json
import os
from pathlib import Path

import pytest

import gin_sim
from gin_sim.matches.visit import Visit

THROWS = """
    from gin_sim import bit, each
    def discard(view):
        return {}(each(view.hand & ~bit(view.taken)))
    """


def play_on(against, moves, **options):
    with Visit(against, **options) as visit:
        match, _ = visit._sit_down()
        for _ in range(moves):
            match.let_others_play(match.hand)
            if match.decision():
                match.answer(gin_sim.ask("simple", match.view()))
        return match.saved.moves


@pytest.mark.parametrize("saved_format", [1, 2])
def test_an_opponent_whose_file_was_edited_is_refused(write, saved_format):
    begun = play_on(write("mine.py", THROWS.format("min")), 8, seed=1, out="game")
    if saved_format == 1:  # which has no fingerprints
        saved = json.loads(Path("game/game.json").read_text())
        opponents = [{"name": it["name"], "spec": it["spec"]} for it in saved["opponents"]]
        write("game/game.json", json.dumps(saved | {"format": 1, "opponents": opponents}))
    write("mine.py", THROWS.format("max"))
    with pytest.raises(gin_sim.BadInput, match=r"mine\.py has changed"):
        play_on("game", 1)
    write("mine.py", THROWS.format("min") + "# as it was, but for this")
    assert play_on("game", 2)[: len(begun)] == begun


def test_a_full_disk_loses_no_move_that_was_saved(monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    begun = play_on("simple", 8, seed=1, out="game")
    with monkeypatch.context() as patch, pytest.raises(OSError, match=r"No space.*game\.json"):
        patch.setattr(os, "fsync", full)
        play_on("game", 1)
    assert play_on("game", 0) == begun
