"""The built-in strategies: one file each, found by name and written as a user's would be."""

# These keep their play for ever, so saved jobs know them by name. Any other is known by its code.
RELEASED = ("champion", "eaai", "expert", "greedy", "marjj", "master", "random", "search", "simple")
