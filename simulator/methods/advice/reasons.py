"""Why one move is better than another, in a card player's words.

Each *fact* that may favour the better move is a weight and a clause. The weight is roughly in
points of deadwood, and the heaviest facts are said. A fact that weighs 0 or less is never said.
The weights choose what is said, and have no part in any price.

A move's *line* is what it does in this turn, and its *figures* are what the judge measured. An
*out* is an unseen card that would add no deadwood to the ten that are kept. A set of cards is a
word with a bit for each card, and card number 16 * suit + rank has the bit of that number.

A line's `ending` is "knock", "gin", or "" if the hand goes on. Its `kept` are the cards in hand
after it, and `thrown` is its discard, or NO_CARD. `spelled` writes out a set of cards.
"""

from collections.abc import Iterator

from gin_sim.simulator.engine.cards import NO_CARD, Cards, bit, count, same_ranks
from gin_sim.simulator.engine.melds import meldable, melded, melds
from gin_sim.simulator.engine.view import View
from gin_sim.simulator.methods.advice.lines import may_draw
from gin_sim.simulator.methods.advice.mistake_kinds import GIN_IN_REACH, outs_for_gin
from gin_sim.simulator.methods.advice.position import Position
from gin_sim.simulator.methods.advice.prices import Ranked
from gin_sim.simulator.network.tells import beside, outs, with_an_out
from gin_sim.simulator.notation import card_name, spelled

Facts = Iterator[tuple[float, str]]

MOST_REASONS = 3
NUMBERS = "no one two three four five six seven eight nine ten"
RANKS = "aces twos threes fours fives sixes sevens eights nines tens jacks queens kings"

# The weights of facts that either hold or do not.
SURE_WIN = 100
BROKEN_MELD = 99
GIN = 50
NEW_MELD = 25
NO_MELD = 10
NEAR_TARGET = 9
SAFE_KNOCK = 8
DEAD_RANK = 6
FEW_GIN_OUTS = 4
HOPELESS_CARD = 1.5
# A bare result explains little, so these are light unless one of the moves ends the hand.
MORE_WINS = 0.6
MORE_POINTS = 0.5

# The weights of facts that have a size: for each out, or for a chance of 1.
PER_GIN_OUT = 3
PER_OUT = 2.5
PER_WIN_CHANCE = 50
PER_UNDERCUT_RISK = 40
PER_TAKEN_CHANCE = 30

TINY_RISK = 0.05  # of an undercut, which rounds to no times in ten
SMALL_RISK = 0.25  # below this, a knock is called safe
# The least differences that are worth a sentence.
LEAST_TAKEN_GAP = 0.05
LEAST_WIN_GAP = 0.01
LEAST_POINTS_GAP = 0.1


def reasons(better: Ranked, worse: Ranked, position: Position, opponent: str) -> list[str]:
    """Return the few sentences that most separate two moves.

    `opponent` is a name, or "the opponent".
    """
    heaviest_first = sorted(_facts(better, worse, position, opponent), reverse=True)
    clauses = [clause for weight, clause in heaviest_first if weight > 0]
    return [f"{clause[0].upper()}{clause[1:]}." for clause in clauses[:MOST_REASONS]]


def _facts(better: Ranked, worse: Ranked, position: Position, opponent: str) -> Facts:
    """Yield every fact that bears on these two moves."""
    yield from _of_the_game(better, worse, position.view, opponent)

    if better.line.ending == "gin" and worse.line.ending != "gin":
        yield from _of_going_gin(better, worse)
    elif better.line.ending == "knock" and not worse.line.ending:
        yield from _of_knocking(better, worse, position)
    elif worse.line.ending == "knock" and not better.line.ending:
        yield from _of_not_knocking(better, worse, position)

    # A line that leaves the top discard has the question "draws", and one that takes it "discards".
    is_take_or_draw = better.line.question != worse.line.question
    has_discard = better.line.thrown != NO_CARD
    if is_take_or_draw:
        yield from _of_the_draw(better, worse, position.view)
    elif has_discard and better.line.thrown != worse.line.thrown:
        yield from _of_the_cards_kept(better, worse)
        yield from _of_dead_cards(better, worse, position)
        yield from _of_feeding(better, worse, position, opponent)

    yield from _of_outs(better, worse)
    yield from _of_results(better, worse)


def _of_the_game(better: Ranked, worse: Ranked, view: View, opponent: str) -> Facts:
    """Say that going out wins the game, or is likely to."""
    needed = int(view.rules.target - view.scores[view.seat])
    if better.is_sure:
        yield SURE_WIN, f"{_doing(better, worse)} wins the game, whatever {opponent} holds"
    elif better.line.ending and needed <= better.figures["points"]:
        yield NEAR_TARGET, f"you need only {_counted(needed, 'point')} to win the game"


def _of_going_gin(better: Ranked, worse: Ranked) -> Facts:
    action = _doing(better, worse)
    if action == "going gin":
        yield GIN, "gin cannot be undercut"
    else:
        yield GIN, f"{action} gives you gin"


def _of_knocking(better: Ranked, worse: Ranked, position: Position) -> Facts:
    """Say that the better move's knock is safe, and that to wait for gin offers little."""
    risk = better.figures["undercut_risk"] or 0
    if risk < SMALL_RISK:
        action = _doing(better, worse)
        # The action is "knocking", or else the take of a card that makes the knock possible.
        subject = "a knock" if action == "knocking" else f"{action} lets you knock, which"
        undercut = "hardly ever undercut" if risk <= TINY_RISK else f"undercut only {_often(risk)}"
        yield SAFE_KNOCK, f"{subject} is {undercut}"

    gin_outs = outs_for_gin(worse.line.kept, position.unseen)
    if count(gin_outs) < GIN_IN_REACH:
        has = "has only" if gin_outs else "has"
        how_many = _counted(count(gin_outs), "out")
        worse_action = _doing(worse, better)
        yield FEW_GIN_OUTS, f"{worse_action} {has} {how_many} for gin"


def _of_not_knocking(better: Ranked, worse: Ranked, position: Position) -> Facts:
    """Say that the worse move's knock is risky, and that gin is near."""
    risk = worse.figures["undercut_risk"] or 0
    if risk > TINY_RISK:
        if worse.line.thrown == better.line.thrown:
            knock = "a knock"
        else:
            knock = f"throwing {card_name(worse.line.thrown)} leads to a knock, which"
        yield PER_UNDERCUT_RISK * risk, f"{knock} is undercut {_often(risk)}"

    gin_outs = outs_for_gin(better.line.kept, position.unseen)
    how_many = _counted(count(gin_outs), "out")
    clause = f"{_doing(better, worse)} has {how_many} for gin: {spelled(gin_outs)}"
    yield PER_GIN_OUT * count(gin_outs), clause


def _of_the_draw(better: Ranked, worse: Ranked, view: View) -> Facts:
    """Say what taking the top discard gains, or why it is better left."""
    top = bit(view.top_discard)
    top_name = card_name(view.top_discard)
    kept = better.line.kept
    is_better_to_take = bool(kept & top)
    if is_better_to_take:
        for meld in melds(kept):
            if meld & top:
                yield NEW_MELD, f"{top_name} makes {spelled(meld)}"
        action = f"taking {top_name}"
        thrown = view.hand & ~kept
        if thrown:  # A big gin keeps all eleven cards, and throws nothing.
            action += f" and throwing {spelled(thrown)}"
        before = worse.figures["deadwood"]
        after = better.figures["deadwood"]
        yield before - after, f"{action} cuts your deadwood from {before} to {after}"
    else:
        would_meld = meldable(kept | top) & top
        if not would_meld:
            yield NO_MELD, f"{top_name} makes no meld"
        if may_draw(view):  # Otherwise, to leave the top discard is only to pass.
            out_names = better.figures["outs"]
            yield len(out_names), f"the stock may bring one of your outs: {' '.join(out_names)}"


def _of_the_cards_kept(better: Ranked, worse: Ranked) -> Facts:
    """Compare two discards by the melds and the deadwood that they leave."""
    better_name = spelled(bit(better.line.thrown))
    worse_card = bit(worse.line.thrown)
    worse_name = spelled(worse_card)
    better_deadwood = better.figures["deadwood"]
    worse_deadwood = worse.figures["deadwood"]
    deadwood_saved = worse_deadwood - better_deadwood

    melds_with_card = (meld for meld in melds(better.line.kept) if meld & worse_card)
    broken_meld = next(melds_with_card, None)  # A card is in one meld at most.
    worse_melds_fewer = count(melded(worse.line.kept)) < count(melded(better.line.kept))
    if broken_meld and worse_melds_fewer and deadwood_saved > 0:
        yield BROKEN_MELD, f"throwing {worse_name} breaks up {spelled(broken_meld)}"
    of_better = f"throwing {better_name} leaves {better_deadwood} deadwood"
    yield deadwood_saved, f"{of_better}, where {worse_name} leaves {worse_deadwood}"


def _of_dead_cards(better: Ranked, worse: Ranked, position: Position) -> Facts:
    """Say that the better discard has little hope of being melded."""
    card = bit(better.line.thrown)
    kept = better.line.kept
    unseen = position.unseen

    # A card's mates are the other three of its rank. A pair needs one more mate to become a set.
    mates_elsewhere = same_ranks(card) & ~(kept | card)
    is_from_pair = count(mates_elsewhere) == 2
    still_in_play = unseen | _known_to_hold(position)
    are_mates_dead = not mates_elsewhere & still_in_play
    if is_from_pair and are_mates_dead:
        rank = better.line.thrown % 16
        yield DEAD_RANK, f"both other {RANKS.split()[rank]} are dead"

    # `outs` gives the cards that would meld with those kept. `with_an_out` gives the cards of a
    # hand that one more unseen card would put in a meld.
    melds_now = card & outs(kept)
    could_meld = card & with_an_out(kept | card, unseen)
    other_could_meld = bit(worse.line.thrown) & with_an_out(kept, unseen)
    if other_could_meld and not (melds_now or could_meld):
        yield HOPELESS_CARD, f"no unseen card would meld {spelled(card)}"


def _of_feeding(better: Ranked, worse: Ranked, position: Position, opponent: str) -> Facts:
    """Say that the opponent takes the worse discard more often than the better discard.

    If the opponent has taken cards that could meld with the worse discard, name them as hints.
    """
    safer = better.figures["taken_chance"] or 0
    riskier = worse.figures["taken_chance"] or 0
    differs_in_words = _tenths(riskier) > _tenths(safer)  # Chances are said as "times in ten".
    is_worth_saying = differs_in_words and riskier > safer + LEAST_TAKEN_GAP
    if better.line.ending or not is_worth_saying:
        return
    worse_card = bit(worse.line.thrown)
    within_one_in_suit = worse_card | beside(worse_card)
    within_two_in_suit = beside(within_one_in_suit)
    hints = _known_to_hold(position) & (same_ranks(worse_card) | within_two_in_suit)
    takes = f"{opponent} took {spelled(hints)}, and takes" if hints else f"{opponent} takes"
    of_worse = f"{spelled(worse_card)} {_often(riskier)}"
    of_better = f"{spelled(bit(better.line.thrown))} {_often(safer)}"
    yield PER_TAKEN_CHANCE * (riskier - safer), f"{takes} {of_worse}, but {of_better}"


def _of_outs(better: Ranked, worse: Ranked) -> Facts:
    """Compare the outs that two moves keep, if the hand goes on after both."""
    if better.line.ending or worse.line.ending:
        return
    more = len(better.figures["outs"])
    fewer = len(worse.figures["outs"])
    of_better = f"{_doing(better, worse)} keeps {_counted(more, 'out')}"
    worse_action = _doing(worse, better).removeprefix("throwing ")
    of_worse = f"{worse_action} keeps {_number(fewer) if fewer else 'none'}"
    yield PER_OUT * (more - fewer), f"{of_better}, where {of_worse}"


def _of_results(better: Ranked, worse: Ranked) -> Facts:
    """Compare how the hand turned out, where each move's figure is outside the other's interval."""
    good = better.figures
    bad = worse.figures
    good_action = _doing(better, worse)
    bad_action = _doing(worse, better)
    either_ends = better.line.ending or worse.line.ending

    good_chance = good["win_chance"]
    bad_chance = bad["win_chance"]
    is_good_clearly_above = good_chance > bad["win_chance_high"]
    is_bad_clearly_below = bad_chance + LEAST_WIN_GAP < good["win_chance_low"]
    if is_good_clearly_above and is_bad_clearly_below:
        weight = PER_WIN_CHANCE * (good_chance - bad_chance) if either_ends else MORE_WINS
        wins = f"{good_action} wins the hand {good_chance:.0%} of the time"
        yield weight, f"{wins}, and {bad_action} {bad_chance:.0%}"

    # "low" and "high" are the ends of the interval of "points".
    is_good_clearly_above = good["points"] > bad["high"]
    is_bad_clearly_below = bad["points"] + LEAST_POINTS_GAP < good["low"]
    if is_good_clearly_above and is_bad_clearly_below:
        gain = good["points"] - bad["points"]
        weight = gain if either_ends else MORE_POINTS
        yield weight, f"{good_action} makes {gain:.1f} more points in the hand than {bad_action}"


def _known_to_hold(position: Position) -> Cards:
    """Return the cards that the player saw the opponent take, without any that were invented."""
    return position.view.opponent_holds & ~position.unseen


def _doing(move: Ranked, rival: Ranked) -> str:
    """Name the part of a move that sets it apart from its rival, such as "throwing Kd"."""
    line = move.line
    is_take_or_draw = line.question != rival.line.question
    if is_take_or_draw:
        verb, _, card = move.figures["move"].partition(" ")  # "take 7h", "draw ..." or "pass"
        return f"taking {card}" if verb == "take" else f"{verb}ing"
    if line.ending and line.ending != rival.line.ending:
        return "going gin" if line.ending == "gin" else "knocking"
    if line.thrown == rival.line.thrown:
        return "playing on"
    return f"throwing {card_name(line.thrown)}"


def _number(number: int) -> str:
    return NUMBERS.split()[number] if number <= 10 else str(number)


def _counted(number: int, thing: str) -> str:
    things = thing if number == 1 else f"{thing}s"
    return f"{_number(number)} {things}"


def _tenths(chance: float) -> int:
    return round(10 * chance)


def _often(chance: float) -> str:
    """Put a chance into words, such as "three times in ten"."""
    tenths = _tenths(chance)
    if tenths == 0:
        return "hardly ever"
    if tenths == 10:
        return "nearly always"
    return f"{_counted(tenths, 'time')} in ten"
