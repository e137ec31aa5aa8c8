"""From sums to estimates, intervals and tests; and what a score position is worth."""
