"""How `train` learns: play hands with the weights held still, and then learn from them in order."""
