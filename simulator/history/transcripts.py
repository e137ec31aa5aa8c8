"""Hands and games as plain data, with cards by name: what `score` and `replay` print as JSON."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NotRequired, TypedDict, cast

from gin_sim.simulator.engine.cards import NO_CARD, Card, Cards
from gin_sim.simulator.engine.melds import split_melds
from gin_sim.simulator.engine.rules import NOBODY, Outcome
from gin_sim.simulator.engine.showdown import Showdown, Spread
from gin_sim.simulator.engine.state import Hand, Sheet
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.notation import card_name, card_names

FACE_DOWN = ""  # in place of the name of a card that was not seen
FORGOTTEN = "?"  # in place of a card that a record does not know

# `discard` is None for a big gin. After a record's forgotten discard, the player is known to hold
# only the cards in `kept`, unless the card was the one that it drew.
TurnTranscript = TypedDict(
    "TurnTranscript",
    {
        "seat": int,
        "from": Literal["stock", "pile"],
        "drew": str,
        "discard": str | None,
        "kept": NotRequired[list[str]],
        "threw_drawn": NotRequired[bool],
    },
)


class GoingOut(TypedDict):
    """Who knocked or went gin, and with what deadwood if that was declared."""

    seat: int
    gin: bool
    deadwood: int | None


class ShownHand(TypedDict):
    seat: int
    cards: list[str]


class ShowdownTranscript(TypedDict, total=False):
    """How a hand ended. Unless both hands were laid out, it has the first three keys alone."""

    # It is "unknown" where a record has only the score.
    outcome: Literal["knock", "undercut", "gin", "void", "unfinished", "unknown"]
    points: int
    knocker_melds: list[list[str]]
    knocker_layoffs: list[str]
    knocker_unmelded: list[str]
    knocker_deadwood: int
    defender_melds: list[list[str]]
    defender_layoffs: list[str]
    defender_unmelded: list[str]
    defender_deadwood: int


class HandTranscript(ShowdownTranscript):
    """One hand. Its players are given by seat."""

    first: int
    dealer: int
    first_cards: list[str]
    dealer_cards: list[str]
    upcard: str | None
    turns: list[TurnTranscript]
    winner: int | None
    last_discard_left: NotRequired[bool]  # under the rule last_discard: offered, and not taken
    # A record has these where its turns or its showdown are not there to tell them.
    passes: NotRequired[int]  # of the upcard
    going_out: NotRequired[GoingOut]
    shown: NotRequired[list[ShownHand]]


class Transcript(TypedDict):
    """One game. Its lists, but for the hands, are by seat."""

    game: int
    players: list[str]
    seating: list[int]
    scores: list[int]
    final_scores: list[int]
    winner: int | None
    hands: list[HandTranscript]
    # If `hands` has been cut down to one: its number, from 1, and the score sheet as it began.
    hand: NotRequired[int]
    scores_before: NotRequired[list[int]]
    boxes_before: NotRequired[list[int]]
    record: NotRequired[str]  # the file, if the game was written down


def _name(card: Card) -> str | None:
    return None if card == NO_CARD else card_name(int(card))


def seat_or_none(seat: int) -> int | None:
    return None if seat == NOBODY else int(seat)


def _spread(who: str, spread: Spread, cards: Cards) -> dict[str, object]:
    """Return how the "knocker" or the "defender" laid out its cards, under a transcript's keys."""
    loose = cards & ~(spread.sets | spread.runs | spread.laid_off)
    return {
        f"{who}_melds": [card_names(meld) for meld in split_melds(spread.sets, spread.runs)],
        f"{who}_layoffs": card_names(spread.laid_off),
        f"{who}_unmelded": card_names(loose),
        f"{who}_deadwood": int(spread.deadwood),
    }


def spread_of(hand: ShowdownTranscript, who: str) -> tuple[Any, ...]:
    """Return the melds, layoffs, loose cards and deadwood of the "knocker" or the "defender"."""
    keys = "melds", "layoffs", "unmelded", "deadwood"
    return tuple(hand[f"{who}_{key}"] for key in keys)  # type: ignore[literal-required]


def showdown_transcript(showdown: Showdown, knocker: Cards, defender: Cards) -> ShowdownTranscript:
    """Return a showdown as plain data. `knocker` and `defender` are the cards that each held."""
    transcript = {
        "outcome": Outcome(showdown.outcome).name.lower(),
        "points": int(showdown.points),
        **_spread("knocker", showdown.knocker, knocker),
        **_spread("defender", showdown.defender, defender),
    }
    return cast(ShowdownTranscript, transcript)


def _turns(hand: Hand) -> list[TurnTranscript]:
    turns: Any = hand.turns[: hand.turn_count]
    return [
        {
            "seat": seat,
            "from": "stock" if taken == NO_CARD else "pile",
            "drew": card_name(drew),
            "discard": _name(discard),
        }
        for seat, drew, taken, discard in turns.tolist()
    ]


def hand_transcript(hand: Hand) -> HandTranscript:
    """Return a hand as plain data, whether it was won, was void or is still being played."""
    transcript: HandTranscript = {
        "first": int(hand.first),
        "dealer": int(hand.dealer),
        "first_cards": card_names(hand.first_cards),
        "dealer_cards": card_names(hand.dealer_cards),
        "upcard": _name(hand.upcard),
        "turns": _turns(hand),
        "winner": seat_or_none(hand.winner),
    }
    if hand.winner != NOBODY:
        knocker = hand.mover
        defender = hand.first + hand.dealer - knocker
        showdown = showdown_transcript(hand.showdown, hand.tabled[knocker], hand.tabled[defender])
        return cast(HandTranscript, {**transcript, **showdown})

    is_void = hand.phase == Phase.OVER
    transcript["outcome"] = "void" if is_void else "unfinished"
    transcript["points"] = 0
    transcript["knocker_melds"] = []
    if is_void and hand.drawn == NO_CARD:  # it ended at a draw, and not at a discard
        transcript["last_discard_left"] = True
    return transcript


def add_draw(hand: HandTranscript, view: View) -> None:
    """Add to a hand, which has only whole turns, the card that the view's player has just drawn."""
    hand["turns"].append(
        {
            "seat": int(view.seat),
            "from": "pile" if view.taken == view.drawn else "stock",
            "drew": card_name(view.drawn),
            "discard": None,
        }
    )


def hide_cards(hand: HandTranscript, viewer: int) -> None:
    """Take out of a hand's deal and turns every card that the seat `viewer` has not seen."""
    if hand["first"] != viewer:
        hand["first_cards"] = []
    if hand["dealer"] != viewer:
        hand["dealer_cards"] = []
    for turn in hand["turns"]:
        if turn["seat"] != viewer and turn["from"] == "stock":
            turn["drew"] = FACE_DOWN


def game_transcript(sheet: Sheet, names: Sequence[str], hands: Iterable[Hand]) -> Transcript:
    """Return a game as plain data, from its score sheet and its hands. `names` are by seat."""
    seats = len(names)
    return {
        "game": int(sheet.number),
        "players": list(names),
        "seating": sheet.players[:seats].tolist(),
        "scores": sheet.scores[:seats].tolist(),
        "final_scores": sheet.final_scores[:seats].tolist(),
        "winner": seat_or_none(sheet.winner),
        "hands": list(map(hand_transcript, hands)),
    }


class Score(ShowdownTranscript, total=False):
    """A showdown has the keys of a transcript's, and one hand has these."""

    discard: str | None  # of eleven cards; None for a big gin
    deadwood: int
    melds: list[list[str]]
    unmelded: list[str]
