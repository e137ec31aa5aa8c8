"""`compare --keep-going`: the entrants' code runs in other processes, and a failure is dropped."""
