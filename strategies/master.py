"""A small neural network that taught itself. It reads the scores and the rules.

It values the position that each move would leave, and makes the best. It plays in integers, so a
seed gives the same games on any processor.

`gin-sim train` made it from random weights, and `python -m scripts.master` does so again. It played
1.5 million hands against itself, and then 112 million at a mix of tables: most against `expert`,
and the rest against itself, `marjj` and `simple`, under every preset and three sets of house rules.

Learning from its own later opinions is the method of TD-Gammon (Tesauro), and the network's layout
is that of NNUE (Nasu; Stockfish).
"""

from pathlib import Path

from gin_sim import learned_player

draw, discard, knock = learned_player(Path(__file__).with_suffix(".weights"))
