"""The one picture of a position, which the pages of `review`, `advise` and `explain` share.

A *puzzle* is a position with its answer hidden until the reader has chosen a move. A *series* is
some puzzles that are shown one at a time.

- sights.py holds what the player saw, and answers.py the ranking that is then shown.
- puzzle.py joins the two, and faces.py writes cards as they look.
- templates/puzzle.html draws it, with puzzle.css and puzzle.js.
"""
