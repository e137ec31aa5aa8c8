"""Why one move is better than another, in a card player's words.

Each *fact* that favours a move is a weight and a clause, and the heaviest facts are said. A fact is
true of that move and not of its rival. Its weight is roughly in points of deadwood. The weights
choose what is said, and have no part in any price.

- situation.py works out what the player knows, and what each move would leave.
- of_endings.py has the facts about gin, knocks and void hands, of_draws.py those about the top
  discard, of_holdings.py those about the cards that are kept, and of_feeding.py those about what
  the opponent could do with a discard.
- concessions.py grants what speaks for the worse move.
- phrases.py puts numbers and lists into words.
"""

from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.methods.advice.mistake_kinds import MistakeKind, kind_of_mistake
from gin_sim.simulator.methods.advice.position import Position
from gin_sim.simulator.methods.advice.prices import Ranked
from gin_sim.simulator.methods.advice.reasons.concessions import concession
from gin_sim.simulator.methods.advice.reasons.of_draws import of_draws
from gin_sim.simulator.methods.advice.reasons.of_endings import of_endings
from gin_sim.simulator.methods.advice.reasons.of_feeding import of_feeding
from gin_sim.simulator.methods.advice.reasons.of_holdings import change_of_melds, of_holdings
from gin_sim.simulator.methods.advice.reasons.phrases import sentence
from gin_sim.simulator.methods.advice.reasons.situation import Course, Fact, Known, set_side_by_side

MOST_REASONS = 3
LEAST_WEIGHT = 0.5  # A lighter fact is true, but would convince nobody.
LEAST_SHARE = 0.15  # of the heaviest fact's weight. Beside that fact, a lighter one is padding
SAFER = 0.15  # by this much, in the chance of being taken, is a discard that was chosen for safety

UNEXPLAINED = "No one fact of the cards explains the gap, which shows only in playing hands out."
BOTH_VOID = "Either move voids the hand, so nobody scores."

# These kinds follow from the cards beyond doubt, whatever is said first.
PLAIN_KINDS = (MistakeKind.A_MISSED_GIN, MistakeKind.A_MISSED_KNOCK, MistakeKind.BREAKING_A_MELD)


def reasons(better: Ranked, worse: Ranked, position: Position, opponent: str) -> list[str]:
    """Return the few sentences that most separate two moves, of which one is clearly the better.

    The last may grant what speaks for the worse move. `opponent` is a name, or "the opponent".
    """
    known, good, bad = set_side_by_side(better, worse, position, opponent)
    clauses = [fact.clause for fact in _facts_for(good, bad, known)]
    if not clauses:
        return [UNEXPLAINED]
    if granted := concession(good, bad, known):
        clauses = [*clauses[: MOST_REASONS - 1], granted]
    clauses = clauses[:MOST_REASONS]
    if change := change_of_melds(good, bad, known):
        clauses.insert(0, change)
    return list(map(sentence, clauses))


def trade_off(one: Ranked, other: Ranked, position: Position, opponent: str) -> list[str]:
    """Return the most that can be said for each of two moves that are too close to call."""
    known, first, second = set_side_by_side(one, other, position, opponent)
    facts = _facts_for(first, second, known)[:1] + _facts_for(second, first, known)[:1]
    if first.voids and second.voids and not facts:
        return [BOTH_VOID]
    return list(dict.fromkeys(sentence(fact.clause) for fact in facts))


def kind_by_reasons(better: Ranked, worse: Ranked, position: Position) -> MistakeKind:
    """Return the kind of a mistake, so that it agrees with the chief reason that is given."""
    view = position.view
    first_moves = int(worse.line.moves[0]), int(better.line.moves[0])
    by_the_book = MistakeKind(kind_of_mistake(view, *first_moves))
    if by_the_book in PLAIN_KINDS or view.phase not in (Phase.DISCARD, Phase.KNOCK):
        return by_the_book

    known, good, bad = set_side_by_side(better, worse, position, opponent="")
    for fact in _facts_for(good, bad, known):
        if fact.kind is not None:
            is_safer = bad.taken_chance + SAFER <= good.taken_chance and not bad.ending
            is_too_safe = by_the_book == MistakeKind.PLAYING_TOO_SAFE and is_safer
            return by_the_book if is_too_safe else fact.kind
    if good.ending != bad.ending:
        return by_the_book
    return MistakeKind.KEEPING_THE_WEAKER_CARD


def _facts_for(good: Course, bad: Course, known: Known) -> list[Fact]:
    """Return what is worth saying for one move against another, the heaviest first."""
    facts: list[Fact] = []
    for find_facts in (of_endings, of_draws, of_holdings, of_feeding):
        facts += find_facts(good, bad, known)
    facts.sort(key=lambda fact: fact.weight, reverse=True)
    heaviest = facts[0].weight if facts else 0
    least = max(LEAST_WEIGHT, LEAST_SHARE * heaviest)
    return [fact for fact in facts if fact.weight >= least]
