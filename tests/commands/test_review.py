"""`review` judges by what the player knew, adds up, and keeps names as text."""

import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from support.records import as_seen_by, record_of

import gin_sim
from gin_sim.matches import reviewer
from gin_sim.matches.visit import Visit
from gin_sim.reports.review import GRADES
from gin_sim.simulator.methods.advice import grades
from gin_sim.simulator.methods.advice.discount import discounted, for_a_stranger
from gin_sim.simulator.methods.advice.reviews import Verdict
from gin_sim.simulator.methods.advice.short_rankings import obvious_moves, short_ranking
from gin_sim.simulator.methods.advice.verdicts import (
    Judgement,
    Mistake,
    Outlook,
    PricedMove,
    ShortRanking,
)

TESTS = Path(__file__).parents[1]
NAME = "<img src=x onerror=alert(1)>[b]\x1b[2J張"
BLUNDER = f"""
    players {NAME}, Dad
    Dad deals to {NAME}
    {NAME} holds As 2s 3s 9h 9d 9c Jc Qc Kc 8d
    {NAME} draws 4s, discards 9h
    Dad takes 9h, discards 2c
    """
SOUND = """
    players Me, Dad
    Dad deals to Me
    Me holds As 2s 3s 9h 9d 9c Jc Qc Kc 8d
    Me draws 4s, discards 8d and goes gin
    Me scores 60
    """


@pytest.mark.slow
def test_the_hidden_cards_change_no_verdict(write):
    text = record_of(
        ["Me=random", "Dad=simple", "Ann=eaai"], rules="club", rule="target=30", seed=2
    )
    whole, seen = (
        gin_sim.review(write("a.gin", each), against="master", samples=50)
        for each in (text, as_seen_by("Me", text))
    )
    assert whole == seen and len(whole["leaks"]) > 1
    prices = [mistake["price"] for mistake in whole["mistakes"]]
    assert prices == sorted(prices, reverse=True)
    assert whole["cost"] == pytest.approx(sum(prices))
    assert whole["cost"] == pytest.approx(sum(leak["cost"] for leak in whole["leaks"]))


def test_throwing_gin_away_is_a_blunder_and_going_gin_is_faultless(write):
    found = gin_sim.review(write("a.gin", BLUNDER), samples=100, objective="points")
    (mistake,) = found["mistakes"]
    assert (mistake["kind"], mistake["size"], found["grade"]) == (
        "a missed gin",
        "blunder",
        "beginner",
    )
    assert (mistake["move"], mistake["better"]) == ("discard 9h", "discard 8d and go gin")
    assert (mistake["game"], mistake["hand"], mistake["turn"], mistake["drawn"]) == (1, 1, 1, "4s")
    found = gin_sim.review(write("b.gin", SOUND), samples=100)
    assert (found["cost"], found["grade"], found["decisions"]) == (0, "master", 1)


def test_against_a_stranger_a_price_is_cut_by_a_fifth_and_still_holds_that_against_master(write):
    record = write("a.gin", BLUNDER)
    unnamed, named = (gin_sim.review(record, against=each, samples=100) for each in ((), "master"))
    (cut,), (whole,) = unnamed["mistakes"], named["mistakes"]
    assert cut["price"] == pytest.approx(0.8 * whole["price"]) == unnamed["cost"]
    assert cut["high"] == whole["high"]
    assert cut["low"] + cut["high"] == pytest.approx(2 * cut["price"])
    assert (cut["size"], unnamed["error_rate"]) == (whole["size"], named["error_rate"])


def test_against_a_stranger_the_ranking_beside_a_mistake_is_cut_with_it():
    moves = [PricedMove(0, "play on", 0, 0, 0), PricedMove(1, "knock", behind=5, low=4, high=6)]
    mistake = Mistake("knock", "play on", worth=0, price=5, low=4, high=6)
    cut = for_a_stranger(Judgement(Outlook(0.5, 20), mistake, ShortRanking(moves)))
    best, knock = cut.ranking.moves
    assert (best.behind, best.low, best.high) == (0, 0, 0)
    assert (knock.behind, knock.low, knock.high) == (4, 2, 6)
    assert (cut.mistake.price, cut.mistake.low, cut.mistake.high) == (4, 2, 6)


@pytest.mark.parametrize(("margin", "is_marked"), [(0.5, True), (0.7, False)])
def test_against_a_stranger_a_slip_is_marked_only_if_it_is_still_clear(margin, is_marked):
    slip = Mistake("knock", "play on", worth=0, price=1, low=1 - margin, high=1 + margin)
    assert bool(discounted(slip)) == is_marked


def test_a_folder_is_taken_in_the_order_of_its_numbers_and_one_player_is_judged(cli, write):
    write("games/10.GIN", BLUNDER.replace(NAME, "me"))
    write("games/9.gin.txt", SOUND)
    write("games/._9.gin", "\0")
    write("games/more/a.gin", SOUND.replace("Me", "Ann"))
    assert "different players: me and Ann" in cli.refusal("review games")
    found = cli.json("review games games/9.gin.txt --player ME --samples 50")
    assert [game["cost"] > 0 for game in found["by_game"]] == [False, True]
    assert found["cost"] == pytest.approx(found["mistakes"][0]["price"] / 2)
    assert found["trend"]["verdict"] == "too few" and "'ME' is not one" in found["warnings"][0]
    assert "The trend" in Path(found["report"]).read_text("utf-8")
    assert "no move that Dad made with known" in cli.refusal("review games --player Dad")
    assert "Did you mean 'simple'" in cli.refusal("review games/10.GIN --against simpel")


def test_whatever_may_be_a_game_in_a_folder_is_judged_or_named(write):
    for name in "1.gin", "2.txt", "3.rec", ".4.gin", ".old/5.gin", "web/6.gin":
        write(f"games/{name}", SOUND)
    write("games/slip.txt", SOUND.replace("4s", "As"))
    write("games/notes.txt", "The players were tired.")
    write("games/model.gin", "train.steps = 100")
    write("games/game.json", '{"format": 1, "level": 3}')
    write("games/web/game.json", "[1, 2")
    Path("games/wide.gin").write_text(SOUND, "utf-16")
    for name in "ours.toml", ".git/config", "._1.gin", "report.html":
        write(f"games/{name}", "target = 125")
    found = gin_sim.review("games", samples=50)
    assert [Path(game["source"]).name for game in found["by_game"]] == ["1.gin", "2.txt", "6.gin"]
    warned = " ".join(found["warnings"]).replace("\\", "/")
    named = "3.rec .4.gin .old notes.txt model.gin wide.gin games/game.json web/game.json"
    assert [name for name in named.split() if name not in warned] == []
    assert "slip.txt, line 4: As is already" in warned
    assert [name for name in ("ours", ".git", "._1", "report") if name in warned] == []


def test_a_slip_in_a_record_stops_the_review_of_its_folder_and_so_does_having_no_game(cli, write):
    write("games/game.json", "{}")
    assert "game.json is not a game that" in cli.refusal("review games")
    write("games/2.txt", SOUND.replace("4s", "As"))
    assert "2.txt, line 4: As is already" in cli.refusal("review games")
    write("games/1.gin", SOUND)
    assert "2.txt, line 4: As is already" in cli.refusal("review games games/2.txt")
    write("games/3.gin", SOUND.replace("4s", "As"))
    assert "3.gin, line 4: As is already" in cli.refusal("review games")


@pytest.mark.slow
def test_records_beside_a_saved_game_are_judged_and_its_own_copy_is_not(write):
    shutil.copytree(TESTS / "saved" / "play-2", "game")
    write("game/mine.gin", SOUND)
    write("game/more/game.gin", SOUND)
    found = gin_sim.review("game", samples=20)
    sources = [Path(game["source"]).as_posix() for game in found["by_game"]]
    assert sources == ["game", "game/mine.gin", "game/more/game.gin"]
    assert found["warnings"] == []


@pytest.mark.posix
def test_a_link_that_is_not_followed_is_named(write):
    write("games/1.gin", SOUND)
    Path("games/loop").symlink_to(".")
    Path("games/2.gin").symlink_to("gone")
    (warning,) = gin_sim.review("games", samples=50)["warnings"]
    assert warning.startswith("Not read: games/2.gin and games/loop.")


def test_a_game_that_has_only_its_heading_is_named(write):
    found = gin_sim.review(write("a.gin", SOUND + "game 2\nrule target=20"), samples=50)
    assert found["games"] == 1
    assert found["warnings"] == ["The last game in a.gin has no hand yet."]


def test_a_mistaken_discard_that_knocks_is_called_a_knock(write):
    text = SOUND.replace("discards 8d and goes gin", "discards 4s and knocks")
    found = gin_sim.review(write("a.gin", text.replace("60", "20")), samples=50)
    (mistake,) = (mistake for mistake in found["mistakes"] if mistake["decision"] == 0)
    assert (mistake["move"], mistake["better"]) == ("discard 4s and knock", "discard 8d and go gin")


def test_a_discard_that_was_priced_with_the_other_answer_to_the_knock_says_so():
    def caveats(played, priced_as):
        ranking = ShortRanking([PricedMove(7, f"discard 8c{priced_as}", 0, 0, 0)])
        judgement = Judgement(Outlook(0.5, 0.2), None, ranking)
        return " ".join(Verdict(None, 7, f"discard 8c{played}", judgement).caveats)

    assert "as if you had played on" in caveats(" and knock", priced_as=" and play on")
    assert "as if you had knocked" in caveats("", priced_as=" and knock")
    assert caveats("", " and play on") == caveats(" and knock", " and knock") == ""


@pytest.mark.parametrize(
    ("hand", "obvious"),
    [
        ("As 2s 3s 9h 9d 9c Kh Ks Jd 4c 6c", "Ks Jd"),  # a pair of kings, and a lone jack
        ("As 2s 3s 9h 9d 9c Kh Qs 7d 4c 6c", "Kh"),  # the highest card is a lone one
        ("As 2s 3s 9h 9d 9c Kh Ks Qs 4c 6c", "Ks"),  # no card is lone
    ],
)
def test_the_obvious_discards_are_the_highest_card_and_the_highest_lone_one(hand, obvious):
    moves = obvious_moves(gin_sim.position(hand))
    assert {gin_sim.card_name(move) for move in moves} == set(obvious.split())


def test_it_is_not_obvious_to_take_a_card_that_melds_by_breaking_two_melds():
    hand = "Qc Qd Qs Kc Kh Ks 4h 8c 8h 9h"
    assert obvious_moves(gin_sim.position(hand, top="Js")) == {0}
    assert obvious_moves(gin_sim.position(hand, top="8s")) == {1}


def test_a_move_is_hard_to_find_only_if_every_obvious_one_is_clearly_worse():
    view = gin_sim.position("As 2s 3s 9h 9d 9c Kh Ks Jd 4c 6c")

    def obvious(**lags):
        moves = []
        for card, lag in lags.items():
            figures = dict.fromkeys(["behind", "behind_low", "behind_high"], lag)
            figures |= {"move": card, "contender": not lag, "dropped": False, "reasons": []}
            line = SimpleNamespace(moves=[gin_sim.card(card)])
            moves.append(SimpleNamespace(line=line, figures=figures))
        ranking = SimpleNamespace(moves=moves, outlook=Outlook(0.5, stake=0.2), doubt="")
        return short_ranking(view, ranking).obvious

    assert obvious(Kh=0, Jd=0.02, Ks=0.03) == "Jd"
    assert obvious(Jd=0, Ks=0.03) == obvious(Kh=0, Jd=0.0001, Ks=0.03) == ""


def test_credit_is_given_for_a_good_move_only_if_it_was_hard_to_find(cli, write, monkeypatch):
    def finds(thrown, is_hard):
        worth = {"2s": 0, "As": 0.001, "Kc": 0.05, "8d": 0.06}
        moves = [
            PricedMove(gin_sim.card(card), f"discard {card}", lag, lag, lag, contender=lag < 0.01)
            for card, lag in worth.items()
        ]
        judgement = Judgement(
            Outlook(0.5, 0.2), None, ShortRanking(moves, "discard 8d" if is_hard else "")
        )
        monkeypatch.setattr(reviewer.Reviewer, "judgement", lambda *_: judgement)
        held = "Me holds As 2s 5s 9h 9d 4c Jc Qc Kc 8d"
        write("a.gin", f"players Me, Dad\nDad deals to Me\n{held}\nMe draws 3h, discards {thrown}")
        return [(find["move"], find["obvious"]) for find in gin_sim.review("a.gin")["finds"]]

    assert finds("As", is_hard=False) == finds("Kc", is_hard=True) == []
    assert finds("As", is_hard=True) == [("discard As", "discard 8d")]
    assert "1 good move was hard to find." in cli.text("review a.gin --out page")
    assert 'class="puzzle find"' in Path("page/report.html").read_text("utf-8")


def test_a_doubtful_guess_is_shown_with_its_mistake(cli, write):
    write("a.gin", BLUNDER)  # so few deals leave the judge few turns to have watched
    found = cli.json("review a.gin --samples 20")
    (doubt,) = found["mistakes"][0]["doubts"]
    assert "may be off" in doubt and found["warnings"][0].startswith("The price of 1 mistake")
    assert doubt in Path(found["report"]).read_text("utf-8")


def test_the_error_rate_as_worked_on_paper():
    def verdict(stake, price):
        return Outlook(0.5, stake), price and Mistake("a", "b", 0.5, price, price, price)

    # 2% of one stake, nothing, and two that count for a tenth each.
    verdicts = [verdict(0.5, 0.01), verdict(0.2, None), verdict(0.2, 0.15), verdict(0, 0.01)]
    assert grades.error_rate(verdicts) == pytest.approx(0.22 / 4)


def test_the_page_lists_the_grades_that_are_given():
    assert list(reversed(GRADES)) == list(grades.GRADES)


def test_a_trend_is_named_only_when_it_is_clear():
    chance, decisions = np.random.default_rng(1), np.full(12, 10)
    verdicts = [
        [grades.trend(chance.gamma(6, size / 6), decisions)["verdict"] for _ in range(200)]
        for size in (np.ones(12), np.repeat([4.0, 1], 6), np.repeat([1, 4.0], 6))
    ]
    assert verdicts[0].count("unclear") >= 190
    assert verdicts[1].count("better") > 180 and verdicts[2].count("worse") > 180


@pytest.mark.slow
def test_a_game_that_release_1_1_saved_is_reviewed_and_left_as_it_was(cli):
    shutil.copytree(TESTS / "saved" / "play-1", "game")
    found = cli.json("review game --samples 30 --no-save")
    assert (found["player"], found["decisions"], found["report"]) == ("You", 39, None)
    assert found["by_game"][0]["scores"] == {"You": 0, "Dad": 421, "expert": 142}
    # So few deals show only the plainest mistakes. The worst that 1.1.0 had marked is among them.
    marked = filter(None, json.loads(Path("game/game.json").read_text())["verdicts"].values())
    worst = max(marked, key=lambda it: it["price"])
    assert worst["move"] in {it["move"] for it in found["mistakes"] if it["kind"]}
    assert [path.name for path in Path("game").iterdir()] == ["game.json"]


@pytest.mark.slow
def test_play_and_review_give_the_same_verdicts_and_the_record_keeps_the_secrets(
    wait_until, monkeypatch
):
    with Visit("master", seed=5, out="game") as visit:
        match, coach = visit._sit_down()
        for _ in range(3):
            match.let_others_play(0)
            match.answer(match.legal_moves()[-1])
        match.let_others_play(0)
        coach.wake()
        wait_until(lambda: not coach.unjudged())
    played, keys = visit.result(), ("move", "better", "price", "kind")
    assert Path("game/game.gin").read_text().count("holds") == 1 and match.hand == 0
    assert gin_sim.position(record="game/game.gin").hand == match.view().hand
    afresh = gin_sim.review("game/game.gin", against="master")  # A record names no strategy.
    monkeypatch.setattr(reviewer.Reviewer, "judgement", None)  # so these are the saved verdicts
    for found in afresh, gin_sim.review("game"):
        told = [[[it[key] for key in keys] for it in each["mistakes"]] for each in (found, played)]
        assert told[0] == told[1] != []
        assert (found["grade"], found["cost"]) == (played["grade"], pytest.approx(played["cost"]))


def test_names_stay_text_in_the_terminal(cli, write):
    write("a.gin", BLUNDER)
    printed = cli.text("review a.gin --samples 50")
    assert r"[b]\x1b[2J張's grade" in printed and "\x1b" not in printed
    write("a.gin", BLUNDER + f"{NAME} discards 8d")
    assert r"\x1b[2J張 has not drawn" in cli.refusal("review a.gin")
