"""Run by the kernel of a page before its first cell, to spare it most of its garbage collection.

SymPy, SciPy and Matplotlib make so many objects that a page would spend a fifth of its time on it.
"""

if __name__ == "__main__":
    import atexit
    import gc

    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    del atexit, gc  # a page must import what it uses
