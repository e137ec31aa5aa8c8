"""A referee for replayed games, in plain Python. It shares no code with the engine."""

from support import solver


def check_game(game, rules):
    """Fail unless every move and score of a transcript keeps the rules."""
    seats = range(rules["players"])
    scores, boxes = [0 for _ in seats], [0 for _ in seats]
    first, dealer = 0, 1
    for hand in game["hands"]:
        assert max(scores) < rules["target"], "the game was already over"
        assert (hand["first"], hand["dealer"]) == (first, dealer), "the wrong players were dealt in"
        check_hand(hand, rules)
        if (winner := hand["winner"]) is None:
            continue
        scores[winner] += hand["points"]
        boxes[winner] += 1 + rules.get(f"{hand['outcome']}_boxes", 0)
        (loser,) = {first, dealer} - {winner}
        (newcomer,) = set(seats) - {first, dealer} or {loser}
        first, dealer = {
            "winner": (newcomer, winner),
            "loser_seat": (winner, newcomer),
            "alternate": (dealer, first),
        }[rules["next_dealer"]]

    assert game["scores"] == scores
    assert scores[game["winner"]] >= rules["target"]
    final = [score + rules["box_bonus"] * won for score, won in zip(scores, boxes, strict=True)]
    shutouts = scores.count(0) if rules["shutout_per_player"] else 0 in scores
    final[game["winner"]] += rules["game_bonus"] + rules["shutout_bonus"] * shutouts
    if rules["shutout_doubles"] and shutouts:
        final[game["winner"]] *= 2
    assert game["final_scores"] == final


def check_hand(hand, rules):
    first, dealer, upcard = hand["first"], hand["dealer"], hand["upcard"]
    held = {first: set(hand["first_cards"]), dealer: set(hand["dealer_cards"])}
    pile = [upcard] if upcard else []
    stock = set(solver.DECK).difference(pile, *held.values())
    assert len(held[first]) == len(held[dealer]) == 10 and len(stock) == 32 - len(pile)
    assert bool(upcard) == (rules["opening"] == "offer")

    # The dealer opens only by taking the upcard that the first player has passed.
    opening = hand["turns"][0]
    mover = dealer if (opening["seat"], opening["from"]) == (dealer, "pile") else first
    limit = rules["knock_limit"]
    if limit == "upcard":
        gin_only = upcard[0] == "A" and rules["ace_upcard"] == "gin_only"
        limit = 0 if gin_only else solver.points([upcard])
    went_out = took_the_last = False
    for turn in hand["turns"]:
        assert turn["seat"] == mover and not (went_out or took_the_last), "played out of turn"
        if took_the_last := len(stock) == 2:
            assert rules["last_discard"] and turn["from"] == "pile", "the hand was already void"
            least = solver.best_discard(held[mover] | {pile[-1]}, pile[-1])[1]
            assert least <= limit, "the last discard could not have let that player go out"
        if turn["from"] == "pile":
            assert turn["drew"] == pile.pop(), "that was not the top discard"
            assert turn["discard"] != turn["drew"], "the card just taken was discarded"
        else:
            assert turn["drew"] in stock, "that card was not in the stock"
            stock.remove(turn["drew"])
        held[mover].add(turn["drew"])
        big_gin = rules["big_gin_bonus"] > 0 and solver.deadwood(held[mover]) == 0
        assert big_gin == (turn["discard"] is None)
        if not big_gin:
            assert turn["discard"] in held[mover], "that card was not in the hand"
            held[mover].remove(turn["discard"])
            pile.append(turn["discard"])
        went_out = solver.deadwood(held[mover]) == 0
        mover = first + dealer - mover

    if hand["outcome"] == "void":
        assert not went_out and (len(stock) == 2 or len(hand["turns"]) == 100)
        assert (hand["winner"], hand["points"]) == (None, 0)
        return
    knocker, defender = first + dealer - mover, mover
    assert solver.deadwood(held[knocker]) <= limit, "too much deadwood to knock"
    solver.check_showdown(held[knocker], held[defender], hand, rules, upcard)
    assert hand["winner"] == (defender if hand["outcome"] == "undercut" else knocker)
