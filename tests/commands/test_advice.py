"""`advise`, in positions whose answer is plain."""

import random

import pytest
from support import solver

NINE_MELDED = "As 2s 3s 9h 9d 9c Jc Qc Kc"


def advise(cli, line):
    return cli.json(f"advise {line} --samples 200 --seed 1")


@pytest.mark.parametrize("rules", ["cutthroat", "eaai", "straight"])
@pytest.mark.parametrize("loose", ["Ad", "Kd"])
def test_it_takes_a_card_that_gives_gin(cli, rules, loose):
    advice = advise(cli, f"'{NINE_MELDED} {loose}' --top 4s --turn 4 --rules {rules}")
    draw, discard = advice["draws"][0], advice["discards"][0]
    assert (draw["move"], draw["win_chance"]) == ("take 4s", 1)
    assert discard["move"] == f"discard {loose} and go gin"
    assert discard["points"] > 25


def test_a_take_is_worth_what_its_forced_sequel_is(cli):
    advice = advise(cli, f"'{NINE_MELDED} Kd' --top 4s --turn 4")
    assert advice["draws"][0] | {"move": ""} == pytest.approx(advice["discards"][0] | {"move": ""})


def test_it_gives_up_points_for_a_knock_that_wins_the_game(cli):
    line = "'3s 4s 5s 6h 7h 8h 8c 9c Tc 2d' --turn 8 --rules eaai"
    assert advise(cli, line)["knocks"][0]["move"] == "play on"
    knock, play_on = advise(cli, f"{line} --scores 99,99")["knocks"]
    assert (knock["move"], knock["game_chance"]) == ("knock", knock["win_chance"])
    assert knock["points"] < play_on["points"]


def test_a_late_knock_against_known_melds_is_a_sure_undercut(cli):
    theirs = "4d 5d 6d 3h 4h 5h Ts Js Qs Ac"
    advice = advise(cli, f"'{NINE_MELDED} 8c' --took '{theirs}' --turn 14")
    (knock,) = (move for move in advice["knocks"] if move["move"] == "knock")
    assert (knock["undercut_risk"], knock["points"]) == (1, 1 - 8)


def test_it_offers_every_legal_move_and_no_other(cli):
    chance = random.Random(1)
    for _ in range(8):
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


def test_it_foresees_real_knocks_with_the_discards_forgotten(cli):
    errors = []
    for number, (line, hand) in enumerate(real_knocks(cli, 20)):
        moves = cli.json(f"advise {line} --samples 50 --seed {number}")["knocks"]
        (knock,) = (move for move in moves if move["move"] == "knock")
        errors.append(knock["points"] - hand["points"] * (1 if hand["outcome"] == "knock" else -1))
    assert len(errors) > 40
    assert abs(sum(errors) / len(errors)) < 4
