"""From saved tallies to statistics, tables, charts and a page. Nothing here plays a game."""
