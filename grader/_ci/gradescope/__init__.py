"""Gradescope's autograder: `bundle` builds it in the course, and `run` marks one submission there."""
