"""`replay` of a record: against the simulated game that the record was written from."""

import asyncio
import random

import pytest
from support.records import as_seen_by, blanked

import gin_sim
from gin_sim.tui import replay_screen
from gin_sim.tui.app import GinApp
from scripts.screenshot import screen_lines

SPECS = ["Me=greedy", "Dad=simple:limit=0", "Ann=eaai"]
LONG_HANDS = {"last_discard": True, "big_gin_bonus": 31, "knock_limit": 0}
TABLES = [("cutthroat", {}), ("standard", {}), ("oklahoma", {}), ("club", LONG_HANDS)]

TONIGHT = """\
rules oklahoma
players Me, Dad, Ann
Dad deals to Me
Me holds 7c 7d 7s Kh Kd Qs 4h 5h 9c 2d
? is turned up
Me draws 3c, discards Qs
Dad draws, discards ? and knocks with 3
Dad shows Tc Td Th ? ? ? ? ? ? ?
Dad scores 40
Ann deals to Dad
Ann scores 17
game 2
rules cutthroat
Dad deals to Me
Me holds 7c 7d 7s Kh Kd Qs 4h 5h 9c ?
Me draws 6h
"""


def simulated(rules, rule, seed):
    specs = SPECS[: len(gin_sim.Game(rules).scores)]
    return gin_sim.replay(specs, rules=rules, rule=rule, seed=seed, seating="cut")


@pytest.mark.parametrize(("rules", "rule"), TABLES)
def test_a_whole_record_replays_as_the_game_that_it_was_written_from(rules, rule):
    played = simulated(rules, rule, seed=19)
    written = gin_sim.replay(text := next(played.records()))
    assert written[0] == played[0] | {"record": "The record"}
    assert list(written.records()) == [text]
    for rows in "hands", "turns":
        assert "".join(written.csv(rows)) == "".join(played.csv(rows))


def check_replay_of_blanked_game(rules, rule, seed):
    played = simulated(rules, rule, seed)
    chance = random.Random(seed)
    text = blanked(as_seen_by("Me", next(played.records())), chance, own_share=0.1, share=0.4)
    written = gin_sim.replay(text)
    for told, real in zip(written[0]["hands"], played[0]["hands"], strict=True):
        assert (told["winner"], told["points"]) == (real["winner"], real["points"])
        assert told["upcard"] in (real["upcard"], "?", None)
        for dealt in "first_cards", "dealer_cards":
            assert set(told[dealt]) <= {*real[dealt], "?"}

    real_turns = played.turns.set_index(["hand_number", "seat", "turn"])
    for key, row in written.turns.set_index(["hand_number", "seat", "turn"]).iterrows():
        real = real_turns.loc[key]
        for column, value in row.dropna().items():
            if column == "outcome":  # a gin that is not shown may be written as a knock
                continue
            if isinstance(value, str):
                assert set(value.split()) <= {*str(real[column]).split(), "?"}, column
            else:
                assert value == real[column], column
    assert gin_sim.replay(next(written.records()))[0] == written[0]
    return text


@pytest.mark.parametrize(("rules", "rule"), TABLES)
def test_a_record_from_memory_replays_with_no_card_that_is_made_up(rules, rule):
    assert check_replay_of_blanked_game(rules, rule, seed=2).count("?") > 5


def test_the_command_shows_each_game_or_one_hand(cli, write):
    write("a.gin", TONIGHT)
    told = cli.text("replay a.gin")
    assert "2. Dad draws, discards ? and knocks with 3\n  Dad shows Tc Td Th ? ? ?" in told
    assert "Scores: Me 0, Dad 40, Ann 17" in told and "Game 2 of a.gin (--game 1)" in told
    (game,) = cli.games("a.gin --hand 2")
    assert (game["scores_before"], game["hands"][0]["outcome"]) == ([0, 40, 0], "unknown")
    assert "scores 0, 40, 0\nboxes 0, 1, 0" in cli.text("replay a.gin --hand 2 --format record")
    assert len(cli.text("replay a.gin --game 1 --rows turns").splitlines()) == 2
    assert "They count from 0 to 1" in cli.refusal("replay a.gin --game 2")
    assert "A record has its own" in cli.refusal("replay a.gin --seed 1")
    assert "Cannot read b.gin" in cli.refusal("replay b.gin")


def test_the_screen_shows_only_the_cards_that_the_record_names(write):
    write("a.gin", TONIGHT)
    screen = replay_screen.screen_for("a.gin", None)
    pictures = []

    async def step_through():
        async with GinApp(screen).run_test(size=(80, 24)) as pilot:
            for key in [*["right"] * 9, "n", "right"]:
                lines = screen_lines(pilot.app)
                pictures.append("".join(part.text for line in lines for part in line))
                for holding in screen.scene.holdings.values():
                    assert all(card in TONIGHT for card in (*holding.loose, *screen.scene.pile))
                await pilot.press(key)

    asyncio.run(step_through())
    assert "knock with" not in pictures[0] and "cutthroat rules · knock with 9" in pictures[-1]
    for words in "Dad draws from the stock and discards ?.", "Dad scores 40.", "Ann scores 17.":
        assert any(words in picture for picture in pictures)
