"""Everyday Python that numba does not take, rewritten as plain functions and loops.

Each rewriting matches one exact form, and leaves anything else alone. What it leaves is refused
later, by the list of what we vouch for or by numba, so the file then plays as Python.
"""
