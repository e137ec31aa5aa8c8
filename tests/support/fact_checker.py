"""Check the sentences that explain a mistake, the slow, obvious way, on cards as text.

It shares no code with the reasons, and reads only their words. A sentence is a chain of clauses,
and each clause is about one of the two moves: the one that it names, or else the last that was
named. Each *form* of clause has a pattern, and a function that asserts all that the clause states.

The function is then asked again with the two moves exchanged. A sentence is true of both moves if
all of its clauses pass that too. It also fails if any clause is false, or has no known form.
"""

import math
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from . import solver

OPPONENT = "Dad"
NUMBERS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
KNOCK, UNDERCUT, GIN, VOID = range(4)
CARD = "[A2-9TJQK][cdhs]"
CARDS = rf"{CARD}(?: {CARD})*"
PARTNERED = rf"{CARDS} \(for {CARDS}(?:, breaking {CARDS}|, and then {CARDS} too)?\)"
MOVE = (
    rf"(?:throwing|taking) {CARD}(?: and throwing {CARD}| to knock| and playing on)?"
    "|drawing|passing|knocking|playing on|going gin"
)
AFTER = f"after (?:{MOVE})|with your present cards"
# In a pattern, these names say which move the clause is about, or name the other move.
NAMES = {
    "WHO": f"(?P<who>{MOVE}|it)",
    "AFTER": f"(?P<who>{AFTER})",
    "THROWN": f"(?P<thrown>{CARD})",
    "KEPT": f"(?P<kept>{CARD})",
    "RIVAL": f"(?P<other>{MOVE})",
    "OTHERWISE": f"(?P<other>{AFTER})",
}
# Each of these stands for one group, which is passed to the form's function.
PARTS = {
    "CARDS": CARDS,
    "CARD": CARD,
    "MELDS": f"{CARDS}(?: and {CARDS})*",
    "EITHER": f"{CARDS}(?:(?:,| or) {CARDS})*",
    "OUTS": f"no out|(?:only )?the outs? (?:{CARDS}|{PARTNERED}(?:(?:, | and ){PARTNERED})*)",
    "ANY": rf"{CARD}(?:(?:,| or) {CARD})*|any of \w+ cards",
    "SHARE": r"(?:under |over |only )?\d+%",
    "BLOCKED": r"(?: \([^()]+\))?",
    "NUM": r"\w+",
}
JOINS = re.compile(r"[;:] |, (?:and|but|so|as|where) |, ")
FOR, AGAINST = "for the move that it is about", "against that move"
MELDS = [
    frozenset(meld)
    for kin in (solver.RANKS, solver.SUITS)
    for sign in kin
    for size in (3, 4, 5)
    for meld in combinations(sorted(card for card in solver.DECK if sign in card), size)
    if solver.is_meld(meld)
]


class Deal(NamedTuple):
    """One play-out. A card is 16 times its suit plus its rank, and a set has that bit for each."""

    theirs: int
    was_taken: bool
    next_discard: int
    turns: int  # of both players
    melded: int
    outcome: int
    won: bool
    points: int
    games: float

    @property
    def lost(self):
        return not self.won and self.outcome != VOID


@cache
def code(card):
    return 16 * solver.SUITS.index(card[1]) + solver.rank(card)


def has(word, card):
    return bool(word >> code(card) & 1)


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
    """A whole turn, from a name such as "discard Kd and knock", with what the judge found of it."""

    def __init__(self, name, figures, deals, as_good, table):
        self.table, self.figures, self.deals, self.as_good = table, figures, deals, as_good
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
        first_draw = table.stock if self.draws else table.stock - 1
        self.draws_left = len(range(first_draw, 2, -2)) if self.will_draw else 0

    def is_called(self, words):
        if words == "with your present cards":
            return self.leaves
        name, _, thrown = words.removeprefix("after ").partition(" and throwing ")
        verb, _, rest = name.partition(" ")
        card = rest[:2]
        is_named = {
            "throwing": card == self.thrown and not (self.ends and "playing" in rest),
            "taking": self.takes and card == self.table.top,
            "drawing": self.draws,
            "passing": self.leaves and not self.draws,
            "knocking": True,
            "playing": not self.ends,
            "going": self.gin,
        }[verb]
        return is_named and self.knocks == ("knock" in name) and thrown in ("", self.thrown)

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

    def is_loose(self, card):
        return any(card in left for _, left in self.layouts)

    @cached_property
    def knock_in_two(self):
        def allows_a_knock(pair):
            every = solver.arrangements(self.kept.union(pair))
            lefts = (sorted(left, key=solver.rank) for _, left in every if len(left) >= 2)
            return min(solver.points(left[:-2]) for left in lefts) <= self.table.limit

        if self.draws_left < 2:
            return 0
        return fmean(map(allows_a_knock, combinations(self.table.unseen, 2)))

    @property
    def roads(self):
        return roads_to_gin(self.kept, self.table.unseen)

    def share(self, happens):
        assert self.deals
        return fmean(map(happens, self.deals))

    def mean(self, figure, happens):
        figures = [getattr(deal, figure) for deal in self.deals if happens(deal)]
        assert figures
        return fmean(figures)

    def melds_in_the_end(self, card):
        return self.share(lambda deal: has(deal.melded, card))


def could_meld(card, table):
    """A test of whether a card is an out for the opponent's hand in a deal."""
    pairs = ways(card, table.theirs)

    @cache
    def is_an_out(word):
        if not any(has(word, one) and has(word, two) for one, two in pairs):
            return False
        hand = {it for it in table.theirs if has(word, it)}
        return solver.deadwood(hand | {card}) <= solver.deadwood(hand)

    return lambda deal: is_an_out(deal.theirs)


@cache
def roads_to_gin(held, unseen):
    """The smallest sets of unseen cards that make ten melded cards with some that are held."""
    melds = [meld for meld in MELDS if meld <= held | unseen]

    def gins(melded, untried, spare):
        if len(melded) == 10:
            yield melded - held
        elif len(melded) < 8:
            fitting = [it for it in untried if len(it - held) <= spare and not it & melded]
            for place, meld in enumerate(fitting):
                yield from gins(melded | meld, fitting[place + 1 :], spare - len(meld - held))

    return next(filter(None, (set(gins(frozenset(), melds, spare)) for spare in range(11))), set())


def nearness(roads):
    return -min(map(len, roads), default=11), len(roads)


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
    return abs(int(text.removeprefix("only ")[:-1]) - 100 * chance) <= 0.501


def ways(card, among):
    pairs = combinations(sorted(among - {card}), 2)
    return [set(pair) for pair in pairs if solver.is_meld({card, *pair})]


def is_akin(card, other):
    is_beside = card[1] == other[1] and abs(solver.rank(card) - solver.rank(other)) == 1
    return card[0] == other[0] or is_beside


def is_about(text, value):
    """Whether a number is this value, rounded."""
    return abs(int(text) - value) <= 0.501


def ended(outcome, won=True):
    return lambda deal: deal.outcome == outcome and deal.won == won


def wins(deal):
    return deal.won


def losses(deal):
    return deal.lost


class Form(NamedTuple):
    """A clause. Its `check` is given the move that it is about, the other move, and its groups."""

    pattern: re.Pattern
    check: Callable
    # If the clause gives a reason in cards: FOR, AGAINST, or a test that it favours the better.
    reason: str | Callable | None
    about: Callable | None  # picks the move, for a clause that plainly is about it with no name


FORMS = []


def form(pattern, reason=None, about=None):
    groups = NAMES | {name: f"({part})" for name, part in PARTS.items()}
    expanded = re.sub("|".join(groups), lambda name: groups[name[0]], pattern)
    return lambda check: FORMS.append(Form(re.compile(expanded), check, reason, about))


def lower(good, bad):
    return good.deadwood < bad.deadwood


def leaves(move):
    return move.leaves


@form("AFTER")
def _(move, other):
    """These words only say which move the next clause is about."""


@form("CARDS (?:is|are) dead")
def _(move, other, them):
    assert cards(them) <= move.table.dead


@form("Dad has CARDS")
def _(move, other, them):
    assert cards(them) <= move.table.holds


# The melds and the deadwood.


@form("WHO still leaves the meld CARDS")
def _(move, other, meld):
    assert move.has_meld(cards(meld)) and solver.is_meld(cards(meld) | {thrown_by(move)})


CHANGE = "(?:swaps MELDS for MELDS|makes MELDS|breaks up MELDS)"


@form(f"WHO {CHANGE}(?:, and leaves CARDS loose)?", lower)
def _(move, other, swapped, taken_up, made, broken, loose):
    def melds_in(text):
        return list(map(cards, text.split(" and "))) if text else []

    old, new = melds_in(swapped or broken), melds_in(taken_up or made)
    before = move.table.hand if other.leaves else move.kept | {move.thrown} - {None}
    assert not move.leaves and all(map(solver.is_meld, old + new))
    assert set().union(*old) <= before
    assert solver.deadwood(before.difference(*old)) == solver.deadwood(before)
    assert cards(loose).union(*new) <= move.kept and solver.points(cards(loose)) == move.deadwood
    assert solver.deadwood(move.kept.difference(cards(loose), *new)) == 0
    assert not broken or all(meld - (move.kept - cards(loose)) for meld in old)


@form("WHO leaves NUM(?: deadwood|, over the limit of NUM)?", lower)
def _(move, other, deadwood, limit):
    assert deadwood == str(move.deadwood)
    assert not limit or int(limit) == move.table.limit < move.deadwood


@form("WHO (?:only )?(cuts|raises|leaves) your deadwood (?:from NUM to|at) NUM", lower)
def _(move, other, verb, before, after):
    assert other.leaves and (int(before or after), int(after)) == (other.deadwood, move.deadwood)
    change = move.deadwood - other.deadwood
    assert {"cuts": change < 0, "raises": change > 0, "leaves": change == 0}[verb]


# The outs.


def melds_with(move, out, meld):
    return out in meld and keeps_free(move, out, meld)


def keeps_free(move, out, meld):
    """Whether this meld is in a best arrangement, after a card is drawn."""
    eleven = move.kept | {out}
    is_free = solver.deadwood(eleven - meld) == solver.deadwood(eleven)
    return meld <= eleven and solver.is_meld(meld) and is_free


def outs_in(text, keeper):
    """Return the outs that some words name, after checking what each is said to meld with."""
    what_else = f"(?:, breaking ({CARDS})|, and then ({CARDS}) too)?"
    for outs, partners, broken, made in re.findall(
        rf"({CARDS}) \(for ({CARDS}){what_else}\)", text
    ):
        assert not broken or (keeper.has_meld(cards(broken)) and cards(broken) & cards(partners))
        assert not made or any(keeps_free(keeper, out, cards(made)) for out in cards(outs))
        assert all(melds_with(keeper, out, cards(partners) | {out}) for out in cards(outs))
    return cards(re.sub(r"\(.*?\)", "", text))


def more_outs(good, bad):
    return len(good.outs) > len(bad.outs)


@form("(?:WHO )?gives up OUTS", more_outs)
def _(move, other, outs):
    assert outs_in(outs, other) == other.outs - move.outs


@form("(?:WHO )?opens OUTS", more_outs)
def _(move, other, outs):
    assert outs_in(outs, move) == move.outs - other.outs


@form("CARDS can spare CARD")
def _(move, other, meld, card):
    assert move.has_meld(cards(meld)) or other.has_meld(cards(meld))
    assert card in cards(meld) and solver.deadwood(cards(meld) - {card}) == 0


@form("ANY would meld without CARD")
def _(move, other, outs, card):
    assert card == move.thrown and cards(outs) <= move.outs
    assert all(ways(out, other.kept) for out in cards(outs))


def joining(card, move):
    """By each unseen card that would make a meld with this one, the cards in hand that it needs."""
    partners = {}
    for pair in ways(card, move.kept | move.table.unseen):
        if len(pair & move.kept) == 1:
            (draw,) = pair - move.kept
            partners.setdefault(draw, set()).update(pair & move.kept)
    return partners


@form("ANY would meld CARD only by breaking a meld")
def _(move, other, draws, card):
    partners = joining(card, other)
    assert card == move.thrown and cards(draws) == set(partners)
    assert not cards(draws) & other.outs
    assert any(not left & set().union(*partners.values()) for _, left in other.layouts)


@form("no one card would meld CARD")
def _(move, other, card):
    assert card == move.thrown and not joining(card, other) and other.outs <= move.outs


@form("a loose CARD blocks gin as surely as a king")
def _(move, other, card):
    assert other.is_loose(card) and card not in move.kept


@form("the first would meld NUM points or more, and the second NUM at most", FOR)
def _(move, other, least, most):
    def melded(keeper, outs):
        return [keeper.deadwood - solver.deadwood(keeper.kept | {out}) for out in outs]

    ours, theirs = move.outs - other.outs, other.outs - move.outs
    assert ours and theirs
    assert int(least) == min(melded(move, ours)) > max(melded(other, theirs)) == int(most)


@form(r"Dad is likelier to hold ANY \(SHARE\) than ANY \(SHARE\)", FOR)
def _(move, other, lost, often, gained, seldom):
    def held(outs):
        return fmean(move.share(lambda deal, out=out: has(deal.theirs, out)) for out in outs)

    ours, theirs = move.outs - other.outs, other.outs - move.outs
    assert lists(gained, ours) and lists(lost, theirs) and held(theirs) > held(ours)
    assert is_share(often, held(theirs)) and is_share(seldom, held(ours))


@form("CARD would make CARDS", FOR)
def _(move, other, out, meld):
    assert out in move.outs and melds_with(move, out, cards(meld))


@form("CARD would also free a card for CARDS", FOR)
def _(move, other, out, meld):
    assert out in move.outs and out not in cards(meld) and keeps_free(move, out, cards(meld))


@form("it would make (?:only )?CARDS")
def _(move, other, meld):
    assert len(drawn := cards(meld) - move.kept) == 1
    assert melds_with(move, *drawn, cards(meld))


@form("WHO keeps CARD, one card short of EITHER", FOR)
def _(move, other, card, melds):
    for meld in map(cards, re.split(", | or ", melds)):
        assert card in meld & move.kept and solver.is_meld(meld)
        assert len(meld - move.kept) == 1 and meld - move.kept <= move.table.unseen


@form("gin needs a meld of four or more")
def _(move, other):
    """Ten cards are no number of threes."""


@form(
    "WHO is bait, which makes OUTS look safe to throw: "
    "you meld it SHARE of the time, against SHARE",
    FOR,
)
def _(move, other, outs, often, seldom):
    (out,) = outs_in(outs, move)
    assert out in move.outs & other.outs and out[0] == move.thrown[0] != other.thrown[0]
    assert is_share(often, move.melds_in_the_end(out))
    assert is_share(seldom, other.melds_in_the_end(out))


def melds_holding(card, word):
    """The longest melds that a card may be in, among some cards that are all melded."""
    melded = {it for it in solver.DECK if has(word, it)}
    kin = [[it for it in melded - {card} if it[part] == card[part]] for part in (0, 1)]
    some = (
        frozenset([card, *rest])
        for its in kin
        for size in range(2, 10)
        for rest in combinations(its, size)
    )
    fitting = [it for it in some if solver.is_meld(it) and solver.deadwood(melded - it) == 0]
    return [meld for meld in fitting if not any(meld < longer for longer in fitting)]


@form(
    r"played out, KEPT ends in a meld SHARE of the time if you keep it"
    r"(?: \(such as CARDS(?:, as Dad often throws back CARDS)?\))?"
    "(?:, and CARD SHARE)?"
)
def _(move, other, often, usual, held, card, seldom):
    assert cards(held) == cards(usual) & move.table.holds
    (kept,) = move.kept - other.kept or [None]
    assert kept and is_share(often, move.melds_in_the_end(kept))
    if usual:
        times = Counter()
        for word, deals in Counter(deal.melded for deal in move.deals).items():
            if has(word, kept):
                times.update(dict.fromkeys(melds_holding(kept, word), deals))
        assert 2 * times[frozenset(cards(usual))] >= max(times.values())
    assert not card or (card == move.thrown and is_share(seldom, other.melds_in_the_end(card)))


def check_lone(card, move):
    assert move.is_loose(card) and not any(ways(card, move.kept | {out}) for out in move.outs)


@form("the lone CARD is about as good a throw as THROWN; the point is to have CARDS")
def _(move, other, card, kept):
    check_lone(card, move)
    assert card in move.as_good and cards(kept) == move.kept - other.kept


@form(
    "you might sooner throw the lone CARD than (THROWN), "
    "but (Dad could meld it|it ends in a meld) SHARE of the time, against SHARE"
)
def _(move, other, card, thrown, what, often, seldom):
    check_lone(card, move)
    assert thrown == move.thrown
    if what == "Dad could meld it":
        shares = [move.share(could_meld(it, move.table)) for it in (card, thrown_by(move))]
    else:
        shares = [move.melds_in_the_end(card), other.melds_in_the_end(thrown_by(move))]
    assert is_share(often, shares[0]) and is_share(seldom, shares[1]) and shares[0] > shares[1]


@form("KEPT can still grow into a meld in NUM ways?, and CARD in (?:only )?NUM", FOR)
def _(move, other, more, card, fewer):
    def own_ways(card, keeper):
        return [len(ways(card, left | move.table.unseen)) for _, left in keeper.layouts]

    assert card == move.thrown and number(more) > number(fewer)
    assert number(more) in own_ways(other.thrown, move) and number(fewer) in own_ways(card, other)


@form("drawing ANY cuts your deadwood to NUM", FOR)
def _(move, other, draws, deadwood):
    assert int(deadwood) == min(move.after_draw.values())
    assert lists(draws, move.draws_to(int(deadwood)))


@form("no draw cuts it below NUM")
def _(move, other, deadwood):
    assert int(deadwood) == min(move.after_draw.values())


# How near a hand is to going out.


def nearer(good, bad):
    """Being nearer to gin is a reason. So is the distance itself, for a knock or against one."""
    return good.ends or bad.ends or nearness(good.roads) > nearness(bad.roads)


def more_draws(most):
    def favours(good, bad):
        ours, theirs = (move.draws_to(most(move.table)) for move in (good, bad))
        return good.ends or len(ours) > len(theirs)

    return favours


FEW = r"(?: \(CARDS\))?"
GOALS = {"give you gin": lambda table: 0, "let you knock": lambda table: table.limit}

for gain, most in GOALS.items():

    @form(f"NUM cards?{FEW} would {gain}(?:, against NUM{FEW} OTHERWISE)?", more_draws(most))
    def _(move, other, more, ours, fewer, theirs, most=most):
        for keeper, how_many, them in ((move, more, ours), (other, fewer, theirs)):
            draws = keeper.draws_to(most(move.table))
            assert not how_many or number(how_many) == len(draws)
            assert not them or cards(them) == draws


@form("your next two draws would let you knock SHARE of the time, against SHARE OTHERWISE", FOR)
def _(move, other, often, seldom):
    assert is_share(often, move.knock_in_two) and is_share(seldom, other.knock_in_two)
    assert move.knock_in_two > other.knock_in_two


@form(
    r"gin is NUM draws away(?:, by NUM combinations?(?: \((such as )?ANY with ANY\))?"
    "(?:, against NUM OTHERWISE)?)?",
    nearer,
)
def _(move, other, distance, more, some, firsts, seconds, fewer):
    assert {len(road) for road in move.roads} == {number(distance)}
    assert number(distance) <= move.draws_left and (not more or number(more) == len(move.roads))
    pairs = {frozenset([one, two]) for one in cards(firsts) for two in cards(seconds)}
    assert not firsts or (pairs < move.roads if some else pairs == move.roads)
    assert not fewer or nearness(other.roads) == (-number(distance), number(fewer))


@form("gin needs more draws than are left", nearer)
def _(move, other):
    assert not move.ends and all(len(road) > move.draws_left for road in move.roads)


# Taking the top discard, or leaving it.


@form("WHO gets you no card in place of CARD, as Dad draws next")
def _(move, other, top):
    table = move.table
    assert move.leaves and top == table.top and table.is_upcard_offer and table.is_dealer


@form("WHO offers CARD to Dad")
def _(move, other, top):
    table = move.table
    assert move.leaves and top == table.top and table.is_upcard_offer and not table.is_dealer


@form(
    "(?:only )?NUM of the NUM unseen cards would "
    "(bring gin as near|meld or cut your deadwood as far|meld or bring as many outs)"
    ", if you drew instead",
    AGAINST,
    about=leaves,
)
def _(move, other, few, how_many, gain):
    unseen = move.table.unseen

    def is_as_good(card):
        eleven = move.kept | {card}
        if "gin" in gain:
            return nearness(roads_to_gin(eleven, unseen - {card})) >= nearness(other.roads)
        if "deadwood" in gain:
            return card in move.outs or solver.best_discard(eleven)[1] <= other.deadwood
        hopes = [draw for draw in unseen - {card} if ways(draw, eleven)]
        outs = sum(solver.deadwood(eleven | {draw}) <= solver.deadwood(eleven) for draw in hopes)
        return card in move.outs or outs >= len(other.outs)

    assert move.leaves and int(how_many) == len(unseen)
    assert number(few) == sum(map(is_as_good, unseen))


@form("KEPT (is left loose|makes no meld)( and adds no out)?", AGAINST)
def _(move, other, use, adds_none):
    top = move.table.top
    assert move.takes and move.is_loose(top) and (not adds_none or move.outs <= other.outs)
    assert bool(ways(top, move.table.hand)) == (use == "is left loose")


@form(r"WHO gives up a draw at NUM outs? among NUM unseen cards \(CARDS\)", AGAINST)
def _(move, other, how_many, unseen, them):
    assert other.draws and cards(them) == other.outs
    assert (number(how_many), int(unseen)) == (len(other.outs), len(move.table.unseen))


@form("WHO leaves NUM deadwood on average", FOR)
def _(move, other, mean):
    assert move.draws and is_about(mean, fmean(move.after_draw.values()))


@form("WHO leaves NUM deadwood at best", AGAINST)
def _(move, other, least):
    top = move.table.top
    assert move.takes and int(least) == solver.best_discard(move.table.hand | {top}, top)[1]


@form("WHO means throwing CARD")
def _(move, other, card):
    assert move.takes and card == move.thrown


# What the opponent could do with a discard. "It" is the card that the move throws.


def thrown_by(move):
    assert move.thrown
    return move.thrown


@form("THROWN is taken SHARE of the time")
def _(move, other, often):
    assert is_share(often, move.figures["taken_chance"] or 0)


def shed_by_taking(move):
    """The mean deadwood that the opponent could shed by a move's discard, where it took that."""

    @cache
    def shed(word):
        hand = {card for card in move.table.theirs if has(word, card)}
        return solver.deadwood(hand) - solver.best_discard(hand | {move.thrown}, move.thrown)[1]

    taken = [deal.theirs for deal in move.deals if deal.was_taken]
    assert taken
    return fmean(map(shed, taken))


@form("when it is taken, THROWN cuts Dad's deadwood by NUM on average, and CARD by only (-?\\d+)")
def _(move, other, more, card, less):
    assert card == other.thrown and int(more) > int(less)
    assert is_about(more, shed_by_taking(move)) and is_about(less, shed_by_taking(other))


@form(
    "KEPT is a safe card that will keep: after throwing CARD, you throw it next turn SHARE of the "
    "time, and the wilder CARD goes before Dad can draw to it"
)
def _(move, other, thrown, often, wild):
    assert thrown == wild == move.thrown
    assert move.figures["taken_chance"] > other.figures["taken_chance"]
    assert is_share(often, move.share(lambda deal: deal.next_discard == code(thrown_by(other))))


@form("it (makes a meld|could make a set|could join a run) with CARDS, which Dad took", AGAINST)
def _(move, other, use, taken):
    card, table = thrown_by(move), move.table
    among = table.holds if use == "makes a meld" else table.theirs
    melds = [pair | {card} for pair in ways(card, among)]
    if use == "could make a set":
        melds = list(filter(solver.is_set, melds))
    if use == "could join a run":
        melds = list(filter(solver.is_run, [meld | {more} for meld in melds for more in among]))
    assert cards(taken) <= set().union(*melds) & table.holds


@form("it could meld with the unseen CARDS", AGAINST)
def _(move, other, them):
    partners = set().union(*ways(thrown_by(move), move.table.theirs))
    assert cards(them) <= partners & move.table.unseen


@form("Dad has thrown nothing like it", AGAINST)
def _(move, other):
    assert not any(is_akin(thrown_by(move), card) for card in move.table.threw)


@form("it is low enough to help Dad knock", AGAINST)
def _(move, other):
    assert solver.points([thrown_by(move)]) <= min(move.table.limit, 4)


@form("it can (?:make no meld for Dad|meld for Dad in only NUM ways? to CARD's NUM)BLOCKED", FOR)
def _(move, other, how_many, wild, more, blocked):
    card, table = thrown_by(move), move.table
    assert not wild or (wild == other.thrown and number(more) == len(ways(wild, table.theirs)))
    assert number(how_many or "no") == len(ways(card, table.theirs))
    for part in filter(None, blocked.strip(" ()").split(" and ")):
        is_held = part.startswith("you hold")
        assert is_held or part.endswith("dead")
        assert cards(part) <= (table.hand | {table.top} if is_held else table.dead)
        assert cards(part) <= set().union(*ways(card, solver.DECK))


@form("Dad (threw|passed up) CARDS", FOR)
def _(move, other, verb, them):
    assert cards(them) <= (move.table.threw if verb == "threw" else move.table.refused)
    assert all(is_akin(thrown_by(move), card) for card in cards(them))


@form("though Dad took CARDS, Dad could meld it SHARE of the time")
def _(move, other, taken, often):
    assert cards(taken) <= move.table.holds
    assert is_share(often, move.share(could_meld(thrown_by(move), move.table)))


@form("WHO keeps CARD, which you may lay off if Dad has melded CARDS", FOR)
def _(move, other, card, pair):
    assert card in move.kept and cards(pair) in ways(card, move.table.holds)
    assert move.table.rules["knocker_lays_off"] or not move.ends


# How the hand ends.


@form("WHO wins the game, whatever Dad holds")
def _(move, other):
    assert move.ends and move.figures["game_chance_low"] == 1


@form(
    "WHO voids the hand, as no card is left to draw, so nobody scores"
    "( unless Dad can go out with your discard)?",
    AGAINST,
)
def _(move, other, unless):
    table = move.table
    is_offered = table.rules["last_discard"] and not (table.top or table.taken)
    assert move.voids and bool(unless) == bool(is_offered)


@form("WHO uses up the stock, so you must go out with that one card", AGAINST)
def _(move, other):
    assert move.draws and move.table.stock == 3


@form("WHO leaves you no draw to hope for, as Dad's next draw is the last", AGAINST)
def _(move, other):
    assert not (move.ends or move.draws) and move.table.stock == 3


@form("(?:WHO|throwing THROWN) gives you gin, with (?:a bonus of NUM and )?no layoffs", FOR)
def _(move, other, bonus):
    rule = "big_gin_bonus" if len(move.kept) == 11 else "gin_bonus"
    assert move.gin and int(bonus or 0) == move.table.rules[rule] * move.table.multiplier


@form("throwing THROWN lets you knock", FOR)
def _(move, other):
    assert move.deadwood <= move.table.limit


@form("only WHO lets Dad lay off ANY", AGAINST)
def _(move, other, them):
    assert any(lists(them, more - fewer) for more in move.layoffs for fewer in other.layoffs)


@form("WHO with NUM deadwood is undercut SHARE of the time")
def _(move, other, deadwood, often):
    assert move.knocks and int(deadwood) == move.deadwood
    assert is_share(often, move.figures["undercut_risk"])


@form("(?:only ANY|no card) can be laid off", FOR)
def _(move, other, them):
    assert move.knocks and cards(them) in move.layoffs


@form("Dad could (?:also )?lay off ANY", AGAINST)
def _(move, other, them):
    assert move.knocks and any(lists(them, fitting) for fitting in move.layoffs)


def as_low(move, deadwood):
    """The share of a move's deals in which the opponent began with at most this deadwood."""

    @cache
    def count(hand):
        return solver.deadwood(card for card in solver.DECK if has(hand, card))

    return move.share(lambda deal: count(deal.theirs) <= int(deadwood))


@form("a bad draw leaves you at NUM: Dad has NUM or less SHARE of the time, and NUM or less SHARE")
def _(move, other, deadwood, again, often, lower, seldom):
    assert move.draws and deadwood == again == str(move.deadwood) and int(lower) == other.deadwood
    assert is_share(often, as_low(other, deadwood)) and is_share(seldom, as_low(other, lower))


@form(
    "by turn NUM Dad is waiting with NUM or less in SHARE of the hands that fit the play"
    r"(?: \(Dad (?:has taken CARDS)?(?: and )?(?:has thrown cards as low as CARDS)?\))?"
)
def _(move, other, turn, deadwood, often, taken, low):
    table = move.table
    assert move.knocks and (int(turn), int(deadwood)) == (table.turn, move.deadwood)
    assert cards(taken) == table.holds and cards(low) <= table.threw
    assert is_share(often, as_low(move, deadwood))


@form("ANY would let you knock with less than NUM", FOR)
def _(move, other, draws, deadwood):
    assert other.knocks and int(deadwood) == other.deadwood
    assert lists(draws, move.draws_to(other.deadwood - 1))


@form("WHO wins NUM on average when it stands")
def _(move, other, points):
    assert move.knocks and is_about(points, move.mean("points", wins))


@form("WHO loses NUM when it is undercut")
def _(move, other, points):
    assert move.knocks and is_about(points, move.mean("points", losses))


@form("WHO wins the game on the spot SHARE of the time")
def _(move, other, often):
    assert move.ends and is_share(often, move.share(lambda deal: deal.won and deal.games == 1))


@form("Dad wins SHARE of the hands while you wait(?:, SHARE by gin)?")
def _(move, other, often, by_gin):
    assert not move.ends and is_share(often, move.share(losses))
    assert not by_gin or is_share(by_gin, move.share(ended(GIN, won=False)))


@form("SHARE of the hands are void")
def _(move, other, often):
    assert is_share(often, move.share(ended(VOID, won=False)))


@form(
    "the stock has NUM more draws for you"
    "(?:, enough to find one SHARE of the time if the hand lasts)?"
)
def _(move, other, draws, often):
    assert number(draws) == move.draws_left
    unseen, outs = len(move.table.unseen), len(move.draws_to(0))
    misses = math.prod(1 - outs / (unseen - drawn) for drawn in range(move.draws_left))
    assert not often or is_share(often, 1 - misses)


@form(
    "WHO with NUM deadwood also lies in wait: you undercut a knock by Dad in SHARE of the hands"
    "(?:, for a bonus of NUM)?"
)
def _(move, other, deadwood, often, bonus):
    assert int(deadwood) == move.deadwood and is_share(often, move.share(ended(UNDERCUT)))
    assert int(bonus or 0) == move.table.rules["undercut_bonus"] * move.table.multiplier


# The result, and what speaks for the worse move.

COLUMNS = {
    "win more hands": "win_chance",
    "go gin more often": "gin_chance",
    "score more on average": "points",
}


def check_merit(merit, move, other):
    if merit in COLUMNS:
        assert move.figures[COLUMNS[merit]] > other.figures[COLUMNS[merit]]
    elif less := re.fullmatch(r"hold (\d+) less deadwood", merit):
        assert int(less[1]) == other.deadwood - move.deadwood
    elif re.fullmatch(f"keep the outs? {CARDS}", merit):
        assert cards(merit) == move.outs - other.outs
    elif knocks := re.fullmatch(r"have more draws to a knock \((\w+) against (\w+)\)", merit):
        counts = [len(it.draws_to(move.table.limit)) for it in (move, other)]
        assert list(map(number, knocks.groups())) == counts and counts[0] > counts[1]
    elif richer := re.fullmatch(rf"get more from ({CARD}) \(({CARDS})\)", merit):
        out = richer[1]
        shed, rival_shed = (it.deadwood - solver.deadwood(it.kept | {out}) for it in (move, other))
        assert keeps_free(move, out, cards(richer[2])) and shed > rival_shed
    else:
        assert merit == "shed the safer card"
        assert move.figures["taken_chance"] < other.figures["taken_chance"]


@form("WHO does ((?:(?!, but|, so).)+)")
def _(move, other, merits):
    for merit in re.split(", | and ", merits):
        check_merit(merit, move, other)


@form("(?:WHO )?(win|go|score)e?s (more hands|gin more often|more on average)(?: in all)?")
def _(move, other, verb, rest):
    check_merit(f"{verb} {rest}", move, other)


@form("the gap is a narrow one")
def _(move, other):
    """This only repeats the verdict."""


@form("WHO ends in gin SHARE of the time")
def _(move, other, often):
    assert is_share(often, move.figures["gin_chance"])


@form("SHARE of your wins would still be gins, for which low cards are no help")
def _(move, other, often):
    assert move.share(wins) and is_share(often, move.share(ended(GIN)) / move.share(wins))


@form(
    "at NUM it is still far from a knock at NUM, and the hand lasts about NUM more turns, "
    "so melds matter more than the count"
)
def _(move, other, deadwood, limit, turns):
    assert (int(deadwood), int(limit)) == (move.deadwood, move.table.limit)
    assert move.deadwood > move.table.limit and not move.draws_to(move.table.limit)
    assert abs(number(turns) - move.mean("turns", lambda deal: True) / 2) <= 0.501


@form(
    "the extra points are seldom paid: a lost hand costs you NUM on average, against NUM OTHERWISE"
)
def _(move, other, less, more):
    assert is_about(less, move.mean("points", losses)) and is_about(
        more, other.mean("points", losses)
    )
    assert 2 * (int(more) - int(less)) <= other.deadwood - move.deadwood


@form("feeding Dad THROWN costs you next to no hands")
def _(move, other):
    assert fmean(ours.won - theirs.won for ours, theirs in fed(move, other)) > -0.021


@form(r"NUM pairs? of other cards would give you gin too(?: \((?:such as )?ANY with ANY\))?")
def _(move, other, how_many, firsts, seconds):
    roads = roads_to_gin(move.kept, move.table.unseen - move.draws_to(0))
    assert nearness(roads) == (-2, number(how_many))
    assert {frozenset([one, two]) for one in cards(firsts) for two in cards(seconds)} <= roads


@form("KEPT ends in a meld SHARE of the time")
def _(move, other, often):
    assert is_share(often, move.melds_in_the_end(thrown_by(other)))


@form("KEPT then goes next turn anyway SHARE of the time")
def _(move, other, often):
    card = code(thrown_by(other))
    assert is_share(often, move.share(lambda deal: deal.next_discard == card))


def fed(move, other):
    """The pairs of the two moves' deals in which this one's discard was taken."""
    pairs = [pair for pair in zip(move.deals, other.deals, strict=False) if pair[0].was_taken]
    assert pairs
    return pairs


@form(
    "when Dad takes THROWN you lose SHARE of the hands, where RIVAL loses SHARE of those same deals"
)
def _(move, other, often, seldom):
    assert is_share(often, fmean(ours.lost for ours, _ in fed(move, other)))
    assert is_share(seldom, fmean(theirs.lost for _, theirs in fed(move, other)))


@form("when Dad takes THROWN you end NUM points a hand worse off than OTHERWISE")
def _(move, other, cost):
    def net(deal):
        return deal.points if deal.won else -deal.points

    assert is_about(cost, fmean(net(theirs) - net(ours) for ours, theirs in fed(move, other)))


ENDINGS = {
    "you win by a knock": ended(KNOCK),
    "the hand ends void, at no cost to you,": ended(VOID, won=False),
    "Dad goes gin": ended(GIN, won=False),
    "you undercut Dad": ended(UNDERCUT),
}


@form(f"({'|'.join(ENDINGS)}) in SHARE of the hands, against SHARE")
def _(move, other, ending, ours, theirs):
    assert is_share(ours, move.share(ENDINGS[ending]))
    assert is_share(theirs, other.share(ENDINGS[ending]))


@form("a (won hand scores|lost hand costs you) NUM on average, against NUM")
def _(move, other, which, ours, theirs):
    deals = wins if "won" in which else losses
    assert is_about(ours, move.mean("points", deals))
    assert is_about(theirs, other.mean("points", deals))


@form("a gin here scores NUM on average to a knock's NUM")
def _(move, other, gin, knock):
    assert is_about(gin, move.mean("points", ended(GIN)))
    assert is_about(knock, other.mean("points", ended(KNOCK)))


@form(
    "in 100 hands WHO trades NUM small wins? for NUM gins?, which pays: at these scores your "
    "chance of the game is SHARE after a gin, SHARE after a knock and SHARE after a loss"
)
def _(move, other, small_wins, gins, after_gin, after_knock, after_loss):
    def more(column):
        return round(100 * move.figures[column]) - round(100 * other.figures[column])

    gin, loss = move.mean("games", ended(GIN)), move.mean("games", losses)
    knock = other.mean("games", ended(KNOCK))
    assert is_share(after_gin, gin) and is_share(after_knock, knock) and is_share(after_loss, loss)
    assert number(gins) == more("gin_chance") == number(small_wins) + more("win_chance")
    gin, knock, loss = (round(100 * chance) for chance in (gin, knock, loss))
    assert number(gins) * (gin - loss) > number(small_wins) * (knock - loss)


# The score and the rules. Such a clause is true of both moves, and needs another beside it.


def needs(text, score, table):
    assert number(text) == table.rules["target"] - score


def reaching(move, points, happens):
    """The share of some deals in which the winner scored so many points or more."""
    return move.share(lambda deal: happens(deal) and deal.points >= number(points)) / move.share(
        happens
    )


@form("a later knock wins SHARE of the hands first")
def _(move, other, often):
    assert is_share(often, move.share(ended(KNOCK)))


@form("only gin goes out in this hand")
def _(move, other):
    assert move.table.limit == 0


@form("gin earns a bonus of NUM")
def _(move, other, bonus):
    assert int(bonus) == move.table.rules["gin_bonus"] * move.table.multiplier


@form("you need only NUM points?( for the game, which most wins bring)?")
def _(move, other, points, most):
    needs(points, move.table.my_score, move.table)
    assert not most or (move.share(wins) and reaching(move, points, wins) >= 0.5)


@form("you need NUM points?, which gin nearly always brings and most knocks do not")
def _(move, other, points):
    needs(points, move.table.my_score, move.table)
    assert move.share(ended(GIN)) and reaching(move, points, ended(GIN)) >= 0.8
    assert other.share(ended(KNOCK)) and reaching(other, points, ended(KNOCK)) < 0.5


@form("Dad needs only NUM points?, so most losses end the game whatever their size")
def _(move, other, points):
    needs(points, move.table.their_score, move.table)
    assert move.share(losses) and reaching(move, points, losses) > 0.5


@form("the loser of this hand sits out the next, with no chance to score")
def _(move, other):
    assert move.table.rules["players"] == 3


@form("over the whole game(, with its bonuses,)? that earns more points")
def _(move, other, bonuses):
    assert not bonuses or move.table.rules["game_bonus"] or move.table.rules["box_bonus"]
    assert move.figures["net_points"] > other.figures["net_points"]


@form("at NUM to NUM that does more for your chance of the game")
def _(move, other, mine, theirs):
    assert (int(mine), int(theirs)) == (move.table.my_score, move.table.their_score)
    assert move.figures["game_chance"] > other.figures["game_chance"]


UNEXPLAINED = "No one fact of the cards explains the gap, which shows only in playing hands out."


def clauses_of(words):
    """Split some words into clauses, each as (form, match). Return None if they have none."""
    cuts = [(join.start(), join.end()) for join in JOINS.finditer(words)]
    for end, start in [(len(words), len(words)), *reversed(cuts)]:
        for known in FORMS:
            if match := known.pattern.fullmatch(words, 0, end):
                rest = clauses_of(words[start:]) if words[start:] else []
                if rest is not None:
                    return [(known, match), *rest]
    return None


def subject_of(known, match, moves, last):
    """Return the one move that a clause is about."""
    names = match.groupdict()
    if known.about:
        fitting = list(filter(known.about, moves))
    elif names.get("who") not in (None, "it"):
        fitting = [move for move in moves if move.is_called(names["who"])]
    elif names.get("thrown"):
        fitting = [move for move in moves if move.thrown == names["thrown"]]
    elif names.get("kept"):
        fitting = [move for move in moves if names["kept"] in move.kept]
    else:
        return last
    assert len(fitting) == 1
    return fitting[0]


def holds(known, match, move, other):
    named = match.re.groupindex.values()
    groups = [text for place, text in enumerate(match.groups(), 1) if place not in named]
    try:
        known.check(move, other, *groups)
    except AssertionError:
        return False
    return True


def is_a_reason(known, move, good, bad):
    """Whether a clause that tells the moves apart does so by the cards, in favour of the better."""
    if callable(known.reason):
        return known.reason(good, bad)
    return known.reason == (FOR if move is good else AGAINST)


def judge_sentence(sentence, good, bad):
    """Return the fault of a sentence, which is "" if it has none, and whether it is in cards."""
    if sentence == UNEXPLAINED:
        return "", False
    keeps_case = re.match(rf"{CARD}\b|{OPPONENT}", sentence)
    words = sentence if keeps_case else sentence[0].lower() + sentence[1:]
    clauses = clauses_of(words.removesuffix("."))
    if clauses is None:
        return "not understood", False

    move, tells_apart, in_cards = good, False, False
    for known, match in clauses:
        try:
            move = subject_of(known, match, (good, bad), last=move)
        except AssertionError:
            return "false", False
        other = bad if move is good else good
        others_name = match.groupdict().get("other")
        if not holds(known, match, move, other) or (
            others_name and not other.is_called(others_name)
        ):
            return "false", False
        if not holds(known, match, other, move):
            tells_apart = True
            in_cards = in_cards or is_a_reason(known, move, good, bad)
    return ("", in_cards) if tells_apart else ("true of both moves", False)


def check(sentences, table, better, worse):
    """Return the faults of an explanation as (fault, sentence), and whether it is in cards.

    `better` and `worse` are each the name of a whole turn, the judge's figures for it, its deals,
    and the discards that the judge finds about as good as its own.
    """
    good, bad = Move(*better, table), Move(*worse, table)
    verdicts = [judge_sentence(sentence, good, bad) for sentence in sentences]
    solver.arrangements.cache_clear()  # These would grow by megabytes with every position.
    roads_to_gin.cache_clear()
    faults = [(fault, it) for (fault, _), it in zip(verdicts, sentences, strict=True) if fault]
    return faults, any(in_cards for _, in_cards in verdicts) and UNEXPLAINED not in sentences
