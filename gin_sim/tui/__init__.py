"""The table on screen, for `play` and `replay --watch`. It only draws and listens."""
