"""Play a record's statements on the engine, which says whose turn it is and what a hand scores.

A player whose cards are not all known is seated with those that are, and one loose card to stand
for the rest. So the engine never declares a gin for it, and no view depends on the stand-in.
"""

from collections import deque
from itertools import islice, pairwise
from typing import Any

from gin_sim.request.record_text import GOING_OUT, Statement, Verb, WrittenGame, refusal
from gin_sim.simulator.engine.blocks import begin_game
from gin_sim.simulator.engine.cards import (
    DECK,
    HAND_SIZE,
    NO_CARD,
    UNDEALT,
    Card,
    Cards,
    bit,
    same_ranks,
)
from gin_sim.simulator.engine.hand import begin_hand, clear_result, go_out
from gin_sim.simulator.engine.melds import deadwood
from gin_sim.simulator.engine.rules import NOBODY, SEAT_SUM, STOCK_FLOOR, Outcome
from gin_sim.simulator.engine.scoresheet import add_closing_bonuses, is_over, settle_hand
from gin_sim.simulator.engine.showdown import extra_boxes
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.engine.step import make_move, show
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.jit.records import blank
from gin_sim.simulator.job.rulebook import RuleBook
from gin_sim.simulator.job.start import MOST_DEADWOOD, points_a_hand
from gin_sim.simulator.methods.advice.position import Position, position_of
from gin_sim.simulator.methods.advice.sure_wins import deadwoods
from gin_sim.simulator.network.tells import outs
from gin_sim.simulator.notation import card_name, spelled
from gin_sim.simulator.runner.seated_table import new_setup

_TURNS = (Verb.PASSES, Verb.TAKES, Verb.DRAWS, Verb.DISCARDS, Verb.PLAYS_ON)
_NO_RESULT = (
    "The hand has no result. After it, write what was shown, or a line such as: {} scores 20"
)


class RecordedGame:
    """Lists are by player, in the order of the `players` line."""

    def __init__(
        self, written: WrittenGame, rules: RuleBook, scores: list[int], boxes: list[int]
    ) -> None:
        self.source, self.names, self.rules = written.source, written.names, rules
        self.moves: list[list[tuple[Position, int]]] = [[] for _ in self.names]
        self.hands_unseen: list[set[int]] = [set() for _ in self.names]  # so some moves are lost
        self._ahead, self._line = deque(written.statements), written.first_line
        self._game: Any = blank(GameState)
        self._hand, self._sheet = self._game.hand, self._game.sheet
        self.has_a_hand = bool(written.statements)
        if not self.has_a_hand:
            return
        try:
            self._seat_the_players(scores, boxes)
            while self._ahead:
                self._play_hand()
        except BadInput as error:
            raise refusal(self.source, self._line, str(error)) from None

    @property
    def scores(self) -> list[int]:
        """With the closing bonuses, once somebody has won."""
        scores = self._sheet.final_scores if is_over(self._sheet) else self._sheet.scores
        return [int(scores[seat]) for seat in self._seats]

    @property
    def winner(self) -> int | None:
        return None if self._sheet.winner == NOBODY else self._players[self._sheet.winner]

    def position(self) -> Position:
        """The decision at which the record stops."""
        is_rivals = 0 in self._playing and self._mover != 0
        if self._hand.phase == Phase.KNOCK and (is_rivals or self._hidden(self._mover)):
            self._step(False)
        name = self.names[self._mover]
        if self._hand.phase == Phase.OVER:
            problem = "The hand is over, so nobody is to move. Leave out its last lines."
        elif self._hidden(self._mover):
            problem = f"It is {name}'s turn, whose cards are not all known. Add it, and ask again."
        elif self._hand.phase == Phase.DISCARD and self._size[self._mover] == HAND_SIZE:
            problem = f"{name} must draw from the stock. Write the card that was drawn."
        else:
            return self._position()
        raise refusal(self.source, self._line, problem)

    # The statements, in the order in which they may come.

    def _next(self, *verbs: Verb) -> Statement | None:
        if not self._is_next(*verbs):
            return None
        said = self._ahead.popleft()
        self._line = said.line
        if said.verb != Verb.DEALS and said.player not in (NOBODY, *self._playing):
            raise BadInput(f"{self.names[said.player]} sits this hand out. Check the name.")
        return said

    def _is_next(self, *verbs: Verb) -> bool:
        return bool(self._ahead) and self._ahead[0].verb in verbs

    def _seat_the_players(self, scores: list[int], boxes: list[int]) -> None:
        _, verb, dealer, _, first, _ = self._ahead[0]
        if verb != Verb.DEALS or dealer == first:
            raise BadInput(
                "A hand begins with who deals to whom: {1} deals to {0}".format(*self.names)
            )
        self._players = [first, dealer, SEAT_SUM - first - dealer]  # by seat
        self._seats = [self._players.index(player) for player in range(len(self.names))]
        setup = new_setup(self.rules, 0, tuple(range(len(self.names))))
        setup.seatings[...] = self._players
        setup.scores[: len(scores)], setup.boxes[: len(boxes)] = scores, boxes
        begin_game(self._game, setup, 0)

    def _play_hand(self) -> None:
        self._deal()
        has_turns = self._has_turns = self._is_next(*_TURNS)
        while said := self._next(*_TURNS):
            if said.verb == Verb.DRAWS:  # the engine draws by itself once both have passed
                self._ahead.appendleft(said)
            self._reach_turn_of(said)
            turn = {Verb.TAKES: self._take, Verb.DRAWS: self._draw, Verb.DISCARDS: self._discard}
            turn.get(said.verb, self._decline)(said)
        if self._ahead or self._hand.phase == Phase.OVER:
            self._end(has_turns)
        if self._ahead and not self._is_next(Verb.DEALS):
            said = self._next(*Verb)
            raise BadInput(
                "The hand is over. Begin the next with who deals to whom."
                if said and said.verb not in (Verb.HOLDS, Verb.TURNS_UP)
                else "The cards that were dealt come before the hand's first turn. Move this line."
            )

    def _deal(self) -> None:
        game, said = self._game, self._next(Verb.DEALS)
        first, dealer = self._playing = self._players[game.first], self._players[game.dealer]
        assert said
        if is_over(self._sheet):
            raise BadInput(
                f"The game is over, as it is played to {self.rules['target']}. Begin another with "
                "the line 'game 2', or change that with a line such as 'rule target=150'."
            )
        if (said.number, said.player) != self._playing:
            raise BadInput(
                f"Under these rules {self.names[dealer]} deals to {self.names[first]}. Check for a "
                "missed hand, or change the rule next_dealer, which `gin-sim rules` explains."
            )
        self._known, self._size = dict.fromkeys(self._playing, 0), {first: 10, dealer: 10}
        self._pile, is_offered = 0, self.rules["opening"] == "offer"
        while said := self._next(Verb.HOLDS, Verb.TURNS_UP):
            if said.verb == Verb.HOLDS:
                self._reveal(said)
            elif not is_offered:
                usual = "standard" if len(self.names) == 2 else "club"
                raise BadInput(f"These rules turn up no card. Make the first line: rules {usual}")
            elif self._pile or not said.cards:
                raise BadInput("One card is turned up in a hand, as in: 7h is turned up")
            else:
                self._pile = self._unplaced(said.cards)
        if is_offered and not self._pile and self._is_next(*_TURNS):
            self._next(*_TURNS)
            raise BadInput("These rules turn up a card. Before this, write: 7h is turned up")
        self._hand.stock.left, self._hand.stock.top = UNDEALT - is_offered, self._top_of_stock()
        upcard = self._pile.bit_length() - 1
        begin_hand(game, self._seated(first), self._seated(dealer), upcard)

    def _reach_turn_of(self, said: Statement) -> None:
        """Make the moves that go without saying: playing on, and passing the upcard."""
        hand = self._hand
        if said.verb == Verb.PLAYS_ON:
            self._check_turn_to_play_on(said.player)
            return
        if hand.phase == Phase.KNOCK:
            self._decide(False)
        while hand.phase == Phase.OFFER and (said.verb == Verb.DRAWS or said.player != self._mover):
            self._decide(False)
        name, has_drawn = self.names[self._mover], self._size[self._mover] > HAND_SIZE
        if hand.phase == Phase.OVER and hand.winner != NOBODY:
            raise BadInput(f"{name} already has gin, which ends the hand. Check the cards above.")
        if hand.phase == Phase.OVER:
            raise BadInput("The stock is down to two cards, so the hand is void. Check its turns.")
        if has_drawn and (said.player, said.verb) != (self._mover, Verb.DISCARDS):
            raise BadInput(f"{name} has drawn, and must discard first. Add the discard.")
        if said.player != self._mover:
            raise BadInput(f"It is {name}'s turn. Add the turn that is missing.")
        if said.verb == Verb.DISCARDS and not has_drawn:
            raise BadInput(f"{name} has not drawn. Write, say: {name} draws, discards 7h")
        if hand.phase == Phase.DISCARD and said.verb in (Verb.TAKES, Verb.PASSES):
            raise BadInput(f"No card is on offer, so {name} must draw from the stock.")
        if said.verb in (Verb.TAKES, Verb.PASSES) and said.cards & ~bit(hand.top_discard):
            raise BadInput(
                f"The card on the pile is {card_name(hand.top_discard)}, not {spelled(said.cards)}."
                " For a card from the stock, write 'draws'."
            )

    def _check_turn_to_play_on(self, player: int) -> None:
        hand, name = self._hand, self.names[player]
        last = hand.turns[hand.turn_count - 1].seat if hand.turn_count else NOBODY
        if hand.phase == Phase.DISCARD or last != self._seats[player]:
            raise BadInput(f"{name} can play on only after discarding. Move this, or leave it out.")
        if hand.winner != NOBODY:
            raise BadInput(f"{name} already has gin, which ends the hand. Check the cards above.")

    def _decline(self, said: Statement) -> None:
        phase, is_last = self._hand.phase, self._hand.stock.left <= STOCK_FLOOR
        if said.verb == Verb.PASSES and phase == Phase.DRAW and not is_last:
            raise BadInput("Only the first upcard is passed. Write what was drawn and discarded.")
        if said.verb == Verb.PASSES or phase == Phase.KNOCK:
            self._decide(False)

    def _take(self, said: Statement) -> None:
        card = bit(self._hand.top_discard)
        self._decide(True)
        self._pile ^= card
        self._known[said.player] |= card
        self._size[said.player] += 1

    def _draw(self, said: Statement) -> None:
        if said.cards & bit(self._hand.top_discard):
            raise BadInput(f"{spelled(said.cards)} is on top of the pile. Write 'takes'.")
        card = self._unplaced(self._next_drawn())
        if self._hand.phase == Phase.DRAW:  # or else it had no choice, and the engine has drawn
            if self._hand.stock.left <= STOCK_FLOOR:
                raise BadInput("The last two cards of the stock are never drawn. Check the turns.")
            self._decide(False)
        self._ahead.popleft()
        self._known[said.player] |= card
        self._size[said.player] += 1

    def _discard(self, said: Statement) -> None:
        player, name, card = said.player, self.names[said.player], said.cards
        if not card and not (self._hidden(player) and self._is_next(*GOING_OUT)):
            raise BadInput("Name the card. Only an opponent's face-down discard may be left out.")
        if not card:  # so any of its cards may have gone
            self._note(NO_CARD)
            self._known[player], self._size[player] = 0, HAND_SIZE
            return
        if card == bit(self._hand.taken):
            raise BadInput(f"{name} has just taken {spelled(card)}, and must keep it this turn.")
        if not (card & self._known[player] or self._hidden(player)):
            raise BadInput(
                f"{name} does not hold {spelled(card)}, but {spelled(self._known[player])}."
            )
        self._note(card.bit_length() - 1)
        if self._hidden(player):
            self._known[player] |= self._unplaced(card & ~self._known[player])
            self._hand.best_discard = NO_CARD  # which the engine found among other cards
        self._step(card.bit_length() - 1)
        self._known[player], self._size[player] = self._known[player] ^ card, HAND_SIZE
        self._pile |= card

    def _end(self, has_turns: bool) -> None:
        hand, said = self._hand, self._next(*GOING_OUT)
        if not has_turns:  # so the cards that were dealt say nothing of the ending
            self._known = dict.fromkeys(self._playing, 0)
            clear_result(hand)
        if said and has_turns:
            self._check_turn_to_go_out(said.player)
        if said or hand.winner != NOBODY:
            self._show_down(said or Statement(self._line, Verb.GOES_GIN, self._mover))
        elif scored := self._next(Verb.SCORES):
            self._write_result(scored, Outcome.KNOCK, points_a_hand(self.rules))
        else:
            self._void()
        hand.phase = Phase.OVER
        settle_hand(self._game)
        if is_over(self._sheet):
            add_closing_bonuses(self._sheet, self._game.rules)

    def _check_turn_to_go_out(self, player: int) -> None:
        hand, name = self._hand, self.names[player]
        if hand.phase == Phase.DISCARD and player == self._mover:
            has_discarded = self._size[player] == HAND_SIZE
            if has_discarded or (self.rules["big_gin_bonus"] and self._hidden(player)):
                return
            raise BadInput(f"{name} must discard before going out. Add the discard.")
        last = hand.turns[hand.turn_count - 1].seat if hand.turn_count else NOBODY
        if hand.phase == Phase.DISCARD or last != self._seats[player]:
            raise BadInput(f"{name} can go out only after a turn. Add the turn that is missing.")
        if hand.phase == Phase.KNOCK:
            self._note(True)

    def _show_down(self, said: Statement) -> None:
        hand, knocker = self._hand, said.player
        defender, name = sum(self._playing) - knocker, self.names[knocker]
        while shown := self._next(Verb.SHOWS):
            if self.rules["opening"] == "offer" and hand.upcard == NO_CARD:
                raise BadInput("These rules turn up a card. After the deal, write which it was.")
            self._reveal(shown)
        is_gin = said.verb != Verb.KNOCKS or said.deadwood == 0 or self._size[knocker] > HAND_SIZE
        limit, held = 0 if is_gin else hand.knock_limit, self._known[knocker]
        lefts = deadwoods(held, self._unplaced(), 0) if self._hidden(knocker) else [deadwood(held)]
        least = min(lefts)
        if least > limit:
            self._line = said.line
            has = "too much" if self._hidden(knocker) else deadwood(held)
            needs = "gin needs none" if is_gin else f"a knock needs {limit} or less"
            raise BadInput(
                f"{name} has {has} deadwood, and {needs}. Check the cards and the rules."
            )
        self._check_claims(said, least, limit)
        scored = self._next(Verb.SCORES)
        if not (self._hidden(knocker) or self._hidden(defender)):
            self._seat_cards()
            go_out(self._game, *(self._game.seats[self._seats[it]] for it in (knocker, defender)))
            winner, points = self._players[hand.winner], hand.showdown.points
            if scored and (scored.player, scored.number) != (winner, points):
                raise BadInput(
                    f"By the cards, {self.names[winner]} scores {points}. Check them, or leave out "
                    "those that were shown if the hand was scored otherwise."
                )
        elif scored:
            is_gin |= not self._hidden(knocker) and not deadwood(held)
            if is_gin and scored.player == defender:
                raise BadInput(f"{name} has gin, which cannot be undercut. Check who scores.")
            loser = sum(self._playing) - scored.player
            left = MOST_DEADWOOD if self._hidden(loser) else deadwood(self._known[loser])
            outcome = Outcome.KNOCK if loser == defender else Outcome.UNDERCUT
            outcome = Outcome.GIN if is_gin else outcome
            may_be_gin = outcome == Outcome.KNOCK and self._hidden(knocker)
            span = points_a_hand(self.rules, left, None if may_be_gin else outcome)
            if said.verb == Verb.GOES_BIG_GIN:
                span = int(self.rules["big_gin_bonus"]), span[1]
            self._write_result(scored, outcome, span)
        elif self._ahead:
            raise BadInput(_NO_RESULT.format(name))
        else:
            clear_result(hand)

    def _check_claims(self, said: Statement, least: int, limit: int) -> None:
        """Check a big gin, and any deadwood that is declared, against the cards and the rules."""
        name = self.names[said.player]
        problem = ""
        if said.verb == Verb.GOES_BIG_GIN and not self.rules["big_gin_bonus"]:
            problem = "These rules have no big gin. Write 'goes gin', or add: rule big_gin_bonus=31"
        elif said.verb == Verb.GOES_BIG_GIN and self._has_discarded(said.player):
            problem = f"{name} has discarded, and a big gin has no discard. Write 'goes gin'."
        elif said.deadwood is not None:
            most = limit if self._hidden(said.player) else least
            if not least <= said.deadwood <= most:
                possible = least if least == most else f"{least} to {most}"
                problem = (
                    f"{name} goes out with {possible} deadwood, not {said.deadwood}. "
                    "Check the number, or leave it out."
                )
        if problem:
            self._line = said.line
            raise BadInput(problem)

    def _has_discarded(self, player: int) -> bool:
        return self._has_turns and self._size[player] == HAND_SIZE

    def _write_result(self, said: Statement, outcome: Outcome, span: tuple[int, int]) -> None:
        hand, (least, most) = self._hand, span
        if not least <= said.number <= most:
            raise BadInput(
                f"This hand scores from {least} to {most} points with any bonus, not {said.number}."
                " Check the score and the rules."
            )
        clear_result(hand)
        hand.winner, hand.showdown.outcome = self._seats[said.player], outcome
        hand.showdown.points = said.number
        hand.showdown.extra_boxes = extra_boxes(self._game.rules, int(outcome))

    def _void(self) -> None:
        hand = self._hand
        if self._next(Verb.SHOWS):
            raise BadInput(
                "Nobody has gone out. End the last turn with 'and knocks' or 'and goes gin'."
            )
        while hand.stock.left <= STOCK_FLOOR and hand.phase in (Phase.KNOCK, Phase.DRAW):
            self._decide(False)
        is_cut_short = not self._next(Verb.VOID) and hand.phase != Phase.OVER
        if is_cut_short and self._is_next(Verb.DEALS):
            raise BadInput(_NO_RESULT.format(self.names[self._playing[0]]))

    # The cards, as far as they are known.

    def _hidden(self, player: int) -> int:
        return self._size[player] - self._known[player].bit_count()

    def _unplaced(self, cards: Cards = DECK) -> Cards:
        """All that have not been seen. Or else these cards, unless one of them has been."""
        places = {f"{self.names[it]}'s hand": held for it, held in self._known.items()}
        for place, there in (places | {"the pile": self._pile}).items():
            if cards != DECK and cards & there:
                raise BadInput(f"{spelled(cards & there)} is already in {place}. Check the cards.")
        return cards & ~(self._pile | sum(self._known.values()))

    def _reveal(self, said: Statement) -> None:
        known, size, name = (
            self._known[said.player],
            self._size[said.player],
            self.names[said.player],
        )
        if said.cards.bit_count() != size:
            raise BadInput(
                f"That is {said.cards.bit_count()} cards, and {name} has {size}. Check them."
            )
        if known & ~said.cards:
            raise BadInput(f"{name} also has {spelled(known & ~said.cards)}. Check the cards.")
        self._known[said.player] |= self._unplaced(said.cards & ~known)

    def _next_drawn(self) -> Cards:
        """If it is named, or is at once thrown by a player whose other cards are known."""
        coming = [*islice(self._ahead, 4), Statement(0, Verb.VOID)]  # two passes may come first
        for said, then in pairwise(coming):
            if said.verb == Verb.DRAWS and said.player in self._playing:
                is_plain = then.verb == Verb.DISCARDS and not self._hidden(said.player)
                return said.cards or (then.cards & ~self._known[said.player] if is_plain else 0)
        return 0

    def _loose_card(self, player: int) -> Card:
        unplaced = self._unplaced() & ~(drawn := self._next_drawn())
        near = self._known[player] | drawn | bit(self._hand.top_discard)
        return (unplaced & ~outs(near) or unplaced or DECK).bit_length() - 1

    def _top_of_stock(self) -> Card:
        if drawn := self._next_drawn():
            return drawn.bit_length() - 1
        is_under_way = self._hand.phase == Phase.DRAW
        return self._loose_card(self._mover if is_under_way else self._playing[0])

    def _seated(self, player: int) -> Cards:
        return self._known[player] | (bit(self._loose_card(player)) if self._hidden(player) else 0)

    # The engine's side.

    @property
    def _mover(self) -> int:
        return self._players[self._hand.mover]

    def _seat_cards(self) -> None:
        for player in self._playing:
            self._game["seats"]["cards"][self._seats[player]] = self._seated(player)

    def _position(self) -> Position:
        self._seat_cards()
        show(self._game)
        view = self._game.seats[self._hand.mover].player_view
        return position_of(view, self._sheet.boxes[: len(self.names)].tolist())

    def _note(self, move: int) -> None:
        if self._hidden(self._mover):
            self.hands_unseen[self._mover].add(int(self._sheet.hands) + 1)
        else:
            self.moves[self._mover].append((self._position(), int(move)))

    def _step(self, move: int) -> None:
        hand, rival = self._hand, sum(self._playing) - self._mover
        self._seat_cards()
        if hand.stock.left <= STOCK_FLOOR and self._hidden(rival):
            # It may be able to go out with the last discard, so let it hold what would.
            last = bit(move if hand.phase == Phase.DISCARD else hand.top_discard)
            self._game["seats"]["cards"][self._seats[rival]] = same_ranks(last)
        hand.stock.top = self._top_of_stock()
        make_move(self._game, int(move))

    def _decide(self, move: int) -> None:
        self._note(move)
        self._step(move)
