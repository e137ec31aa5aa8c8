"""The helpers that speak a card player's words: outs, danger, and the options for a discard."""
