"""The two helpers with which a strategy looks ahead."""

import pytest
from support import solver
from support.scripts import play

from gin_sim import NO_CARD, Outcome, card_names, cards, count, has, play_out, sample_deal

MINE = "As 2s 3s 9h 9d 9c Jc Qc Kc 8c"
THEIRS = "4d 5d 6d 3h 4h 5h Ts Js Kh Kd"
POLICY = (lambda view: False, lambda view: view.best_discard, lambda view: True)


def about_to_knock():
    return play(MINE, THEIRS, "7d Qh", "7d stay take Kh leave Qh").views[-1]


def test_sampled_deals_differ_and_fit_the_view():
    view = about_to_knock()
    deals = [sample_deal(view) for _ in range(500)]
    assert len({hand for hand, _ in deals}) == len({shuffle for _, shuffle in deals}) == 500
    union = 0
    for hand, _ in deals:
        assert count(hand) == 10 and has(hand, 16 + 6)  # the 7d that they took
        union |= hand
    assert set(card_names(union)) == solver.DECK - {*MINE.split(), "Kh", "Qh"}


def test_an_imagined_knock_is_scored_by_the_rules_and_leaves_the_view_alone():
    view = about_to_knock()
    before = view.tobytes()
    weak, strong = cards("4d 5d 6d 7d 3h 4h 5h Ts Js Kd"), cards("4d 5d 6d 7d 3h 4h 5h 6h 7h Ad")
    assert play_out(view, (weak, 1), True, *POLICY) == (Outcome.KNOCK, 1, 30 - 8)
    assert play_out(view, (strong, 1), True, *POLICY) == (Outcome.UNDERCUT, -1, 1 - 8)
    assert view.tobytes() == before


def test_a_view_with_no_card_to_offer_is_not_played_out():
    view = about_to_knock()
    view.top_discard = NO_CARD
    with pytest.raises(ValueError, match="no top discard"):
        play_out(view, sample_deal(view), False, *POLICY)
