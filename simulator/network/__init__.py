"""The network behind `master`, `champion`, the judge and every player that `gin-sim train` makes.

It is library code: compiled once, kept on disk, and handed its weights as an argument. So the
trainer and the finished player run the very same functions.
"""
