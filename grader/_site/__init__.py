"""The rules of the course site: sign-in, practice, exams, hand-ins and the view of the instructor."""
