"""The judge: it prices the moves of a position, and says why one is better than another.

Start with judge.py, which takes a question through these files in turn:

- position.py holds the question, and story.py invents the past that the player has forgotten.
- survey.py measures the table. With hidden_hands.py it watches the opponent, and
  opponent_model.py guesses the opponent's hand from what it saw.
- lines.py lists the ways to play the turn, and play_outs.py plays them out in imagined deals.
  tales.py keeps how each of those went, for the reasons.
- race.py sums up the play-outs, and drops the lines that are beaten.
- prices.py puts the moves in order, with their intervals. sure_wins.py proves a certain win.
- comparisons.py chooses which moves to explain. reasons/ and mistake_kinds.py put the
  difference between two moves into words.
- verdicts.py holds what is said of one decision, of which short_rankings.py makes the ranking.
- reviews.py and grades.py sum up whole games.
"""
