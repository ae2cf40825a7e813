"""Turns the text of a book's multiple-choice section into question folders."""
