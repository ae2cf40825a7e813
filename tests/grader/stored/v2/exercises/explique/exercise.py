from assignments import Exercise, Written

exercise = Exercise(answer=Written(), points=3)
