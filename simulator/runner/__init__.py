"""Sees a job through: seats its players, spreads its batches, and counts them in order."""
