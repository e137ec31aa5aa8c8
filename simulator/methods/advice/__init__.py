"""Advice: a remembered position, the opponent's likely hands, and the ranking of moves."""
