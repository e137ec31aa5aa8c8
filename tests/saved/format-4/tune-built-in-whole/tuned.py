"""Play as another strategy does, with the values that `gin-sim tune` found."""

# Written by gin-sim 1.3.0: gin-sim tune simple:limit=0..9 --against simple --games 30 --generations
# 2 --population 4 --seed 49

PLAYS_LIKE = 'simple:limit=8'

# `gin-sim tune` searches these again, starting from the values above.
TUNE_RANGES = {'limit': (0, 9)}
