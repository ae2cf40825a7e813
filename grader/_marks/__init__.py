"""Marks across assignments and quizzes: the list of assessments, zeros, status and common mistakes."""
