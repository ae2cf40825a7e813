"""Why a unit needs both a position and a prototype."""

from assignments import Exercise, Written

exercise = Exercise[None](topic="som-training", answer=Written(), points=3)
