"""Why one move is better than another, in a card player's words.

Each fact that favours the better move has a weight, roughly in points of deadwood. The weights
choose what is said, and have no part in any price.
"""

from collections.abc import Iterator

from gin_sim.simulator.engine.cards import NO_CARD, bit, count, same_ranks
from gin_sim.simulator.engine.melds import meldable, melded, melds
from gin_sim.simulator.engine.view import View
from gin_sim.simulator.methods.advice.lines import may_draw
from gin_sim.simulator.methods.advice.mistake_kinds import GIN_IN_REACH, outs_of
from gin_sim.simulator.methods.advice.position import Position
from gin_sim.simulator.methods.advice.prices import Ranked
from gin_sim.simulator.network.tells import beside, outs, with_an_out
from gin_sim.simulator.notation import card_name, spelled

NUMBERS = "no one two three four five six seven eight nine ten"
RANKS = "aces twos threes fours fives sixes sevens eights nines tens jacks queens kings"
MOST_REASONS = 3
Facts = Iterator[tuple[float, str]]


def _number(number: int) -> str:
    return NUMBERS.split()[number] if number <= 10 else str(number)


def _counted(number: int, thing: str) -> str:
    return f"{_number(number)} {thing}{'' if number == 1 else 's'}"


def _often(chance: float) -> str:
    tenths = round(10 * chance)
    return {0: "hardly ever", 10: "nearly always"}.get(tenths, f"{_counted(tenths, 'time')} in ten")


def _doing(move: Ranked, rival: Ranked) -> str:
    """The part of the move that sets it apart."""
    line, (verb, _, card) = move.line, move.figures["move"].partition(" ")
    if line.question != rival.line.question:
        return f"taking {card}" if verb == "take" else f"{verb}ing"
    if line.ending and line.ending != rival.line.ending:
        return "going gin" if line.ending == "gin" else "knocking"
    is_same = line.thrown == rival.line.thrown
    return "playing on" if is_same else f"throwing {card_name(line.thrown)}"


def _of_going_out(better: Ranked, worse: Ranked, position: Position, opponent: str) -> Facts:
    this, that, view = _doing(better, worse), _doing(worse, better), position.view
    goes_out, needed = better.line.ending, int(view.rules.target - view.scores[view.seat])
    risk = better.figures["undercut_risk"] or worse.figures["undercut_risk"] or 0
    for_gin = outs_of((worse if goes_out else better).line.kept, position.unseen)[1]
    few, gin_outs = count(for_gin) < GIN_IN_REACH, f"{_counted(count(for_gin), 'out')} for gin"
    if better.is_sure:
        yield 100, f"{this} wins the game, whatever {opponent} holds"
    elif goes_out and needed <= better.figures["points"]:
        yield 9, f"you need only {_counted(needed, 'point')} to win the game"
    if goes_out == "gin" != worse.line.ending:
        yield 50, "gin cannot be undercut" if this == "going gin" else f"{this} gives you gin"
    elif goes_out == "knock" and not worse.line.ending:
        knock = "a knock" if this == "knocking" else f"{this} lets you knock, which"
        is_safe = "hardly ever undercut" if risk <= 0.05 else f"undercut only {_often(risk)}"
        yield 8 * (risk < 0.25), f"{knock} is {is_safe}"
        yield 4 * few, f"{that} has {'only ' * bool(for_gin)}{gin_outs}"
    elif worse.line.ending == "knock" and not goes_out:
        thrown = worse.line.thrown
        leads = f"throwing {card_name(thrown)} leads to a knock, which"
        knock = "a knock" if thrown == better.line.thrown else leads
        yield 40 * risk * (risk > 0.05), f"{knock} is undercut {_often(risk)}"
        yield 3 * count(for_gin), f"{this} has {gin_outs}: {spelled(for_gin)}"


def _of_the_draw(better: Ranked, worse: Ranked, view: View) -> Facts:
    top, name, kept = bit(view.top_discard), card_name(view.top_discard), better.line.kept
    now, then, live = worse.figures["deadwood"], better.figures["deadwood"], better.figures["outs"]
    if kept & top:
        yield from ((25, f"{name} makes {spelled(meld)}") for meld in melds(kept) if meld & top)
        thrown = f" and throwing {spelled(loose)}" if (loose := view.hand & ~kept) else ""
        yield now - then, f"taking {name}{thrown} cuts your deadwood from {now} to {then}"
    else:
        yield 10 * (not meldable(kept | top) & top), f"{name} makes no meld"
        yield len(live) * may_draw(view), f"the stock may bring one of your outs: {' '.join(live)}"


def _of_the_discard(better: Ranked, worse: Ranked, position: Position, opponent: str) -> Facts:
    card, other, kept = bit(better.line.thrown), bit(worse.line.thrown), better.line.kept
    this, that, live = spelled(card), spelled(other), position.unseen
    left, more = better.figures["deadwood"], worse.figures["deadwood"]
    holds, broken = position.view.opponent_holds & ~live, [it for it in melds(kept) if it & other]
    if broken and left < more and count(melded(worse.line.kept)) < count(melded(kept)):
        yield 99, f"throwing {that} breaks up {spelled(broken[0])}"
    yield more - left, f"throwing {this} leaves {left} deadwood, where {that} leaves {more}"
    if count(mates := same_ranks(card) & ~(kept | card)) == 2 and not mates & (live | holds):
        yield 6, f"both other {RANKS.split()[better.line.thrown & 15]} are dead"
    if with_an_out(kept, live) & other and not card & (outs(kept) | with_an_out(kept | card, live)):
        yield 1.5, f"no unseen card would meld {this}"
    safer, taken = better.figures["taken_chance"] or 0, worse.figures["taken_chance"] or 0
    if round(10 * taken) > round(10 * safer) and taken > safer + 0.05 and not better.line.ending:
        near = holds & (same_ranks(other) | beside(other | beside(other)))
        takes = f"{opponent} took {spelled(near)}, and takes" if near else f"{opponent} takes"
        yield 30 * (taken - safer), f"{takes} {that} {_often(taken)}, but {this} {_often(safer)}"


def _facts(better: Ranked, worse: Ranked, position: Position, opponent: str) -> Facts:
    this, that = _doing(better, worse), _doing(worse, better)
    good, bad, ends = better.figures, worse.figures, better.line.ending or worse.line.ending
    yield from _of_going_out(better, worse, position, opponent)
    if better.line.question != worse.line.question:
        yield from _of_the_draw(better, worse, position.view)
    elif NO_CARD != better.line.thrown != worse.line.thrown:
        yield from _of_the_discard(better, worse, position, opponent)
    more, fewer = len(good["outs"]), len(bad["outs"])
    other = f"{that.removeprefix('throwing ')} keeps {_number(fewer) if fewer else 'none'}"
    yield 2.5 * (more - fewer) * (not ends), f"{this} keeps {_counted(more, 'out')}, where {other}"
    wins, less, gain = good["win_chance"], bad["win_chance"], good["points"] - bad["points"]
    if wins > bad["win_chance_high"] and good["win_chance_low"] > less + 0.01:
        often = f"{this} wins the hand {wins:.0%} of the time, and {that} {less:.0%}"
        yield 50 * (wins - less) if ends else 0.6, often
    if good["points"] > bad["high"] and good["low"] > bad["points"] + 0.1:
        yield gain if ends else 0.5, f"{this} makes {gain:.1f} more points in the hand than {that}"


def reasons(better: Ranked, worse: Ranked, position: Position, opponent: str) -> list[str]:
    """The few that most separate the two moves. `opponent` is a name, or "the opponent"."""
    facts = sorted(_facts(better, worse, position, opponent), reverse=True)[:MOST_REASONS]
    return [f"{fact[0].upper()}{fact[1:]}." for weight, fact in facts if weight > 0]
