"""Every use of numba and llvmlite. No rule of the game is here."""
