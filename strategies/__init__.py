"""The built-in strategies: one file each, found by name and loaded as a user's would be."""
