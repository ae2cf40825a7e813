"""Notebook assignments: releasing them, hand-ins, deadlines, decisions by staff and each student's mark."""
