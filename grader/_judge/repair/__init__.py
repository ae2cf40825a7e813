"""Finds a student's answers in whatever they handed in, and rebuilds the issued notebook around them."""
