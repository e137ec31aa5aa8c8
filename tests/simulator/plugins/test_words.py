"""`outs_of`, `danger` and `options`, against slow and obvious versions."""

import hashlib
import random
import struct

import numpy as np
import pytest
from support.playing import numbers

import gin_sim
from benchmarks.danger import bands
from gin_sim import (
    DECK,
    NO_CARD,
    BadInput,
    Game,
    Option,
    Phase,
    bit,
    card,
    cards,
    count,
    danger,
    deadwood,
    each,
    melded,
    options,
    outs_of,
    position,
    same_ranks,
)
from gin_sim.simulator.plugins.words.danger import TRAITS
from gin_sim.simulator.plugins.words.danger_factors import FACTORS
from scripts.danger import CARD, WAS_TAKEN, fitted, offers_to_master

ELEVEN = "As 2s 3s 9h 9d 9c Jc Qc 4d 2h 7s"


def views(rules, how_many):
    """Yield the views of a game in which nobody knocks, so that hands come close to gin."""
    game = Game(rules=rules, seed=3)
    for _ in range(how_many):
        view = game.view()
        yield view
        if view.phase == Phase.DISCARD:
            game.play(view.best_discard)
        elif view.phase == Phase.KNOCK:
            game.play(False)
        else:
            game.play(
                gin_sim.has(gin_sim.meldable(view.hand | bit(view.top_discard)), view.top_discard)
            )
        if game.over:
            return


def slow_outs(hand, among):
    return [out for out in each(among) if deadwood(hand | bit(out)) <= deadwood(hand)]


def least_after_a_discard(eleven):
    return min(deadwood(eleven & ~bit(thrown)) for thrown in each(eleven))


def slow_option(view, eleven, thrown):
    kept = eleven & ~bit(thrown)
    after = [least_after_a_discard(kept | bit(out)) for out in slow_outs(kept, view.unseen)]
    return Option(
        card=thrown,
        kept=kept,
        deadwood=deadwood(kept),
        breaks_meld=count(melded(kept)) < count(melded(eleven)),
        outs=len(after),
        knock_outs=sum(left <= view.knock_limit for left in after),
        gin_outs=after.count(0),
        promise=sum(deadwood(kept) - left for left in after) / count(view.unseen),
        danger=danger(view, thrown),
    )


def slow_options(view):
    if view.phase == Phase.DISCARD:
        legal = [thrown for thrown in each(view.hand) if thrown != view.taken]
        return [slow_option(view, view.hand, thrown) for thrown in legal]
    if view.phase == Phase.KNOCK:
        return []
    eleven = view.hand | bit(view.top_discard)
    return [slow_option(view, eleven, thrown) for thrown in each(view.hand)]


@pytest.mark.parametrize("ranks", [DECK, same_ranks(cards("As 2s 3s 4s 5s"))])
def test_outs_are_the_cards_that_add_no_deadwood(ranks):
    chance = random.Random(1)
    for _ in range(400):
        hand = sum(map(bit, chance.sample(list(each(ranks)), chance.randint(0, 11))))
        among = chance.getrandbits(61) | chance.getrandbits(61)
        assert list(each(outs_of(hand, among))) == slow_outs(hand, among)
        assert outs_of(hand, among) & ~DECK == 0


@pytest.mark.parametrize("rules", ["cutthroat", "oklahoma", "straight"])
def test_options_are_what_their_fields_say(rules):
    checked = []
    for view in views(rules, 200):
        assert options(view) == slow_options(view)
        checked += options(view)
    assert any(option.gin_outs for option in checked)
    assert {type(option) for option in checked} == {Option}
    assert {tuple(map(type, option)) for option in checked} == {
        (int, int, int, bool, int, int, int, float, float)
    }


def test_there_are_no_options_where_no_discard_can_follow():
    ten = "7h 8h 9h Qs Qd Qc 4c 5c 6c 2d"
    assert options(position(ten, turn=3)) == []
    view = position(ten, top="Ks", turn=3)
    assert len(options(view)) == 10
    view.phase = Phase.OVER
    assert options(view) == []
    view.phase = Phase.DRAW
    view.top_discard = NO_CARD
    assert options(view) == []


def test_danger_reads_the_opponent():
    seven = card("7s")
    wanted = danger(position(ELEVEN, took="7h 7d", turn=5), seven)
    shunned = danger(position(ELEVEN, threw="7h 8s", turn=5), seven)
    assert wanted > danger(position(ELEVEN, turn=5), seven) > shunned
    assert danger(position(ELEVEN), NO_CARD) == 0


def test_danger_keeps_its_values():
    """Strategies play by these, so no bit of them may change."""
    digest = hashlib.sha256()
    for rules in ("cutthroat", "oklahoma", "straight"):
        for view in views(rules, 200):
            digest.update(struct.pack("<52d", *(danger(view, thrown) for thrown in each(DECK))))
    assert digest.hexdigest()[:16] == "d982b167837a9a42"
    assert hashlib.sha256(repr(FACTORS).encode()).hexdigest()[:16] == "796770fa5f68c778"
    assert {trait: len(factors) for trait, factors in FACTORS.items()} == TRAITS


@pytest.mark.parametrize("given", [cards("Ac"), bit(card("Ks"))])
def test_a_set_of_cards_is_no_card(given):
    with pytest.raises(BadInput, match="A set of cards was given where a card belongs"):
        danger(position(ELEVEN), given)


def test_other_slips_get_one_line():
    view = position(ELEVEN)
    with pytest.raises(BadInput, match=r"options cannot take .* the whole view"):
        options(view.hand)
    with pytest.raises(BadInput, match=r"danger cannot take .* the whole view"):
        danger(view.hand, view.best_discard)
    with pytest.raises(BadInput, match="outs_of cannot take"):
        outs_of("As 2s", view.unseen)


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["cutthroat", "standard"])
def test_danger_foresees_what_master_takes(rules):
    for band in bands(offers_to_master("simple", rules, how_many=100_000, seed=11)):
        assert band.taken == pytest.approx(band.foreseen, abs=0.05), band


@pytest.mark.slow
def test_the_fit_finds_a_trait_that_was_planted():
    offers = offers_to_master("simple", "standard", how_many=20_000, seed=11)
    is_a_king = offers[:, CARD] % 16 == 12
    offers[:, WAS_TAKEN] = is_a_king
    by_rank = np.log(fitted(offers)["rank"]).reshape(13, -1).mean(axis=1)
    assert by_rank[12] > 1 > by_rank[:12].max()


# Every field bears on the moves, down to the last bits of the floats.
EVERY_WORD = """
from gin_sim import count, danger, options, outs_of

def draw(view):
    return min(option.deadwood for option in options(view)) < view.deadwood - 4

def discard(view):
    def cost(option):
        card, kept, deadwood, breaks_meld, outs, knock_outs, gin_outs, promise, _ = option
        assert option.danger == danger(view, card)
        assert outs == count(outs_of(kept, view.unseen))
        last_bits = int(option.danger * 2.0**60) % 3 + int(promise * 2.0**52) % 2
        return deadwood + 9 * breaks_meld - outs - knock_outs - gin_outs + last_bits

    return min(options(view), key=cost).card

def knock(view):
    return len(options(view)) == 0
"""


@pytest.mark.parametrize("heading", ["", "COMPILE = True"])
def test_compiled_play_is_pythons(write, heading):
    write("mine.py", heading + EVERY_WORD)
    assert numbers("mine.py", 60) == numbers("mine.py", 60, python=True)


@pytest.mark.parametrize("heading", ["", "COMPILE = True"])
def test_compiled_danger_refuses_a_set_of_cards(cli, write, heading):
    source = "from gin_sim import danger\ndef draw(view):\n    return danger(view, view.hand) > 0"
    write("mine.py", f"{heading}\n{source}")
    failure = cli.failure("run mine.py simple simple --games 3 --no-save", 1)
    assert "A set of cards was given where a card belongs" in failure
