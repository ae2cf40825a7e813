"""Kept for courses that hold an earlier copy of a built-in exercise. New exercises use `assignments.draws`."""

from assignments.draws import *  # noqa: F403
