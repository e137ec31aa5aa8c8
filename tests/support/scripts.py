"""Set cards and results before the engine by hand, for tests that were worked out on paper."""

from types import SimpleNamespace

import gin_sim
from gin_sim.request.job_request import table_request
from gin_sim.request.options import fixed_rules
from gin_sim.simulator.engine import blocks, chance, decisions, hand, scoresheet, showdown, step
from gin_sim.simulator.history.transcripts import hand_transcript
from gin_sim.simulator.job.manifest import Table
from gin_sim.simulator.notation import card_list
from gin_sim.simulator.runner.seated_table import SeatedTable

_SEATED = []


class EndOfScript(Exception):
    pass


def new_game(first, others, rules, python=False):
    """A game about to begin, with `first` in seat 0."""
    seats = fixed_rules(rules, None)["players"]
    table, options = [first, others, others][:seats], {"rules": rules, "python": python, "seed": 1}
    job, strategies = table_request(table, options, [0] * seats, 1, 2 if seats == 3 else None)
    seated = SeatedTable(job, strategies, job.seed, Table(job.entrants))
    _SEATED.append(seated)  # the game can ask its players only while their table lasts
    blocks.begin_game(seated.game, seated.setup, 0)
    return seated.game


def stack(stock, cards):
    """Arrange the stock so that its lazy shuffle turns these cards up, in this order."""
    stock.cards[:], shuffle = range(64), stock.shuffle
    chance.choose_top(stock, len(cards), shuffle)
    places = [chance.draw_card(stock) for _ in cards]
    stock.cards[places] = cards
    chance.choose_top(stock, len(cards), shuffle)


def play(first, dealer, stock, script, upcard="", **rules):
    """Play a hand by `script`: the answers to the engine's questions, in order.

    They are `take` or `leave`, a card to discard, and `knock` or `stay`. The stock begins with
    `stock`. If the script runs out, `asked` is the question that had no answer.
    """
    answers, views = script.split(), []

    def answer(view, meanings):
        views.append(view)
        if not answers:
            raise EndOfScript
        word = answers.pop(0)
        return meanings[word] if meanings else card_list(word)[0]

    player = {
        "draw": lambda view: answer(view, {"take": True, "leave": False}),
        "discard": lambda view: answer(view, None),
        "knock": lambda view: answer(view, {"knock": True, "stay": False}),
    }
    position = new_game(player, player, rules, python=True)
    deal(position, first, dealer, stock, upcard)
    try:
        step.play_hand(position)
    except EndOfScript:
        asked = views[-1].seat, gin_sim.Phase(views[-1].phase).name.lower()
        return SimpleNamespace(asked=asked, views=views)
    assert not answers, f"the hand ended before {answers}"
    told = hand_transcript(position.hand)
    return SimpleNamespace(result=(told["outcome"], told["winner"], told["points"]), **told)


def deal(position, first, dealer, stock, upcard=""):
    hand.deal(position, 0)
    state, seats = position.hand, position["seats"]
    rest = gin_sim.DECK & ~gin_sim.cards(" ".join([first, dealer, upcard, stock]))
    stack(state.stock, [*card_list(stock), *gin_sim.each(rest)])
    state.top_discard = state.upcard = (card_list(upcard) or [gin_sim.NO_CARD])[0]
    state.knock_limit = showdown.knock_limit(position.rules, state.upcard)
    state.seen = gin_sim.cards(upcard)
    for me, cards in enumerate((first, dealer)):
        hand.pick_up(seats[me], gin_sim.cards(cards))
        decisions.show_new_hand(position, seats[me], seats[1 - me])
    if not upcard:
        hand.draw(position, seats[0], seats[1], False)


def score_sheet(results, **rules):
    """Enter hands as (winning seat, points), or None for a void one."""
    position, pairs = new_game("simple", "simple", rules), []
    for winner, points in (result or (-1, 0) for result in results):
        assert not scoresheet.is_over(position.sheet) and winner in (
            -1,
            position.first,
            position.dealer,
        )
        position.hand.winner, position.hand.showdown.points = winner, points
        scoresheet.settle_hand(position)
        pairs.append((position.first, position.dealer))
    scoresheet.add_closing_bonuses(position.sheet, position.rules)
    final = position.sheet.final_scores[: position.rules.players].tolist()
    net = [
        scoresheet.net_points(position.sheet, position.rules, seat) for seat in range(len(final))
    ]
    return SimpleNamespace(next_pairs=pairs, winner=position.sheet.winner, final=final, net=net)
