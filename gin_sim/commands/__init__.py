"""One file for each command: its arguments, its stages and its result."""
