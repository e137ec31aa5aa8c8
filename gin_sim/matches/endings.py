"""Play the end of a hand that was written down, and refuse a result that it cannot have had.

The *script* holds the statements of the written game that are left, and the *board* is the engine's
game with the cards that are known. Where both hands are known, the engine scores them. Otherwise
the written score stands, if some hidden cards could have given it.
"""

from gin_sim.matches.board import Board
from gin_sim.matches.script import Script
from gin_sim.request.statements import GOING_OUT, Statement, Verb
from gin_sim.simulator.engine.cards import Cards, bit, each
from gin_sim.simulator.engine.melds import deadwood, in_runs, in_sets
from gin_sim.simulator.engine.rules import Outcome
from gin_sim.simulator.engine.showdown import fitting
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.job.start import MOST_DEADWOOD, points_a_hand
from gin_sim.simulator.methods.advice.sure_wins import deadwoods
from gin_sim.simulator.notation import spelled

_SHOWDOWN_VERBS = (Verb.SHOWS, Verb.LAYS_OFF, Verb.UNDERCUTS)


class Ending:
    """What follows a hand's last turn: a knock or a gin, a bare score, or a void hand."""

    def __init__(self, board: Board, script: Script, has_turns: bool) -> None:
        """`has_turns` is false for a hand of which only the deal and the result were written."""
        self._board = board
        self._cards = board.cards
        self._rules = board.rules
        self._script = script
        self._has_turns = has_turns

    def play(self) -> Statement | None:
        """Put the script's result on the score sheet, and return the going out if there is one."""
        board = self._board
        if not self._has_turns:
            # The cards that were dealt say nothing of an ending that came after unwritten turns.
            # So forget those cards, and any result that the engine has drawn from them.
            for player in board.playing:
                self._cards.forget(player)
            self._cards.pile = 0  # the upcard may have been taken
            board.clear_result()

        if going_out := self._script.take(*GOING_OUT):  # a knock, a gin or a big gin
            if self._has_turns:
                self._go_out_in_turn(going_out.player)
            self._show_down(going_out)
        elif board.hand_winner is not None:  # the engine has seen a gin that was not written down
            going_out = Statement(self._script.line, Verb.GOES_GIN, player=board.mover)
            self._show_down(going_out)
        elif score := self._script.take(Verb.SCORES):
            # A bare score does not say how the hand was won, so it is entered as a knock.
            least, most = points_a_hand(self._rules)
            self._accept_score(score, Outcome.KNOCK, least, most)
        else:
            self._void()
        board.close_hand()
        return going_out

    def _go_out_in_turn(self, player: int) -> None:
        """Check that the player may go out at this point, and log the decision to knock."""
        board = self._board
        name = board.names[player]
        if board.hand.phase == Phase.DISCARD and player == board.mover:
            # The engine is not told of a hidden big gin.
            may_be_big_gin = self._rules["big_gin_bonus"] and self._cards.has_hidden(player)
            if self._cards.has_drawn(player) and not may_be_big_gin:
                raise BadInput(f"{name} must discard before going out. Add: discards ?")
        elif board.last_to_discard != player:
            raise BadInput(
                f"{name} can go out only after a turn. Add the turn, as in '{name} draws, discards "
                "? and knocks', or if more turns are forgotten, write only who scores."
            )
        elif board.hand.phase == Phase.KNOCK:
            board.log(True)  # True is the move that knocks

    def _show_down(self, going_out: Statement) -> None:
        """Settle a hand in which somebody knocks or goes gin."""
        board = self._board
        showdown = self._read_showdown()
        problem = self._fault_in_deadwood(going_out) or self._fault_in_big_gin(going_out)
        if problem:
            self._script.line = going_out.line  # the error names the script's current line
            raise BadInput(problem)

        score = self._script.take(Verb.SCORES)
        some_cards_are_hidden = any(map(self._cards.has_hidden, board.playing))
        may_be_doubled = board.lacks_upcard and self._rules["spades_double"]
        if may_be_doubled and not some_cards_are_hidden and score:
            self._score_single_or_double(going_out.player, score)
        elif not (some_cards_are_hidden or may_be_doubled):
            self._score_by_cards(going_out.player, score)
        elif score:
            self._score_as_written(going_out, score)
        elif self._script:  # more statements follow, so the result has been left out
            raise self._no_result(going_out.player)
        else:  # the written game stops here, and the hand stays unscored
            board.clear_result()
        for statement in showdown:
            if problem := self._fault_in_showdown(statement, going_out):
                self._script.line = statement.line
                raise BadInput(problem)

    def _read_showdown(self) -> list[Statement]:
        """Take the statements between the going out and the score, and learn their cards."""
        statements = []
        while statement := self._script.take(*_SHOWDOWN_VERBS):
            statements.append(statement)
            if statement.verb == Verb.SHOWS:
                self._cards.reveal_all(statement.player, statement.cards, statement.forgotten)
            else:
                self._cards.reveal(statement.player, statement.cards)
        return statements

    def _fault_in_showdown(self, statement: Statement, going_out: Statement) -> str | None:
        """Say why a layoff or an undercut does not fit the hand, which has been scored by now."""
        name = self._board.names[statement.player]
        is_knocker = statement.player == going_out.player
        is_gin = self._claims_gin(going_out)
        if statement.verb == Verb.UNDERCUTS:
            has_lost = self._board.hand_winner not in (statement.player, None)
            if is_knocker or is_gin or has_lost:
                return f"{name} does not undercut in this hand. Check the cards, and who scores."
        if statement.verb == Verb.LAYS_OFF:
            if is_gin or (is_knocker and not self._rules["knocker_lays_off"]):
                return f"{name} may lay off nothing in this hand. Check the rules, and who knocks."
            if misfits := self._misfits(statement):
                return f"{spelled(misfits)} fits no meld of the other hand. Check the cards."
        return None

    def _misfits(self, layoff: Statement) -> Cards:
        """Return the cards of a layoff that cannot lengthen any meld of the other player's."""
        rival = self._board.rival_of(layoff.player)
        hidden = self._cards.unplaced() if self._cards.has_hidden(rival) else 0
        theirs = self._cards.held[rival] | hidden
        # A forgotten layoff may be the link between a run and a named one.
        links = self._cards.held[layoff.player] | self._cards.unplaced() if layoff.forgotten else 0
        return layoff.cards & ~fitting(layoff.cards | links, in_sets(theirs), in_runs(theirs))

    def _claims_gin(self, going_out: Statement) -> bool:
        holds_eleven = self._cards.has_drawn(going_out.player)
        return going_out.verb != Verb.KNOCKS or going_out.deadwood == 0 or holds_eleven

    def _fault_in_deadwood(self, going_out: Statement) -> str | None:
        """Say why the player cannot have gone out, or not with the deadwood that is declared."""
        name = self._board.names[going_out.player]
        held = self._cards.held[going_out.player]
        is_gin = self._claims_gin(going_out)
        limit = 0 if is_gin else self._board.hand.knock_limit
        if self._cards.has_hidden(going_out.player):
            least = self._least_deadwood(going_out.player)
            most = limit
            amount = "too much"
        else:
            least = most = deadwood(held)
            amount = str(least)

        if least > limit:
            needs = "gin needs none" if is_gin else f"a knock needs {limit} or less"
            return f"{name} has {amount} deadwood, and {needs}. Check the cards and the rules."
        declared = going_out.deadwood  # None if no number was written
        if declared is not None and not least <= declared <= most:
            possible = least if least == most else f"{least} to {most}"
            return (
                f"{name} goes out with {possible} deadwood, not {declared}. "
                "Check the number, or leave it out."
            )
        return None

    def _least_deadwood(self, player: int) -> int:
        """Return the least deadwood that any ten cards of a partly hidden hand may have."""
        held = self._cards.held[player]
        # Eleven melded cards have one that can be left out, and it may be a known one.
        left_out = [0, *map(bit, each(held))] if self._cards.has_drawn(player) else [0]
        least = MOST_DEADWOOD
        for card in left_out:
            for possible in deadwoods(held & ~card, self._cards.unplaced(), 0):
                least = min(least, possible)
                if least == 0:  # a hand that is all hidden has very many more ways to meld
                    return 0
        return least

    def _fault_in_big_gin(self, going_out: Statement) -> str | None:
        """Say why a gin that is called big, as it melds all eleven cards, cannot have been."""
        if going_out.verb != Verb.GOES_BIG_GIN:
            return None
        if not self._rules["big_gin_bonus"]:
            return "These rules have no big gin. Write 'goes gin', or add: rule big_gin_bonus=31"
        if self._has_turns and not self._cards.has_drawn(going_out.player):
            name = self._board.names[going_out.player]
            return f"{name} has discarded, and a big gin has no discard. Write 'goes gin'."
        return None

    def _score_by_cards(self, knocker: int, score: Statement | None) -> None:
        """Let the engine score the two hands, and check any written score against it."""
        board = self._board
        board.show_down(knocker)
        winner = board.hand_winner
        points = board.hand.showdown.points
        assert winner is not None
        if score and (score.player, score.points) != (winner, points):
            raise BadInput(
                f"By the cards, {board.names[winner]} scores {points}. Check them, or leave out "
                "those that were shown if the hand was scored otherwise."
            )

    def _score_single_or_double(self, knocker: int, score: Statement) -> None:
        """Score the two hands by their cards, where the forgotten upcard may have been a spade."""
        board = self._board
        board.show_down(knocker)
        is_double = score.points == 2 * board.hand.showdown.points
        single_score = score._replace(points=score.points // 2) if is_double else score
        self._score_by_cards(knocker, single_score)
        board.declare_result(score.player, Outcome(board.hand.showdown.outcome), score.points)

    def _score_as_written(self, going_out: Statement, score: Statement) -> None:
        """Accept the score of a showdown with hidden cards, if the known ones allow it."""
        outcome = self._outcome(going_out, winner=score.player)
        loser = self._board.rival_of(score.player)
        losers_deadwood = self._most_deadwood(loser)
        may_be_gin = outcome == Outcome.KNOCK and self._cards.has_hidden(going_out.player)
        least, most = points_a_hand(self._rules, losers_deadwood, None if may_be_gin else outcome)
        if going_out.verb == Verb.GOES_BIG_GIN:
            least = int(self._rules["big_gin_bonus"])
        self._accept_score(score, outcome, least, most)

    def _outcome(self, going_out: Statement, winner: int) -> Outcome:
        knocker = going_out.player
        is_gin = self._claims_gin(going_out) or self._most_deadwood(knocker) == 0
        if winner == knocker:
            return Outcome.GIN if is_gin else Outcome.KNOCK
        if is_gin:
            name = self._board.names[knocker]
            raise BadInput(f"{name} has gin, which cannot be undercut. Check who scores.")
        return Outcome.UNDERCUT

    def _most_deadwood(self, player: int) -> int:
        """Return the player's deadwood, or the most that any hand has if some cards are hidden."""
        if self._cards.has_hidden(player):
            return MOST_DEADWOOD
        return deadwood(self._cards.held[player])

    def _accept_score(self, score: Statement, outcome: Outcome, least: int, most: int) -> None:
        if not least <= score.points <= most:
            raise BadInput(
                f"This hand scores from {least} to {most} points with any bonus, not "
                f"{score.points}. Check the score and the rules."
            )
        self._board.declare_result(score.player, outcome, score.points)

    def _void(self) -> None:
        """Settle a hand in which nobody goes out or scores."""
        board = self._board
        if self._script.take(*_SHOWDOWN_VERBS):
            raise BadInput(
                "Nobody has gone out. End the last turn with 'and knocks' or 'and goes gin'."
            )
        while board.is_stock_spent and board.hand.phase in (Phase.KNOCK, Phase.DRAW):
            board.decide(False)  # plays on, or leaves the last discard
        is_called_void = self._script.take(Verb.VOID) is not None
        is_cut_short = not is_called_void and board.hand.phase != Phase.OVER
        if is_cut_short and self._script.is_next(Verb.DEALS):
            first, _ = board.playing
            raise self._no_result(first)

    def _no_result(self, player: int) -> BadInput:
        return BadInput(
            "The hand has no result. After it, write what was shown, or a line such as: "
            f"{self._board.names[player]} scores 20"
        )
