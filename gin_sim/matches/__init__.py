"""Games with a person in them. Nothing here draws a screen.

A *match* is a game that the person plays against strategies. `visit.py` opens one, and
`sitting.py` gives its state and takes a move, a hint or a second try.

A *record* is a game that the person wrote down. `records.py` plays one through on the engine.

Either gives a `DecisionLog`, which is what a review judges. `sources.py` reads both kinds, and
`judging.py` gets the verdicts on one, from `verdict_cache.py` if it can.
"""
