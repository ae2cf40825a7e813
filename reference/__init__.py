"""The mathematics of the course unit: NumPy only, pure functions, no I/O."""
