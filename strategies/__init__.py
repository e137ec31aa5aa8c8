"""The built-in strategies: one file each, found by name and written as a user's would be."""
