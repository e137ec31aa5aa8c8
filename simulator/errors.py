"""The ways in which a job ends early. Their messages are written for the user."""

from collections.abc import Iterable
from difflib import get_close_matches

CARDS_ARE_NUMBERS = (
    'Cards and sets of cards are whole numbers: see card("As"), cards("As 7h") and bit(card).'
)


class BadInput(ValueError):
    """The request cannot be played as it stands."""


class JobFailed(RuntimeError):
    """A job stopped during play: a strategy's fault, a full disk, a lost cluster."""


class WorkersLost(JobFailed):
    """The cluster failed, and the job can be resumed as it is."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """Return a sentence that offers the nearest choice, or else all of them."""
    choices = list(choices)
    nearest = get_close_matches(word.lower(), choices, 1)
    if nearest:
        return f"Did you mean '{nearest[0]}'?"
    return f"Choose from {', '.join(choices)}." if choices else "There are none."


def system_error(error: OSError) -> str:
    """Word, in one line, a failure of the operating system that nothing else has explained."""
    where = f" ({str(error.filename)[:80]})" if error.filename else ""
    return f"The system refused: {error.strerror or error}{where}. Mend that, and try again."
