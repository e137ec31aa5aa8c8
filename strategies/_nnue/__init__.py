"""The network behind `master`, `champion` and every player that `gin-sim train` makes.

Unlike the strategies beside it, this is library code: compiled once, kept on disk, and handed its
weights as an argument. So the trainer and the finished player run the very same functions.
"""
