"""Lessons and variants as Jupyter notebooks."""
