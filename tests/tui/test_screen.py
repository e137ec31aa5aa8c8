"""The table on screen, driven by keys and the mouse as a player would."""

import asyncio
import functools
import json
import math
import random
import shutil
import threading
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from support import referee
from textual.events import Click, MouseUp

import gin_sim
from gin_sim.matches import coach
from gin_sim.matches.visit import Visit
from gin_sim.simulator.job.rulebook import PRESETS, preset
from gin_sim.tui import replay_screen, table_screen
from gin_sim.tui.app import GinApp
from gin_sim.tui.play_screen import PlayScreen
from scripts.screenshot import make_move, screen_lines, until

SAVED = Path(__file__).parents[1] / "saved" / "play-1"
SUITS = str.maketrans("cdhs", "♣♦♥♠")


def drives(test):
    """Runs a test that is a coroutine."""

    def run(*args, **kwargs):
        asyncio.run(asyncio.wait_for(test(*args, **kwargs), 900))  # only so that a hang fails

    return functools.wraps(test)(run)


@pytest.fixture
def no_coach(monkeypatch):
    """One that never gets anywhere, as in the first compile."""
    monkeypatch.setattr(coach, "_load_the_showdown", threading.Event().wait)


@pytest.fixture(autouse=True)
def quick_clicks_count(monkeypatch):
    monkeypatch.setattr(table_screen, "DOUBLE_CLICK_SECONDS", 0)


@asynccontextmanager
async def sitting(against="simple", size=(80, 24), **options):
    with Visit(against, **options) as visit:
        screen = PlayScreen(visit)
        app = GinApp(screen)
        async with app.run_test(size=size) as pilot:
            await until(pilot, lambda: not screen.is_busy or app.failure)
            pilot.visit, pilot.table = visit, screen
            yield pilot


def text(pilot):
    return "\n".join("".join(part.text for part in line) for line in screen_lines(pilot.app))


def shown(card):
    return card[0].replace("T", "10") + card[1].translate(SUITS)


def place_of(pilot, **meta):
    """Where the screen has a card, a key or a row to click on."""
    for y, line in enumerate(screen_lines(pilot.app)):
        x = 0
        for part in line:
            if part.style and meta.items() <= part.style.meta.items():
                return x, y
            x += part.cell_length
    raise LookupError(meta)


async def press(pilot, key):
    await pilot.press(key)
    await until(pilot, lambda: not pilot.table.is_busy or pilot.app.failure)


async def click(pilot, **meta):
    await pilot.click(offset=place_of(pilot, **meta))
    await until(pilot, lambda: not pilot.table.is_busy)


async def play_hand(pilot, spec="simple"):
    while decision := pilot.table.decision:
        move = gin_sim.ask(spec, decision.view)
        if pilot.table.chosen and move != gin_sim.card(pilot.table.chosen):
            await click(pilot, card=gin_sim.card_name(move))
        else:
            await make_move(pilot, pilot.table, move)
    if not pilot.table.scene.ending:
        await press(pilot, "enter")


def quick_and_slow(first, *others):
    return [first, *(pytest.param(other, marks=pytest.mark.slow) for other in others)]


@pytest.mark.parametrize("rules", quick_and_slow(*PRESETS))
@drives
async def test_a_whole_game_is_the_one_that_replay_tells(no_coach, rules):
    options = {"rules": rules, "rule": {"target": 25}, "seed": 2}
    async with sitting("eaai", **options) as pilot:
        while True:
            await play_hand(pilot)
            assert f"= {pilot.table.scene.ending.points}." in text(pilot) or "void" in text(pilot)
            if "the game." in text(pilot):
                break
            await press(pilot, "n")
    played = pilot.visit.result()
    referee.check_game(played["game"], played["rules"])
    specs = ["simple", "eaai", "eaai"][: played["rules"]["players"]]
    (told,) = gin_sim.replay(specs, seating="cut", **options)
    assert played["game"] | {"players": told["players"]} == told


@pytest.mark.slow
@drives
async def test_keys_and_clicks_at_random_break_nothing(no_coach):
    chance = random.Random(1)
    keys = [*"dttpkhrgswnxDT", "left", "right", "up", "down", "enter", "enter", "space", "escape"]
    async with sitting(seed=3, rules="club", rule={"target": 1}) as pilot:
        for _ in range(60):
            if chance.random() < 0.2:
                spot = chance.randrange(60), chance.randrange(23)  # above the key that quits
                await pilot.click(offset=spot)
            await pilot.press(chance.choice(keys))
        await until(pilot, lambda: not pilot.table.is_busy)
        assert len(pilot.table.sitting.match.saved.moves) > 5
    async with sitting(pilot.visit.result()["folder"]) as again:
        assert again.table.sitting.match.transcript() == pilot.table.sitting.match.transcript()


@drives
async def test_only_legal_moves_are_offered(no_coach):
    async with sitting(seed=5) as pilot:
        top = pilot.table.scene.pile[-1]
        assert f"Take {shown(top)}" in text(pilot) and "Knock" not in text(pilot)
        for key in ("k", "p", "enter"):
            await press(pilot, key)
        await click(pilot, key="t")
        moves = list(pilot.table.sitting.match.saved.moves)
        await click(pilot, card=top)
        offered = set()
        for _ in range(11):
            await press(pilot, "right")
            offered.add(gin_sim.card(pilot.table.chosen))
        assert offered == set(pilot.table.sitting.match.legal_moves())
        assert pilot.table.sitting.match.saved.moves == moves


@drives
async def test_no_move_is_made_by_a_double_click_a_drag_or_another_button(no_coach, monkeypatch):
    monkeypatch.setattr(table_screen, "DOUBLE_CLICK_SECONDS", math.inf)
    async with sitting(seed=5) as pilot:
        moves, spot = (
            pilot.table.sitting.match.saved.moves,
            (22, 22),
        )  # on Draw, and then on Discard
        before = len(moves)
        for button in 3, 1:
            await pilot.click(offset=spot, button=button)
            await until(pilot, lambda: not pilot.table.is_busy)
            assert len(moves) == before + (button == 1)
        assert pilot.app.screen.get_style_at(spot[0] - 1, 22).meta["key"] == "enter"
        await pilot.click(offset=(spot[0] - 1, 22))
        one, other = (place_of(pilot, card=card) for card in pilot.table._discards()[::10])
        await pilot.mouse_down(offset=one)
        await pilot._post_mouse_events([MouseUp, Click], offset=other)
        await until(pilot, lambda: not pilot.table.is_busy)
        assert len(moves) == before + 1


@drives
async def test_a_mistake_can_be_tried_again_before_its_answer_is_shown(monkeypatch):
    monkeypatch.setattr(coach, "ADVICE_SAMPLES", 200)
    async with sitting(seed=16) as pilot:
        await press(pilot, "d")
        melded = pilot.table.scene.holdings[pilot.table.sitting.match.you].melds[0][1]
        await click(pilot, card=melded)
        await until(pilot, lambda: not pilot.table.sitting.coach.unjudged())
        (_, mistake), moves = (
            pilot.table.sitting.coach.mistakes()[0],
            list(pilot.table.sitting.match.saved.moves),
        )
        better = mistake.better.split()[1]
        await pilot.press("r")
        assert "Try again" in text(pilot) and "grade: " in text(pilot)
        assert mistake.kind not in text(pilot) and "best" not in text(pilot)
        await click(pilot, card=better)
        await until(pilot, lambda: "Right: your second try" in text(pilot))
        assert f": {mistake.kind}." in text(pilot) and "breaks up" in text(pilot)
        assert pilot.table.sitting.match.saved.moves == moves


@drives
async def test_you_can_quit_and_go_on_against_a_file_with_a_memory(no_coach, write, monkeypatch):
    write(
        "counts.py",
        """
        COMPILE = False

        def draw(view):
            view.memory[0] += 1
            return view.memory[0] % 4 == 0

        def after_hand(view):
            view.memory[0] += 2
        """,
    )
    options = {"rules": "eaai", "seed": 4}
    async with sitting("Ann=counts.py", out="game", **options) as pilot:
        await play_hand(pilot)
        await press(pilot, "n")
        await make_move(pilot, pilot.table, gin_sim.ask("simple", pilot.table.decision.view))
        before = text(pilot)
        async with sitting("game") as other:
            assert "Another gin-sim" in str(other.app.failure)
        await pilot.press("ctrl+c")
    assert isinstance(pilot.app.failure, KeyboardInterrupt)

    (told,) = gin_sim.replay(["simple", "counts.py"], seating="cut", **options)
    monkeypatch.chdir("game")
    async with sitting("./") as pilot:
        assert text(pilot) == before
        await play_hand(pilot)
    assert pilot.visit.result()["game"]["hands"] == told["hands"][:2]


@drives
async def test_an_opponent_that_fails_ends_the_visit_and_loses_nothing(no_coach, write):
    write("bad.py", "COMPILE = False\ndef draw(view):\n    return 1 // 0\n")
    async with sitting("bad.py", seed=5, out="game") as pilot:
        while not pilot.app.failure:
            await press(pilot, "enter" if pilot.table.chosen else "d")
    assert "failed in draw" in str(pilot.app.failure) and "1 // 0" in str(pilot.app.failure)
    assert (
        json.loads(Path("game/game.json").read_text())["moves"]
        == pilot.table.sitting.match.saved.moves
    )


@drives
async def test_names_stay_text_and_fit_at_any_size(no_coach, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with sitting(["[b]\x1b7h[/]=simple", "張" * 30 + "=simple"], (120, 40), seed=5) as pilot:
        await pilot.resize_terminal(80, 24)
        await pilot.pause()
        lines = text(pilot).splitlines()
        assert r"[b]\x1b7h[/]" in text(pilot) and "張張張張張張 …" in text(pilot)
        assert "Hand 1" in lines[0] and "Save and quit" in lines[23]


@drives
async def test_a_saved_game_opens_with_its_review(no_coach):
    shutil.copytree(SAVED, "game")
    async with sitting("game") as pilot:
        # Under that release's club rules, each pair settles the difference of 421, 142 and 0.
        for payment in "expert pays Dad 279.", "You pay Dad 421.", "You pay expert 142.":
            assert payment in " ".join(line.plain for line in pilot.table.panel(9).lines)
        played = pilot.visit.result()
        await press(pilot, "r")
        assert f"{len(played['mistakes'])} mistakes in the game" in text(pilot)
        await click(pilot, row=1)
        await pilot.press("a")
        second = played["mistakes"][1]
        assert f"Hand {second['hand']}" in text(pilot) and f"{second['worth']:.1%}" in text(pilot)
        await pilot.press("escape", "w")
        assert "▒▒▒▌▐▒▒▒" not in text(pilot)
    referee.check_game(played["game"], preset("club"))
    assert (played["game"]["final_scores"], played["unreviewed"]) == ([421, 142, 0], 0)


@drives
async def test_watching_one_hand_shows_its_number_and_its_scores():
    specs, options = ["simple", "eaai", "eaai"], {"seed": 1, "rules": "club"}
    app = GinApp(screen := replay_screen.screen_for(specs, "3", hand="2", **options))
    game = gin_sim.replay(specs, 3, **options)[0]
    async with app.run_test(size=(80, 24)) as pilot:
        assert "Game 3, hand 2, step 1" in text(pilot) and "Hand 1" not in text(pilot)
        await pilot.press("down")
        assert sum(screen.scene.scores) == sum(hand["points"] for hand in game["hands"][:2])
        assert screen.scene.ending.final_scores is None


@drives
async def test_watching_goes_forwards_and_back_with_every_card_shown():
    specs, options = ["Dad=simple", "eaai", "eaai"], {"seed": 1, "rules": "club"}
    app = GinApp(screen := replay_screen.screen_for(specs, "3..4", **options))
    game = gin_sim.replay(specs, 3, **options)[0]
    async with app.run_test(size=(80, 24)) as pilot:
        start = text(pilot)
        assert "▒▒▒▌▐▒▒▒" not in start and "Game 3, hand 1" in start
        await pilot.press("left", "right", "right", "right", "up")
        assert text(pilot) == start
        await pilot.press("down")
        ending = text(pilot)
        assert f"= {game['hands'][0]['points']}." in ending
        await pilot.press("right", "left")
        assert text(pilot) == ending
        await pilot.press(*["down"] * 2 * len(game["hands"]))
        assert all(str(score) in text(pilot) for score in game["final_scores"])
        await pilot.press("n")
        assert "Game 4, hand 1" in text(pilot) and not screen.scene.turns


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("play simple", "needs a terminal"),
        ("replay simple simple simple --seed 1 --watch", "needs a terminal"),
        ("replay simple simple simple --seed 1 --watch --format csv", "prints nothing"),
        ("play simpel", "Did you mean 'simple'"),
        ("play simple:limit=0..9", "Give one value"),
        ("play simple simple --rules eaai", "room for 1 more"),
        ("play runs/none", "holds no saved game"),
        ("play game --seed 1", "has its own seed"),
        ("play simple --out game", "holds a game that you played"),
        ("resume game", "Open it with `gin-sim play`"),
    ],
)
def test_refusals(cli, line, words):
    shutil.copytree(SAVED, "game")
    assert words in cli.refusal(line)
    assert not Path("runs").exists()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"format": 4}, "newer format"),
        ({"engine": 0}, "behaviour has changed"),
        ({"seed": -1}, "is damaged"),
        ({"opponents": []}, "is damaged"),
        ({"moves": [63]}, "Move 0 is not legal"),
        ({"rules": {"target": 0}}, "is damaged"),
    ],
)
def test_a_saved_game_that_cannot_be_right_is_refused(write, change, words):
    write("game/game.json", json.dumps(json.loads((SAVED / "game.json").read_text()) | change))
    with pytest.raises(gin_sim.BadInput, match=words):
        replay_screen.screen_for("game", None)
