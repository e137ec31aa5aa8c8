"""Play a record through on the engine, and refuse at its line whatever no game could give.

A *record* is a game that was written down, and a *statement* is one thing that happened in it. The
*script* holds the statements that are left, and the *board* is the engine's game with the cards
that are known. This file plays each hand's deal and turns, and `endings.py` plays its end.

`script.take` removes and returns the next statement if that has one of the given verbs, and
`script.reach` returns it without removing it. Both make its line the one that an error names.
`board.step` makes a move, and `board.decide` also logs the move for review. A move of False passes,
draws from the stock or plays on, and a move of True takes the card or knocks.
"""

from gin_sim.matches.board import Board
from gin_sim.matches.deal_of_eleven import as_ten_and_a_draw, is_eleven
from gin_sim.matches.decision_log import DecisionLog, Gap
from gin_sim.matches.endings import Ending
from gin_sim.matches.hindsight import with_face_down_discard, with_hindsight
from gin_sim.matches.script import Script
from gin_sim.matches.transcription import transcribe
from gin_sim.request.record_heading import Heading
from gin_sim.request.record_text import Record
from gin_sim.request.statements import AUTHOR, GOING_OUT, Statement, Verb
from gin_sim.simulator.engine.cards import HAND_SIZE, NO_CARD, bit
from gin_sim.simulator.engine.rules import NOBODY
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.history.transcripts import HandTranscript, Transcript
from gin_sim.simulator.methods.advice.position import Position
from gin_sim.simulator.notation import card_name, spelled

_TURN_VERBS = (Verb.PASSES, Verb.TAKES, Verb.DRAWS, Verb.DISCARDS, Verb.PLAYS_ON)
_NO_DEAL_OF_ELEVEN = (
    "These rules deal ten cards each and turn up one. If the first player is dealt eleven instead, "
    "add above the first hand: rule opening=stock"
)


class Reenactment:
    """One record, played as far as it goes."""

    def __init__(self, record: Record, heading: Heading, number_in_file: int | None) -> None:
        """`number_in_file` counts from 1, and is None for a file's only game."""
        self._number_in_file = number_in_file
        self.rules = heading.rules
        self._source = record.source
        self._names = record.names
        self.boxes_at_start = heading.boxes
        self._hands: list[HandTranscript] = []
        self._script = Script(record)
        try:
            self._board = Board(record.names, heading, self._script, *self._first_pair())
            while self._script:
                self._play_hand()
        except BadInput as error:
            raise self._script.refusal(str(error)) from None

    def log(self) -> DecisionLog:
        """Return every decision, with its position if the record has all that it takes."""
        return DecisionLog(
            source=self._source,
            rules=self.rules,
            names=self._names,
            scores=self._board.scores,
            winner=self._board.winner,
            decisions=self._board.decisions,
            unjudged=self._board.unjudged,
            number_in_file=self._number_in_file,
        )

    def transcript(self) -> Transcript:
        """Return the game as `replay` gives it, with only the cards that the record knows."""
        game = self._board.transcript(self._hands)
        game["game"] = self._number_in_file - 1 if self._number_in_file else 0
        game["record"] = self._source
        return game

    def position(self) -> Position:
        """Return the decision at which the record stops."""
        board = self._board
        if board.hand.phase == Phase.KNOCK:
            author_is_playing = AUTHOR in board.playing  # With three players, one sits out.
            mover_faces_author = author_is_playing and board.mover != AUTHOR
            if mover_faces_author or board.gap() == Gap.OWN_CARDS:
                board.step(False)  # the mover played on, since a knock would have been written down

        name = self._names[board.mover]
        if board.hand.phase == Phase.OVER:
            problem = "The hand is over, so nobody is to move. Leave out its last lines."
        elif board.cards.has_hidden(board.mover):
            problem = (
                f"It is {name}'s turn, whose cards are not all known. Add that turn or the cards, "
                "and ask again."
            )
        elif board.hand.phase == Phase.DISCARD and not board.cards.has_drawn(board.mover):
            # The mover had no choice, so the engine has drawn, but the record has no such draw.
            problem = f"{name} must draw from the stock. Write the card that was drawn."
        elif board.lacks_upcard and not board.cards.has_upcard:
            problem = "These rules turn up a card. Add a line such as: 7h is turned up"
        elif gap := board.gap():
            problem = f"This decision cannot be judged, because {gap.value}. Name that card."
        else:
            return _with_note_of_forgotten(board.position())
        raise self._script.refusal(problem)

    def _first_pair(self) -> tuple[int, int]:
        """Return who is dealt to in the first hand, and who deals."""
        (deal,) = self._script.peek(1)
        first = deal.dealt_to
        if first == NOBODY and len(self._names) == 2:
            first = 1 - deal.player
        if deal.verb != Verb.DEALS or first in (NOBODY, deal.player):
            example = f"{self._names[1]} deals to {self._names[0]}"
            raise BadInput(f"A hand begins with who deals to whom: {example}")
        return first, deal.player

    def _play_hand(self) -> None:
        script = self._script
        statements = self._deal()
        has_turns = script.is_next(*_TURN_VERBS)
        while statement := script.reach(*_TURN_VERBS):
            self._play_statement(statement)
        stops_in_mid_hand = not script and self._board.hand.phase != Phase.OVER
        going_out = None if stops_in_mid_hand else Ending(self._board, script, has_turns).play()

        if not script or script.is_next(Verb.DEALS):
            self._hands.append(transcribe(statements, self._board, going_out))
            return
        stray = script.take(*Verb)  # the next statement, whatever its verb
        if stray and stray.verb in (Verb.HOLDS, Verb.TURNS_UP):
            raise BadInput(
                "The cards that were dealt come before the hand's first turn. Move this line."
            )
        raise BadInput("The hand is over. Begin the next with who deals to whom.")

    # The deal.

    def _deal(self) -> list[Statement]:
        """Begin a hand, and return its statements with every card that can be worked out."""
        board = self._board
        script = self._script
        self._check_deal(script.take(Verb.DEALS))
        board.gather_cards()  # forgets the last hand's cards, and sets the two who play this hand
        script.playing = board.playing  # the script refuses a statement by any other player
        statements = script.rest_of_hand()
        needs_upcard = self.rules["opening"] == "offer"
        if not needs_upcard:
            first, _ = board.playing
            statements = as_ten_and_a_draw(statements, first)
        statements = with_face_down_discard(statements, bool(self.rules["big_gin_bonus"]))
        statements = with_hindsight(statements, board.playing)
        script.rewrite_hand(statements)

        while statement := script.take(Verb.HOLDS, Verb.TURNS_UP):
            if statement.verb == Verb.HOLDS:
                self._hold(statement)
            else:
                self._turn_up(statement)
        lacks_upcard = needs_upcard and not board.cards.has_upcard
        # A hand that is written without its turns may leave out the upcard too.
        if lacks_upcard:
            first_turn = script.reach(*_TURN_VERBS)  # The refusal will name this turn's line.
            if first_turn and first_turn.verb == Verb.DISCARDS:
                raise BadInput(_NO_DEAL_OF_ELEVEN)
            if first_turn:
                raise BadInput(
                    "These rules turn up a card. Before this, write '7h is turned up', with ? if "
                    "it is forgotten."
                )
        board.deal()
        return statements

    def _check_deal(self, deal: Statement | None) -> None:
        assert deal
        if self._board.is_over:
            raise BadInput(
                f"The game is over, as it is played to {self.rules['target']}. Begin another with "
                "the line 'game 2', or change that with a line such as 'rule target=150'."
            )
        first, dealer = self._board.next_pair()
        if deal.player != dealer or deal.dealt_to not in (first, NOBODY):
            raise BadInput(
                f"Under these rules {self._names[dealer]} deals to {self._names[first]}. Check for "
                "a missed hand, or change the rule next_dealer, which `gin-sim rules` explains."
            )

    def _hold(self, statement: Statement) -> None:
        first, _ = self._board.playing
        if is_eleven(statement) and statement.player != first:
            raise BadInput(
                f"That is 11 cards, and only {self._names[first]}, who is dealt to, may have "
                "eleven. Check the cards, and who deals."
            )
        if is_eleven(statement) and self.rules["opening"] == "offer":
            raise BadInput(f"That is 11 cards. {_NO_DEAL_OF_ELEVEN}")
        self._board.cards.reveal_all(statement.player, statement.cards, statement.forgotten)

    def _turn_up(self, statement: Statement) -> None:
        if self.rules["opening"] != "offer":
            usual = "standard" if len(self._names) == 2 else "club"
            raise BadInput(f"These rules turn up no card. Make the first line: rules {usual}")
        if self._board.cards.has_upcard or not statement.card_count:
            raise BadInput("One card is turned up in a hand, as in: 7h is turned up")
        self._board.cards.turn_up(statement.cards)

    # The turns.

    def _play_statement(self, statement: Statement) -> None:
        """Play the next statement, which is part of a turn, and take it from the script."""
        if statement.verb == Verb.DRAWS:
            # A draw is removed only after it is played, because the board reads the script to
            # learn which card is on top of the stock.
            self._reach_turn_of(statement)
            self._draw(statement)
            self._script.take(Verb.DRAWS)
            return

        self._script.take(statement.verb)
        if statement.player == NOBODY:  # as in "both pass"
            statement = statement._replace(player=self._board.mover)
        if statement.verb == Verb.PLAYS_ON:
            self._play_on(statement.player)
            return
        self._reach_turn_of(statement)
        if statement.verb == Verb.PASSES:
            self._pass()
        elif statement.verb == Verb.TAKES:
            self._take(statement.player)
        elif statement.cards:  # the only verb left is DISCARDS
            self._discard(statement)
        else:
            self._discard_forgotten(statement)

    def _reach_turn_of(self, statement: Statement) -> None:
        """Make the moves that a record may leave out, and check that this statement can be next."""
        board = self._board
        if board.hand.phase == Phase.KNOCK:
            board.decide(False)  # another turn follows, so the mover did not knock
        while board.hand.phase == Phase.OFFER:  # the first upcard is offered to each player in turn
            answers_the_offer = statement.player == board.mover and statement.verb != Verb.DRAWS
            if answers_the_offer:
                break
            board.decide(False)  # the mover passed the upcard, and the record left that out
        self._check_hand_goes_on()
        self._check_order(statement)
        if statement.verb in (Verb.TAKES, Verb.PASSES):
            self._check_offer(statement)

    def _check_hand_goes_on(self) -> None:
        self._refuse_if_gin()
        if self._board.hand.phase == Phase.OVER:
            raise BadInput("The stock is down to two cards, so the hand is void. Check its turns.")

    def _refuse_if_gin(self) -> None:
        if self._board.hand_winner is not None:
            name = self._names[self._board.mover]
            raise BadInput(f"{name} already has gin, which ends the hand. Check the cards above.")

    def _check_order(self, statement: Statement) -> None:
        """Check that the players take turns, and that each turn is a draw and then a discard."""
        mover = self._board.mover
        name = self._names[mover]
        has_drawn = self._board.cards.has_drawn(mover)
        is_discard = statement.verb == Verb.DISCARDS
        if has_drawn and not (is_discard and statement.player == mover):
            raise BadInput(f"{name} has eleven cards, and must discard first. Add the discard.")
        if statement.player != mover:
            raise BadInput(
                f"It is {name}'s turn. Add the turn that is missing, with ? for a forgotten card."
            )
        if is_discard and not has_drawn:
            raise BadInput(f"{name} has not drawn. Write, say: {name} draws, discards 7h")

    def _check_offer(self, statement: Statement) -> None:
        """Check that the card which is taken or passed is on offer."""
        hand = self._board.hand
        if hand.phase == Phase.DISCARD:
            name = self._names[statement.player]
            raise BadInput(
                f"No card is on offer, so {name} must draw from the stock. Write 'draws'."
            )
        if statement.cards & ~bit(hand.top_discard):
            raise BadInput(
                f"The card on the pile is {card_name(hand.top_discard)}, not "
                f"{spelled(statement.cards)}. For a card from the stock, write 'draws'."
            )

    def _play_on(self, player: int) -> None:
        if self._board.last_to_discard != player:
            name = self._names[player]
            raise BadInput(f"{name} can play on only after discarding. Move this, or leave it out.")
        self._refuse_if_gin()
        if self._board.hand.phase == Phase.KNOCK:
            self._board.decide(False)

    def _pass(self) -> None:
        """Pass the upcard, or the last discard of a hand whose stock is spent."""
        if self._board.hand.phase == Phase.DRAW and not self._board.is_stock_spent:
            raise BadInput("Only the first upcard is passed. Write what was drawn and discarded.")
        self._board.decide(False)

    def _take(self, player: int) -> None:
        card = bit(self._board.hand.top_discard)
        self._board.decide(True)
        self._board.cards.take(player, card)

    def _draw(self, statement: Statement) -> None:
        board = self._board
        if statement.cards & bit(board.hand.top_discard):
            raise BadInput(f"{spelled(statement.cards)} is on top of the pile. Write 'takes'.")
        card = statement.cards
        board.cards.check_unplaced(card)
        if board.hand.phase == Phase.DRAW:  # or else there was no choice, and the engine has drawn
            if board.is_stock_spent:
                raise BadInput("The last two cards of the stock are never drawn. Check the turns.")
            board.decide(False)
        board.cards.draw(statement.player, card)

    def _discard(self, statement: Statement) -> None:
        board = self._board
        card = statement.cards
        name = self._names[statement.player]
        held = board.cards.held[statement.player]
        if card == bit(board.hand.taken):
            raise BadInput(
                f"{name} has just taken {spelled(card)}, and must keep it. Check the turn."
            )
        if not (card & held or board.cards.has_hidden(statement.player)):
            raise BadInput(
                f"{name} does not hold {spelled(card)}, but {spelled(held)}. Check the cards."
            )
        board.discard(card)

    def _discard_forgotten(self, statement: Statement) -> None:
        """Play a discard that is written `?`, or that an opponent lays face down to go out."""
        board = self._board
        is_face_down = board.cards.has_hidden(statement.player) and self._script.is_next(*GOING_OUT)
        if not (statement.forgotten or is_face_down):
            raise BadInput("Name the card that is discarded, or write ? if it is forgotten.")
        if statement.throws_drawn and board.hand.taken != NO_CARD:
            raise BadInput("A card that is taken must be kept this turn. Check the turn.")
        board.discard_forgotten(statement.kept, statement.lost)


def _with_note_of_forgotten(position: Position) -> Position:
    """Add to what a position assumes, if some cards of its pile are forgotten."""
    view = position.view
    hidden_in_hand = HAND_SIZE - int(view.opponent_holds).bit_count()
    forgotten = position.unseen.bit_count() - int(view.stock_size) - hidden_in_hand
    if not forgotten:
        return position
    subject = "The forgotten card" if forgotten == 1 else f"Each of {forgotten} forgotten cards"
    note = f"{subject} in the pile may be any that you have not seen."
    return position._replace(assumed=[*position.assumed, note])
