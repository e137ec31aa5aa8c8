"""Check the sentences that explain a mistake, the slow, obvious way, on cards as text.

It shares no code with the reasons, and reads only their words. Each *form* of sentence has a
pattern and a function. The function asserts every fact that the sentence states, and returns its
*merit*: a measure of a move, by which the sentence must put the better move ahead. So a sentence
fails if it is false, if it is true of both moves, or if it has no known form.
"""

import math
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from . import solver

OPPONENT = "Dad"
NUMBERS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
CARD = "[A2-9TJQK][cdhs]"
# In a pattern, each of these names stands for one group.
PARTS = {
    "MOVE": rf"(?:throwing|taking) {CARD}(?: to knock| and playing on)?"
    "|drawing|passing|knocking|playing on|going gin",
    "AFTER": r"after [^,;:]+?|with your present cards",
    "CARDS": rf"{CARD}(?: {CARD})*",
    "CARD": CARD,
    "ANY": rf"{CARD}(?:(?:,| or) {CARD})*|any of \w+ cards",
    "SHARE": r"(?:under |over )?\d+%",
    "GONE": rf"(?:(?:you hold |Dad has )?{CARD}(?: {CARD})*(?: is dead| are dead)?(?:,? and )?)+",
    "NUM": r"\w+",
}
FORMS = []
ANSWERS = []


@dataclass
class Table:
    """What the player saw. Cards are frozensets of their names."""

    hand: frozenset
    top: str | None  # if it is on offer
    taken: str | None  # in this turn
    is_upcard_offer: bool
    is_dealer: bool
    unseen: frozenset
    dead: frozenset
    holds: frozenset
    threw: frozenset
    refused: frozenset
    turn: int
    stock: int
    limit: int
    multiplier: int
    my_score: int
    their_score: int
    rules: dict

    @property
    def theirs(self):
        return self.unseen | self.holds


class Move:
    """A whole turn, from a name such as "discard Kd and knock", with the judge's figures."""

    def __init__(self, name, figures, table):
        self.table, self.figures = table, figures
        self.leaves = name in ("draw from the stock", "pass")
        self.draws = name == "draw from the stock"
        self.takes = bool(table.top) and not self.leaves
        self.thrown = name.split()[1] if name.startswith("discard") else None
        self.kept = (table.hand | {table.top} if self.takes else table.hand) - {self.thrown}
        self.knocks, self.gin = name.endswith("knock"), name.endswith("gin")
        self.ends = self.knocks or self.gin
        self.deadwood = solver.deadwood(self.kept)
        self.voids = not self.ends and table.stock <= 2
        self.will_draw = self.draws or (not self.ends and table.stock >= 4)

    def is_called(self, words):
        verb, _, rest = words.partition(" ")
        card = rest[:2]
        is_a_knock_if_said = self.knocks == ("knock" in words)
        return is_a_knock_if_said and {
            "throwing": card == self.thrown and not (self.ends and "playing" in rest),
            "taking": self.takes and card == self.table.top,
            "drawing": self.draws,
            "passing": self.leaves and not self.draws,
            "knocking": True,
            "playing": not self.ends,
            "going": self.gin,
        }.get(verb, False)

    def is_before(self, words):
        if words == "with your present cards":
            return self.leaves
        name, _, thrown = words.removeprefix("after ").partition(" and throwing ")
        return self.is_called(name) and thrown in ("", self.thrown)

    def outs_among(self, cards):
        return {card for card in cards if solver.deadwood(self.kept | {card}) <= self.deadwood}

    @cached_property
    def outs(self):
        return self.outs_among(self.table.unseen) if self.will_draw else set()

    @cached_property
    def after_draw(self):
        """By each card that may come, the least deadwood with one unmelded card thrown away."""

        def least(eleven):
            lefts = (left for _, left in solver.arrangements(eleven))
            return min(solver.points(left - {card}) for left in lefts for card in left)

        cards = self.table.unseen if self.will_draw else ()
        return {card: least(self.kept | {card}) for card in cards}

    def draws_to(self, deadwood):
        return {card for card, left in self.after_draw.items() if left <= deadwood}

    @cached_property
    def layouts(self):
        """The arrangements that leave the least deadwood, as (melds, cards left)."""
        every = solver.arrangements(self.kept)
        return [(melds, left) for melds, left in every if solver.points(left) == self.deadwood]

    def has_meld(self, cards):
        """Whether these cards are a meld, and can be kept as one at no cost."""
        is_free = solver.deadwood(self.kept - cards) == self.deadwood
        return solver.is_meld(cards) and cards <= self.kept and is_free

    @cached_property
    def layoffs(self):
        """For each way in which a knocker could table best, the opponent's cards that fit."""
        costs = {melds: solver.knockers_cost(self.kept, melds) for melds, _ in self.layouts}
        return [
            {card for card in self.table.theirs for meld in melds if solver.is_meld(meld | {card})}
            for melds, cost in costs.items()
            if cost == min(costs.values())
        ]


def cards(text):
    return set(re.findall(rf"\b{CARD}\b", text or ""))


def number(word):
    return int(word) if word.isdigit() else NUMBERS.index(word.replace("none", "no"))


def lists(text, expected):
    """Whether some words name just these cards, or count them."""
    if counted := re.fullmatch(r"any of (\w+) cards", text or ""):
        return number(counted[1]) == len(expected)
    return cards(text) == expected


def is_share(text, chance):
    if text in ("under 1%", "over 99%"):
        return chance < 0.01 if text == "under 1%" else chance > 0.99
    return abs(int(text[:-1]) - 100 * chance) <= 0.501


def ways(card, among):
    pairs = combinations(sorted(among - {card}), 2)
    return [set(pair) for pair in pairs if solver.is_meld({card, *pair})]


def is_akin(card, other):
    is_beside = card[1] == other[1] and abs(solver.rank(card) - solver.rank(other)) == 1
    return card[0] == other[0] or is_beside


def placed(text, table):
    """Check where some words say that cards are, and return those cards."""
    for part in re.split(",? and ", text):
        if part.startswith("you hold"):
            assert cards(part) <= table.hand | {table.top}
        elif part.startswith("Dad has"):
            assert cards(part) <= table.holds
        else:
            assert part.endswith("dead") and cards(part) <= table.dead
    return cards(text)


def form(pattern, in_cards=True, forms=FORMS):
    """Register a form. One that is `in_cards` gives a cause in the cards, if it names any."""
    expanded = re.sub("|".join(PARTS), lambda part: f"({PARTS[part[0]]})", pattern)
    return lambda check: forms.append((re.compile(expanded), check, in_cards))


def ends(move):
    return move.ends


def plays_on(move):
    return not move.ends


def leaves(move):
    return move.leaves


def takes(move):
    return move.takes


def fewer_points(move):
    return -move.deadwood


# How the hand ends.


@form("MOVE wins the game, whatever Dad holds", in_cards=False)
def _(table, good, bad, name):
    assert good.is_called(name) and good.ends and good.figures["game_chance_low"] == 1
    return lambda move: move.figures["game_chance_low"] == 1


@form(
    "MOVE voids the hand, as no card is left to draw, so nobody scores"
    "( unless Dad can go out with your discard)?"
)
def _(table, good, bad, name, unless):
    (void,) = (move for move in (good, bad) if move.voids)
    is_offered = table.rules["last_discard"] and not (table.top or table.taken)
    assert void.is_called(name) and bool(unless) == bool(is_offered)
    return lambda move: move.voids == good.voids


@form("drawing uses up the stock, so you must go out with that one card")
def _(table, good, bad):
    assert bad.draws and table.stock == 3
    return ends


@form("MOVE leaves you no draw to hope for, as Dad's next draw is the last")
def _(table, good, bad, name):
    assert bad.is_called(name) and table.stock == 3
    return ends


@form("MOVE gives you gin, with (?:a bonus of NUM and )?no layoffs")
def _(table, good, bad, name, bonus):
    rule = "big_gin_bonus" if len(good.kept) == 11 else "gin_bonus"
    assert good.is_called(name) and int(bonus or 0) == table.rules[rule] * table.multiplier
    return lambda move: move.deadwood == 0


@form("MOVE lets Dad lay off ANY, which MOVE does not")
def _(table, good, bad, worse, them, better):
    assert bad.is_called(worse) and good.is_called(better)
    assert any(lists(them, more - fewer) for more in bad.layoffs for fewer in good.layoffs)
    return lambda move: -len(move.layoffs[0])


@form(
    "throwing CARD lets you knock with NUM deadwood, where MOVE leaves NUM, over the limit of NUM"
)
def _(table, good, bad, card, low, name, high, limit):
    assert (card, int(low), int(high)) == (good.thrown, good.deadwood, bad.deadwood)
    assert bad.is_called(name) and int(limit) == table.limit
    return lambda move: move.deadwood <= table.limit


@form("MOVE is undercut SHARE of the time, and MOVE SHARE", in_cards=False)
def _(table, good, bad, worse, often, better, seldom):
    assert bad.is_called(worse) and is_share(often, bad.figures["undercut_risk"])
    assert good.is_called(better) and is_share(seldom, good.figures["undercut_risk"])
    return lambda move: -move.figures["undercut_risk"]


def check_knock(table, move, name, deadwood, turn, share):
    assert move.is_called(name) and (int(deadwood), int(turn)) == (move.deadwood, table.turn)
    assert is_share(share, move.figures["undercut_risk"])


@form(
    "MOVE with NUM deadwood on turn NUM is undercut (?:only |(?=under))SHARE of the time"
    "(, and (?:only ANY fits|no card can be laid off) on your melds)?",
    in_cards="if it names a layoff",
)
def _(table, good, bad, name, deadwood, turn, share, has_layoffs, them):
    check_knock(table, good, name, deadwood, turn, share)
    assert not has_layoffs or cards(them) in good.layoffs
    return ends


@form(
    r"MOVE with NUM deadwood on turn NUM is undercut (\d+%|over 99%) of the time"
    "(?:, and Dad (?:has taken CARDS)?(?: and )?(?:could lay off ANY)?)?",
    in_cards="if it names a layoff",
)
def _(table, good, bad, name, deadwood, turn, share, taken, them):
    check_knock(table, bad, name, deadwood, turn, share)
    assert cards(taken) == table.holds and any(lists(them, fit) for fit in bad.layoffs)
    return plays_on


def check_gin_wins(table, needed):
    assert number(needed) == table.rules["target"] - table.my_score
    assert number(needed) <= (table.rules["gin_bonus"] + 1) * table.multiplier


def check_catch(table, knock, needed, caught):
    assert number(needed) == table.rules["target"] - table.my_score
    assert int(caught) - knock.deadwood == math.ceil(number(needed) / table.multiplier)


@form(
    "you need only NUM points?, so MOVE wins the game if Dad is left with NUM deadwood or more",
    in_cards=False,
)
def _(table, good, bad, needed, name, caught):
    assert good.is_called(name)
    check_catch(table, good, needed, caught)
    return ends


@form("you need NUM points?, so gin is sure to win the game, and a knock is not", in_cards=False)
def _(table, good, bad, needed):
    check_gin_wins(table, needed)
    assert number(needed) > table.multiplier
    return lambda move: len(move.draws_to(0))


@form(
    "you need NUM points? and Dad only NUM, so you must play for gin rather than a small win",
    in_cards=False,
)
def _(table, good, bad, mine, theirs):
    scores = table.my_score, table.their_score
    assert [number(mine), number(theirs)] == [table.rules["target"] - score for score in scores]
    return lambda move: len(move.draws_to(0))


@form("Dad needs only NUM points?, so a knock that is undercut loses the game", in_cards=False)
def _(table, good, bad, needed):
    assert number(needed) == table.rules["target"] - table.their_score
    assert number(needed) <= table.rules["undercut_bonus"] * table.multiplier
    return plays_on


@form("AFTER, no one card gives gin, as CARDS (?:is|are) still unmelded")
def _(table, good, bad, after, loose):
    assert bad.is_before(after) and bad.will_draw and not bad.draws_to(0)
    assert cards(loose) in [left for _, left in bad.layouts]
    return ends


@form("AFTER, only ANY of the NUM unseen cards gives gin")
def _(table, good, bad, after, them, unseen):
    assert bad.is_before(after) and lists(them, bad.draws_to(0))
    assert int(unseen) == len(table.unseen)
    return ends


@form(
    "MOVE gives Dad(?:, who has taken CARDS, time to meld more or go out first"
    "| time to shed the deadwood that a knock now catches| time to go out first)",
    in_cards=False,
)
def _(table, good, bad, name, taken):
    assert bad.is_called(name) and not bad.voids and cards(taken) == table.holds
    return ends


@form(
    "MOVE has NUM outs? for gin among NUM unseen cards: CARDS"
    "(?:, and gin earns NUM more with no layoffs|, and gin wins the game, as you need NUM points?)?"
)
def _(table, good, bad, name, how_many, unseen, them, bonus, needed):
    assert good.is_called(name) and cards(them) == good.draws_to(0)
    assert (number(how_many), int(unseen)) == (len(cards(them)), len(table.unseen))
    assert not bonus or int(bonus) == table.rules["gin_bonus"] * table.multiplier
    if needed:
        check_gin_wins(table, needed)
    return lambda move: len(move.draws_to(0))


@form(
    "MOVE keeps the knock for any later turn, and the stock has NUM more draws for you",
    in_cards=False,
)
def _(table, good, bad, name, draws):
    assert good.is_called(name) and good.deadwood <= table.limit
    assert number(draws) == len(range(table.stock - 1, 2, -2))
    return plays_on


@form("AFTER, the stock has only NUM more draws? for you before the hand is void", in_cards=False)
def _(table, good, bad, after, draws):
    assert bad.is_before(after) and number(draws) == len(range(table.stock - 1, 2, -2))
    return ends


@form("AFTER, ANY would let you knock with less than NUM")
def _(table, good, bad, after, them, deadwood):
    assert good.is_before(after) and int(deadwood) == bad.deadwood
    assert lists(them, good.draws_to(bad.deadwood - 1) - good.draws_to(0))
    return plays_on


@form(
    "MOVE with only NUM deadwood undercuts Dad on any knock that counts more"
    "(?:, for a bonus of NUM)?",
    in_cards=False,
)
def _(table, good, bad, name, deadwood, bonus):
    assert good.is_called(name) and int(deadwood) == good.deadwood < table.limit
    assert int(bonus or 0) == table.rules["undercut_bonus"] * table.multiplier
    return plays_on


# Taking the top discard, or leaving it.


@form("taking CARD makes the meld CARDS(?: in place of CARDS)?")
def _(table, good, bad, top, meld, old):
    assert not old or bad.has_meld(cards(old))
    assert top == table.top and top in cards(meld)
    return lambda move: move.has_meld(cards(meld))


@form(
    "taking CARD and throwing CARD cuts your deadwood from NUM to NUM(, and lets you knock)?"
    "(?:, and (?:only )?NUM of the NUM unseen cards would do better)?"
)
def _(table, good, bad, top, thrown, before, after, knocks, better, unseen):
    assert (top, thrown) == (table.top, good.thrown)
    assert (int(before), int(after)) == (bad.deadwood, good.deadwood)
    assert not knocks or good.deadwood <= table.limit < bad.deadwood
    if better:
        assert bad.draws and int(unseen) == len(table.unseen)
        assert number(better) == len(bad.draws_to(good.deadwood - 1))
    return fewer_points


@form("drawing lets you knock with (?:only )?NUM of the NUM unseen cards")
def _(table, good, bad, few, unseen):
    assert bad.draws and number(few) == len(bad.draws_to(table.limit))
    assert int(unseen) == len(table.unseen)
    return lambda move: move.deadwood <= table.limit


@form("passing gets you no card in place of CARD, as Dad draws next", in_cards=False)
def _(table, good, bad, top):
    assert top == table.top and table.is_upcard_offer and table.is_dealer
    return takes


@form("passing offers CARD to Dad", in_cards=False)
def _(table, good, bad, top):
    assert top == table.top and table.is_upcard_offer and not table.is_dealer
    return takes


EXCHANGE = (
    "even if you throw CARD for the lowest count, taking it (cuts|raises|leaves) your deadwood "
    "(?:only )?(?:from NUM to|at) NUM"
)


def least_after_take(table):
    return solver.best_discard(table.hand | {table.top}, barred=table.top)[1]


def check_exchange(table, leave, thrown, verb, before, after):
    assert int(before or after) == leave.deadwood and thrown in table.hand
    left = solver.deadwood((table.hand | {table.top}) - {thrown})
    assert int(after) == left == least_after_take(table)
    change = left - leave.deadwood
    assert {"cuts": change < 0, "raises": change > 0, "leaves": change == 0}[verb]


@form(f"CARD makes no meld( and adds no out)?(?:, and {EXCHANGE})?")
def _(table, good, bad, top, adds_none, *exchange):
    assert top == table.top and not ways(top, table.hand)
    assert not adds_none or bad.outs <= good.outs
    if exchange[0]:
        check_exchange(table, good, *exchange)
    return leaves


@form(f"CARD (?:melds only at the cost of CARDS|could meld(?=, but))(?:, (?:and|but) {EXCHANGE})?")
def _(table, good, bad, top, broken, *exchange):
    assert top == table.top and ways(top, table.hand)
    if exchange[0]:
        check_exchange(table, good, *exchange)
    if broken:
        assert good.has_meld(cards(broken)) and len(cards(broken)) == 3
        for _, left in solver.arrangements(table.hand | {top}):
            assert left & {top, *cards(broken)}, "all of those cards can be melded at once"
    return leaves


@form("drawing ANY would give you gin at once")
def _(table, good, bad, them):
    assert good.draws and lists(them, good.draws_to(0)) and not bad.gin
    return leaves


@form("drawing ANY would let you knock at once, which MOVE does not")
def _(table, good, bad, them, name):
    assert good.draws and lists(them, good.draws_to(table.limit))
    assert bad.is_called(name) and bad.deadwood > table.limit
    return leaves


@form("MOVE gives up a draw at NUM outs? among NUM unseen cards: CARDS")
def _(table, good, bad, name, how_many, unseen, them):
    assert bad.is_called(name) and cards(them) == good.outs
    assert (number(how_many), int(unseen)) == (len(good.outs), len(table.unseen))
    return lambda move: move.draws


@form(
    r"drawing leaves ([\d.]+) deadwood on average over the unseen cards, "
    "where MOVE leaves at least NUM"
)
def _(table, good, bad, mean, name, deadwood):
    assert abs(float(mean) - sum(good.after_draw.values()) / len(table.unseen)) < 0.051
    assert good.draws and bad.is_called(name) and int(deadwood) == least_after_take(table)
    return lambda move: -float(mean if move.draws else deadwood)


# The cards that are kept.


@form(
    "throwing CARD (?:breaks up CARDS on purpose|gives up CARDS to make CARDS"
    "|still leaves you the meld CARDS)(, and only gin goes out in this hand)?",
    in_cards=False,
)
def _(table, good, bad, card, broken, given_up, made, left, only_gin):
    old, new = cards(broken or given_up), cards(made or left)
    assert card == good.thrown and not (only_gin and table.limit)
    assert not old or (card in old and bad.has_meld(old))
    assert not new or good.has_meld(new)
    assert not made or (new & old and new - old)
    assert not left or solver.is_meld(new | {card})
    assert not broken or any(old - {card} <= loose for _, loose in good.layouts)
    return lambda move: move.thrown == card


@form("throwing CARD breaks up CARDS")
def _(table, good, bad, card, meld):
    assert card == bad.thrown and card in cards(meld)
    return lambda move: move.has_meld(cards(meld))


@form(
    "MOVE leaves NUM deadwood, where MOVE leaves NUM( and keeps no other out)?"
    "(?:, and Dad, who has taken CARDS, may knock soon)?"
    "(?:, and by turn NUM Dad may go out at any time)?"
)
def _(table, good, bad, better, low, worse, high, no_other, taken, turn):
    assert good.is_called(better) and bad.is_called(worse)
    assert (int(low), int(high)) == (good.deadwood, bad.deadwood)
    assert not no_other or bad.outs <= good.outs
    assert not taken or cards(taken) == table.holds
    assert not turn or int(turn) == table.turn
    return fewer_points


def check_outs(good, bad, gained, lost, partners):
    assert (cards(gained), cards(lost)) == (good.outs - bad.outs, bad.outs - good.outs)
    for partner in cards(partners):
        layouts = (solver.arrangements(good.kept | {out}) for out in cards(gained))
        melds = [meld for layout in layouts for melds, _ in layout for meld in melds]
        # The solver splits a long run, so the partner's meld need only overlap one with an out.
        with_outs = set().union(*(meld for meld in melds if meld & cards(gained)))
        assert any(partner in meld and meld & with_outs for meld in melds)
        assert partner in good.kept
    return lambda move: len(move.outs)


@form(
    "MOVE and throwing CARD adds the outs? CARDS to go with CARDS(?: and loses CARDS)?, "
    "which makes NUM in all, against NUM"
)
def _(table, good, bad, name, thrown, gained, partners, lost, more, fewer):
    assert good.is_called(name) and thrown == good.thrown
    assert (number(more), number(fewer)) == (len(good.outs), len(bad.outs))
    return check_outs(good, bad, gained, lost, partners)


@form(
    "MOVE plays for ANY, to meld NUM points or more, where MOVE plays for ANY, to meld NUM at most"
)
def _(table, good, bad, better, gained, least, worse, lost, most):
    def melded(move, outs):
        return [move.deadwood - solver.deadwood(move.kept | {out}) for out in cards(outs)]

    assert good.is_called(better) and bad.is_called(worse)
    check_outs(good, bad, gained, lost, "")
    assert (int(least), int(most)) == (min(melded(good, gained)), max(melded(bad, lost)))
    return lambda move: int(least if move is good else most)


@form("MOVE and throwing CARD loses the outs? CARDS, and adds (?:only CARDS|none)")
def _(table, good, bad, name, thrown, gained, lost):
    assert bad.is_called(name) and thrown == bad.thrown
    return check_outs(good, bad, gained, lost, "")


@form("MOVE (?:splits CARDS and )?loses the outs? CARDS, where MOVE loses (?:only CARDS|none)")
def _(table, good, bad, worse, partners, gained, better, lost):
    assert good.is_called(better) and bad.is_called(worse)
    assert not partners or bad.thrown in cards(partners)
    return check_outs(good, bad, gained, lost, partners)


@form("MOVE opens the outs? CARDS, where MOVE opens (?:only CARDS|none)")
def _(table, good, bad, better, gained, worse, lost):
    assert good.is_called(better) and bad.is_called(worse)
    return check_outs(good, bad, gained, lost, partners=None)


@form("drawing ANY would leave NUM deadwood AFTER, but NUM AFTER")
def _(table, good, bad, them, low, after_good, high, after_bad):
    assert good.is_before(after_good) and bad.is_before(after_bad) and cards(them)
    for card in cards(them):
        assert (good.after_draw[card], bad.after_draw[card]) == (int(low), int(high))
    return lambda move: -move.after_draw[card]


@form("AFTER, ANY would (give you gin|let you knock); AFTER, no card would")
def _(table, good, bad, after_good, them, gain, after_bad):
    most = 0 if gain == "give you gin" else table.limit
    assert good.is_before(after_good) and bad.is_before(after_bad)
    assert lists(them, good.draws_to(most)) and not bad.draws_to(most)
    return lambda move: len(move.draws_to(most))


@form(
    "AFTER, NUM cards would (give you gin|let you knock), against NUM AFTER"
    "(?:: you gain CARDS(?:, and lose CARDS)?)?"
)
def _(table, good, bad, after_good, more, gain, fewer, after_bad, gained, lost):
    most = 0 if gain == "give you gin" else table.limit
    ours, theirs = good.draws_to(most), bad.draws_to(most)
    assert good.is_before(after_good) and bad.is_before(after_bad)
    assert (number(more), number(fewer)) == (len(ours), len(theirs))
    assert not gained or (cards(gained), cards(lost)) == (ours - theirs, theirs - ours)
    return lambda move: len(move.draws_to(most))


@form("MOVE keeps CARDS, but GONE, so (?:only ANY can come|no out is left)")
def _(table, good, bad, name, waiting, gone, live):
    assert bad.is_called(name) and good.thrown in cards(waiting) and cards(waiting) <= bad.kept
    assert bad.outs_among(placed(gone, table)) == cards(gone)
    assert not good.outs_among(cards(gone)) and lists(live, bad.outs - good.outs)
    return lambda move: -len(move.outs_among(table.dead | table.holds))


@form("AFTER, every loose card has an out; MOVE leaves CARDS with none")
def _(table, good, bad, after, worse, lone):
    def lone_cards(move):
        hands = [move.kept, *(move.kept | {out} for out in move.outs)]
        return {card for card in move.kept if not any(ways(card, hand) for hand in hands)}

    assert good.is_before(after) and bad.is_called(worse)
    assert not lone_cards(good) and cards(lone) == lone_cards(bad)
    return lambda move: -len(lone_cards(move))


@form("MOVE loses the knock that ANY would give you AFTER")
def _(table, good, bad, name, them, after):
    lost = (good.draws_to(table.limit) - bad.draws_to(table.limit)) & good.outs
    assert bad.is_called(name) and good.is_before(after)
    assert cards(them) <= lost if cards(them) else lists(them, lost)
    return lambda move: len(lost & move.draws_to(table.limit))


def own_ways(card, move):
    """For each best arrangement, the ways for a card to meld with loose or unseen cards."""
    return [len(ways(card, left | move.table.unseen)) for _, left in move.layouts]


@form("CARD has no meld left to join, as GONE, but CARD has NUM ways? to grow into a meld of yours")
def _(table, good, bad, hopeless, gone, hopeful, how_many):
    assert (hopeless, hopeful) == (good.thrown, bad.thrown)
    check_blockers(gone, hopeless, table)
    assert number(how_many) in own_ways(hopeful, good)
    assert not ways(hopeless, bad.kept | table.unseen)
    return lambda move: not ways(move.thrown, move.kept | table.unseen)


@form("CARD has NUM ways? to grow into a meld of yours, and CARD only NUM")
def _(table, good, bad, kept, more, thrown, fewer):
    assert (thrown, kept) == (good.thrown, bad.thrown)
    assert number(more) in own_ways(kept, good) and number(fewer) in own_ways(thrown, bad)
    return lambda move: number(more if move is good else fewer)


# What the opponent could do with a discard. Each clue may be followed by how often it is taken.

RATES = "CARD is taken SHARE of the time, and CARD SHARE(, and then only to be held unmelded)?"


def check_rates(good, bad, wild, often, safe, seldom, unmelded):
    assert not unmelded or not ways(safe, good.table.theirs)
    assert (safe, wild) == (good.thrown, bad.thrown)
    assert is_share(often, bad.figures["taken_chance"])
    assert is_share(seldom, good.figures["taken_chance"])


def clue(pattern):
    def register(check):
        def with_rates(table, good, bad, *groups):
            own, rates = groups[:-5], groups[-5:]
            if rates[0]:
                check_rates(good, bad, *rates)
            assert good.figures["taken_chance"] < bad.figures["taken_chance"]
            of_a_card = check(table, good.thrown, bad.thrown, *own)
            return lambda move: of_a_card(move.thrown)

        form(f"{pattern}(?:: {RATES})?")(with_rates)

    return register


@form(f"{RATES}, though no one card on view shows why", in_cards=False)
def _(table, good, bad, *rates):
    check_rates(good, bad, *rates)
    return lambda move: -move.figures["taken_chance"]


USE = "CARD (makes a meld|could make a set|could join a run) with CARDS, which Dad took"


def goes_with(card, use, table):
    """The cards that the opponent took, and that could be in such a meld with this one."""
    among = table.holds if use == "makes a meld" else table.theirs
    melds = [pair | {card} for pair in ways(card, among)]
    if use == "could make a set":
        melds = list(filter(solver.is_set, melds))
    if use == "could join a run":
        melds = [meld | {more} for meld in melds for more in among]
        melds = list(filter(solver.is_run, melds))
    return set().union(*melds) & table.holds


@clue(USE)
def _(table, safe, wild, card, use, taken):
    assert card == wild and cards(taken) <= goes_with(wild, use, table)
    return lambda card: not goes_with(card, use, table)


@form(f"MOVE means throwing CARD, and {USE}")
def _(table, good, bad, name, thrown, card, use, taken):
    assert bad.is_called(name) and thrown == card == bad.thrown
    assert cards(taken) <= goes_with(card, use, table)
    return leaves


def check_blockers(text, card, table):
    for blocker in placed(text, table) if text else ():
        assert any(blocker in pair for pair in ways(card, solver.DECK))


@clue("CARD can make no meld for Dad(?:, as GONE)?")
def _(table, safe, wild, card, gone):
    assert card == safe
    check_blockers(gone, safe, table)
    return lambda card: not ways(card, table.theirs)


@clue("CARD could make a meld for Dad in NUM ways, and CARD in only NUM(?:, as GONE)?")
def _(table, safe, wild, risky, more, card, fewer, gone):
    assert (card, risky) == (safe, wild)
    assert [number(fewer), number(more)] == [len(ways(it, table.theirs)) for it in (safe, wild)]
    check_blockers(gone, safe, table)
    return lambda card: -len(ways(card, table.theirs))


@clue("CARD is safer than it looks, for Dad cannot have taken CARD to complete a set, as GONE")
def _(table, safe, wild, card, taken, gone):
    assert card == safe and taken in table.holds
    assert not any(solver.is_set(pair | {taken}) for pair in ways(taken, table.theirs))
    check_blockers(gone, taken, table)
    return lambda card: card[0] == taken[0]


@clue("Dad has already thrown CARD once")
def _(table, safe, wild, card):
    assert card == safe
    return lambda card: card in table.threw


@clue("CARD is the safer card, as Dad (?:threw CARDS)?(?: and )?(?:passed up CARDS)?")
def _(table, safe, wild, card, threw, refused):
    shunned = cards(threw) | cards(refused)
    assert card == safe and cards(threw) <= table.threw and cards(refused) <= table.refused
    assert all(is_akin(safe, other) for other in shunned)
    return lambda card: any(is_akin(card, other) for other in shunned)


@clue("CARD is low enough to help Dad knock without melding")
def _(table, safe, wild, card):
    assert card == wild and solver.points([wild]) <= table.limit
    return lambda card: solver.points([card]) > 3


@form("MOVE keeps CARD, which you may lay off if Dad has melded CARDS")
def _(table, good, bad, name, card, pair):
    assert good.is_called(name) and card in good.kept
    assert cards(pair) in ways(card, table.holds)
    assert table.rules["knocker_lays_off"] or not good.ends
    return lambda move: not ways(move.thrown, table.holds)


# What speaks for the worse move. These assert that it is ahead on every count that they name.


@form("it is true that MOVE is undercut SHARE of the time, but waiting does worse still", False)
def _(table, good, bad, name, share):
    assert good.is_called(name) and is_share(share, good.figures["undercut_risk"])
    return ends


@form(
    "MOVE does win the hand more often, but it gives up the chance of gin"
    "(, and so scores less on average)?",
    in_cards=False,
)
def _(table, good, bad, name, scores_less):
    assert not scores_less or bad.figures["points"] < good.figures["points"]
    assert bad.is_called(name) and bad.figures["win_chance"] > good.figures["win_chance"]
    return lambda move: len(move.draws_to(0))


@form(
    r"MOVE does (?=\w)(?:hold NUM less deadwood)?(?:, | and )?"
    "(?:bring an out SHARE of the time|keep the outs? CARDS(?: in place of CARDS)?)?(?:, | and )?"
    "(?:let you knock with ANY|leave NUM cards? for a knock against NUM)?(?:, | and )?"
    "(shed the safer card)?, but (.*)",
    in_cards=False,
)
def _(table, good, bad, name, less, chance, outs, instead, knocks, more, fewer, safer, answer):
    ours, theirs = bad.draws_to(table.limit), good.draws_to(table.limit)
    assert bad.is_called(name)
    assert not less or int(less) == good.deadwood - bad.deadwood > 0
    assert not chance or (bad.draws and is_share(chance, len(bad.outs) / len(table.unseen)))
    assert not outs or (cards(outs), cards(instead)) == (bad.outs - good.outs, good.outs - bad.outs)
    assert not knocks or (lists(knocks, ours) and not theirs)
    assert not more or number(more) == len(ours) > len(theirs) == number(fewer)
    assert not safer or bad.figures["taken_chance"] < good.figures["taken_chance"]
    for pattern, check_answer, _ in ANSWERS:
        if match := pattern.fullmatch(answer):
            return check_answer(table, good, bad, *match.groups())
    raise AssertionError("the answer has no known form")


def answer(pattern):
    """Register a form of what follows the "but" of that sentence."""
    return form(pattern, in_cards=False, forms=ANSWERS)


@answer(
    "it (?:still wins fewer hands|wins fewer hands, and you need only NUM points? for the game)"
)
def _(table, good, bad, needed):
    assert not needed or number(needed) == table.rules["target"] - table.my_score
    return lambda move: move.figures["win_chance"]


@answer(
    "it leads to gin (far )?less often"
    "(?:, and gin earns NUM more|(, and gin wins the game)|(, and only gin goes out in this hand))?"
)
def _(table, good, bad, far, bonus, wins, only_gin):
    assert not (only_gin and table.limit) and not (bonus and not table.limit)
    assert not far or bad.figures["gin_chance"] < 0.7 * good.figures["gin_chance"]
    assert not bonus or int(bonus) == table.rules["gin_bonus"] * table.multiplier
    if wins:
        check_gin_wins(table, str(table.rules["target"] - table.my_score))
    return lambda move: move.figures["gin_chance"]


@answer("only NUM of the NUM unseen cards would meld or bring as many outs as CARD")
def _(table, good, bad, few, unseen, top):
    def outs_with(drawn):
        eleven = bad.kept | {drawn}
        hopeful = [card for card in table.unseen - {drawn} if ways(card, eleven)]
        return sum(solver.deadwood(eleven | {card}) <= solver.deadwood(eleven) for card in hopeful)

    as_good = [it for it in table.unseen if it in bad.outs or outs_with(it) >= len(good.outs)]
    assert (number(few), int(unseen), top) == (len(as_good), len(table.unseen), table.top)
    return lambda move: len(move.outs)


@answer(
    "it (?:adds only SHARE to the chance of (an out|a knock) in a draw, and"
    "|saves only NUM points? at a showdown, and adds) SHARE to the chance of feeding Dad at once"
)
def _(table, good, bad, hope, gain, saved, risk):
    def draws(move):
        return len(move.outs if gain == "an out" else move.draws_to(table.limit))

    assert not hope or is_share(hope, (draws(bad) - draws(good)) / len(table.unseen))
    assert not saved or number(saved) == good.deadwood - bad.deadwood
    assert is_share(risk, bad.figures["taken_chance"] - good.figures["taken_chance"])
    return lambda move: -move.figures["taken_chance"]


@answer("those points count only if the hand ends with CARD still unmelded")
def _(table, good, bad, card):
    assert card == bad.thrown and any(card in left for _, left in good.layouts)
    return lambda move: card in move.kept


@answer("it still scores less on average")
def _(table, good, bad):
    return lambda move: move.figures["points"]


@answer("that counts for less")
def _(table, good, bad):
    return lambda move: move is good  # This only repeats the verdict.


UNEXPLAINED = "No one fact of the cards explains the gap, which shows only in playing hands out."


def judge_sentence(sentence, table, good, bad):
    """Return the fault of a sentence, which is "" if it has none, and whether it is in cards."""
    if sentence == UNEXPLAINED:
        return "", False
    keeps_case = re.match(rf"{CARD}\b|{OPPONENT}", sentence)
    clause = sentence if keeps_case else sentence[0].lower() + sentence[1:]
    for pattern, check, in_cards in FORMS:
        if match := pattern.fullmatch(clause.removesuffix(".")):
            try:
                merit = check(table, good, bad, *match.groups())
            except AssertionError:
                return "false", False
            if merit(good) == merit(bad):
                return "true of both moves", False
            if merit(good) < merit(bad):
                return "false", False
            if in_cards == "if it names a layoff":
                return "", bool(re.search("lay off|laid off|fits", sentence))
            return "", in_cards
    return "not understood", False


def check(sentences, table, better, worse):
    """Return the faults of an explanation as (fault, sentence), and whether it is in cards.

    `better` and `worse` are each the name of a whole turn, and the judge's figures for it.
    """
    good, bad = Move(*better, table), Move(*worse, table)
    verdicts = [judge_sentence(sentence, table, good, bad) for sentence in sentences]
    solver.arrangements.cache_clear()  # It would grow by megabytes with every position.
    faults = [(fault, it) for (fault, _), it in zip(verdicts, sentences, strict=True) if fault]
    return faults, any(in_cards for _, in_cards in verdicts)
