from assignments import Exercise, Written

exercise = Exercise[None](topic="rnn-gradients", answer=Written(), points=3)
