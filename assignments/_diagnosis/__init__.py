"""Finds the mistake behind a wrong answer, says what it earns, and puts it into words."""
