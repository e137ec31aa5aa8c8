"""Records of games that built-in players play, and the same as one player would have seen them."""

import re

import numpy as np

import gin_sim


def record_of(specs, **options):
    return next(gin_sim.replay(specs, seating="cut", **options).records())


def as_seen_by(name, text):
    """With no card that was hidden from this player, and nothing of the hands that it sat out."""
    heading, *hands = text.split("\n\n")
    for at, hand in enumerate(hands):
        lines = hand.strip().splitlines()
        if name not in lines[0]:
            lines = [lines[0], lines[-1]]
        seen = (
            line for line in lines if line.startswith(name) or not re.search("holds|shows", line)
        )
        hands[at] = "\n".join(
            line if name in line else re.sub(r"draws \w\w", "draws", line) for line in seen
        )
    return "\n\n".join([heading, *hands]) + "\n"


def seen(view, leave_out=()):
    """All that the view says, but for the strategy's own notes."""
    names = set(view.dtype.names) - {"memory", "float_memory", "random_state", *leave_out}
    (fields,) = np.frombuffer(view.tobytes(), view.dtype)
    moves = fields["moves"][: fields["move_count"]]
    return {name: fields[name].tolist() for name in names - {"moves"}} | {"moves": moves.tolist()}


def blanked(text, chance, own_share, share):
    """With `?` for this share of the cards at random, and for `own_share` of those of "Me"."""

    def forget(line):
        rate = own_share if re.match(r"[\d. ]*Me ", line) else share
        return re.sub(
            r"\b[2-9ATJQK][cdhs]\b", lambda it: "?" if chance.random() < rate else it[0], line
        )

    return "\n".join(map(forget, text.splitlines())) + "\n"
