"""Why one move is better than another, in a card player's words.

Each *fact* that favours a move is a weight and a clause, and the heaviest facts are said. A fact is
true of that move and not of its rival. Its weight is roughly in points of deadwood. The weights
choose what is said, and have no part in any price.

- situation.py works out what the player knows, and what each move would leave.
- of_endings.py has the facts about gin, knocks and void hands, of_draws.py those about the top
  discard, of_holdings.py those about the cards that are kept, and of_feeding.py those about what
  the opponent could do with a discard.
- phrases.py puts numbers and lists into words.
"""

from gin_sim.simulator.engine.cards import count
from gin_sim.simulator.engine.melds import melded
from gin_sim.simulator.methods.advice.position import Position
from gin_sim.simulator.methods.advice.prices import Ranked
from gin_sim.simulator.methods.advice.reasons.of_draws import of_draws
from gin_sim.simulator.methods.advice.reasons.of_endings import of_endings
from gin_sim.simulator.methods.advice.reasons.of_feeding import of_feeding
from gin_sim.simulator.methods.advice.reasons.of_holdings import MANY_TAKEN, of_holdings
from gin_sim.simulator.methods.advice.reasons.phrases import counted, named, percent, sentence
from gin_sim.simulator.methods.advice.reasons.situation import Course, Fact, Known, set_side_by_side
from gin_sim.simulator.notation import spelled

MOST_REASONS = 3
LEAST_WEIGHT = 1  # A lighter fact is true, but would convince nobody.
LEAST_SHARE = 0.1  # of the heaviest fact's weight. Beside that fact, a lighter one only distracts
NOTABLE_RISK = 0.15  # of an undercut, or that a discard is taken
EARLY_TURNS = 3  # in which few hands end

UNEXPLAINED = "No one fact of the cards explains the gap, which shows only in playing hands out."
BOTH_VOID = "Either move voids the hand, so nobody scores."


def reasons(better: Ranked, worse: Ranked, position: Position, opponent: str) -> list[str]:
    """Return the few sentences that most separate two moves, of which one is clearly the better.

    The last may grant what the better move costs. `opponent` is a name, or "the opponent".
    """
    known, good, bad = set_side_by_side(better, worse, position, opponent)
    clauses = _clauses_for(good, bad, known)
    if not clauses:
        return [UNEXPLAINED]
    if costs := _costs(good, bad, known):
        clauses = [*clauses[: MOST_REASONS - 1], f"that outweighs {' and '.join(costs)}"]
    return [sentence(clause) for clause in clauses[:MOST_REASONS]]


def trade_off(one: Ranked, other: Ranked, position: Position, opponent: str) -> list[str]:
    """Return the most that can be said for each of two moves that are too close to call."""
    known, first, second = set_side_by_side(one, other, position, opponent)
    clauses = _clauses_for(first, second, known)[:1] + _clauses_for(second, first, known)[:1]
    if first.voids and second.voids and not clauses:
        return [BOTH_VOID]
    return [sentence(clause) for clause in dict.fromkeys(clauses)]


def _clauses_for(good: Course, bad: Course, known: Known) -> list[str]:
    """Return what is worth saying for one move against another, the heaviest first."""
    facts: list[Fact] = []
    for find_facts in (of_endings, of_draws, of_holdings, of_feeding):
        facts += find_facts(good, bad, known)
    facts.sort(reverse=True)
    heaviest = facts[0].weight if facts else 0
    least = max(LEAST_WEIGHT, LEAST_SHARE * heaviest)
    return [fact.clause for fact in facts if fact.weight >= least]


def _costs(good: Course, bad: Course, known: Known) -> list[str]:
    """Name what a player would hold against the better move."""
    if good.knocks and not bad.ending and good.undercut_risk >= NOTABLE_RISK:
        return [f"a risk of {percent(good.undercut_risk)} that you are undercut"]
    if not (good.plays_on and bad.plays_on) or good.leaves_top:
        return []
    if bad.leaves_top:
        is_on_spec = bad.draws_now and not known.top & melded(good.kept)
        outs = f"{counted(count(bad.outs), 'out')} among {count(known.unseen)} unseen cards"
        return [f"a draw from the stock, which has {outs}"] if is_on_spec else []

    costs = []
    if count(bad.outs) > count(good.outs):
        lost = f"losing {named(bad.outs & ~good.outs, 'the out')}"
        costs.append(f"{lost} (you keep {counted(count(good.outs), 'out')})" if good.outs else lost)
    if good.taken_chance >= bad.taken_chance + NOTABLE_RISK:
        costs.append(f"the greater risk that {spelled(good.thrown)} is taken")
    if good.deadwood > bad.deadwood:
        costs.append(f"{good.deadwood - bad.deadwood} more deadwood{_why_it_is_little(bad, known)}")
    return costs


def _why_it_is_little(lower: Course, known: Known) -> str:
    """Say why the deadwood that a move saves counts for little, as a clause that may be empty."""
    if known.view.turn <= EARLY_TURNS and count(known.holds) < MANY_TAKEN:
        return ", which counts for little this early"
    if lower.will_draw and not lower.knock_draws:
        return f", as even {lower.name} leaves you more than one draw from a knock"
    return ""
