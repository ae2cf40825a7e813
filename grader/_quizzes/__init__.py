"""Quizzes, exams and practice: drawing questions, attempts, changes by staff and statistics."""
