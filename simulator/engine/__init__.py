"""The game itself, compiled. It is given its rules and its players, and names no strategy."""

# Raise this when a seed would give other games. Runs of another version neither resume nor replay.
BEHAVIOUR = 1
