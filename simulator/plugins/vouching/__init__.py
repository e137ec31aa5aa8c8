"""Compile only what we can vouch for.

An author's functions are translated, one operation at a time, into code whose compiled meaning is
Python's. The operations that have a translation are *the list*: the statements in `statements.py`,
the expressions in `expressions.py`, and the functions and methods in `functions.py`, `sequences.py`
and `array_functions.py`. Anything else is an *obstacle*, and leaves the file in Python.

Where Python's answer depends on a value, as in an overflow, the translation has a *guard*. A guard
that fails ends the compiled call, and Python makes that one decision.
"""
