"""Run by the kernel of a page before its first cell, to trade a little memory for time.

SymPy, SciPy and Matplotlib make so many objects that a page would spend a fifth of its time collecting
garbage, and SymPy, which keeps a thousand results by default, would derive the same terms many times.
"""

if __name__ == "__main__":
    import atexit
    import gc
    import os

    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("SYMPY_CACHE_SIZE", "none")
    del atexit, gc, os  # a page must import what it uses
