"""Find when to knock: try both answers in real positions, and fit a card to what came of it."""
