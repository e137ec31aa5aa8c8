"""From an author's Python functions to addresses that the engine can call."""
