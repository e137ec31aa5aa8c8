"""The judge: it prices the moves of a position, and says why one is better than another."""
