from assignments import Exercise, Written

exercise = Exercise[None](topic="rnn-structure", answer=Written(), points=3)
