"""Choosing between two maps whose quantization and topographic errors disagree."""

from assignments import Exercise, Written

exercise = Exercise[None](topic="som-evaluation", answer=Written(), points=3)
