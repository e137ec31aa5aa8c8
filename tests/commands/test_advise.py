"""`advise`, in positions whose answer is plain."""

import random
from pathlib import Path

import pytest
from support import solver

import gin_sim

NINE_MELDED = "As 2s 3s 9h 9d 9c Jc Qc Kc"
RECORDS = Path(__file__).parents[1] / "data/advice"
WILD_NINE = "'As 2s 3s 5d 6d 7d 9h Td 4c 2c Qc' --took '7h 8h' --top Ks --turn 5"


def advise(cli, line, samples=200):
    return cli.json(f"advise {line} --samples {samples} --seed 1")


@pytest.mark.parametrize("rules", ["cutthroat", "eaai", "straight"])
@pytest.mark.parametrize("loose", ["Ad", "Kd"])
def test_it_takes_a_card_that_gives_gin(cli, rules, loose):
    advice = advise(cli, f"'{NINE_MELDED} {loose}' --top 4s --turn 4 --rules {rules}")
    draw, discard = advice["draws"][0], advice["discards"][0]
    assert (draw["move"], draw["win_chance"]) == ("take 4s", 1)
    assert discard["move"] == f"discard {loose} and go gin"
    assert discard["points"] > 25


def test_it_says_first_if_it_has_taken_the_default_rules(cli):
    line = f"'{NINE_MELDED} Kd' --top 4s --turn 4"
    assert "--rules standard" in advise(cli, line, samples=20)["assumed"][0]
    assert "Cutthroat" not in str(advise(cli, f"{line} --rules club", samples=20)["assumed"])


def test_a_take_is_worth_what_its_forced_sequel_is(cli):
    advice = advise(cli, f"'{NINE_MELDED} Kd' --top 4s --turn 4")
    words = {"move": "", "reasons": [], "compared_with": ""}
    assert advice["draws"][0] | words == advice["discards"][0] | words


def test_it_gives_up_points_for_a_knock_that_wins_the_game(cli):
    line = "'3s 4s 5s 6h 7h 8h 8c 9c Tc 3d' --turn 6 --rules eaai"
    assert advise(cli, line)["knocks"][0]["move"] == "play on"
    knock, play_on = advise(cli, f"{line} --scores 99,99", samples=2000)["knocks"]
    assert (knock["move"], knock["game_chance"]) == ("knock", knock["win_chance"])
    assert knock["points"] < play_on["points"]


def test_a_late_knock_against_known_melds_is_a_sure_undercut(cli):
    theirs = "4d 5d 6d 3h 4h 5h Ts Js Qs Ac"
    advice = advise(cli, f"'{NINE_MELDED} 8c' --took '{theirs}' --turn 14")
    (knock,) = (move for move in advice["knocks"] if move["move"] == "knock")
    assert (knock["undercut_risk"], knock["points"]) == (1, 1 - 8)


def test_it_offers_every_legal_move_and_no_other(cli):
    chance = random.Random(1)
    for _ in range(4):
        hand = [
            *NINE_MELDED.split(),
            *chance.sample(sorted(solver.DECK - {*NINE_MELDED.split()}), 2),
        ]
        expected = set()
        for card in hand[:-1]:
            left = solver.deadwood({*hand} - {card})
            ends = [" and go gin"] if not left else [" and knock", " and play on"]
            expected |= {f"discard {card}{end}" for end in (ends if left <= 9 else [""])}
        advice = advise(cli, f"{' '.join(hand)} --taken {hand[-1]} --turn 5")
        assert {move["move"] for move in advice["discards"]} == expected


def test_unquoted_cards_go_to_their_option(cli):
    hand = f"{NINE_MELDED} 8c"
    quoted = advise(cli, f"'{hand}' --top Kd --took '5d 5h' --dead 'Kh Qs' --turn 6")
    assert advise(cli, f"{hand} --top Kd --took 5d 5h --dead=Kh Qs --turn 6") == quoted
    assert advise(cli, f"--top Kd --took 5d,5h {hand} --dead Kh --dead Qs --turn 6") == quoted


def test_it_repeats_with_a_seed_and_says_what_it_assumed(cli):
    line = "advise As 2s 5s 9h 9d 9c Jc Qc 4d 7h --top 8h --samples 200 --seed"
    assert cli.text(f"{line} 1") == cli.text(f"{line} 1") != cli.text(f"{line} 2")
    assert "Nobody has scored yet" in cli.text(f"{line} 1")


def test_the_default_opponent_is_master_by_the_same_path(cli):
    line = f"'{NINE_MELDED} 8d Ts' --turn 9 --took '5d 5h' --dead 'Kh Qs'"
    assert advise(cli, line) == advise(cli, f"{line} --against master")


def test_it_gives_reasons_and_the_likely_cards(cli):
    line = "'As 2s 3s Jc Qc Kc 4d 5d 2c 9h Td' --turn 6 --took '7h 8h' --against Dad=simple"
    advice = advise(cli, line)
    moves = {move["move"]: move for move in advice["discards"]}
    assert moves["discard 9h"]["taken_chance"] > 0.95
    assert any("2c is taken" in reason for reason in moves["discard 2c"]["reasons"])
    assert moves["discard Qc"]["reasons"][0].startswith("Throwing Qc breaks up Jc Qc Kc, and")
    assert (moves["discard Td"]["deadwood"], moves["discard Td"]["outs"]) == (
        20,
        ["Tc", "3d", "6d", "4s"],
    )
    held = advice["opponent_cards"]
    assert len(held) == 52 - 11 - 2 and sum(held.values()) == pytest.approx(8)
    assert next(iter(held)) == "6h"
    shown = " ".join(cli.text(f"advise {line} --samples 200 --seed 1").split())
    assert advice["discards"][0]["reasons"][0] in shown and "likely holds 6h" in shown


def test_the_best_move_is_explained_against_one_that_a_person_would_make(cli):
    best, *others = advise(cli, WILD_NINE, samples=2000)["discards"]
    assert best["compared_with"] == "discard 9h"
    assert "as it makes a meld with 7h 8h, which the opponent took" in best["reasons"][0]
    assert {move["compared_with"] for move in others if not move["contender"]} == {best["move"]}

    # With a knock in hand, the question is whether to knock, however close that is.
    best, *_ = advise(cli, f"'{NINE_MELDED} 2d 8c' --turn 4")["discards"]
    assert best["compared_with"].endswith("knock") != best["move"].endswith("knock")


def test_moves_that_dropped_out_early_are_named_without_figures(cli):
    moves = advise(cli, WILD_NINE)["discards"]
    shown = cli.text(f"advise {WILD_NINE} --samples 200 --seed 1")
    rows = [line.split()[1] for line in shown.splitlines() if line.startswith("  discard")]
    assert rows == [move["move"][-2:] for move in moves if not move["dropped"]]
    folded = shown.partition("Dropped out early: discard")[2].partition(".")[0]
    assert "6d" in folded
    assert folded.replace(",", "").split() == [
        move["move"][-2:] for move in moves if move["dropped"]
    ]


def test_it_names_the_card_that_would_let_you_knock(cli):
    take, _ = advise(cli, f"--record {RECORDS}/queen.gin --against greedy")["draws"]
    assert take["reasons"][0].startswith("Taking Qc and throwing ")
    assert "one card (Kc) would let you knock" in take["reasons"][1]


def test_no_reason_cites_a_past_that_was_invented(cli):
    advice = advise(cli, "As 2s 5s 9h 9d 9c Jc Qc 4d 7h --top 8h --turn 9")
    reasons = " ".join(reason for move in advice["discards"] for reason in move["reasons"])
    assert "could meld with the unseen" in reasons
    assert not any(
        word in reasons for word in ("dead,", "dead.", "dead:", "threw", "took", "passed")
    )


def test_it_assumes_nothing_that_the_record_denies(cli):
    assumed = advise(cli, f"--record {RECORDS}/waited.gin", samples=50)["assumed"]
    assert not any("passed up" in sentence for sentence in assumed)


def test_playing_on_with_no_draw_left_voids_the_hand(cli):
    line = "'4c 5c 6c 7c 9d 9h 9s 2d 2h As Kh' --stock 2 --rules standard"
    moves = advise(cli, line)["discards"]
    assert [move["move"] for move in moves if not move["voids"]] == ["discard Kh and knock"]
    assert not any("gin" in reason for move in moves for reason in move["reasons"])
    shown = cli.text(f"advise {line} --samples 200 --seed 1")
    assert "Playing on voids the hand" in shown and shown.count("\n  discard") == 2
    assert shown.partition("Too close to call")[2].partition("\n")[0].count("discard") <= 1


def test_why_not_prices_the_named_move_against_the_best(cli):
    advice = advise(cli, f"{WILD_NINE} --why-not 6d")
    asked = advice["why_not"]
    assert asked["move"] == "discard 6d"
    assert asked["reasons"][0].startswith("Throwing 6d breaks up 5d 6d 7d, and leaves")
    assert 0 < asked["behind_low"] < asked["behind"] < asked["behind_high"]
    shown = cli.text(f"advise {WILD_NINE} --why-not throw 6♦ --samples 200 --seed 1")
    assert f"Why not discard 6d? It is behind {advice['discards'][0]['move']} by" in shown

    best = advise(cli, f"'{NINE_MELDED} Kd' --top 4s --turn 4 --why-not take")["why_not"]
    assert (best["move"], best["behind"], best["behind_high"]) == ("take 4s", 0, 0)


def test_why_not_finds_the_best_line_that_fits():
    def named(cards, move):
        return gin_sim.advise(cards, top="2h", why_not=move, turn=4, samples=10)["why_not"]["move"]

    assert named(f"{NINE_MELDED} 8d", "9c") == "discard 9c"
    assert named(f"{NINE_MELDED} 8d Td", "Td and knock") == "discard Td and knock"
    with pytest.raises(gin_sim.BadInput, match="cannot knock after throwing Qc"):
        named(f"{NINE_MELDED} 8d Td", "Qc and knock")


def test_out_saves_a_page(cli):
    advice = advise(cli, f"{WILD_NINE} --out page", samples=100)
    assert Path(advice["report"]).samefile("page/report.html")
    assert "breaks up" in Path(advice["report"]).read_text("utf-8")


def test_a_sure_win_has_no_interval_and_no_rival(cli):
    line = f"'{NINE_MELDED} 4s 2d' --turn 4 --scores"
    gin, *others = advise(cli, f"{line} 74,0,0")["discards"]
    assert (gin["game_chance_low"], gin["game_chance"], gin["game_chance_high"]) == (1, 1, 1)
    assert gin["reasons"][0] == "Going gin wins the game, whatever the opponent holds."
    assert not any(move["contender"] for move in others)
    assert " 100% " in cli.text(f"advise {line} 74,0,0 --samples 50")
    # The opponent may hold one ace and nine melded cards, and 73 + 25 + 1 is not enough.
    assert advise(cli, f"{line} 73,0,0")["discards"][0]["game_chance_low"] < 1


@pytest.mark.slow
@pytest.mark.parametrize("against", [[], ["expert"]])
def test_a_knock_is_judged_alike_before_and_after_the_discard(against):
    def wins_hand(cards, question):
        moves = gin_sim.advise(cards, turn=6, against=against, samples=4000, seed=1)[question]
        return next(move["win_chance"] for move in moves if move["move"].endswith("play on"))

    after = wins_hand(f"{NINE_MELDED} 8d", "knocks")
    assert after == pytest.approx(wins_hand(f"{NINE_MELDED} 8d Kd", "discards"), abs=0.035)


@pytest.mark.parametrize("options", ["", "--against simple --objective points"])
def test_taking_a_card_is_worth_the_best_discard_after_it(cli, options):
    advice = advise(cli, f"As 2s 5s 9h 9d 9c Jc Qc 4d 7h --top 8h --turn 4 {options}")
    (take,) = (move for move in advice["draws"] if move["move"] == "take 8h")
    same = [key for key in take if key not in ("move", "contender", "reasons", "outs")]
    same = [key for key in same if "behind" not in key and key != "compared_with"]
    assert [take[key] for key in same] == pytest.approx(
        [advice["discards"][0][key] for key in same]
    )


SURE_KNOCK = f"'{NINE_MELDED} 2c' --took '4d 5d 6d 3h 4h 5h Ts Js 8c 7h' --turn 14"  # 35 - 2


def test_net_points_are_those_of_the_final_sheet(cli):
    line = f"{SURE_KNOCK} --rules club --scores 80,30,0 --boxes 3,1,0 --objective points"
    (knock,) = (move for move in advise(cli, line)["knocks"] if move["move"] == "knock")
    mine, theirs = 80 + 33 + 4 * 25 + 100 + 100, 30 + 25
    assert (knock["game_chance"], knock["net_points"]) == (1, 2 * mine - theirs - 100)
    doubled = advise(cli, f"{line} --rule shutout_doubles=true")["knocks"]
    assert [move["net_points"] for move in doubled if move["move"] == "knock"] == [
        2 * mine + (mine - 100) - theirs
    ]
    assert "net points" in cli.text(f"advise {line} --samples 50")


def test_it_ranks_by_the_objective(cli):
    line = "'3s 4s 5s 6h 7h 8h 8c 9c Tc 2d' --turn 7 --rules eaai --scores 99,99 --objective"
    wins, points = (advise(cli, f"{line} {goal}", 2000)["knocks"] for goal in ("wins", "points"))
    assert (wins[0]["move"], points[0]["move"]) == ("knock", "play on")
    for (best, other), key in ((wins, "game_chance"), (points, "net_points")):
        assert other["behind"] == pytest.approx(best[key] - other[key])
        assert other["behind_low"] < other["behind"] < other["behind_high"]


@pytest.mark.slow
def test_the_chance_after_a_sure_knock_is_what_odds_finds_at_that_table():
    advice = gin_sim.advise(
        f"{NINE_MELDED} 2c",
        took="4d 5d 6d 3h 4h 5h Ts Js 8c 7h",
        scores=(20, 10, 70),
        against=["expert:limit=0", "simple"],
        seed=1,
        samples=8000,
    )
    (knock,) = (move for move in advice["knocks"] if move["move"] == "knock")
    table = ["master", "expert:limit=0", "simple"]
    played = gin_sim.odds(table, (20 + 33, 10, 70), 0, 1, games=10_000, seed=1, workers=1)
    assert knock["game_chance"] == pytest.approx(played.summary["players"][0]["win_rate"], abs=0.02)
    assert advice["against"] == table[1:]
    assert "positions were like this one" in advice["warnings"][0]


def test_a_tie_goes_as_the_rule_says(cli):
    line = f"'{NINE_MELDED} 2c' --took '4d 5d 6d 3h 4h 5h Ts Js Qs 2d' --turn 14 --rule tie="
    risks = [
        move["undercut_risk"]
        for winner in ("defender", "knocker")
        for move in advise(cli, line + winner)["knocks"]
        if move["move"] == "knock"
    ]
    assert risks == [1, 0]


def test_an_ace_upcard_allows_what_the_rule_says(cli):
    line = f"'{NINE_MELDED} Ad' --turn 5 --rules oklahoma --upcard Ah"
    assert "cannot knock" in cli.refusal(f"advise {line}")
    assert len(advise(cli, f"{line} --rule ace_upcard=one")["knocks"]) == 2


def test_the_last_discard_is_taken_to_go_out_or_left_to_void_the_hand(cli):
    advice = advise(cli, f"'{NINE_MELDED} Kd' --top 2c --stock 2 --rule last_discard=true")
    points = {move["move"]: move["points"] for move in advice["draws"] + advice["discards"]}
    assert points["pass"] == points["discard Kd and play on"] == points["discard As"] == 0
    assert points["take 2c"] == points["discard Kd and knock"] > 0


@pytest.mark.parametrize("cards", ["4s Tc", "4s --top Tc"])
def test_a_big_gin_needs_no_discard(cli, cards):
    (move,) = advise(cli, f"{NINE_MELDED} {cards} --turn 4 --rule big_gin_bonus=200")["discards"]
    assert (move["move"], move["game_chance"]) == ("go big gin", 1)


@pytest.mark.slow
def test_a_knock_is_riskier_against_one_who_waits_for_gin(cli):
    def knock(opponent):
        advice = advise(cli, f"'{NINE_MELDED} 8c' --turn 7 --against {opponent}", samples=2000)
        assert not advice["warnings"]
        return next(move for move in advice["knocks"] if move["move"] == "knock")

    assert knock("simple:limit=0")["undercut_risk_low"] > 2 * knock("simple")["undercut_risk_high"]


def test_it_says_when_the_opponent_will_take_long(cli, monkeypatch):
    line = f"advise '{NINE_MELDED} 8c' --turn 5 --against Dad=simple --samples 50"
    monkeypatch.setattr("gin_sim.commands.advise.LONG_WAIT", 0)
    assert "Watching Dad play will take about 0 min" in cli(line).stderr


@pytest.mark.slow
def test_a_fault_in_the_opponents_file_is_shown_with_its_line(cli, write):
    write("mine.py", "def knock(view):\n    return 1 // (view.turn - 6) < 0\n")
    message = cli.failure(f"advise '{NINE_MELDED} 8c' --turn 5 --against mine.py --samples 50", 1)
    assert "mine.py failed in knock" in message and "view.turn - 6" in message


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--against simple --against simple --rules eaai", "room for 1 more"),
        ("--against simpel", "Did you mean 'simple'"),
        ("--against simple:limit=0..9", "Give one value"),
        ("--boxes 1,0", "--boxes needs 3 numbers"),
    ],
)
def test_bad_options_are_refused(cli, options, words):
    assert words in cli.refusal(f"advise '{NINE_MELDED} 8c' {options}")


def real_knocks(cli, games):
    """What a player who always knocks might recall of each knock, and the hand's record."""
    for game in cli.games(f"expert:judge=false expert expert --seed 1 --game 0..{games - 1}"):
        for hand in game["hands"]:
            seat, turns = game["seating"].index(0), hand["turns"]
            if hand["outcome"] in ("knock", "undercut") and turns[-1]["seat"] == seat:
                held = {*hand["first_cards" if hand["first"] == seat else "dealer_cards"]}
                took = set()
                for turn in turns:
                    if turn["seat"] == seat:
                        held = (held | {turn["drew"]}) - {turn["discard"]}
                    else:
                        took |= {turn["drew"]} if turn["from"] == "pile" else set()
                        took -= {turn["discard"]}
                turn = (len(turns) + 1) // 2
                yield f"{' '.join(held)} --took '{' '.join(took)}' --turn {turn}", hand


@pytest.mark.slow
def test_it_foresees_real_knocks_with_the_discards_forgotten(cli):
    errors = []
    for number, (line, hand) in enumerate(real_knocks(cli, 16)):
        moves = cli.json(f"advise {line} --samples 50 --seed {number}")["knocks"]
        (knock,) = (move for move in moves if move["move"] == "knock")
        errors.append(knock["points"] - hand["points"] * (1 if hand["outcome"] == "knock" else -1))
    assert len(errors) > 30
    assert abs(sum(errors) / len(errors)) < 4
