"""The part of numba's documented interface by which a Python function gets a compiled form."""

from numba import types
from numba.extending import overload, register_jitable

__all__ = ["overload", "register_jitable", "types"]
