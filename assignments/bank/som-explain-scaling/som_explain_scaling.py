"""Why a change of units can change the winner, and why standardising is a choice too."""

from assignments import Exercise, Written

exercise = Exercise[None](topic="som-training", answer=Written(), points=3)
