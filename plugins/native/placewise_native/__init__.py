"""The compiled backends, one plugin each. They import NumPy and Numba only when they run."""
