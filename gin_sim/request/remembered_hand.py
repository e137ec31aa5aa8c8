"""Read what a player remembers of a hand, check it, and say what is assumed about the rest."""

from collections.abc import Iterator
from itertools import combinations, product
from typing import TypedDict

from gin_sim.request.options import Numbers, read_boxes, read_place, read_scores, read_upcard
from gin_sim.simulator.engine.cards import HAND_SIZE, NO_CARD, UNDEALT, Card, Cards, bit
from gin_sim.simulator.engine.melds import deadwood, discard_and_deadwood
from gin_sim.simulator.engine.rules import MOST_TURNS, NOBODY, STOCK_FLOOR, Outcome
from gin_sim.simulator.engine.showdown import knock_limit, multiplier
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.errors import BadInput, suggest
from gin_sim.simulator.jit.records import blank
from gin_sim.simulator.job.engine_rules import engine_rules
from gin_sim.simulator.job.rulebook import RuleBook
from gin_sim.simulator.methods.advice.position import Position
from gin_sim.simulator.methods.advice.story import (
    OPPONENT,
    YOU,
    Clock,
    Named,
    Story,
    harmless_discards,
    invent_story,
    write_story,
)
from gin_sim.simulator.notation import (
    GivenCard,
    GivenCards,
    card_text,
    cards,
    cards_text,
    one_card,
    read_value,
    spelled,
)


class Remembered(TypedDict, total=False):
    """The options of `advise` that describe a position, as keywords."""

    top: GivenCard | None
    taken: GivenCard | None
    dead: GivenCards | None
    took: GivenCards | None
    threw: GivenCards | None
    upcard: GivenCard | None
    turn: int | str | None
    stock: int | str | None
    dealer: int | str | None
    scores: Numbers | None
    boxes: Numbers | None


def _read_card(given: GivenCard | None, flag: str) -> Card:
    return NO_CARD if given is None or given == NO_CARD else one_card(card_text(given), flag)


def _read_cards(given: GivenCards | None) -> Cards:
    text = cards_text(given)
    return 0 if text.strip().lower() == "none" else cards(text)


def remember(held: GivenCards | None, given: Remembered, rules: RuleBook) -> Position:
    for key in given.keys() - Remembered.__optional_keys__:
        raise BadInput(f"There is no option '{key}'. {suggest(key, Remembered.__annotations__)}")
    hand, dead, took, threw = map(
        _read_cards, (held, given.get("dead"), given.get("took"), given.get("threw"))
    )
    top, taken = _read_card(given.get("top"), "--top"), _read_card(given.get("taken"), "--taken")
    upcard = _read_card(given.get("upcard"), "--upcard")
    upcard = upcard if rules["opening"] == "offer" else NO_CARD
    _refuse_two_places({"your hand": hand, "--top": bit(top), "--dead": dead, "--took": took})
    phase, last_thrown = _phase(hand, top, taken, took), top if taken == NO_CARD else taken
    # Whoever recalls the discards would recall a card being taken.
    knows_took = given.get("took") is not None or bool(dead | threw)
    dead |= threw & ~(hand | took | bit(top))
    pile = dead | bit(top) | bit(upcard) & ~(hand | took)
    named = Named(phase, hand, pile, took, threw, upcard, last_thrown, knows_took)
    clock, forgotten, story = _earliest_fit(named, given, rules)

    view = blank(View)
    view.rules, view.hand, view.taken, view.drawn = engine_rules(rules), hand, taken, taken
    view.phase = Phase.OFFER if phase == Phase.DRAW and clock.moves == 0 else phase
    view.upcard = upcard = story.get(0, NO_CARD) if clock.moves == 0 else upcard
    if upcard == NO_CARD or forgotten & bit(upcard):
        view.upcard = read_upcard(None, rules)
    view.knock_limit = knock_limit(view.rules, view.upcard)
    view.multiplier = multiplier(view.rules, view.upcard)
    view.deadwood, view.best_discard = deadwood(hand), NO_CARD
    if phase == Phase.DISCARD:
        view.best_discard, view.deadwood = discard_and_deadwood(hand, taken)
    if phase == Phase.KNOCK and view.deadwood > view.knock_limit:
        raise BadInput(
            f"With {view.deadwood} deadwood you cannot knock, so these ten cards leave no choice. "
            "Add --top CARD to ask about the draw, or give all eleven to ask about the discard."
        )
    view.turn, view.dealer, _, view.move_count, view.stock_size, _ = clock
    view.seat, view.opponent, view.hand_number = YOU, OPPONENT, 1
    view.who[:] = 0, 1, 2 if rules["players"] == 3 else NOBODY
    view.last_outcome, view.last_winner = Outcome.VOID, NOBODY
    typed = given.get("scores")
    scores = [0] * int(rules["players"]) if typed is None else read_scores(typed, rules)
    view.scores[: len(scores)] = scores
    write_story(view, story, named, clock, forgotten)
    told = threw | bit(last_thrown), last_thrown != NO_CARD and clock.moves > 0, knows_took
    boxes, assumed = (
        read_boxes(given.get("boxes"), scores, rules),
        _assumptions(given, named, clock, forgotten),
    )
    return Position(view, named.unplaced, boxes, True, *told, list(assumed))


def _refuse_two_places(places: dict[str, Cards]) -> None:
    for (first, these), (second, those) in combinations(places.items(), 2):
        if these & those:
            raise BadInput(f"{spelled(these & those)} cannot be in both {first} and {second}.")


def _phase(hand: Cards, top: Card, taken: Card, took: Cards) -> Phase:
    size = hand.bit_count()
    if size not in (HAND_SIZE, HAND_SIZE + 1):
        raise BadInput(f"That is {size} cards. Give your 10 before the draw, or 11 after it.")
    if took.bit_count() > HAND_SIZE:
        raise BadInput(f"--took has {took.bit_count()} cards, and the opponent holds only 10.")
    if taken != NO_CARD and (size == HAND_SIZE or not hand & bit(taken)):
        raise BadInput("--taken must be one of eleven cards in your hand.")
    if NO_CARD not in (top, taken):
        raise BadInput("Give --top for a card that you left, or --taken for one that you took.")
    return Phase.DISCARD if size > HAND_SIZE else Phase.KNOCK if top == NO_CARD else Phase.DRAW


def _earliest_fit(named: Named, given: Remembered, rules: RuleBook) -> tuple[Clock, Cards, Story]:
    """The earliest moment of a hand that fits, with stand-ins for the rest of the pile."""
    in_pile, took = named.pile.bit_count(), named.took.bit_count()
    face_up_or_down = UNDEALT - (named.hand.bit_count() - HAND_SIZE)
    for clock in _clocks(named, given, rules):
        pile = face_up_or_down - clock.stock
        if in_pile <= pile <= clock.has_upcard + clock.moves - took:
            forgotten = harmless_discards(named, pile - in_pile)
            if (story := invent_story(named, clock, forgotten)) is not None:
                return clock, forgotten, story
    raise BadInput(
        f"No hand in play has that turn and stock, with {in_pile} in the pile, "
        f"{named.threw.bit_count()} thrown and {took} taken by the opponent. "
        "Check --turn, --stock and the cards, or leave some out."
    )


def _clocks(named: Named, given: Remembered, rules: RuleBook) -> Iterator[Clock]:
    turns = _given_or(given.get("turn"), "--turn", range(1, MOST_TURNS // 2 + 1))
    stocks = _given_or(given.get("stock"), "--stock", range(STOCK_FLOOR, UNDEALT + 1))
    if not _goes_on_at_the_floor(named, rules):
        stocks = range(max(stocks.start, STOCK_FLOOR + 1), stocks.stop)
    typed, has_upcard = given.get("dealer"), rules["opening"] == "offer"
    dealers = [OPPONENT, YOU] if typed is None else [read_place(typed, "--dealer", 2)]
    for unlikely, turn, dealer, stock in product(range(1 + has_upcard), turns, dealers, stocks):
        holds_upcard = bool((named.hand, named.took)[dealer] & bit(named.upcard))
        leader = dealer if holds_upcard != unlikely else 1 - dealer
        moves = 2 * (turn - 1) + (leader == OPPONENT) + (named.phase == Phase.KNOCK)
        yield Clock(turn, dealer, leader, moves, stock, has_upcard)


def _goes_on_at_the_floor(named: Named, rules: RuleBook) -> bool:
    """Whether this decision can arise with the last two cards left in the stock."""
    last = named.last_thrown
    if named.phase != Phase.DRAW and not named.hand & bit(last):
        return True
    limit = knock_limit(engine_rules(rules), named.upcard)
    goes_out = discard_and_deadwood(named.hand | bit(last), last)[1] <= limit
    return bool(rules["last_discard"]) and goes_out


def _given_or(given: int | str | None, flag: str, possible: range) -> range:
    if given is None:
        return possible
    number = int(read_value(str(given), int, flag))
    if number not in possible:
        raise BadInput(f"{flag} must be from {possible[0]} to {possible[-1]}, not {number}.")
    return range(number, number + 1)


def _assumptions(given: Remembered, named: Named, clock: Clock, forgotten: Cards) -> Iterator[str]:
    if given.get("turn") is None:
        yield f"It is your turn {clock.turn}, the earliest that fits (--turn)."
    if given.get("dealer") is None:
        yield f"{'You' if clock.dealer == YOU else 'The opponent'} dealt (--dealer)."
    if given.get("stock") is None:
        yield f"The stock has {clock.stock} cards (--stock)."
    if forgotten:
        yield f"The discards that you did not name ({forgotten.bit_count()}) were more likely high."
    if clock.moves > 1 and given.get("took") is None:
        nothing = "The opponent holds nothing from the pile (--took)."
        usual = "The opponent has taken from the pile as usual (--took, or --took none)."
        yield nothing if named.knows_took else usual
    if given.get("scores") is None:
        yield "Nobody has scored yet (--scores)."
