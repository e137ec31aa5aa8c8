"""The network behind `master`, `champion`, the judge and every player that `gin-sim train` makes.

It is library code: compiled once, kept on disk, and handed its weights as an argument. So the
trainer and the finished player run the very same functions.

- layers.py is the network itself, and weights.py its file. rows.py lists its inputs.
- tells.py reads the opponent's moves, and features.py describes a position in those inputs.
- candidates.py lists the ways to end a turn and picks the best, which is all that `master` does.
- stakes.py says what the end of a hand is worth in the game.
- clues.py and guesser.py guess the opponent's hand, rollouts.py plays on in a guess, and race.py
  uses both to choose `champion`'s move.
"""
