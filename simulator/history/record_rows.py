"""The rows of a game that was written down, with the columns of `rows.py`.

They are made from its transcript, since the engine cannot play such a game again. A card that the
record does not know is `?`, and any other value that it does not know is None.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from gin_sim.simulator.engine.melds import deadwood
from gin_sim.simulator.engine.rules import SEAT_SUM
from gin_sim.simulator.history.transcripts import FORGOTTEN, HandTranscript, Transcript
from gin_sim.simulator.history.walk import (
    Event,
    KnownHands,
    at_the_deal,
    events,
    first_hand_number,
    going_out,
    limit_and_multiplier,
    scores_before,
)
from gin_sim.simulator.job.rulebook import RuleBook
from gin_sim.simulator.notation import card_names, cards

Row = dict[str, Any]


def hand_rows(game: Transcript) -> Iterator[Row]:
    """Yield a row for each hand of the game."""

    def name_of(seat: int | None) -> str | None:
        return None if seat is None else game["players"][seat]

    for at, hand in enumerate(game["hands"]):
        scores = scores_before(game, at)
        knock = going_out(hand)
        yield {
            "game": game["game"],
            "hand_number": first_hand_number(game) + at,
            "first": hand["first"],
            "dealer": hand["dealer"],
            "first_player": name_of(hand["first"]),
            "dealer_player": name_of(hand["dealer"]),
            "first_score": scores[hand["first"]],
            "dealer_score": scores[hand["dealer"]],
            "resting_score": _resting_score(hand, scores),
            "first_cards": _spelled(hand["first_cards"]) or None,
            "dealer_cards": _spelled(hand["dealer_cards"]) or None,
            "first_deadwood": _deadwood(hand["first_cards"]),
            "dealer_deadwood": _deadwood(hand["dealer_cards"]),
            "upcard": hand["upcard"],
            "turns": _turn_count(hand),
            "outcome": _outcome(hand),
            "points": None if hand["outcome"] == "unfinished" else hand["points"],
            "knocker": knock["seat"] if knock else None,
            "knocker_deadwood": hand.get("knocker_deadwood"),
            "defender_deadwood": hand.get("defender_deadwood"),
            "winner": hand["winner"],
            "winner_player": name_of(hand["winner"]),
            "game_winner": game["winner"],
            "game_winner_player": name_of(game["winner"]),
        }


def turn_rows(game: Transcript, rules: RuleBook) -> Iterator[Row]:
    """Yield a row for each turn that the record tells of."""
    for at, hand in enumerate(game["hands"]):
        scores = scores_before(game, at)
        limit, _ = limit_and_multiplier(hand, rules)
        for number, turn in enumerate(_Play(hand).turns()):
            seat = turn["seat"]
            left = turn["deadwood_left"]
            is_last = number == len(hand["turns"]) - 1
            is_unfinished = hand["outcome"] == "unfinished"
            points = hand["points"] if hand["winner"] == seat else -hand["points"]
            yield turn | {
                "game": game["game"],
                "hand_number": first_hand_number(game) + at,
                "turn": number // 2 + 1,
                "player": game["players"][seat],
                "is_dealer": seat == hand["dealer"],
                "score": scores[seat],
                "opponent_score": scores[_rival(hand, seat)],
                "resting_score": _resting_score(hand, scores),
                "knock_limit": limit,
                "may_knock": None if left is None or limit is None else 0 < left <= limit,
                "went_out": is_last and going_out(hand) is not None,
                "outcome": _outcome(hand),
                "points": None if is_unfinished else points,
                "won_hand": None if is_unfinished else hand["winner"] == seat,
                "won_game": None if game["winner"] is None else game["winner"] == seat,
            }


class _Play:
    """Follows a hand, for what each player saw and did in each turn."""

    def __init__(self, hand: HandTranscript) -> None:
        self._hand = hand
        self._hands = KnownHands(hand)
        self._stock, self._pile = at_the_deal(hand)
        self._threw: dict[int, list[str]] = {hand["first"]: [], hand["dealer"]: []}
        self._refused: dict[int, list[str]] = {hand["first"]: [], hand["dealer"]: []}

    def turns(self) -> list[Row]:
        """Return the columns of each turn that change in the course of the hand."""
        rows: list[Row] = []
        for event in events(self._hand):
            if event.kind in ("stock", "pile"):
                rows.append(self._as_turn_begins(event))
            self._follow(event, is_first_turn=len(rows) == 1)
            if event.kind == "discard":
                rows[-1]["discard"] = event.card
                rows[-1]["deadwood_left"] = _deadwood(self._hands.cards_of(event.seat))
        if rows and rows[-1]["discard"] is None and going_out(self._hand):
            rows[-1]["deadwood_left"] = 0  # a big gin
        return rows

    def _as_turn_begins(self, draw: Event) -> Row:
        rival = _rival(self._hand, draw.seat)
        held = self._hands.cards_of(draw.seat)
        is_dealers_upcard = draw.seat == self._hand["dealer"] and not self._threw[rival]
        refused = self._pile if is_dealers_upcard else self._refused[rival]
        return {
            "seat": draw.seat,
            "stock_size": self._stock,
            "hand": _spelled(held),
            "deadwood": _deadwood(held),
            "top_discard": self._pile[-1] if self._pile else None,
            "dead": _spelled(self._pile[:-1]),
            "opponent_holds": _spelled(self._hands.seen_in(rival)),
            "opponent_threw": _spelled(self._threw[rival]),
            "opponent_refused": _spelled(refused),
            "took": draw.kind == "pile",
            "drew": draw.card,
            "discard": None,
            "deadwood_left": None,
        }

    def _follow(self, event: Event, is_first_turn: bool) -> None:
        rival = _rival(self._hand, event.seat)
        top = self._pile[-1:]
        if event.kind == "stock":
            self._refused[event.seat] += top
        is_upcard_passed = event.kind == "stock" or event.seat == self._hand["dealer"]
        if event.kind == "discard":
            self._threw[event.seat].append(event.card)
        elif is_first_turn and event.kind != "pass" and is_upcard_passed:
            self._refused[rival] += top
        self._hands.follow(event)
        self._stock = event.stock
        self._pile = event.pile


def _rival(hand: HandTranscript, seat: int) -> int:
    return hand["first"] + hand["dealer"] - seat


def _resting_score(hand: HandTranscript, scores: list[int]) -> int | None:
    resting = SEAT_SUM - hand["first"] - hand["dealer"]
    return scores[resting] if resting < len(scores) else None


def _outcome(hand: HandTranscript) -> str | None:
    return None if hand["outcome"] in ("unfinished", "unknown") else hand["outcome"]


def _turn_count(hand: HandTranscript) -> int | None:
    """Return the hand's length, if the record has all of its turns."""
    has_every_turn = hand["turns"] and _outcome(hand)
    return len(hand["turns"]) if has_every_turn else None


def _spelled(names: Iterable[str]) -> str:
    """Write a set of cards in the usual order, with any that are forgotten at the end."""
    names = list(names)
    known = cards(" ".join(set(names) - {FORGOTTEN}))
    return " ".join(card_names(known) + [FORGOTTEN] * names.count(FORGOTTEN))


def _deadwood(names: list[str]) -> int | None:
    is_known = names and FORGOTTEN not in names
    return deadwood(cards(" ".join(names))) if is_known else None
