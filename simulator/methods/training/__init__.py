"""How `train` learns: play hands with the weights held still, and then learn from them in order.

course.py hands the work to the runner. practice.py plays hands and makes lessons of them, and
descent.py changes the weights by each lesson. trial.py and curve.py measure the progress.
"""
