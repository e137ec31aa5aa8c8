"""A player that `gin-sim train` learned. Keep learned.weights beside this file."""

# Written by gin-sim 1.1.0: gin-sim train simple --against simple --from-scratch --also club self
# --hands 1000 --games 60 --seed 28

from pathlib import Path

from gin_sim import learned_player

draw, discard, knock = learned_player(Path(__file__).with_name("learned.weights"))
