"""The old name of `assignments.draws`, which a course's copy of a built-in exercise may still import."""

from assignments.draws import *  # noqa: F403
