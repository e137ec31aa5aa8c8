"""Read what a player remembers of a hand, check it, and say what is assumed about the rest.

A strategy's *view* must account for every turn, and nobody remembers them all. So the cards that
the player *named* are fitted to a *clock*, which says how far the hand has got, and to a *story*,
which is an invented order of the discards. Unseen cards stand in for the *forgotten* ones.

A set of cards is an integer with a bit for each card. `bit(card)` is the set of that one card, and
`bit(NO_CARD)` is empty.
"""

from collections.abc import Iterator
from itertools import combinations, product
from typing import Any, NamedTuple, TypedDict

from gin_sim.request.options import (
    Numbers,
    read_boxes,
    read_place,
    read_scores,
    read_upcard,
    refuse_unknown_options,
)
from gin_sim.simulator.engine.cards import HAND_SIZE, NO_CARD, UNDEALT, Card, Cards, bit
from gin_sim.simulator.engine.melds import deadwood, discard_and_deadwood
from gin_sim.simulator.engine.rules import MOST_TURNS, NOBODY, STOCK_FLOOR, Outcome
from gin_sim.simulator.engine.showdown import knock_limit, multiplier
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.jit.records import blank
from gin_sim.simulator.job.engine_rules import engine_rules
from gin_sim.simulator.job.rulebook import RuleBook
from gin_sim.simulator.methods.advice.position import Position, has_waited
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

    top: GivenCard | None  # the card on top of the pile
    taken: GivenCard | None  # the card that the player has just taken from the pile
    dead: GivenCards | None  # cards that lie in the pile
    took: GivenCards | None  # the cards that the opponent took from the pile and holds
    threw: GivenCards | None  # the cards that the opponent discarded
    upcard: GivenCard | None
    turn: int | str | None
    stock: int | str | None
    dealer: int | str | None
    scores: Numbers | None
    boxes: Numbers | None


class _Past(NamedTuple):
    """A course of the hand that fits what the player remembers."""

    clock: Clock
    forgotten: Cards
    story: Story


def remember(held: GivenCards | None, given: Remembered, rules: RuleBook) -> Position:
    """Return the position of a player who holds these cards, and remembers this much."""
    refuse_unknown_options(given, Remembered)
    named = _read_named_cards(held, given, rules)
    past = _earliest_fit(named, given, rules)

    view = blank(View)
    view.rules = engine_rules(rules)
    _write_stakes(view, named, past, rules)
    _write_hand(view, named)
    _write_clock(view, named, past.clock)
    scores = _read_scores(given, rules)
    _write_score_sheet(view, scores)
    write_story(view, past.story, named, past.clock, past.forgotten)

    has_a_discard = past.clock.moves > 0  # before any move, the pile's top card is the upcard
    knows_last_discard = named.last_thrown != NO_CARD and has_a_discard
    position = Position(
        view=view,
        unseen=named.unplaced,
        boxes=read_boxes(given.get("boxes"), scores, rules),
        is_remembered=True,
        threw=named.threw | bit(named.last_thrown),
        knows_last=knows_last_discard,
        knows_took=named.knows_took,
        knows_leader=_knows_leader(given, named, past.clock),
    )
    assumed = list(_assumptions(given, named, past))
    # Before the draw, the hand itself shows whether the player could have knocked in the last turn.
    if view.turn > 1 and view.phase > Phase.DRAW and not has_waited(position):
        assumed.append("You have not passed up a knock in this hand.")
    return position._replace(assumed=assumed)


# The cards that the player names.


def _read_named_cards(held: GivenCards | None, given: Remembered, rules: RuleBook) -> Named:
    """Read the options that name cards, and check that no card is in two places."""
    hand = _read_cards(held)
    dead = _read_cards(given.get("dead"))
    took = _read_cards(given.get("took"))
    threw = _read_cards(given.get("threw"))
    top = _read_card(given.get("top"), "--top")
    taken = _read_card(given.get("taken"), "--taken")
    upcard = _read_card(given.get("upcard"), "--upcard")
    if rules["opening"] != "offer":  # only that opening turns up a card
        upcard = NO_CARD
    _refuse_two_places({"your hand": hand, "--top": bit(top), "--dead": dead, "--took": took})
    _check_counts(hand, top, taken, took)

    # A card that has been face up is in the pile, unless one of the players holds it.
    once_face_up = dead | threw | bit(top) | bit(upcard)
    # A player who recalls the discards would also recall a card being taken. So if any discards
    # are named, a missing --took means that the opponent took nothing.
    recalls_discards = bool(dead | threw)
    knows_took = given.get("took") is not None or recalls_discards
    return Named(
        phase=_phase(hand, top),
        hand=hand,
        pile=once_face_up & ~(hand | took),
        took=took,
        threw=threw,
        upcard=upcard,
        last_thrown=top if taken == NO_CARD else taken,
        knows_took=knows_took,
    )


def _read_card(given: GivenCard | None, flag: str) -> Card:
    if given is None or given == NO_CARD:
        return NO_CARD
    return one_card(card_text(given), flag)


def _read_cards(given: GivenCards | None) -> Cards:
    """Read a set of cards. It is empty for None, and for the word "none"."""
    text = cards_text(given)
    return 0 if text.strip().lower() == "none" else cards(text)


def _refuse_two_places(places: dict[str, Cards]) -> None:
    for first, second in combinations(places, 2):
        if in_both := places[first] & places[second]:
            raise BadInput(f"{spelled(in_both)} cannot be in both {first} and {second}.")


def _check_counts(hand: Cards, top: Card, taken: Card, took: Cards) -> None:
    """Check the sizes of both hands, and that `top` and `taken` fit the player's."""
    size = hand.bit_count()
    if size not in (HAND_SIZE, HAND_SIZE + 1):
        raise BadInput(f"That is {size} cards. Give your 10 before the draw, or 11 after it.")
    if took.bit_count() > HAND_SIZE:
        raise BadInput(f"--took has {took.bit_count()} cards, and the opponent holds only 10.")
    if taken != NO_CARD and (size == HAND_SIZE or not hand & bit(taken)):
        raise BadInput("--taken must be one of eleven cards in your hand.")
    if top != NO_CARD and taken != NO_CARD:
        raise BadInput("Give --top for a card that you left, or --taken for one that you took.")


def _phase(hand: Cards, top: Card) -> Phase:
    """Return the decision that these cards ask about."""
    if hand.bit_count() > HAND_SIZE:
        return Phase.DISCARD
    return Phase.KNOCK if top == NO_CARD else Phase.DRAW


def _just_taken(named: Named) -> Card:
    """Return the card that the player has taken from the pile in this turn, or NO_CARD."""
    return named.last_thrown if named.hand & bit(named.last_thrown) else NO_CARD


def _read_scores(given: Remembered, rules: RuleBook) -> list[int]:
    scores = given.get("scores")
    return [0] * int(rules["players"]) if scores is None else read_scores(scores, rules)


# The past that fits them.


def _earliest_fit(named: Named, given: Remembered, rules: RuleBook) -> _Past:
    """Find the earliest moment of a hand that fits, with stand-ins for the rest of the pile."""
    named_in_pile = named.pile.bit_count()
    held_from_pile = named.took.bit_count()  # by the opponent
    just_drawn = named.hand.bit_count() - HAND_SIZE  # 1 between the draw and the discard, else 0
    in_stock_or_pile = UNDEALT - just_drawn
    for clock in _clocks(named, given, rules):
        in_pile = in_stock_or_pile - clock.stock
        upcards = 1 if clock.has_upcard else 0
        laid_face_up = upcards + clock.moves  # each move has ended with one discard
        most_in_pile = laid_face_up - held_from_pile
        if not named_in_pile <= in_pile <= most_in_pile:
            continue
        forgotten_count = in_pile - named_in_pile
        forgotten = harmless_discards(named, forgotten_count)  # picks that many unseen cards
        story = invent_story(named, clock, forgotten)
        if story is not None:
            return _Past(clock, forgotten, story)
    raise BadInput(
        f"No hand in play has that turn and stock, with {named_in_pile} in the pile, "
        f"{named.threw.bit_count()} thrown and {held_from_pile} taken by the opponent. "
        "Check --turn, --stock and the cards, or leave some out."
    )


def _clocks(named: Named, given: Remembered, rules: RuleBook) -> Iterator[Clock]:
    """Yield each clock that the options allow, the early turns first.

    The *leader* is who had the first turn. All clocks with the likely leader come before the rest.
    """
    most_own_turns = MOST_TURNS // 2  # MOST_TURNS counts both players' turns
    turns = _given_or(given.get("turn"), "--turn", possible=range(1, most_own_turns + 1))
    stocks = _stock_sizes(named, given, rules)
    dealers = _dealers(given)
    has_upcard = rules["opening"] == "offer"
    # The dealer can lead only by taking an upcard. With no upcard, the likely leader is certain.
    leader_is_likely = [True, False] if has_upcard else [True]
    for is_likely, turn, dealer, stock in product(leader_is_likely, turns, dealers, stocks):
        leader = _likely_leader(named, dealer)
        if not is_likely:
            leader = _other(leader)
        moves = _turns_played(turn, leader, named.phase)
        yield Clock(
            turn=turn, dealer=dealer, leader=leader, moves=moves, stock=stock, has_upcard=has_upcard
        )


def _stock_sizes(named: Named, given: Remembered, rules: RuleBook) -> range:
    sizes = _given_or(given.get("stock"), "--stock", range(STOCK_FLOOR, UNDEALT + 1))
    if _goes_on_at_the_floor(named, rules):
        return sizes
    return range(max(sizes.start, STOCK_FLOOR + 1), sizes.stop)


def _goes_on_at_the_floor(named: Named, rules: RuleBook) -> bool:
    """Tell whether this decision can arise with only the last two cards left in the stock."""
    drew_from_stock = named.phase != Phase.DRAW and _just_taken(named) == NO_CARD
    if drew_from_stock:
        return True
    # Otherwise it is the extra turn that the rule last_discard gives to a player who can go out.
    last_discard = named.last_thrown
    _, least_deadwood = discard_and_deadwood(named.hand | bit(last_discard), last_discard)
    limit = knock_limit(engine_rules(rules), named.upcard)
    return bool(rules["last_discard"]) and least_deadwood <= limit


def _dealers(given: Remembered) -> list[int]:
    dealer = given.get("dealer")
    return [OPPONENT, YOU] if dealer is None else [read_place(dealer, "--dealer", 2)]


def _likely_leader(named: Named, dealer: int) -> int:
    """Return the dealer if the dealer is known to hold the upcard, and otherwise the other."""
    dealers_cards = named.hand if dealer == YOU else named.took
    return dealer if dealers_cards & bit(named.upcard) else _other(dealer)


def _other(player: int) -> int:
    return OPPONENT if player == YOU else YOU


def _turns_played(turn: int, leader: int, phase: Phase) -> int:
    """Count both players' discards so far, at this decision in the player's own `turn`, from 1."""
    own = turn if phase == Phase.KNOCK else turn - 1
    opponents = turn if leader == OPPONENT else turn - 1
    return own + opponents


def _knows_leader(given: Remembered, named: Named, clock: Clock) -> bool:
    """Say whether anything that the player told bears on who had the first turn."""
    is_told = given.get("dealer") is not None or given.get("stock") is not None
    names_discards = bool(named.pile & ~bit(named.last_thrown) or named.threw)
    return is_told or names_discards or clock.turn == 1 or clock.leader == OPPONENT


def _given_or(given: int | str | None, flag: str, possible: range) -> range:
    """Return a range of just the number that is given, or else all the possible numbers."""
    if given is None:
        return possible
    number = int(read_value(str(given), int, flag))
    if number not in possible:
        raise BadInput(f"{flag} must be from {possible[0]} to {possible[-1]}, not {number}.")
    return range(number, number + 1)


# The view.


def _write_stakes(view: Any, named: Named, past: _Past, rules: RuleBook) -> None:
    """Write the upcard, and the knock limit and the multiplier that may depend on it."""
    is_first_turn = past.clock.moves == 0
    upcard = past.story.get(0, NO_CARD) if is_first_turn else named.upcard
    if upcard == NO_CARD or past.forgotten & bit(upcard):
        upcard = read_upcard(None, rules)  # which refuses to do without it, where it matters
    view.upcard = upcard
    view.knock_limit = knock_limit(view.rules, view.upcard)
    view.multiplier = multiplier(view.rules, view.upcard)


def _write_hand(view: Any, named: Named) -> None:
    """Write the player's cards and deadwood. A knock that the rules do not allow is refused."""
    taken = _just_taken(named)
    view.hand = named.hand
    view.taken = view.drawn = taken
    if named.phase == Phase.DISCARD:
        view.best_discard, view.deadwood = discard_and_deadwood(named.hand, taken)
    else:
        view.best_discard = NO_CARD
        view.deadwood = deadwood(named.hand)
    if named.phase == Phase.KNOCK and view.deadwood > view.knock_limit:
        raise BadInput(
            f"With {view.deadwood} deadwood you cannot knock, so these ten cards leave no choice. "
            "Add --top CARD to ask about the draw, or give all eleven to ask about the discard."
        )


def _write_clock(view: Any, named: Named, clock: Clock) -> None:
    is_offered_upcard = named.phase == Phase.DRAW and clock.moves == 0
    view.phase = Phase.OFFER if is_offered_upcard else named.phase
    view.turn = clock.turn
    view.dealer = clock.dealer
    view.move_count = clock.moves
    view.stock_size = clock.stock


def _write_score_sheet(view: Any, scores: list[int]) -> None:
    """Seat the players in the order of these scores, as if for a game's first hand."""
    players = len(scores)
    view.seat = YOU
    view.opponent = OPPONENT
    view.who[:] = NOBODY
    view.who[:players] = range(players)
    view.scores[:players] = scores
    view.hand_number = 1
    view.last_outcome = Outcome.VOID
    view.last_winner = NOBODY


def _assumptions(given: Remembered, named: Named, past: _Past) -> Iterator[str]:
    """Yield a sentence for each thing that the player did not say, with the option that says it."""
    clock = past.clock
    if given.get("turn") is None:
        yield f"It is your turn {clock.turn}, the earliest that fits (--turn)."
    if given.get("dealer") is None:
        dealer = "You" if clock.dealer == YOU else "The opponent"
        yield f"{dealer} dealt (--dealer)."
    if given.get("stock") is None:
        yield f"The stock has {clock.stock} cards (--stock)."
    forgotten_count = past.forgotten.bit_count()
    if forgotten_count:
        yield f"The discards that you did not name ({forgotten_count}) were more likely high."
    both_have_moved = clock.moves > 1
    if both_have_moved and given.get("took") is None:
        if named.knows_took:
            yield "The opponent holds nothing from the pile (--took)."
        else:
            yield "The opponent has taken from the pile as usual (--took, or --took none)."
    if given.get("scores") is None:
        yield "Nobody has scored yet (--scores)."
