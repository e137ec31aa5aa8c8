"""What each kind of leak is, and what an author can call to mend it.

`option` is one of `options(view)`: a legal discard, with what it would leave.
"""

from typing import NamedTuple


class Meaning(NamedTuple):
    sentence: str
    helpers: str


MEANINGS = {
    "a missed gin": Meaning(
        "It passed over a draw or a discard that gave gin.",
        "option.deadwood, which is then 0",
    ),
    "a missed knock": Meaning(
        "It played on, or kept too much deadwood to knock, where the other would not have.",
        "option.deadwood, against view.knock_limit",
    ),
    "a risky knock": Meaning(
        "It knocked, and so risked an undercut, where the other played on.",
        "view.deadwood and view.turn",
    ),
    "knocking with gin in reach": Meaning(
        "It knocked with three or more outs for gin.",
        "option.gin_outs, or outs_of(view.hand, view.unseen)",
    ),
    "leaving a card that melds": Meaning(
        "It left a top discard that would have gone into a meld.",
        "outs_of(view.hand, bit(view.top_discard))",
    ),
    "leaving a useful card": Meaning(
        "It left a top discard that makes no meld, but that the other took.",
        "option.deadwood and option.promise, in draw",
    ),
    "taking a card on spec": Meaning(
        "It took a top discard that makes no meld, in place of a draw from the stock.",
        "outs_of(view.hand, bit(view.top_discard))",
    ),
    "taking a needless meld": Meaning(
        "It took a top discard that melds, where the other drew from the stock.",
        "option.deadwood and option.gin_outs, in draw",
    ),
    "breaking a meld": Meaning(
        "It threw a card out of a meld, and kept more deadwood.",
        "option.breaks_meld",
    ),
    "feeding the opponent": Meaning(
        "It threw a card that the opponent was more likely to want.",
        "option.danger, or danger(view, card)",
    ),
    "waiting for dead cards": Meaning(
        "It kept a card whose melds need cards that are already buried in the pile.",
        "option.outs, or outs_of(option.kept, view.unseen)",
    ),
    "throwing away outs": Meaning(
        "Its discard left fewer unseen cards that would go into a meld.",
        "option.outs, option.promise and option.knock_outs",
    ),
    "holding high cards too long": Meaning(
        "It threw a low card and kept a high one, for little or no gain in safety.",
        "option.deadwood, with view.turn",
    ),
    "playing too safe": Meaning(
        "It threw the safer card, where the other took a risk to keep a better hand.",
        "option.danger, against option.promise",
    ),
    "keeping the weaker card": Meaning(
        "Its discard differed from the other's, with no plain fault of deadwood, outs or danger.",
        "option.promise and option.knock_outs",
    ),
}
