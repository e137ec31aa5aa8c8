"""Tell hands, showdowns and whole games in a card player's words, a line at a time.

They are told from *transcripts*, in which a card is text such as "7h", and a player is a seat. A
*record* is a game written down in the form that `gin-sim review` reads.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

from gin_sim.simulator.engine.rules import STOCK_FLOOR
from gin_sim.simulator.history.briefs import Brief
from gin_sim.simulator.history.transcripts import (
    FORGOTTEN,
    GoingOut,
    HandTranscript,
    Score,
    ShowdownTranscript,
    Transcript,
    spread_of,
)
from gin_sim.simulator.history.walk import (
    events,
    first_hand_number,
    going_out,
    has_showdown,
    reaches_the_win,
    scores_before,
)
from gin_sim.simulator.job.rulebook import RuleBook, nearest_preset
from gin_sim.simulator.notation import RANKS, one_line, written

RECORD_TITLE = "# A gin-sim record"
RECORD_FORMAT = 1


def _listed(cards: list[str]) -> str:
    return " ".join(cards) or "none"


def _melds(melds: list[list[str]]) -> str:
    return "  ".join(f"[{_listed(meld)}]" for meld in melds) or "none"


def one_hand(hand: Score) -> Iterator[str]:
    """Tell how one hand melds, after its best discard if it had eleven cards."""
    if "discard" in hand:
        yield f"Discard   {hand['discard'] or 'nothing: big gin'}"
    yield f"Melds     {_melds(hand['melds'])}"
    loose = _listed(hand["unmelded"]) if hand["deadwood"] else "gin"
    yield f"Deadwood  {hand['deadwood']} ({loose})"


# A showdown.


def showdown(hand: ShowdownTranscript, knocker: str, defender: str) -> Iterator[str]:
    """Tell the melds, the layoffs, the deadwood and the score of two players with these names."""
    yield f"{knocker} melds {_melds(hand['knocker_melds'])}"
    yield f"{defender} melds {_melds(hand['defender_melds'])}"
    table = [list(meld) for meld in hand["knocker_melds"]]
    for layoff in _lay_off(hand["defender_layoffs"], table):
        yield f"{defender} lays off {layoff}"
    table += [list(meld) for meld in hand["defender_melds"]]
    for layoff in _lay_off(hand["knocker_layoffs"], table):
        yield f"{knocker} lays off {layoff}"
    for name, role in (knocker, "knocker"), (defender, "defender"):
        _, _, loose, deadwood = spread_of(hand, role)
        yield f"{name} has deadwood {deadwood} ({_listed(loose)})"
    winner = defender if hand["outcome"] == "undercut" else knocker
    yield f"{hand['outcome'].capitalize()}: {winner} scores {hand['points']}"


def _lay_off(cards: list[str], table: list[list[str]]) -> Iterator[str]:
    """Add the cards to the table's melds, in an order that can be played, and tell each step."""
    left = list(cards)
    while left:
        card, meld, place = next(_layoffs(left, table))
        yield f"{card} on [{_listed(meld)}]"
        meld.insert(place, card)
        left.remove(card)


def _layoffs(cards: list[str], table: list[list[str]]) -> Iterator[tuple[str, list[str], int]]:
    """Yield each card that fits a meld now, with that meld and its place there.

    Runs come before sets, since a card on a run may make room for another.
    """
    for card, meld in product(cards, table):
        place = _place_in_run(card, meld)
        if place is not None:
            yield card, meld, place
    for card, meld in product(cards, table):
        ranks = {name[0] for name in (card, *meld)}
        if len(ranks) == 1:
            yield card, meld, len(meld)


def _place_in_run(card: str, meld: list[str]) -> int | None:
    """Return where the card goes if the meld is a run that it extends: at the start or the end."""
    suits = {name[1] for name in (card, *meld)}
    if len(suits) > 1:
        return None
    if _rank(card) == _rank(meld[0]) - 1:
        return 0
    if _rank(card) == _rank(meld[-1]) + 1:
        return len(meld)
    return None


def _rank(card: str) -> int:
    return RANKS.index(card[0])


# The play of a hand.


def _play(hand: HandTranscript, names: list[str], mover: int | None = None) -> Iterator[str]:
    """Tell a hand from the cards that were dealt to the last turn. Blank cards were not seen.

    `mover` is who is to move, which shows who has passed in a hand that has had no turn yet.
    """
    if hand["first_cards"]:
        yield f"{names[hand['first']]} holds {_listed(hand['first_cards'])}"
    if hand["dealer_cards"]:
        yield f"{names[hand['dealer']]} holds {_listed(hand['dealer_cards'])}"
    if hand["upcard"]:
        yield f"{hand['upcard']} is turned up"

    number = 0  # of the turn
    is_stock_spent = False  # so that all there is left to take is the last discard
    for event in events(hand, mover):
        name = names[event.seat]
        card = f"{event.card} (the last discard)" if is_stock_spent else event.card
        if event.kind == "pass":
            yield f"{name} leaves {card}" if is_stock_spent else f"{name} passes"
        elif event.kind != "discard":  # which is told with its draw
            number += 1
            yield f"{number:2}. {name} {_turn(hand, number, card)}"
        is_stock_spent = event.stock == STOCK_FLOOR

    knock = going_out(hand)
    if knock and not hand["turns"]:
        yield f"{names[knock['seat']]} {_goes_out(knock)}"


def _turn(hand: HandTranscript, number: int, drawn: str) -> str:
    """Tell the turn of this number, from 1, with these words for the card that is drawn."""
    turn = hand["turns"][number - 1]
    verb = "takes" if turn["from"] == "pile" else "draws"
    is_unseen = turn["from"] == "stock" and drawn == FORGOTTEN
    words = verb if is_unseen else f"{verb} {drawn}".rstrip()
    if turn["discard"]:
        words += ", discards it" if turn.get("threw_drawn") else f", discards {turn['discard']}"
    knock = going_out(hand)
    if not knock or number < len(hand["turns"]):
        return words
    if not turn["discard"]:
        return f"{words}, melds all eleven and goes gin"
    return f"{words} and {_goes_out(knock)}"


def _goes_out(knock: GoingOut) -> str:
    if knock["gin"]:
        return "goes gin"
    return "knocks" if knock["deadwood"] is None else f"knocks with {knock['deadwood']}"


def _shown_and_scored(hand: HandTranscript, names: list[str]) -> Iterator[str]:
    """Tell any hands that were shown but could not be laid out, and then who scores."""
    for shown in hand.get("shown", []):
        yield f"{names[shown['seat']]} shows {_listed(shown['cards'])}"
    if hand["winner"] is not None:
        yield f"{names[hand['winner']]} scores {hand['points']}"


def _knocker_and_defender(hand: HandTranscript) -> tuple[int, int]:
    knock = going_out(hand)
    assert knock
    knocker = knock["seat"]
    defender = hand["dealer"] if knocker == hand["first"] else hand["first"]
    return knocker, defender


# A whole game.


def game(transcript: Transcript) -> Iterator[str]:
    """Tell a game for people to read, with each showdown and the scores after it."""
    names = _names(transcript)
    yield from _opening(transcript)
    is_one_hand = "hand" in transcript
    if is_one_hand or ("record" in transcript and any(scores_before(transcript, 0))):
        yield f"  Scores so far: {_scores(transcript, scores_before(transcript, 0))}"

    for index, hand in enumerate(transcript["hands"]):
        yield f"\nHand {first_hand_number(transcript) + index}: {_deal(hand, names)}"
        for line in (*_play(hand, names), *_result(transcript, index, names)):
            yield f"  {line}"

    winner = transcript["winner"]
    if is_one_hand and not reaches_the_win(transcript):
        return
    if winner is None and "record" in transcript:
        yield "\nThe record stops here.\n"
    elif winner is None:
        yield "\nThe game is unfinished: nobody wins.\n"
    else:
        player = transcript["players"][winner]
        who = player if "record" in transcript else f"{names[winner]} ({player})"
        yield f"\n{who} wins. With bonuses: {_scores(transcript, transcript['final_scores'])}\n"


def _names(transcript: Transcript) -> list[str]:
    """Return what to call each seat. Only a record's players are sure to have different names."""
    if "record" in transcript:
        return transcript["players"]
    return [f"Seat {seat}" for seat in range(len(transcript["players"]))]


def _opening(transcript: Transcript) -> Iterator[str]:
    number = transcript["game"]
    if "record" in transcript:  # whose writer counts its games from 1
        yield f"Game {number + 1} of {transcript['record']} (--game {number})"
        return
    yield f"Game {number}"
    for name, player in zip(_names(transcript), transcript["players"], strict=True):
        yield f"  {name} is {player}"


def _scores(transcript: Transcript, by_seat: Sequence[int]) -> str:
    """Write scores by seat, or for a record by name, in the order of its `players` line."""
    if "record" not in transcript:
        return _with_commas(by_seat)
    in_order = sorted(zip(transcript["seating"], transcript["players"], by_seat, strict=True))
    return _with_commas([f"{name} {score}" for _, name, score in in_order])


def _result(transcript: Transcript, index: int, names: list[str]) -> Iterator[str]:
    """Tell how the hand at this index ended, if it did."""
    hand = transcript["hands"][index]
    if hand["outcome"] == "void":
        yield "Void: nobody scores"
    elif has_showdown(hand):
        knocker, defender = _knocker_and_defender(hand)
        yield from showdown(hand, names[knocker], names[defender])
    else:
        yield from _shown_and_scored(hand, names)
    if hand["winner"] is not None:
        yield f"Scores: {_scores(transcript, scores_before(transcript, index + 1))}"


def _with_commas(items: Sequence[object]) -> str:
    return ", ".join(map(str, items))


# A record.


def record(
    transcript: Transcript, rules: RuleBook, boxes: Sequence[int] = (), mover: int | None = None
) -> Iterator[str]:
    """Write a game as a record.

    `boxes` are the hands that each player had won at its start. `mover` is the seat that is to
    move, in a game that is not over.
    """
    names = record_names(transcript["players"], transcript["seating"])
    if "boxes_before" in transcript:  # it begins at a later hand than the game did
        by_place = sorted(zip(transcript["seating"], transcript["boxes_before"], strict=True))
        boxes = [won for _, won in by_place]
    yield from _heading(rules, names, transcript["seating"], scores_before(transcript, 0), boxes)
    for hand in transcript["hands"]:
        yield f"\n{_deal(hand, names)}"
        yield from _in_full(hand, names, mover)


def record_to_decision(
    rules: RuleBook,
    players: list[str],
    seating: list[int],
    earlier: list[Brief],
    hands: list[HandTranscript],
    mover: int,
) -> Iterator[str]:
    """Write a record that stops where the seat `mover` is to decide, in the last of `hands`.

    The game's `earlier` hands are told by their results alone. `seating` has each seat's place in
    `players`.
    """
    names = record_names([players[place] for place in seating], seating)
    yield from _heading(rules, names, seating, scores=(), boxes=())
    for number, brief in enumerate(earlier, 1):
        yield f"\nHand {number}: {_deal(brief, names)}"
        yield from _in_brief(brief, names, rules)
    for number, hand in enumerate(hands, len(earlier) + 1):
        yield f"\nHand {number}: {_deal(hand, names)}"
        yield from _in_full(hand, names, mover)


def _deal(hand: HandTranscript | Brief, names: list[str]) -> str:
    return f"{names[hand['dealer']]} deals to {names[hand['first']]}"


def _in_full(hand: HandTranscript, names: list[str], mover: int | None) -> Iterator[str]:
    """Write a hand's cards and turns, and its ending if it has one."""
    yield from _play(hand, names, mover)
    if has_showdown(hand):
        knocker, defender = _knocker_and_defender(hand)
        yield f"{names[knocker]} shows {_shown_cards(hand, 'knocker')}"
        yield f"{names[defender]} shows {_shown_cards(hand, 'defender')}"
    yield from _shown_and_scored(hand, names)
    if hand["outcome"] == "void":
        yield "Nobody scores"


def _in_brief(hand: Brief, names: list[str], rules: RuleBook) -> Iterator[str]:
    """Write who scored what in a hand, and how, if the rules give extra boxes for that."""
    winner = hand["winner"]
    if winner is None:
        yield "Nobody scores"
        return
    loser = hand["first"] + hand["dealer"] - winner
    if hand["outcome"] == "gin" and rules["gin_boxes"]:
        yield f"{names[winner]} goes gin"
    if hand["outcome"] == "undercut" and rules["undercut_boxes"]:
        yield f"{names[loser]} knocks"
    yield f"{names[winner]} scores {hand['points']}"


def _heading(
    rules: RuleBook,
    names: list[str],
    seating: list[int],
    scores: Sequence[int],
    boxes: Sequence[int],
) -> Iterator[str]:
    """Write the lines before the first hand. They list the players as the user did, not by seat."""
    yield f"{RECORD_TITLE}, format {RECORD_FORMAT}"
    preset, changes = nearest_preset(rules)
    yield f"rules {preset}"
    for key, value in changes.items():
        yield f"rule {key}={written(value)}"

    seats = sorted(range(len(names)), key=lambda seat: seating[seat])
    yield f"players {_with_commas([names[seat] for seat in seats])}"
    if any(scores):
        yield f"scores {_with_commas([scores[seat] for seat in seats])}"
    if any(boxes):
        yield f"boxes {_with_commas(boxes)}"


def _shown_cards(hand: HandTranscript, role: str) -> str:
    melds, laid_off, loose, _ = spread_of(hand, role)
    return "  ".join(_listed(group) for group in (*melds, laid_off, loose) if group)


def record_names(players: list[str], seating: list[int]) -> list[str]:
    """Return names that a record can hold. Players with the same name get their numbers, from 1.

    All three lists are by seat, and `seating` has each player's place as the user listed them.
    """
    names = list(map(_without_separators, players))
    while True:
        uses = Counter(name.casefold() for name in names)
        if len(uses) == len(names):
            return names
        names = [
            f"{name} {place + 1}" if uses[name.casefold()] > 1 else name
            for name, place in zip(names, seating, strict=True)
        ]


def _without_separators(name: str) -> str:
    """Replace whatever would end a name in a record's `players` line."""
    name = re.sub(r"[\s,;#]+", " ", name)
    name = re.sub(r"(?i)\band\b", "&", name)
    return one_line(name.strip()) or "Player"
