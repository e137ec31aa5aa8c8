"""What players settle on when each adapts to the others.

- solver.py finds the symmetric equilibria of a table of payoffs, and says which are stable.
- populations.py follows a population that copies its winners.
- measured.py allows for the noise in payoffs that come from games, and writes the JSON.
"""
