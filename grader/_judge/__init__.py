"""One submission in; marks, autograded notebooks and a feedback page out."""
