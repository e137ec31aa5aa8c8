"""The table on screen, for `play` and `replay --watch`. It holds no rule of the game."""
