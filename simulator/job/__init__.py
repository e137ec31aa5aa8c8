"""A job as plain data: what was asked for, under which rules, and what has been counted."""
