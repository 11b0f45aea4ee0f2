"""The judge of a `graph` question. It runs in the page, in a notebook's kernel and in the build.

`verdict.py` is the entry. It reads the graph (`_reading`), runs it beside the true one (`behaviour`), and
looks for what differs (`_diagnosis`).
"""
