"""Reads numbers as students type them. A `ValueError` names the cause, in the student's language."""

from assignments.answers._numbers import parse_number, parse_vector

__all__ = ["parse_number", "parse_vector"]
