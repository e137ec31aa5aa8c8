"""Every option, in a hand or a game that was worked out on paper."""

import pytest
from support.scripts import play, score_sheet

from gin_sim.simulator.engine.hand import IllegalDiscard

NINE_MELDED = "As 2s 3s 9h 9d 9c Jc Qc Kc"
TEN_LEFT = "4d 5d 6d 3h 4h 5h Ts Js Qs Kh"  # lays nothing off on NINE_MELDED
TWO_LEFT = "4d 5d 6d 3h 4h 5h Ts Js Qs 2c"
OFFER = {"opening": "offer"}


def test_a_knock_wins_the_difference():
    assert play(f"{NINE_MELDED} 8c", TEN_LEFT, "Kd", "Kd knock").result == ("knock", 0, 10 - 8)


@pytest.mark.parametrize(
    ("limit", "asked"), [(8, (0, "knock")), (7, (1, "draw")), (0, (1, "draw"))]
)
def test_knock_limit_at_the_limit_and_one_over(limit, asked):
    assert play(f"{NINE_MELDED} 8c", TEN_LEFT, "Kd", "Kd", knock_limit=limit).asked == asked


def test_ten_may_knock_at_the_club_but_not_in_cutthroat():
    hand = f"{NINE_MELDED} Qd"
    assert play(hand, TEN_LEFT, "Kd", "Kd").asked == (1, "draw")
    assert play(hand, TEN_LEFT, "Kd", "leave leave Kd", "7c", preset="club").asked == (0, "knock")


@pytest.mark.parametrize(
    ("upcard", "loose", "asked"),
    [("8h", "8c", (0, "knock")), ("7c", "8c", (1, "draw")), ("Ad", "Ac", (1, "draw"))],
)
def test_the_upcard_sets_the_limit_and_an_ace_allows_only_gin(upcard, loose, asked):
    hand, script = f"{NINE_MELDED} {loose}", "leave leave Kd"
    assert play(hand, TEN_LEFT, "Kd", script, upcard, preset="oklahoma").asked == asked


@pytest.mark.parametrize("bonus", [25, 20])
def test_gin_bonus(bonus):
    hand = play(f"{NINE_MELDED} 8c", TEN_LEFT, "4s", "8c", gin_bonus=bonus)
    assert hand.result == ("gin", 0, bonus + 10)


def test_big_gin_ends_the_hand_on_the_draw_and_replaces_the_gin_bonus():
    hand = f"{NINE_MELDED} 9s"
    assert play(hand, TEN_LEFT, "4s", "4s").result == ("gin", 0, 25 + 10)
    assert play(hand, TEN_LEFT, "4s", "", big_gin_bonus=31).result == ("gin", 0, 31 + 10)


@pytest.mark.parametrize("bonus", [0, 25])
@pytest.mark.parametrize(("loose", "behind"), [("8c", 6), ("2d", 0)])
def test_an_undercut_or_a_tie_goes_to_the_defender(bonus, loose, behind):
    hand = play(f"{NINE_MELDED} {loose}", TWO_LEFT, "Kd", "Kd knock", undercut_bonus=bonus)
    assert hand.result == ("undercut", 1, behind + bonus)


@pytest.mark.parametrize(
    ("lays_off", "result"), [(True, ("knock", 0, 2)), (False, ("undercut", 1, 7 - 2))]
)
def test_the_knocker_lays_off_to_nothing_and_it_is_no_gin(lays_off, result):
    hand = play(f"{NINE_MELDED} 7d", TWO_LEFT, "Kd", "Kd knock", knocker_lays_off=lays_off)
    assert hand.result == result


@pytest.mark.parametrize(
    ("upcard", "doubles", "points"), [("7s", True, 70), ("7c", True, 35), ("7s", False, 35)]
)
def test_a_spade_doubles_the_hand_with_its_bonus(upcard, doubles, points):
    rules = OFFER | {"spades_double": doubles}
    hand = play(f"{NINE_MELDED} 8c", TEN_LEFT, "4s", "leave leave 8c", upcard, **rules)
    assert hand.result == ("gin", 0, points)


@pytest.mark.parametrize(
    ("script", "asked", "drawn"),
    [
        ("take", (0, "discard"), 6),  # the 7c
        ("leave", (1, "offer"), -1),
        ("leave take", (1, "discard"), 6),
        ("leave leave", (0, "discard"), 16 + 12),  # no choice: the Kd, from the stock
        ("leave take 4d", (0, "draw"), -1),
    ],
)
def test_the_first_upcard_is_offered_to_each(script, asked, drawn):
    hand = play(f"{NINE_MELDED} 8c", TEN_LEFT, "Kd", script, "7c", **OFFER)
    assert (hand.asked, hand.views[-1].drawn) == (asked, drawn)


def test_with_no_upcard_the_first_player_draws_from_the_stock():
    hand = play(f"{NINE_MELDED} 8c", TEN_LEFT, "Kd", "")
    assert (hand.asked, hand.views[0].stock_size) == ((0, "discard"), 31)


def test_the_card_just_taken_may_not_be_thrown_even_to_knock():
    with pytest.raises(IllegalDiscard):
        play(f"{NINE_MELDED} 8c", TWO_LEFT, "Kd", "Kd stay take Kd")


NO_MELDS = ("As 3s 5s 7s 9s 2h 4h 6h 8h Th", "Ad 3d 5d 7d 9d 2c 4c 6c 8c Tc")
THIRTY = "2s 4s 6s 8s Ts Js Qs Ks Ah 3h 5h 7h 9h Jh Qh Kh 2d 4d 6d 8d Td Jd Qd Kd Ac 3c 5c 7c 9c Jc"


def test_the_last_two_cards_are_never_drawn():
    hand = play(*NO_MELDS, THIRTY, THIRTY.replace(" ", " leave "))
    assert (hand.result, len(hand.turns)) == (("void", None, 0), 30)


def test_a_knock_on_the_last_card_counts():
    first, dealer = "As 3s 5s 7s Ks 2h 4h 6h 8h Th", "Ad 2d 3d 5d 6d 7d 8c 9c Tc Qc"
    stock = "2s 4s 6s 8s 9s Ts Js Qs Ah 3h 5h 7h 9h Jh Qh Kh 4d 8d 9d Td Jd Qd Kd 3c 4c 5c 6c 7c Jc"
    script = stock.replace(" ", " leave ") + " leave Qc knock"
    # The dealer keeps the last card, the 2c. The first player has 26 in spades and 30 in hearts.
    assert play(first, dealer, f"{stock} 2c", script).result == ("knock", 1, 26 + 30 - 2)


def test_passing_cards_back_and_forth_is_void_after_a_hundred_turns():
    circle = ["As", "Ad", "Kc"] * 34  # each throws the card that it took a turn earlier
    hand = play(*NO_MELDS, "Kc", " take ".join(circle[:100]))
    assert (hand.result, len(hand.turns)) == (("void", None, 0), 100)


@pytest.mark.parametrize(
    ("rules", "pairs"),
    [
        ({}, [(2, 0), (2, 0), (1, 0)]),
        ({"next_dealer": "loser_seat"}, [(0, 2), (0, 2), (0, 1)]),
        ({"players": 2}, [(1, 0), (1, 0), (1, 0)]),
        ({"players": 2, "next_dealer": "loser_seat"}, [(0, 1), (0, 1), (0, 1)]),
        ({"players": 2, "next_dealer": "alternate"}, [(1, 0), (1, 0), (0, 1)]),
    ],
)
def test_who_moves_first_and_who_deals_after_a_win_a_void_hand_and_a_win(rules, pairs):
    assert score_sheet([(0, 10), None, (0, 10)], **rules).next_pairs == pairs


@pytest.mark.parametrize(("target", "winner"), [(100, 0), (101, -1)])
def test_the_target_is_reached_not_passed(target, winner):
    assert score_sheet([(0, 60), (0, 40)], target=target).winner == winner


@pytest.mark.parametrize(
    ("rules", "final"),
    [
        ({}, [30, 5, 100]),
        ({"game_bonus": 100}, [30, 5, 200]),
        ({"box_bonus": 25}, [30 + 2 * 25, 5 + 25, 100 + 2 * 25]),  # a tie's 0 wins a box too
        ({"box_bonus": 200}, [430, 205, 500]),  # which never changes who wins
    ],
)
def test_closing_bonuses(rules, final):
    sheet = score_sheet([(1, 5), (2, 0), (0, 10), (0, 20), (2, 100)], **rules)
    assert (sheet.winner, sheet.final) == (2, final)


@pytest.mark.parametrize(
    ("results", "rules", "final"),
    [
        ([(1, 100)], {}, [0, 200, 0]),  # seat 2 was never dealt in
        ([(1, 100)], {"shutout_per_player": True}, [0, 300, 0]),
        ([(1, 100)], {"shutout_bonus": 50}, [0, 150, 0]),
        ([(0, 7), (2, 0), (1, 100)], {"shutout_per_player": True}, [7, 200, 0]),  # a tie's 0
    ],
)
def test_shutouts(results, rules, final):
    assert score_sheet(results, **rules).final == final


@pytest.mark.parametrize(
    ("results", "final"),
    [
        ([(1, 100)], [0, 2 * (100 + 100 + 25 + 2 * 100), 0]),  # doubled once, for two shutouts
        ([(0, 7), (2, 1), (1, 100)], [7 + 25, 100 + 100 + 25, 1 + 25]),
    ],
)
def test_a_shutout_doubles_the_final_score_with_all_its_bonuses(results, final):
    rules = {"preset": "club", "next_dealer": "winner", "shutout_doubles": True}
    assert score_sheet(results, **rules).final == final


@pytest.mark.parametrize(
    ("loose", "result"), [("2d", ("knock", 0, 0)), ("3c", ("undercut", 1, 26))]
)
def test_a_tie_may_go_to_the_knocker_for_nothing(loose, result):
    rules = {"tie": "knocker", "undercut_bonus": 25}
    assert play(f"{NINE_MELDED} {loose}", TWO_LEFT, "Kd", "Kd knock", **rules).result == result


@pytest.mark.parametrize(("loose", "asked"), [("Ac", (0, "knock")), ("2c", (1, "draw"))])
def test_an_ace_may_allow_a_knock_with_one(loose, asked):
    rules, hand = {"preset": "oklahoma", "ace_upcard": "one"}, f"{NINE_MELDED} {loose}"
    assert play(hand, TEN_LEFT, "Kd", "leave leave Kd", "Ad", **rules).asked == asked


def last_discard(card, answers, **rules):
    """The dealer draws this card last and throws it. The first player holds a loose king."""
    first, dealer = "Ad 2d 3d 5d 6d 7d 8c 9c Tc Ks", "As 3s 5s 7s Qc 2h 4h 6h 8h Th"
    stock = "2s 4s 6s 8s 9s Ts Js Qs Ah 3h 5h 7h 9h Jh Qh Kh 4c 8d 9d Td Jd Qd Kd 3c Ac 5c 6c 7c Jc"
    drawn = [*stock.split(), card]
    # Throwing each card back, the first player always has ten, which is too many to knock.
    return play(first, dealer, " ".join(drawn), f"{' leave '.join(drawn)} {answers}", **rules)


@pytest.mark.parametrize(
    ("card", "answers", "result"),
    [
        ("2c", "take Ks knock", ("knock", 0, 16 + 10 + 30 - 2)),
        ("4d", "take Ks", ("gin", 0, 25 + 16 + 10 + 30)),
        ("2c", "take Ks stay", ("void", None, 0)),
        ("2c", "take Ad", ("void", None, 0)),
        ("2c", "leave", ("void", None, 0)),
        ("Kc", "", ("void", None, 0)),  # no use, so it is not offered
    ],
)
def test_the_last_discard_is_offered_to_a_player_who_could_go_out(card, answers, result):
    assert last_discard(card, answers, last_discard=True).result == result
    assert last_discard(card, "").result == ("void", None, 0)


@pytest.mark.parametrize(
    ("rules", "net"),
    [
        ({}, [598, -84, -514]),
        ({"shutout_paid_by": "all"}, [698, -184, -514]),
        ({"shutout_doubles": True}, [194 + 808, -84, -808 - 110]),
    ],
)
def test_at_the_club_only_whoever_was_shut_out_pays_for_it(rules, net):
    """Before the shutout, the totals are 129 + 3 * 25 + 100 = 304, 60 + 2 * 25 = 110, and 0."""
    hands = [(1, 20), (1, 40), (0, 50), (0, 40), (0, 39)]
    assert score_sheet(hands, preset="club", **rules).net == net


def test_two_who_are_shut_out_each_pay_for_their_own_shutout():
    sheet = score_sheet([(0, 100)], preset="club")
    assert (sheet.final, sheet.net) == ([425, 0, 0], [650, -325, -325])
