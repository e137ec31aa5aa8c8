"""Every table of a report, as plain rows. These need no pandas, so the terminal is quick."""
