"""The fast path, behind `gauss` with no step and `ensemble`. Nothing else imports it: a reader may skip it.

`kernels` holds two integrators, which `fitting` copies for a system, and compiles if numba is installed.
`leaps` and `ensemble` drive them, and hand back to the default method what they cannot follow.
"""
