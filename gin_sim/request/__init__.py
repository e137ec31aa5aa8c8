"""Reads what the user asked for, from text or from Python's own values."""
