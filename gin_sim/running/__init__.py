"""What every job goes through: its start, its stages, its saved folder and its results."""
