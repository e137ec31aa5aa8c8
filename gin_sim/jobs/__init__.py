"""One module for each kind of job: its request, its stages and its result."""
