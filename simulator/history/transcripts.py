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

_Source = TypedDict("_Source", {"from": Literal["stock", "pile"]})  # "from" is a keyword
"""`stock` or `pile`."""


class TurnTranscript(_Source):
    seat: int
    """Whose turn it was."""
    drew: str
    """The card that was drawn or taken."""
    discard: str | None
    """The discard, or null for a big gin."""
    kept: NotRequired[list[str]]
    """Only where a record's discard is `?`: the cards that are known to have stayed."""
    threw_drawn: NotRequired[bool]
    """Only where a record's discard is `?`: that it was the card just drawn."""


class GoingOut(TypedDict):
    """Who knocked or went gin, and with what deadwood if that was declared."""

    seat: int
    """Who went out."""
    gin: bool
    """Whether it was gin."""
    deadwood: int | None
    """The deadwood that was declared, or null."""


class ShownHand(TypedDict):
    seat: int
    """Whose cards they are."""
    cards: list[str]
    """The cards."""


class ShowdownTranscript(TypedDict, total=False):
    """How a hand ended. Unless both hands were laid out, it has the first three keys alone."""

    outcome: Literal["knock", "undercut", "gin", "void", "unfinished", "unknown"]
    """`knock`, `undercut`, `gin`, `void` or `unfinished`. It is `unknown` where a record has only
    the score."""
    points: int
    """What the winner scored."""
    knocker_melds: list[list[str]]
    """The melds of the player who went out. Empty unless both hands were laid out, and then the
    keys below are missing."""
    knocker_layoffs: list[str]
    """The cards that it laid off."""
    knocker_unmelded: list[str]
    """The cards that it has left."""
    knocker_deadwood: int
    """What those count."""
    defender_melds: list[list[str]]
    """The other player's melds."""
    defender_layoffs: list[str]
    """The cards that it laid off."""
    defender_unmelded: list[str]
    """The cards that it has left."""
    defender_deadwood: int
    """What those count."""


class HandTranscript(ShowdownTranscript):
    """One hand. Its players are given by seat."""

    first: int
    """The seat that moved first."""
    dealer: int
    """The seat that dealt."""
    first_cards: list[str]
    """The cards that were dealt to the first."""
    dealer_cards: list[str]
    """The cards that were dealt to the dealer."""
    upcard: str | None
    """The card that was turned up, or null."""
    turns: list[TurnTranscript]
    """The turns, in order."""
    winner: int | None
    """The seat that won the hand, or null."""
    last_discard_left: NotRequired[bool]
    """Only under the rule `last_discard`: that card was offered, and not taken."""
    passes: NotRequired[int]
    """Only in a record's hand with no turn yet: how many passed the upcard."""
    going_out: NotRequired[GoingOut]
    """Only in a record whose turns or melds do not tell who went out."""
    shown: NotRequired[list[ShownHand]]
    """Only in a record that does not know both hands: the cards that were shown."""


class Transcript(TypedDict):
    """One game. Its lists, but for the hands, are by seat."""

    game: int
    """Its number, from 0."""
    players: list[str]
    """By seat, the names."""
    seating: list[int]
    """By seat, each player's place in the order given."""
    scores: list[int]
    """By seat, the scores before the closing bonuses."""
    final_scores: list[int]
    """By seat, the scores with those bonuses."""
    winner: int | None
    """The seat that won, or null."""
    hands: list[HandTranscript]
    """The hands, in order."""
    hand: NotRequired[int]
    """Only with `--hand`: the number, from 1, of the one hand in `hands`."""
    scores_before: NotRequired[list[int]]
    """Only with `--hand`: by seat, the scores as that hand began."""
    boxes_before: NotRequired[list[int]]
    """Only with `--hand`: by seat, the hands that had been won."""
    record: NotRequired[str]
    """Only for a game that was written down: its file."""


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

    discard: str | None
    """Only for eleven cards: the best discard, or null for a big gin."""
    deadwood: int
    """The least deadwood of the hand."""
    melds: list[list[str]]
    """Its melds."""
    unmelded: list[str]
    """Its other cards."""
